"""Sets runs of text in lines, with the same character widths that the columns are fitted by."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.geometry import PIXELS_PER_POINT, Box
from ..text.fonts import character_ems, face_of
from ..text.lines import MixedText, Span, broken
from ..xlsx.cells.strings import TextRun
from ..xlsx.styles.model import BLACK, Font
from . import svg
from .sight import CLEAR, Sight

LINE_SPACING = 1.3  # in ems
_DESCENT = 0.3  # of a line, in ems
_SCRIPT_SIZE, _SCRIPT_RISES = 0.66, {"superscript": "super", "subscript": "sub"}
# The fonts that have the widths of each table, for a viewer that lacks the workbook's own.
_STAND_INS = {
    "calibri": ("Calibri", "Carlito", "Arial", "Liberation Sans", "sans-serif"),
    "times": ("Times New Roman", "Liberation Serif", "serif"),
    "cambria": ("Cambria", "Caladea", "Times New Roman", "Liberation Serif", "serif"),
    "verdana": ("Verdana", "DejaVu Sans", "sans-serif"),
    "courier": ("Courier New", "Liberation Mono", "monospace"),
}
_SANS = ("Arial", "Liberation Sans", "Helvetica", "sans-serif")
_EAST_ASIAN = ("Microsoft YaHei", "Yu Gothic", "Hiragino Sans", "Malgun Gothic", "Noto Sans CJK SC")
# The widths of these characters are known: Latin, Greek, Cyrillic, punctuation and East Asian scripts.
_MEASURABLE = re.compile("[ -\u052f\u2000-\u20bf\u2e80-\ud7ff\uff00-\uffef]*")
_LOOSE_SPACE = re.compile("^ | $|(?<= ) ")
_CORE = 0.1, 0.5  # The ems above the baseline between which a letter must show to be read.
SHARES = {"left": 0, "center": 0.5, "right": 1}  # of the spare room, that lies to the left of a text
_ANCHORS = {"left": None, "center": "middle", "right": "end"}


class Line(NamedTuple):
    runs: list[TextRun]
    width: float
    em: float  # of its largest font


def families(name: str) -> list[str]:
    """Lists the font, and then the fonts that may stand in for it."""
    *stand_ins, generic = _STAND_INS.get(face_of(name, 1, False)[0].table, _SANS)
    return list(dict.fromkeys([name, *stand_ins, *_EAST_ASIAN, generic]))


def font_family(name: str) -> str:
    *named, generic = (re.sub(r"['\\]", "", each) for each in families(name))
    return ",".join([*(f"'{each}'" for each in named), generic])


def _letter_widths(text: str, font: Font) -> Floats:
    face, em = face_of(font.name, _size(font), font.bold)
    return character_ems(face, np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)) * em


@lru_cache(maxsize=2**14)
def text_width(text: str, font: Font) -> float:
    return float(_letter_widths(text, font).sum())


def one_line(runs: Sequence[TextRun], font: Font) -> Line:
    """`font` gives the height of a line that has no text."""
    kept = [TextRun(run.text.replace("\n", ""), run.font) for run in runs if run.text]
    em = max((run.font.size for run in kept), default=font.size) * PIXELS_PER_POINT
    return Line(kept, sum(text_width(*run) for run in kept), em)


def wrapped(runs: Sequence[TextRun], room: float) -> list[Line]:
    """Breaks the text into lines that are no wider than `room`."""
    text, font = "".join(run.text for run in runs), runs[0].font
    face, em = face_of(font.name, font.size, font.bold)
    if len(runs) > 1:
        faces = (face_of(run.font.name, _size(run.font), run.font.bold) for run in runs)
        spans = [Span(len(run.text), own, size / em, 0) for run, (own, size) in zip(runs, faces, strict=True)]
        text = MixedText.of(text, spans)
    lines, start = [], 0
    for words in broken(text, face, np.array([max(room, 1) / em])):
        start = text.index(words, start)
        lines.append(one_line(_between(runs, start, start + len(words)), font))
        start += len(words)
    return lines


def _between(runs: Sequence[TextRun], start: int, end: int) -> list[TextRun]:
    pieces = []
    for text, font in runs:
        pieces.append(TextRun(text[max(start, 0) : max(end, 0)], font))
        start, end = start - len(text), end - len(text)
    return pieces


def block_height(lines: Sequence[Line], spacing: float = LINE_SPACING) -> float:
    return sum(line.em for line in lines) * spacing


def is_right_to_left(text: str) -> bool:
    """Says whether its first letter is of a script that is written from right to left."""
    if text.isascii():
        return False
    ways = (way for way in map(unicodedata.bidirectional, text) if way in ("L", "R", "AL"))
    return next(ways, "L") != "L"


def set_lines(
    lines: Sequence[Line],
    room: Box,
    horizontal: str,
    top: float,
    spacing: float = LINE_SPACING,
    sight: Sight = CLEAR,
) -> str:
    """Sets the lines from `top` down, aligned between the sides of `room`. Unseen letters are left out."""
    x = room.left + room.width * SHARES[horizontal]
    drawn = []
    for line in lines:
        top += line.em * spacing
        if line.runs:
            baseline = round(top - line.em * (_DESCENT + (spacing - LINE_SPACING) / 2))
            left = x - line.width * SHARES[horizontal]
            core = Box(left, baseline - line.em * _CORE[1], left + line.width, baseline - line.em * _CORE[0])
            if sight is CLEAR or sight.shows_all_of(core):
                drawn.append(_text(line, x, baseline, horizontal))
            elif sight.shows_any_of(core):
                drawn += _stretches_in_sight(line, core, baseline, sight)
    return "".join(drawn)


def _stretches_in_sight(line: Line, core: Box, baseline: float, sight: Sight) -> Iterator[str]:
    text = "".join(run.text for run in line.runs)
    backwards, start = is_right_to_left(text), 0
    widths = np.concatenate([[0], *(_letter_widths(*run) for run in line.runs)]).cumsum()
    edges = (core.right - widths if backwards else core.left + widths).tolist()

    def is_seen(sides: tuple[float, float]) -> bool:
        return sight.shows_any_of(core._replace(left=min(sides), right=max(sides)))

    for seen, letters in groupby(map(is_seen, pairwise(edges))):
        end = start + len(list(letters))
        if seen and text[start:end].strip():
            part = one_line(_between(line.runs, start, end), line.runs[0].font)
            yield _text(part, edges[start], baseline, "right" if backwards else "left")
        start = end


def label(text: str, box: Box, font: Font, sight: Sight = CLEAR) -> str:
    """Sets a few words in the middle of a box."""
    lines = [one_line([TextRun(text, font)], font)]
    return set_lines(lines, box, "center", (box.top + box.bottom - block_height(lines)) / 2, sight=sight)


def _text(line: Line, x: float, baseline: float, horizontal: str) -> str:
    text = "".join(run.text for run in line.runs)
    place: dict[str, svg.Value] = {"x": x, "y": baseline, "text_anchor": _ANCHORS[horizontal]}
    start, end = ("\u202b", "\u202c") if is_right_to_left(text) else ("", "")
    if len(line.runs) > 1 or line.runs[0].font.has("vertAlign"):
        spans = (svg.element("tspan", _with_spaces(run.text), **_font(run.font)) for run in line.runs)
        return svg.element("text", start + "".join(spans) + end, **place)
    if len(text) > 1 and _MEASURABLE.fullmatch(text):
        # A viewer that lacks the font would otherwise show text as cut that fits in the spreadsheet.
        place |= {"textLength": line.width, "lengthAdjust": "spacingAndGlyphs"}
    return svg.element("text", start + _with_spaces(text) + end, **place, **_font(line.runs[0].font))


def _with_spaces(text: str) -> str:
    """A viewer drops ordinary spaces at the ends of a text and after other spaces."""
    return _LOOSE_SPACE.sub("\u00a0", svg.escaped(text))


def _size(font: Font) -> float:
    return font.size * (_SCRIPT_SIZE if font.has("vertAlign") else 1)


@cache
def _font(font: Font) -> dict[str, svg.Value]:
    lines = [line for trait, line in (("u", "underline"), ("strike", "line-through")) if font.has(trait)]
    return {
        "font_family": font_family(font.name),
        "font_size": _size(font) * PIXELS_PER_POINT,
        "font_weight": "bold" if font.bold else None,
        "font_style": "italic" if font.italic else None,
        "fill": None if font.colour == BLACK else font.colour,
        "text_decoration": " ".join(lines) or None,
        "baseline_shift": _SCRIPT_RISES.get(dict(font.traits).get("vertAlign", "")),
    }
