"""What a chart plots and how it looks, as plain data. Colours are RRGGBB and font sizes are points.

A `chosen` field names the properties that the author set. All others are at some program's default.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from ...core.records import record

ChartKind = Literal[
    "column", "bar", "line", "area", "pie", "doughnut", "scatter", "bubble", "radar", "stock", "other"
]
Grouping = Literal["standard", "stacked", "percent"]  # standard: side by side, or over each other
Side = Literal["left", "right", "top", "bottom"]

ROUND_KINDS = ("pie", "doughnut")
XY_KINDS = ("scatter", "bubble")


@record
class Data:
    """A run of values and the cells that they come from. A value is None where the file stores none."""

    reference: str = ""  # as written, from before any move; empty if the values were typed into the chart
    values: tuple[float | str | None, ...] = ()
    number_format: str = "General"
    computed: bool = False  # formulas give it, so it may change; only `with_cells` knows

    @property
    def numbers(self) -> list[float]:
        return [value for value in self.values if isinstance(value, float)]

    @property
    def text(self) -> str:
        """All the values as one phrase, as a series' name shows them."""
        shown = (f"{value:.15g}" if isinstance(value, float) else value for value in self.values)
        return " ".join(filter(None, shown))


@record
class TextLook:
    font: str | None = None  # None: the workbook's
    size: float = 10
    bold: bool = False
    colour: str = "000000"
    chosen: frozenset[str] = frozenset()  # of "font", "size" and "colour"


@record
class Title:
    text: str  # empty if it is automatic: Excel then shows a lone series' name, or "Chart Title"
    look: TextLook = TextLook()
    overlay: bool = False  # it lies over the plot
    chosen: frozenset[str] = frozenset()  # of "text", "overlay" and "place"


@record
class Legend:
    side: Side
    look: TextLook = TextLook()
    overlay: bool = False
    chosen: frozenset[str] = frozenset()  # of "side", "overlay", "place" and "entries"


@record
class Labels:
    """The data labels of a series."""

    shows: frozenset[str]  # of "value", "percent", "category", "series", "size" and "key"
    position: str = ""  # as the file has it, such as "outEnd" or "ctr"; empty for the kind's usual one
    number_format: str | None = None  # None: that of the values
    look: TextLook = TextLook()
    fill: str | None = None
    asked: frozenset[str] = frozenset()  # what `shows` would be, had a script not left switches out
    chosen: frozenset[str] = frozenset()  # of "position", and "points" if some have labels of their own


@record
class Series:
    kind: ChartKind  # differs from the plot's in a combination chart
    grouping: Grouping
    name: Data
    categories: Data  # the x values of a scatter chart; of several levels, only the lowest
    values: Data
    colour: str | None  # None: it has no fill and no line, like the spacer of a waterfall chart
    sizes: Data = Data()  # of bubbles
    point_colours: Mapping[int, str | None] = field(default_factory=dict)  # the points that differ, from 0
    varies: bool = False  # each point takes the next colour, as a pie's slices do
    line_width: float = 0  # in points; 0 where no line joins the points
    dashed: bool = False
    smooth: bool = False
    marker: str | None = None  # "circle", "square", "diamond" and so on
    labels: Labels | None = None
    trendline: bool = False
    secondary: bool = False  # it is drawn against the secondary axes
    chosen: frozenset[str] = frozenset()  # of "colour", "points", "varies" and "smooth"


@record
class Axis:
    role: Literal["category", "value"]  # a scatter chart's x axis counts as its category axis
    secondary: bool = False
    shown: bool = True
    title: Title | None = None
    number_format: str | None = None  # None: that of the cells
    linked_format: str | None = None  # what the cells had when it was saved, if it follows them
    minimum: float | None = None
    maximum: float | None = None
    log: bool = False
    reversed: bool = False
    dates: bool = False  # it spaces its categories by date
    labels: Literal["nextTo", "low", "high", "none"] = "nextTo"
    rotation: float | None = None  # of its labels, in degrees clockwise; None is automatic
    gridlines: str | None = None  # their colour
    line: str | None = None  # its own colour; None if it is not drawn
    look: TextLook = TextLook()
    chosen: frozenset[str] = frozenset()  # of "shown", "number_format", "gridlines" and "line"


@record
class Plot:
    kind: ChartKind  # that of the first series
    grouping: Grouping
    series: tuple[Series, ...]
    axes: tuple[Axis, ...] = ()  # in the file's order
    title: Title | None = None
    legend: Legend | None = None
    three_d: bool = False
    gap: float = 150  # between groups of bars, in percent of a bar's width
    hole: float = 50  # of a doughnut, in percent of its width
    background: str | None = "FFFFFF"  # None: the cells show through
    plot_fill: str | None = None
    border: str | None = None
    rounded: bool = False  # its border's corners
    pivot: bool = False  # it shows a pivot table
    accents: tuple[str, ...] = ()  # the automatic colours, in order
    chosen: frozenset[str] = frozenset()  # of "title", "layout", "gap", "background", "border", "rounded"

    @property
    def heading(self) -> str:
        """The title that Excel shows, or nothing."""
        if self.title is None:
            return ""
        return self.title.text or (self.series[0].name.text if len(self.series) == 1 else "")

    def axis(self, role: str, secondary: bool = False) -> Axis | None:
        return next((each for each in self.axes if (each.role, each.secondary) == (role, secondary)), None)
