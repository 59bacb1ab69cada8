"""Places each cell's text: aligned, wrapped, shrunk, turned, or running on over empty neighbours."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..core.geometry import PIXELS_PER_POINT, Box
from ..sheet.measure.cells import INDENT, SLIVER
from ..text.fonts import line_pixels
from ..text.lines import blank_last_lines
from ..xlsx.cells.strings import TextRun
from ..xlsx.cells.values import Kind
from ..xlsx.concealment import is_legible
from ..xlsx.styles.model import Font, Style
from . import svg
from .cells import Icon, Place, ShownCell, ShownCells
from .lettering import (
    LINE_SPACING,
    SHARES,
    Line,
    block_height,
    is_right_to_left,
    label,
    one_line,
    set_lines,
    wrapped,
)
from .sight import Sight
from .values import GAP, shown_runs
from .window import Window

_PADDING = 1.5  # on each side of the text
_ICON, _BUTTON = 16, 17  # their widths in pixels
_STACKED = 255  # This rotation stands each letter under the last.
_SQUEEZE = 0.86  # lines close up to this share of their height in a row that is only just tall enough

_BLOT = "9A9A9A"
_SIDES = {"left": "left", "fill": "left", "justify": "left", "right": "right"}


class CellText(NamedTuple):
    box: Box  # the room that the text takes
    markup: str
    runs_on: bool = False  # over empty neighbours, whose gridlines it hides
    words: str = ""  # as they show, or nothing for an icon or a button


@dataclass(frozen=True)
class TextSetter:
    window: Window
    palette: Sequence[str]
    date1904: bool
    shows_zeros: bool
    sight: Sight
    give: float  # A number this much too wide still fits in Excel, whose digits are whole pixels wide.

    def texts(self, cells: ShownCells) -> Iterator[tuple[Place, CellText]]:
        """Yields each cell's text, icon and filter button."""
        columns = self.window.columns.numbers[:: -1 if self.window.mirrored else 1]
        for number in self.window.rows.numbers:
            row = [cells[number, column] for column in columns]
            for place, cell in enumerate(row):
                address = number, columns[place]
                if self._shows_value(cell) and (text := self._text(row, place)) and text.markup:
                    yield address, text
                if not ((cell.icon or cell.has_button) and self.sight.shows_any_of(cell.box.grown(-1))):
                    continue
                if cell.icon:
                    yield address, _icon(cell.icon, cell.box)
                if cell.has_button:
                    yield address, _filter_button(cell.box, self.window.mirrored)

    def _shows_value(self, cell: ShownCell) -> bool:
        is_hidden_zero = cell.value == 0 and not self.shows_zeros
        return (cell.kind != Kind.EMPTY or cell.unknown) and not cell.hides_value and not is_hidden_zero

    def _text(self, row: Sequence[ShownCell], place: int) -> CellText | None:
        cell, style = row[place], row[place].style
        box = self.window.box(cell.merge) if cell.merge else _centred_across(row, place)
        room = Box(box.left + _PADDING + _ICON * bool(cell.icon), box.top, box.right - _PADDING, box.bottom)
        indent = style.indent * INDENT if style.horizontal in ("left", "right", "distributed") else 0
        adapts = style.shrink or style.rotation
        width = math.inf if adapts else room.width - indent
        runs = shown_runs(cell, width, self.give, self.palette, self.date1904)
        if not (runs := _visible(runs, style)):
            return None
        side = self._side(cell, runs[0].text)
        if side == "right":
            room = room._replace(right=room.right - indent - 1)
        elif side == "left":
            room = room._replace(left=room.left + indent + 0.5)
        lines = _lines(cell, runs, room)
        words = "" if cell.masked else "".join(run.text for run in runs).replace(GAP, " ")
        if style.rotation not in (0, _STACKED):
            return _turned_text(cell, lines, room, side, self.sight)._replace(words=words)
        spacing = _line_spacing(lines, style.font, room.height)
        taken = _taken_by(lines, spacing, room, side, style.vertical)
        may_run_on = cell.kind == Kind.TEXT and not (style.wrap or cell.merge or style.horizontal == "fill")
        limits = _open_stretch(row, place, taken, box) if may_run_on else box
        if min(limits.width, limits.height) < SLIVER:
            return None
        is_cut = taken.left < limits.left or taken.right > limits.right or taken.height > box.height + 2
        sight = self.sight.within(limits) if is_cut else self.sight
        if cell.masked:
            markup = _blots(lines, room, side, taken.top, spacing)
        elif GAP in runs[0].text:
            markup = _pushed_apart(runs[0], room, taken.top, spacing, sight)
        else:
            markup = set_lines(lines, room, side, taken.top, spacing, sight)
        markup = svg.clipped(markup, limits) if is_cut else markup
        seen = Box(max(taken.left, limits.left), box.top, min(taken.right, limits.right), box.bottom)
        return CellText(seen, markup, runs_on=limits != cell.box and not cell.merge, words=words)

    def _side(self, cell: ShownCell, text: str) -> str:
        style = cell.style
        if style.horizontal != "general":
            return _SIDES.get(style.horizontal, "center")
        if cell.kind == Kind.CONSTANT or style.rotation == _STACKED:
            return "center"
        if cell.kind == Kind.TEXT or style.number_format == "@":
            return "right" if is_right_to_left(text) or 90 <= style.rotation < 180 else "left"
        return "right"


