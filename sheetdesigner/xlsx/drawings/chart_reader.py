"""Reads a chart's XML into a `Plot`, telling what its author chose from what a program left there."""

from __future__ import annotations

from ...core.colours import is_grey
from ...core.geometry import Box
from ..markup import Element, find, find_all, is_true, local_name, to_number
from ..package.archive import Package
from ..package.cache import once_per_workbook
from ..package.tabs import main_part, written_by
from ..units import EMU_PER_POINT, ONE_DEGREE
from .analysis_reader import read_error_bars, read_trendline
from .chart_data import read_data
from .chart_markup import LABEL_PARTS, all_axes, all_series, flag, groups, number, value
from .paint import Paint, Scheme
from .pivot_formats import pivot_formats
from .plot import (
    ROUND_KINDS,
    Axis,
    ChartKind,
    Data,
    Grouping,
    Labels,
    Legend,
    Plot,
    Series,
    Side,
    TextLook,
    Title,
)

_KINDS: dict[str, ChartKind] = {
    **{"bar": "column", "line": "line", "area": "area", "pie": "pie", "doughnut": "doughnut"},
    **{"scatter": "scatter", "bubble": "bubble", "radar": "radar", "stock": "stock"},
}
_GROUPINGS: dict[str, Grouping] = {"stacked": "stacked", "percentStacked": "percent"}
_SIDES: dict[str, Side] = {"l": "left", "t": "top", "b": "bottom"}
_UNITS = {"hundreds": 1e2, "thousands": 1e3, "tenThousands": 1e4, "hundredThousands": 1e5, "millions": 1e6}
_UNITS |= {"tenMillions": 1e7, "hundredMillions": 1e8, "billions": 1e9, "trillions": 1e12}
_SCALE_SETTINGS = "scaling/min", "scaling/max", "majorUnit"
_AUTOMATIC_COLOURS = 54  # After this many, they repeat.

# What Excel shows where a file states nothing.
_TITLE_LOOK = TextLook(size=18, bold=True)
_LINE_POINTS, _GAP, _HOLE = 2.25, 150, 50
_USUAL_STYLE = 2
_OLD_GREY = "868686"  # Excel 2007's axes, gridlines and border

# What Excel, LibreOffice, Google Sheets and WPS write when nobody has asked for anything.
_DEFAULT_FONTS = ("Calibri", "Aptos Narrow", "Roboto")
_DEFAULT_TEXT_COLOURS = ("000000", "404040", "595959", "757575", "1A1A1A")
_DEFAULT_LINE_COLOURS = ("868686", "878787", "B3B3B3", "B7B7B7", "BFBFBF", "D9D9D9", "E6E6E6")
_DEFAULT_TITLE_SIZES, _DEFAULT_TEXT_SIZES = (13, 14, 18), (9, 10)
_DEFAULT_GAPS = (100, 150, 182, 219, 246)
# Scripts copy these chart styles from openpyxl's manual.
_MANUAL_STYLES = range(10, 14)
_FIRST_DARK_STYLE = 41
_STYLE_COLUMNS = 8  # Excel's gallery has a column of greys, one with all accents, and one for each accent.
_GREYS = "5F5F5F", "B3B3B3"


@once_per_workbook
def read_plot(package: Package, part: str) -> Plot | None:
    """Reads a chart's part. Returns None for one without classic series, such as a waterfall or a map."""
    root = package.xml(part)
    try:
        return _Reader(package, part).plot() if all_series(root) else None
    except (ValueError, OverflowError):
        return None  # A chart with a damaged colour is left as it is, like one of an unknown kind.


def _named(**chosen: object) -> frozenset[str]:
    """Returns the names of the keywords that are true, as the `chosen` field of a plot's parts holds them."""
    return frozenset(name for name, is_chosen in chosen.items() if is_chosen)


