"""What the author formatted in a table, and whether each mark is a signal or decoration."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import TypeAlias

from ...core.colours import chroma, contrast
from ...xlsx.address import Area
from ...xlsx.styles.model import SIDES, WHITE, Edge, Style
from ..content import Row
from ..model import AuthorMarks, SpecialRow

Edges: TypeAlias = set[tuple[str, Edge]]  # each with its side

_MARKER_PEN = 0.85  # chroma
_INVISIBLE = 1.1  # contrast between a text and its ground
_RULED_SHARE = 0.3  # of the rows, from which their borders are a table's own rules
_COVERING_SHARE = 0.8  # the other rows have highlights of their own
_MOST_HIGHLIGHTS = 20
_SAMPLED_ROWS = 80


def is_exported(style: Style) -> bool:
    """Whether it is what pandas gives a header or an index: bold and boxed, centred at the top."""
    is_boxed = all(edge and edge.line == "thin" for edge in style.borders)
    is_plain = not (style.fill or style.font.italic or style.font.has("u")) and style.font.colour == "000000"
    return (
        style.font.bold and is_boxed and is_plain and (style.horizontal, style.vertical) == ("center", "top")
    )


def is_marker_pen(colour: str | None) -> bool:
    """Whether a fill is as vivid as a highlighter, and so marks something rather than decorating it."""
    return colour is not None and chroma(colour) >= _MARKER_PEN


def is_concealed(style: Style) -> bool:
    """Whether the author hid the cell's value by its colour or by the format `;;;`."""
    return contrast(style.font.colour, style.fill or WHITE) < _INVISIBLE or not style.number_format.strip(";")


def author_marks(
    area: Area, header: Sequence[Row], body: Sequence[Row], special: Sequence[SpecialRow]
) -> AuthorMarks:
    special_numbers = {area.top + each.offset for each in special}
    ordinary = [row for row in body if row.number not in special_numbers][:_SAMPLED_ROWS]
    fills, rows = _covering_fills(ordinary), ordinary or header
    edges = Counter(edge for row in rows for edge in _edges(row))
    usual_edges = {edge for edge, count in edges.items() if count * 2 > len(rows)}
    by_number = {row.number: row for row in body}
    fonts = Counter(value.style.font[:2] for row in ordinary for value in row.values)
    verticals = Counter(value.style.vertical for row in ordinary for value in row.values)
    highlights = (
        (row.number - area.top, value.column - area.left)
        for row in ordinary
        for value in row.values
        if value.style.is_coloured and value.style.fill not in fills
    )
    return AuthorMarks(
        *_header_colours(header),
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
        font=next((font for font, count in fonts.most_common(1) if count * 2 > fonts.total()), None),
        vertical=next(
            (each for each in ("top", "center") if verticals[each] > verticals.total() * _COVERING_SHARE),
            None,
        ),
        highlights=tuple(islice(highlights, _MOST_HIGHLIGHTS)),
    )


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
    """Those above and below."""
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
