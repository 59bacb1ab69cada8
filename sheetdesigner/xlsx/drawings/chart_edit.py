"""A change to a chart's look, as plain data, and the plot that it leaves."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from .plot import Axis, Data, Labels, Mark, Plot, Series, Side, TextLook, Title

Shown = TypeVar("Shown")


@dataclass(frozen=True)
class TextEdit:
    """In every edit, what is None stays as it is. A field has the name of the one that it sets."""

    font: str | None = None
    size: float | None = None
    bold: bool | None = None
    colour: str | None = None


@dataclass(frozen=True)
class TitleEdit:
    link: Data | None = None  # cells from before any move, for a chart with no title or an automatic one
    overlay: bool | None = None
    look: TextEdit | None = None
    text: str | None = None  # the user's own words, which replace any


@dataclass(frozen=True)
class LegendEdit:
    side: Side | None = None
    overlay: bool | None = None
    look: TextEdit | None = None


@dataclass(frozen=True)
class LabelsEdit:
    shows: frozenset[str] | None = None
    position: Literal["outEnd"] | None = None
    fill: str | None = None
    look: TextEdit | None = None


@dataclass(frozen=True)
class SeriesEdit:
    colour: str | None = None  # of its bars, its area, or its line and markers
    point_colours: Mapping[int, str] | None = None  # of a pie's slices, which get a white outline
    varies: bool | None = None
    smooth: bool | None = None
    labels: LabelsEdit | None = None  # a series that has none gets them, if this says what they show
    name: Data | None = None  # cells from before any move, only for a series that has no name


@dataclass(frozen=True)
class AxisEdit:
    shown: bool | None = None
    number_format: str | None = None
    labels: Literal["low"] | None = None
    reversed: Literal[True] | None = None
    at_far_end: Literal[True] | None = None
    detects_dates: Literal[False] | None = None  # It becomes a text axis, with a place for each point.
    gridlines: str | None = None
    line: str | None = None
    look: TextEdit | None = None
    title: TitleEdit | None = None  # an axis that has none gets one, if this has a link


@dataclass(frozen=True)
class ChartEdit:
    part: str  # the chart's, as in `Drawing.chart`; it may be on a chart sheet or in a group of shapes
    title: TitleEdit | None = None
    legend: LegendEdit | None = None
    drop_legend: bool = False
    drop_title: bool = False
    series: Mapping[int, SeriesEdit] = field(default_factory=dict)  # by place in `Plot.series`
    axes: Mapping[int, AxisEdit] = field(default_factory=dict)  # by place in `Plot.axes`
    gap: float | None = None
    background: str | None = None
    plot_fill: str | None = None
    border: str | None = None
    rounded: bool | None = None
    pivot_formats: Mapping[Mark, int] = field(default_factory=dict)  # These get their series' edits too.
    description: str | None = None  # its alternative text


def edited(plot: Plot, edit: ChartEdit) -> Plot:
    """Returns the plot as it is once the edit has been written."""
    series = [_edited_series(each, edit.series.get(n)) for n, each in enumerate(plot.series)]
    axes = [_edited_axis(each, edit.axes.get(n)) for n, each in enumerate(plot.axes)]
    title = plot.title or (Title("", TextLook(size=18, bold=True)) if edit.title else None)
    if title and edit.title and edit.title.link:
        title = replace(title, text=edit.title.link.text)
    whole = {name: getattr(edit, name) for name in ("gap", "background", "plot_fill", "border", "rounded")}
    return replace(
        plot,
        series=tuple(
            each if each.varies or not old.varies else replace(each, point_colours={})
            for old, each in zip(plot.series, series, strict=True)
        ),
        axes=tuple(axes),
        title=None if edit.drop_title else _with(title, edit.title),
        legend=None if edit.drop_legend else _with(plot.legend, edit.legend),
        **{name: value for name, value in whole.items() if value is not None},
    )


def _edited_series(series: Series, edit: SeriesEdit | None) -> Series:
    if edit and edit.labels and not series.labels:
        series = replace(series, labels=Labels(frozenset()))
    return _with(series, edit)


def _edited_axis(axis: Axis, edit: AxisEdit | None) -> Axis:
    if edit and edit.title and edit.title.link:
        axis = replace(axis, title=Title(edit.title.link.text))
    return _with(axis, edit)


def _with(shown: Shown, edit: object) -> Shown:
    if shown is None or edit is None:
        return shown
    changes: dict[str, Any] = {}
    for name, value in vars(edit).items():
        if isinstance(value, TextEdit | TitleEdit | LabelsEdit):
            changes[name] = _with(getattr(shown, name), value)
        elif value is not None:
            changes[name] = value
    return replace(shown, **changes)  # type: ignore[type-var]
