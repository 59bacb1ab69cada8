"""A style sheet's colours, which may be RGB, a slot of the theme or a place in the old palette."""

from __future__ import annotations

from ..markup import Element, local_name
from .model import BLACK, WHITE

_THEME_SLOTS = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_INDEXED = """000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 000000 FFFFFF FF0000 00FF00 0000FF
    FFFF00 FF00FF 00FFFF 800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF
    660066 FF8080 0066CC CCCCFF 000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC
    FFFF99 99CCFF FF99CC CC99FF FFCC99 3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966
    003300 333300 993300 993366 333399 333333""".split()


def theme_colours(theme: Element | None) -> list[str]:
    found = {} if theme is None else {local_name(slot): slot for slot in theme.iterfind("*/{*}clrScheme/*")}

    def colour(name: str) -> str:
        if not len(found.get(name, ())):
            return WHITE if name.startswith("lt") else BLACK
        return found[name][0].get("lastClr") or found[name][0].get("val", "")

    return list(map(colour, _THEME_SLOTS))


def read_colour(node: Element | None, palette: list[str]) -> str | None:
    if node is None:
        return None
    table, index = (palette, node.get("theme")) if "theme" in node.attrib else (_INDEXED, node.get("indexed"))
    code = node.get("rgb") or (table[int(index)] if index and 0 <= int(index) < len(table) else "")
    try:
        red, green, blue = bytes.fromhex(code[-6:])
    except ValueError:
        return None
    if tint := min(max(float(node.get("tint", 0)), -1), 1):
        red, green, blue = (round(c + (255 - c if tint > 0 else c) * tint) for c in (red, green, blue))
    return f"{red:02X}{green:02X}{blue:02X}"
