"""Reads the style sheet."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from ...core.colours import mix
from ..markup import Element, is_true, local_name
from .colours import read_colour, workbook_colours
from .model import BLACK, NO_BORDERS, SIDES, WHITE, Borders, CellStyle, Edge, Font, Look, Pattern, Style

# Dates that follow the reader's locale are given in their widest common form.
_BUILT_IN_FORMATS = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict(enumerate(['"$"#,##0_);("$"#,##0)', '"$"#,##0_);[Red]("$"#,##0)'], 5)),
    **dict(enumerate(['"$"#,##0.00_);("$"#,##0.00)', '"$"#,##0.00_);[Red]("$"#,##0.00)'], 7)),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", "m/d/yyyy", "d-mmm-yy"], 9)),
    **dict(enumerate(["d-mmm", "mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss"], 16)),
    22: "m/d/yyyy h:mm",
    **dict.fromkeys([*range(27, 37), *range(50, 59)], 'yyyy"年"m"月"d"日"'),
    **dict.fromkeys([28, 29, 51, 53, 54, 56, 58], 'm"月"d"日"'),
    **dict.fromkeys([27, 36, 50, 52, 57], 'yyyy"年"m"月"'),
    **dict(enumerate(["#,##0_);(#,##0)", "#,##0_);[Red](#,##0)"], 37)),
    **dict(enumerate(["#,##0.00_);(#,##0.00)", "#,##0.00_);[Red](#,##0.00)"], 39)),
    41: '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)',
    42: '_("$"* #,##0_);_("$"* (#,##0);_("$"* "-"_);_(@_)',
    43: '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)',
    44: '_("$"* #,##0.00_);_("$"* (#,##0.00);_("$"* "-"??_);_(@_)',
    **dict(enumerate(["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"], 45)),
}


# The share of a cell that a pattern covers. The other dark ones cover half, and the light ones a quarter.
_COVERAGE = {"darkGray": 0.75, "mediumGray": 0.5, "gray125": 0.125, "gray0625": 0.0625}
_FONT_FIELDS = ("name", "sz", "b", "i", "color")  # any other element of a font is one of its traits
_SWITCHED_OFF = ("0", "false", "none", "baseline")
_WINDOW_COLOUR = 65  # It follows the old palette, and stands for the background.
_SMALLEST_FONT, _LARGEST_FONT = 1, 409  # Excel accepts no other points.
# Pasting from another workbook leaves styles such as "Normal 2" and "Standard_Sheet1".
_NORMAL = re.compile(r"(Normal\w?|Normál\w*|Standa+rd|Обычный|常规|一般|標準|표준)( \d[\d ]*)?(_.*)?")
Part = TypeVar("Part")


class _Paint(NamedTuple):
    font: Font
    fill: str | None
    pattern: Pattern | None
    borders: Borders


class Paints:
    """The fonts, fills and borders that formats refer to."""

    def __init__(self, root: Element, palette: list[str]) -> None:
        first = next((read_font(node, palette, Font()) for node in root.iterfind("{*}fonts/*")), Font())
        self._fonts = [read_font(node, palette, first) for node in root.iterfind("{*}fonts/*")]
        self._fills = [read_fill(node, palette) for node in root.iterfind("{*}fills/*")]
        self._borders = [read_borders(node, palette) for node in root.iterfind("{*}borders/*")]

    def of(self, xf: Element) -> _Paint:
        return _Paint(
            _pick(self._fonts, xf.get("fontId"), Font()),
            *_pick(self._fills, xf.get("fillId"), (None, None)),
            _pick(self._borders, xf.get("borderId"), NO_BORDERS),
        )


def read_styles(root: Element | None, theme: Element | None) -> list[Style]:
    """Reads every cell format, in the order in which cells count them."""
    if root is None or not (formats := root.findall("{*}cellXfs/{*}xf")):
        return [Style()]
    codes, paints = format_codes(root), Paints(root, workbook_colours(root, theme))
    named = read_cell_styles(root, paints, {int(xf.get("xfId") or 0) for xf in formats})
    styles = []
    for xf in formats:
        align = next((dict(node.items()) for node in xf.iterfind("{*}alignment")), {})
        horizontal = align.get("horizontal", "general")
        style = Style(
            codes.get(int(xf.get("numFmtId", 0))) or "General",
            **paints.of(xf)._asdict(),
            horizontal=horizontal,
            vertical=align.get("vertical", "bottom"),
            indent=int(align.get("indent", 0)),
            wrap=is_true(align.get("wrapText")) or horizontal in ("justify", "distributed"),
            shrink=is_true(align.get("shrinkToFit")),
            rotation=int(align.get("textRotation", 0)),
            cell_style=named.get(int(xf.get("xfId") or 0)),
        )
        styles.append(style)
    return styles


def format_codes(root: Element) -> dict[int, str]:
    """Returns each number format by its `numFmtId`."""
    own = {int(n.get("numFmtId", 0)): n.get("formatCode", "") for n in root.iterfind("{*}numFmts/{*}numFmt")}
    return _BUILT_IN_FORMATS | own


def read_cell_styles(root: Element, paints: Paints, used: set[int]) -> dict[int, CellStyle]:
    """Returns these named styles by their `xfId`, without Normal and the copies that pasting makes of it."""
    formats, normal = root.findall("{*}cellStyleXfs/{*}xf"), paints.of(root.findall("{*}cellXfs/{*}xf")[0])
    found = {}
    for node in root.iterfind("{*}cellStyles/{*}cellStyle"):
        number, name = int(node.get("xfId") or 0), node.get("name", "")
        is_normal = node.get("builtinId") == "0" or _NORMAL.fullmatch(name)
        if number in used and 0 < number < len(formats) and not is_normal:
            found[number] = CellStyle(
                name, Style(**paints.of(formats[number])._asdict()).look_over(normal.font)
            )
    return found


def read_rule_looks(root: Element | None, theme: Element | None) -> list[Look]:
    """Returns the looks that conditional formats and table styles refer to by `dxfId`."""
    if root is None:
        return []
    palette = workbook_colours(root, theme)
    return [rule_look(node, palette) for node in root.iterfind("{*}dxfs/{*}dxf")]


def rule_look(dxf: Element, palette: list[str], sides: Sequence[str] = SIDES) -> Look:
    """Returns what a conditional format changes.

    Unlike a cell, it gives a solid fill as the background colour.
    """
    flags = {local_name(node): is_true(node.get("val", "1")) for node in dxf.iterfind("{*}font/*")}
    grounds = [*dxf.iterfind("{*}fill//{*}bgColor"), *dxf.iterfind("{*}fill//{*}fgColor"), None]
    is_automatic = dxf.find("{*}fill/*[@patternType='solid']") is not None and grounds[0] is None
    left, right, top, bottom = next(
        (read_borders(n, palette, sides) for n in dxf.iterfind("{*}border")), NO_BORDERS
    )
    return Look(
        bold=flags.get("b"),
        italic=flags.get("i"),
        colour=read_colour(dxf.find("{*}font/{*}color"), palette),
        fill=BLACK if is_automatic else read_colour(grounds[0], palette),
        left=left,
        right=right,
        top=top,
        bottom=bottom,
        number_format=next((node.get("formatCode") for node in dxf.iterfind("{*}numFmt")), None),
    )


def _pick(pool: Sequence[Part], index: str | None, otherwise: Part) -> Part:
    return pool[place] if 0 <= (place := int(index or 0)) < len(pool) else otherwise


def read_font(node: Element, palette: list[str], normal: Font) -> Font:
    """Google Sheets and openpyxl leave out a name or size that nobody chose."""
    values = {local_name(each): each.get("val", "1") for each in node}
    size, colour = float(values.get("sz", normal.size)), read_colour(node.find("{*}color"), palette)
    return Font(
        values.get("name", normal.name),
        size if _SMALLEST_FONT <= size <= _LARGEST_FONT else normal.size,
        bold=is_true(values.get("b")),
        italic=is_true(values.get("i")),
        colour=colour or BLACK,
        nameless="name" not in values,
        traits=frozenset(
            item for item in values.items() if item[0] not in _FONT_FIELDS and item[1] not in _SWITCHED_OFF
        ),
    )


def read_fill(node: Element, palette: list[str]) -> tuple[str | None, Pattern | None]:
    """Returns the colour that the eye sees, and the pattern if there is one.

    A gradient is given its mean colour.
    """
    if stops := [read_colour(each, palette) or WHITE for each in node.iterfind("*/{*}stop/{*}color")]:
        return mix(stops[0], stops[1 % len(stops)], 0.5), None
    name = node[0].get("patternType", "solid" if len(node[0]) else "none") if len(node) else "none"
    if name == "none":
        return None, None
    colour, ground = (read_colour(node[0].find("{*}" + part), palette) for part in ("fgColor", "bgColor"))
    if name == "solid":
        is_window = node[0].find(f"{{*}}fgColor[@indexed='{_WINDOW_COLOUR}']") is not None
        return colour or (WHITE if is_window else BLACK), None  # The automatic colour is that of text.
    pattern = Pattern(name, colour or BLACK, ground or WHITE)
    coverage = _COVERAGE.get(name, 0.5 if name.startswith("dark") else 0.25)
    return mix(pattern.ground, pattern.colour, coverage), pattern


def read_borders(node: Element, palette: list[str], sides: Sequence[str] = SIDES) -> Borders:
    def edge(side: Element | None) -> Edge | None:
        if side is None or side.get("style", "none") == "none":
            return None
        return Edge(read_colour(side.find("{*}color"), palette) or BLACK, side.get("style", ""))

    return tuple(edge(node.find("{*}" + side)) for side in sides)
