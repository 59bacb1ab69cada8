"""`sheetdesigner IN OUT`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..api import design
from .options import FitOnly, Pins, Rearrange, Sheets, ThemeName
from .words import printable, sheet_lines


def command(
    source: Annotated[Path, Argument(metavar="IN.xlsx", readable=False)],
    output: Annotated[Path, Argument(metavar="OUT.xlsx", readable=False)],
    report: Annotated[Path | None, Option(metavar="R.json", help="Write what was done, as JSON.")] = None,
    preview: Annotated[Path | None, Option(metavar="P.html", help="Write a before and after page.")] = None,
    sheets: Sheets = None,
    fit_only: FitOnly = False,
    rearrange: Rearrange = False,
    theme: ThemeName = None,
    pins: Pins = None,
) -> None:
    """Turn a raw workbook into one that looks designed, with nothing lost.

    Other commands, each with its own --help: score, batch, serve, addin, poster.
    """
    result = design(
        source,
        output,
        report=report,
        preview=preview,
        sheets=sheets or (),
        fit_only=fit_only,
        rearrange=rearrange,
        theme=theme,
        pins=pins or (),
    )
    for sheet in result.report.sheets:
        print(*map(printable, sheet_lines(sheet)), sep="\n")
