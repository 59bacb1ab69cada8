"""What a chart plots and how it looks, as plain data. Colours are RRGGBB and font sizes are points.

A `chosen` field names the properties that the author set. All others are at some program's default.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...core.geometry import Box
from ...text.numbers import displayed, is_date

ChartKind = Literal[
    "column", "bar", "line", "area", "pie", "doughnut", "scatter", "bubble", "radar", "stock", "other"
]
Grouping = Literal["standard", "stacked", "percent"]  # standard: side by side, or over each other
Side = Literal["left", "right", "top", "bottom"]
Mark = tuple[int, int | None]  # a series' place, and a point's where each point has its own colour

ROUND_KINDS = ("pie", "doughnut")
XY_KINDS = ("scatter", "bubble")


@dataclass(frozen=True)
class Data:
    """A run of values and the cells that they come from. A value is None where the file stores none."""

    reference: str = ""  # as written, from before any move; empty if the values were typed into the chart
    values: tuple[float | str | None, ...] = ()
    number_format: str = "General"
    computed: bool = False  # formulas give it, so it may change; only `with_cells` knows
    concealed: bool = False  # the author concealed its cells; `with_cells` finds that out for names

    @property
    def numbers(self) -> list[float]:
        return [value for value in self.values if isinstance(value, float)]

    @property
    def are_dates(self) -> bool:
        """Says whether the values are dates or times, with no text among them."""
        has_text = any(isinstance(value, str) for value in self.values)
        return is_date(self.number_format) and bool(self.numbers) and not has_text

    @property
    def text(self) -> str:
        """All the values as one phrase, as a series' name shows them."""
        code = self.number_format
        shown = (displayed(each, code).strip() if isinstance(each, float) else each for each in self.values)
        return " ".join(filter(None, shown))


@dataclass(frozen=True)
class TextLook:
    font: str | None = None  # None: the workbook's
    size: float = 10
    bold: bool = False
    colour: str = "000000"
    ground: str | None = None  # the fill of the box that the text stands in
    has_key: bool = False  # some of its words have a colour of their own, as if they stood for a series
    chosen: frozenset[str] = frozenset()  # of "font", "size" and "colour"


@dataclass(frozen=True)
class Title:
    text: str  # empty if it is automatic: Excel then shows a lone series' name, or "Chart Title"
    look: TextLook = TextLook()
    overlay: bool = False  # it lies over the plot
    link: Data | None = None  # the cells that it shows
    chosen: frozenset[str] = frozenset()  # of "text", "overlay" and "place"
    box: Box | None = None  # where the author put it, in shares of the chart


@dataclass(frozen=True)
class Legend:
    side: Side
    look: TextLook = TextLook()
    overlay: bool = False
    deleted: frozenset[int] = frozenset()  # the places of the entries that the author took out
    chosen: frozenset[str] = frozenset()  # of "side", "overlay" and "place"
    box: Box | None = None  # where the author put it, in shares of the chart


@dataclass(frozen=True)
class Labels:
    """The data labels of a series, or that of one point."""

    shows: frozenset[str]  # of "value", "percent", "category", "series", "size" and "key"
    position: str = ""  # as the file has it, such as "outEnd" or "ctr"; empty for the kind's usual one
    number_format: str | None = None  # None: that of the values
    look: TextLook = TextLook()
    fill: str | None = None
    asked: frozenset[str] = frozenset()  # what `shows` would be, had a script not left switches out
    text: str = ""  # the author's words for one point, which replace all else
    chosen: frozenset[str] = frozenset()  # of "position"


class Stroke(NamedTuple):
    colour: str | None  # None: it is not drawn
    width: float
    dashed: bool


@dataclass(frozen=True)
class Trendline:
    kind: str  # as the file has it: "linear", "poly", "exp", "log", "power" or "movingAvg"
    stroke: Stroke
    name: str  # empty if it is automatic
    order: int  # of a polynomial
    period: int  # of a moving average
    reach: tuple[float, float]  # how far it goes on before the first point and after the last
    intercept: float | None
    shows_equation: bool
    shows_fit: bool  # its R²
    number_format: str


