from sheetdesigner.core.loop import run_loop
from sheetdesigner.core.ranker import Criterion, Ranker

NEAR_TEN = Ranker([Criterion("near", 2, 0, "Go up.")], lambda n: {"near": -abs(n - 10)} if n >= 0 else None)


class Counter:
    patience = 1

    def __init__(self, name, start, rounds=99):
        self.name, self.start, self.rounds, self.heard = name, start, rounds, []

    def propose(self):
        return [self.start]

    def revise(self, feedback):
        self.heard.append([criterion.advice for criterion in feedback.advice])
        return [feedback.best[0].candidate + 1]


def test_a_proposer_hears_advice_until_it_stops_gaining():
    counter = Counter("up", 8)
    assert run_loop([counter], NEAR_TEN)[0].candidate == 10
    assert counter.heard == [["Go up."], ["Go up."], []]


def test_the_best_of_all_proposers_wins_with_its_weighted_total():
    best = run_loop([Counter("far", 0, rounds=2), Counter("close", 7, rounds=2)], NEAR_TEN)[0]
    assert (best.proposer, best.candidate, best.total) == ("close", 9, -2)


def test_a_candidate_that_breaks_a_hard_rule_is_dropped():
    assert run_loop([Counter("bad", -1)], NEAR_TEN) == []
