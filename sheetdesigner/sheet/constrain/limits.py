"""What may move on a sheet: its rigid units, how far each may go, and the space that stays empty."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ...xlsx.address import LAST_COLUMN, LAST_ROW, Area
from .clusters import Cluster

USER_PIN = "you pinned it"
_MOST_FROZEN_ROWS, _MOST_FROZEN_COLUMNS = 8, 4  # a larger pane would leave little of a screen to scroll

Offsets = tuple[int, int]  # the least and the most lines by which a unit may move along one axis
_ANY_ROWS, _ANY_COLUMNS, _NONE = (-LAST_ROW, LAST_ROW), (-LAST_COLUMN, LAST_COLUMN), (0, 0)


@dataclass(eq=False)
class Unit:
    """Components that move as one, or a cluster of drawings that is free of any cell."""

    components: list[int]
    frame: Area  # all of it that shows
    claims: list[Area] = field(default_factory=list)  # beyond the frame, where no other unit may be
    territory: list[Area] = field(default_factory=list)  # every cell that goes with it
    lines: list[Area] = field(default_factory=list)  # whole rows and columns that go with it
    floating: Cluster | None = None
    carried: list[int] = field(default_factory=list)  # drawings that go with its cells
    spanned: bool = False  # a range or a rule lies over several of its blocks
    prints: bool = False  # it is in a print area that will be drawn anew
    down: Offsets = _ANY_ROWS
    across: Offsets = _ANY_COLUMNS
    reasons: list[str] = field(default_factory=list)  # why it is held

    @property
    def pinned(self) -> bool:
        return self.down == self.across == _NONE

    @property
    def is_constrained(self) -> bool:
        """It keeps space clear, is held along an axis, or must stay near the top for a frozen pane."""
        return bool(self.claims or self.reasons) or self.down[1] < _MOST_FROZEN_ROWS

    def allows(self, down: int, across: int) -> bool:
        return self.down[0] <= down <= self.down[1] and self.across[0] <= across <= self.across[1]

    def limit(self, down: Offsets = _ANY_ROWS, across: Offsets = _ANY_COLUMNS) -> None:
        """Narrows how far the unit may go. Staying where it is remains allowed."""
        self.down, self.across = _narrowed(self.down, down), _narrowed(self.across, across)

    def hold(self, reason: str, rows: bool = True, columns: bool = True) -> None:
        self.limit(_NONE if rows else _ANY_ROWS, _NONE if columns else _ANY_COLUMNS)
        if reason not in self.reasons:
            self.reasons.append(reason)

    def keep_on_grid(self, area: Area, slides: bool) -> None:
        """`slides` says that the area is made of whole lines, along which the unit's cells may go."""
        if not (slides and area.rows == LAST_ROW):
            self.limit(down=(1 - area.top, LAST_ROW - area.bottom))
        if not (slides and area.columns == LAST_COLUMN):
            self.limit(across=(1 - area.left, LAST_COLUMN - area.right))

    def keep_within(self, fence: Area) -> None:
        top, left, bottom, right = (edge - own for edge, own in zip(fence, self.frame, strict=True))
        self.limit((top, bottom), (left, right))

    def keep_frozen_in_sight(self, last_row: int, last_column: int) -> None:
        """A frozen pane's edge goes with the table that it runs through, which must stay near the start."""
        if self.frame.top <= last_row < self.frame.bottom:
            self.limit(down=(-LAST_ROW, _MOST_FROZEN_ROWS - last_row))
        if self.frame.left <= last_column < self.frame.right:
            self.limit(across=(-LAST_COLUMN, _MOST_FROZEN_COLUMNS - last_column))


def _narrowed(old: Offsets, new: Offsets) -> Offsets:
    return max(old[0], min(new[0], 0)), min(old[1], max(new[1], 0))


@dataclass(frozen=True)
class MoveLimits:
    units: list[Unit]  # those with cells first
    occupied: list[Area]  # empty cells that something reads or is attached to
    closed: list[Area]  # whole lines, such as hidden rows, in which nothing stands

    @property
    def some_are_constrained(self) -> bool:
        """Some of the units that may move, but not all, keep space clear or may move only so far."""
        movable = [unit for unit in self.units if not unit.pinned]
        return 0 < sum(unit.is_constrained for unit in movable) < len(movable)

    @property
    def pins(self) -> dict[int, str]:
        """Says of each held component why it may not move, or may move only one way."""
        held = (unit for unit in self.units if unit.reasons)
        return {each: "; ".join(unit.reasons) for unit in held for each in unit.components}

    def with_constrained_pinned(self) -> MoveLimits:
        """Leaves the constrained units where they are, for when no layout suits them all."""
        units = [replace(unit, reasons=[*unit.reasons]) for unit in self.units]
        for unit in (unit for unit in units if unit.is_constrained and not unit.pinned):
            unit.hold("no other place leaves it the room that it needs")
        return replace(self, units=units)
