"""Finds the cells that a recipe's entries name.

Labels are looked up in the plain reading: what the reader finds before any correction. So no entry depends on
another, and a label that names a block grows with it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..sheet.corrections import ROW_ROLES, TEXT_ROLES, roles_of
from ..sheet.label_index import cells_addressed, cells_labelled
from ..sheet.model import Component, SheetModel
from ..sheet.readings import Readings
from ..xlsx.address import LAST_COLUMN, LAST_ROW, Area, bounding_range
from ..xlsx.areas import Locator, as_array, extent
from .model import LastRow, NextLabel, Place, Span


class Places:
    """`readings` are the plain ones."""

    def __init__(self, readings: Readings, name: str) -> None:
        self._readings, self.book = readings, readings.dependencies.book
        self.sheet = self.book.sheets[name]

    @property
    def plain(self) -> SheetModel:
        return self._readings.structure(self.sheet.name)

    def plain_roles(self) -> dict[str, list[Area]]:
        """Returns the plain reading in a recipe's words. An empty row within a header is left out."""
        roles = roles_of(self.plain)
        return (
            roles | {"header": list(filter(self.filled_part, roles["header"]))}
            if "header" in roles
            else roles
        )

    def find(self, place: Place, role: str, blocks: Sequence[Area] = ()) -> list[Area]:
        """Returns the areas that an entry names in that role. A row ends at the sides of any of `blocks`."""
        if isinstance(place, Span):
            return list(self._spans(place))
        if isinstance(place, LastRow):
            tables = dict.fromkeys(self.block_at(cell) for cell in self._labelled(place.last_row_of))
            return [self._row_at(area._replace(top=area.bottom), blocks) for area in tables]
        if isinstance(place, NextLabel):
            cells = self._next(place.label, place.after)
        elif area := self.range_named(place):
            return self._with_content(area, role)
        elif not (cells := self._likeliest(self._labelled(place), role)) and role in ("leave", "pins"):
            return [self._named_drawing(number, role) for number in self.drawings(place)]
        return list(dict.fromkeys(self._named_by(cell, role, blocks) for cell in cells))

    def range_named(self, text: str) -> Area | None:
        """A text such as `Q1` is a cell only if the sheet has no such label."""
        area = cells_addressed(text)
        return area if area and (":" in text or not self._labelled(text)) else None

    def drawings(self, text: str) -> list[int]:
        """Returns the places of the drawings that have this name or title, or else lie over this range."""
        drawings, wanted = self.sheet.drawings, text.strip().casefold()
        named = [
            n for n, each in enumerate(drawings) if wanted in (each.name.casefold(), each.text.casefold())
        ]
        if named or not (area := self.range_named(text)):
            return named
        areas = self.sheet.drawing_areas()
        return [n for n, each in enumerate(drawings) if not each.hidden and areas[n].meets(area)]

    def components(self, place: Place, among: Sequence[Component]) -> list[int]:
        """Returns the places of the blocks that an entry names, or else those of the drawings."""
        areas = self.find(place, "labels")
        found = [
            n for n, each in enumerate(among) if each.drawing is None and any(map(each.area.meets, areas))
        ]
        drawings = self.drawings(place) if isinstance(place, str) else ()
        drawn = [number for number, each in enumerate(among) if each.drawing in drawings]
        return found or drawn

    def component_at(self, cell: Area) -> Component | None:
        number = self._blocks.find_cell(cell.top, cell.left)
        return self.plain.components[number] if number >= 0 else None

    def block_at(self, cell: Area) -> Area:
        return block.area if (block := self.component_at(cell)) else self._merged(cell)

    @cached_property
    def _blocks(self) -> Locator:
        return Locator(as_array(each.area for each in self.plain.blocks))

    def _labelled(self, label: str) -> list[Area]:
        return cells_labelled(self.book, self.sheet.name, label)

    def _next(self, label: str, after: str) -> list[Area]:
        """Returns the first cell with the label under each with the other, in its column if it can."""
        own, found = self._labelled(label), []
        for start in self._labelled(after):
            below = [cell for cell in own if cell.top > start.top]
            found += ([cell for cell in below if cell.left == start.left] or below)[:1]
        return found

    def _likeliest(self, cells: list[Area], role: str) -> list[Area]:
        """A word such as Total may head a column and also name a row. The role says which is meant."""
        if role == "header":
            columns = {cell.left for cell in cells if self._is_a_heading(cell)}
            likely = [cell for cell in cells if cell.left in columns]
        elif role in TEXT_ROLES:
            likely = [cell for cell in cells if not ((block := self.component_at(cell)) and block.table)]
        elif role in ROW_ROLES:
            likely = [cell for cell in cells if not self._is_a_heading(cell)]
        else:
            likely = cells
        return (likely or cells)[: 1 if role == "title" else None]

    def _is_a_heading(self, cell: Area) -> bool:
        return bool((block := self.component_at(cell)) and cell.top < block.body.top)

    def _named_by(self, cell: Area, role: str, blocks: Sequence[Area]) -> Area:
        block = self.component_at(cell)
        if role in ROW_ROLES:
            return self._row_at(cell, blocks)
        if role == "labels":
            return self._merged(cell)
        if role in TEXT_ROLES and block and block.table:
            return self._row_at(cell, blocks) if self._is_alone(cell, block) else self._merged(cell)
        if role in ("title", "caption"):
            return self._merged(cell)
        return self.own_corner(self.block_at(cell)) if role == "pins" else self.block_at(cell)

    def _is_alone(self, cell: Area, block: Component) -> bool:
        return self.sheet.cells.count_filled(block.row(cell.top - block.area.top)) == 1

    def _named_drawing(self, number: int, role: str) -> Area:
        area = self.sheet.drawing_areas()[number]
        return self.own_corner(area) if role == "pins" else area

    def own_corner(self, area: Area) -> Area:
        """A pin holds whatever it touches, so it goes on a corner that no other component covers."""
        corners = (Area.cell(row, column) for row in area[::2] for column in area[1::2])
        others = [each.area for each in self.plain.components if each.area != area]
        return next((cell for cell in corners if not any(other.holds(cell) for other in others)), area)

    def _row_at(self, cell: Area, blocks: Sequence[Area]) -> Area:
        corner = Area.cell(cell.top, cell.left)
        sides = next((each for each in blocks if each.holds(corner)), None) or self.block_at(corner)
        return sides._replace(top=cell.top, bottom=cell.top)

    def _merged(self, cell: Area) -> Area:
        return extent(self.sheet.areas_of(self.sheet.cells.within(cell)))

    def _spans(self, span: Span) -> Iterator[Area]:
        last, before = (self._labelled(label) if label else None for label in (span.to, span.before))
        for start in self._labelled(span.start):
            sides = Area.parse(span.columns) if span.columns else self.block_at(start)
            area = sides._replace(top=start.top, bottom=LAST_ROW)
            if last is not None:
                if end := next((cell for cell in last if cell.top >= start.top), None):
                    wider = area if span.columns else bounding_range([area, self.block_at(end)])
                    yield wider._replace(top=start.top, bottom=self._merged(end).bottom)
            elif before is not None:
                end = next((cell for cell in before if cell.top > start.top), None)
                if end and (filled := self.filled_part(area._replace(bottom=end.top - 1))):
                    yield area._replace(bottom=filled.bottom)
            else:
                yield area._replace(bottom=self._last_before_a_gap(area))

    def _last_before_a_gap(self, area: Area) -> int:
        cells = self.sheet.cells
        which = cells.within(area)
        areas = self.sheet.areas_of(which[cells.filled[which]])
        reach = np.maximum.accumulate(np.append([area.top], areas[:, 2]))
        gaps = np.flatnonzero(areas[:, 0] > reach[:-1] + 1)
        return int(reach[gaps[0] if len(gaps) else -1])

    def _with_content(self, area: Area, role: str) -> list[Area]:
        """Whole rows and columns shrink to their values. Only some roles can name cells that have none."""
        if role in ("leave", "pins", "labels") and (role == "pins" or not _is_open_ended(area)):
            return [area]
        filled = self.filled_part(area)
        return [] if not filled else [filled if _is_open_ended(area) else area]

    def filled_part(self, area: Area) -> Area | None:
        cells = self.sheet.cells
        which = cells.within(area)
        which = which[cells.filled[which]]
        return extent(self.sheet.areas_of(which)) if len(which) else None


def _is_open_ended(area: Area) -> bool:
    return area.bottom == LAST_ROW or area.columns == LAST_COLUMN
