"""A worker process. It reads pickled jobs from its standard input, and answers on its standard output."""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

from ..core.errors import SheetDesignerError, WorkerError, own_fault
from ..core.process import tune_process

Job = Callable[[], object]


def main(module: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl+C.
    # Whatever a library reads or prints must not touch the pipes.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    tune_process()
    import_module(module)
    gc.freeze()
    jobs: SimpleQueue[Job] = SimpleQueue()
    Thread(target=_listen, args=(source, jobs), daemon=True).start()
    _send("ready", sink)
    while True:
        _send(_attempt(jobs.get()), sink)
        gc.collect()


def _send(answer: object, sink: BinaryIO) -> None:
    try:
        pickle.dump(answer, sink)
        sink.flush()
    except OSError:  # The parent has ended.
        os._exit(0)


def _listen(source: BinaryIO, jobs: SimpleQueue[Job]) -> None:
    """Queues the jobs. When the parent ends in any way, the pipe closes and this process ends too."""
    try:
        while True:
            jobs.put(pickle.load(source))
    finally:
        os._exit(0)


def _attempt(job: Job) -> object:
    try:
        return job()
    except SheetDesignerError as error:
        return error
    except Exception as error:
        fault = WorkerError(own_fault(error))
        fault.add_note(traceback.format_exc())
        return fault


if __name__ == "__main__":
    main(sys.argv[1])
