"""Takes a house style from a workbook: the header colours, font and chart colours that it really uses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..core.colours import (
    READABLE,
    READABLE_IF_LARGE,
    VISIBLE_ON_WHITE,
    WHITE,
    contrast,
    full_palette,
    is_grey,
    readable_text,
    style_from_colour,
)
from ..core.errors import InputError
from ..core.house_style import DEFAULT_THEME, THEMES, HouseStyle, Negatives
from ..xlsx.sheet import Sheet
from ..xlsx.styles.model import GENERAL, Style
from ..xlsx.styles.used_colours import chart_colours, table_colours, theme_accents
from ..xlsx.workbook import Workbook, read_workbook

_ROWS_SEARCHED = 200  # for headers, from the top of each sheet
_DIGIT_WIDTH = 7  # nothing is measured here, so any width will do
_VOTE = 100  # A Counter holds whole numbers, so a vote is counted in hundredths.
_MOST_VOTES, _VOTES_OF_A_TABLE = 5, 3  # for a wide row, and for a styled Excel table
_MARKER_PEN = "FFFF00"  # a row in this yellow is highlighted, and says nothing about the house's colours
Item = TypeVar("Item")


def style_like(data: bytes) -> HouseStyle:
    book = read_workbook(data, lambda _: _DIGIT_WIDTH)
    sheets = [sheet for sheet in book.sheets.values() if not sheet.hidden]
    used = _used_styles(book, sheets)
    series = _series_colours(book)
    header = _commonest(_header_votes(book, sheets))
    title = _title_colour(used)
    main = header[0] if header else title or next(iter(series or theme_accents(book)), None)
    if not main and not used:
        raise InputError("it is empty, so there is no look to take after; name a finished workbook")
    style = style_from_colour(main) if main else THEMES[DEFAULT_THEME]
    if header:
        fill, text = header
        if is_grey(fill) and (colour := title or next(iter(series), None)):
            style = style_from_colour(colour)
        readable = contrast(fill, text) >= READABLE_IF_LARGE
        style = replace(style, header_fill=fill, header_text=text if readable else readable_text(fill))
    if title and contrast(title, style.tint) >= READABLE:
        style = replace(style, accent=title)
    fonts: Counter[str] = Counter()
    for each, count in used.items():
        fonts[each.font.name] += count
    return replace(
        style,
        palette=full_palette(series) if series else style.palette,
        font=_commonest(fonts),
        negatives=_negatives(used),
    )


def _commonest(counts: Counter[Item]) -> Item | None:
    return next((item for item, _ in counts.most_common(1)), None)


def _used_styles(book: Workbook, sheets: list[Sheet]) -> Counter[Style]:
    """Says how many filled cells have each style."""
    used: Counter[Style] = Counter()
    for sheet in sheets:
        counts = np.bincount(sheet.cells.style[sheet.cells.filled])
        for index in np.flatnonzero(counts):
            used[book.styles[index]] += int(counts[index])
    return used


def _header_votes(book: Workbook, sheets: list[Sheet]) -> Counter[tuple[str, str]]:
    """Counts each pair of fill and text colour. Each heading has a vote, and the top rows weigh most."""
    votes: Counter[tuple[str, str]] = Counter()
    for sheet in sheets:
        for place, (colours, headings) in enumerate(_painted_headers(book, sheet), 1):
            votes[colours] += _VOTE * min(headings, _MOST_VOTES) // place**2
    for colour in table_colours(book):
        votes[colour, WHITE] += _VOTE * _VOTES_OF_A_TABLE
    return votes


def _painted_headers(book: Workbook, sheet: Sheet) -> Iterator[tuple[tuple[str, str], int]]:
    """Yields the colours and the number of headings of each row that is mostly in one fill, from the top."""
    cells = sheet.cells
    near_top = np.flatnonzero(cells.filled & (cells.row <= _ROWS_SEARCHED))
    for row in np.unique(cells.row[near_top]):
        styles = [book.styles[index] for index in cells.style[near_top[cells.row[near_top] == row]]]
        painted = Counter((each.fill or WHITE, each.font.colour) for each in styles if _is_heading(each))
        for colours, count in painted.most_common(1):
            if 2 * count >= len(styles):
                yield colours, count


def _is_heading(style: Style) -> bool:
    return style.is_coloured and style.fill != _MARKER_PEN


def _title_colour(used: Counter[Style]) -> str | None:
    """Returns the colour of the largest text on a plain ground, if it is larger than most and is not grey."""
    if not (usual := _commonest(used)):
        return None
    large = [each.font for each in used if each.font.size > usual.font.size + 1 and not each.is_coloured]
    largest = max(large, key=lambda font: font.size, default=None)
    return largest.colour if largest and not is_grey(largest.colour) else None


def _series_colours(book: Workbook) -> list[str]:
    """Returns the colour that most charts give their first series, then their second, and so on."""
    charts = [
        [colour for colour in chart if contrast(colour, WHITE) >= VISIBLE_ON_WHITE]
        for chart in chart_colours(book)
    ]
    places = range(max(map(len, charts), default=0))
    by_place = (Counter(chart[place] for chart in charts if place < len(chart)) for place in places)
    return list(dict.fromkeys(colour for counts in by_place for colour, _ in counts.most_common()))


def _negatives(used: Counter[Style]) -> Negatives:
    """Says how most of the formatted amounts show a negative number."""
    votes: Counter[Negatives] = Counter()
    for style, count in used.items():
        if style.number_format != GENERAL and "#,##0" in style.number_format:
            negative = "".join(style.number_format.lower().split(";")[1:2]).replace("_(", "")
            votes["parentheses" if "(" in negative else "red" if "[red]" in negative else "minus"] += count
    return _commonest(votes) or "minus"
