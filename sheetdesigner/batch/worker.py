"""A worker process: pickled jobs on its standard input, pickled answers on its standard output."""

from __future__ import annotations

import gc
import os
import pickle
import signal
from queue import SimpleQueue
from statistics import fmean
from threading import Thread
from typing import BinaryIO

from ..core.errors import SheetDesignerError
from .jobs import Answer, Job


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    # Whatever a library reads or prints must not touch the pipes.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    from .. import api  # noqa: F401 - before the first file's clock starts

    gc.freeze()
    jobs: SimpleQueue[Job] = SimpleQueue()
    Thread(target=_listen, args=(source, jobs), daemon=True).start()
    answer = Answer()  # the first says that it is ready
    while True:
        try:
            pickle.dump(answer, sink)
            sink.flush()
        except OSError:
            os._exit(0)
        answer = _attempt(jobs.get())


def _listen(source: BinaryIO, jobs: SimpleQueue[Job]) -> None:
    """The pipe closes however the parent ends, and then so does this process, even amid a file."""
    try:
        while True:
            jobs.put(pickle.load(source))
    finally:
        os._exit(0)


def _attempt(job: Job) -> Answer:
    try:
        return _design(job)
    except SheetDesignerError as error:
        return Answer(error=error)
    except Exception as error:
        return Answer(error=SheetDesignerError(f"SheetDesigner failed with {type(error).__name__}: {error}"))


def _design(job: Job) -> Answer:
    from ..api import design

    result = design(job.data, **vars(job.options))
    makers = {".json": result.report.to_json, ".html": result.preview}
    files = {extra: makers[extra]().encode(errors="replace") for extra in job.extras}
    figures = {}
    if sheets := [sheet for sheet in result.report.sheets if sheet.components]:
        figures = {
            "score_before": round(fmean(sheet.score_before.total for sheet in sheets), 3),
            "score_after": round(fmean(sheet.score_after.total for sheet in sheets), 3),
            "defects_before": sum(sheet.defects_before.total for sheet in sheets),
            "defects_after": sum(sheet.defects_after.total for sheet in sheets),
        }
    return Answer(files | {"": result.workbook}, figures)  # written last, it vouches for the others


if __name__ == "__main__":
    main()
