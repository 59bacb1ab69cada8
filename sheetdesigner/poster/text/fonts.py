"""Finds a font that has every character of a text."""

from __future__ import annotations

import io
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain

from PIL import ImageFont

from ...core.errors import InputError
from ...core.files import Source
from ...text.fonts import SHIPPED_FONTS
from ..picture.files import name_of, read_source

EM = 256  # the size at which text is measured
MAX_BYTES = 100 * 2**20
_BOLD_WEIGHT, _REGULAR_WEIGHT = 750, 450  # for a variable font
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
    """Holds one font in one weight."""

    def __init__(self, source: bytes | str, bold: bool = False) -> None:
        """`source` is a font file's bytes, or the file name of an installed font."""
        self.data = source if isinstance(source, bytes) else None
        self.font = ImageFont.truetype(io.BytesIO(source) if isinstance(source, bytes) else source, EM)
        self.family, self.style = (name or "" for name in self.font.getname())
        self.axes = _axis_values(self.font, source, _BOLD_WEIGHT if bold else _REGULAR_WEIGHT)
        self.weight = 700 if bold else 400  # how a page asks for an installed font
        self.font = self.at(EM)
        self.extents = [each / EM for each in self.font.getmetrics()]  # above and below the baseline, in ems
        self._probe = self.font.font_variant(size=32, layout_engine=ImageFont.Layout.BASIC)
        self._missing = self._glyph("\U0010ffff")

    def at(self, size: float) -> ImageFont.FreeTypeFont:
        font = self.font.font_variant(size=size)
        if self.axes:
            font.set_variation_by_axes(list(self.axes.values()))
        return font

    def lacks(self, text: str) -> list[str]:
        """Returns the characters that the font draws like the one that no font has."""
        drawn = (each for each in dict.fromkeys(text) if not _is_invisible(each))
        return [each for each in drawn if self._glyph(each) == self._missing]

    def _glyph(self, character: str) -> tuple[bytes, float]:
        return bytes(self._probe.getmask(character)), self._probe.getlength(character)


@dataclass(frozen=True)
class Typefaces:
    """Holds the fonts that the user chose. Where there is none, the default ones are tried."""

    bold: Face | None = None
    regular: Face | None = None
    only: bool = True  # whether a text that they cannot set is refused

    def face_for(self, text: str, bold: bool) -> Face:
        chosen = self.bold if bold else self.regular
        others = () if chosen and self.only else _default_faces(bold)
        gaps = []
        for face in chain([chosen] if chosen else [], others):
            gaps.append(face.lacks(text))
            if gaps[-1]:
                continue
            if is_right_to_left(text) and face.font.layout_engine != ImageFont.Layout.RAQM:
                raise InputError("Pillow needs the FriBiDi library to set right-to-left text; install it")
            return face
        missing = min(gaps, key=len)[0]
        named = f"{missing!r} (U+{ord(missing):04X} {unicodedata.name(missing, 'unnamed')})"
        cause = (
            f"the font {chosen.family} has no" if chosen else "no default font has the whole text with its"
        )
        raise InputError(f"{cause} glyph for {named}; choose a font that has it with --font")


def load_face(source: Source, bold: bool) -> Face:
    try:
        return Face(read_source(source, "font", MAX_BYTES), bold)
    except OSError as error:
        raise InputError(
            f"{name_of(source, 'font')} is damaged or not a TrueType or OpenType font"
        ) from error


def installed_family(name: str) -> Typefaces | None:
    """Returns the bold and regular faces of an installed font, such as "Arial"."""
    from matplotlib import font_manager  # it keeps a list of the installed fonts, and is slow to import

    upright = [
        entry
        for entry in font_manager.fontManager.ttflist
        if (entry.name.lower(), entry.style) == (name.lower(), "normal")
    ]
    if not upright:
        return None

    def nearest(weight: int) -> str:
        def misfit(entry: font_manager.FontEntry) -> tuple[bool, int, str]:
            own = font_manager.weight_dict.get(str(entry.weight)) or int(entry.weight)
            return entry.stretch != "normal", abs(own - weight), entry.fname

        return min(upright, key=misfit).fname

    return Typefaces(Face(nearest(700), bold=True), Face(nearest(400)), only=False)


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)


def _axis_values(font: ImageFont.FreeTypeFont, source: bytes | str, weight: int) -> dict[str, float]:
    """Fixes each axis of a variable font, so that the picture and the page use the same instance."""
    try:
        font.get_variation_axes()
    except OSError:  # it is not variable
        return {}
    from fontTools.ttLib import TTFont  # Pillow gives the axes' names, but CSS needs their tags

    with TTFont(io.BytesIO(source) if isinstance(source, bytes) else font.path, fontNumber=0) as tables:
        axes = tables["fvar"].axes
    wanted = {axis.axisTag: weight if axis.axisTag == "wght" else axis.defaultValue for axis in axes}
    return {axis.axisTag: min(max(wanted[axis.axisTag], axis.minValue), axis.maxValue) for axis in axes}


def _default_faces(bold: bool) -> Iterator[Face]:
    yield _shipped("InterDisplay-ExtraBold.otf" if bold else "Inter-Medium.otf")
    yield from filter(None, (_installed(names[not bold], bold) for names in _INSTALLED))


@cache
def _shipped(name: str) -> Face:
    return Face((SHIPPED_FONTS / name).read_bytes())


@cache
def _installed(name: str, bold: bool) -> Face | None:
    with suppress(OSError):
        return Face(name, bold)
    return None


def _is_invisible(character: str) -> bool:
    return character in " \n" or unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"
