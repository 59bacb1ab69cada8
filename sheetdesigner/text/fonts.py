"""Character widths and line heights from shipped tables, so that no result depends on the installed fonts."""

from __future__ import annotations

import json
import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.geometry import PIXELS_PER_POINT

SHIPPED_FONTS = Path(__file__).parents[1] / "poster" / "text" / "inter"  # for a machine that has none

# The nearest table of widths for a font's name, and its scale. The first match wins.
_STAND_INS = (
    (r"calibri|carlito|aptos narrow|candara|corbel|gill sans", "calibri", 1.0),
    (r"aptos display", "arial", 0.94),
    (r"narrow|condensed", "arial", 0.85),
    (r"courier|mono|console", "courier", 1.0),
    (r"consolas", "courier", 0.92),
    # Excel draws these at 15 pixels for 11 points, which makes a digit 8 pixels wide.
    (
        r"[宋黑楷]体|仿宋|simsun|simhei|kaiti|fangsong|mingliu|細明體"
        r"|^(ms|ｍｓ) ?(gothic|mincho|ゴシック|明朝)|che$|체$",
        "halfwidth",
        1.025,
    ),
    (r"(ms|ｍｓ) ?(p|ｐ|ui)", "calibri", 1.025),
    (r"times|liberation serif|garamond", "times", 1.0),
    (r"cambria|caladea|constantia|palatino|antiqua", "cambria", 1.0),
    (r"verdana|dejavu|lucida|bookman|arial black|meiryo|メイリオ|montserrat", "verdana", 1.0),
    (r"century|georgia|comic|雅黑|yahei|jhenghei|正黑", "arial", 1.06),
    # These are within 5% of it.
    (r"arial|helvetica|liberation|aptos|segoe ui|yu gothic|游|malgun|맑은|dengxian|等线", "arial", 1.0),
    (r"", "arial", 1.0),
)
_EVEN_WIDTHS = {"courier": 0.6, "halfwidth": 0.5}  # These tables give every narrow character the same ems.
_BOLD_GROWTH = 1.08  # of those even widths

# Excel's row for one line, in ems: 20 pixels for Calibri 11, 25 for Yu Gothic 11. The first match wins.
USUAL_LINE_SPACING = 1.36
_LINE_SPACINGS = (
    (r"meiryo ui", 1.43),
    (r"yu (gothic|mincho)|游(ゴシック|明朝)|meiryo|メイリオ|mangal|latha|gautami", 1.7),
    (r"malgun|맑은|yahei|雅黑|segoe|nirmala|leelawadee|comic|arial black|arial unicode|noto|open sans", 1.5),
    (r"arial|helvetica|liberation|times|tahoma|verdana|(ms|ｍｓ) |simsun|宋体|dengxian|等线", 1.275),
    (r"", USUAL_LINE_SPACING),
)
# Indic and South-East Asian scripts stack marks above and below the line, in whichever font draws them.
TALL_SCRIPTS = re.compile("[\u0900-\u109f\u1780-\u17ff]")
TALL_SCRIPT_SPACING = 1.55

_ARABIC_LETTERS = range(0x0620, 0x06D4)
_JOINED_SHARE = 0.75  # An Arabic letter inside a word is narrower than the one alone that the table holds.
_UNLISTED_SYMBOL, _UNLISTED_LETTER = 0.9, 0.62  # ems
_RARE_IDEOGRAPH = 0x20000  # It stands for all later code points, which are nearly all ideographs.
_HAS_TWIN = re.compile("calibri$|cambria$|arial$|helvetica$|times|courier|liberation|carlito")


class Face(NamedTuple):
    """A table of character widths."""

    table: str
    bold: bool


@cache
def face_of(name: str, points: float, bold: bool) -> tuple[Face, float]:
    """Returns the face that stands for a font, and the pixels in its em."""
    table, scale = next(
        (table, scale) for names, table, scale in _STAND_INS if re.search(names, name.lower())
    )
    return Face(table, bold), points * PIXELS_PER_POINT * scale


def is_unfamiliar(name: str) -> bool:
    """Returns whether nothing is known of a font's widths."""
    return not any(re.search(names, name.lower()) for names, _, _ in _STAND_INS if names)


@cache
def line_pixels(name: str, points: float) -> float:
    """Returns the height of one line of text in a font."""
    spacing = next(spacing for names, spacing in _LINE_SPACINGS if re.search(names, name.lower()))
    return points * PIXELS_PER_POINT * spacing


def digit_pixels(name: str, points: float, bold: bool = False) -> float:
    face, em = face_of(name, points, bold)
    return _ems(face, ord("0")) * em


def substitute_for(name: str) -> str:
    """Returns a font as wide as the one that draws this font on a computer that lacks it.

    The classic fonts have twins of the same widths everywhere. Any other may give way to a wide one.
    """
    return name if _HAS_TWIN.match(name.lower()) else "Verdana"


def character_ems(face: Face, codes: Ints) -> Floats:
    """Returns the width of each of these code points."""
    known = _known_widths(face)
    widths = known.take(codes, mode="clip")
    if new := set(codes[widths < 0].clip(max=_RARE_IDEOGRAPH).tolist()):
        known[list(new)] = [_ems(face, code) for code in new]
        widths = known.take(codes, mode="clip")
    return widths


def _is_wide(code: int) -> bool:
    return unicodedata.east_asian_width(chr(code)) in "WF"


@cache
def _known_widths(face: Face) -> Floats:
    """Holds each code point's width, or -1 until it is first met."""
    return np.full(_RARE_IDEOGRAPH + 1, -1.0, np.float32)


@cache
def _tables() -> dict[str, dict[str, list[int]]]:
    tables: dict[str, dict[str, list[int]]] = json.loads(Path(__file__).with_name("widths.json").read_bytes())
    return tables


def _ems(face: Face, code: int) -> float:
    character = chr(code)
    if _is_wide(code):
        return 1.0  # Whichever font the cell names, one that has the glyph draws it.
    if of_script := _listed_ems(Face("scripts", face.bold), code):
        return of_script * (_JOINED_SHARE if code in _ARABIC_LETTERS else 1)
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if face.table == "halfwidth" and unicodedata.east_asian_width(character) == "A":
        return 1.0
    if face.table in _EVEN_WIDTHS:
        return _EVEN_WIDTHS[face.table] * (_BOLD_GROWTH if face.bold else 1)
    unlisted = _UNLISTED_SYMBOL if unicodedata.category(character).startswith("S") else _UNLISTED_LETTER
    return _listed_ems(face, max(code, ord(" "))) or unlisted


def _listed_ems(face: Face, code: int) -> float:
    for first, widths in _tables()[f"{face.table}:bold" if face.bold else face.table].items():
        if 0 <= (place := code - int(first)) < len(widths):
            return widths[place] / 1000
    return 0.0
