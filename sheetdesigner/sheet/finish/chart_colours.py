"""Gives each series name one colour, throughout a workbook."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import dist
from typing import NamedTuple

from ...core.colours import BLACK, WHITE, contrast, full_palette, is_grey, mix, to_rgb
from ...core.house_style import DEFAULT_THEME, THEMES, HouseStyle
from ...xlsx.drawings.plot import ROUND_KINDS, Plot, Series
from ...xlsx.drawings.plot_cells import ranges
from ...xlsx.styles.model import Style
from ...xlsx.workbook import Workbook

Mark = tuple[int, int | None]  # a series' place, and a point's where each point has its own colour
Colours = dict[Mark, str]

_UNNAMED = "\0"  # starts the name of what has none, and goes by its place
_MOST_COLOURS = 32  # in one chart; more cannot be told apart anyway
_ALIKE = 75  # the distance in RGB under which two colours are mistaken for each other
_STRONG_FILL = 3  # a header's contrast with white, from which its colour can lead the palette
_PALE_GROUND = 1.5  # the most contrast with white of a background on which the palette still shows


class _Swatch(NamedTuple):
    """A series or a slice: something that a legend names and gives a colour."""

    mark: Mark
    name: str
    colour: str
    is_free: bool  # it may take another colour


def plan_colours(
    plots: Mapping[str, Plot], book: Workbook, theme: HouseStyle, restyle: bool
) -> dict[str, Colours]:
    """For each chart, the colours of the series and slices that are at a program's default."""
    palette = _palette(list(plots.values()), book, theme, restyle)
    charts = {part: _swatches(plot, book, restyle) for part, plot in plots.items()}
    authors: dict[str, str] = {}
    homes: dict[str, list[list[_Swatch]]] = {}  # for each name, the charts in which it gets a colour
    # A lone series can take any colour, so the charts with several choose first.
    for chart in sorted(charts.values(), key=lambda chart: len(chart) == 1):
        for each in chart:
            if each.is_free:
                homes.setdefault(each.name, []).append(chart)
            elif not each.name.startswith(_UNNAMED):
                authors.setdefault(each.name, each.colour)
    given: dict[str, str] = {}
    for name in sorted(homes, key=lambda name: name not in authors):
        others = [each for chart in homes[name] for each in chart if each.name != name]
        taken = {given.get(each.name, "") if each.is_free else each.colour for each in others} - {""}
        given[name] = (
            authors[name] if name in authors and authors[name] not in taken else _distinct(palette, taken)
        )
    return {
        part: {each.mark: given[each.name] for each in chart if each.is_free}
        for part, chart in charts.items()
    }


def is_on_pale_ground(plot: Plot) -> bool:
    """Whether ordinary colours show on the chart. Through a clear one, any fill of the cells may show."""
    grounds = filter(None, (plot.background or BLACK, plot.plot_fill))
    return all(contrast(ground, WHITE) <= _PALE_GROUND for ground in grounds)


def _marks(plot: Plot) -> Iterator[tuple[Mark, str | None]]:
    """Each thing that has a colour of its own, with that colour."""
    for place, series in enumerate(plot.series):
        if _has_slices(series):
            for point in range(min(len(series.values.values), _MOST_COLOURS)):
                yield (place, point), series.point_colours.get(point)
        else:
            yield (place, None), series.colour


def _has_slices(series: Series) -> bool:
    return series.varies and (series.kind in ROUND_KINDS or "varies" in series.chosen)


def _swatches(plot: Plot, book: Workbook, restyle: bool) -> list[_Swatch]:
    may_change = is_on_pale_ground(plot) and len(plot.series) <= _MOST_COLOURS
    may_change = may_change and (restyle or not _is_keyed_in_cells(plot, book))
    marks = [(mark, colour) for mark, colour in _marks(plot) if colour]
    names = [_name(plot.series[place], point) for (place, point), _ in marks]
    # Two of one name must still be told apart, but a doughnut's rings share their names.
    counts = Counter(
        (name, None if mark[1] is None else mark[0]) for name, (mark, _) in zip(names, marks, strict=True)
    )
    swatches = []
    for name, ((place, point), colour) in zip(names, marks, strict=True):
        if not name or counts[name, None if point is None else place] > 1:
            name = f"{_UNNAMED}{place if point is None else point}"
        swatches.append(
            _Swatch((place, point), name, colour, may_change and _is_free(plot.series[place], restyle))
        )
    return swatches


def _name(series: Series, point: int | None) -> str:
    labels = [series.name.text] if point is None else series.categories.values[point : point + 1]
    return "".join(str(label or "") for label in labels).strip().casefold()


def _is_free(series: Series, restyle: bool) -> bool:
    """A colour is decoration, but one point that stands out from the rest is a signal."""
    if _has_slices(series):
        colours = list(series.point_colours.values())
        is_plain = len(set(colours)) == len(colours) if restyle else not series.chosen & {"colour", "points"}
        return is_plain and len(series.values.values) <= _MOST_COLOURS and series.kind != "line"
    has_own_labels = series.labels and (
        "points" in series.labels.chosen or series.labels.look.colour == series.colour
    )
    return not ("points" in series.chosen or has_own_labels) and (restyle or "colour" not in series.chosen)


def _name_styles(series: Series, book: Workbook) -> list[Style]:
    """The format of the cell that names the series."""
    found = (sheet.cells.style[sheet.cells.within(area)[:1]] for sheet, area in ranges(series.name, book))
    return [book.styles[style] for styles in found for style in styles.tolist()]


def _is_keyed_in_cells(plot: Plot, book: Workbook) -> bool:
    """Whether the author coloured the cells that name the series to match them, as a key."""
    keyed = (
        any(series.colour in (style.fill, style.font.colour) for style in _name_styles(series, book))
        for series in plot.series
    )
    return sum(keyed) > 1


def _palette(plots: Sequence[Plot], book: Workbook, theme: HouseStyle, restyle: bool) -> list[str]:
    """Unless a house style was asked for, the colour of the author's own headers comes first."""
    palette = theme.palette
    if theme == THEMES[DEFAULT_THEME] and not restyle:
        styles = (style for plot in plots for each in plot.series for style in _name_styles(each, book))
        fills = Counter(style.fill for style in styles)
        fill = max(fills, key=fills.__getitem__, default=None)
        is_strong = fill and not is_grey(fill) and contrast(fill, WHITE) >= _STRONG_FILL
        if fill and is_strong and fill != theme.header_fill:
            palette = full_palette([fill])
    shades = ((WHITE, 0), (BLACK, 0.4), (WHITE, 0.55), (BLACK, 0.65))
    return [mix(colour, towards, share) for towards, share in shades for colour in palette]


def _distinct(palette: Sequence[str], taken: set[str]) -> str:
    """The first colour that is not taken, and if possible not like one of the author's either."""
    authors = [to_rgb(colour) for colour in taken - set(palette)]
    unused = [colour for colour in palette if colour not in taken]
    clear = (each for each in unused if all(dist(to_rgb(each), other) >= _ALIKE for other in authors))
    return next(clear, None) or next(iter(unused), palette[0])
