"""`sheetdesigner batch IN_DIR OUT_DIR`."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..batch import Row, design_folder
from ..batch.folders import SUMMARY
from ..options import Options
from ..text.plain import printable
from .options import Keywords, design_options, model_options, with_options


@with_options(design_options, model_options)
def command(
    source: Annotated[Path, Argument(metavar="IN_DIR", readable=False)],
    output: Annotated[Path, Argument(metavar="OUT_DIR", readable=False)],
    jobs: Annotated[
        int | None, Option(metavar="N", help="Files at a time; one for each core if not given.")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="For each file: 300, or 3600 with a model.")
    ] = None,
    report: Annotated[bool, Option("--report", help="Write NAME.xlsx.json beside each result.")] = False,
    preview: Annotated[bool, Option("--preview", help="Write NAME.xlsx.html beside each result.")] = False,
    pdf: Annotated[bool, Option("--pdf", help="Write NAME.xlsx.pdf beside each result.")] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace outputs that were edited or are not from a batch.")
    ] = False,
    *,
    options: Keywords,
) -> None:
    """Design every workbook in a folder tree. A rerun does only what is missing or out of date."""
    if scheduler:
        print(printable(f"Workbooks go to the Dask cluster at {scheduler}."), file=sys.stderr, flush=True)
    with _progress_bar() as progress:
        rows = design_folder(
            source,
            output,
            Options(**options),
            jobs=jobs,
            scheduler=scheduler,
            time_limit=time_limit,
            report=report,
            preview=preview,
            pdf=pdf,
            overwrite=overwrite,
            progress=progress,
        )
    _print_rows([replace(row, file=printable(row.file), message=printable(row.message)) for row in rows])
    counts = Counter(row.status for row in rows)
    totals = ", ".join(f"{count} {status}" for status, count in sorted(counts.items())) or "No files"
    print(printable(f"{totals}. Summary: {output / SUMMARY}"))
    raise Exit(int("failed" in counts))


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Designing", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _print_rows(rows: list[Row]) -> None:
    from ..batch.summary import summary_table

    if workbooks := [row for row in rows if row.status != "passed over"]:
        table = summary_table(workbooks).drop(columns=["message", "before you send"])
        width = max(len("file"), *map(len, table["file"]))
        formats = {"file": lambda name: name.ljust(width), "defects before": "{:.0f}".format}
        formats["defects after"] = formats["defects before"]
        print(table.to_string(index=False, na_rep="", formatters=formats, float_format="{:.2f}".format))
    if reviewed := [printable(f"  {row.file}: {row.before_you_send}") for row in rows if row.before_you_send]:
        print("Before you send:", *reviewed, sep="\n")
    for row in sorted(rows, key=lambda row: row.status == "failed"):
        if row.message:
            print(
                f"{row.status}: {row.file}: {row.message}",
                file=sys.stderr if row.status == "failed" else None,
            )
