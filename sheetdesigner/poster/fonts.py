"""Finds a font that has every character of a text."""

from __future__ import annotations

import io
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from PIL import ImageFont

from ..core.errors import InputError
from ..core.files import Source
from .pictures import name_of, read_source

EM = 256  # the size at which text is measured
MAX_BYTES = 100 * 2**20
_SHIPPED = Path(__file__).with_name("inter")
# For the scripts that Inter lacks: (bold, regular) on Linux, Windows and macOS. Pillow finds them by name.
_INSTALLED = (
    ("NotoSansCJK-Bold.ttc", "NotoSansCJK-Regular.ttc"),
    ("msyhbd.ttc", "msyh.ttc"),
    ("YuGothB.ttc", "YuGothM.ttc"),
    ("malgunbd.ttf", "malgun.ttf"),
    ("Hiragino Sans GB.ttc",) * 2,
    ("AppleSDGothicNeo.ttc",) * 2,
    ("wqy-microhei.ttc",) * 2,
    ("DejaVuSans-Bold.ttf", "DejaVuSans.ttf"),
    ("arialbd.ttf", "arial.ttf"),
    ("Arial Unicode.ttf",) * 2,
)


class Face:
    def __init__(self, source: bytes | str) -> None:
        """From a font file's bytes, or the file name of an installed font."""
        self.data = source if isinstance(source, bytes) else None
        self.font = ImageFont.truetype(io.BytesIO(source) if isinstance(source, bytes) else source, EM)
        self.family, self.style = (name or "" for name in self.font.getname())
        ascent, descent = self.font.getmetrics()
        self.rise = (ascent - descent) / EM  # CSS puts the baseline half this far below the middle of a line
        self._probe = self.font.font_variant(size=32, layout_engine=ImageFont.Layout.BASIC)
        self._missing = self._glyph("\U0010ffff")

    def lacks(self, text: str) -> list[str]:
        """A character that a font lacks is drawn like the one that no font has."""
        drawn = (each for each in dict.fromkeys(text) if not _is_invisible(each))
        return [each for each in drawn if self._glyph(each) == self._missing]

    def _glyph(self, character: str) -> tuple[bytes, float]:
        return bytes(self._probe.getmask(character)), self._probe.getlength(character)


def load_face(source: Source) -> Face:
    try:
        return Face(read_source(source, "font", MAX_BYTES))
    except OSError as error:
        raise InputError(
            f"{name_of(source, 'font')} is damaged or not a TrueType or OpenType font"
        ) from error


def face_for(text: str, bold: bool, chosen: Face | None) -> Face:
    gaps = []
    for face in [chosen] if chosen else _default_faces(bold):
        gaps.append(face.lacks(text))
        if gaps[-1]:
            continue
        if is_right_to_left(text) and face.font.layout_engine != ImageFont.Layout.RAQM:
            raise InputError("Pillow needs the FriBiDi library to set right-to-left text; install it")
        return face
    missing = min(gaps, key=len)[0]
    named = f"{missing!r} (U+{ord(missing):04X} {unicodedata.name(missing, 'unnamed')})"
    cause = f"the font {chosen.family} has no" if chosen else "no default font has the whole text with its"
    raise InputError(f"{cause} glyph for {named}; choose a font that has it with --font")


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)


def _default_faces(bold: bool) -> Iterator[Face]:
    yield _shipped("InterDisplay-ExtraBold.otf" if bold else "Inter-Medium.otf")
    yield from filter(None, (_installed(names[not bold]) for names in _INSTALLED))


@cache
def _shipped(name: str) -> Face:
    return Face((_SHIPPED / name).read_bytes())


@cache
def _installed(name: str) -> Face | None:
    with suppress(OSError):
        return Face(name)
    return None


def _is_invisible(character: str) -> bool:
    return character in " \n" or unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"
