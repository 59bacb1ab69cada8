"""`sheetdesigner render FILE OUT`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import UsageError
from ..render_api import render, render_pdf
from ..text.plain import printable

_SHEET = "A picture shows the first visible sheet if not given, and a PDF all. Repeat it for a PDF."
_HEADINGS = "A picture's row numbers and column letters. A sheet has them by default, and a range has not."


def command(
    source: Annotated[Path, Argument(metavar="FILE", readable=False)],
    output: Annotated[Path, Argument(metavar="OUT.png|.svg|.pdf", readable=False)],
    sheet: Annotated[list[str] | None, Option(metavar="NAME", help=_SHEET)] = None,
    range: Annotated[str | None, Option(metavar="A1:F20", help="Only this range, table or name.")] = None,
    headings: Annotated[bool | None, Option(help=_HEADINGS, show_default=False)] = None,
    scale: Annotated[float, Option(metavar="X", help="2 gives a PNG twice as wide and high.")] = 1,
    paper: Annotated[str | None, Option(metavar="NAME", help="For a PDF's sheets that name none.")] = None,
) -> None:
    """Draw a sheet as a spreadsheet shows it, or print a workbook. Needs no Excel or LibreOffice."""
    sheets = sheet or []
    if output.suffix.lower() == ".pdf":
        if headings is not None or scale != 1:
            raise UsageError("a PDF takes its headings and its scale from each sheet's page set-up")
        for note in render_pdf(source, output, sheets=sheets, range=range, paper=paper).notes:
            print(printable(note))
    elif len(sheets) > 1 or paper:
        raise UsageError("a picture shows one sheet and has no paper; end the output's name with .pdf")
    else:
        render(source, output, sheet=next(iter(sheets), None), scale=scale, range=range, headings=headings)
