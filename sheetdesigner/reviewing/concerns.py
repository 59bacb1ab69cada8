"""What a check finds, and how the user is told of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..xlsx.address import Area
from ..xlsx.moves import Moves

# The kinds are in the order in which they are listed, with the gravest first.
ConcernKind = Literal[
    "error",
    "short-sum",
    "counted-twice",
    "wrong-total",
    "ignored-text",
    "wrapped-duration",
    "typed-over",
    "odd-formula",
    "broken-link",
    "outside-link",
    "hidden",
]

MOST_RANGES = 100  # of one concern
_NAMED_RANGES, _LISTED_BRIEFLY = 3, 6


@dataclass(frozen=True)
class Concern:
    """Something that only the author can mend."""

    sheet: str | None  # None for the whole workbook
    range: str | None  # None for the whole sheet
    kind: ConcernKind
    problem: str
    others: list[str] = field(default_factory=list)  # further ranges of the sheet with the same problem

    def __str__(self) -> str:
        place = "!".join(filter(None, [self.sheet, self.range]))
        named, more = ", ".join(self.others[:_NAMED_RANGES]), len(self.others) > _NAMED_RANGES
        also = f" (also {named}{' and more' * more})" if named else ""
        return f"{place}: {self.problem}{also}" if place else self.problem


class Slip(NamedTuple):
    """A concern at the input's addresses. `{cells}` in its problem stands for the range that it mentions."""

    sheet: str | None
    areas: Sequence[Area]
    kind: ConcernKind
    problem: str
    mentions: Area | None = None

    def after(self, moves: Moves) -> Concern:
        ranges = [str(moves.area(area)) for area in self.areas[:MOST_RANGES]]
        problem = self.problem.format(cells=moves.area(self.mentions)) if self.mentions else self.problem
        return Concern(self.sheet, ranges[0] if ranges else None, self.kind, problem, ranges[1:])


def briefly(concerns: Sequence[Concern]) -> list[str]:
    """Returns a line for each of the first few concerns, and always the one on what is hidden."""
    shown = [each for n, each in enumerate(concerns) if n < _LISTED_BRIEFLY or each.kind == "hidden"]
    more = len(concerns) - len(shown)
    return [*map(str, shown), *([f"and {more} more, which sheetdesigner review lists"] if more else [])]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
