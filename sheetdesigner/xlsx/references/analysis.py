"""Turns what formulas do with their references into demands on any move. Each rule is one method."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Ints, Mask, groups, rows_at
from ..address import WHOLE_SHEET
from ..areas import Locator, as_array, as_list, has_several_cells, keys, whole_axes
from .demands import Demands, Pin
from .evaluation import read_usages
from .index import NOWHERE, SEVERAL, Entries
from .places import Role
from .reach import Reach
from .spelled import LinkTargets, cells_named
from .syntax import sheet_names
from .usage import Spelled, Use

_BOTH_AXES = Use.ROW | Use.COLUMN
_NONE = np.zeros(0, np.int64)
_IN_TEXT = "a formula such as INDIRECT or HYPERLINK names its cells in text"
_UNKNOWN_FUNCTION = "a formula uses a function that may depend on where its cells are"
_IN_LINE = "a formula picks the cell in line with it from a range on another sheet"


class Analysis:
    """Adds to `demands`, which has an entry for each worksheet. The arrays have one for each reference."""

    def __init__(
        self, entries: Entries, demands: list[Demands], targets: LinkTargets, skipped: Ints = _NONE
    ) -> None:
        """`skipped` lists the entries that are analysed in their written-out form instead."""
        self.entries, self.demands, self.targets = entries, demands, targets
        references = entries.references
        self.usages = read_usages(references.skeletons)
        self.reach = Reach(entries, self.usages)
        self.areas, self.use = self.reach.areas, self.reach.use
        self.counted = np.ones(len(entries), bool)  # This has an entry for each formula.
        self.counted[skipped] = False
        self.owner = references.owner
        self.sheet = np.where(self.counted[self.owner], entries.sheet, NOWHERE)
        self.home = np.where(self.counted, entries.home, NOWHERE)[self.owner]
        self.role = entries.role[self.owner]

    def run(self) -> None:
        self._note_print_areas()
        self._pin_unbounded_reaches()
        self._keep_ranges_whole()
        self._keep_filled_formulas_whole()
        self._pin_positions()
        self._pin_own_cells()
        self._keep_in_line()
        self._pin_across_sheets()
        self._pin_addresses_in_text()

    def _each_sheet(self, which: Mask, sheet: Ints | None = None) -> list[tuple[Demands, Ints]]:
        """Groups the chosen entries by the sheet that they refer to, or else by `sheet`."""
        sheet = self.sheet if sheet is None else sheet
        places = np.flatnonzero(which & (sheet >= 0))
        return [(self.demands[number], places[part]) for number, part in groups(sheet[places])]

    def _pin(
        self, which: Mask, areas: Ints, reason: str, axes: int = _BOTH_AXES, sheet: Ints | None = None
    ) -> None:
        for demands, places in self._each_sheet(which, sheet):
            demands.pins.append(Pin(areas[places], reason, bool(axes & Use.ROW), bool(axes & Use.COLUMN)))

    def _hosts(self, which: Ints) -> Ints:
        """Returns the cells that hold the formulas of these references."""
        return self.entries.host[self.owner[which]]

    def _pin_both_ends(self, which: Mask, reason: str) -> None:
        """Pins these references' formulas, and the cells that they read."""
        for demands, places in self._each_sheet(which, self.home):
            demands.pins.append(Pin(self._hosts(places), reason))
        self._pin(which, self.areas, reason)

    def _used(self, use: Use) -> Mask:
        return self.use & use > 0

    def _note_print_areas(self) -> None:
        for demands, which in self._each_sheet(self.role == Role.PRINT_AREA):
            demands.print_areas += as_list(self.entries.references.areas[which])

    def _pin_unbounded_reaches(self) -> None:
        for axis, use in enumerate((Use.ROW, Use.COLUMN)):
            self._pin(self.reach.unbounded[:, axis], self.areas, "OFFSET may read any of its cells", use)

    def _keep_ranges_whole(self) -> None:
        """A range moves as one. Cells may slide along a whole column or row only if no result would tell."""
        holds = (self.role != Role.PRINT_AREA) & (self.role != Role.SHEET_WIDE_RULE)
        whole = whole_axes(self.areas)
        slides, partner = self._lanes(whole[:, 0] | whole[:, 1])
        for demands, which in self._each_sheet(slides & holds):
            demands.lanes.append(self.areas[which])
            demands.pairs.append(np.hstack([self.areas[which], self.areas[partner[which]]]))
        for demands, which in self._each_sheet(~slides & holds):
            demands.spans.append(rows_at(self.areas, which))
        for axis, use, line in ((0, Use.ROW, "column"), (1, Use.COLUMN, "row")):
            self._pin(whole[:, axis] & ~slides & holds, self.areas, f"a formula reads its whole {line}", use)

    def _lanes(self, whole: Mask) -> tuple[Mask, Ints]:
        """Returns the lines along which cells may slide, and for each reference one that slides with it."""
        slides = whole & (self._used(Use.SLIDES) | (self.role == Role.CELLS))
        slides[slides] = (self.areas[slides] == self.entries.references.areas[slides]).all(axis=1)
        # SUMIF(A:A, x, C:C) pairs rows, so its lanes slide together on one sheet, or else not at all.
        matched = np.flatnonzero(self._used(Use.MATCHED))
        follows = np.flatnonzero(self.owner[matched[1:]] == self.owner[matched[:-1]])
        first, second = matched[follows], matched[follows + 1]
        apart = (self.sheet[first] != self.sheet[second]) | ~slides[first] | ~slides[second]
        slides[matched[np.isin(self.owner[matched], self.owner[first[apart]])]] = False
        partner = np.arange(len(slides))
        partner[first] = second
        return slides, partner

    def _keep_filled_formulas_whole(self) -> None:
        """A formula that is filled over several cells is written once, so those cells move as one."""
        filled = has_several_cells(self.entries.host)[self.owner] & (self.role != Role.SHEET_WIDE_RULE)
        rules = np.flatnonzero(filled & (self.role == Role.RULE))
        _, relative = self.entries.references.ends(rules)
        filled[rules] = relative.any(axis=1)
        for demands, which in self._each_sheet(filled, self.home):
            demands.spans.append(self._hosts(which))
        _, wraps = self.entries.filled_over
        self._pin_both_ends(wraps, "a rule's references wrap around the sheet's edge")

    def _pin_positions(self) -> None:
        self._pin(self._used(Use.ROW), self.areas, "a formula depends on its row number", Use.ROW)
        self._pin(self._used(Use.COLUMN), self.areas, "a formula depends on its column number", Use.COLUMN)
        self._pin(self._used(Use.OPAQUE), self.areas, _UNKNOWN_FUNCTION)
        self._pin(self._used(Use.SPELLED), self.areas, "a Google Sheets formula names its cells in text")
        everything = np.broadcast_to(np.array(WHOLE_SHEET), self.areas.shape)
        self._pin(self._used(Use.RELATIVE), everything, "a name counts from whichever cell uses it")

    def _pin_own_cells(self) -> None:
        """ROW() and its kin depend on where the formula itself is."""
        entries = self.entries
        uses = np.array([usage.host for usage in self.usages], np.int16)[entries.references.skeleton]
        uses[entries.role != Role.FORMULA] &= ~np.int16(Use.AS_VALUE)
        in_cells = self.counted & (entries.host[:, 0] > 0)
        for use, reason, axes in (
            (Use.ROW, "a formula depends on its row number", Use.ROW),
            (Use.COLUMN, "a formula depends on its column number", Use.COLUMN),
            (Use.OPAQUE, _UNKNOWN_FUNCTION, _BOTH_AXES),
            (Use.AS_VALUE, "a formula picks the cell in line with it from a computed range", _BOTH_AXES),
        ):
            self._pin((uses & use > 0) & in_cells, entries.host, reason, axes, entries.home)

    def _keep_in_line(self) -> None:
        """Implicit intersection needs a formula and its range to move as one, which two sheets cannot."""
        intersects = (self.role == Role.FORMULA) | self._used(Use.INTERSECTED)
        picks = self.reach.picked & intersects & (self.entries.host[:, 0] > 0)[self.owner]
        for demands, which in self._each_sheet(picks & (self.sheet == self.home)):
            demands.pairs.append(np.hstack([self._hosts(which), self.areas[which]]))
        self._pin_both_ends(picks & (self.sheet != self.home), _IN_LINE)

    def _pin_across_sheets(self) -> None:
        references, reason = self.entries.references, "a reference reads the same cells on several sheets"
        places = np.flatnonzero(self.sheet == SEVERAL)
        for prefix, part in groups(references.prefix[places]):
            sheets, areas = self.entries.sheets_named(references.prefixes[prefix]), self.areas[places[part]]
            if not sheets:  # In Start:Data!E14, the first end may be a name for any cell of Data.
                last = sheet_names(references.prefixes[prefix])[-1]
                sheets, areas = self.entries.sheets_named(last), as_array([WHOLE_SHEET])
            for number in sheets:
                self.demands[number].pins.append(Pin(areas, reason))
        # LibreOffice reads Jan!B2:Mar!B9 as that range on each sheet from Jan to Mar.
        if (joined := self.reach.joins_sheets & self.counted[self.owner]).any():
            for demands in self.demands:
                demands.pins.append(Pin(self.areas[joined], reason))

    def _pin_addresses_in_text(self) -> None:
        for address, home in sorted({*self._addresses_in_formulas(), *self._link_targets_in_cells()}):
            for number, areas in cells_named(self.entries, address, home):
                self.demands[number].pins.append(Pin(areas, _IN_TEXT))

    def _addresses_in_formulas(self) -> Iterator[tuple[Spelled, int]]:
        """Yields each address, with the sheet of the formula that gives it."""
        skeleton = self.entries.references.skeleton
        has_text = np.array([bool(usage.spelled or usage.links) for usage in self.usages], bool)
        which = has_text[skeleton] & self.counted
        for number, home in set(
            zip(skeleton[which].tolist(), self.entries.home[which].tolist(), strict=True)
        ):
            usage = self.usages[number]
            for address in usage.spelled.union(*map(self.targets.of_text, usage.links)):
                yield address, home

    def _link_targets_in_cells(self) -> Iterator[tuple[Spelled, int]]:
        """HYPERLINK(B2) leads to what is typed into B2 or, if B2 has a formula, to whatever that computes."""
        links = np.flatnonzero(self._used(Use.LINK_TARGET) & (self.sheet >= 0))
        sheets = list(self.entries.book.sheets.values())
        cases = keys(self.sheet[links], self.home[links] + 1)
        for case in sorted(set(cases.tolist())):
            which = links[cases == case]
            cells = sheets[self.sheet[which[0]]].cells
            formulas = cells.row[cells.has_formula], cells.column[cells.has_formula]
            is_computed = (Locator(self.areas[which]).find(*formulas) >= 0).any()
            for address in self.targets.of_any_text if is_computed else self.targets.in_cells:
                yield address, int(self.home[which[0]])
