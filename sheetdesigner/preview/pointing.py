"""What a user can point at in the pane's pictures of a sheet, and what a recipe calls those parts."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..core.geometry import Box
from ..recipes.naming import layout_of, name_of_component, name_of_drawing
from ..recipes.places import Places
from ..recipes.writer import entry_value, layout_value
from ..sheet.corrections import block_role, row_roles
from ..sheet.model import Component
from ..text.plain import one_line
from ..xlsx.address import Area, column_letters
from .comparison import Part, SheetComparison

_LONGEST_LABEL = 30  # characters


class Target(NamedTuple):
    sort: str  # row, column, block or chart
    name: str
    cells: str  # in the input; for a chart, its name
    reading: str  # the role or the kind that it was read as
    doubt: str | None  # the role that it may have instead
    boxes: tuple[Box, Box]  # in the two pictures


class Pointing:
    """Only what the pictures show is listed, so nothing that is concealed is named."""

    def __init__(self, sheet: SheetComparison, places: Places) -> None:
        self._sheet, self._places, self._structure = sheet, places, sheet.outcome.before.structure
        self._doubts = {each.area: each.role for each in self._structure.doubts}
        self._shown: dict[int, dict[int, str]] = {}  # the texts by row and column
        for address, text in sheet.pictures[0].texts.items():
            row, column, *_ = Area.parse(address)
            self._shown.setdefault(row, {})[column] = text

    @cached_property
    def targets(self) -> list[Target]:
        parts = sorted(self._sheet.parts, key=lambda part: part.source)
        return [target for part in parts for target in self._targets_in(part)]

    def targets_json(self) -> str:
        return json.dumps([each._asdict() for each in self.targets], separators=(",", ":"))

    def pin_json(self, part: Part) -> str:
        return json.dumps(entry_value(name_of_component(self._places, part.component)))

    def layout_json(self) -> str:
        return json.dumps(layout_value(layout_of(self._places, self._structure, self._sheet.outcome.layout)))

    def _targets_in(self, part: Part) -> Iterator[Target]:
        block = part.component
        if block.drawing is not None:
            if self._places.sheet.drawings[block.drawing].kind == "chart":
                yield Target(
                    "chart", part.name, name_of_drawing(self._places, block.drawing), "", None, part.boxes
                )
            return
        is_left = block.form == "blank" and self._places.filled_part(block.area)
        reading = "leave" if is_left else block_role(block) or ""
        yield Target("block", f"{part.name} at {block.area}", str(block.area), reading, None, part.boxes)
        if block.table or (reading and not is_left and block.area.rows > 1):
            yield from self._rows(part, block, "data" if block.table else reading)
            yield from self._columns(part, block)

    def _rows(self, part: Part, block: Component, usual: str) -> Iterator[Target]:
        roles = row_roles(block)
        for row in sorted(each for each in self._shown if block.area.top <= each <= block.area.bottom):
            area = block.row(offset := row - block.area.top)
            if words := self._first_words(area):
                name, role = f"Row {row} “{words}”", roles.get(offset, usual)
                yield Target("row", name, str(area), role, self._doubts.get(area), self._boxes(part, area))

    def _columns(self, part: Part, block: Component) -> Iterator[Target]:
        columns = block.table.columns if block.table and block.body.rows and block.area.columns > 1 else ()
        for number, column in enumerate(columns, block.area.left):
            area = block.body._replace(left=number, right=number)
            words = self._first_words(Area.cell(block.header.bottom, number)) if block.header_rows else ""
            name = f"Column {column_letters(number)}" + (words and f" “{words}”")
            boxes = self._boxes(part, area._replace(top=block.area.top))
            if boxes[0].area:
                yield Target("column", name, str(area), column.meaning, None, boxes)

    def _first_words(self, row: Area) -> str:
        texts = [
            text for n, text in sorted(self._shown.get(row.top, {}).items()) if row.left <= n <= row.right
        ]
        words = [text for text in texts if any(map(str.isalpha, text))]
        return one_line("".join((words or texts)[:1]), _LONGEST_LABEL)

    def _boxes(self, part: Part, area: Area) -> tuple[Box, Box]:
        before, after = self._sheet.pictures
        moved = area.shifted(part.target.top - part.source.top, part.target.left - part.source.left)
        return before.cells_box(area), after.cells_box(moved)
