"""Repeats new cell formats where Excel looks for them when a table grows or a pivot table is refreshed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints, groups
from ..address import Area
from ..markup import Element, add, child
from ..moves import Moves
from ..sheet import Sheet
from ..styles.writer import StyleWriter
from ..worksheet.tables import VALUES_FIELD, Table
from .output import Output

_PIVOT_ORDER = """location pivotFields rowFields rowItems colFields colItems pageFields dataFields
    formats""".split()
_LABELS = {"dataOnly": "0", "labelOnly": "1", "outline": "0", "fieldPosition": "0"}
_UNSIGNED_VALUES_FIELD = str(2**32 + int(VALUES_FIELD))  # as a format refers to it


class _PivotArea(NamedTuple):
    """Some of a pivot table's labels, named by what they are and not by where they stand."""

    attributes: dict[str, str]
    field: str | None = None
    items: int = 0  # none stands for all of the field's items


def write_table_formats(
    before: Sheet, after: Sheet, moves: Moves, styles: StyleWriter, output: Output
) -> None:
    formats = _TableFormats(before, after, moves, styles, output)
    for table in before.tables:
        if table.kind != "pivot":
            formats.write_columns(table)
        elif table.figures and table.headings:
            formats.write_number_formats(table, table.figures)
            formats.write_alignment(table, table.headings, _heading_areas)
            if table.buttons:
                formats.write_alignment(table, table.buttons, _button_areas)


class _TableFormats:
    def __init__(
        self, before: Sheet, after: Sheet, moves: Moves, styles: StyleWriter, output: Output
    ) -> None:
        self._before, self._after, self._moves = before, after, moves
        self._styles, self._output = styles, output

    def write_columns(self, table: Table) -> None:
        """Gives each column, for its new rows, the format that most of its records now have."""
        totals = int(self._output.package.xml(table.part).get("totalsRowCount", 0))
        body = table.area._replace(top=table.area.top + table.header_rows, bottom=table.area.bottom - totals)
        if body.rows < 1:
            return
        _, columns, old, new = self._styles_in(body)
        for offset, which in groups(columns):
            usual = int(np.bincount(new[which]).argmax())
            if usual == np.bincount(old[which]).argmax():
                continue
            for node in self._output.tree(table.part).findall("{*}tableColumns/*")[offset : offset + 1]:
                node.set("dataDxfId", str(self._styles.differential(usual)))
                if name := self._styles.cell_style_name(usual):
                    node.set("dataCellStyle", name)

    def write_number_formats(self, pivot: Table, figures: Area) -> None:
        """Gives each value field the format that most of its newly formatted cells have."""
        rows, columns, old, new = self._styles_in(figures)
        fields = _value_fields(self._output.package.xml(pivot.part), rows, columns)
        for field, which in groups(fields):
            pairs, counts = np.unique(np.stack([old[which], new[which]]), axis=1, return_counts=True)
            formats = ([*map(self._styles.number_format_id, pair)] for pair in pairs.T[np.argsort(-counts)])
            if changed := next((now for was, now in formats if was != now), None):
                for node in self._output.tree(pivot.part).findall("{*}dataFields/*")[field : field + 1]:
                    node.set("numFmtId", changed)

    def write_alignment(
        self, pivot: Table, labels: Area, areas: Callable[[Element], Iterator[_PivotArea]]
    ) -> None:
        """Gives these labels their new alignment, whichever items a refresh brings."""
        *_, old, new = self._styles_in(labels)
        if not len(changed := new[old != new]):
            return
        root, look = (
            self._output.tree(pivot.part),
            self._styles.differential(int(changed[0]), only_alignment=True),
        )
        formats = child(root, "formats", _PIVOT_ORDER)
        for attributes, field, items in list(areas(root)):
            area = add(add(formats, "format", dxfId=str(look)), "pivotArea", **_LABELS | attributes)
            if field:
                reference = add(
                    add(area, "references", count="1"), "reference", field=field, count=str(items)
                )
                for item in range(items):
                    add(reference, "x", v=str(item))
        formats.set("count", str(len(formats)))

    def _styles_in(self, area: Area) -> tuple[Ints, Ints, Ints, Ints]:
        """Returns the row and column offsets of the area's cells, and their formats before and after."""
        target, cells = self._moves.area(area), self._after.cells
        which = cells.within(target)
        rows, columns = cells.row[which] - target.top, cells.column[which] - target.left
        return rows, columns, self._before.styles_at(rows + area.top, columns + area.left), cells.style[which]


def _heading_areas(pivot: Element) -> Iterator[_PivotArea]:
    fields = _column_fields(pivot)
    yield _PivotArea({"grandCol": "1"} if fields else {"axis": "axisValues"})
    for field in fields:
        values = _PivotArea({}, _UNSIGNED_VALUES_FIELD, len(pivot.findall("{*}dataFields/*")))
        yield values if field == VALUES_FIELD else _PivotArea({}, field)


def _button_areas(pivot: Element) -> Iterator[_PivotArea]:
    for place, field in enumerate(_column_fields(pivot)):
        yield _PivotArea({"type": "button", "field": field, "axis": "axisCol", "fieldPosition": str(place)})


def _column_fields(pivot: Element) -> list[str]:
    return [node.get("x", "") for node in pivot.iterfind("{*}colFields/*")]


def _value_fields(pivot: Element, rows: Ints, columns: Ints) -> Ints:
    """Returns the value field of each figure. Several of them take turns along the rows or the columns."""
    for axis, offsets in (("row", rows), ("col", columns)):
        if pivot.find(f"{{*}}{axis}Fields/*[@x='{VALUES_FIELD}']") is not None:
            fields = [int(item.get("i", 0)) for item in pivot.iterfind(f"{{*}}{axis}Items/*")]
            return np.array([*fields, 0]).take(offsets, mode="clip")
    return np.zeros(len(rows), np.int64)
