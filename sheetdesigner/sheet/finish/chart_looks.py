"""Decides, property by property, what a chart takes from the house style."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from ...core.colours import CHARCOAL, READABLE, WHITE, contrast, mix, readable_text
from ...core.house_style import HouseStyle
from ...xlsx.drawings.chart_edit import (
    AxisEdit,
    ChartEdit,
    LabelsEdit,
    LegendEdit,
    SeriesEdit,
    TextEdit,
    TitleEdit,
    edited,
)
from ...xlsx.drawings.plot import (
    ROUND_KINDS,
    XY_KINDS,
    Axis,
    Data,
    Labels,
    Mark,
    Plot,
    Series,
    Side,
    TextLook,
    Title,
)
from ...xlsx.drawings.plot_kinds import is_common
from ...xlsx.drawings.plot_size import TEXT_SIZE
from .chart_axes import bar_order, times_of_day
from .chart_colours import Colours, is_on_pale_ground
from .chart_keys import is_like
from .chart_numbers import axis_format
from .chart_titles import MissingLabels

Edit = TypeVar("Edit")

_TITLE_SIZE = 12  # points
_GAP = 70  # between groups of bars, in percent of a bar
_HISTOGRAM_GAP = 30  # Bars nearer than this were closed up to show a distribution.
_MOST_BELOW = 8  # entries of a legend; more read better in a column on the right
_OLD_PLOT_FILL = "C0C0C0"  # Excel 2003's
_LEGIBLE = 3  # the least contrast of a label with the slice that it stands on
_INSIDE = ("ctr", "inEnd", "inBase")


class ChartStyler:
    """Each edit names only what differs, so a finished chart gets none."""

    def __init__(self, plot: Plot, theme: HouseStyle, restyle: bool) -> None:
        self.plot, self.theme, self.restyle = plot, theme, restyle
        self.styles = is_common(plot)
        self.colours = self.styles and is_on_pale_ground(edited(plot, self.ground("")))

    def ground(self, part: str) -> ChartEdit:
        """Returns the edit of the background, on which all the other colours depend."""
        plot, clears = self.plot, self.styles and self.restyle
        is_old = self.styles and plot.plot_fill == _OLD_PLOT_FILL
        return ChartEdit(
            part,
            background=WHITE if clears and plot.background not in (None, WHITE) else None,
            plot_fill=WHITE if is_old or (clears and plot.plot_fill not in (None, WHITE)) else None,
        )

    def edit(self, part: str, colours: Colours, missing: MissingLabels) -> ChartEdit:
        plot = self.plot
        styled = enumerate(plot.series if self.styles else ())
        series = {n: self._series(each, n, colours, missing) for n, each in styled}
        mended = times_of_day(plot) | bar_order(plot)
        axes = {
            n: self._axis(each, mended.get(n, AxisEdit()), missing.axis_titles.get(n))
            for n, each in enumerate(plot.axes)
        }
        drops_legend = missing.legend_is_spare and self._may_drop_legend()
        return replace(
            self.ground(part),
            title=self._title(missing),
            drop_title=missing.title == "drop",
            legend=None if drops_legend else self._legend(),
            drop_legend=drops_legend,
            series={n: each for n, each in series.items() if each},
            axes={n: each for n, each in axes.items() if each},
            gap=self._gap(),
            border=self._line(plot.border, "border" in plot.chosen, self.theme.rule),
            rounded=False if plot.rounded and self.styles and self._is_free("rounded", plot) else None,
            pivot_formats={mark: kept for mark, kept in plot.pivot_formats.items() if _edits(series, mark)},
        )

    def with_axis_formats(self, edit: ChartEdit, format_of: Callable[[Data], str]) -> ChartEdit:
        """Adds number formats to an edit. `format_of` gives that of a series' cells."""
        axes = dict(edit.axes)
        for place, axis in enumerate(self.plot.axes):
            series = [each for each in self.plot.series if each.secondary == axis.secondary]
            if not (self.styles and series) or "number_format" in axis.chosen:
                continue
            if code := axis_format(axis, series, format_of):
                axes[place] = replace(axes.get(place, AxisEdit()), number_format=code)
        return replace(edit, axes=axes)

    def _is_free(self, name: str, owner: Plot | Axis | TextLook) -> bool:
        return self.restyle or name not in owner.chosen

    def _text(self, look: TextLook, size: float, colour: str, bold: bool | None = None) -> TextEdit | None:
        if not self.styles:
            return None
        resizes = self._is_free("size", look) and look.size > size and "marks" not in self.plot.chosen
        recolours = self._may_recolour(look)
        return _differing(
            look,
            TextEdit(
                font=self.theme.font if self._is_free("font", look) else None,
                size=size if resizes else None,
                bold=bold if resizes and recolours else None,
                colour=colour if recolours else None,
            ),
        )

    def _may_recolour(self, look: TextLook) -> bool:
        """Text on a box of the author's keeps its colour, and so does an axis in that of its series."""
        is_boxed = look.ground not in (None, WHITE)
        is_a_key = look.has_key or (
            look.colour in self.plot.label_colours
            and any(is_like(look.colour, each.colour) for each in self.plot.series)
        )
        return self.colours and self._is_free("colour", look) and not (is_boxed or is_a_key)

    def _line(self, colour: str | None, chosen: bool, wanted: str) -> str | None:
        """A line that is not drawn stays so."""
        return (
            wanted if self.colours and colour not in (None, wanted) and (self.restyle or not chosen) else None
        )

    def _title(self, missing: MissingLabels) -> TitleEdit | None:
        if missing.title == "add":
            return self._new_title(missing.link)
        title = self.plot.title if missing.title == "keep" else None
        return self._existing_title(title, _TITLE_SIZE, self.theme.accent, bold=True) if title else None

    def _new_title(self, link: Data | None) -> TitleEdit:
        """It keeps whatever the author chose for the placeholder that it replaces."""
        old = self.plot.title.look if self.plot.title else TextLook()
        ground = old.ground or self.plot.background or WHITE
        colour = self.theme.accent if self._may_recolour(old) else readable_text(ground)
        look = TextEdit(
            font=self.theme.font if self._is_free("font", old) else old.font,
            size=_TITLE_SIZE if self._is_free("size", old) else old.size,
            bold=True,
            colour=colour if self._is_free("colour", old) else old.colour,
        )
        return TitleEdit(link, overlay=False, look=look)

    def _existing_title(self, title: Title, size: float, colour: str, bold: bool) -> TitleEdit | None:
        overlay = None if "overlay" in title.chosen else False
        return _differing(title, TitleEdit(overlay=overlay, look=self._text(title.look, size, colour, bold)))

    def _may_drop_legend(self) -> bool:
        legend, series = self.plot.legend, self.plot.series[0]
        if not (legend and self.styles) or "marks" in self.plot.chosen:
            return False
        explains = (
            series.kind in ROUND_KINDS or series.trendline or (series.varies and "varies" in series.chosen)
        )
        return not explains and (self.restyle or "place" not in legend.chosen)

    def _legend(self) -> LegendEdit | None:
        plot, legend = self.plot, self.plot.legend
        if legend is None:
            return None
        entries = len(plot.series[0].values.values) if plot.series[0].varies else len(plot.series)
        crowded: Side = "right" if plot.kind in ROUND_KINDS else legend.side
        side: Side = "bottom" if entries <= _MOST_BELOW else crowded
        is_placed = "layout" in plot.chosen or "place" in legend.chosen
        moves = self.styles and not is_placed and (self.restyle or "side" not in legend.chosen)
        edit = LegendEdit(
            side=side if moves else None,
            overlay=None if "overlay" in legend.chosen else False,
            look=self._text(legend.look, TEXT_SIZE, self.theme.muted),
        )
        return _differing(legend, edit)

    def _axis(self, axis: Axis, mended: AxisEdit, link: Data | None) -> AxisEdit | None:
        # A second category axis only carries the second scale, and Excel itself hides it.
        wanted = not (axis.secondary and axis.role == "category")
        shown = axis.shown if "shown" in axis.chosen else wanted
        edit = replace(
            mended,
            shown=None if "shown" in axis.chosen else wanted,
            gridlines=self._line(axis.gridlines, "gridlines" in axis.chosen, self.theme.rule),
        )
        if shown:
            muted = self.theme.muted
            title = self._existing_title(axis.title, TEXT_SIZE, muted, bold=False) if axis.title else None
            if link and self.colours:
                title = TitleEdit(
                    link, overlay=False, look=TextEdit(self.theme.font, TEXT_SIZE, False, muted)
                )
            edit = replace(
                edit,
                labels="low" if self._has_labels_among_bars(axis) else None,
                line=self._line(axis.line, "line" in axis.chosen, mix(self.theme.rule, muted, 0.2)),
                look=self._text(axis.look, TEXT_SIZE, muted),
                title=title,
            )
        return None if edit == AxisEdit() else edit

    def _has_labels_among_bars(self, axis: Axis) -> bool:
        """Category labels stand at zero, where negative values run over them."""
        is_free = self.styles and axis.role == "category" and axis.labels == "nextTo" and not axis.secondary
        values = (each.values.numbers for each in self.plot.series if each.kind not in XY_KINDS)
        upright = not any(each.reversed for each in self.plot.axes if each.role == "value")
        return is_free and upright and any(min(numbers, default=0) < 0 for numbers in values)

    def _gap(self) -> float | None:
        plot = self.plot
        has_bars = self.styles and any(each.kind in ("column", "bar") for each in plot.series)
        is_free = self._is_free("gap", plot) and plot.gap >= _HISTOGRAM_GAP
        return _GAP if has_bars and is_free and plot.gap != _GAP else None

    def _series(
        self, series: Series, place: int, colours: Colours, missing: MissingLabels
    ) -> SeriesEdit | None:
        points = {
            point: colour
            for (owner, point), colour in colours.items()
            if owner == place and point is not None
        }
        colour = colours.get((place, None))
        edit = SeriesEdit(
            name=missing.names.get(place),
            colour=colour,
            point_colours=points or None,
            smooth=False if series.kind == "line" and "smooth" not in series.chosen else None,
        )
        edit = _differing(series, edit) or SeriesEdit()
        if series.kind not in ROUND_KINDS and "varies" not in series.chosen:
            edit = replace(edit, varies=False)
        labels = series.labels
        if missing.lacks_shares and edit.point_colours and "points" not in series.chosen:
            labels = Labels(frozenset(), asked=frozenset({"percent"}))  # A gauge has colours of its author's.
        if labels:
            edit = replace(edit, labels=self._labels(labels, series, edit))
        return None if edit == SeriesEdit() else edit

    def _labels(self, labels: Labels, series: Series, edit: SeriesEdit) -> LabelsEdit | None:
        """Labels that stand on a bar or a slice must read on its new colour."""
        result = LabelsEdit(shows=labels.asked or None)
        recoloured = edit.colour or edit.point_colours
        if recoloured and series.kind == "pie" and "position" not in labels.chosen and not labels.look.chosen:
            result = replace(result, position="outEnd")
        if not _is_inside(series, result.position or labels.position) or labels.fill:
            look = None if labels.fill else self._text(labels.look, TEXT_SIZE, self.theme.muted)
            result = replace(result, look=look)
        elif edit.point_colours and any(
            contrast(labels.look.colour, each) < _LEGIBLE for each in edit.point_colours.values()
        ):
            result = replace(result, fill=WHITE, look=TextEdit(self.theme.font, colour=CHARCOAL))
        elif edit.colour and contrast(labels.look.colour, edit.colour) < READABLE:
            result = replace(result, look=TextEdit(self.theme.font, colour=readable_text(edit.colour)))
        return _differing(labels, result)


def _edits(series: Mapping[int, SeriesEdit | None], mark: Mark) -> bool:
    """Says whether the edits change this series or point."""
    place, point = mark
    edit = series.get(place)
    return edit is not None and (point is None or point in (edit.point_colours or {}))


def _is_inside(series: Series, position: str) -> bool:
    if series.kind in ("column", "bar"):
        return position in _INSIDE or (not position and series.grouping != "standard")
    return series.kind in ("area", "doughnut") or (series.kind == "pie" and position != "outEnd")


def _differing(shown: object, edit: Edit) -> Edit | None:
    """Returns the edit without what is so already, or None if that is all of it."""
    changes: dict[str, Any] = {
        name: value
        for name, value in vars(edit).items()
        if value is not None and value != getattr(shown, name)
    }
    return type(edit)(**changes) if changes else None
