"""Writes a `ChartEdit` into a chart's XML. Whatever the edit does not name stays as it is."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy

from lxml import etree

from ...text.plain import one_line
from ..markup import Element, add, child, find, find_all, local_name, remove
from .chart_edit import AxisEdit, ChartEdit, LabelsEdit, LegendEdit, SeriesEdit, TextEdit, TitleEdit
from .chart_markup import LABEL_PARTS, all_axes, all_series, groups, number, value
from .paint import FILLS
from .plot import Data

_AXIS = """axId scaling delete axPos majorGridlines minorGridlines title numFmt majorTickMark minorTickMark
    tickLblPos spPr txPr crossAx crosses crossesAt auto"""
_GROUP = "barDir grouping scatterStyle radarStyle varyColors ser dLbls gapWidth"
_TEXT_PROPERTIES = """ln solidFill effectLst effectDag highlight uLnTx uLn uFillTx uFill latin"""
# The schema's order of each element's children, as far as the last that is ever added. Excel refuses
# a chart that departs from it.
_ORDER = {
    "chartSpace": """date1904 lang roundedCorners AlternateContent style clrMapOvr pivotSource protection
        chart spPr""",
    "chart": "title autoTitleDeleted",
    "title": "tx layout overlay spPr txPr",
    "legend": "legendPos legendEntry layout overlay spPr txPr",
    "ser": """idx order tx spPr invertIfNegative pictureOptions marker explosion dPt dLbls trendline errBars
        cat val xVal yVal smooth""",
    "marker": "symbol size spPr",
    "dPt": "idx invertIfNegative marker bubble3D explosion spPr",
    "dLbls": "dLbl numFmt spPr txPr dLblPos " + " ".join(LABEL_PARTS),
    "dLbl": "idx layout tx numFmt spPr txPr dLblPos " + " ".join(LABEL_PARTS),
    "pivotFmt": "idx spPr txPr marker",
    "scaling": "logBase orientation",
    "majorGridlines": "spPr",
    "spPr": "xfrm custGeom prstGeom noFill solidFill gradFill blipFill pattFill grpFill ln",
    "ln": "solidFill",
    "p": "pPr",
    "pPr": "lnSpc spcBef spcAft tabLst defRPr",
    "r": "rPr",
    "rPr": _TEXT_PROPERTIES,
    "defRPr": _TEXT_PROPERTIES,
    **dict.fromkeys(("catAx", "dateAx", "valAx"), _AXIS),
}
_LINE_GROUPS = ("lineChart", "scatterChart")
_SIDES = {"left": "l", "right": "r", "top": "t", "bottom": "b"}
_DATE_UNITS = "baseTimeUnit", "majorTimeUnit", "minorUnit", "minorTimeUnit"  # Only a date axis has these.
LONGEST_TEXT = 255  # Excel's limit for a title or a name
_SEE_THROUGH = "65000"  # 65% opaque
_SERIES_LINE, _THIN_LINE = "25400", "9525"  # 2 points and 0.75, in EMU


def write_chart(root: Element, edit: ChartEdit, moved: Callable[[Data], str]) -> None:
    """`moved` gives the reference that some cells have after the moves."""
    chart = _child(root, "chart")
    if edit.title:
        _write_title(_child(chart, "title"), edit.title, moved)
        _set(chart, "autoTitleDeleted", False)
    if edit.drop_title:
        for title in find_all(chart, "title"):
            remove(title)
        _set(chart, "autoTitleDeleted", True)
    for legend in find_all(chart, "legend"):
        if edit.drop_legend:
            remove(legend)
        elif edit.legend:
            _write_legend(legend, edit.legend)
    series, axes = all_series(root), all_axes(root)
    for place, change in edit.series.items():
        if change.name:
            _link(series[place][1], change.name, moved)
        _write_series(*series[place], change)
    formats = {number(each, "idx"): each for each in find_all(chart, "pivotFmts/pivotFmt")}
    for (place, point), kept in edit.pivot_formats.items():
        _write_pivot_format(formats[kept], series[place][1], point, edit.series[place])
    for place, axis in edit.axes.items():
        _write_axis(axes[place], axis, moved)
    for group in groups(root):
        if edit.gap is not None and local_name(group) == "barChart":
            _set(group, "gapWidth", f"{edit.gap:.0f}")
    _set(root, "roundedCorners", edit.rounded)
    if edit.background:
        _fill(_child(root, "spPr"), edit.background)
    for properties in find_all(chart, "plotArea/spPr") if edit.plot_fill else ():
        _fill(properties, edit.plot_fill or "")
    _outline(root, edit.border)


def _link(owner: Element, cells: Data, moved: Callable[[Data], str]) -> None:
    """Makes a title or a series' name follow some cells. Not every program reads them, so it has a copy."""
    for old in find_all(owner, "tx"):
        remove(old)
    reference = add(_child(owner, "tx"), "strRef")
    add(reference, "f").text = moved(cells)
    add(cache := add(reference, "strCache"), "ptCount", val="1")
    add(add(cache, "pt", idx="0"), "v").text = one_line(cells.text, LONGEST_TEXT)


