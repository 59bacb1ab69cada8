"""Tells a mess from a sheet that someone arranged."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..xlsx.areas import as_array
from .components import Structure
from .content import Content
from .safety import Unit

_NEAR = 4, 3  # rows and columns within which a component follows on from another


def design_marks(content: Content, structure: Structure) -> str | None:
    """What shows that its author laid the sheet out, if anything does."""
    sheet, cells = content.sheet, content.sheet.cells
    painted = np.array([style.fill is not None or any(style.borders) for style in content.styles])
    used = sheet.grid.columns.spans(*[np.unique(cells.column[cells.filled])] * 2)
    blank = painted[cells.style] & ~cells.filled
    marks = {
        "its gridlines are hidden": not sheet.shows_gridlines,
        "its grid is used as a canvas": len(used) > 5 and np.median(used) < 36 and used.all(),
        "it has controls or drawn shapes": sum(each.kind in ("control", "shape") for each in sheet.drawings)
        > 2,
        "it is built of merged cells": len(sheet.merges) >= max(8, cells.filled.sum() / 8),
        "it is a form with boxes to fill in": blank.sum() > max(20, cells.filled.sum() * 0.75),
        "its background is painted": painted[sheet.columns.styles()].sum() > 100,
    }
    return (
        next((words for words, present in marks.items() if present), None) if structure.components else None
    )


def strays(units: Sequence[Unit]) -> list[Unit]:
    """Units that neither start the sheet, nor follow on from another and line up with one."""
    top, left, bottom, right = as_array(unit.frame for unit in units).T
    found = []
    for number, unit in enumerate(units):
        frame, others = unit.frame, np.arange(len(units)) != number
        play = 2 if unit.floating else 1
        above, before = others & (top < frame.top), others & (left < frame.left)
        under = (above & (frame.top - bottom <= _NEAR[0]) & (bottom <= frame.top + play)).any() or (
            not above.any() and frame.top <= _NEAR[0] + 1
        )
        beside = (before & (frame.left - right <= _NEAR[1]) & (right <= frame.left + play)).any()
        margin = not before.any() and frame.left <= _NEAR[1]
        in_column = margin or (above & (abs(left - frame.left) <= play)).any()
        in_row = (before & (abs(top - frame.top) <= play + 1)).any()
        if not ((under and in_column) or (beside and (in_row or under))):
            found.append(unit)
    return found


def why_keep(units: Sequence[Unit], marks: str | None, unstyled: bool, collides: bool) -> str | None:
    """Why the arrangement should stay, or None for a mess."""
    if marks:
        return f"it looks designed: {marks}"
    loose = [unit for unit in strays(units) if not unit.pinned]
    if unstyled:
        messy = (bool(loose) and len(loose) * 5 >= len(units)) or (collides and len(units) > 2)
    else:
        messy = len(loose) >= 2 and len(loose) * 2 >= len(units)
    return None if messy else "it is already in order"
