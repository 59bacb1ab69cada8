"""Prepares a poster's fonts for a page and for a PDF."""

from __future__ import annotations

import io
import logging
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fontTools import subset
from fontTools.ttLib import TTFont

from .fonts import Face

_FAMILY_NAMES, _POSTSCRIPT_NAME = (1, 16, 21), 6  # ids in a font's table of names
_WINDOWS_ENGLISH = (3, 1, 0x409)  # a name's platform, encoding and language


class PdfFont(NamedTuple):
    family: str
    folder: TemporaryDirectory[str]  # It holds the file, and is deleted with this object.


@lru_cache(8)
def web_font(font_file: bytes, characters: str) -> bytes:
    """Returns the font as WOFF, with only the glyphs for these characters."""
    font, subsetter = _tables(io.BytesIO(font_file)), subset.Subsetter()
    subsetter.populate(text=characters)
    subsetter.subset(font)
    font.flavor, stream = "woff", io.BytesIO()
    font.save(stream)
    return stream.getvalue()


@lru_cache(8)
def pdf_font(face: Face) -> PdfFont:
    """Saves a face as a family of its own, so that no installed font can be picked in its place."""
    font = _tables(io.BytesIO(face.data) if face.data else face.font.path)
    if face.axes:
        from fontTools.varLib.instancer import instantiateVariableFont  # It is slow to import.

        font = instantiateVariableFont(font, face.axes)
    saved = PdfFont(f"poster{id(face)}", TemporaryDirectory(prefix="sheetdesigner-"))
    for record in font["name"].names:
        if record.nameID in _FAMILY_NAMES:
            record.string = saved.family
    if not font["name"].getDebugName(_POSTSCRIPT_NAME):  # A font without one is passed over.
        font["name"].setName(saved.family, _POSTSCRIPT_NAME, *_WINDOWS_ENGLISH)
    font.flavor = None
    font.save(Path(saved.folder.name, "font.otf"))
    return saved


def _tables(source: object) -> TTFont:
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # It warns of each table that it drops.
    return TTFont(source, fontNumber=0, recalcTimestamp=False, recalcBBoxes=False)
