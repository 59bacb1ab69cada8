"""Turns the probabilities of each piece's rows into one consistent reading, at the least expected cost.

A row that is wrongly painted costs far more than one that is left plain. So a role is given only where it is
likely, and a row that might have had one is listed as a doubt.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.arrays import Floats, Ints, Mask
from ...xlsx.address import Area
from ...xlsx.areas import as_list
from ..model import Doubt, RowRole
from .blocks import Block, Finding
from .facts import CAPTION, DATA, FORM, HEADER, SECTION, TEXT, TITLE, TOTAL, UNKNOWN, Facts, KnownBlock
from .features.arrays import Features
from .features.lines import Lines
from .levels import subtotals_among
from .paragraphs import joined_lines

# The probability from which a row is given a role, and that from which it is at least a doubt.
LIKELY_ROLE: dict[RowRole, float] = {"header": 0.8, "total": 0.6, "section": 0.7, "note": 0.7}
LIKELY_TITLE, LIKELY_CAPTION, DOUBTFUL = 0.88, 0.55, 0.35
FALSE_HEADER_COST = 2.5  # A header that is missed, or cut short, costs 1.
_ANOTHER_SECTION = 0.45  # A table that has one section has more, and looks uneven with only some painted.
_STRAY_DATA = 0.03
MOST_LEVELS = 15
_ROW_ROLES = list(LIKELY_ROLE)


def decode(rows: Lines, probabilities: Features, facts: Facts) -> list[Block]:
    """Returns the blocks in reading order."""
    return joined_lines(_with_one_title(_Decoder(rows, probabilities, facts).blocks()), rows.values.sample)


class _Decoder:
    """The arrays have an entry for each row of each piece."""

    def __init__(self, rows: Lines, probabilities: Features, facts: Facts) -> None:
        self._rows, self._facts = rows, facts
        areas = rows.values.sample.areas.T
        self._areas: Ints = np.vstack([rows.least(areas[:2]), rows.most(areas[2:])]).T
        self._chances: Floats = probabilities.values / np.maximum(probabilities.values.sum(axis=0), 1)
        self._chances[TOTAL] = probabilities["total"]  # A form may close with a total too.
        self._corrected: Mask = np.zeros(len(rows), bool)
        if facts.corrections or (facts.styled != UNKNOWN).any():
            self._bind()
        chances = self._chances
        heads_rows = chances[SECTION] + chances[CAPTION] + chances[TITLE]
        in_a_table = np.array([chances[HEADER], chances[TOTAL], heads_rows, chances[TEXT]])
        self._best, self._best_chance = in_a_table.argmax(axis=0), in_a_table.max(axis=0)

    def _bind(self) -> None:
        """Makes the known roles certain. A correction of any value holds for its row."""
        rows, facts, chances = self._rows, self._facts, self._chances
        roles = np.arange(DATA + 1)[:, None]
        votes = rows.mean(facts.styled == roles)
        known = np.where(votes.sum(axis=0) >= 0.5, votes.argmax(axis=0), UNKNOWN)
        # A spreadsheet copies the format of a table's last record to a total that is typed under it.
        is_a_new_total = (rows.own["most: adds up its column"] > 0) & (rows.own["most: total words"] > 0)
        known[(known == DATA) & is_a_new_total] = UNKNOWN
        votes = rows.mean(facts.corrected == roles)
        votes[DATA] /= len(facts.corrected) + 1
        self._corrected = votes.sum(axis=0) > 0
        known = np.where(self._corrected, votes.argmax(axis=0), known)
        is_data = known == DATA
        form, text = chances[FORM, is_data], chances[TITLE : TEXT + 1, is_data].sum(axis=0)
        chances[:, known != UNKNOWN] = (known == roles[:DATA])[:, known != UNKNOWN]
        # An ordinary row may still be a form's, and a line by itself is then a plain text.
        is_alone = (rows.own["piece's lines"] == 1) & (facts.block[rows.order.first] < 0) & self._corrected
        chances[FORM, is_data], chances[TEXT, is_data] = form, text * is_alone[is_data]

    def blocks(self) -> list[Block]:
        blocks, pieces = [], self._rows.pieces
        known = self._facts.block[self._rows.order.first[pieces.first]].tolist()
        for first, last, block in zip(pieces.first.tolist(), pieces.last.tolist(), known, strict=True):
            lines = slice(first, last + 1)
            blocks += self._guessed(lines) if block < 0 else [self._known(lines, self._facts.blocks[block])]
        return blocks

    def _known(self, lines: slice, known: KnownBlock) -> Block:
        block = Block(known.area, known.kind, is_known=True)
        return (
            block
            if block.is_text or block.kind == "leave"
            else self._with_rows(block, lines, known.header_rows)
        )

    def _guessed(self, lines: slice) -> list[Block]:
        areas, chances = self._areas[lines], self._chances[:, lines]
        area = Area(*areas[:, :2].min(axis=0).tolist(), *areas[:, 2:].max(axis=0).tolist())
        is_text = chances[TITLE : TEXT + 1].sum(axis=0) + chances[SECTION] * (len(areas) == 1)
        form, header = chances[FORM].mean(), chances[HEADER].max()
        is_a_stray = len(areas) == 1 and self._rows.own["lone"][lines.start] and max(form, header) < 0.5
        if not (is_a_stray or (is_text.mean() > 0.5 and header < 0.5)):
            return [self._with_rows(Block(area, "form" if form > 0.5 else "table"), lines, None)]
        if (areas[:-1, 2] >= areas[1:, 0]).any():  # A merge ties the lines together.
            return [Block(area, "text")]
        return list(map(_line_of_text, as_list(areas), chances.T.tolist()))

    def _with_rows(self, block: Block, lines: slice, declared_depth: int | None) -> Block:
        """Gives a table or a form its header and its special rows."""
        area, numbers = block.area, self._areas[lines, 0]
        best, chance = self._best[lines], self._best_chance[lines]
        if declared_depth is not None and not self._corrected[lines.start]:
            header_rows, confidence = declared_depth, 1.0
        else:
            header_rows, confidence = self._header(area, lines)
        is_body = numbers >= area.top + header_rows
        is_likely = chance >= np.array(list(LIKELY_ROLE.values()))[best]
        if (is_likely & (is_section := best == SECTION)).any():
            is_likely |= is_section & (chance >= _ANOTHER_SECTION)
        # A header is one band. What the band left out is in doubt, and is no header of its own.
        may_head = ~is_body | ((best == HEADER) & (chance > DOUBTFUL))
        is_likely &= ~np.logical_and.accumulate(may_head)
        if declared_depth is not None:
            is_body &= (best != HEADER) | self._corrected[lines]
        found = np.flatnonzero(is_body & is_likely)
        roles = [_ROW_ROLES[each] for each in best[found].tolist()]
        totals = np.flatnonzero(best[found] == TOTAL)
        for place in totals[subtotals_among(self._rows, found[totals] + lines.start)].tolist():
            roles[place] = "subtotal"
        rows = dict(zip(numbers[found].tolist(), map(Finding, roles, _rounded(chance[found])), strict=True))
        twins = self._rows.values.sample.twins
        twins = twins[(twins[:, 0] > area.top) & (twins[:, 0] < area.bottom)] if rows else twins[:0]
        rows = dict(
            sorted((rows | {row: rows[twin] for row, twin in twins.tolist() if twin in rows}).items())
        )
        unsure = np.flatnonzero(
            is_body & ~is_likely & (chance > DOUBTFUL) & (best != _ROW_ROLES.index("note"))
        )
        doubts = tuple(
            Doubt(area._replace(top=number, bottom=number), _ROW_ROLES[role], probability)
            for number, role, probability in zip(
                numbers[unsure].tolist(), best[unsure].tolist(), _rounded(chance[unsure]), strict=True
            )
        )
        return replace(
            block, confidence=round(confidence, 2), header_rows=header_rows, rows=rows, doubts=doubts
        )

    def _header(self, area: Area, lines: slice) -> tuple[int, float]:
        """Returns how many of the area's rows are its header, and the probability that this is right."""
        chances, is_corrected = self._chances[HEADER, lines], self._corrected[lines]
        if is_corrected[0]:
            depth, confidence = int(np.logical_and.accumulate(is_corrected & (chances == 1)).sum()), 1.0
        else:
            depth, confidence = _header_depth(chances[:MOST_LEVELS])
        if not depth:
            return 0, confidence
        # It goes on as far as its cells are merged, or its correction reaches, but takes in no record.
        areas = self._areas[lines]
        last = int(areas[:depth, 2].max())
        last = max(
            [
                last,
                *(
                    each.bottom
                    for each in self._facts.corrections.header
                    if each.top <= last and each.meets(area)
                ),
            ]
        )
        limit = int(areas[depth, 0]) - 1 if depth < len(areas) else area.bottom
        return min(last, limit) - area.top + 1, confidence


