"""Turns the use of every reference into demands."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Ints, Mask, groups, spread
from ..address import WHOLE_SHEET
from ..areas import GRID_SIZE, as_list, bounding_ranges, has_several_cells, keys, ordered, sizes, whole_axes
from ..cells.spelled import spelled_areas
from .demands import Demands, Pin
from .index import SEVERAL, Entries
from .places import Role
from .usage import SAME, UNKNOWN, Use, read_usage

_BOTH = Use.ROW | Use.COLUMN


class Analysis:
    """The arrays have one entry for each reference."""

    def __init__(self, entries: Entries, demands: list[Demands]) -> None:
        self.entries, self.demands = entries, demands
        references = entries.references
        self.owner, self.sheet = references.owner, entries.sheet
        self.usages = [read_usage(skeleton) for skeleton in references.skeletons]
        counts = np.array([len(usage.uses) for usage in self.usages], np.int64)
        _, self.place = spread((np.cumsum(counts) - counts)[references.skeleton], references.counts)
        self.uses = np.array([use for usage in self.usages for use in usage.uses], np.int64)[self.place]
        self.role = entries.role[self.owner]
        self.home = entries.home[self.owner]
        self.host = entries.host[self.owner]
        self.areas, self.wraps = entries.filled_over

    def run(self) -> None:
        printed = self.role == Role.PRINT_AREA
        for demands, which in self._each_sheet(printed):
            demands.print_areas += as_list(self.areas[which])
        self._reach()
        self._spans(~printed & (self.role != Role.SHEET_WIDE_RULE))
        self._positions()
        self._intersections()
        self._several_sheets()
        for sheet, areas in spelled_areas(self.entries, self.usages):
            self.demands[sheet].pins.append(Pin(areas, "a formula such as INDIRECT names its cells in text"))

    def _each_sheet(self, which: Mask, sheet: Ints | None = None) -> list[tuple[Demands, Ints]]:
        sheet = self.sheet if sheet is None else sheet
        places = np.flatnonzero(which & (sheet >= 0))
        return [(self.demands[number], places[part]) for number, part in groups(sheet[places])]

    def _pin(
        self, which: Mask, areas: Ints, reason: str, axes: int = _BOTH, sheet: Ints | None = None
    ) -> None:
        for demands, places in self._each_sheet(which, sheet):
            demands.pins.append(Pin(areas[places], reason, bool(axes & Use.ROW), bool(axes & Use.COLUMN)))

    def _reach(self) -> None:
        """Widen each area to all that OFFSET, SUMIF or the colon operator may read through it."""
        ordinals = [(usage, n) for usage in self.usages for n in range(len(usage.uses))]
        reach = np.array([usage.reaches.get(n, (0,) * 4) for usage, n in ordinals], np.int64).reshape(-1, 4)
        twin = np.array([usage.shaped_like.get(n, n) - n for usage, n in ordinals], np.int64)[self.place]
        areas, written = self.areas.copy(), self.entries.references.areas
        self.resized = (reach[:, 2:].max(axis=1) > 1)[self.place] | (self.uses & Use.JOINED > 0)
        if (shaped := np.flatnonzero(twin)).size:
            size = sizes(written)
            areas[shaped, 2:] += np.maximum(size[shaped + twin[shaped]] - size[shaped], 0)
        if (far := np.flatnonzero(np.abs(reach).sum(axis=1)[self.place])).size:
            step, size = np.hsplit(reach[self.place[far]], 2)
            first = areas[far, :2] + np.minimum(step + np.minimum(size, 0), 0)
            last = areas[far, 2:] + np.maximum(step + np.where(size == SAME, 0, np.maximum(size - 1, 0)), 0)
            unknown: Mask = (step == UNKNOWN) | (size == UNKNOWN) | (first < 1) | (last > GRID_SIZE)
            areas[far] = np.hstack([np.where(unknown, 1, first), np.where(unknown, GRID_SIZE, last)])
            for axis, use in enumerate((Use.ROW, Use.COLUMN)):
                which = np.zeros(len(areas), bool)
                which[far[unknown[:, axis]]] = True
                self._pin(which, areas, "OFFSET may read any of its cells", use)
        if (joined := np.flatnonzero(self.uses & Use.JOINED)).size:
            extents, group = bounding_ranges(areas[joined], keys(self.owner[joined], self.sheet[joined] + 2))
            areas[joined] = extents[group]
        self.areas = ordered(areas)

    def _spans(self, counted: Mask) -> None:
        references = self.entries.references
        whole = whole_axes(self.areas)
        slides, partner = self._lanes(whole[:, 0] | whole[:, 1])
        for demands, which in self._each_sheet(slides & counted):
            demands.lanes.append(self.areas[which])
            demands.pairs.append(np.hstack([self.areas[which], self.areas[partner[which]]]))
        for demands, which in self._each_sheet(~slides & counted):
            demands.spans.append(self.areas[which])
        for axis, use, line in ((0, Use.ROW, "column"), (1, Use.COLUMN, "row")):
            reason = f"a formula reads its whole {line}"
            self._pin(whole[:, axis] & ~slides & counted, self.areas, reason, use)
        # A formula that is filled over several cells is written once, so they move as one.
        filled = (references.ends[1].any(axis=1) | (self.role != Role.RULE)) & (
            self.role != Role.SHEET_WIDE_RULE
        )
        for demands, which in self._each_sheet(filled & has_several_cells(self.host), self.home):
            demands.spans.append(self.host[which])
        for areas, sheet in ((self.host, self.home), (self.areas, self.sheet)):
            self._pin(self.wraps, areas, "a rule's references wrap around the sheet's edge", sheet=sheet)

    def _lanes(self, whole: Mask) -> tuple[Mask, Ints]:
        """The whole lines along which cells may slide, and for each reference one that must slide with it."""
        as_written = (self.areas == self.entries.references.areas).all(axis=1)
        slides = whole & as_written & ((self.uses & Use.SLIDES > 0) | (self.role == Role.CELLS))
        # SUMIF(A:A, x, C:C) matches rows up, so its lanes slide together on one sheet, or else not at all.
        matched = np.flatnonzero(self.uses & Use.MATCHED)
        follows = np.flatnonzero(self.owner[matched[1:]] == self.owner[matched[:-1]])
        a, b = matched[follows], matched[follows + 1]
        apart = (self.sheet[a] != self.sheet[b]) | ~slides[a] | ~slides[b]
        slides[matched[np.isin(self.owner[matched], self.owner[a[apart]])]] = False
        partner = np.arange(len(slides))
        partner[a] = b
        return slides, partner

    def _positions(self) -> None:
        entries = self.entries
        own = np.array([usage.host for usage in self.usages], np.int64)[entries.references.skeleton]
        for use, words in ((Use.ROW, "row"), (Use.COLUMN, "column")):
            reason = f"a formula depends on its {words} number"
            self._pin(self.uses & use > 0, self.areas, reason, use)
            self._pin((own & use > 0) & (entries.host[:, 0] > 0), entries.host, reason, use, entries.home)
        everything = np.broadcast_to(np.array(WHOLE_SHEET), self.areas.shape)
        reason = "a name or variable stands for cells that cannot be told"
        self._pin(self.uses & Use.ANYWHERE > 0, everything, reason)

    def _intersections(self) -> None:
        ranged = has_several_cells(self.entries.references.areas) | self.resized
        as_value = (self.uses & Use.AS_VALUE > 0) & (self.role == Role.FORMULA)
        crossing = ranged & (as_value | (self.uses & Use.INTERSECTED > 0)) & (self.host[:, 0] > 0)
        for demands, which in self._each_sheet(crossing & (self.sheet == self.home)):
            demands.pairs.append(np.hstack([self.host[which], self.areas[which]]))
        for areas, sheet in ((self.host, self.home), (self.areas, self.sheet)):
            reason = "a formula picks the cell in line with it from a range on another sheet"
            self._pin(crossing & (self.sheet != self.home), areas, reason, sheet=sheet)

    def _several_sheets(self) -> None:
        references = self.entries.references
        places = np.flatnonzero(self.sheet == SEVERAL)
        for prefix, part in groups(references.prefix[places]):
            pin = Pin(self.areas[places[part]], "a reference reads the same cells on several sheets")
            for number in self.entries.sheets_named(references.prefixes[prefix]):
                self.demands[number].pins.append(pin)