class _Reader:
    def __init__(self, package: Package, part: str) -> None:
        self.package, self.root = package, package.xml(part)
        self.text_boxes = [package.xml(each) for each in package.linked(part, "chartUserShapes")]
        themes = package.linked(part, "themeOverride") + package.linked(main_part(package), "theme")
        program, version = written_by(package)
        self.scheme = Scheme(package.xml(themes[0]) if themes else None, program.startswith("LibreOffice"))
        self.scripted = self.root.prefix is None  # Only openpyxl writes charts without a prefix.
        # Excel takes a missing switch to be off in a file from Excel 2007, as XlsxWriter's claim to be.
        # In any other it is on, and that hides the axes of openpyxl's charts.
        self.missing_is_on = self.scripted or not version.startswith("12")
        self.style = self._style()
        self.axes = self._axis_roles()

    def _style(self) -> int:
        """Returns the number of Excel's chart style, from 1 to 48. Every eighth has the same colours."""
        stated = (to_number(each.get("val")) or _USUAL_STYLE for each in self.root.iter("{*}style"))
        style = int(next(stated, _USUAL_STYLE)) % 100  # Excel 2010 adds 100 to it.
        return _USUAL_STYLE if self.scripted and style in _MANUAL_STYLES else style

    def _axis_roles(self) -> dict[str, tuple[int, bool]]:
        """Returns, for each axis id, its place in its group's list and whether it is secondary."""
        roles: dict[str, tuple[int, bool]] = {}
        for group in groups(self.root):
            secondary = bool(roles)
            for place, node in enumerate(find_all(group, "axId")):
                roles.setdefault(node.get("val", ""), (place, secondary))
        return roles

    def _switch(self, node: Element | None, path: str) -> bool:
        stated = flag(node, path)
        return self.missing_is_on if stated is None else stated

    def _is_settled(self, node: Element | None, path: str) -> bool:
        """Returns whether a switch is as its author meant, and not on merely because a script left it out."""
        return flag(node, path) is not None or not self.missing_is_on

    def plot(self) -> Plot:
        root, chart, area = self.root, find(self.root, "chart"), find(self.root, "chart/plotArea")
        pairs = all_series(root)
        series = tuple(self._series(group, node, alone=len(pairs) == 1) for group, node in pairs)
        bars = (group for group in groups(root) if local_name(group).startswith("bar"))
        gap = number(next(bars, None), "gapWidth", _GAP)
        dark = self.style >= _FIRST_DARK_STYLE
        background = self.scheme.paint(find(root, "spPr")) or Paint("000000" if dark else "FFFFFF")
        border = self.scheme.paint(find(root, "spPr/ln"))
        title = self._chart_title(series)
        keys = find_all(chart, "title/tx") if title and title.look.has_key else []
        keys += root.iter("{*}trendlineLbl")
        texts = [*keys, *(each for axis in all_axes(root) for each in axis.iter("{*}rich", "{*}txPr"))]
        return Plot(
            kind=series[0].kind,
            grouping=series[0].grouping,
            series=series,
            axes=tuple(map(self._axis, all_axes(root))),
            title=title,
            legend=self._legend(find(chart, "legend")),
            three_d="3D" in local_name(pairs[0][0]),
            gap=gap,
            hole=number(pairs[0][0], "holeSize", _HOLE),
            first_slice=number(pairs[0][0], "firstSliceAng"),
            spans_gaps=value(chart, "dispBlanksAs") == "span",
            box=_placed(area),
            box_has_labels=value(area, "layout/manualLayout/layoutTarget") != "inner",
            background=background.colour,
            plot_fill=(self.scheme.paint(find(area, "spPr")) or Paint(None)).colour,
            border=(border or Paint(_OLD_GREY)).colour,
            rounded=self._switch(root, "roundedCorners"),
            accents=tuple(map(self._automatic, range(_AUTOMATIC_COLOURS))),
            pivot=find(root, "pivotSource") is not None,
            pivot_formats=pivot_formats(self.package, root),
            label_colours=self._colours_in([*texts, *self.text_boxes]),
            remarks=" ".join(map(_words, self.text_boxes)),
            chosen=_named(
                title=find(chart, "title") is not None or flag(chart, "autoTitleDeleted"),
                layout=find(area, "layout/manualLayout") is not None or self.text_boxes,
                marks=self.text_boxes,
                gap=gap not in _DEFAULT_GAPS,
                background=background.colour != "FFFFFF" or not background.plain,
                border=_is_chosen_line(border),
                rounded=self._is_settled(root, "roundedCorners"),
            ),
        )

    def _colours_in(self, nodes: list[Element]) -> frozenset[str]:
        """Returns every colour but grey that these elements, or any inside them, are painted in."""
        paints = (self.scheme.paint(fill.getparent()) for node in nodes for fill in node.iter("{*}solidFill"))
        return frozenset(each.colour for each in paints if each and each.colour and not is_grey(each.colour))

    def _chart_title(self, series: tuple[Series, ...]) -> Title | None:
        chart = find(self.root, "chart")
        if (node := find(chart, "title")) is not None:
            return self._title(node, _TITLE_LOOK)
        automatic = (
            len(series) == 1 and series[0].name != Data() and not self._switch(chart, "autoTitleDeleted")
        )
        return Title("", self._look(None, _TITLE_LOOK)) if automatic else None

    def _title(self, node: Element, usual: TextLook) -> Title:
        lines = map(_words, find_all(node, "tx/rich/p"))
        link = read_data(find(node, "tx")) if find(node, "tx/strRef") is not None else None
        text = "\n".join(lines).strip() or (link.text if link else "")
        chosen = _named(
            text=text or link,
            overlay=self._is_settled(node, "overlay"),
            place=find(node, "layout/manualLayout") is not None,
        )
        return Title(
            text, self._look(node, usual), self._switch(node, "overlay"), link, chosen, _placed(node)
        )

    def _legend(self, node: Element | None) -> Legend | None:
        if node is None:
            return None
        side = _SIDES.get(value(node, "legendPos"), "right")
        # Excel put the legend on the right until 2013, and since then it puts it below, in grey.
        look = self._look(node, TextLook())
        is_modern = look.colour != TextLook().colour and find(self.root, "pivotSource") is None
        chosen = _named(
            side=side in ("left", "top") or (side == "right" and is_modern),
            overlay=self._is_settled(node, "overlay"),
            place=find(node, "layout/manualLayout") is not None,
        )
        deleted = (int(number(each, "idx")) for each in find_all(node, "legendEntry") if flag(each, "delete"))
        return Legend(side, look, self._switch(node, "overlay"), frozenset(deleted), chosen, _placed(node))

    def _look(self, owner: Element | None, usual: TextLook) -> TextLook:
        """Returns the look of an element's text, which inherits from the whole chart's."""
        paths = ("txPr/p/pPr/defRPr", "tx/rich/p/pPr/defRPr", "tx/rich/p/r/rPr")
        stated = find_all(self.root, paths[0]) + [each for path in paths for each in find_all(owner, path)]
        font, size, bold = None, usual.size, usual.bold
        chosen: set[str] = set()
        default_sizes = _DEFAULT_TITLE_SIZES if usual == _TITLE_LOOK else _DEFAULT_TEXT_SIZES
        colour = "FFFFFF" if self.style >= _FIRST_DARK_STYLE else usual.colour
        for properties in stated:
            face = next((each.get("typeface", "") for each in find_all(properties, "latin")), "")
            font = face if face and not face.startswith("+") else font  # "+mn-lt" is the theme's
            size = (to_number(properties.get("sz")) or size * 100) / 100
            bold = is_true(properties.get("b")) if "b" in properties.attrib else bold
            colour = (self.scheme.paint(properties) or Paint(None)).colour or colour
            chosen |= _named(
                font=font and font not in _DEFAULT_FONTS,
                size="sz" in properties.attrib and size not in default_sizes,
                colour=colour not in _DEFAULT_TEXT_COLOURS,
            )
        runs = {self.scheme.paint(find(run, "rPr")) for run in find_all(owner, "tx/rich/p/r")}
        has_key = len(runs) > 1 and bool(self._colours_in(find_all(owner, "tx/rich/p/r")))
        ground = (self.scheme.paint(find(owner, "spPr")) or Paint(None)).colour
        return TextLook(font, size, bold, colour, ground, has_key, frozenset(chosen))

    def _axis(self, node: Element) -> Axis:
        place, secondary = self.axes.get(value(node, "axId"), (0, True))
        title, code = find(node, "title"), _own_format(node)
        gridlines, line = (
            self.scheme.paint(find(node, path + "spPr/ln")) for path in ("majorGridlines/", "")
        )
        has_gridlines = find(node, "majorGridlines") is not None
        labels = value(node, "tickLblPos")
        linked = (each for each in find_all(node, "numFmt") if is_true(each.get("sourceLinked")))
        return Axis(
            role="value" if place == 1 else "category",
            secondary=secondary,
            shown=not self._switch(node, "delete"),
            title=None if title is None else self._title(title, TextLook(bold=True)),
            number_format=code,
            linked_format=next((each.get("formatCode") for each in linked), None),
            minimum=to_number(value(node, "scaling/min")),
            maximum=to_number(value(node, "scaling/max")),
            step=abs(number(node, "majorUnit")) or None,
            step_period=value(node, "majorTimeUnit", "days")[:1].upper(),
            period=value(node, "baseTimeUnit")[:1].upper(),
            unit=_display_unit(node),
            names_unit=find(node, "dispUnits/dispUnitsLbl") is not None,
            log=find(node, "scaling/logBase") is not None,
            reversed=value(node, "scaling/orientation") == "maxMin",
            dates=local_name(node) == "dateAx",
            detects_dates=bool(flag(node, "auto")),
            at_far_end=value(node, "crosses") == "max",
            labels=next((each for each in ("low", "high", "none") if each == labels), "nextTo"),
            rotation=_label_rotation(node),
            gridlines=(gridlines or Paint(_OLD_GREY)).colour if has_gridlines else None,
            line=(line or Paint(_OLD_GREY)).colour,
            look=self._look(node, TextLook()),
            chosen=_named(
                shown=self._is_settled(node, "delete"),
                number_format=code
                or any(find(node, each) is not None for each in ("majorUnit", "dispUnits")),
                scale=any(find(node, each) is not None for each in _SCALE_SETTINGS),
                crossing=find(node, "crossesAt") is not None,
                gridlines=_is_chosen_line(gridlines) and gridlines != Paint("000000"),  # Excel 2003's
                line=_is_chosen_line(line),
            ),
        )

    def _series(self, group: Element, node: Element, alone: bool) -> Series:
        kind = _KINDS.get(local_name(group).removesuffix("Chart").removesuffix("3D"), "other")
        kind = "bar" if kind == "column" and value(group, "barDir") == "bar" else kind
        place = int(number(node, "idx"))
        is_line = kind in ("line", "scatter", "stock") or value(group, "radarStyle") in ("standard", "marker")
        stroke = self.scheme.paint(find(node, "spPr/ln"))
        joined = is_line and stroke != Paint(None)
        marker = value(node, "marker/symbol", "auto") if is_line else "none"
        paints = self._paints(node, is_line, joined, marker != "none")
        colour = paints[0].colour if paints else self._automatic(place)
        if is_line and not joined and marker == "none":
            colour = None
        values = read_data(find(node, "val"), find(node, "yVal"))
        varies = self._switch(group, "varyColors") and (alone or kind in ROUND_KINDS)
        varies = varies and (kind in ROUND_KINDS or not paints) and kind != "area"
        points = self._points(node, is_line)
        # Whoever picked another chart style or theme chose the automatic colours.
        styled = self.style % _STYLE_COLUMNS != _USUAL_STYLE or not self.scheme.is_default
        width = next((to_number(each.get("w")) for each in find_all(node, "spPr/ln")), None)
        axes = [self.axes[each.get("val", "")][1] for each in find_all(group, "axId")]
        automatic = {n: self._automatic(n) for n in range(len(values.values) if varies else 0)}
        labels = next((each for owner in (node, group) for each in find_all(owner, "dLbls")), None)
        return Series(
            kind=kind,
            grouping=_GROUPINGS.get(value(group, "grouping"), "standard"),
            name=read_data(find(node, "tx")),
            categories=read_data(find(node, "cat"), find(node, "xVal")),
            values=values,
            sizes=read_data(find(node, "bubbleSize")),
            colour=colour,
            point_colours=automatic | {n: paint.colour for n, paint in points.items()},
            varies=varies,
            line_width=(width / EMU_PER_POINT if width else _LINE_POINTS) if joined else 0,
            dashed=value(node, "spPr/ln/prstDash", "solid") != "solid",
            smooth=joined and kind != "radar" and self._switch(node, "smooth"),
            marker={"none": None, "auto": "diamond"}.get(marker, marker),
            labels=self._labels(labels, kind),
            point_labels={int(number(n, "idx")): self._labels(n, kind) for n in find_all(labels, "dLbl")},
            marker_size=number(node, "marker/size", 5),
            outline=None if is_line or not stroke else stroke.colour,
            gap=number(group, "gapWidth", _GAP),
            overlap=number(group, "overlap", 100 if value(group, "grouping") in _GROUPINGS else 0),
            trendlines=tuple(read_trendline(each, self.scheme) for each in find_all(node, "trendline")),
            error_bars=tuple(read_error_bars(each, self.scheme) for each in find_all(node, "errBars")),
            secondary=any(axes[:2]),
            chosen=_named(
                colour=styled or not colour or not all(self.scheme.is_automatic(p, place) for p in paints),
                points=not all(self.scheme.is_automatic(paint, n) for n, paint in points.items())
                or (points and not varies),
                varies=self._is_settled(group, "varyColors"),
                smooth=self._is_settled(node, "smooth"),
            ),
        )

    def _paints(self, node: Element, is_line: bool, joined: bool, marked: bool) -> list[Paint]:
        """Returns the fills that give a series its colour, the most visible first."""
        paths = ["spPr/ln"] * joined + ["marker/spPr"] * marked if is_line else ["spPr"]
        return [paint for path in paths if (paint := self.scheme.paint(find(node, path)))]

    def _points(self, node: Element, is_line: bool) -> dict[int, Paint]:
        paths = ("marker/spPr", "spPr/ln") if is_line else ("spPr",)
        return {
            int(number(point, "idx")): paint
            for point in find_all(node, "dPt")
            for path in reversed(paths)
            if (paint := self.scheme.paint(find(point, path)))
        }

    def _automatic(self, place: int) -> str:
        """Returns the colour that the chart's style gives to the series or slice at this place."""
        column = (self.style - 1) % _STYLE_COLUMNS
        if column == 0:
            return _GREYS[place % len(_GREYS)]
        if column == 1:
            return self.scheme.automatic(place)
        return self.scheme.automatic(column - 2 + len(self.scheme.accents) * place)  # Tints of one accent.

    def _labels(self, node: Element | None, kind: ChartKind) -> Labels | None:
        """Reads the labels of a series, or that of one point."""
        if node is None or flag(node, "delete"):
            return None
        shows = {part for name, part in LABEL_PARTS.items() if self._switch(node, name)}
        if kind not in ROUND_KINDS:
            shows.discard("percent")
        if kind != "bubble":
            shows.discard("size")
        if not shows:
            return None
        position = value(node, "dLblPos")
        # Words that hold a field are only a template, so the switches say what such a label shows.
        typed = [] if find_all(node, "tx/rich/p/fld") else find_all(node, "tx/rich/p")
        return Labels(
            text="\n".join(map(_words, typed)) or read_data(find(node, "tx")).text,
            shows=frozenset(shows),
            position=position,
            number_format=_own_format(node),
            look=self._look(node, TextLook()),
            fill=(self.scheme.paint(find(node, "spPr")) or Paint(None)).colour,
            asked=frozenset(part for name, part in LABEL_PARTS.items() if flag(node, name) and part in shows),
            chosen=_named(position=position not in ("", "bestFit")),
        )


