"""Decides what the author concealed. Whatever fits, quotes or draws a cell asks here.

People conceal a value in a hidden sheet, in a hidden or squeezed row or column, under a cover, by its format,
or by a conditional format. Rules are not evaluated here, so a value that one could hide counts as concealed.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..core.arrays import Ints, Mask, distinct, groups
from ..core.colours import contrast
from ..core.geometry import PIXELS_PER_POINT
from ..text.numbers import displayed, is_general
from .address import LAST_COLUMN, Area
from .areas import Locator, as_array
from .cells.strings import RichText
from .cells.values import Kind
from .grid import Grid, Lines, Squeezed, Track, is_concealed, is_hidden
from .sheet import Sheet
from .styles.colours import INDEXED
from .styles.model import BLACK, WHITE, Font, Style
from .styles.rules import Rule

INVISIBLE_BELOW = 1.1  # The contrast between a text and its ground.
_TINY_FONT = 2  # points
_USUAL_FONT = 11  # A line in which text of this many points shows a character is not squeezed.
_HALF_A_CHARACTER, _CELL_MARGIN = 0.5, 3  # Ems, and pixels.
_ANY_TEXT = "\0"
_UNLIKE_NUMBERS = 1.2345, 45_790.6789, 8.7e12  # Any format of numbers, dates or times tells two apart.
_COLOUR_NAMES = "black white red green blue yellow magenta cyan".split()
# The colours that a number format can name.
FORMAT_COLOURS = dict(zip(_COLOUR_NAMES, INDEXED, strict=False)) | {
    f"color{n}": code for n, code in enumerate(INDEXED[8:], 1)
}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def concealed_cells(sheet: Sheet, styles: Sequence[Style], cells: Ints) -> Mask:
    """Returns which of these places in `sheet.cells` are concealed from someone who looks at the sheet."""
    concealed = squeezed_or_covered(sheet, styles, cells) | _hidden_by_format(sheet, styles, cells)
    for rule in sheet.rules:
        concealed |= could_hide(rule, sheet, styles, cells)
    return concealed


def concealed_places(sheet: Sheet, styles: Sequence[Style], area: Area) -> set[tuple[int, int]]:
    """Returns the row and the column of each concealed cell in a small range."""
    cells = sheet.cells.within(area)
    cells = cells[concealed_cells(sheet, styles, cells)]
    return set(zip(sheet.cells.row[cells].tolist(), sheet.cells.column[cells].tolist(), strict=True))


def hides_value(style: Style) -> bool:
    """Returns whether a format hides any value: by its colour, by a tiny font or by the code `;;;`."""
    is_blank = not style.number_format.replace('""', "").strip("; ")
    return is_blank or not is_legible(style.font, style)


def is_legible(font: Font, style: Style) -> bool:
    """Returns whether text in this font, such as one run's, can be seen on the format's fill."""
    return font.size > _TINY_FONT and not blends_in(font.colour, style)


def blends_in(colour: str, style: Style) -> bool:
    """Returns whether text of this colour cannot be seen on the format's fill."""
    return contrast(colour, style.fill or WHITE) < INVISIBLE_BELOW


def could_hide(rule: Rule, sheet: Sheet, styles: Sequence[Style], cells: Ints) -> Mask:
    """Returns which of these cells a conditional format would hide if it applied."""
    own, hidden = sheet.cells, np.zeros(len(cells), bool)
    reached = np.flatnonzero(Locator(rule.areas).find(own.row[cells], own.column[cells]) >= 0)
    reached = reached[_could_apply(rule, sheet, cells[reached])]
    looks = [rule.look]
    if rule.kind == "colorScale":
        looks = [replace(rule.look, fill=colour) for colour in rule.condition.colours]
    for number, part in groups(own.style[cells[reached]]):
        is_text = own.kind[cells[reached[part]]] == Kind.TEXT
        for ruled in {styles[number].with_look(look) for look in looks} - {styles[number]}:
            hidden[reached[part]] |= np.where(is_text, _hides_text(ruled), _hides_numbers(ruled))
    hidden[reached] |= not rule.condition.is_on("showValue", usually=True)
    return hidden


def squeezed_or_covered(sheet: Sheet, styles: Sequence[Style], cells: Ints) -> Mask:
    """Returns which of these cells are in hidden or squeezed lines, or under covers."""
    top, left, bottom, right = sheet.areas_of(cells).T
    columns, rows = open_grid(sheet)
    narrow: Mask = columns.spans(left, right) == 0
    if narrow.any():  # Text still runs on out of a thin column, though not out of a hidden one.
        is_thin = sheet.grid.columns.spans(left, right) > 0
        narrow &= ~(is_thin & _runs_on(sheet, styles, cells))
    concealed: Mask = narrow | (rows.spans(top, bottom) == 0)
    return concealed | covered(sheet, sheet.cells.source[cells])


def covered(sheet: Sheet, sources: Ints) -> Mask:
    """Returns which of the cells with these sources lie under a cover."""
    if not sheet.covers:
        return np.zeros(len(sources), bool)
    return np.isin(sources, np.concatenate([cover.sources for cover in sheet.covers]))


def open_grid(sheet: Sheet) -> Grid:
    """Returns the geometry in which a squeezed line, like a hidden one, takes no room."""

    def without_concealed(track: Track, lines: Lines) -> Track:
        concealed = lines.where(lambda line: is_concealed(line) and not is_hidden(line), len(track.sizes))
        concealed = concealed[: len(track.sizes)]
        return Track(np.where(concealed, 0, track.sizes), track.default) if concealed.any() else track

    return Grid(
        without_concealed(sheet.grid.columns, sheet.columns), without_concealed(sheet.grid.rows, sheet.rows)
    )


