"""Scores candidates on weighted criteria and turns the low ones into advice."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Generic, TypeVar

Candidate = TypeVar("Candidate")


@dataclass(frozen=True)
class Criterion:
    """A higher score is better, so a cost is measured as a negative number."""

    name: str
    weight: float = 1.0
    threshold: float = -inf  # a score below it earns the advice
    advice: str = ""


@dataclass(frozen=True)
class Ranked(Generic[Candidate]):
    candidate: Candidate
    scores: Mapping[str, float]
    total: float
    proposer: str


@dataclass(frozen=True)
class Ranker(Generic[Candidate]):
    criteria: Sequence[Criterion]
    measure: Callable[[Candidate], Mapping[str, float] | None]  # None: it breaks a hard rule

    def rank(self, candidate: Candidate, proposer: str = "") -> Ranked[Candidate] | None:
        scores = self.measure(candidate)
        if scores is None:
            return None
        total = sum(criterion.weight * scores[criterion.name] for criterion in self.criteria)
        return Ranked(candidate, scores, total, proposer)

    def advise(self, ranked: Ranked[Candidate]) -> list[Criterion]:
        return [each for each in self.criteria if ranked.scores[each.name] < each.threshold]
