"""A finished chart must plot the same data in the same way."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from ..drawings.chart_edit import AxisEdit, ChartEdit
from ..drawings.chart_markup import all_axes, all_series, groups, value
from ..drawings.plot import Data
from ..drawings.plot_cells import link_to, ranges
from ..markup import Element, find_all, local_name, remove
from ..workbook import Workbook

_ADDRESS = re.compile(rb"<(?:\w+:)?(?:f|sqref)\b[^<]*")
_TYPE = ("barDir", "grouping", "scatterStyle", "radarStyle", "overlap", "axId")
_DATA = ("idx", "order", "tx", "cat", "val", "xVal", "yVal", "bubbleSize", "errBars")
_SCALE = ("axId", "crossAx", "crossesAt", "majorUnit", "dispUnits")


def chart_faults(old: Workbook, new: Workbook, edits: Iterable[ChartEdit], moved: bool) -> Iterator[str]:
    """Checks the edited charts, and takes their new links out of `new`, so that its references pair up again.

    `moved` says that some sheet moved. The check of the references then covers a chart's too.
    """
    for edit in edits:
        before, after = old.package.xml(edit.part), new.package.xml(edit.part)
        for link, planned in list(_new_links(after, edit)):
            written = Data(link.findtext("*/{*}f") or "")
            texts = [link_to(new, sheet.name, area).text for sheet, area in ranges(written, new)]
            if not planned.computed and texts != [planned.text]:
                yield f"{edit.part} would be labelled by other cells"
            remove(link)
        if list(_substance(before, edit, moved)) != list(_substance(after, edit, moved)):
            yield f"{edit.part} would plot other data"


def _new_links(root: Element, edit: ChartEdit) -> Iterator[tuple[Element, Data]]:
    """Yields the <tx> of each title or series that the edit links, with the cells that it is to show."""
    if edit.title and edit.title.link:
        yield from ((each, edit.title.link) for each in find_all(root, "chart/title/tx"))
    for place, axis in enumerate(all_axes(root)):
        if (title := edit.axes.get(place, AxisEdit()).title) and title.link:
            yield from ((each, title.link) for each in find_all(axis, "title/tx"))
    for place, (_, series) in enumerate(all_series(root)):
        if place in edit.series and (name := edit.series[place].name):
            yield from ((each, name) for each in find_all(series, "tx"))


def _substance(root: Element, edit: ChartEdit, moved: bool) -> Iterator[object]:
    """Yields all that decides what a chart says: its types, its series with their data, and its scales.

    The direction, the crossing and the kind of an axis are left out where the edit sets them.
    """
    for group in groups(root):
        yield local_name(group), len(find_all(group, "ser"))
        yield from _contents(group, _TYPE, moved)
    for _, series in all_series(root):
        yield from _contents(series, _DATA, moved)
        yield [value(line, "trendlineType") for line in find_all(series, "trendline")]
    for place, axis in enumerate(all_axes(root)):
        planned = edit.axes.get(place, AxisEdit())
        yield from _contents(axis, _SCALE, moved)
        yield [value(axis, f"scaling/{name}") for name in ("logBase", "min", "max")]
        yield planned.reversed or value(axis, "scaling/orientation")
        yield planned.at_far_end or value(axis, "crosses")
        yield planned.detects_dates is False or local_name(axis)


def _contents(parent: Element, names: tuple[str, ...], moved: bool) -> Iterator[bytes]:
    for node in parent.iterchildren(*("{*}" + name for name in names)):
        text = etree.tostring(node, with_tail=False)
        yield _ADDRESS.sub(b"", text) if moved else text