def _visible(runs: list[TextRun], style: Style) -> list[TextRun]:
    """Text that nobody could read is left out, or it would be in the picture's source."""
    kept = [run if is_legible(run.font, style) else run._replace(text=" " * len(run.text)) for run in runs]
    return kept if any(run.text.strip(GAP + " \n") for run in kept) else []


def _lines(cell: ShownCell, runs: list[TextRun], room: Box) -> list[Line]:
    style = cell.style
    runs = [run._replace(text=run.text.replace(GAP, "")) if GAP in run.text else run for run in runs]
    if style.rotation == _STACKED:
        return [one_line([TextRun(letter, font)], font) for text, font in runs for letter in text]
    if style.wrap and cell.kind == Kind.TEXT:
        lines = wrapped(runs, room.height if style.rotation else room.width + 0.5)
        return lines + [one_line([], style.font)] * blank_last_lines(str(cell.value))
    line = one_line(runs, style.font)
    is_too_wide = line.width > room.width + _PADDING * (not style.shrink) > 0 and not style.rotation
    if is_too_wide and (style.shrink or cell.kind != Kind.TEXT) and room.width > 0:
        scale = room.width / line.width
        shrunk = [TextRun(text, font._replace(size=font.size * scale)) for text, font in runs]
        return [one_line(shrunk, style.font)]
    if style.horizontal == "fill" and line.width:
        repeated = runs[0].text * max(int(room.width / line.width), 1)
        return [one_line([TextRun(repeated, runs[0].font)], style.font)]
    return [line]


def _line_spacing(lines: Sequence[Line], font: Font, height: float) -> float:
    """Returns the font's own spacing in ems, or a little less if the lines then fit that height."""
    usual = line_pixels(font.name, 1) / PIXELS_PER_POINT
    return min(max(height / block_height(lines, 1), usual * _SQUEEZE), usual)


def _taken_by(lines: Sequence[Line], spacing: float, room: Box, side: str, vertical: str) -> Box:
    taken = _aligned(max(line.width for line in lines), block_height(lines, spacing), room, side, vertical)
    if len(lines) > 1 and taken.top < room.top and vertical == "center":
        return taken.shifted(0, room.top - taken.top)  # Excel shows the first lines of what overflows.
    return taken


def _aligned(width: float, height: float, room: Box, side: str, vertical: str) -> Box:
    across = SHARES[side]
    down = {"top": 0, "justify": 0, "bottom": 1}.get(vertical, 0.5)
    return Box.sized(
        room.left + (room.width - width) * across, room.top + (room.height - height) * down, width, height
    )


