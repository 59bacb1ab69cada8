"""What the author formatted in a table, and whether each mark is a signal or decoration."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import TypeAlias

import numpy as np

from ...core.colours import is_grey, is_marker_pen, to_hls
from ...xlsx.address import Area
from ...xlsx.styles.model import SIDES, WHITE, Edge, Look, Style
from ..content import Content, Row
from ..model import AuthorMarks, Component, SpecialRow, Table
from ..roles import house_look, is_exported, role_of, taking_off

Edges: TypeAlias = set[tuple[str, Edge]]  # each with its side

_RULED_SHARE = 0.3  # of the rows, from which their borders are a table's own rules
_COVERING_SHARE = 0.8  # the other rows have highlights of their own
_FEWEST_BANDS = 4  # fewer rows of one colour may alternate by chance
_COOL_HUES, _RED_WITHIN, _ALIKE_HUES = (0.5, 0.75), 0.04, 0.06  # shares of the colour wheel
_MOST_HIGHLIGHTS = 20
_SAMPLED_ROWS = 80


def author_marks(
    area: Area, header: Sequence[Row], body: Sequence[Row], special: Sequence[SpecialRow]
) -> AuthorMarks:
    special_numbers = {area.top + each.offset for each in special}
    finished = any(role_of(value.style) for row in (*header, *body[:_SAMPLED_ROWS]) for value in row.values)
    body = list(map(_without_house_look, body)) if finished else body
    ordinary = [row for row in body if row.number not in special_numbers][:_SAMPLED_ROWS]
    fills, rows = _covering_fills(ordinary), ordinary or header
    edges = Counter(edge for row in rows for edge in _edges(row))
    usual_edges = {edge for edge, count in edges.items() if count * 2 > len(rows)}
    by_number = {row.number: row for row in body}
    fonts = Counter(value.style.font[:2] for row in ordinary for value in row.values)
    verticals = Counter(value.style.vertical for row in ordinary for value in row.values)
    header_fill, header_text = _header_colours(header)
    rungs = [by_number[number] for number in sorted(special_numbers) if number in by_number]
    decoration = _decoration(ordinary, rungs, fills, header_fill, bool(header))
    highlights = (
        (row.number - area.top, value.column - area.left)
        for row in ordinary
        for value in row.values
        if value.style.is_coloured and value.style.fill not in decoration
    )
    return AuthorMarks(
        header_fill,
        header_text,
        ruled=sum(bool(_lines(_edges(row))) for row in rows) > len(rows) * _RULED_SHARE,
        grid=frozenset(edge for edge, count in edges.items() if count > max(len(rows) * _RULED_SHARE, 1)),
        is_underlined=bool(header) and any(side == "bottom" for side, _ in _edges(header[-1]) - usual_edges),
        hides_gridlines=sum(map(_hides_gridlines, rows)) * 2 > len(rows),
        ladder=any(
            _has_own_rung(row, by_number.get(row.number - 1), usual_edges, fills)
            for row in body
            if row.number in special_numbers
        ),
        body_fills=fills,
        decoration=decoration,
        finished=finished,
        font=next((font for font, count in fonts.most_common(1) if count * 2 > fonts.total()), None),
        vertical=next(
            (each for each in ("top", "center") if verticals[each] > verticals.total() * _COVERING_SHARE),
            None,
        ),
        highlights=tuple(islice(highlights, _MOST_HIGHLIGHTS)),
    )


def sparing_flags(content: Content, components: Sequence[Component]) -> list[Component]:
    """A fill that picks out cells in one table is a flag too where it covers the whole of another."""
    marked = [(each, each.table.marks) for each in components if each.table]
    places = [
        (block.area.top + down, block.area.left + across)
        for block, marks in marked
        for down, across in marks.highlights
    ]
    if not places or not any(marks.decoration for _, marks in marked):
        return list(components)
    flags = {content.styles[number].fill for number in content.sheet.styles_at(*np.array(places).T).tolist()}

    def spared(table: Table) -> Table:
        return replace(table, marks=replace(table.marks, decoration=table.marks.decoration - flags))

    return [replace(each, table=spared(each.table)) if each.table else each for each in components]


def _without_house_look(row: Row) -> Row:
    """The fills and lines of an earlier run are no marks, also in a cell with a named style of its own."""
    looks = {house_look(value.style) for value in row.values} - {Look()}
    values = row.values
    for look in looks:
        values = [each._replace(style=_without(look, each.style)) for each in values]
    return Row(row.number, values)


@lru_cache(maxsize=1024)
def _without(look: Look, style: Style) -> Style:
    return style.with_look(taking_off(look, style, style.font))


def _decoration(
    ordinary: Sequence[Row],
    rungs: Sequence[Row],
    covering: frozenset[str],
    header_fill: str | None,
    is_headed: bool,
) -> frozenset[str]:
    """Returns the fills that are only there for the look. A whole table, column or total can be flagged too.

    A fill is decoration if it keeps a rhythm, as bands and a ladder do, or covers all in a quiet colour.
    """
    rows, steps = Counter(map(_fill_of_whole, ordinary)), Counter(map(_fill_of_whole, rungs))
    labels = {row.first.style.fill for row in ordinary}
    rhythmic: set[str | None] = {
        fill for fill in covering if _FEWEST_BANDS <= rows[fill] < _COVERING_SHARE * len(ordinary)
    }
    rhythmic |= {fill for fill, count in steps.items() if count > 1 and not rows[fill]}
    whole = {*covering, *(fill for fill in steps if not rows[fill]), *(labels if len(labels) == 1 else ())}
    if len(ordinary) == 1 and not is_headed:  # A lone row has no others to be like.
        whole -= {value.style.fill for value in ordinary[0].values}
    quiet = {fill for fill in whole if fill and _is_quiet(fill, header_fill)}
    return frozenset(fill for fill in rhythmic | quiet if fill and fill != WHITE and not is_marker_pen(fill))


def _is_quiet(fill: str, header_fill: str | None) -> bool:
    """Greys, blues and the header's own hue warn of nothing, as the colours of a traffic light do."""
    hue = to_hls(fill)[0]
    if is_grey(fill) or _COOL_HUES[0] <= hue <= _COOL_HUES[1]:
        return True
    if not header_fill or is_grey(header_fill) or _apart(hue, 0) < _RED_WITHIN:
        return False
    return _apart(hue, to_hls(header_fill)[0]) < _ALIKE_HUES


