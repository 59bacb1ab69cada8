"""Runs one batch. Only this process reads and writes files; workers are sent bytes and return bytes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from pathlib import Path

from ..core.errors import ModelError, OutputError, SheetDesignerError, UsageError
from ..core.files import PathName, read_bytes, write_files
from ..options import Options, with_files_read
from ..xlsx.limits import UNPACKED_BYTES
from . import executors
from .folders import JOURNAL, SUMMARY, Folders
from .jobs import Answer, Design, FindLinks, Job
from .journal import Entry, Journal, digest, spelled_out
from .links import Links, names_a_workbook
from .row import Row

TIME_LIMIT, TIME_LIMIT_WITH_MODEL = 300, 3600  # In seconds.
_MODEL_FAILURES = 3  # After this many in a row, the fault lies with the model and not the files.
_WAIT_SECONDS = 0.25  # On Windows, Ctrl+C does not interrupt an endless wait.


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
    pdf: bool = False,
    overwrite: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Row]:
    """Mirrors a tree of workbooks, writes the summary, and gives a row for each file, ordered by name.

    A file that fails is a row. Only what would fail them all raises a SheetDesignerError.
    """
    model = options.model
    if time_limit is None:
        time_limit = TIME_LIMIT_WITH_MODEL if model else TIME_LIMIT
    if not time_limit > 0 or (jobs is not None and jobs < 1):
        raise UsageError("--jobs and --time-limit must be above 0")
    if scheduler is not None and (options.method.exemplars or (model and model.trace)):
        raise UsageError("a cluster's workers do not see this disk; leave out --exemplars and --trace")
    options = _for_workers(options)
    extras = (".json",) * report + (".html",) * preview + (".pdf",) * pdf
    folders = Folders(Path(source), Path(output))
    batch = _Batch(folders, options, extras, time_limit, overwrite)
    alone = 1 if model and model.in_process else None  # Each worker would load the weights.
    rows: list[Row] = []
    running = executors.local(jobs or alone) if scheduler is None else executors.cluster(scheduler, jobs)
    with running as executor:
        progress(0, len(folders.sizes))
        for row in batch.rows(executor):
            rows.append(row)
            progress(len(rows), len(folders.sizes))
    rows = sorted(rows + folders.others, key=lambda row: row.file)
    from .summary import summary_workbook  # It imports pandas and the engine, which is slow.

    write_files({folders.target(SUMMARY): summary_workbook(rows)})
    return rows


def _for_workers(options: Options) -> Options:
    """Settles what a worker would otherwise look up on its own disk or in its own environment."""
    options = with_files_read(options)
    if (model := options.model) and not model.in_process:
        options = replace(options, model=replace(model, base_url=model.url))
    return options


class _Batch:
    def __init__(
        self, folders: Folders, options: Options, extras: tuple[str, ...], time_limit: float, overwrite: bool
    ) -> None:
        self._folders, self._options, self._extras = folders, options, extras
        self._time_limit, self._overwrite = time_limit, overwrite
        self._recipe = spelled_out(options, extras)
        self._journal = Journal(folders.target(JOURNAL))
        self._links = Links(folders.sizes)
        self._stamps: dict[str, str] = {}
        self._model_failures = 0
        folders.sweep()

    def rows(self, executor: executors.Executor) -> Iterator[Row]:
        """Finds the links among all of the workbooks, and then designs each one."""
        for name, answer in self._each_file(executor, self._link_job):
            # A workbook that cannot be read has no links here. It fails when it is designed.
            for path, cells in answer.links if isinstance(answer, Answer) else ():
                self._links.add(name, path, cells)
        for name, answer in self._each_file(executor, self._design_job):
            yield answer if isinstance(answer, Row) else self._finish(name, answer)

    def _each_file(
        self, executor: executors.Executor, prepare: Callable[[str, bytes], Job | Row | Answer]
    ) -> Iterator[tuple[str, Row | Answer]]:
        """Runs the job that `prepare` makes for each file, largest first. It may give the outcome instead."""
        sizes = self._folders.sizes
        waiting = sorted(sizes, key=lambda name: (sizes[name], name))
        running: dict[Future[Answer], str] = {}
        while waiting or running:
            if waiting and len(running) < executor.window:
                name = waiting.pop()
                try:
                    job = prepare(name, read_bytes(self._folders.source / name, UNPACKED_BYTES))
                except SheetDesignerError as error:
                    job = Row(name, "failed", message=str(error))
                if isinstance(job, Row | Answer):
                    yield name, job
                else:
                    running[executor.submit(job)] = name
            else:
                for future in wait(running, _WAIT_SECONDS, FIRST_COMPLETED).done:
                    yield running.pop(future), _answer(future)

    def _link_job(self, name: str, data: bytes) -> Job | Answer:
        return FindLinks(data, self._time_limit) if names_a_workbook(data) else Answer()

    def _design_job(self, name: str, data: bytes) -> Job | Row:
        options, linked = self._options, self._links.into(name)
        self._stamps[name] = digest((digest(data) + self._recipe + repr(linked)).encode())
        if (model := options.model) and model.trace:
            options = replace(options, model=replace(model, trace=Path(model.trace, name)))
        return self._up_to_date(name) or Design(data, self._time_limit, options, self._extras, linked, name)

    def _output_digest(self, name: str) -> str | None:
        """Returns the digest of the output that is there now, if there is one."""
        path = self._folders.target(name)
        return digest(read_bytes(path, UNPACKED_BYTES)) if os.path.isfile(path) else None  # noqa: PTH113

    def _up_to_date(self, name: str) -> Row | None:
        entry, present = self._journal.entries.get(name), self._output_digest(name)
        if not (entry and present and entry.stamp == self._stamps[name]):
            return None
        edited = present != entry.output
        never_written = present == entry.replaces  # The last run ended between the journal and the file.
        if edited and (self._overwrite or never_written):
            return None
        if not all(self._output_digest(name + extra) for extra in self._extras):
            return None
        message = "its output has been edited, and is kept" if edited else ""
        return Row(name, "up to date", **entry.figures, message=message, before_you_send=entry.review)

    def _finish(self, name: str, answer: Answer) -> Row:
        self._model_failures = self._model_failures + 1 if isinstance(answer.error, ModelError) else 0
        if answer.error and (isinstance(answer.error, UsageError) or self._model_failures >= _MODEL_FAILURES):
            raise answer.error
        figures = answer.figures | {"seconds": answer.seconds}
        try:
            if answer.error:
                raise answer.error
            output, replaces = digest(answer.files[""]), self._output_digest(name)
            entry = Entry(name, self._stamps[name], output, replaces, figures, review=answer.review)
            self._write(name, answer, entry)
        except SheetDesignerError as error:
            return Row(name, "failed", seconds=answer.seconds, message=str(error))
        return Row(
            name, "designed", **figures, message="; ".join(answer.notes), before_you_send=answer.review
        )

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
    if error := future.exception():  # No process could be started, or Dask gave up on the task.
        return Answer(error=SheetDesignerError(f"no worker could run it ({type(error).__name__}: {error})"))
    return future.result()
