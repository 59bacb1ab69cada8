"""Worker processes. A thread could not be stopped at the time limit, and would slow the others."""

from __future__ import annotations

import gc
import multiprocessing
import signal
import time
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import anyio
from anyio.to_thread import run_sync
from fastapi import HTTPException

from sheetdesigner import SheetDesignerError

T = TypeVar("T")
MOST_WAITING = 64
_LONG_JOB = 3  # seconds; its worker has grown, and is replaced to give the memory back
_PATIENCE = 0.2  # seconds between looks at the clock and the client


class Pool:
    def __init__(self, workers: int, time_limit: float) -> None:
        self._time_limit = time_limit
        self._turns = anyio.Semaphore(workers)
        self._idle = [_Worker() for _ in range(workers)]

    async def run(
        self, prepare: Callable[[], Callable[[], T]], abandoned: Callable[[], Awaitable[bool]]
    ) -> T:
        """`prepare` makes the job when its turn comes, so that waiting uploads are not in memory."""
        if self._turns.statistics().tasks_waiting >= MOST_WAITING:
            raise HTTPException(429, "the server is busy; try again shortly", {"Retry-After": "5"})
        async with self._turns:
            worker, started, reusable = self._idle.pop(), time.monotonic(), False
            try:
                if not worker.process.is_alive():
                    worker = worker.replaced()
                await run_sync(lambda: worker.pipe.send(prepare()))
                while not await run_sync(worker.pipe.poll, _PATIENCE):
                    if await abandoned():
                        raise HTTPException(400, "the client has left")
                    if time.monotonic() - started > self._time_limit:
                        raise HTTPException(
                            422,
                            f"the work took longer than the limit of {self._time_limit:g} seconds; "
                            "choose fewer sheets, or raise --time-limit",
                        )
                outcome: T | Exception = await run_sync(worker.pipe.recv)
                reusable = time.monotonic() - started < _LONG_JOB
            except (EOFError, OSError):
                raise HTTPException(500, "the worker stopped, perhaps for lack of memory") from None
            finally:
                if reusable:
                    self._idle.append(worker)
                else:
                    self._idle.insert(0, worker.replaced())
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        for worker in self._idle:
            worker.stop()


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=[theirs], daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()

    def replaced(self) -> _Worker:
        self.stop()
        return _Worker()


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle
    from . import jobs  # noqa: F401 - loaded before the first request comes

    gc.freeze()
    with suppress(EOFError, OSError):  # the server has gone
        while True:
            pipe.send(_attempt(pipe.recv()))
            gc.collect()


def _attempt(job: Callable[[], Any]) -> Any:
    try:
        return job()
    except SheetDesignerError as error:
        return error
    except Exception as error:
        traceback.print_exc()
        return HTTPException(
            500, f"SheetDesigner failed with {type(error).__name__}; the server's log has more"
        )