def _write_title(title: Element, edit: TitleEdit, moved: Callable[[Data], str]) -> None:
    if edit.link:
        _link(title, edit.link, moved)
    if edit.text:
        for old in find_all(title, "tx") + find_all(title, "txPr"):
            remove(old)
        run = add(_paragraph(add(_child(title, "tx"), "rich")), "r")
        add(run, "t").text = one_line(edit.text, LONGEST_TEXT)
    if edit.overlay is not None or find(title, "overlay") is None:
        _set(title, "overlay", bool(edit.overlay))
    _write_text(title, edit.look)


def _write_legend(legend: Element, edit: LegendEdit) -> None:
    _set(legend, "legendPos", edit.side and _SIDES[edit.side])
    _set(legend, "overlay", edit.overlay)
    _write_text(legend, edit.look)


def _write_axis(axis: Element, edit: AxisEdit, moved: Callable[[Data], str]) -> None:
    _set(axis, "delete", None if edit.shown is None else not edit.shown)
    if edit.number_format:
        _child(axis, "numFmt").attrib.update({"formatCode": edit.number_format, "sourceLinked": "0"})
    elif find(axis, "numFmt") is None:
        _child(axis, "numFmt").attrib.update({"formatCode": "General", "sourceLinked": "1"})
    _set(axis, "tickLblPos", edit.labels or value(axis, "tickLblPos", "nextTo"))
    if edit.reversed:
        _set(_child(axis, "scaling"), "orientation", "maxMin")
    if edit.at_far_end:
        _set(axis, "crosses", "max")
    if edit.detects_dates is False:
        axis.tag = etree.QName(etree.QName(axis).namespace, "catAx").text
        for unit in (each for name in _DATE_UNITS for each in find_all(axis, name)):
            remove(unit)
        _set(axis, "auto", False)
    for gridlines in find_all(axis, "majorGridlines"):
        _outline(gridlines, edit.gridlines)
    _outline(axis, edit.line)
    _write_text(axis, edit.look)
    if edit.title:
        _write_title(_child(axis, "title"), edit.title, moved)


def _write_series(group: Element, series: Element, edit: SeriesEdit) -> None:
    _set(group, "varyColors", edit.varies)
    _set(series, "smooth", edit.smooth)
    if edit.colour:
        if local_name(group) in _LINE_GROUPS:
            _colour_line(series, edit.colour)
        else:
            _colour_shape(series, edit.colour)
        if _hides_other_areas(group):
            add(find_all(series, "spPr/solidFill/srgbClr")[0], "alpha", val=_SEE_THROUGH)
        for line in find_all(series, "trendline/spPr/ln"):
            if value(line, "solidFill/schemeClr").startswith("accent"):  # Excel matched it to the series
                _fill(line, edit.colour)
    if local_name(group) == "barChart" and find(series, "invertIfNegative") is None:
        _set(series, "invertIfNegative", False)  # left out, it makes negative bars white
    for place, colour in (edit.point_colours or {}).items():
        point = _point(series, place)
        if local_name(group) == "barChart":
            _set(point, "invertIfNegative", False)
        else:
            _set(point, "bubble3D", False)
            _outline(point, "FFFFFF")
        _fill(_child(point, "spPr"), colour)
    if edit.labels:
        inherited = [] if find(series, "dLbls") is not None else find_all(group, "dLbls/*")
        _child(series, "dLbls").extend(map(deepcopy, inherited))
        _write_labels(_child(series, "dLbls"), edit.labels)


def _write_pivot_format(kept: Element, series: Element, point: int | None, edit: SeriesEdit) -> None:
    """Copies the new look of a series or a point to the element from which a refresh restores it."""
    source = series if point is None else _point(series, point)
    for name in ("spPr", "marker") if edit.colour or point is not None else ():
        for new in find_all(source, name):
            kept.replace(_child(kept, name), deepcopy(new))
    label = find(kept, "dLbl")
    if edit.labels and point is None and label is not None and find(label, "delete") is None:
        _write_labels(label, edit.labels)