def _is_open(cell: ShownCell) -> bool:
    return not (cell.filled or cell.merge)


def _centred_across(row: Sequence[ShownCell], place: int) -> Box:
    """Returns the cell's box. With "centre across selection" it takes in the empty cells after it."""
    last = place
    while (
        row[place].style.horizontal == "centerContinuous"
        and last + 1 < len(row)
        and _is_open(row[last + 1])
        and row[last + 1].style.horizontal == "centerContinuous"
    ):
        last += 1
    return row[place].box._replace(right=row[last].box.right)


def _open_stretch(row: Sequence[ShownCell], place: int, text: Box, own: Box) -> Box:
    """Returns the cell's box, with as many empty neighbours as the text runs on over."""
    first = last = place
    while text.left < row[first].box.left and first > 0 and _is_open(row[first - 1]):
        first -= 1
    while text.right > row[last].box.right and last + 1 < len(row) and _is_open(row[last + 1]):
        last += 1
    return own._replace(left=min(row[first].box.left, own.left), right=max(row[last].box.right, own.right))


def _pushed_apart(run: TextRun, room: Box, top: float, spacing: float, sight: Sight) -> str:
    """Sets an accounting format's currency at the left of the cell, and its number at the right."""
    start, _, end = run.text.partition(GAP)
    halves = (start, "left"), (end.replace(GAP, ""), "right")
    return "".join(
        set_lines([one_line([TextRun(text, run.font)], run.font)], room, side, top, spacing, sight)
        for text, side in halves
        if text.strip()
    )


def _blots(lines: Sequence[Line], room: Box, side: str, top: float, spacing: float) -> str:
    drawn = []
    for line in lines:
        box = _aligned(
            line.width, line.em * 0.6, room._replace(top=top, bottom=top + line.em * spacing), side, "center"
        )
        drawn.append(svg.rectangle(box, fill=_BLOT))
        top += line.em * spacing
    return "".join(drawn)


def _turned_text(cell: ShownCell, lines: Sequence[Line], room: Box, side: str, sight: Sight) -> CellText:
    """The lines are set level about the middle of the room that they take, and then turned."""
    rotation = cell.style.rotation
    degrees = -rotation if rotation <= 90 else rotation - 90
    width, height = max(line.width for line in lines), block_height(lines)
    cosine, sine = math.cos(math.radians(degrees)), abs(math.sin(math.radians(degrees)))
    taken = _aligned(
        width * cosine + height * sine,
        width * sine + height * cosine,
        room.grown(-1),
        side,
        cell.style.vertical,
    )
    level = _aligned(width, height, taken, "center", "center")
    middle = (level.left + level.right) / 2, (level.top + level.bottom) / 2
    limits = Box(min(taken.left, room.left), room.top, max(taken.right, room.right), room.bottom)
    if cell.masked:
        markup = _blots(lines, level, "center", level.top, LINE_SPACING)
    else:
        seen = sight.within(limits).before_turn(degrees, *middle)
        markup = set_lines(lines, level, "center", level.top, sight=seen)
    markup = markup and svg.turned(markup, degrees, *middle)
    return CellText(limits, svg.clipped(markup, limits))


def _icon(icon: Icon, cell: Box) -> CellText:
    box = cell._replace(right=cell.left + _ICON + 2)
    return CellText(box, label(icon.sign, box, Font("DejaVu Sans", 10, colour=icon.colour)))


def _filter_button(cell: Box, mirrored: bool) -> CellText:
    left = cell.left + 1 if mirrored else cell.right - _BUTTON - 1
    box = Box.sized(left + 0.5, cell.bottom - _BUTTON - 1.5, _BUTTON - 1, _BUTTON - 1)
    arrow = svg.element(
        "path", d=f"M{svg.number(box.left + 4.5)} {svg.number(box.top + 6.5)}h7l-3.5 4z", fill="595959"
    )
    return CellText(box, svg.rectangle(box, fill="F7F7F7", stroke="ABABAB") + arrow)
