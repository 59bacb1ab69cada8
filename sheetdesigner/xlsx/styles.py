"""Cell formats, as far as fitting and theming need them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from lxml import etree

from .markup import Element, is_true, local_name

# Dates that follow the reader's locale are given in their widest common form.
BUILT_IN_FORMATS = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict(enumerate(['"$"#,##0_);("$"#,##0)'] * 2 + ['"$"#,##0.00_);("$"#,##0.00)'] * 2, 5)),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", "m/d/yyyy", "d-mmm-yy"], 9)),
    **dict(enumerate(["d-mmm", "mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss"], 16)),
    22: "m/d/yyyy h:mm",
    **dict.fromkeys([*range(27, 37), *range(50, 59)], 'yyyy"年"m"月"d"日"'),
    **dict.fromkeys([28, 29, 51, 53, 54, 56, 58], 'm"月"d"日"'),
    **dict.fromkeys([27, 36, 50, 52, 57], 'yyyy"年"m"月"'),
    **dict(enumerate(["#,##0_);(#,##0)"] * 2 + ["#,##0.00_);(#,##0.00)"] * 2, 37)),
    41: '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)',
    42: '_("$"* #,##0_);_("$"* (#,##0);_("$"* "-"_);_(@_)',
    43: '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)',
    44: '_("$"* #,##0.00_);_("$"* (#,##0.00);_("$"* "-"??_);_(@_)',
    **dict(enumerate(["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"], 45)),
}
_THEME_SLOTS = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_INDEXED = (
    "000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF "
    * 2
    + "800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF 660066 FF8080 "
    "0066CC CCCCFF 000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC FFFF99 "
    "99CCFF FF99CC CC99FF FFCC99 3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966 "
    "003300 333300 993300 993366 333399 333333"
).split()
SIDES = ("left", "right", "top", "bottom")


@dataclass(frozen=True)
class Look:
    """A change to a cell's format. What is None stays as it is; colours are RRGGBB."""

    bold: bool | None = None
    size: float | None = None
    colour: str | None = None
    fill: str | None = None
    rule_above: str | None = None  # a rule replaces all four borders
    rule_below: str | None = None
    horizontal: str | None = None
    vertical: str | None = None
    indent: int | None = None
    wrap: bool | None = None

    def changes(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}


class Font(NamedTuple):
    name: str = "Calibri"
    size: float = 11
    bold: bool = False
    italic: bool = False
    colour: str | None = None


@dataclass(frozen=True)
class Style:
    number_format: str = "General"
    font: Font = Font()  # noqa: RUF009 - a tuple
    fill: str | None = None
    borders: tuple[str | None, ...] = (None,) * 4  # the colour on each of SIDES
    horizontal: str = "general"
    vertical: str = "bottom"
    indent: int = 0
    wrap: bool = False
    shrink: bool = False
    rotated: bool = False
    unstyled: bool = True  # the Normal font, fill and border, or an exporter's bold header

    @property
    def visible(self) -> bool:
        """Whether an empty cell shows it."""
        return self.fill not in (None, "FFFFFF") or any(self.borders)

    def with_look(self, look: Look) -> Style:
        changes = look.changes()
        font = {name: changes.pop(name) for name in ("bold", "size", "colour") if name in changes}
        if rules := [changes.pop(name) for name in ("rule_above", "rule_below") if name in changes]:
            changes["borders"] = None, None, look.rule_above, look.rule_below
        if font or rules or look.fill:
            changes["unstyled"] = False
        return replace(self, font=self.font._replace(**font), **changes)  # type: ignore[arg-type]


def read_styles(root: Element | None, theme: Element | None) -> list[Style]:
    if root is None:
        return [Style()]
    palette = _theme_colours(theme)
    codes = BUILT_IN_FORMATS | {
        int(node.get("numFmtId", 0)): node.get("formatCode", "")
        for node in root.iterfind("{*}numFmts/{*}numFmt")
    }
    pools = {kind: root.findall(f"{{*}}{kind}s/*") for kind in ("font", "fill", "border")}

    def part(xf: Element, kind: str) -> Element | None:
        index = int(xf.get(kind + "Id", 0))
        return pools[kind][index] if 0 <= index < len(pools[kind]) else None

    font_of, fill_of, borders_of = (cache(lambda node, read=read: read(node, palette)) for read in _READERS)
    formats = root.findall("{*}cellXfs/{*}xf")
    normal = {kind: _spelled(part(formats[0], kind)) for kind in pools} if formats else {}
    is_normal = cache(lambda kind, node: _spelled(node) == normal[kind])
    styles = []
    for xf in formats:
        parts = [part(xf, kind) for kind in pools]
        font, fill, borders = font_of(parts[0]), fill_of(parts[1]), borders_of(parts[2])
        bare_header = (
            font[:4] == ("Calibri", 11, True, False) and font.colour in (None, "000000") and not fill
        )
        align = next((dict(node.items()) for node in xf.iterfind("{*}alignment")), {})
        horizontal, vertical = align.get("horizontal", "general"), align.get("vertical", "bottom")
        style = Style(
            codes.get(int(xf.get("numFmtId", 0))) or "General",
            *(font, fill, borders, horizontal, vertical),
            indent=int(align.get("indent", 0)),
            wrap=is_true(align.get("wrapText")) or horizontal in ("justify", "distributed"),
            shrink=is_true(align.get("shrinkToFit")),
            rotated=align.get("textRotation", "0") != "0",
            unstyled=bare_header or all(map(is_normal, pools, parts)),
        )
        styles.append(style)
    return styles or [Style()]


def _spelled(node: Element | None) -> bytes:
    return b"" if node is None else etree.tostring(node, with_tail=False)


def _theme_colours(theme: Element | None) -> list[str]:
    found = {} if theme is None else {local_name(slot): slot for slot in theme.iterfind("*/{*}clrScheme/*")}
    return [
        found[name][0].get("lastClr") or found[name][0].get("val", "")
        if len(found.get(name, ()))
        else "FFFFFF" * name.startswith("lt") or "000000"
        for name in _THEME_SLOTS
    ]


def _colour(node: Element | None, palette: list[str]) -> str | None:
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


def _font(node: Element | None, palette: list[str]) -> Font:
    if node is None:
        return Font()
    values = {local_name(each): each.get("val", "1") for each in node}
    size = float(values.get("sz", 11))
    emphasis = is_true(values.get("b")), is_true(values.get("i"))
    colour = _colour(node.find("{*}color"), palette)
    return Font(values.get("name", "Calibri"), size if 1 <= size <= 409 else 11, *emphasis, colour)


def _fill(node: Element | None, palette: list[str]) -> str | None:
    if node is None or not len(node) or node[0].get("patternType", "none" * (not len(node[0]))) == "none":
        return None
    return _colour(next(node.iter("{*}fgColor", "{*}color"), None), palette) or "FFFFFF"


def _borders(node: Element | None, palette: list[str]) -> tuple[str | None, ...]:
    sides = (None if node is None else node.find("{*}" + side) for side in SIDES)
    return tuple(
        None
        if side is None or side.get("style", "none") == "none"
        else _colour(side.find("{*}color"), palette) or "000000"
        for side in sides
    )


_READERS = _font, _fill, _borders
