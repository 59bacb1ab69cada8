"""`sheetdesigner IN OUT`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..api import design
from ..report import Report
from ..text.plain import printable
from .model_words import model_lines
from .options import Keywords, design_options, model_options, with_options
from .words import extra_lines, review_lines, sheet_lines


@with_options(design_options, model_options)
def command(
    source: Annotated[Path, Argument(metavar="IN.xlsx", readable=False)],
    output: Annotated[Path, Argument(metavar="OUT.xlsx|.pdf", readable=False)],
    report: Annotated[Path | None, Option(metavar="R.json", help="Write what was done, as JSON.")] = None,
    preview: Annotated[Path | None, Option(metavar="P.html", help="Write a before and after page.")] = None,
    *,
    options: Keywords,
) -> None:
    """Finish a workbook so that it is ready to send, with nothing lost.

    Other commands, each with its own --help: check, read, review, render, score, batch, serve, addin, mcp
    and poster. --version gives the version.
    """
    for line in run_lines(design(source, output, report=report, preview=preview, **options).report):
        print(printable(line))


def run_lines(report: Report) -> Iterator[str]:
    for sheet in report.sheets:
        yield from sheet_lines(sheet)
    yield from report.notes
    yield from model_lines(report.model)
    yield from extra_lines(report.helpful_extras)
    yield from review_lines(report.review)
