"""The settings of the paper's method, and the parts of it that can be left out."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from ...core.errors import UsageError

Part = Literal["topic", "rule-reflection", "vision-reflection", "reflection", "ranker", "vision", "search"]
_MOST_REQUESTS = 16  # at one stage
PARTS: tuple[Part, ...] = get_args(Part)
# Leaving out a larger part leaves out those within it.
_WITHIN: dict[Part, set[Part]] = {
    "topic": {"vision"},
    "rule-reflection": {"reflection"},
    "vision-reflection": {"reflection", "vision"},
}


@dataclass(frozen=True)
class Method:
    placements: int = 3  # the paper's N1
    populations: int = 3  # N2
    rounds: int = 1  # of reflection
    threshold: float = 0.5  # one of the paper's criteria earns advice below it; any overlap does
    exemplars: Path | None = None
    without: Collection[str] = ()  # the ablations of table 2, and the built-in search

    def __post_init__(self) -> None:
        for name, least in {"placements": 1, "populations": 0, "rounds": 0}.items():
            if not least <= (value := getattr(self, name)) <= _MOST_REQUESTS:
                raise UsageError(
                    f"the number of {name} must be from {least} to {_MOST_REQUESTS}, not {value}"
                )
        if not 0 <= self.threshold <= 1:
            raise UsageError(f"the threshold must be from 0 to 1, not {self.threshold}")
        without = {self.without} if isinstance(self.without, str) else set(self.without)
        if unknown := without - set(PARTS):
            raise UsageError(f"there is no part {min(unknown)!r} to leave out; choose {', '.join(PARTS)}")
        object.__setattr__(self, "without", tuple(sorted(without)))

    def uses(self, part: Part) -> bool:
        return {part, *_WITHIN.get(part, ())}.isdisjoint(self.without)

    @property
    def needs_model(self) -> bool:
        return self != Method(without={"reflection", "ranker"} & set(self.without))
