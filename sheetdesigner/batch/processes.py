"""Runs jobs in worker processes, so that a crash or a time limit ends one file and no more.

They are plain subprocesses: `multiprocessing` would rerun the caller's script, and Dask forbids it.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from threading import Lock, Timer
from time import perf_counter

from ..core.errors import SheetDesignerError
from .jobs import Answer, Job


class Processes:
    """Threads may share it. It holds as many processes as jobs have run at once."""

    def __init__(self) -> None:
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()
        self._lock, self._closed = Lock(), False

    def run(self, job: Job) -> Answer:
        with self._lock:
            if self._closed:
                return Answer(error=SheetDesignerError("the batch was stopped"))
            while self._idle and self._idle[-1].popen.poll() is not None:  # that was no file's fault
                self._discard(self._idle.pop())
            process = self._idle.pop() if self._idle else _Process()
            self._all.add(process)
        answer = process.run(job)
        with self._lock:
            if process.spent or self._closed:
                self._discard(process)
            else:
                self._idle.append(process)
        return answer

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._all:
                process.stop()
            while self._idle:
                self._discard(self._idle.pop())

    def _discard(self, process: _Process) -> None:
        self._all.discard(process)
        with suppress(OSError), process.popen:  # closes the pipes and waits
            process.stop()


class _Process:
    def __init__(self) -> None:
        path = os.pathsep.join(filter(None, sys.path))
        self.popen = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": path},
        )
        self.spent = self._ready = False

    def stop(self) -> None:
        self.spent = True
        self.popen.kill()

    def run(self, job: Job) -> Answer:
        assert self.popen.stdin and self.popen.stdout
        timer, started = Timer(job.time_limit, self.stop), perf_counter()
        timer.daemon = True
        try:
            if not self._ready:
                pickle.load(self.popen.stdout)
                self._ready, started = True, perf_counter()
            timer.start()
            pickle.dump(job, self.popen.stdin)
            self.popen.stdin.flush()
            answer: Answer = pickle.load(self.popen.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            late = f"it took longer than the limit of {job.time_limit:g} s; raise --time-limit"
            died = "its worker died, perhaps for lack of memory; run again, or with fewer --jobs"
            answer = Answer(error=SheetDesignerError(late if self.spent else died))
            self.stop()
        finally:
            timer.cancel()
        return replace(answer, seconds=round(perf_counter() - started, 3))


_ON_THIS_WORKER = Processes()


def run_on_cluster(job: Job) -> Answer:
    """The Dask task. Its processes end with the Dask worker."""
    return _ON_THIS_WORKER.run(job)
