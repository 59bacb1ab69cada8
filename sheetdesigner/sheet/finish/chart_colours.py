"""Gives each series name one colour, throughout a workbook."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...core.colours import BLACK, WHITE, contrast, difference, full_palette, is_grey, mix
from ...core.house_style import DEFAULT_THEME, THEMES, HouseStyle
from ...xlsx.drawings.plot import ROUND_KINDS, Mark, Plot, Series
from ...xlsx.drawings.plot_cells import ranges
from ...xlsx.styles.model import Style
from ...xlsx.workbook import Workbook
from .chart_keys import has_colour_key, is_like

Colours = dict[Mark, str]

_UNNAMED = "\0"  # starts the name of what has none, and goes by its place
_MOST_COLOURS = 32  # in one chart; more cannot be told apart anyway
# These are the perceived differences under which two colours are mistaken for each other.
_ALIKE, _ALIKE_IN_ONE_HUE = 0.12, 0.2
_SHADES = (BLACK, 0.4), (WHITE, 0.55), (BLACK, 0.65), (WHITE, 0.3)  # for when the palette runs out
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
    """Returns, for each chart, the colours of the series and slices that are at a program's default."""
    palette = _palette(list(plots.values()), book, theme, restyle)
    charts = {part: _swatches(part, plot, book, restyle) for part, plot in plots.items()}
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
        given[name] = _distinct([authors[name]] if name in authors else [], palette, taken)
    return {
        part: {each.mark: given[each.name] for each in chart if each.is_free}
        for part, chart in charts.items()
    }


def is_on_pale_ground(plot: Plot) -> bool:
    """Returns whether ordinary colours show on the chart.

    Through a clear one, any fill of the cells may show.
    """
    grounds = filter(None, (plot.background or BLACK, plot.plot_fill))
    return all(contrast(ground, WHITE) <= _PALE_GROUND for ground in grounds)


def _marks(plot: Plot) -> Iterator[tuple[Mark, str | None]]:
    """Yields each thing that has a colour of its own, with that colour."""
    for place, series in enumerate(plot.series):
        if _has_slices(series):
            for point in range(min(len(series.values.values), _MOST_COLOURS)):
                yield (place, point), series.point_colours.get(point)
        else:
            yield (place, None), series.colour


def _has_slices(series: Series) -> bool:
    return series.varies and (series.kind in ROUND_KINDS or "varies" in series.chosen)


def _swatches(part: str, plot: Plot, book: Workbook, restyle: bool) -> list[_Swatch]:
    marks = [(mark, colour) for mark, colour in _marks(plot) if colour]
    free = {place for place, each in enumerate(plot.series) if _is_free(each, restyle)}
    if plot.pivot:  # A refresh would undo any colour that has no place among the formats that it keeps.
        free -= {mark[0] for mark, _ in marks if mark not in plot.pivot_formats}
    may_change = is_on_pale_ground(plot) and len(plot.series) <= _MOST_COLOURS
    may_change = may_change and not has_colour_key(part, plot, {m: c for m, c in marks if m[0] in free}, book)
    names = [_name(plot.series[place], point) for (place, point), _ in marks]
    # Two of one name must still be told apart, but a doughnut's rings share their names.
    counts = Counter(
        (name, None if mark[1] is None else mark[0]) for name, (mark, _) in zip(names, marks, strict=True)
    )
    swatches = []
    for name, ((place, point), colour) in zip(names, marks, strict=True):
        if not name or counts[name, None if point is None else place] > 1:
            name = f"{_UNNAMED}{place if point is None else point}"
        swatches.append(_Swatch((place, point), name, colour, may_change and place in free))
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
    label_colour = series.labels.look.colour if series.labels else None
    has_own_labels = any(series.point_labels.values()) or is_like(label_colour, series.colour)
    return not ("points" in series.chosen or has_own_labels) and (restyle or "colour" not in series.chosen)


def _name_styles(series: Series, book: Workbook) -> list[Style]:
    """Returns the format of the cell that names the series."""
    found = (sheet.cells.style[sheet.cells.within(area)[:1]] for sheet, area in ranges(series.name, book))
    return [book.styles[style] for styles in found for style in styles.tolist()]


def _palette(plots: Sequence[Plot], book: Workbook, theme: HouseStyle, restyle: bool) -> Sequence[str]:
    """Unless a house style was asked for, the colour of the author's own headers comes first."""
    palette = theme.palette
    if theme == THEMES[DEFAULT_THEME] and not restyle:
        styles = (style for plot in plots for each in plot.series for style in _name_styles(each, book))
        fills = Counter(style.fill for style in styles)
        fill = max(fills, key=fills.__getitem__, default=None)
        is_strong = fill and not is_grey(fill) and contrast(fill, WHITE) >= _STRONG_FILL
        if fill and is_strong and fill != theme.header_fill:
            palette = full_palette([fill])
    return palette


def _distinct(wanted: Sequence[str], palette: Sequence[str], taken: set[str]) -> str:
    """Returns the first colour that is unlike those taken, or else the one that is least like them.

    A palette's own colours were chosen to go together, so they need not differ so much from each other.
    """

    def distance(colour: str) -> float:
        """Counts from the nearest colour that is taken. Under 1, the two are alike."""
        others = taken - set(palette) if colour in palette and colour not in taken else taken
        needs = ((other, _ALIKE_IN_ONE_HUE if is_like(colour, other) else _ALIKE) for other in others)
        return min((difference(colour, other) / need for other, need in needs), default=1)

    shades = [mix(colour, towards, share) for towards, share in _SHADES for colour in palette]
    colours = [*wanted, *palette, *shades]
    return next((each for each in colours if distance(each) >= 1), None) or max(colours, key=distance)
