"""Starts worker processes, lends them out, and replaces those that have ended."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import TIMEOUT_MAX, Lock, Timer
from time import perf_counter
from typing import TypeVar

from ..core.errors import SheetDesignerError, WorkerError

Answer = TypeVar("Answer")


class Worker:
    def __init__(self, module: str) -> None:
        path = os.pathsep.join(filter(None, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": path},
        )
        self._stopped = self._ready = False
        self.seconds = 0.0  # The time that its last job took.

    @property
    def spent(self) -> bool:
        return self._stopped or self._process.poll() is not None

    def run(self, job: Callable[[], Answer], time_limit: float) -> Answer:
        """Sends the job by pickle and waits for its answer. Any failure raises a SheetDesignerError."""
        answer = self._exchange(job, time_limit)
        try:
            if isinstance(answer, SheetDesignerError):
                raise answer
            return answer
        finally:
            del answer  # Otherwise an error and its traceback would keep each other and the workbook alive.

    def _exchange(self, job: Callable[[], Answer], time_limit: float) -> Answer | SheetDesignerError:
        jobs, answers = self._process.stdin, self._process.stdout
        assert jobs and answers
        timer, started = Timer(min(time_limit, TIMEOUT_MAX), self.stop), perf_counter()
        timer.daemon = True
        try:
            if not self._ready:
                pickle.load(answers)
                self._ready, started = True, perf_counter()
            timer.start()
            pickle.dump(job, jobs)
            jobs.flush()
            answer: Answer | SheetDesignerError = pickle.load(answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            late = f"it took longer than the limit of {time_limit:g} seconds; raise --time-limit"
            died = "its worker died, perhaps for lack of memory; try again, or fewer files at a time"
            answer = SheetDesignerError(late) if self._stopped else WorkerError(died)
            self.stop()
        finally:
            timer.cancel()
            self.seconds = round(perf_counter() - started, 3)
        return answer

    def stop(self) -> None:
        """Kills the process. Any thread may call this."""
        self._stopped = True
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:  # This closes the pipes and waits for the process.
            self.stop()


class Pool:
    """Holds as many workers as have been lent at once, and at least `least`. Threads may share it."""

    def __init__(self, module: str, least: int = 0) -> None:
        """Workers import `module` before their first job's clock starts."""
        self._module, self._least = module, least
        self._idle: list[Worker] = []
        self._lent: set[Worker] = set()
        self._lock, self._closed = Lock(), False
        self._renew()

    @contextmanager
    def lend(self) -> Iterator[Worker]:
        with self._lock:
            if self._closed:
                raise WorkerError("the work was stopped")
            self._renew()
            self._lent.add(worker := self._idle.pop() if self._idle else Worker(self._module))
        try:
            yield worker
        finally:
            with self._lock:
                self._lent.remove(worker)
                self._idle.append(worker)
                self._renew()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in (*self._idle, *self._lent):
                worker.stop()
            self._renew()

    def _renew(self) -> None:
        for worker in [worker for worker in self._idle if worker.spent]:
            self._idle.remove(worker)
            worker.close()
        while not self._closed and len(self._idle) + len(self._lent) < self._least:
            self._idle.insert(0, Worker(self._module))  # It is lent last, as it is still starting.