def _header_depth(chances: Floats) -> tuple[int, float]:
    """Returns the number of header rows that costs least, and the probability that it is the true one."""
    chances = chances.astype(float).clip(1e-6, 1 - 1e-6)
    odds = np.append([0], np.cumsum(np.log(chances / (1 - chances))))
    likelihood = np.exp(odds - odds.max())
    likelihood /= likelihood.sum()
    up_to = np.cumsum(likelihood)
    depth = int((FALSE_HEADER_COST * (up_to - likelihood) + (1 - up_to)).argmin())
    return depth, float(likelihood[depth])


def _line_of_text(area: Area, chances: list[float]) -> Block:
    """A line by itself is seldom data, so its roles' probabilities are scaled up to nearly 1."""
    whole = sum(chances) + _STRAY_DATA
    title, caption = chances[TITLE] / whole, chances[CAPTION] / whole
    if title > caption and title + caption >= LIKELY_TITLE:
        return Block(area, "title", round(title, 2))
    heads = title + caption + chances[SECTION] / whole
    if heads >= LIKELY_CAPTION:
        return Block(area, "caption", round(heads, 2))
    return Block(area, "text", round(1 - heads, 2))


def _with_one_title(blocks: list[Block]) -> list[Block]:
    """The other lines that could be the title are captions."""
    titles = [each for each in blocks if each.kind == "title"]
    best = max(titles, key=lambda each: (each.is_known, each.confidence, -each.area.top), default=None)
    return [
        replace(each, kind="caption") if each.kind == "title" and each is not best else each
        for each in blocks
    ]


def _rounded(chances: Floats) -> list[float]:
    rounded: list[float] = chances.astype(float).round(2).tolist()
    return rounded
