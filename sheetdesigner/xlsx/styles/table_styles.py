"""The looks that a table's or a pivot table's style gives to its cells.

A file names a built-in style without describing it, so the built-in ones are described here by family.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ..address import Area
from ..markup import Element, is_true
from .colours import tinted, workbook_colours
from .model import BLACK, WHITE, Edge, Look
from .reader import rule_look

if TYPE_CHECKING:
    from ..sheet import Sheet
    from ..workbook import Workbook

_BUILT_IN = re.compile(r"(Table|Pivot)Style(Light|Medium|Dark)(\d{1,2})")
_FAMILY_SIZE = 7  # a family has a style in the text's colour, then one in each of the six accents
_GREY_BAND = "D9D9D9"
_BOLD = Look(bold=True)


class Part(NamedTuple):
    """How a style paints a part of a table. The look's borders go round the part."""

    look: Look
    between_rows: Edge | None = None
    between_columns: Edge | None = None


class StyledTable(NamedTuple):
    area: Area
    header_rows: int
    total_rows: int
    parts: Mapping[str, Part]  # by the file format's names, such as "headerRow"; only those that are on


def styled_tables(book: Workbook, sheet: Sheet) -> Iterator[StyledTable]:
    package = book.package
    for node in map(package.xml, package.linked(sheet.part, "table")):
        for info in node.iterfind("{*}tableStyleInfo"):
            header, totals = int(node.get("headerRowCount", 1)), int(node.get("totalsRowCount", 0))
            yield StyledTable(Area.parse(node.get("ref", "")), header, totals, _parts(book, info))
    for node in map(package.xml, package.linked(sheet.part, "pivotTable")):
        for place, info in zip(
            node.iterfind("{*}location"), node.iterfind("{*}pivotTableStyleInfo"), strict=False
        ):
            header = int(place.get("firstDataRow", 1))
            totals = node.find("{*}rowItems/{*}i[@t='grand']") is not None
            yield StyledTable(Area.parse(place.get("ref", "")), header, totals, _parts(book, info))


def _parts(book: Workbook, info: Element) -> dict[str, Part]:
    name = info.get("name", "")
    parts = _own_style(book, name) or _built_in_style(name, book.palette)
    switches = {
        **dict.fromkeys(("firstRowStripe", "secondRowStripe"), "showRowStripes"),
        **{"firstColumnStripe": "showColumnStripes", "firstColumn": "showFirstColumn"},
        "lastColumn": "showLastColumn" if name.startswith("Table") else "never",
    }
    return {
        kind: part
        for kind, part in parts.items()
        if kind not in switches or is_true(info.get(switches[kind]))
    }


def _own_style(book: Workbook, name: str) -> dict[str, Part]:
    parts = {}
    for styles in map(book.package.xml, book.package.linked(book.part, "styles")):
        theme = next(map(book.package.xml, book.package.linked(book.part, "theme")), None)
        looks, palette = styles.findall("{*}dxfs/{*}dxf"), workbook_colours(styles, theme)
        named = (each for each in styles.iterfind("{*}tableStyles/*") if each.get("name") == name)
        for node in (node for style in named for node in style.iterfind("{*}tableStyleElement")):
            if 0 <= (number := int(node.get("dxfId", -1))) < len(looks):
                inner = rule_look(looks[number], palette, ("horizontal", "vertical") * 2)
                parts[node.get("type", "")] = Part(rule_look(looks[number], palette), inner.left, inner.right)
    return parts


def _built_in_style(name: str, palette: Sequence[str]) -> dict[str, Part]:
    if not (found := _BUILT_IN.fullmatch(name)):
        return {}
    family, place = divmod(int(found[3]) - 1, _FAMILY_SIZE)
    colour = palette[3 + place] if place else palette[1]
    if found[1] == "Pivot":
        return _pivot_style(found[2], colour)
    whole, header, band, total = _table_style(found[2], family, colour)
    return {
        "wholeTable": whole,
        **dict.fromkeys(("firstRowStripe", "firstColumnStripe"), Part(band)),
        **dict.fromkeys(("firstColumn", "lastColumn"), Part(_BOLD)),
        "headerRow": Part(replace(header, bold=True)),
        "totalRow": Part(replace(total, bold=True)),
    }


def _table_style(weight: str, family: int, colour: str) -> tuple[Part, Look, Look, Look]:
    """Returns the looks of the whole table, its header, every other row and its total."""
    is_black = colour == BLACK
    pale, deeper = (_GREY_BAND, "A6A6A6") if is_black else (tinted(colour, 0.8), tinted(colour, 0.6))
    strong, soft, white = Edge(colour), Edge(colour if is_black else tinted(colour, 0.4)), Edge(WHITE)
    solid, doubled = Look(fill=colour, colour=WHITE), Look(top=Edge(colour, "double"))

    def boxed(edge: Edge, fill: str | None = None) -> Look:
        return Look(fill=fill, left=edge, right=edge, top=edge, bottom=edge)

    match weight, family:
        case "Light", 0:
            whole = Part(Look(colour=tinted(colour, -0.25), top=strong, bottom=strong))
            return whole, Look(bottom=strong), Look(fill=pale), Look(top=strong)
        case "Light", 1:
            return Part(boxed(strong), strong), solid, Look(), doubled
        case "Light", _:
            return (
                Part(boxed(strong), strong, strong),
                Look(bottom=Edge(colour, "medium")),
                Look(fill=pale),
                doubled,
            )
        case "Medium", 0:
            return Part(boxed(soft), soft), solid, Look(fill=pale), doubled
        case "Medium", 1:
            return Part(Look(fill=pale), white, white), solid, Look(fill=deeper), solid
        case "Medium", 2:
            heavy = Edge(BLACK, "medium")
            whole, header = Part(Look(top=heavy, bottom=heavy)), replace(solid, bottom=heavy)
            return whole, header, Look(fill=_GREY_BAND), Look(top=Edge(BLACK, "double"))
        case "Medium", _:
            return (
                Part(boxed(soft, pale), soft, soft),
                Look(),
                Look(fill=deeper),
                Look(top=Edge(colour, "medium")),
            )
        case "Dark", 0:
            ground = "737373" if is_black else colour
            whole, band = Part(Look(fill=ground, colour=WHITE)), Look(fill=tinted(ground, -0.25))
            return whole, Look(fill=BLACK), band, Look(fill=tinted(ground, -0.5))
    return Part(Look(fill=pale)), solid, Look(fill=deeper), Look(top=Edge(BLACK, "double"))


def _pivot_style(weight: str, colour: str) -> dict[str, Part]:
    """Only the header and the grand total are painted, as the commonest styles do."""
    pale = Look(fill=_GREY_BAND if colour == BLACK else tinted(colour, 0.8), bold=True)
    header = pale if weight == "Light" else Look(fill=colour, colour=WHITE, bold=True)
    return {"headerRow": Part(header), "totalRow": Part(pale)}
