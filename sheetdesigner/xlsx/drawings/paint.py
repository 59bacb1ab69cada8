"""A chart's fills, and which of them are only some program's defaults."""

from __future__ import annotations

from typing import NamedTuple

from ..markup import Element, local_name
from ..styles.colours import ACCENTS, drawing_colour, theme_colours, tinted

FILLS = ("{*}noFill", "{*}solidFill", "{*}gradFill", "{*}pattFill", "{*}blipFill")
_OPAQUE = ("100000", "100%")
_UNKNOWN = "808080"  # stands for a picture, or a colour that cannot be read

# The colours that programs give to series, in order.
_OFFICE_PALETTES = [
    "4F81BD C0504D 9BBB59 8064A2 4BACC6 F79646".split(),  # Excel 2007, openpyxl and XlsxWriter
    "5B9BD5 ED7D31 A5A5A5 FFC000 4472C4 70AD47".split(),  # Excel 2013
    "4472C4 ED7D31 A5A5A5 FFC000 5B9BD5 70AD47".split(),  # Excel 2016
    "156082 E97132 196B24 0F9ED5 A02B93 4EA72E".split(),  # Excel 2023
]
_OTHER_PALETTES = [
    "004586 FF420E FFD320 579D1C 7E0021 83CAFF 314004 AECF00".split(),  # LibreOffice
    "4285F4 EA4335 FBBC04 34A853 FF6D01 46BDC6".split(),  # Google Sheets
    "3366CC DC3912 FF9900 109618 990099 0099C6".split(),  # Google Sheets until 2019
    "4874CB EE822F F2BA02 75BD42 30C0B4 E54C5E".split(),  # WPS
    "9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF".split(),  # Excel 2003's bars
    "000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF".split(),  # Excel 2003's lines
]
_DEFAULT_PALETTES = _OFFICE_PALETTES + _OTHER_PALETTES
# Past six series, Excel repeats the accents with these tints.
_LATER_ROUNDS = (0, -0.4, 0.2, -0.2, 0.4, -0.5, 0.3, -0.3, 0.5)


class Paint(NamedTuple):
    """A fill that the file states."""

    colour: str | None  # None: no fill. Of a gradient or a pattern, its first colour.
    themed: bool = False  # the colour is one of the workbook theme's
    plain: bool = True  # it is solid and opaque


class Scheme:
    """The colours of a workbook's theme. Without a theme, Excel uses Office's."""

    def __init__(self, theme: Element | None, spells_out: bool) -> None:
        """`spells_out` says that the file's program writes a theme's colours as RGB. Excel does not."""
        self._typed_defaults = _DEFAULT_PALETTES if spells_out else _OTHER_PALETTES
        self._palette = theme_colours(theme)
        self.accents = self._palette[ACCENTS]

    @property
    def is_default(self) -> bool:
        """Says whether it is the theme that the workbook was born with."""
        return any(self.accents == palette[:6] for palette in _DEFAULT_PALETTES)

    def automatic(self, place: int) -> str:
        """Returns the colour that Excel gives to the series or slice at this place, counted from 0."""
        turn, accent = divmod(place, len(self.accents))
        return tinted(self.accents[accent], _LATER_ROUNDS[turn % len(_LATER_ROUNDS)])

    def is_automatic(self, paint: Paint, place: int) -> bool:
        """Returns whether this is a program's default paint for the series or slice at this place."""
        if not paint.plain or paint.colour is None:
            return False
        if paint.themed:
            return paint.colour == self.automatic(place)
        return any(paint.colour == palette[place % len(palette)] for palette in self._typed_defaults)

    def paint(self, owner: Element | None) -> Paint | None:
        """Returns the fill that a shape's, a line's or a font's properties state. None: it is automatic."""
        fill = None if owner is None else next(owner.iterchildren(*FILLS), None)
        if fill is None:
            return None
        if local_name(fill) == "noFill":
            return Paint(None)
        opaque = all(each.get("val") in _OPAQUE for each in fill.iter("{*}alpha"))
        colour, themed = drawing_colour(fill, self._palette), fill.find(".//{*}schemeClr") is not None
        return Paint(colour or _UNKNOWN, themed, local_name(fill) == "solidFill" and opaque)
