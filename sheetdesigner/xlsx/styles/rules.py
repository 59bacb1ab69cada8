"""A sheet's conditional formats."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...core.arrays import Ints
from ..areas import as_array
from ..markup import Element, is_true, rule_ranges
from ..references.syntax import areas_in
from .colours import read_colour
from .model import WHITE, Look
from .reader import rule_look


class Threshold(NamedTuple):
    """A point on a colour scale, the end of a data bar, or the value from which an icon shows."""

    kind: str  # "min", "max", "num", "percent", "percentile" or "formula"
    value: str


class Condition(NamedTuple):
    """When a rule applies. Its formulas are written for the top-left cell of its first area."""

    settings: Mapping[str, str] = {}  # the attributes of the rule and of its scale, bar or icon set
    formulas: tuple[str, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    colours: tuple[str, ...] = ()

    def is_on(self, setting: str, usually: bool = False) -> bool:
        return is_true(self.settings[setting]) if setting in self.settings else usually


class Rule(NamedTuple):
    areas: Ints
    kind: str  # Excel's name for it, such as "cellIs", "expression" or "colorScale"
    look: Look  # what it does to a cell where it applies; nothing for a scale, a bar or icons
    condition: Condition = Condition()


def read_rules(root: Element, looks: Sequence[Look], palette: list[str]) -> Iterator[Rule]:
    """Yields the sheet's rules in the file's order, with those that newer versions keep in an extension."""
    for group in root.iter("{*}conditionalFormatting"):
        areas = as_array(areas_in(" ".join(rule_ranges(group))))
        for node in group.iterfind("{*}cfRule"):
            number, own = int(node.get("dxfId", -1)), node.find("{*}dxf")
            shared = looks[number] if 0 <= number < len(looks) else Look()
            look = shared if own is None else rule_look(own, palette)
            yield Rule(areas, node.get("type", ""), look, _condition(node, palette))


def _condition(rule: Element, palette: list[str]) -> Condition:
    graphic = next(rule.iterchildren("{*}colorScale", "{*}dataBar", "{*}iconSet"), rule)
    thresholds = (
        Threshold(node.get("type", ""), node.get("val") or node.findtext("{*}f") or "")
        for node in graphic.iterfind("{*}cfvo")
    )
    return Condition(
        dict(rule.items()) | dict(graphic.items()),
        tuple(node.text or "" for node in rule.iterchildren("{*}formula", "{*}f")),
        tuple(thresholds),
        tuple(
            read_colour(node, palette) or WHITE for node in graphic.iterchildren("{*}color", "{*}fillColor")
        ),
    )
