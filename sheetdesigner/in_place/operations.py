"""The steps that carry out a plan in an open workbook. Ranges are A1 text and lengths are points."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from ..xlsx.drawings.chart_edit import AxisEdit, LegendEdit, TextEdit, TitleEdit
from ..xlsx.styles.model import Look


class UnsafeInPlaceError(Exception):
    """Raised where the open workbook might not end up like the written file. The message says why."""


@dataclass(frozen=True)
class Move:
    """Cuts cells, and pastes them onto others that are empty and that nothing refers to."""

    source: str
    target: str
    op: Literal["move"] = "move"


@dataclass(frozen=True)
class Format:
    """Gives the ranges everything in a look but its borders."""

    ranges: list[str]
    look: Look
    op: Literal["format"] = "format"


@dataclass(frozen=True)
class Border:
    """Rules one side of every cell in the ranges. `line` is the file format's name for it, or "none"."""

    ranges: list[str]
    side: str
    line: str
    colour: str
    op: Literal["border"] = "border"


@dataclass(frozen=True)
class Size:
    op: Literal["width", "height"]
    ranges: list[str]
    points: float


@dataclass(frozen=True)
class OnRanges:
    op: Literal[
        "merge",
        "fit_rows",
        "reset_widths",
        "hide_rows",
        "show_rows",
        "hide_columns",
        "show_columns",
        "add_filter",
        "freeze",
        "print_area",
        "repeat_rows",
        "repeat_columns",
        "break_above",
        "break_before",
    ]
    ranges: list[str]


@dataclass(frozen=True)
class OnSheet:
    op: Literal["remove_filter", "unfreeze", "hide_gridlines"]


@dataclass(frozen=True)
class Page:
    """The page set-up. What is None stays as it is."""

    paper: str | None = None
    orientation: str | None = None
    fit: tuple[int, int] | None = None  # the pages across and down; 0 is as many as it takes
    scale: int | None = None  # in percent
    margins: dict[str, float] | None = None  # in inches
    footer: tuple[str, str] | None = None  # its left and right sections
    op: Literal["page"] = "page"


@dataclass(frozen=True)
class Place:
    """Gives a drawing its box, which is measured from the corner of a cell."""

    op: Literal["place_chart", "place_shape"]
    name: str
    cell: str
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class LabelsStyle:
    shows: list[str] | None  # of "value", "percent", "category", "series" and "key"
    outside: bool  # They move outside the end of their slice or bar.
    fill: str | None
    look: TextEdit | None


@dataclass(frozen=True)
class SeriesStyle:
    name: str  # It is empty for a series that has none, which is then known by its place.
    fill: str | None
    line: str | None
    marker: str | None
    points: list[tuple[int, str]]  # each point's place from 0, and its fill
    varies: bool | None  # Each point takes a colour of its own.
    smooth: bool | None
    gap: float | None  # between bars, in percent of their width
    labels: LabelsStyle | None


@dataclass(frozen=True)
class AxisStyle:
    role: Literal["category", "value"]
    secondary: bool
    edit: AxisEdit


@dataclass(frozen=True)
class StyleChart:
    """A chart's new look. Colours are RRGGBB, what is None stays as it is, and every series is listed."""

    name: str
    title: TitleEdit | None
    legend: LegendEdit | None
    drop_title: bool
    drop_legend: bool
    series: list[SeriesStyle]
    axes: list[AxisStyle]
    background: str | None
    plot_fill: str | None
    border: str | None
    rounded: bool | None
    op: Literal["style_chart"] = "style_chart"


Operation = Annotated[
    Move | Format | Border | Size | OnRanges | OnSheet | Page | Place | StyleChart, Field(discriminator="op")
]


@dataclass(frozen=True)
class Gauge:
    """A column and its width before the design. Excel's width for it shows how wide its digits are."""

    column: str
    points: float


@dataclass(frozen=True)
class SheetOperations:
    name: str
    gauge: Gauge
    operations: list[Operation]


@dataclass(frozen=True)
class InPlace:
    sheets: list[SheetOperations]  # those that change; none if there is a refusal
    refusal: str | None = None
    volatile: bool = False  # some results change at each calculation, so they cannot be compared
    left_out: str | None = None  # what only the written file gets
