"""The values that the reader looks at: all of a small sheet's, and of a large one those that stand out.

The rows and columns that are left out are closed up, so that a sample looks like a smaller sheet.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...core.arrays import Floats, Ints, Mask, numbered
from ...text.numbers import is_date
from ...xlsx.areas import Locator, as_array, cells_as_areas, keys
from ...xlsx.cells.values import Kind
from ...xlsx.references.lookup import FormulaLookup
from ...xlsx.sheet import Sheet
from ...xlsx.styles.model import GENERAL, WHITE, Style
from ..roles import house_look, role_of, taking_off
from .formulas import Formulas, formulas_at
from .skipping import columns_to_skip, rows_to_skip


@dataclass(frozen=True)
class Sample:
    """The arrays have an entry for each value, in reading order."""

    row: Ints  # These two count without the lines that are left out.
    column: Ints
    areas: Ints  # The value's own cell on the sheet, or its merge.
    kind: Ints
    number: Floats
    texts: list[str]
    text: Ints  # A place in `texts`.
    styles: list[Style]  # The first is the workbook's default.
    style: Ints
    formulas: Formulas
    places: dict[str, Mask]  # What the sheet says of each value's place, such as that it is hidden.
    # Pairs of a row that stands out but was left out, and a sampled row that is just like it.
    twins: Ints = field(default_factory=lambda: np.zeros((0, 2), np.int64))

    def __len__(self) -> int:
        return len(self.row)


def draws(style: Style) -> bool:
    """Says whether an empty cell shows the style. People use white lines to rub out the gridlines."""
    return style.is_coloured or any(edge and edge.colour != WHITE for edge in style.borders)


def take_sample(
    sheet: Sheet, styles: Sequence[Style], formulas: FormulaLookup, blocks: Ints, wanted: Ints
) -> Sample:
    """The edges of the known `blocks` are always in the sample, and all of the `wanted` rows."""
    cells, styles = sheet.cells, [_as_first_read(each, styles[0]) for each in styles]
    blocks = np.concatenate([blocks, as_array(table.area for table in sheet.tables)])
    which = np.flatnonzero(cells.filled)
    skipped_rows, twins = rows_to_skip(sheet, styles, which, np.append(blocks[:, ::2], wanted))
    which = which[~skipped_rows.take(cells.row[which])]
    skipped_columns = columns_to_skip(cells.row[which], cells.column[which], blocks[:, 1::2].ravel())
    which = which[~skipped_columns.take(cells.column[which])]

    texts, text = numbered(cells.texts(which).tolist())
    shows = np.array([bool(each.strip()) for each in texts], bool)[text]
    is_a_value = shows | cells.has_formula[which] | (cells.kind[which] == Kind.NUMBER)
    which, text = which[is_a_value], text[is_a_value]
    rows, columns = cells.row[which].astype(np.int64), cells.column[which].astype(np.int64)
    used, style = np.unique(np.append([0], cells.style[which]), return_inverse=True)
    return Sample(
        rows - skipped_rows.cumsum()[rows],
        columns - skipped_columns.cumsum()[columns],
        _areas(sheet, rows, columns),
        np.where(cells.unknown[which], Kind.NUMBER, cells.kind[which]),
        np.nan_to_num(cells.numbers(which), posinf=0, neginf=0),
        texts,
        text,
        [styles[each] for each in used.tolist()],
        style[1:],
        formulas_at(formulas, sheet.name, rows, columns),
        _places(sheet, styles, rows, columns),
        twins,
    )


def _as_first_read(style: Style, normal: Style) -> Style:
    """Takes off what an earlier run added, so that the trees see what they saw then and answer alike."""
    if not role_of(style):
        return style
    bare = style.with_look(taking_off(house_look(style), style, normal.font))
    number_format = style.number_format if is_date(style.number_format) else GENERAL
    return replace(
        normal,
        font=bare.font,
        fill=bare.fill,
        borders=bare.borders,
        number_format=number_format,
        cell_style=style.cell_style,
    )


def _areas(sheet: Sheet, rows: Ints, columns: Ints) -> Ints:
    areas = cells_as_areas(rows, columns)
    if len(sheet.merges):
        merge = Locator(sheet.merges).find(rows, columns)
        leads = (merge >= 0) & (sheet.merges[merge, :2] == areas[:, :2]).all(axis=1)
        areas[leads] = sheet.merges[merge[leads]]
    return areas


def _places(sheet: Sheet, styles: Sequence[Style], rows: Ints, columns: Ints) -> dict[str, Mask]:
    cells, (widths, heights) = sheet.cells, sheet.grid
    is_painted = _neighbours(sheet, np.array([draws(each) for each in styles]), ~cells.filled, rows, columns)
    is_named = np.array([role_of(each) not in (None, "title", "caption", "note") for each in styles])
    is_finished = _neighbours(sheet, is_named, True, rows, columns)
    buttons = Locator(as_array(each.buttons for each in sheet.filters))
    pivots = Locator(as_array(each.area for each in sheet.tables if each.kind == "pivot"))
    is_the_authors = ~is_finished(0, 0)  # A run adds filter buttons and frozen panes too.
    return {
        "hidden": (heights.spans(rows, rows) == 0) | (widths.spans(columns, columns) == 0),
        "has a filter button": (buttons.find(rows, columns) >= 0) & is_the_authors,
        "in a pivot table": pivots.find(rows, columns) >= 0,
        "in the last frozen row": (rows == sheet.frozen[0]) & is_the_authors,
        "paint above": is_painted(-1, 0),
        "paint below": is_painted(1, 0),
        "paint left": is_painted(0, -1),
        "paint right": is_painted(0, 1),
        "finished above": is_finished(-1, 0),
    }


def _neighbours(
    sheet: Sheet, styles: Mask, among: Mask | bool, rows: Ints, columns: Ints
) -> Callable[[int, int], Mask]:
    """Returns a test of whether the cell at an offset from each place has one of the styles."""
    cells = sheet.cells
    which = np.flatnonzero(styles.take(cells.style) & among) if styles.any() else rows[:0]
    marked = np.append(keys(cells.row[which], cells.column[which]), [-1])

    def has_neighbour(down: int, across: int) -> Mask:
        wanted = keys(rows + down, columns + across)
        found: Mask = marked[marked[:-1].searchsorted(wanted)] == wanted
        return found

    return has_neighbour
