"""Reads the style sheet."""

from __future__ import annotations

from functools import cache, partial

from lxml import etree

from .colours import read_colour, theme_colours
from .markup import Element, is_true, local_name
from .styles import SIDES, Font, Style

# Dates that follow the reader's locale are given in their widest common form.
_BUILT_IN_FORMATS = {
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


def read_styles(root: Element | None, theme: Element | None) -> list[Style]:
    if root is None:
        return [Style()]
    palette = theme_colours(theme)
    codes = _BUILT_IN_FORMATS | {
        int(node.get("numFmtId", 0)): node.get("formatCode", "")
        for node in root.iterfind("{*}numFmts/{*}numFmt")
    }
    pools = {kind: root.findall(f"{{*}}{kind}s/*") for kind in ("font", "fill", "border")}

    def part(xf: Element, kind: str) -> Element | None:
        index = int(xf.get(kind + "Id", 0))
        return pools[kind][index] if 0 <= index < len(pools[kind]) else None

    font_of = cache(partial(_font, palette=palette))
    fill_of = cache(partial(_fill, palette=palette))
    borders_of = cache(partial(_borders, palette=palette))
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


def _font(node: Element | None, palette: list[str]) -> Font:
    if node is None:
        return Font()
    values = {local_name(each): each.get("val", "1") for each in node}
    size = float(values.get("sz", 11))
    emphasis = is_true(values.get("b")), is_true(values.get("i"))
    colour = read_colour(node.find("{*}color"), palette)
    return Font(values.get("name", "Calibri"), size if 1 <= size <= 409 else 11, *emphasis, colour)


def _fill(node: Element | None, palette: list[str]) -> str | None:
    if node is None or not len(node) or node[0].get("patternType", "none" * (not len(node[0]))) == "none":
        return None
    return read_colour(next(node.iter("{*}fgColor", "{*}color"), None), palette) or "FFFFFF"


def _borders(node: Element | None, palette: list[str]) -> tuple[str | None, ...]:
    def colour(side: Element | None) -> str | None:
        if side is None or side.get("style", "none") == "none":
            return None
        return read_colour(side.find("{*}color"), palette) or "000000"

    return tuple(colour(None if node is None else node.find("{*}" + side)) for side in SIDES)
