"""Gives each request its turn at a worker, for as long as its client waits."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

import anyio
from anyio.to_thread import run_sync
from fastapi import HTTPException, Request

from sheetdesigner.workers.pool import Pool, Worker

MOST_WAITING = 64
_LONG_JOB = 3  # seconds; its worker has grown, and is replaced to give the memory back
_POLL_SECONDS = 0.2  # between checks that the client is still there


class WorkQueue:
    def __init__(self, workers: int, time_limit: float) -> None:
        self._pool, self._time_limit = Pool(f"{__package__}.jobs", workers), time_limit
        self._free_workers = anyio.Semaphore(workers)

    async def run(self, request: Request, prepare: Callable[[], Callable[[], bytes]]) -> bytes:
        """Runs the job that `prepare` makes. It is made late, so that waiting uploads are not in memory."""
        if self._free_workers.statistics().tasks_waiting >= MOST_WAITING:
            raise HTTPException(429, "the server is busy; try again shortly", {"Retry-After": "5"})
        async with self._free_workers:
            with self._pool.lend() as worker:
                watch = asyncio.create_task(_stop_if_abandoned(request, worker))
                try:
                    return await run_sync(lambda: worker.run(prepare(), self._time_limit))
                except asyncio.CancelledError:
                    worker.stop()
                    raise
                finally:
                    watch.cancel()
                    if worker.seconds > _LONG_JOB:
                        worker.stop()

    def close(self) -> None:
        self._pool.close()


async def _stop_if_abandoned(request: Request, worker: Worker) -> None:
    while not await request.is_disconnected():
        await asyncio.sleep(_POLL_SECONDS)
    worker.stop()
