"""Where jobs run: on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from typing import NamedTuple

from ..core.errors import SheetDesignerError, needs_extra
from ..workers.pool import Pool
from .jobs import Answer, Job, run_job

_CONNECT_SECONDS = 10
_ENGINE = "sheetdesigner.api"
_ON_THIS_WORKER = Pool(_ENGINE)  # Its processes end with the Dask worker.


class Executor(NamedTuple):
    submit: Callable[[Job], Future[Answer]]
    window: int  # The most files that are submitted, and so in memory, at one time.


@contextmanager
def local(jobs: int | None) -> Iterator[Executor]:
    usable = getattr(os, "sched_getaffinity", None)  # A container may have fewer cores than its host.
    jobs = jobs or (len(usable(0)) if usable else os.cpu_count() or 1)
    with ThreadPoolExecutor(jobs) as threads, closing(Pool(_ENGINE)) as pool:
        yield Executor(lambda job: threads.submit(run_job, pool, job), 2 * jobs)


@contextmanager
def cluster(address: str, jobs: int | None) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError as missing:
        raise SheetDesignerError(needs_extra("--scheduler", "cluster")) from missing
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise SheetDesignerError(
            f"no Dask scheduler answers at {address} ({error}); check the address"
        ) from error
    with client, warnings.catch_warnings():
        # Dask advises scattering large inputs, but a scattered file would be lost with its worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        window = jobs or max(2 * sum(client.nthreads().values()), 4)
        yield Executor(partial(client.get_executor(pure=False).submit, _run_on_cluster), window)


def _run_on_cluster(job: Job) -> Answer:
    return run_job(_ON_THIS_WORKER, job)
