"""Compares a reading with a sheet's labels.

A sheet is misread if a row is taken for a header, total, section or title that is none. It is right if it
is not misread, and none of those is missed. A table is found if a block holds exactly its values.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import NamedTuple

import numpy as np
from examples import Example, find

from sheetdesigner.core.arrays import Ints
from sheetdesigner.sheet.understand.blocks import Block
from sheetdesigner.sheet.understand.facts import UNKNOWN
from sheetdesigner.sheet.understand.features.lexicon import ROLES
from sheetdesigner.xlsx.areas import extent

# The labels under which a reading is not false, since the lines between these roles are a matter of taste.
_FITS = {
    "header": ["header", "caption"],
    "total": ["total", "section", "form"],
    "section": ["section", "total", "caption", "header", "title"],
    "title": ["title", "caption"],
}
_COUNTS_AS_FOUND = {
    "header": ["header"],
    "total": ["total", "section"],
    "section": ["section", "total", "caption"],
    "title": ["title", "section", "caption"],
}


class Verdict(NamedTuple):
    outcome: str  # "found", "missed" or "false"
    role: str
    where: str


def compare(example: Example, blocks: Sequence[Block]) -> Iterator[Verdict]:
    truth = np.array([*ROLES, "data", ""])[example.truth]
    rows, block = example.sample.areas[:, 0], find(example.sample, [each.area for each in blocks])
    read = np.full(len(rows), "data", "U8")
    for span in _spans(block, rows):
        own, row = blocks[block[span[0]]], int(rows[span[0]])
        read[span] = role = _role(own, row)
        known = truth[span][truth[span] != ""].tolist()
        if role in _FITS and sum(each not in _FITS[role] for each in known) * 2 > len(known):
            yield Verdict("false", role, f"{row} in {own.area}")
    for role, accepted in _COUNTS_AS_FOUND.items():
        for span in _spans(np.where(truth == role, example.group, -1), rows):
            is_found = sum(each in accepted for each in read[span].tolist()) * 2 >= len(span)
            yield Verdict("found" if is_found else "missed", role, str(rows[span[0]]))
    counts = (example.truth != UNKNOWN) & ~np.isin(truth, ["text", "caption", "title"])
    for table in set(example.table[counts].tolist()) - {-1}:
        inside = counts & (example.table == table)
        is_found = np.array_equal(inside, counts & (block == block[inside][0]))
        yield Verdict("found" if is_found else "missed", "table", str(extent(example.sample.areas[inside])))


def _spans(group: Ints, rows: Ints) -> list[Ints]:
    """Returns the values of each row of each group. Group -1 is none."""
    which = np.flatnonzero(group >= 0)
    which = which[group[which].argsort(kind="stable")]
    return (
        np.split(which, np.flatnonzero(np.diff(group[which]) | np.diff(rows[which])) + 1)
        if len(which)
        else []
    )


def _role(block: Block, row: int) -> str:
    if block.kind in ("title", "caption"):
        return block.kind if row == block.area.top else "caption"
    if row < block.area.top + block.header_rows:
        return "header"
    return block.rows[row].role.replace("subtotal", "total") if row in block.rows else "data"


def summary(sheets: Sequence[Sequence[Verdict]]) -> dict[str, float]:
    """Each sheet counts once for a role, however many rows it has."""
    counts = [Counter(verdict[:2] for verdict in sheet) for sheet in sheets]
    found = {
        "sheets": len(sheets),
        "misread": mean(any(outcome == "false" for outcome, _ in count) for count in counts),
        "right": mean(
            all(outcome == "found" or role == "table" for outcome, role in count) for count in counts
        ),
    }
    for role in (*_FITS, "table"):
        shares = [
            each["found", role] / total
            for each in counts
            if (total := each["found", role] + each["missed", role])
        ]
        found |= {f"{role}s": mean(shares)} if shares else {}
    found |= {f"false {role}": sum(bool(each["false", role]) for each in counts) for role in _FITS}
    return {name: round(value, 3) for name, value in found.items()}
