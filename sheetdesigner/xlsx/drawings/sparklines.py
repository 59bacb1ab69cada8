"""The small charts that stand inside cells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..address import Area
from ..markup import Element
from ..references.syntax import areas_in
from ..styles.colours import read_colour
from ..styles.model import BLACK


class Sparkline(NamedTuple):
    cell: Area
    reference: str  # of its values
    kind: str  # "line", "column", or "stacked" for wins and losses
    colour: str


def read_sparklines(root: Element, palette: Sequence[str]) -> Iterator[Sparkline]:
    for group in root.iter("{*}sparklineGroup"):
        colour = read_colour(group.find("{*}colorSeries"), palette) or BLACK
        for node in group.iter("{*}sparkline"):
            for cell in areas_in(node.findtext("{*}sqref") or ""):
                yield Sparkline(cell, node.findtext("{*}f") or "", group.get("type", "line"), colour)
