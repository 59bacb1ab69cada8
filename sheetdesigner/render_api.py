"""`sheetdesigner.render`."""

from __future__ import annotations

import os
from pathlib import Path

from .api import _chosen, _naming, _read
from .core.errors import InputError, UsageError
from .core.files import PathName, Source, require_distinct, write_files
from .rendering import SheetPicture, draw_sheet
from .xlsx.sheet import Sheet
from .xlsx.workbook import Workbook

_SCALES = 0.1, 8


def render(
    source: Source, output: PathName | None = None, *, sheet: str | None = None, scale: float = 1
) -> SheetPicture:
    """Draws a worksheet, by default the first visible one, and writes it to a .png or .svg file if one is named.

    `scale` enlarges a PNG. Raises a SheetDesignerError, having written nothing, if the input is refused.
    """
    path = None if output is None else Path(output)
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise UsageError(f"cannot tell what kind of picture {path} is; end its name with .png or .svg")
    if not _SCALES[0] <= scale <= _SCALES[1]:
        raise UsageError(f"the scale must be from {_SCALES[0]} to {_SCALES[1]}")
    if path and isinstance(source, str | os.PathLike):
        require_distinct(Path(source), path)
    with _naming(source):
        book = _read(source)
        picture = draw_sheet(book, _visible_sheet(book, sheet))
    if path:
        write_files({path: picture.png(scale) if path.suffix.lower() == ".png" else picture.svg.encode()})
    return picture


def _visible_sheet(book: Workbook, name: str | None) -> Sheet:
    named = [book.sheets[each] for each in _chosen(book, [] if name is None else [name])]
    if visible := next((each for each in named if not each.hidden), None):
        return visible
    if name is None:
        raise InputError("it has no visible worksheet")
    raise InputError(f"the sheet {name!r} is hidden, and what is hidden is never drawn; unhide it first")
