"""`sheetdesigner read FILE`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..api import read
from ..core.files import require_distinct, write_files
from .options import Sheets


def command(
    source: Annotated[Path, Argument(metavar="FILE", readable=False)],
    sheets: Sheets = None,
    output: Annotated[Path | None, Option(metavar="R.toml", help="Write the recipe to this file.")] = None,
) -> None:
    """Print how a workbook is read, as a recipe to correct and give back with --recipe."""
    if output:
        require_distinct(source, output)
    recipe = read(source, sheets=sheets or ()).encode(errors="replace")
    if output:
        write_files({output: recipe})
    else:
        sys.stdout.buffer.write(recipe)  # A recipe is UTF-8, whatever the console's encoding.
