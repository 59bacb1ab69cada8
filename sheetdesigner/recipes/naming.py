"""Names cells for a recipe in the way that is likeliest to hold when rows are added.

A label that is gone matches nothing, and the user is told. A range that is out of date names the wrong
cells in silence. So a range is the last resort.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from itertools import chain

from ..sheet.arrangement import Arrangement, Nest
from ..sheet.corrections import BLOCK_ROLES, ROW_ROLES, TEXT_ROLES
from ..sheet.model import Component, SheetModel
from ..xlsx.address import Area, column_letters
from ..xlsx.cells.values import Kind
from ..xlsx.concealment import concealed_cells
from .model import LastRow, Layout, NextLabel, Parts, Place, Span
from .places import Places

_LONGEST_LABEL, _START_OF_A_TEXT = 60, 40  # characters; a longer text is named by its start
_MASTHEAD_ROWS = 4
_LABELS_TRIED = 4  # of one row
_ROWS_SEARCHED = 40  # for a label that tells a repeated one from its like


def name_of(
    places: Places,
    area: Area,
    role: str,
    alike: Set[Area] = frozenset(),
    blocks: Sequence[Area] = (),
    states_ends: bool = False,
) -> Place:
    """Returns an entry that names this area in that role, and at most others that are `alike`.

    A label leaves a block's ends to the reader. With `states_ends`, the entry says where it ends if it can.
    """
    stated = _spans(places, area) if states_ends else ()
    for place in chain(stated, _candidates(places, area, role)):
        found = places.find(place, role, blocks)
        others = [each for each in found if not _is_same(each, area, role)]
        if len(others) < len(found) and all(each in alike for each in others):
            return place
    return range_entry(places, area)


def name_of_component(places: Places, component: Component) -> Place:
    """Returns a name for a pin or a layout, to which any cell of a block stands for all of it."""
    if component.drawing is not None:
        return name_of_drawing(places, component.drawing)
    area = component.area
    first_rows = area._replace(bottom=min(area.bottom, area.top + _ROWS_SEARCHED))
    for label in (
        () if component.form == "text" and _is_on_top(places, area) else labels_in(places, first_rows)
    ):
        if all(map(area.holds, places.find(label, "labels"))):
            return label
    return range_entry(places, places.own_corner(area))


def layout_of(places: Places, structure: SheetModel, arrangement: Arrangement) -> Layout:
    def named(nest: Nest) -> list[Parts]:
        return [
            name_of_component(places, structure.components[each]) if isinstance(each, int) else named(each)
            for each in nest
        ]

    return Layout(named(arrangement.rows), *arrangement[1:])


def name_of_drawing(places: Places, number: int) -> str:
    """Returns its name or title if no other has it, or else a cell that only it covers."""
    drawing = places.sheet.drawings[number]
    top, left, bottom, right = area = places.sheet.drawing_areas()[number]
    corners = (Area.cell(row, column) for row in (top, bottom) for column in (left, right))
    names = [drawing.name, drawing.text, *(f"{cell}:{cell}" for cell in corners)]
    own = (name for name in names if name.strip() and places.drawings(name) == [number])
    return next((name for name in own if not places.find(name, "labels")), str(area))


def labels_in(places: Places, area: Area, most: int = _LABELS_TRIED) -> list[str]:
    """Returns the first typed texts of a range. A recipe is passed on, so it never quotes a concealed one."""
    sheet = places.sheet
    which = sheet.cells.within(area)
    which = which[(sheet.cells.kind[which] == Kind.TEXT) & ~sheet.cells.has_formula[which]][
        : most * _LABELS_TRIED
    ]
    texts = sheet.cells.texts(which[~concealed_cells(sheet, places.book.styles, which)]).tolist()
    lines = [" ".join(text.split()) for text in texts if any(map(str.isalpha, text))][:most]
    return [text if len(text) <= _LONGEST_LABEL else text[:_START_OF_A_TEXT].rstrip() + "*" for text in lines]


def range_entry(places: Places, area: Area) -> str:
    return str(area) if places.range_named(str(area)) else f"{area}:{area}"


def _is_on_top(places: Places, area: Area) -> bool:
    """A title's words change from month to month, and its place at the top does not."""
    above = [each for each in places.plain.blocks if each.area.top < area.top]
    return all(not each.table and area.top - each.area.top < _MASTHEAD_ROWS for each in above)


def _is_same(found: Area, wanted: Area, role: str) -> bool:
    if role in ROW_ROLES:
        return (found.top, found.bottom) == (wanted.top, wanted.bottom) and wanted.holds(found)
    return found.right == wanted.right and found.meets(wanted) if role == "labels" else found == wanted


def _candidates(places: Places, area: Area, role: str) -> Iterator[Place]:
    if role in TEXT_ROLES and _is_on_top(places, area):
        return
    labels = labels_in(places, area._replace(bottom=area.top))
    block = places.component_at(area)
    if role in BLOCK_ROLES and block and block.header_rows > 1:  # Its lowest headings say most about it.
        yield from labels_in(places, block.row(block.header_rows - 1), 1)
    yield from labels
    if role in ROW_ROLES and area.rows == 1:
        yield from _rows(places, area, labels)
    elif role != "labels":
        yield from (
            () if labels else labels_in(places, area._replace(bottom=area.top + _ROWS_SEARCHED).within(area))
        )
        yield from _spans(places, area)


def _rows(places: Places, row: Area, labels: Sequence[str]) -> Iterator[Place]:
    if not (filled := places.filled_part(row)) or not (block := places.component_at(filled)):
        return
    if labels:
        for above in _rows_above(block, row.top):
            yield from (NextLabel(labels[0], after) for after in labels_in(places, above, 1))
    elif row.top == block.area.bottom:
        yield from map(LastRow, labels_in(places, block.row(max(block.header_rows - 1, 0))))


def _rows_above(block: Component, row: int) -> Iterator[Area]:
    """Sections and headers come first, since they outlast a record."""
    special = [each.offset for each in block.table.special_rows] if block.table else []
    offset = row - block.area.top
    lasting = [each for each in (*range(block.header_rows), *special) if each < offset][::-1][:_ROWS_SEARCHED]
    others = range(offset - 1, max(offset - _ROWS_SEARCHED, -block.area.top), -1)
    return map(block.row, dict.fromkeys([*lasting, *others]))


def _spans(places: Places, area: Area) -> Iterator[Span]:
    """New records go under the last one, so a span ends at a record only if nothing else will do."""
    labels, last = labels_in(places, area._replace(bottom=area.top)), area._replace(top=area.bottom)
    below = places.filled_part(last.shifted(1, 0)._replace(bottom=area.bottom + _ROWS_SEARCHED))
    to = [(label, None) for label in labels_in(places, last, 2)]
    before = (
        [(None, label) for label in labels_in(places, below._replace(bottom=below.top), 2)] if below else []
    )
    block = places.component_at(area)
    is_closed = _is_a_total(places, last) or not (block and block.table)
    ends = [*to, *before] if is_closed else [*before, *to]
    columns = f"{column_letters(area.left)}:{column_letters(area.right)}"
    for end in [(None, None), *ends]:
        yield from (Span(label, *end, sides) for sides in (None, columns) for label in labels)


def _is_a_total(places: Places, row: Area) -> bool:
    block = places.component_at(places.filled_part(row) or row)
    special = block.table.special_rows if block and block.table else ()
    return any(block and block.area.top + each.offset == row.top and "total" in each.role for each in special)
