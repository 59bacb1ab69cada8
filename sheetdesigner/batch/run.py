"""One batch. Only this process reads and writes files; workers get bytes and give bytes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from pathlib import Path

from ..core.errors import ModelError, OutputError, SheetDesignerError, UsageError
from ..core.files import PathName, read_bytes, write_files
from ..options import Options
from ..xlsx.limits import UNPACKED_BYTES
from . import executors
from .folders import JOURNAL, SUMMARY, Folders
from .jobs import Answer, Job
from .journal import Entry, Journal, digest, recipe
from .row import Row

TIME_LIMIT, TIME_LIMIT_WITH_MODEL = 300, 3600  # seconds
_MODEL_FAILURES = 3  # in a row; then the fault is not the files'
_PULSE = 0.25  # seconds; on Windows, Ctrl+C does not interrupt an endless wait


def design_folder(
    source: PathName,
    output: PathName,
    options: Options = Options(),  # noqa: B008 - it is frozen
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    report: bool = False,
    preview: bool = False,
    overwrite: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Row]:
    """Mirror a tree of workbooks, write the summary, and give a row for each file, ordered by name.

    A file that fails is a row. Only what would fail them all raises a SheetDesignerError.
    """
    model = options.model
    if time_limit is None:
        time_limit = TIME_LIMIT_WITH_MODEL if model else TIME_LIMIT
    if not time_limit > 0 or (jobs is not None and jobs < 1):
        raise UsageError("--jobs and --time-limit must be above 0")
    if scheduler is not None and (options.method.exemplars or (model and model.trace)):
        raise UsageError("a cluster's workers do not see this disk; leave out --exemplars and --trace")
    if model and not model.in_process:  # not wherever a worker's own environment points
        options = replace(options, model=replace(model, base_url=model.url))
    extras = (".json",) * report + (".html",) * preview
    folders = Folders(Path(source), Path(output))
    batch = _Batch(folders, Job(b"", options, extras, time_limit), overwrite)
    alone = 1 if model and model.in_process else None  # each worker would load the weights
    rows: list[Row] = []
    running = executors.local(jobs or alone) if scheduler is None else executors.cluster(scheduler, jobs)
    with running as executor:
        progress(0, len(folders.sizes))
        for row in batch.rows(executor):
            rows.append(row)
            progress(len(rows), len(folders.sizes))
    rows = sorted(rows + folders.others, key=lambda row: row.file)
    from .summary import summary_workbook  # pandas and the engine are slow to import

    write_files({folders.target(SUMMARY): summary_workbook(rows)})
    return rows


class _Batch:
    def __init__(self, folders: Folders, blank: Job, overwrite: bool) -> None:
        self._folders, self._blank, self._overwrite = folders, blank, overwrite
        self._recipe = recipe(blank.options, blank.extras)
        self._journal = Journal(folders.target(JOURNAL))
        self._model_failures = 0
        folders.sweep()

    def rows(self, executor: executors.Executor) -> Iterator[Row]:
        sizes = self._folders.sizes
        waiting = sorted(sizes, key=lambda name: (sizes[name], name))  # the largest starts first
        flying: dict[Future[Answer], tuple[str, str]] = {}
        while waiting or flying:
            if waiting and len(flying) < executor.window:
                name = waiting.pop()
                try:
                    data = read_bytes(self._folders.source / name, UNPACKED_BYTES)
                    stamp = digest((digest(data) + self._recipe).encode())
                    row = self._up_to_date(name, stamp)
                except SheetDesignerError as error:
                    row = Row(name, "failed", message=str(error))
                if row:
                    yield row
                else:
                    flying[executor.submit(self._job(name, data))] = name, stamp
            else:
                for future in wait(flying, _PULSE, FIRST_COMPLETED).done:
                    yield self._finish(*flying.pop(future), _answer(future))

    def _job(self, name: str, data: bytes) -> Job:
        options = self._blank.options
        if (model := options.model) and model.trace:
            options = replace(options, model=replace(model, trace=Path(model.trace, name)))
        return replace(self._blank, data=data, options=options)

    def _present(self, name: str) -> str | None:
        """The digest of the output that is there."""
        path = self._folders.target(name)
        return digest(read_bytes(path, UNPACKED_BYTES)) if os.path.isfile(path) else None  # noqa: PTH113

    def _up_to_date(self, name: str, stamp: str) -> Row | None:
        entry, present = self._journal.entries.get(name), self._present(name)
        if not (entry and present and entry.stamp == stamp):
            return None
        edited = present != entry.output
        if edited and (self._overwrite or present == entry.replaces):
            return None
        if not all(self._present(name + extra) for extra in self._blank.extras):
            return None
        message = "its output has been edited, and is kept" if edited else ""
        return Row(name, "up to date", **entry.figures, message=message)

    def _finish(self, name: str, stamp: str, answer: Answer) -> Row:
        self._model_failures = self._model_failures + 1 if isinstance(answer.error, ModelError) else 0
        if answer.error and (isinstance(answer.error, UsageError) or self._model_failures >= _MODEL_FAILURES):
            raise answer.error
        figures = answer.figures | {"seconds": answer.seconds}
        try:
            if answer.error:
                raise answer.error
            entry = Entry(name, stamp, digest(answer.files[""]), self._present(name), figures)
            self._write(name, answer, entry)
        except SheetDesignerError as error:
            return Row(name, "failed", seconds=answer.seconds, message=str(error))
        return Row(name, "designed", **figures, message="")

    def _write(self, name: str, answer: Answer, entry: Entry) -> None:
        last = self._journal.entries.get(name)
        ours = (None, entry.output, *((last.output, last.replaces) if last else ()))
        if entry.replaces not in ours and not self._overwrite:
            raise OutputError("its output was edited or is not from a batch; move that, or use --overwrite")
        files = {self._folders.prepared(name + extra): data for extra, data in answer.files.items()}
        self._journal.add(entry)
        write_files(files)


def _answer(future: Future[Answer]) -> Answer:
    if future.cancelled():
        raise SheetDesignerError("the connection to the Dask scheduler was lost; run again to do the rest")
    if error := future.exception():  # no process could be started, or Dask gave up on the task
        return Answer(error=SheetDesignerError(f"no worker could run it ({type(error).__name__}: {error})"))
    return future.result()
