"""Gives each series name one colour, throughout a workbook."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import dist

from ...core.colours import BLACK, WHITE, contrast, full_palette, is_grey, mix, to_rgb
from ...core.house_style import DEFAULT_THEME, THEMES, HouseStyle
from ...xlsx.drawings.plot import ROUND_KINDS, Plot, Series
from ...xlsx.drawings.plot_cells import ranges
from ...xlsx.styles.model import Style
from ...xlsx.workbook import Workbook

Mark = tuple[int, int | None]  # a series' place, and a point's where each point has its own colour
Colours = dict[Mark, str]

_MOST_SLICES = 32  # that are given colours; more cannot be told apart anyway
_ALIKE = 60  # the distance in RGB under which two colours are mistaken for each other
_STRONG_FILL = 3  # a header's contrast with white, from which its colour can lead the palette
_PALE_GROUND = 1.5  # the most contrast with white of a background on which the palette still shows


def plan_colours(
    plots: Mapping[str, Plot], book: Workbook, theme: HouseStyle, restyle: bool
) -> dict[str, Colours]:
    """For each chart, the colours of the series and slices that are at a program's default."""
    palette = _palette(list(plots.values()), book, theme, restyle)
    free = {part: _free_marks(plot, book, restyle) for part, plot in plots.items()}
    marks = {part: dict(_marks(plot)) for part, plot in plots.items()}
    names = {part: {mark: _name(plot, mark) for mark in marks[part]} for part, plot in plots.items()}
    authors: dict[str, str] = {}
    for part in plots:
        for mark, colour in marks[part].items():
            if mark not in free[part] and colour and not names[part][mark].startswith("\0"):
                authors.setdefault(names[part][mark], colour)
    given: dict[str, str] = {}
    # A lone series can take any colour, so the charts with several choose first.
    for part in sorted(plots, key=lambda part: len(marks[part]) == 1):
        for name in (names[part][mark] for mark in free[part] if names[part][mark] not in given):
            beside = [
                colour
                for other in plots
                if name in names[other].values()
                for mark, own in marks[other].items()
                if (colour := given.get(names[other][mark]) if mark in free[other] else own)
                and names[other][mark] != name
            ]
            wanted = [authors[name]] if name in authors else []
            given[name] = _distinct([*wanted, *palette], beside)
    return {part: {mark: given[names[part][mark]] for mark in free[part]} for part in plots}


def is_on_pale_ground(plot: Plot) -> bool:
    """Whether ordinary colours show on the chart. Through a clear one, any fill of the cells may show."""
    grounds = filter(None, (plot.background or BLACK, plot.plot_fill))
    return all(contrast(ground, WHITE) <= _PALE_GROUND for ground in grounds)


def _marks(plot: Plot) -> Iterator[tuple[Mark, str | None]]:
    """Each thing that has a colour of its own, with that colour."""
    for place, series in enumerate(plot.series):
        if _has_slices(series):
            for point in range(min(len(series.values.values), _MOST_SLICES)):
                yield (place, point), series.point_colours.get(point)
        else:
            yield (place, None), series.colour


def _has_slices(series: Series) -> bool:
    return series.varies and (series.kind in ROUND_KINDS or "varies" in series.chosen)


def _name(plot: Plot, mark: Mark) -> str:
    """What the legend calls it. One without a name goes by its place, marked so as to match no name."""
    place, point = mark
    if point is None:
        return plot.series[place].name.text.strip().casefold() or f"\0{place}"
    labels = plot.series[place].categories.values
    label = str(labels[point] or "").strip() if point < len(labels) else ""
    return label.casefold() if label and labels.count(labels[point]) == 1 else f"\0{point}"


def _free_marks(plot: Plot, book: Workbook, restyle: bool) -> list[Mark]:
    if not is_on_pale_ground(plot) or (not restyle and _is_keyed_in_cells(plot, book)):
        return []
    return [mark for mark, colour in _marks(plot) if colour and _is_free(plot.series[mark[0]], restyle)]


def _is_free(series: Series, restyle: bool) -> bool:
    """A colour is decoration, but one point that stands out from the rest is a signal."""
    if _has_slices(series):
        colours = list(series.point_colours.values())
        is_plain = len(set(colours)) == len(colours) if restyle else not series.chosen & {"colour", "points"}
        return is_plain and len(series.values.values) <= _MOST_SLICES and series.kind != "line"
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


def _distinct(choices: Sequence[str], taken: Sequence[str]) -> str:
    """The first colour that is like none of those beside it, or at least is not one of them."""
    others = [to_rgb(colour) for colour in set(taken) - set(choices[1:])]
    unused = [colour for colour in choices if colour not in taken]
    clear = (each for each in unused if all(dist(to_rgb(each), other) >= _ALIKE for other in others))
    return next(clear, None) or next(iter(unused), choices[len(taken) % len(choices)])
