"""What a spreadsheet's window adds to the cells: headings, the lines of frozen panes, and marks for folds."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.geometry import Box
from ..xlsx.address import column_letters
from ..xlsx.styles.model import WHITE, Font
from . import svg
from .lettering import label, text_width
from .window import FOLD_PIXELS, Window

HEADING_HEIGHT = 20
_FONT = Font("Arial", 8, colour="555555")
_FOLD_FONT = Font("Arial", 9, italic=True, colour="374151")
_GROUND, _RULE, _FOLD_GROUND, _PANE_LINE = "F0F0F0", "C8C8C8", "E8ECF2", "7F7F7F"
_LEAST_LABELLED = 9  # pixels; a thinner row or column has no room for its name


def heading_width(last_row: int) -> int:
    return round(max(text_width(str(last_row), _FONT) + 10, 26))


def with_headings(window: Window) -> Box:
    """Returns the box of the cells and their headings together."""
    left, right = window.across(-heading_width(window.rows.numbers[-1]), window.frame.right)
    return Box(left, -HEADING_HEIGHT, right, window.frame.bottom)


def draw_edges(window: Window) -> str:
    """Draws the two lines between the headings and the cells, which a cell's own border may cover."""
    _, _, width, height = window.frame
    x = window.across(0, 0)[0] - 0.5
    return svg.element("path", d=svg.line(0, -0.5, width, -0.5) + svg.line(x, -1, x, height), stroke=_RULE)


def draw_headings(window: Window) -> Iterator[str]:
    """Draws the letters above the cells and the numbers beside them. The cells' corner is at (0, 0).

    They cover whatever sticks out of the cells, and stop a pixel short of them to leave the edges in sight.
    """
    _, _, width, height = window.frame
    left, right = window.across(-heading_width(window.rows.numbers[-1]), 0)
    inner, side_right = (left, right) if window.mirrored else (right, right - 1)
    yield svg.rectangle(Box(min(left, 0), -HEADING_HEIGHT, max(right, width), -1), fill=_GROUND)
    yield svg.rectangle(Box(left, -1, side_right, height), fill=_GROUND)
    rules = [svg.line(left, -0.5, side_right, -0.5), svg.line(inner - 0.5, -HEADING_HEIGHT, inner - 0.5, -1)]
    for number, start, end in zip(
        window.columns.numbers, window.columns.starts, window.columns.ends, strict=True
    ):
        (start, end), edge = window.across(start, end), window.across(end, end)[0] - 0.5
        rules.append(svg.line(edge, -HEADING_HEIGHT, edge, -1))
        if end - start >= text_width(letters := column_letters(number), _FONT):
            yield label(letters, Box(start, -HEADING_HEIGHT, end, 0), _FONT)
    for number, start, end in zip(window.rows.numbers, window.rows.starts, window.rows.ends, strict=True):
        rules.append(svg.line(left, end - 0.5, side_right, end - 0.5))
        if end - start >= _LEAST_LABELLED:
            yield label(str(number), Box(left, start, right, end), _FONT)
    yield svg.element("path", d="".join(rules), stroke=_RULE)


def pane_lines(window: Window, frozen: tuple[int, int]) -> Iterator[str]:
    _, _, width, height = window.frame
    if frozen[0]:
        y = window.rows.span(1, frozen[0])[1] - 0.5
        yield svg.element("path", d=svg.line(0, y, width, y), stroke=_PANE_LINE)
    if frozen[1]:
        end = window.columns.span(1, frozen[1])[1]
        x = window.across(end, end)[0] - 0.5
        yield svg.element("path", d=svg.line(x, 0, x, height), stroke=_PANE_LINE)


def fold_marks(window: Window) -> Iterator[str]:
    _, _, width, height = window.frame
    paint: dict[str, svg.Value] = {"fill": _FOLD_GROUND, "stroke": _PANE_LINE, "stroke_dasharray": "3 3"}
    for first, last, start in window.columns.folds:
        left, right = window.across(start, start + FOLD_PIXELS)
        words = f"Columns {column_letters(first)} to {column_letters(last)} are not drawn"
        level = Box.sized(left, -FOLD_PIXELS, text_width(words, _FOLD_FONT) + 20, FOLD_PIXELS)
        yield svg.rectangle(Box(left + 0.5, -1, right - 0.5, height + 1), **paint)
        yield svg.turned(label(words, level, _FOLD_FONT), 90, left, 0)
    for first, last, start in window.rows.folds:
        words = f"Rows {first:,} to {last:,} are not drawn"
        left, right = window.across(0, text_width(words, _FOLD_FONT) + 20)
        yield svg.rectangle(Box(-1, start + 0.5, width + 1, start + FOLD_PIXELS - 0.5), **paint)
        yield label(words, Box(left, start, right, start + FOLD_PIXELS), _FOLD_FONT)


def footnote(window: Window, words: str, whole: Box) -> Iterator[str]:
    """Sets a line under the cells, across the whole picture."""
    if words:
        strip = whole._replace(top=window.frame.bottom)
        yield svg.rectangle(strip, fill=WHITE)
        yield label(words, strip._replace(left=0, right=text_width(words, _FOLD_FONT) + 20), _FOLD_FONT)
