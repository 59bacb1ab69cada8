"""Colours as RRGGBB. A file gives one as RGB, as a slot of the theme or as a place in the old palette."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.colours import from_hls, mix, to_hls
from ..markup import Element, local_name
from ..units import WHOLE_SHARE
from .model import BLACK, WHITE

_THEME_SLOTS = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_SLOT_ALIASES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
# Excel uses Office's own theme for a workbook that has none.
_OFFICE_THEME = "FFFFFF 000000 E7E6E6 44546A 4472C4 ED7D31 A5A5A5 FFC000 5B9BD5 70AD47 0563C1 954F72".split()
INDEXED = """000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 000000 FFFFFF FF0000 00FF00 0000FF
    FFFF00 FF00FF 00FFFF 800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF
    660066 FF8080 0066CC CCCCFF 000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC
    FFFF99 99CCFF FF99CC CC99FF FFCC99 3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966
    003300 333300 993300 993366 333399 333333""".split()
ACCENTS = slice(4, 10)  # Their places among the theme's colours.
_PRESETS = {"black": BLACK, "white": WHITE, "red": "FF0000", "green": "008000", "blue": "0000FF"}


def theme_colours(theme: Element | None) -> list[str]:
    """Returns the theme's twelve colours, in the order in which cells count them."""
    slots = {} if theme is None else {local_name(slot): slot for slot in theme.iterfind("*/{*}clrScheme/*")}
    return [
        drawing_colour(slots.get(name), _OFFICE_THEME) or usual
        for name, usual in zip(_THEME_SLOTS, _OFFICE_THEME, strict=True)
    ]


def workbook_colours(styles: Element, theme: Element | None) -> list[str]:
    """Returns the theme's colours, then the old palette.

    A workbook that began as .xls often has its own palette.
    """
    own = [node.get("rgb", "")[-6:] for node in styles.iterfind("{*}colors/{*}indexedColors/*")]
    return theme_colours(theme) + (own + INDEXED[len(own) :])[: len(INDEXED)]


def theme_spellings(styles: Element, palette: Sequence[str]) -> dict[str, dict[str, str]]:
    """Returns the attributes that give each accent of the theme, and each shade of one that a fill uses.

    Blacks and whites are left out, since another theme may swap them under a colour that stays.
    """
    accents = {str(slot) for slot in range(len(_THEME_SLOTS))[ACCENTS]}
    found = {palette[int(slot)]: {"theme": slot} for slot in sorted(accents, reverse=True)}
    for node in styles.iterfind("{*}fills/*/{*}patternFill/{*}fgColor"):
        if node.get("theme") in accents and (colour := read_colour(node, palette)):
            found.setdefault(colour, dict(node.items()))
    return {colour: spelling for colour, spelling in found.items() if colour not in (BLACK, WHITE)}


def read_colour(node: Element | None, palette: Sequence[str]) -> str | None:
    """Returns the colour of a font, fill or border. The automatic colour is None."""
    if node is None:
        return None
    slots, indexed = palette[: len(_THEME_SLOTS)], palette[len(_THEME_SLOTS) :] or INDEXED
    table, index = (slots, node.get("theme")) if "theme" in node.attrib else (indexed, node.get("indexed"))
    code = _valid(node.get("rgb") or (table[int(index)] if index and 0 <= int(index) < len(table) else ""))
    return code and tinted(code, float(node.get("tint", 0)))


def drawing_colour(fill: Element | None, palette: Sequence[str]) -> str | None:
    """Returns the first colour inside a DrawingML element, such as `solidFill`, `gradFill` or `fillRef`."""
    kinds = "{*}srgbClr", "{*}schemeClr", "{*}sysClr", "{*}prstClr"
    if fill is None or (node := next(fill.iter(*kinds), None)) is None:
        return None
    name = node.get("lastClr") or node.get("val", "")
    named = _PRESETS | {"window": WHITE, "windowText": BLACK} | dict(zip(_THEME_SLOTS, palette, strict=False))
    if not (colour := _valid(named.get(_SLOT_ALIASES.get(name, name), name))):
        return None
    shares = {local_name(each): _share(each.get("val", "")) for each in node}
    colour = _relit(colour, shares.get("lumMod", 1), shares.get("lumOff", 0))
    tint, shade = (min(max(shares.get(name, 1), 0), 1) for name in ("tint", "shade"))
    return mix(BLACK, mix(WHITE, colour, tint), shade)


def tinted(colour: str, tint: float) -> str:
    """Returns the same hue, lighter for a tint up to 1 and darker for one down to -1."""
    tint = min(max(tint, -1), 1)
    return _relit(colour, 1 - abs(tint), max(tint, 0))


def _relit(colour: str, factor: float, offset: float) -> str:
    if (factor, offset) == (1, 0):
        return colour
    hue, lightness, saturation = to_hls(colour)
    return from_hls(hue, min(max(lightness * factor + offset, 0), 1), saturation)


def _share(text: str) -> float:
    """A strict file writes 75% where an ordinary one writes 75000."""
    return float(text[:-1]) / 100 if text.endswith("%") else float(text or 0) / WHOLE_SHARE


def _valid(code: str) -> str | None:
    try:
        parts = bytes.fromhex(code[-6:])
    except ValueError:
        return None
    return parts.hex().upper() if len(parts) == 3 else None
