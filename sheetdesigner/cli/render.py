"""`sheetdesigner render FILE OUT`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..render_api import render


def command(
    source: Annotated[Path, Argument(metavar="FILE", readable=False)],
    output: Annotated[Path, Argument(metavar="OUT.png|.svg", readable=False)],
    sheet: Annotated[str | None, Option(metavar="NAME", help="The first visible sheet if not given.")] = None,
    scale: Annotated[float, Option(metavar="X", help="2 gives a PNG twice as wide and high.")] = 1,
) -> None:
    """Draw a sheet as a spreadsheet shows it. Needs no Excel or LibreOffice."""
    render(source, output, sheet=sheet, scale=scale)
