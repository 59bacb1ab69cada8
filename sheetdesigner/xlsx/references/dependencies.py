"""What the workbook's references demand of any move, sheet by sheet."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints, batches, groups
from ..address import LAST_COLUMN, LAST_ROW, WHOLE_SHEET, Area
from ..areas import Locator, as_array, as_list, ordered
from ..drawings.anchors import read_corner
from ..limits import TREE_BYTES
from ..package.refusals import reading
from ..sheet import Sheet
from ..workbook import Workbook
from .demands import Demands, Pin
from .index import FORMULA_SLOTS, SEVERAL, Entries, build_index
from .lookup import FormulaLookup
from .names import written_out
from .places import Role, UnknownPart
from .sheet_wide_rules import sheet_wide_rules

# A formula that starts with one of these functions gives a single value, and so cannot spill.
_ONE_VALUE = re.compile(
    rb">(?:_xlfn\.)?(?:SUM\w*|COUNTA?|AVERAGE|MAX|MIN|MEDIAN|INDEX|X?MATCH|TEXTJOIN|CONCAT|AND|OR)\("
)


class Reads(NamedTuple):
    """The references into one sheet from its charts, and from cells that read beyond their block."""

    hosts: Ints  # The cells of each reference's formula.
    areas: Ints  # The cells that it reads.
    charts: dict[str, Ints]  # By the chart's part.


class Dependencies:
    def __init__(self, book: Workbook) -> None:
        self.book, self.index = book, build_index(book)
        self._users_of_names, self._named = written_out(self.index.entries)
        self._numbers = {name: number for number, name in enumerate(book.sheets)}

    @cached_property
    def formulas(self) -> FormulaLookup:
        return FormulaLookup(self.index, self._users_of_names, self._named)

    def demands(self, sheet: Sheet) -> Demands:
        return self._demands[self._numbers[sheet.name]]

    def reads(self, sheet: Sheet, blocks: Ints) -> Reads:
        """It leaves out the references within one of the blocks, which are nearly all of a long table's."""
        number, locator = self._numbers[sheet.name], Locator(blocks)
        hosts, areas = [as_array([])], [as_array([])]
        for entries, by_sheet in zip((self.index.entries, self._named), self._by_sheet, strict=True):
            for into_sheet in batches(by_sheet[number]) if number in by_sheet else ():
                host, area = _own_references(entries, into_sheet, number)
                block = locator.find(host[:, 0], host[:, 1])
                leaves_block = (block < 0) | (block != locator.holder(area))
                hosts.append(host[leaves_block])
                areas.append(area[leaves_block])
        return Reads(np.concatenate(hosts), np.concatenate(areas), self.chart_reads(sheet))

    def chart_reads(self, sheet: Sheet) -> dict[str, Ints]:
        """Returns the ranges of the sheet that each of its charts reads, by the chart's part."""
        number, charts = self._numbers[sheet.name], (drawing.chart for drawing in sheet.drawings)
        return {chart: as_array(self._chart_reads.get((chart, number), [])) for chart in charts}

    @cached_property
    def _by_sheet(self) -> list[dict[int, Ints]]:
        """Holds the references into each sheet, for the entries as stored and then as written out."""
        return [
            {n + SEVERAL: part.astype(np.int32) for n, part in groups(entries.sheet - SEVERAL)}
            for entries in (self.index.entries, self._named)
        ]

    @cached_property
    def _chart_reads(self) -> dict[tuple[str, int], list[Area]]:
        """Holds the ranges that each part outside the cells reads, by the part and the sheet's number."""
        found: dict[tuple[str, int], list[Area]] = {}
        first = len(self.index.cell)
        for entries, places in (
            (self.index.entries, np.arange(len(self.index.entries), dtype=np.int32)),
            (self._named, self._users_of_names),
        ):
            which = entries.references.of_formulas(np.flatnonzero(places >= first))
            mentions = (places[entries.references.owner[which]] - first).tolist()
            areas = as_list(entries.references.areas[which])
            for mention, number, area in zip(mentions, entries.sheet[which].tolist(), areas, strict=True):
                found.setdefault((self.index.mentions[mention].part, number), []).append(area)
        return found

    @cached_property
    def _demands(self) -> list[Demands]:
        from .analysis import Analysis  # Most sheets stay in place, and need none of this.
        from .spelled import LinkTargets

        demands = [Demands() for _ in self.book.sheets]
        targets = LinkTargets(self.index.entries)
        Analysis(self.index.entries, demands, targets, skipped=self._users_of_names).run()
        Analysis(self._named, demands, targets).run()
        for sheet, own in zip(self.book.sheets.values(), demands, strict=True):
            _add_structure(sheet, own)
        self._add_formula_ranges(demands)
        for unknown_part in self.index.unknown_parts:
            self._add_unknown_part(unknown_part, demands)
        return demands

    def _add_formula_ranges(self, demands: list[Demands]) -> None:
        """A data table reads the cells around its range, and a dynamic array may spill beyond its own."""
        index, sheets = self.index, list(self.book.sheets.values())
        ranges = np.flatnonzero(index.slot == FORMULA_SLOTS.index("ref"))
        for entry, text in zip(ranges.tolist(), index.entries.references.texts(ranges), strict=True):
            cells, own = sheets[index.entries.home[entry]].cells, demands[index.entries.home[entry]]
            source = cells.source[index.cell[entry : entry + 1]]
            attributes = cells.contents.attribute_sets[cells.contents.attribute_set[source[0]]]
            if "#" in text:
                continue
            with reading("a formula's range"):
                area = Area.parse(text)
            if b'"dataTable"' in cells.contents.formulas(source)[0].partition(b">")[0]:
                # It reads the row above and the column before.
                own.spans.append(ordered(as_array([area._replace(top=area.top - 1, left=area.left - 1)])))
            elif b" cm=" in attributes:
                own.growing += _room_to_spill(area, cells.contents.formulas(source)[0])

    def _add_unknown_part(self, unknown_part: UnknownPart, demands: list[Demands]) -> None:
        """It pins the sheet that it belongs to, or else every sheet that it names."""
        reason = f"{unknown_part.name} may hold addresses, in a form that is not understood"
        if unknown_part.home:
            suspects = [unknown_part.home]
        elif unknown_part.kind in ("revisionHeaders", "volatileDependencies"):
            suspects = list(self.book.sheets)
        else:
            small = self.book.package.size(unknown_part.part) <= TREE_BYTES
            data = self.book.package.read(unknown_part.part).replace(b"\0", b"") if small else None
            suspects = [
                name
                for name in self.book.sheets
                if data is None or re.search(re.escape(name.encode()) + rb"(?:'|&apos;)?!", data)
            ]
        for name in suspects:
            demands[self._numbers[name]].pins.append(Pin(as_array([WHOLE_SHEET]), reason))


