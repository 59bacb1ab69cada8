"""What the author formatted in a table, and whether each mark is a signal or decoration."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...core.colours import contrast
from ...xlsx.address import Area
from ...xlsx.styles.model import WHITE, Edge, Style
from ..model import AuthorMarks, SpecialRow
from .content import Content, Row

_INVISIBLE = 1.1  # contrast between a text and its ground
_RULED_SHARE = 0.3  # of the rows, from which their borders are a table's own rules
_MOST_HIGHLIGHTS = 20
_SAMPLED_ROWS = 80


def is_exported(style: Style) -> bool:
    """Whether it is what pandas gives a header or an index: bold and boxed, centred at the top."""
    is_boxed = all(edge and edge.line == "thin" for edge in style.borders)
    is_plain = not (style.fill or style.font.italic or style.font.has("u")) and style.font.colour == "000000"
    return (
        style.font.bold and is_boxed and is_plain and (style.horizontal, style.vertical) == ("center", "top")
    )


def is_concealed(style: Style) -> bool:
    """Whether the author hid the cell's value by its colour or by the format `;;;`."""
    return contrast(style.font.colour, style.fill or WHITE) < _INVISIBLE or not style.number_format.strip(";")


def author_marks(
    content: Content, area: Area, header: Sequence[Row], body: Sequence[Row], special: Sequence[SpecialRow]
) -> AuthorMarks:
    special_numbers = {area.top + each.offset for each in special}
    ordinary = [row for row in body if row.number not in special_numbers][:_SAMPLED_ROWS]
    fills = _covering_fills(ordinary)
    fonts = Counter(value.style.font[:2] for row in ordinary for value in row.values)
    header_fill, header_text = _header_colours(header)
    is_ruled = (
        sum(bool(_edges(row)) for row in ordinary) > len(ordinary) * _RULED_SHARE
        if ordinary
        else any(map(_edges, header))
    )
    edges = Counter(edge for row in ordinary for edge in _edges(row))
    usual_edges = {edge for edge, count in edges.items() if count * 2 > len(ordinary)}
    return AuthorMarks(
        header_fill,
        header_text,
        ruled=is_ruled,
        ladder=any(_has_own_rung(row, usual_edges, fills) for row in body if row.number in special_numbers),
        body_fills=fills,
        font=next((font for font, count in fonts.most_common(1) if count * 2 > fonts.total()), None),
        highlights=tuple(
            (row.number - area.top, value.column - area.left)
            for row in ordinary
            for value in row.values
            if value.style.is_coloured and value.style.fill not in fills
        )[:_MOST_HIGHLIGHTS],
    )


def _header_colours(header: Sequence[Row]) -> tuple[str | None, str | None]:
    """The fill and the text colour, if half of some level is painted."""
    for row in reversed(header):
        painted = Counter(
            (value.style.fill, value.style.font.colour) for value in row.values if value.style.is_coloured
        )
        if painted.total() * 2 >= len(row.values) and (painted.total() > 1 or len(row.values) == 1):
            return painted.most_common(1)[0][0]
    return None, None


def _has_own_rung(row: Row, usual_edges: set[tuple[int, Edge]], fills: frozenset[str]) -> bool:
    """The row is painted, or has a line above or below it that ordinary rows lack."""
    is_painted = all(value.style.is_coloured and value.style.fill not in fills for value in row.values)
    return is_painted or bool(_edges(row) - usual_edges)


def _edges(row: Row) -> set[tuple[int, Edge]]:
    styles = {value.style for value in row.values if not is_exported(value.style)}
    return {(side, edge) for style in styles for side, edge in enumerate(style.borders[2:]) if edge}


def _covering_fills(rows: Sequence[Row]) -> frozenset[str]:
    """The colours that fill every row from end to end, or every other one."""
    fills = [_fill_of_whole(row) for row in rows]
    found = set()
    for fill in set(filter(None, fills)):
        places = [place for place, each in enumerate(fills) if each == fill]
        covers = len(places) >= 0.8 * len(rows)
        alternates = len(places) >= max(0.35 * len(rows), 2) and sum(
            place + 1 in places for place in places
        ) * 4 <= len(places)
        if covers or alternates:
            found.add(fill)
    return frozenset(found)


def _fill_of_whole(row: Row) -> str | None:
    ((fill, count),) = Counter(value.style.fill for value in row.values).most_common(1)
    return fill if fill != WHITE and count >= 0.7 * len(row.values) else None
