"""A sheet's conditional formats."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.arrays import Ints
from ..markup import Element, rule_ranges
from ..references.syntax import References
from .model import Look
from .reader import rule_look


class Rule(NamedTuple):
    areas: Ints
    kind: str  # Excel's name for it, such as "cellIs", "expression" or "colorScale"
    look: Look  # what it does to a cell where it applies; nothing for a scale, a bar or icons


def read_rules(root: Element, looks: Sequence[Look], palette: list[str]) -> Iterator[Rule]:
    for group in root.iter("{*}conditionalFormatting"):
        areas = References(rule_ranges(group)).areas
        for node in group.iterfind("{*}cfRule"):
            number, own = int(node.get("dxfId", -1)), node.find("{*}dxf")
            shared = looks[number] if 0 <= number < len(looks) else Look()
            yield Rule(areas, node.get("type", ""), shared if own is None else rule_look(own, palette))