def _own_references(entries: Entries, into_sheet: Ints, sheet: int) -> tuple[Ints, Ints]:
    """Takes the references into a sheet. Returns the host and the reach of those from its own cells."""
    owner = entries.references.owner[into_sheet]
    is_own = (entries.home[owner] == sheet) & (entries.role[owner] <= Role.SOURCE)
    is_own &= entries.host[owner, 0] > 0
    return entries.host.take(owner[is_own], axis=0), entries.filled_over[0].take(into_sheet[is_own], axis=0)


def _room_to_spill(area: Area, formula: bytes) -> list[Area]:
    """A spill grows the way that it has; one that is a single cell so far may grow either way."""
    if area.rows == area.columns == 1:
        return [] if _ONE_VALUE.search(formula) else [area._replace(bottom=LAST_ROW, right=LAST_COLUMN)]
    sideways = [area._replace(right=LAST_COLUMN)] if b"TRANSPOSE(" in formula or area.rows == 1 else []
    return [area._replace(bottom=LAST_ROW), *sideways]


def _add_structure(sheet: Sheet, demands: Demands) -> None:
    """Tables, filters, merges and controls move whole, and queries and pivot tables may grow."""
    areas = [table.area for table in sheet.tables] + [each.area for each in sheet.filters]
    demands.growing += [
        table.area._replace(bottom=LAST_ROW) for table in sheet.tables if table.kind != "table"
    ]
    demands.fences += sheet_wide_rules(sheet).values()
    if sheet.hides_unused_lines:
        demands.pins.append(Pin(as_array([WHOLE_SHEET]), "the sheet's unused rows or columns are hidden"))
    for anchor in sheet.root.iter("{*}anchor"):
        start, end = (read_corner(anchor.find("{*}" + name)) for name in ("from", "to"))
        if start and end:
            areas.append(Area(*start[:2], *end[:2]))
    demands.spans += [ordered(as_array(areas + sheet.controls)), sheet.merges]