def with_concealment(sheet: Sheet, styles: Sequence[Style], palette: Sequence[str]) -> Sheet:
    """Returns a sheet that was just read, with its squeezed lines marked and its covers found."""
    sheet = replace(sheet, columns=_mark_squeezed(sheet, styles, 1), rows=_mark_squeezed(sheet, styles, 0))
    if not sheet.drawings:
        return sheet
    from .drawings.covers import find_covers  # Most sheets have no drawing, and are spared the import.

    return replace(sheet, covers=list(find_covers(sheet, styles, palette)))


def _mark_squeezed(sheet: Sheet, styles: Sequence[Style], axis: int) -> Lines:
    """Marks the rows (axis 0) or columns (axis 1) in which most values cannot show a single character.

    Its width alone does not tell such a column from an indent, whose labels run on, or from graph paper.
    """
    cells = sheet.cells
    lines, track, number = (
        (sheet.columns, sheet.grid.columns, cells.column)
        if axis
        else (sheet.rows, sheet.grid.rows, cells.row)
    )
    per_point, margin = PIXELS_PER_POINT * _HALF_A_CHARACTER, _CELL_MARGIN * axis
    thin = (track.sizes > 0) & (track.sizes < _USUAL_FONT * per_point + margin)
    if not thin.any():
        return lines
    inside = np.flatnonzero(np.append(thin, False).take(number, mode="clip") & cells.filled)
    boxes, points = sheet.areas_of(inside), np.array([style.font.size for style in styles])
    least = np.minimum(points[cells.style[inside]], _USUAL_FONT) * per_point + margin
    pinched = track.spans(boxes[:, axis], boxes[:, axis + 2]) < least
    if axis:
        pinched &= ~_runs_on(sheet, styles, inside)
    counts, pinched_counts = (np.bincount(number[inside], each) for each in (None, pinched))
    squeezed = np.flatnonzero((pinched_counts > 0) & (2 * pinched_counts >= counts))
    kinds = lines.padded(len(counts))
    kinds[squeezed] += len(lines.sets)
    return Lines([*lines.sets, *map(Squeezed, lines.sets)], kinds) if len(squeezed) else lines


def _runs_on(sheet: Sheet, styles: Sequence[Style], cells: Ints) -> Mask:
    """Returns which of these hold an unwrapped text with an empty cell on the side to which it flows."""
    own, style = sheet.cells, sheet.cells.style[cells]
    step = np.array([-1 if each.horizontal == "right" else 1 for each in styles])[style]
    beside = own.find(own.row[cells], np.clip(own.column[cells] + step, 1, LAST_COLUMN))
    flows: Mask = (own.kind[cells] == Kind.TEXT) & ~np.array([each.wrap for each in styles])[style]
    return flows & ~np.where(beside >= 0, own.filled[beside], False)


def _hidden_by_format(sheet: Sheet, styles: Sequence[Style], cells: Ints) -> Mask:
    """A table's style paints its header, so white text that has no fill of its own can be read there."""
    own, hidden = sheet.cells, np.zeros(len(cells), bool)
    headers = (each.area._replace(bottom=each.area.top) for each in sheet.tables if each.styled)
    in_header = Locator(as_array(headers)).find(own.row[cells], own.column[cells]) >= 0
    is_text = own.kind[cells] == Kind.TEXT
    for number, part in groups(own.style[cells] * 2 + in_header):
        style = styles[number // 2]
        if number % 2 and not style.fill and style.font.colour == WHITE:
            style = replace(style, fill=BLACK)
        hidden[part] = np.where(is_text[part], _hides_text(style), _hides_numbers(style))
    values = own.contents.values
    texts = values.text[own.source[cells]]
    rich = [number for number in distinct(texts).tolist() if isinstance(values.strings[number], RichText)]
    for place in np.flatnonzero(np.isin(texts, rich)).tolist():
        style = styles[own.style[cells[place]]]
        runs = values.strings[texts[place]].runs(style.font)
        hidden[place] |= any(run.text.strip() and not is_legible(run.font, style) for run in runs)
    return hidden


@lru_cache(maxsize=1024)
def _hides_text(style: Style) -> bool:
    """A format such as `;;;"***"` shows something else in place of any text."""
    code = style.number_format
    return _hides_everything(style) or not (is_general(code) or _ANY_TEXT in displayed(_ANY_TEXT, code))


@lru_cache(maxsize=1024)
def _hides_numbers(style: Style) -> bool:
    """A format such as `"***"` shows all numbers alike."""
    code = style.number_format
    return _hides_everything(style) or len({displayed(each, code) for each in _UNLIKE_NUMBERS}) == 1


def _hides_everything(style: Style) -> bool:
    tags = re.findall(r"\[(\w+)\]", style.number_format.partition(";")[0].lower().replace(" ", ""))
    return hides_value(style) or any(
        blends_in(FORMAT_COLOURS[tag], style) for tag in FORMAT_COLOURS.keys() & tags
    )


def _could_apply(rule: Rule, sheet: Sheet, cells: Ints) -> Mask:
    """People whiten zeros and errors all over a table, and such a rule leaves its other values in sight."""
    kind, formulas = sheet.cells.kind[cells], rule.condition.formulas
    could: Mask = np.ones(len(cells), bool)
    if rule.kind == "containsErrors":
        could = kind == Kind.CONSTANT
    elif rule.kind == "containsBlanks":
        could = kind == Kind.EMPTY
    elif rule.kind in ("colorScale", "dataBar", "iconSet"):
        could = kind == Kind.NUMBER
    elif rule.condition.settings.get("operator") == "equal" and formulas and _NUMBER.fullmatch(formulas[0]):
        could = (kind == Kind.NUMBER) & (sheet.cells.numbers(cells) == float(formulas[0]))
    return could | sheet.cells.unknown[cells]
