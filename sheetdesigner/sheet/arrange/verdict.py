"""Tells a mess from a sheet that someone arranged."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from ...core.arrays import distinct
from ...xlsx.address import Area, bounding_range
from ...xlsx.areas import as_array
from ..constrain.limits import Unit
from ..measure.cells import MeasuredCells
from ..measure.defects import too_narrow
from ..measure.snapshot import SheetSnapshot
from ..model import Component
from ..understand.content import Content

_PAGE = Area(1, 1, 55, 13)
_FAR_COLUMN = 6
_CANVAS_COLUMN = 36  # pixels
_SPARSE = 0.5  # fullness
_HEAP = 3  # collisions, which nudging would not put in order
_NEAR = 3, 2  # blank rows and columns across which a component follows on from another


def design_marks(content: Content, measured: MeasuredCells) -> str | None:
    """What shows that its author laid the sheet out, if anything does."""
    sheet, cells = content.sheet, content.sheet.cells
    painted = np.array([style.fill is not None or any(style.borders) for style in content.styles])
    blank = painted[cells.style] & ~cells.filled
    drawn = sum(each.kind in ("control", "shape") for each in sheet.drawings)
    marks = {
        "its gridlines are hidden": not sheet.shows_gridlines,
        "its grid is used as a canvas": _is_a_canvas(measured),
        "it has controls or drawn shapes": drawn > 2,
        "it is built of merged cells": len(sheet.merges) >= max(8, cells.filled.sum() / 8),
        "it is a form with boxes to fill in": blank.sum() > max(20, cells.filled.sum() * 0.75),
        "it has page breaks": sheet.has_page_breaks,
        "its background is painted": painted[sheet.columns.styles()].sum() > 100,
    }
    return next((words for words, present in marks.items() if present), None)


def _is_a_canvas(measured: MeasuredCells) -> bool:
    """Most of its columns are narrow, and on purpose: what stands in them can be read."""
    cells, columns = measured.sheet.cells, measured.grid.columns
    used = distinct(cells.column[cells.filled])
    widths = columns.spans(used, used)
    if len(used) <= 5 or not widths.all() or (widths < _CANVAS_COLUMN).mean() <= 0.5:
        return False
    cramped = measured.column[
        too_narrow(measured, columns, measured.width) & ~measured.merged & ~measured.guessed
    ]
    return bool(((widths < _CANVAS_COLUMN) & ~np.isin(used, cramped)).mean() > 0.5)


def strays(units: Sequence[Unit], near: tuple[int, int] = _NEAR) -> set[Unit]:
    """Units that could move, and that neither start the sheet nor follow on, in line, from another."""
    top, left, bottom, right = as_array(unit.frame for unit in units).T.astype(np.int32, order="C")
    floating = np.array([bool(unit.floating) for unit in units], np.int32)
    found = set()
    for unit in (unit for unit in units if not unit.pinned):
        frame = unit.frame
        above, before = top < frame.top, left < frame.left
        rows, columns = frame.top - bottom - 1, frame.left - right - 1  # the gaps
        play = 1 if unit.floating else floating  # a drawing's edge may lie anywhere in a cell
        under = above & (rows >= -play) & (rows <= near[0])
        beside = before & (columns >= -play) & (columns <= near[1]) & (top <= frame.bottom)
        in_column, in_row = abs(left - frame.left) - play, abs(top - frame.top) - play
        follows = (under & (in_column <= 1)).any() or (beside & (in_row <= 2)).any()
        # Next to a short neighbour, the unit that it follows may be another than the one it lines up with.
        close_under, close_beside = (under & (rows <= 1)).any(), (beside & (columns <= 1)).any()
        nested = close_under and (close_beside or (above & (in_column <= 0)).any())
        nested = nested or (close_beside and (before & (in_row <= 0)).any())
        gap = rows[above].min() if above.any() else frame.top - 1
        in_margin = frame.left == left.min() <= near[1] * 2 - 1 and gap <= near[0] ** 2 - (not above.any())
        if not (follows or nested or in_margin or (unit.down[0] == 0 and not above.any() and frame.top > 1)):
            found.add(unit)
    return found


def is_tight(units: Sequence[Unit]) -> bool:
    """As placement leaves a sheet: from the corner on, with one line between neighbours."""
    return not strays(units, (1, 1))


def is_closed_up(units: Sequence[Unit]) -> bool:
    """From A1 on, with never two blank rows together."""
    frames = sorted(unit.frame for unit in units)
    reaches = accumulate((frame.bottom for frame in frames), max)
    return bounding_range(frames)[:2] == (1, 1) and all(
        frame.top <= reach + 2 for frame, reach in zip(frames[1:], reaches, strict=False)
    )


def _is_solid(component: Component) -> bool:
    area = component.area
    return component.form == "drawing" or (
        component.form in ("table", "pairs") and area.rows > 1 and area.columns > 1
    )


def _is_a_page(units: Sequence[Unit], solid: Sequence[Unit], components: Sequence[Component]) -> bool:
    """An invoice or a seating plan without paint: aligned blocks around one table at most."""
    frames, page = as_array(unit.frame for unit in units), bounding_range(unit.frame for unit in units)
    kinds = [component.type for component in components]
    is_page = len(units) >= 4 and _PAGE.holds(page) and max(page[:2]) <= 3
    if not is_page or "chart" in kinds or kinds.count("main-table") > 1:
        return False
    return all((frames == unit.frame).any(axis=1).sum() > 1 for unit in solid)


def why_keep(units: Sequence[Unit], unstyled: bool, before: SheetSnapshot) -> str | None:
    """Why the arrangement should stay, or None for a mess."""
    components = before.structure.components
    solid = [unit for unit in units if any(_is_solid(components[each]) for each in unit.components)]
    astray = strays(units)
    # Headings, notes and stray cells around one table make a document, and its order has a meaning.
    if (
        len(solid) < 2
        and len(units) > 2
        and not any(u in astray and u.frame.left > _FAR_COLUMN for u in solid)
    ):
        reason = "it is one table with its headings and notes"
    elif _is_a_page(units, solid, components):
        reason = "it is laid out as a page"
    elif _is_a_mess(units, solid, astray, unstyled, before):
        return None
    else:
        reason = "it is already in order"
    return why_inseparable(units, components) or reason


def why_inseparable(units: Sequence[Unit], components: Sequence[Component]) -> str | None:
    tables = [
        unit for unit in units if not unit.floating for n in unit.components if _is_solid(components[n])
    ]
    if len(tables) > 1 and len(set(tables)) == 1 and tables[0].spanned:
        return "a range or a rule spans its tables, so they cannot be moved apart"
    return None


def _is_a_mess(
    units: Sequence[Unit], solid: Sequence[Unit], astray: set[Unit], unstyled: bool, before: SheetSnapshot
) -> bool:
    collisions, title = before.defects.collisions, before.structure.title
    if not (before.structure.blocks or collisions):
        return False
    # A stray drawing alone is no reason to break up blocks that someone styled or set in order.
    blocks = [unit for unit in units if not unit.floating]
    block_astray, sparse = not astray.isdisjoint(blocks), before.score.fullness < _SPARSE
    title_astray = any(unit.components == [title] for unit in astray)
    if block_astray and len(astray) >= max(2, len(units) / 4) and len(solid) > 1 and (sparse or title_astray):
        return True
    drawings_count = unstyled and (len(blocks) < 3 or block_astray)
    loose = sum(unit in astray and (drawings_count or not unit.floating) for unit in solid)
    if not unstyled:
        return (loose >= 2 and loose * 2 >= len(solid)) or collisions >= _HEAP
    if len(units) == 2 and title is not None:
        loose = len(astray)  # with only a title and a table, either may be the one astray
    scattered = loose * 4 >= max(len(solid), 1) or (loose > 0 and sparse and len(units) > 3)
    return scattered or (collisions > 0 and len(solid) > 2)
