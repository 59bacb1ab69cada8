"""Shows a poster's variants side by side, each under its number."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, sqrt

from PIL import Image, ImageDraw

from .picture.photo import reduced
from .result import Poster
from .text.fonts import Typefaces

_LONGEST_SIDE = 640  # of each poster, in pixels
_GAP, _CAPTION = 24, 36  # pixels
_GROUND, _INK = "#e4e4e7", "#16181d"


def contact_sheet(posters: Sequence[Poster]) -> Image.Image:
    """Each size has rows of its own, so that like stands beside like."""
    rows: list[list[tuple[str, Image.Image]]] = []
    for size in dict.fromkeys(poster.image.size for poster in posters):
        tiles = [
            ("{variant}  {look}".format(**poster.report), reduced(poster.image, _LONGEST_SIDE))
            for poster in posters
            if poster.image.size == size
        ]
        across = len(tiles) if len(tiles) <= 3 or size[0] < size[1] else ceil(sqrt(len(tiles)))
        rows += [tiles[start : start + across] for start in range(0, len(tiles), across)]
    width = _GAP + max(sum(tile.width + _GAP for _, tile in row) for row in rows)
    sheet = Image.new("RGB", (width, _GAP + sum(_height(row[0][1]) for row in rows)), _GROUND)
    font, top = Typefaces().face_for("1", bold=False).at(0.6 * _CAPTION), _GAP
    for row in rows:
        for index, (caption, tile) in enumerate(row):
            left = _GAP + index * (tile.width + _GAP)
            ImageDraw.Draw(sheet).text((left, top), caption, _INK, font)
            sheet.paste(tile, (left, top + _CAPTION))
        top += _height(row[0][1])
    return sheet


def _height(tile: Image.Image) -> int:
    return _CAPTION + tile.height + _GAP
