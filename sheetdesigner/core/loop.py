"""The propose-rank-reflect loop."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol

from .ranker import Candidate, Criterion, Ranked, Ranker


@dataclass(frozen=True)
class Feedback(Generic[Candidate]):
    """What a proposer is told before it revises."""

    best: Sequence[Ranked[Candidate]]  # the proposer's own, best first; never empty
    advice: Sequence[Criterion]  # the criteria on which the first is low


class Proposer(Protocol[Candidate]):
    """Offers candidates: a search, or a language model."""

    name: str
    rounds: int  # how many times it may revise
    patience: int  # it stops after this many rounds without gain

    def propose(self) -> Iterable[Candidate]: ...

    def revise(self, feedback: Feedback[Candidate]) -> Iterable[Candidate]: ...


def run_loop(
    proposers: Iterable[Proposer[Candidate]], ranker: Ranker[Candidate], keep: int = 5
) -> list[Ranked[Candidate]]:
    """Returns the `keep` best valid candidates of each proposer, best first; the earlier wins a tie.

    A proposer reflects on its own candidates only, so adding one never makes another do worse.
    """
    pool = [ranked for proposer in proposers for ranked in _refine(proposer, ranker, keep)]
    return sorted(pool, key=lambda ranked: -ranked.total)


def _refine(proposer: Proposer[Candidate], ranker: Ranker[Candidate], keep: int) -> list[Ranked[Candidate]]:
    def best_of(old: list[Ranked[Candidate]], new: Iterable[Candidate]) -> list[Ranked[Candidate]]:
        valid = filter(None, (ranker.rank(candidate, proposer.name) for candidate in new))
        return sorted([*old, *valid], key=lambda ranked: -ranked.total)[:keep]

    best, idle = best_of([], proposer.propose()), 0
    for _ in range(proposer.rounds):
        if not best or idle >= proposer.patience:
            break
        leader = best[0]
        best = best_of(best, proposer.revise(Feedback(best, ranker.advise(leader))))
        idle = idle + 1 if best[0] is leader else 0
    return best
