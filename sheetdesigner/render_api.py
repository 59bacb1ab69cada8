"""`sheetdesigner.render`."""

from __future__ import annotations

from pathlib import Path

from .core.errors import InputError, UsageError
from .core.files import PathName, require_distinct, write_files
from .rendering import SheetPicture, draw_chart_sheet, draw_sheet
from .sources import WorkbookSource, chosen_sheets, naming, path_of, read_source
from .xlsx.drawings.chart_parts import visible_chart_sheets
from .xlsx.workbook import Workbook

_SCALES = 0.1, 8


def render(
    source: WorkbookSource, output: PathName | None = None, *, sheet: str | None = None, scale: float = 1
) -> SheetPicture:
    """Draws a sheet, by default the first visible worksheet, and writes it if a .png or .svg is named.

    `scale` enlarges a PNG. Raises a SheetDesignerError, having written nothing, if the input is refused.
    """
    path = None if output is None else Path(output)
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise UsageError(f"cannot tell what kind of picture {path} is; end its name with .png or .svg")
    if not _SCALES[0] <= scale <= _SCALES[1]:
        raise UsageError(f"the scale must be from {_SCALES[0]} to {_SCALES[1]}")
    require_distinct(*filter(None, (path_of(source), path)))
    with naming(source):
        picture = _draw(read_source(source), sheet)
    if path:
        write_files({path: picture.png(scale) if path.suffix.lower() == ".png" else picture.svg.encode()})
    return picture


def _draw(book: Workbook, name: str | None) -> SheetPicture:
    for title, drawings in visible_chart_sheets(book.package).items():
        if title.lower() == (name or "").lower():
            return draw_chart_sheet(book, drawings)
    named = [book.sheets[each] for each in chosen_sheets(book, [] if name is None else name)]
    if visible := next((each for each in named if not each.hidden), None):
        return draw_sheet(book, visible)
    if name is None:
        raise InputError("it has no visible worksheet")
    raise InputError(f"the sheet {name!r} is hidden, and what is hidden is never drawn; unhide it first")
