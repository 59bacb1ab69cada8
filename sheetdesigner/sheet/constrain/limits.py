"""What may move on a sheet: its rigid units, how far each may go, and the space that stays empty."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ...xlsx.address import LAST_COLUMN, LAST_ROW, Area
from .clusters import Cluster

USER_PIN = "you pinned it"
_MOST_FROZEN = 8, 4  # rows and columns that a frozen pane may grow to


@dataclass(eq=False)
class Unit:
    """Components that move as one, or a cluster of drawings that is free of any cell."""

    components: list[int]
    frame: Area  # all that shows
    territory: list[Area] = field(default_factory=list)  # every cell that goes with it
    claims: list[Area] = field(default_factory=list)  # where no other component may be
    lines: list[Area] = field(default_factory=list)  # whole rows and columns that go with it
    floating: Cluster | None = None
    carried: list[int] = field(default_factory=list)  # drawings that go with its cells
    spanned: bool = False  # a range or a rule lies over several of its blocks
    down: tuple[int, int] = (-LAST_ROW, LAST_ROW)  # the least and the most
    across: tuple[int, int] = (-LAST_COLUMN, LAST_COLUMN)
    reasons: list[str] = field(default_factory=list)

    @property
    def pinned(self) -> bool:
        return self.down == self.across == (0, 0)

    @property
    def is_constrained(self) -> bool:
        return bool(self.claims or self.reasons) or self.down[1] < _MOST_FROZEN[0]

    def allows(self, down: int, across: int) -> bool:
        return self.down[0] <= down <= self.down[1] and self.across[0] <= across <= self.across[1]

    def limit(self, down: tuple[int, int], across: tuple[int, int]) -> None:
        self.down = max(self.down[0], min(down[0], 0)), min(self.down[1], max(down[1], 0))
        self.across = max(self.across[0], min(across[0], 0)), min(self.across[1], max(across[1], 0))

    def hold(self, reason: str, rows: bool = True, columns: bool = True) -> None:
        self.limit((0, 0) if rows else self.down, (0, 0) if columns else self.across)
        if reason not in self.reasons:
            self.reasons.append(reason)

    def keep_on_grid(self, area: Area, slides: bool) -> None:
        """`slides`: it is made of whole lines, along which the unit's cells may go."""
        down, across = (1 - area.top, LAST_ROW - area.bottom), (1 - area.left, LAST_COLUMN - area.right)
        self.limit(
            self.down if slides and area.rows == LAST_ROW else down,
            self.across if slides and area.columns == LAST_COLUMN else across,
        )

    def keep_within(self, fence: Area) -> None:
        top, left, bottom, right = (edge - own for edge, own in zip(fence, self.frame, strict=True))
        self.limit((top, bottom), (left, right))

    def keep_frozen_in_sight(self, frozen: tuple[int, int]) -> None:
        rows, columns = (self.frame[side] <= frozen[side] < self.frame[side + 2] for side in (0, 1))
        down = (-LAST_ROW, _MOST_FROZEN[0] - frozen[0]) if rows else self.down
        self.limit(down, (-LAST_COLUMN, _MOST_FROZEN[1] - frozen[1]) if columns else self.across)


@dataclass(frozen=True)
class MoveLimits:
    units: list[Unit]
    occupied: list[Area]  # empty cells that something reads or is attached to
    closed: list[Area]  # whole lines, such as hidden rows, in which nothing stands

    @property
    def hemmed_in(self) -> bool:
        """Whether some units, but not all, keep space clear or may move only so far."""
        movable = [unit for unit in self.units if not unit.pinned]
        return 0 < sum(unit.is_constrained for unit in movable) < len(movable)

    @property
    def pins(self) -> dict[int, str]:
        """Why each component may not move, or may move only one way."""
        held = (unit for unit in self.units if unit.reasons)
        return {each: "; ".join(unit.reasons) for unit in held for each in unit.components}

    def loosened(self) -> MoveLimits:
        """With those units left where they are, for when no layout suits them all."""
        units = [replace(unit, reasons=[*unit.reasons]) for unit in self.units]
        for unit in (unit for unit in units if unit.is_constrained and not unit.pinned):
            unit.hold("no other place leaves it the room that it needs")
        return replace(self, units=units)
