"""Character widths from shipped tables, so that no result depends on the fonts that are installed."""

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

_EVEN = {"courier": 0.6, "halfwidth": 0.5}  # ems, the same for every narrow character
# The nearest table for a font's name, and its scale. The first match wins.
_STAND_INS = (
    (r"calibri|carlito|aptos narrow|candara|corbel|gill sans", "calibri", 1.0),
    (r"narrow|condensed", "arial", 0.85),
    (r"courier|mono|console", "courier", 1.0),
    (r"consolas", "courier", 0.92),
    (
        r"[宋黑楷]体|仿宋|simsun|simhei|kaiti|fangsong|mingliu|細明體"
        r"|^(ms|ｍｓ) ?(gothic|mincho|ゴシック|明朝)|che$|체$",
        "halfwidth",
        1.0,
    ),
    (r"(ms|ｍｓ) ?(p|ｐ|ui)", "calibri", 1.0),
    (r"times|liberation serif|garamond", "times", 1.0),
    (r"cambria|caladea|constantia|palatino|antiqua", "cambria", 1.0),
    (r"verdana|dejavu|lucida|bookman|arial black|meiryo|メイリオ|montserrat", "verdana", 1.0),
    (r"century|georgia|comic|雅黑|yahei", "arial", 1.06),
    (r"", "arial", 1.0),
)

_CLASSIC = re.compile("calibri$|cambria$|arial$|helvetica$|times|courier|liberation|carlito")


class Face(NamedTuple):
    table: str
    bold: bool


@cache
def face_of(name: str, points: float, bold: bool) -> tuple[Face, float]:
    """The face that stands for a font, and the pixels in its em."""
    table, scale = next(
        (table, scale) for names, table, scale in _STAND_INS if re.search(names, name.lower())
    )
    return Face(table, bold), points * PIXELS_PER_POINT * scale


def digit_pixels(name: str, points: float, bold: bool = False) -> float:
    face, em = face_of(name, points, bold)
    return _ems(face, ord("0")) * em


def substitute_for(name: str) -> str:
    """What draws a font where it is missing. The classic ones have twins of the same widths everywhere."""
    return name if _CLASSIC.match(name.lower()) else "Verdana"


def character_ems(face: Face, codes: Ints) -> Floats:
    known = _known(face)
    for code in set(codes[known[codes] == 0].tolist()):
        known[code] = _ems(face, code) + 1
    return known[codes] - 1


def is_wide(code: int) -> bool:
    return unicodedata.east_asian_width(chr(code)) in "WF"


@cache
def _known(face: Face) -> Floats:
    """Each code point's width plus one, filled in as it is met."""
    return np.zeros(0x110000)


@cache
def _tables() -> dict[str, dict[str, list[int]]]:
    tables: dict[str, dict[str, list[int]]] = json.loads(Path(__file__).with_name("widths.json").read_bytes())
    return tables


def _ems(face: Face, code: int) -> float:
    if is_wide(code):
        return 1.0  # whatever font the cell names, one that has the glyph draws it
    if unicodedata.category(chr(code)) in ("Mn", "Me", "Cf"):
        return 0.0
    if face.table in _EVEN:
        full = face.table == "halfwidth" and unicodedata.east_asian_width(chr(code)) == "A"
        return 1.0 if full else _EVEN[face.table] * (1.08 if face.bold else 1)
    for first, widths in _tables()[f"{face.table}:bold" if face.bold else face.table].items():
        if 0 <= (place := max(code, 32) - int(first)) < len(widths) and widths[place]:
            return widths[place] / 1000
    return 0.9 if unicodedata.category(chr(code)).startswith("S") else 0.62
