"""A finished chart must plot the same data in the same way."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from ..drawings.chart_markup import all_axes, find_all, groups, value
from ..markup import Element, local_name
from ..package.archive import Package

_ADDRESS = re.compile(rb"<(?:\w+:)?(?:f|sqref)\b[^<]*")
_TYPE = ("barDir", "grouping", "scatterStyle", "radarStyle", "overlap", "axId")
_DATA = ("idx", "order", "tx", "cat", "val", "xVal", "yVal", "bubbleSize", "errBars")
_SCALE = ("axId", "scaling", "crossAx", "crosses", "crossesAt", "majorUnit", "dispUnits")


def chart_faults(old: Package, new: Package, parts: Iterable[str], moved: bool) -> Iterator[str]:
    """`moved` says that some sheet moved. The check of the references then covers a chart's too."""
    for part in parts:
        if list(_substance(old.xml(part), moved)) != list(_substance(new.xml(part), moved)):
            yield f"{part} would plot other data"


def _substance(root: Element, moved: bool) -> Iterator[object]:
    """All that decides what a chart says: its types, its series with their data, and its scales."""
    for group in groups(root):
        yield local_name(group)
        yield from _contents(group, _TYPE, moved)
        for series in find_all(group, "ser"):
            yield from _contents(series, _DATA, moved)
            yield [value(line, "trendlineType") for line in find_all(series, "trendline")]
    for axis in all_axes(root):
        yield local_name(axis)
        yield from _contents(axis, _SCALE, moved)


def _contents(parent: Element, names: tuple[str, ...], moved: bool) -> Iterator[bytes]:
    for node in parent.iterchildren(*("{*}" + name for name in names)):
        text = etree.tostring(node, with_tail=False)
        yield _ADDRESS.sub(b"", text) if moved else text