def _apart(hue: float, other: float) -> float:
    return min(abs(hue - other), 1 - abs(hue - other))


def _header_colours(header: Sequence[Row]) -> tuple[str | None, str | None]:
    """The fill and the text colour, if half of some level is painted."""
    for row in reversed(header):
        painted = Counter(
            (value.style.fill, value.style.font.colour) for value in row.values if value.style.is_coloured
        )
        if painted.total() * 2 >= len(row.values) and (
            painted.total() > 1 or header[-1].columns == row.columns == {row.first.column}
        ):
            return painted.most_common(1)[0][0]
    return None, None


def _hides_gridlines(row: Row) -> bool:
    style = row.values[-1].style
    return style.fill == WHITE or any(edge and edge.colour == WHITE for edge in style.borders)


def _has_own_rung(row: Row, above: Row | None, usual_edges: Edges, fills: frozenset[str]) -> bool:
    """The row is painted, or has a line above or below it that ordinary rows lack."""
    is_painted = all(value.style.is_coloured and value.style.fill not in fills for value in row.values)
    is_under_a_line = above is not None and any(side == "bottom" for side, _ in _edges(above) - usual_edges)
    return is_painted or is_under_a_line or bool(_lines(_edges(row) - usual_edges))


def _edges(row: Row) -> Edges:
    borders = {
        value.style.borders
        for value in row.values
        if any(value.style.borders) and not is_exported(value.style)
    }
    return {(side, edge) for each in borders for side, edge in zip(SIDES, each, strict=True) if edge}


def _lines(edges: Edges) -> Edges:
    """Returns the horizontal edges."""
    return {(side, edge) for side, edge in edges if side in ("top", "bottom")}


def _covering_fills(rows: Sequence[Row]) -> frozenset[str]:
    """The colours that fill every row from end to end, or every other one. Other patterns mean something."""
    fills = [_fill_of_whole(row) for row in rows]
    found = set()
    for fill in set(filter(None, fills)):
        covers = None not in fills and fills.count(fill) >= _COVERING_SHARE * len(fills)
        bands = any(
            None not in own and own.count(fill) >= max(_COVERING_SHARE * len(own), 2) and fill not in others
            for own, others in ((fills[::2], fills[1::2]), (fills[1::2], fills[::2]))
        )
        if covers or bands:
            found.add(fill)
    return frozenset(found)


def _fill_of_whole(row: Row) -> str | None:
    ((fill, count),) = Counter(value.style.fill for value in row.values).most_common(1)
    return fill if fill != WHITE and count >= 0.7 * len(row.values) else None
