"""Trains the reader's four forests in turn. Each learns from what the earlier ones say of unseen authors."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from examples import FOLDS, Example
from fitting import Cases, Fold
from lexicon import learn_lexicon, voter
from targets import cut_targets, role_targets

from sheetdesigner.core.arrays import Floats, Mask
from sheetdesigner.sheet.corrections import Corrections
from sheetdesigner.sheet.understand.cutting import Pieces, after_cuts, can_cut, cut_sheet
from sheetdesigner.sheet.understand.facts import Facts
from sheetdesigner.sheet.understand.features.arrays import Features
from sheetdesigner.sheet.understand.features.context import cut_features
from sheetdesigner.sheet.understand.features.lexicon import ROLES, Lexicon
from sheetdesigner.sheet.understand.features.lines import Lines, lines_of
from sheetdesigner.sheet.understand.features.values import Values
from sheetdesigner.sheet.understand.trees import Forest, Trees

# The trees for each question, in the order of `ROLES`.
GUESS_TREES = (120, 60, 70, 50, 60, 60, 70)
ROLE_TREES = (250, 200, 150, 150, 120, 100, 120)
CUT_TREES = (350,)
_CASE_WEIGHT = 5
_LEXICON_GROUPS = 2 * FOLDS
_DULL_LINES, _TELLING_LINES = 3, 16  # The most of each that one round of one sheet gives.


def train(examples: Sequence[Example], folds: Sequence[Fold]) -> tuple[dict[Fold, Trees], list]:
    """Returns trees for each of the folds, which have learned from the other folds only."""
    lexicons = [
        learn_lexicon(each for each in examples if _lexicon_group(each) != group)
        for group in range(_LEXICON_GROUPS)
    ]
    sheets = [_Sheet(example, lexicons[_lexicon_group(example)]) for example in examples]

    cases = Cases()
    for sheet in sheets:
        for (rows, _), is_new in zip(sheet.rounds, sheet.new_lines(0), strict=True):
            targets = role_targets(sheet.example, rows)
            cases.add(rows.features, targets, sheet.weights(rows, targets, is_new), sheet.example.fold)
            del rows.features
    guesses = _fitted("guesses", cases, GUESS_TREES, folds)

    cuts = []
    for axis, name in enumerate(("row cuts", "column cuts")):
        cases = Cases(rising=("gap before", "has a gap"))
        for sheet in sheets:
            for number, is_new in enumerate(sheet.new_lines(axis)):
                lines = sheet.rounds[number][axis]
                if (is_used := is_new & can_cut(lines, sheet.example.sample.areas)).any():
                    targets = cut_targets(sheet.example, lines)[None]
                    features = cut_features(lines, *sheet.guessed(number, guesses[sheet.example.fold]))
                    cases.add(features, targets, sheet.weights(lines, targets, is_used), sheet.example.fold)
                    del lines.features
        cuts.append(_fitted(name, cases, CUT_TREES, folds))

    cases, kept = Cases(), []
    while sheets:
        sheet = sheets.pop()
        example, fold = sheet.example, sheet.example.fold
        trees = Trees(guesses[fold], cuts[0][fold], cuts[1][fold], guesses[fold])
        rows, features = cut_sheet(sheet.values, Facts(example.sample, example.tables, Corrections()), trees)
        targets = role_targets(example, rows)
        cases.add(features, targets, sheet.weights(rows, targets, np.ones(len(rows), bool)), fold)
        if example.variant != "varied":
            kept.append((rows.pieces.owner[rows.order.line], features))
    roles = _fitted("roles", cases, ROLE_TREES, folds)
    return {fold: Trees(guesses[fold], cuts[0][fold], cuts[1][fold], roles[fold]) for fold in folds}, kept[
        ::-1
    ]


def _lexicon_group(example: Example) -> int:
    """An example is described with a lexicon that its own author gave nothing to."""
    return zlib.crc32(voter(example).encode()) % _LEXICON_GROUPS


def _fitted(name: str, cases: Cases, rounds: Sequence[int], folds: Sequence[Fold]) -> dict[Fold, Forest]:
    forests = cases.fit(rounds, folds)
    print(
        f"{name}: learned from {len(cases.weights):,} cases of {len(cases.names)} features",
        file=sys.stderr,
    )
    return forests


class _Sheet:
    """One example, cut round by round as its labels say."""

    def __init__(self, example: Example, lexicon: Lexicon) -> None:
        self.example, self.values = example, Values(example.sample, lexicon)
        self.random = np.random.default_rng(
            zlib.crc32(f"{example.file}{example.sheet}{example.variant}".encode())
        )
        self.rounds = list(self._rounds())
        self._guesses: dict[int, Features] = {}

    def _rounds(self) -> Iterator[tuple[Lines, Lines]]:
        """The first round skips some cuts, as unsure trees would, so that later rounds have some to find."""
        piece, extents, skips = np.zeros(len(self.example.sample), np.int64), self.example.sample.areas, 0.25
        while True:
            yield (both := lines_of(self.values, piece))
            valid = [(cut_targets(self.example, lines) == 1) & can_cut(lines, extents) for lines in both]
            if not any(each.any() for each in valid):
                return
            has = [lines.pieces.max(each) for lines, each in zip(both, valid, strict=True)]
            by_columns = has[1] & (~has[0] | (self.random.random(len(has[0])) < 0.7))
            cuts = [
                each & chosen[lines.pieces.owner]
                for lines, each, chosen in zip(both, valid, (~by_columns, by_columns), strict=True)
            ]
            fewer = [each & (self.random.random(len(each)) >= skips) for each in cuts]
            piece, skips = after_cuts(*both, fewer if any(each.any() for each in fewer) else cuts), 0

    def new_lines(self, axis: int) -> Iterator[Mask]:
        seen: set[bytes] = set()
        return (_new_lines(both[axis], seen) for both in self.rounds)

    def guessed(self, number: int, forest: Forest) -> Pieces:
        rows = self.rounds[number][0]
        if number not in self._guesses:
            self._guesses[number] = Features(ROLES, forest.probabilities(rows.features))
        return Pieces(rows, self._guesses[number])

    def weights(self, lines: Lines, targets: Floats, is_used: Mask) -> Floats:
        """Keeps a few of the many lines that are like their neighbours, so that long sheets do not rule."""
        own, is_special = lines.own, (targets == 1).any(axis=0)
        is_alike = (
            (own["same sort as previous"] > 0.85)
            & (own["same sort as next"] > 0.85)
            & (own["same formula as previous"] > 0.7)
        )
        has_no_sign = (
            own["gap before"]
            + own["most: total words"]
            + own["most: result words"]
            + own["adds up its column"]
            + own["lone"]
            == 0
        )
        is_dull = (
            is_alike
            & has_no_sign
            & ~is_special
            & ~np.roll(is_special, 1)
            & (own["digits summed above"] < 1)
            & (own["same style as previous"] > 0.5)
        )
        weights = np.zeros(len(lines))
        for group, most in (
            (is_dull, _DULL_LINES),
            (~is_dull & ~is_special, _TELLING_LINES),
            (is_special, _TELLING_LINES),
        ):
            members = self.random.permutation(np.flatnonzero(group & is_used))
            weights[members[:most]] = max(len(members) / most, 1) ** 0.3
        return (
            weights
            * (0.5 if self.example.is_statistics else 1)
            * (0.6 if self.example.variant == "varied" else _CASE_WEIGHT if self.example.is_a_case else 1)
        )


def _new_lines(lines: Lines, seen: set[bytes]) -> Mask:
    """Returns the lines of the pieces that are not yet `seen`, and adds those to it."""
    pieces, sizes = lines.pieces, lines.order.lines.size
    keys = [each.tobytes() for each in np.stack([lines.order.first[pieces.first], pieces.sum(sizes)], axis=1)]
    is_new = np.array([key not in seen for key in keys])
    seen.update(keys)
    return is_new[pieces.owner]