def _placed(owner: Element | None) -> Box | None:
    """Returns the shares of the chart that the author dragged a part to.

    It has no size if they only moved it.
    """
    layout = find(owner, "layout/manualLayout")
    if not value(layout, "xMode") == value(layout, "yMode") == "edge":
        return None
    return Box.sized(*(min(max(number(layout, name), 0), 1) for name in "xywh"))


def _display_unit(axis: Element) -> float:
    return _UNITS.get(value(axis, "dispUnits/builtInUnit")) or abs(number(axis, "dispUnits/custUnit")) or 1


def _words(paragraph: Element) -> str:
    pieces = paragraph.iter("{*}t", "{*}br")
    return "".join("\n" if local_name(each) == "br" else each.text or "" for each in pieces)


def _label_rotation(axis: Element) -> float | None:
    """Returns the degrees by which the labels are turned.

    Excel writes an impossible angle for "automatic".
    """
    stated = next((to_number(each.get("rot")) for each in find_all(axis, "txPr/bodyPr")), None)
    return None if stated is None or abs(degrees := stated / ONE_DEGREE) > 90 else degrees


def _is_chosen_line(paint: Paint | None) -> bool:
    return paint is not None and paint.colour not in _DEFAULT_LINE_COLOURS


def _own_format(owner: Element) -> str | None:
    """Returns the number format of an axis or of labels, unless it follows the cells'."""
    node = find(owner, "numFmt")
    if node is None or is_true(node.get("sourceLinked")) or node.get("formatCode") == "General":
        return None
    return node.get("formatCode")
