"""Trains the reader's four forests in turn. Each learns from what the earlier ones say of unseen authors."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from examples import FOLDS, Example
from fitting import Fold, TrainingSet
from lexicon import learn_lexicon, voter
from targets import cut_targets, role_targets

from sheetdesigner.core.arrays import Floats, Mask
from sheetdesigner.sheet.corrections import Corrections
from sheetdesigner.sheet.understand.blocks import Block
from sheetdesigner.sheet.understand.cutting import Pieces, after_cuts, can_cut, cut_sheet
from sheetdesigner.sheet.understand.decoder import decode
from sheetdesigner.sheet.understand.facts import Facts
from sheetdesigner.sheet.understand.features.arrays import Features
from sheetdesigner.sheet.understand.features.context import cut_features, role_features
from sheetdesigner.sheet.understand.features.lexicon import ROLES, Lexicon
from sheetdesigner.sheet.understand.features.lines import COLUMNS, ROWS, Lines, lines_of
from sheetdesigner.sheet.understand.features.values import Values
from sheetdesigner.sheet.understand.trees import Forest, Trees

# The trees for each question, in the order of `ROLES`.
GUESS_TREES = (90, 45, 50, 40, 45, 45, 50)
ROLE_TREES = (220, 180, 140, 140, 110, 90, 100)
CUT_TREES = (300,)
_FOLDS: list[Fold] = [*range(FOLDS), None]
_LEXICON_GROUPS = 2 * FOLDS
_DULL_LINES, _TELLING_LINES = 3, 16  # The most of each that one round of one sheet gives.
_STATISTICS_WEIGHT, _VARIED_WEIGHT, _CASE_WEIGHT = 0.5, 0.6, 24

Forests = dict[Fold, Forest]  # Each has learned from all but its fold.


def train(examples: Sequence[Example]) -> tuple[Trees, list[tuple[Example, list[Block]]]]:
    """Returns the trees, and each real example as it is read by trees that never saw its author."""
    lexicons = [
        learn_lexicon(each for each in examples if _lexicon_group(each) != group)
        for group in range(_LEXICON_GROUPS)
    ]
    sheets = [_Sheet(example, lexicons[_lexicon_group(example)]) for example in examples]
    guesses = _learn_guesses(sheets)
    row_cuts, column_cuts = (_learn_cuts(sheets, guesses, axis) for axis in (ROWS, COLUMNS))
    # Until the last forest is learned, the guesses stand in for it.
    trees = {fold: Trees(guesses[fold], row_cuts[fold], column_cuts[fold], guesses[fold]) for fold in _FOLDS}
    roles, pieces = _learn_roles(sheets, trees)
    readings = [
        (example, decode(rows, Features(ROLES, roles[example.fold].probabilities(features)), _facts(example)))
        for example, rows, features in pieces
    ]
    return trees[None]._replace(roles=roles[None]), readings


def _learn_guesses(sheets: Sequence[_Sheet]) -> Forests:
    training = TrainingSet()
    for sheet in sheets:
        for (rows, _), is_new in zip(sheet.rounds, sheet.new_lines(ROWS), strict=True):
            sheet.add_roles(training, rows, rows.features, is_new)
            del rows.features
    return _fitted("guesses", training, GUESS_TREES)


def _learn_cuts(sheets: Sequence[_Sheet], guesses: Forests, axis: int) -> Forests:
    training = TrainingSet(rising=("gap before", "has a gap"))
    for sheet in sheets:
        for number, is_new in enumerate(sheet.new_lines(axis)):
            lines, fold = sheet.rounds[number][axis], sheet.example.fold
            if (is_used := is_new & can_cut(lines, sheet.example.sample.areas)).any():
                targets = cut_targets(sheet.example, lines)[None]
                features = cut_features(lines, *sheet.guessed(number, guesses[fold]))
                training.add(features, targets, sheet.weights(lines, targets, is_used), fold)
                del lines.features
    return _fitted("row cuts" if axis == ROWS else "column cuts", training, CUT_TREES)


def _learn_roles(
    sheets: Sequence[_Sheet], trees: dict[Fold, Trees]
) -> tuple[Forests, list[tuple[Example, Lines, Features]]]:
    """Learns from the pieces that the trees cut, so that the probabilities allow for wrong cuts."""
    training, pieces = TrainingSet(), []
    for sheet in sheets:
        example, own = sheet.example, trees[sheet.example.fold]
        rows, features = cut_sheet(sheet.values, _facts(example), own)
        sheet.add_roles(training, rows, features, np.ones(len(rows), bool))
        del rows.features
        if example.variant != "varied":
            pieces.append((example, rows, features))
            if example.is_a_case:  # The final trees will cut it as labelled.
                last, whole = (sheet.guessed(number, own.guesses) for number in (len(sheet.rounds) - 1, 0))
                no_cuts = np.zeros(len(last.rows))
                sheet.add_roles(
                    training, last.rows, role_features(*last, *whole, no_cuts, no_cuts), no_cuts == 0
                )
        sheet.rounds.clear()
    return _fitted("roles", training, ROLE_TREES), pieces


def _facts(example: Example) -> Facts:
    return Facts(example.sample, example.tables, Corrections())


def _lexicon_group(example: Example) -> int:
    """An example is described with a lexicon that its own author gave nothing to."""
    return zlib.crc32(voter(example).encode()) % _LEXICON_GROUPS


def _fitted(name: str, training: TrainingSet, rounds: Sequence[int]) -> Forests:
    forests = training.fit(rounds, _FOLDS)
    print(
        f"{name}: learned from {len(training.weights):,} lines of {len(training.names)} features",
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

    def add_roles(self, training: TrainingSet, rows: Lines, features: Features, is_used: Mask) -> None:
        targets = role_targets(self.example, rows)
        training.add(features, targets, self.weights(rows, targets, is_used), self.example.fold)

    def weights(self, lines: Lines, targets: Floats, is_used: Mask) -> Floats:
        """Keeps a few of the many lines that are like their neighbours, so that long sheets do not rule."""
        is_special = (targets == 1).any(axis=0)
        is_dull = _is_dull(lines.own) & ~is_special & ~np.roll(is_special, 1)
        groups = (
            (is_dull, _DULL_LINES),
            (~is_dull & ~is_special, _TELLING_LINES),
            (is_special, _TELLING_LINES),
        )
        weights = np.zeros(len(lines))
        for group, most in groups:
            members = self.random.permutation(np.flatnonzero(group & is_used))
            weights[members[:most]] = max(len(members) / most, 1) ** 0.3
        if self.example.variant == "varied":
            return weights * _VARIED_WEIGHT
        return weights * (
            _CASE_WEIGHT
            if self.example.is_a_case
            else _STATISTICS_WEIGHT
            if self.example.is_statistics
            else 1
        )


def _is_dull(own: Features) -> Mask:
    """Returns the lines that are like those around them, and show no sign of a role."""
    signs = own.only(["gap before", "most: total words", "most: result words", "adds up its column", "lone"])
    is_alike = (own["same sort as previous"] > 0.85) & (own["same sort as next"] > 0.85)
    is_alike &= (own["same formula as previous"] > 0.7) & (own["same style as previous"] > 0.5)
    return is_alike & (signs.values.sum(axis=0) == 0) & (own["digits summed above"] < 1)


def _new_lines(lines: Lines, seen: set[bytes]) -> Mask:
    """Returns the lines of the pieces that are not yet `seen`, and adds those to it."""
    pieces, sizes = lines.pieces, lines.order.lines.size
    keys = [each.tobytes() for each in np.stack([lines.order.first[pieces.first], pieces.sum(sizes)], axis=1)]
    is_new = np.array([key not in seen for key in keys])
    seen.update(keys)
    return is_new[pieces.owner]
