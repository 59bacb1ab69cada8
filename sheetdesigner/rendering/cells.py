"""The cells that a picture shows, each with its value and the format that it is seen in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Ints
from ..core.geometry import Box
from ..xlsx.address import WHOLE_SHEET, Area
from ..xlsx.areas import as_list
from ..xlsx.cells.failures import believed_errors
from ..xlsx.cells.values import Kind
from ..xlsx.concealment import squeezed_or_covered
from ..xlsx.sheet import Sheet
from ..xlsx.styles.model import BLACK, SIDES, Look, Style
from ..xlsx.styles.table_styles import Part, StyledTable
from .window import Window

MOST_CHARACTERS = 200_000  # of one picture or page
_LONGEST_TEXT = 2**15  # Excel's limit

Place = tuple[int, int]  # a row and a column


class Bar(NamedTuple):
    """A data bar. Its ends are shares of the cell's width."""

    start: float
    end: float
    colour: str


class Icon(NamedTuple):
    sign: str
    colour: str


@dataclass(slots=True)
class ShownCell:
    box: Box
    style: Style
    kind: Kind = Kind.EMPTY
    value: float | str = ""
    filled: bool = False  # it holds something, so a neighbour's text cannot run on over it
    unknown: bool = False  # it holds a formula whose result the file does not give
    merge: Area | None = None
    has_button: bool = False
    masked: bool = False  # a blot of the same size stands for its value
    hides_value: bool = False  # it is concealed, or a data bar or an icon shows in its stead
    bar: Bar | None = None
    icon: Icon | None = None


ShownCells = dict[Place, ShownCell]


def shown_cells(sheet: Sheet, styles: Sequence[Style], window: Window) -> ShownCells:
    """The first drawn cell of a merge takes the merge's box, value and format, but keeps its own borders."""
    places = window.cells(WHOLE_SHEET)
    merges = {
        drawn[0]: (area, drawn) for area in _merges_in_sight(sheet, window) if (drawn := window.cells(area))
    }
    rows, columns = np.array([merges[each][0][:2] if each in merges else each for each in places]).T
    own_styles = (styles[number] for number in sheet.styles_at(rows, columns).tolist())
    shown = list(map(ShownCell, _boxes(window), own_styles))
    _read_values(sheet, styles, sheet.cells.find(rows, columns), shown)
    _shorten_texts(shown)
    cells = dict(zip(places, shown, strict=True))
    for first, (area, drawn) in merges.items():
        for place in drawn:
            cells[place].merge = area
            if place != first:
                cells[place].kind, cells[place].unknown = Kind.EMPTY, False
    for place in (place for each in sheet.filters for place in window.cells(each.buttons)):
        cells[place].has_button = True
    return cells


def _boxes(window: Window) -> Iterator[Box]:
    sides = list(map(window.across, window.columns.starts, window.columns.ends))
    for top, bottom in zip(window.rows.starts, window.rows.ends, strict=True):
        yield from (Box(left, top, right, bottom) for left, right in sides)


def _merges_in_sight(sheet: Sheet, window: Window) -> list[Area]:
    rows, (tops, _, bottoms, _) = np.array(window.rows.numbers), sheet.merges.T
    return as_list(sheet.merges[rows.searchsorted(tops) < rows.searchsorted(bottoms, "right")])


def _read_values(sheet: Sheet, styles: Sequence[Style], found: Ints, shown: list[ShownCell]) -> None:
    cells, present = sheet.cells, np.flatnonzero(found >= 0)
    own = found[present]
    columns = (
        present,
        cells.kind[own],
        cells.numbers(own),
        cells.texts(own),
        cells.filled[own],
        cells.unknown[own],
        squeezed_or_covered(sheet, styles, own),
    )
    for place, *values in zip(*(each.tolist() for each in columns), strict=True):
        cell = shown[place]
        kind, number, text, filled, unknown, cell.hides_value = values
        cell.kind, cell.filled, cell.unknown = Kind.EMPTY if unknown else Kind(kind), filled, unknown
        cell.value = number if cell.kind == Kind.NUMBER else text
    if errors := believed_errors(cells.contents, cells.source[own[cells.unknown[own]]]):
        for place, source in zip(present.tolist(), cells.source[own].tolist(), strict=True):
            if source in errors:
                shown[place].kind, shown[place].value, shown[place].unknown = (
                    Kind.CONSTANT,
                    errors[source],
                    False,
                )


def _shorten_texts(shown: Sequence[ShownCell]) -> None:
    """Ends the longest texts with an ellipsis, until all of them together can be drawn in a moment."""
    texts = [(cell, cell.value) for cell in shown if isinstance(cell.value, str) and cell.value]
    longest = _LONGEST_TEXT
    while sum(min(len(text), longest) for _, text in texts) > MOST_CHARACTERS:
        longest //= 2
    for cell, text in texts:
        if len(text) > longest:
            cell.value = text[:longest] + "…"


def paint_table(table: StyledTable, window: Window, cells: ShownCells) -> None:
    """A table's style shows only where the cell has no fill, border or text colour of its own."""
    for row, column in window.cells(table.area):
        changes: dict[str, Any] = {}
        for name, area in _regions(table, row, column):
            if name in table.parts:
                changes |= _look_within(table.parts[name], area, row, column).changes()
        cell = cells[row, column]
        cell.style = _beneath(cell.style, Look(**changes))


def _regions(table: StyledTable, row: int, column: int) -> Iterator[tuple[str, Area]]:
    """Yields the parts of the table that hold the cell. A later one paints over an earlier one."""
    whole = table.area
    body = whole._replace(top=whole.top + table.header_rows, bottom=whole.bottom - table.total_rows)
    yield "wholeTable", whole
    if body.top <= row <= body.bottom:
        if (column - whole.left) % 2 == 0:
            yield "firstColumnStripe", body._replace(left=column, right=column)
        stripe = "secondRowStripe" if (row - body.top) % 2 else "firstRowStripe"
        yield stripe, body._replace(top=row, bottom=row)
    for name, end in (("lastColumn", whole.right), ("firstColumn", whole.left)):
        if column == end:
            yield name, whole._replace(left=end, right=end)
    if row < body.top:
        yield "headerRow", whole._replace(bottom=body.top - 1)
    elif row > body.bottom:
        yield "totalRow", whole._replace(top=body.bottom + 1)


def _look_within(part: Part, area: Area, row: int, column: int) -> Look:
    return _look_at_edges(
        part, column == area.left, column == area.right, row == area.top, row == area.bottom
    )


@lru_cache(maxsize=1024)
def _look_at_edges(part: Part, left: bool, right: bool, top: bool, bottom: bool) -> Look:
    look = part.look
    return replace(
        look,
        left=look.left if left else part.between_columns,
        right=look.right if right else part.between_columns,
        top=look.top if top else part.between_rows,
        bottom=look.bottom if bottom else part.between_rows,
    )


@lru_cache(maxsize=1024)
def _beneath(style: Style, look: Look) -> Style:
    """Lays a table's look under the cell's own format."""
    own = {side: None for side, edge in zip(SIDES, style.borders, strict=True) if edge}
    own |= {"fill": None} if style.fill else {}
    own |= {"colour": None} if style.font.colour != BLACK else {}
    return style.with_look(replace(look, **own))
