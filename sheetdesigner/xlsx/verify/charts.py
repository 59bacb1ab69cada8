"""A finished chart must plot the same data in the same way."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from ..drawings.chart_markup import all_axes, all_series, groups, value
from ..markup import Element, find, find_all, local_name
from ..package.archive import Package

_ADDRESS = re.compile(rb"<(?:\w+:)?(?:f|sqref)\b[^<]*")
_TYPE = ("barDir", "grouping", "scatterStyle", "radarStyle", "overlap", "axId")
_DATA = ("idx", "order", "cat", "val", "xVal", "yVal", "bubbleSize", "errBars")
_SCALE = ("axId", "scaling", "crossAx", "crosses", "crossesAt", "majorUnit", "dispUnits")


def chart_faults(old: Package, new: Package, parts: Iterable[str], moved: bool) -> Iterator[str]:
    """`moved` says that some sheet moved. The check of the references then covers a chart's too."""
    for part in parts:
        before, after = old.xml(part), new.xml(part)
        unnamed = {place for place, (_, each) in enumerate(all_series(before)) if find(each, "tx") is None}
        if list(_substance(before, unnamed, moved)) != list(_substance(after, unnamed, moved)):
            yield f"{part} would plot other data"


def _substance(root: Element, unnamed: set[int], moved: bool) -> Iterator[object]:
    """Yields all that decides what a chart says: its types, its series with their data, and its scales.

    `unnamed` holds the places of the series that had no name, and so may gain a typed one.
    """
    for group in groups(root):
        yield local_name(group), len(find_all(group, "ser"))
        yield from _contents(group, _TYPE, moved)
    for place, (_, series) in enumerate(all_series(root)):
        yield from _contents(series, _DATA, moved)
        if place not in unnamed or not _has_typed_name(series):
            yield from _contents(series, ("tx",), moved)
        yield [value(line, "trendlineType") for line in find_all(series, "trendline")]
    for axis in all_axes(root):
        yield local_name(axis)
        yield from _contents(axis, _SCALE, moved)


def _has_typed_name(series: Element) -> bool:
    return [local_name(node) for name in find_all(series, "tx") for node in name] == ["v"]


def _contents(parent: Element, names: tuple[str, ...], moved: bool) -> Iterator[bytes]:
    for node in parent.iterchildren(*("{*}" + name for name in names)):
        text = etree.tostring(node, with_tail=False)
        yield _ADDRESS.sub(b"", text) if moved else text