def _hides_other_areas(group: Element) -> bool:
    overlaid = local_name(group) == "areaChart" and value(group, "grouping", "standard") == "standard"
    return overlaid and len(find_all(group, "ser")) > 1


def _colour_line(series: Element, colour: str) -> None:
    if find(series, "spPr/ln/noFill") is None:
        _outline(series, colour, _SERIES_LINE)
    if value(series, "marker/symbol") != "none":
        marker = _child(series, "marker")
        if find(marker, "spPr/noFill") is None:
            _fill(_child(marker, "spPr"), colour)
        if find(marker, "spPr/ln/noFill") is None:
            _outline(marker, colour)


def _colour_shape(series: Element, colour: str) -> None:
    """An outline of the shape's own colour changes with it."""
    properties = _child(series, "spPr")
    paints = [
        [each.attrib for each in find_all(properties, path)] for path in ("solidFill/*", "ln/solidFill/*")
    ]
    if paints[0] and paints[0] == paints[1]:
        _outline(series, colour)
    _fill(properties, colour)


def _point(series: Element, place: int) -> Element:
    """Returns the point's own formats. Excel lists points in order."""
    points = find_all(series, "dPt")
    if (found := next((each for each in points if number(each, "idx") == place), None)) is not None:
        return found
    point = add(series, "dPt") if points else _child(series, "dPt")
    if earlier := [each for each in points if number(each, "idx") < place]:
        earlier[-1].addnext(point)
    elif points:
        points[0].addprevious(point)
    _set(point, "idx", str(place))
    return point


def _write_labels(labels: Element, edit: LabelsEdit) -> None:
    for name, part in LABEL_PARTS.items() if edit.shows else ():
        _set(labels, name, part in (edit.shows or ()))
    _set(labels, "dLblPos", edit.position)
    if edit.fill:
        _fill(_child(labels, "spPr"), edit.fill)
    _write_text(labels, edit.look)


def _write_text(owner: Element, edit: TextEdit | None) -> None:
    """A title that has words holds its own look. Any other text has it in <txPr>."""
    if edit is None:
        return
    body = find(owner, "tx/rich")
    body = _child(owner, "txPr") if body is None else body
    for paragraph in find_all(body, "p") or [_paragraph(body)]:
        runs = [_child(run, "rPr") for run in find_all(paragraph, "r")]
        for properties in (_child(_child(paragraph, "pPr"), "defRPr"), *runs):
            if edit.size:
                properties.set("sz", str(round(edit.size * 100)))
            if edit.bold is not None:
                properties.set("b", str(int(edit.bold)))
            if edit.colour:
                _fill(properties, edit.colour)
            if edit.font:
                _child(properties, "latin").attrib.clear()  # a font's family and pitch go with its name
                _child(properties, "latin").set("typeface", edit.font)


def _paragraph(body: Element) -> Element:
    """Starts an empty text body, and returns its first paragraph."""
    if not len(body):
        _add_drawing(body, "bodyPr")
        _add_drawing(body, "lstStyle")
    return _add_drawing(body, "p")


def _outline(owner: Element, colour: str | None, width: str = _THIN_LINE) -> None:
    if colour:
        line = _child(_child(owner, "spPr"), "ln")
        line.set("w", line.get("w", width))
        _fill(line, colour)


def _fill(properties: Element, colour: str) -> None:
    for old in list(properties.iterchildren(*FILLS)):
        remove(old)
    add(_child(properties, "solidFill"), "srgbClr", val=colour)


def _set(parent: Element, name: str, setting: bool | str | None) -> None:
    if setting is not None:
        _child(parent, name).set("val", setting if isinstance(setting, str) else str(int(setting)))


def _child(parent: Element, name: str) -> Element:
    """Returns the child of that name, added in its place if it is missing."""
    if (found := find(parent, name)) is not None:
        return found
    found = child(parent, name, _ORDER.get(local_name(parent), _GROUP).split())
    if local_name(parent) != "spPr":
        return found
    parent.replace(found, drawn := _add_drawing(parent, name))
    return drawn


def _add_drawing(parent: Element, name: str) -> Element:
    """Appends an element in DrawingML's own namespace, which a strict file spells differently."""
    namespace = (etree.QName(parent).namespace or "").rpartition("/")[0] + "/main"
    return etree.SubElement(parent, etree.QName(namespace, name), nsmap={"a": namespace})