@dataclass(frozen=True)
class ErrorBars:
    direction: str  # "x" or "y"
    kind: str  # as the file has it: "fixedVal", "percentage", "stdDev", "stdErr" or "cust"
    amount: float
    sides: tuple[bool, bool]  # whether they reach below the value, and above it
    minus: Data  # the author's own lengths
    plus: Data
    stroke: Stroke
    has_caps: bool


@dataclass(frozen=True)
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
    point_labels: Mapping[int, Labels | None] = field(default_factory=dict)  # those that differ, from 0
    marker_size: float = 5
    outline: str | None = None  # the colour round its bars
    gap: float = 150  # between groups of bars, in percent of a bar's width
    overlap: float = 0  # of bars within a group, likewise
    trendlines: tuple[Trendline, ...] = ()
    error_bars: tuple[ErrorBars, ...] = ()
    secondary: bool = False  # it is drawn against the secondary axes
    chosen: frozenset[str] = frozenset()  # of "colour", "points", "varies" and "smooth"

    @property
    def trendline(self) -> bool:
        return bool(self.trendlines)


@dataclass(frozen=True)
class Axis:
    role: Literal["category", "value"]  # a scatter chart's x axis counts as its category axis
    secondary: bool = False
    shown: bool = True
    title: Title | None = None
    number_format: str | None = None  # None: that of the cells
    linked_format: str | None = None  # what the cells had when it was saved, if it follows them
    minimum: float | None = None
    maximum: float | None = None
    step: float | None = None  # between its labels; None is automatic
    step_period: str = "D"  # what the step of a date axis counts: "D", "M" or "Y"
    period: str = ""  # what one place on a date axis stands for, likewise; empty is automatic
    unit: float = 1  # its labels count in these, such as thousands
    names_unit: bool = False
    log: bool = False
    reversed: bool = False
    dates: bool = False  # it spaces its categories by date, with one place for each day
    detects_dates: bool = False  # it does so if its cells hold dates
    at_far_end: bool = False  # it crosses the other axis at that one's last category or highest value
    labels: Literal["nextTo", "low", "high", "none"] = "nextTo"
    rotation: float | None = None  # of its labels, in degrees clockwise; None is automatic
    gridlines: str | None = None  # their colour
    line: str | None = None  # its own colour; None if it is not drawn
    look: TextLook = TextLook()
    # These are among "shown", "number_format", "scale", "crossing", "gridlines" and "line".
    chosen: frozenset[str] = frozenset()


@dataclass(frozen=True)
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
    first_slice: float = 0  # where a pie starts, in degrees clockwise from the top
    spans_gaps: bool = False  # lines run on over empty cells
    box: Box | None = None  # where the author put the plot, in shares of the chart
    box_has_labels: bool = False  # that box holds the axes' labels too
    background: str | None = "FFFFFF"  # None: the cells show through
    plot_fill: str | None = None
    border: str | None = None
    rounded: bool = False  # its border's corners
    pivot: bool = False  # it shows a pivot table
    pivot_formats: Mapping[Mark, int] = field(default_factory=dict)  # the formats that a refresh keeps
    label_colours: frozenset[str] = frozenset()  # of its text boxes, its axes' texts and keys in its title
    remarks: str = ""  # the words of its text boxes
    accents: tuple[str, ...] = ()  # the automatic colours, in order
    # These are among "title", "layout", "gap", "background", "border", "rounded", and "marks" for arrows or
    # words drawn on it, under which its plot must not shift.
    chosen: frozenset[str] = frozenset()

    @property
    def heading(self) -> str:
        """Holds the title that Excel shows, or nothing."""
        if self.title is None:
            return ""
        return self.title.text or (self.series[0].name.text if len(self.series) == 1 else "")

    @property
    def has_date_axis(self) -> bool:
        """Says whether Excel spaces the categories by date."""
        axis, dates = self.axis("category"), self.series[0].categories
        if axis is None or self.kind not in ("column", "bar", "line", "area", "stock"):
            return False
        return bool(axis.dates and dates.numbers) or (axis.detects_dates and dates.are_dates)

    def axis(self, role: str, secondary: bool = False) -> Axis | None:
        return next((each for each in self.axes if (each.role, each.secondary) == (role, secondary)), None)
