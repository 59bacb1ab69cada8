"""Cuts a sheet into pieces, each of which is a table, a form or a line of text.

The sheet starts as one piece. In each round the trees judge every edge between two rows or two columns of
every piece, and each piece is cut along its surest edges in one direction. So pieces never overlap.
"""

from __future__ import annotations

from itertools import count
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, Mask, among
from .facts import CAPTION, DATA, FORM, HEADER, SECTION, TITLE, TOTAL, UNKNOWN, Facts
from .features.arrays import Features
from .features.context import cut_features, role_features
from .features.lexicon import ROLES
from .features.lines import ROWS, Lines, lines_of
from .features.values import Values
from .trees import Trees

LIKELY_CUT, SURE_CUT = 0.5, 0.8  # Likely cuts wait until a piece has no sure ones, which may clarify them.
_NEARLY_AS_LIKELY = 0.1
_MOST_ROUNDS = 8


class Pieces(NamedTuple):
    """The rows of some pieces, with the first guesses at their roles."""

    rows: Lines
    guesses: Features


def cut_sheet(values: Values, facts: Facts, trees: Trees) -> tuple[Lines, Features]:
    """Returns the rows of the final pieces, with the features that their roles are told from."""
    piece, whole = np.zeros(len(values.sample), np.int64), None
    for round_number in count(1):
        rows, columns = both = lines_of(values, piece)
        pieces = Pieces(rows, Features(ROLES, trees.guesses.probabilities(rows.features)))
        whole = whole or pieces
        judges = trees if round_number <= _MOST_ROUNDS else None
        chances = [_chances(lines, pieces, facts, judges) for lines in both]
        cuts = _chosen(rows, columns, chances)
        if any(each.any() for each in cuts):
            piece = after_cuts(rows, columns, cuts)
        elif (mixed := _mixed(rows, facts)).any():
            # No straight cut parts a known block from the rest, so each of the other values stands alone.
            own = np.where(facts.block < 0, len(facts.blocks) + np.arange(len(piece)), facts.block)
            piece = np.unique(np.where(mixed[piece], -1 - own, piece), return_inverse=True)[1]
        else:
            break
    assert whole
    return rows, role_features(*pieces, *whole, chances[0], columns.pieces.max(chances[1]))


def after_cuts(rows: Lines, columns: Lines, cuts: list[Mask]) -> Ints:
    """Returns each value's piece, once the pieces are cut before the marked rows and columns."""
    piece: Ints = rows.pieces.owner[rows.order.line]
    for lines, cut in zip((rows, columns), cuts, strict=True):
        cuts_so_far = cut.cumsum()
        piece = piece + cuts_so_far[lines.order.line]
    return piece


def can_cut(lines: Lines, extents: Ints) -> Mask:
    """Returns the lines whose edge crosses none of the values' extents, and no part that was not sampled."""
    order, axis = lines.order, lines.axis
    start = lines.pieces.remaining_min(lines.least(extents[:, axis]))
    end = lines.pieces.running_max(lines.most(extents[:, axis + 2]))
    on_the_sheet = lines.values.sample.areas[order.first, axis]
    is_a_seam = (np.diff(order.position) == 1) & (np.diff(on_the_sheet) > 1)
    possible: Mask = (lines.pieces.place > 0) & np.append(False, (end[:-1] < start[1:]) & ~is_a_seam)
    return possible


def _mixed(lines: Lines, facts: Facts) -> Mask:
    """Returns the pieces that hold a known block and something else."""
    mixed: Mask = lines.pieces.min(lines.least(facts.block)) < lines.pieces.max(lines.most(facts.block))
    return mixed


def _chances(lines: Lines, pieces: Pieces, facts: Facts, trees: Trees | None) -> Floats:
    """Returns the probability of a cut before each line. Without trees, only the facts make cuts."""
    possible, chances = can_cut(lines, facts.extents), np.zeros(len(lines))
    if trees and possible.any():
        forest = (trees.row_cuts, trees.column_cuts)[lines.axis]
        features = cut_features(lines, *pieces).at(np.flatnonzero(possible))
        chances[possible] = forest.probabilities(features)[0]
    if (facts.styled != UNKNOWN).any():
        if lines.axis == ROWS:
            _follow_styles(lines, facts.styled, chances)
        _part_key_figures(lines, facts.styled, chances)
    if facts.corrections and lines.axis == ROWS:
        # A header or a section stays with the row under it, and a total with the row above.
        leads = lines.most((facts.corrected == HEADER) | (facts.corrected == SECTION))
        chances[_after(leads) | lines.most(facts.corrected == TOTAL)] = 0
    if facts.blocks:
        # The edge of a known block is certain if nothing else is in its line. Otherwise it is a last resort.
        is_known, has_known = lines.least(facts.block) >= 0, lines.most(facts.block) >= 0
        last_resort = LIKELY_CUT + chances * _NEARLY_AS_LIKELY if trees else 1
        chances = np.where(has_known | _after(has_known), np.maximum(chances, last_resort), chances)
        chances[is_known | _after(is_known)] = 1
    return chances * possible


def _follow_styles(rows: Lines, styled: Ints, chances: Floats) -> None:
    """What an earlier run finished as one table stays one, and its titles and captions stay apart."""
    in_a_table = among(styled, (HEADER, TOTAL, SECTION, DATA, FORM))
    touches = rows.most(in_a_table & rows.values.sample.places["finished above"]) & _after(
        rows.most(in_a_table)
    )
    is_a_header = rows.most(styled == HEADER)
    chances[touches & (~is_a_header | _after(is_a_header))] = 0
    is_a_heading = rows.least((styled == TITLE) | (styled == CAPTION))
    chances[is_a_heading | _after(is_a_heading)] = 1


def _part_key_figures(lines: Lines, styled: Ints, chances: Floats) -> None:
    is_key, is_other = lines.least(styled == FORM), lines.most((styled != FORM) & (styled != UNKNOWN))
    chances[(is_key & _after(is_other)) | (is_other & _after(is_key))] = 1


def _after(marked: Mask) -> Mask:
    return np.append(False, marked[:-1])


def _chosen(rows: Lines, columns: Lines, chances: list[Floats]) -> list[Mask]:
    """Cuts between columns come first, since they leave each row with only its own table's values."""
    best = rows.pieces.max(chances[0]), columns.pieces.max(chances[1])
    by_columns = best[1] >= np.minimum(best[0], SURE_CUT)
    best_cut = np.where(by_columns, best[1], best[0])
    least = np.where(best_cut >= SURE_CUT, SURE_CUT, best_cut - _NEARLY_AS_LIKELY)
    least = np.where(least > LIKELY_CUT, least, np.maximum(best_cut, LIKELY_CUT))
    return [
        (each >= least[lines.pieces.owner]) & is_cut[lines.pieces.owner]
        for lines, each, is_cut in zip((rows, columns), chances, (~by_columns, by_columns), strict=True)
    ]
