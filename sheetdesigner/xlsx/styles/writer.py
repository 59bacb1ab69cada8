"""Adds formats to the style sheet. The ones that are there never change."""

from __future__ import annotations

from copy import deepcopy
from functools import cache
from itertools import count

from lxml import etree

from ..markup import Element, add, child, local_name
from .colours import theme_spellings, workbook_colours
from .model import GENERAL, NO_EDGE, NO_FILL, SIDES, CellStyle, Font, Look
from .reader import Paints, format_codes, read_borders, read_cell_styles, read_fill, read_font

_SHEET_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")
_FONT_ORDER = (
    *("b", "i", "strike", "condense", "extend", "outline", "shadow", "u", "vertAlign"),
    *("sz", "color", "name", "family", "charset", "scheme"),
)
_FORMAT_ORDER = ("alignment", "protection", "extLst")
_DXF_ORDER = ("font", "numFmt", "fill", "alignment", "border", "protection")
_BORDER_ORDER = ("start", "end", *SIDES, "diagonal")
_SAME_IN_EVERY_LOCALE = (0, 1, 2, 3, 4, 9, 10, 11, 12, 13, 45, 46, 48, 49)  # built-in number formats
_FIRST_CUSTOM_ID = 164
_PAINTS = ("font", "fill", "border")
_FACE_HINTS = ("family", "charset", "scheme")  # They describe a font's face, and show nothing themselves.
# A named style of ours leaves these to each cell.
_NOT_INCLUDED = {"applyNumberFormat": "0", "applyAlignment": "0", "applyProtection": "0"}


class StyleWriter:
    def __init__(self, root: Element, theme: Element | None) -> None:
        self._root, self._palette = root, workbook_colours(root, theme)
        self._themed = {} if theme is None else theme_spellings(root, self._palette)
        self._format_ids, self._seen_in = cache(self._format_id), cache(self._read)
        self._named: dict[CellStyle, tuple[int, Element]] = {}
        names = {"font": "fonts", "fill": "fills", "border": "borders", "xf": "cellXfs"}
        self._parents = {kind: child(root, name, _SHEET_ORDER) for kind, name in names.items()}
        self._pools = {kind: list(parent.iterfind("*")) for kind, parent in self._parents.items()}
        self._added: dict[bytes, int] = {}
        # Excel reserves the first two fills, whatever they say.
        for pattern in ("none", "gray125")[len(self._pools["fill"]) :]:
            add(fill := self._new("fill"), "patternFill", patternType=pattern)
            self._keep("fill", fill)
        if not self._pools["font"]:
            add(font := self._new("font"), "sz", val=f"{Font().size:g}")
            add(font, "name", val=Font().name)
            self._keep("font", font)
        for kind in ("border", "xf"):
            if not self._pools[kind]:
                self._keep(kind, self._new(kind))

    def derive(self, style: int, look: Look) -> int:
        """Returns the index of a format like `style`, changed by `look`."""
        xf = self._copy("xf", style)
        self._paint(xf, look)
        if look.number_format:
            xf.attrib.update(
                {"numFmtId": str(self._format_ids(look.number_format)), "applyNumberFormat": "1"}
            )
        alignment = {
            "horizontal": look.horizontal,
            "vertical": look.vertical,
            "indent": look.indent,
            "wrapText": None if look.wrap is None else int(look.wrap),
        }
        for name, value in alignment.items():
            if value is not None:
                child(xf, "alignment", _FORMAT_ORDER).set(name, str(value))
                xf.set("applyAlignment", "1")
        if look.cell_style:
            self._put_under(xf, look.cell_style)
        return self._keep("xf", xf)

    def number_format_id(self, style: int) -> str:
        return self._pools["xf"][style].get("numFmtId", "0")

    def cell_style_name(self, style: int) -> str | None:
        """Returns the name of a format's cell style, unless that is Normal."""
        number = int(self._pools["xf"][style].get("xfId") or 0)
        node = self._root.find(f"{{*}}cellStyles/{{*}}cellStyle[@xfId='{number}']")
        return node.get("name") if number and node is not None else None

    def differential(self, style: int, only_alignment: bool = False) -> int:
        """Returns the `dxfId` of all that sets a format apart from Normal, which is how a table states it."""
        xf, normal = self._pools["xf"][style], self._pools["xf"][0]
        dxf = add(formats := child(self._root, "dxfs", _SHEET_ORDER), "dxf")
        for name in ("alignment",) if only_alignment else _DXF_ORDER:
            if name == "numFmt" and (number := int(self.number_format_id(style))):
                add(dxf, name, numFmtId=str(number), formatCode=format_codes(self._root).get(number, GENERAL))
            elif name in _PAINTS and self._seen(name, xf) != self._seen(name, normal):
                dxf.append(deepcopy(self._part(name, xf)))
            elif name in _FORMAT_ORDER:
                dxf.extend(map(deepcopy, xf.iterfind("{*}" + name)))
        for fill in dxf.iterfind("{*}fill/{*}patternFill[@patternType='solid']"):
            for colour in fill.findall("{*}fgColor"):  # Here a solid fill is its background colour.
                _drop(fill, "bgColor")
                add(fill, "bgColor", **dict(colour.items()))
        return self._keep_differential(formats, dxf)

    def rule_format(self, look: Look) -> int:
        """Returns the `dxfId` of a conditional format's look, which has only bold, italics and colours."""
        dxf = add(formats := child(self._root, "dxfs", _SHEET_ORDER), "dxf")
        font = add(dxf, "font")
        for name in (name for name, is_on in (("b", look.bold), ("i", look.italic)) if is_on):
            add(font, name)
        if look.colour:
            add(font, "color", rgb=f"FF{look.colour}")
        if look.fill:
            add(add(add(dxf, "fill"), "patternFill", patternType="solid"), "bgColor", rgb=f"FF{look.fill}")
        return self._keep_differential(formats, dxf)

    def _keep_differential(self, formats: Element, dxf: Element) -> int:
        number = self._added.setdefault(etree.tostring(dxf, with_tail=False), len(formats) - 1)
        if number < len(formats) - 1:
            formats.remove(dxf)
        formats.set("count", str(len(formats)))
        return number

    def _paint(self, xf: Element, look: Look) -> None:
        parts = self._font(xf, look), self._fill(look), self._border(xf, look)
        for kind, node in zip(_PAINTS, parts, strict=True):
            if node is not None:
                xf.set(kind + "Id", str(self._keep(kind, node)))
                xf.set("apply" + kind.title(), "1")

    def _put_under(self, xf: Element, style: CellStyle) -> None:
        """Makes the format follow a named style in each part that they share, as Excel does."""
        if style not in self._named:
            number = self._find_or_add(style)
            self._named[style] = number, self._root.findall("{*}cellStyleXfs/*")[number]
        number, parent = self._named[style]
        xf.set("xfId", str(number))
        for kind in _PAINTS:
            follows = self._seen(kind, xf) == self._seen(kind, parent)
            xf.set("apply" + kind.title(), str(int(not follows)))
            if follows:
                xf.set(kind + "Id", parent.get(kind + "Id", "0"))
        xf.attrib.update(dict.fromkeys(_NOT_INCLUDED, "1"))

    def _find_or_add(self, style: CellStyle) -> int:
        """Returns the style's `xfId`. Where its name is taken by another look, it gets a number too."""
        formats, names = (child(self._root, name, _SHEET_ORDER) for name in ("cellStyleXfs", "cellStyles"))
        normal = {
            "numFmtId": "0",
            "fontId": self._pools["xf"][0].get("fontId", "0"),
            "fillId": "0",
            "borderId": "0",
        }
        if not len(formats):
            add(formats, "xf", **normal)
        if not len(names):
            add(names, "cellStyle", name="Normal", xfId="0", builtinId="0")
        taken = {node.get("name", ""): int(node.get("xfId") or 0) for node in names.iterfind("*")}
        namesakes = {number for name, number in taken.items() if name.startswith(style.name)}
        known = (
            read_cell_styles(self._root, Paints(self._root, self._palette), namesakes) if namesakes else {}
        )
        for number, each in known.items():
            if each.look == style.look:
                return number
        self._paint(xf := add(formats, "xf", **normal, **_NOT_INCLUDED), style.look)
        candidates = (f"{style.name} {n}" if n > 1 else style.name for n in count(1))
        name, number = next(each for each in candidates if each not in taken), formats.findall("*").index(xf)
        add(names, "cellStyle", name=name, xfId=str(number))
        for parent in (formats, names):
            parent.set("count", str(len(parent.findall("*"))))
        return number

    def _part(self, kind: str, xf: Element) -> Element:
        pool, index = self._pools[kind], int(xf.get(kind + "Id") or 0)
        return pool[index if 0 <= index < len(pool) else 0]

    def _seen(self, kind: str, xf: Element) -> object:
        """Returns what shows of a format's font, fill or border, however the file spells it."""
        return self._seen_in(kind, self._part(kind, xf))

    def _read(self, kind: str, node: Element) -> object:
        if kind == "font":
            font = read_font(node, self._palette, Font(name="", size=0))
            return font._replace(traits=frozenset(each for each in font.traits if each[0] not in _FACE_HINTS))
        if kind == "fill":
            return read_fill(node, self._palette), node.find("{*}gradientFill")
        return read_borders(node, self._palette, (*SIDES, "diagonal"))

    def _colour(self, colour: str | None) -> dict[str, str]:
        """A colour of the workbook's theme is given as that, so that it follows a change of theme."""
        return self._themed.get(colour or "", {"rgb": f"FF{colour}"})

    def _format_id(self, code: str) -> int:
        """A format that cells have already keeps its number, so a built-in one still follows the locale."""
        codes, used = format_codes(self._root), {int(xf.get("numFmtId") or 0) for xf in self._pools["xf"]}
        own = (int(node.get("numFmtId", 0)) for node in self._root.iterfind("{*}numFmts/{*}numFmt"))
        for number in (*sorted(used), *_SAME_IN_EVERY_LOCALE, *own):
            if codes.get(number) == code:
                return number
        formats = child(self._root, "numFmts", _SHEET_ORDER)
        taken = (int(node.get("numFmtId", 0)) for node in self._root.iter("{*}numFmt"))
        number = max(_FIRST_CUSTOM_ID, max(taken, default=0) + 1)
        add(formats, "numFmt", numFmtId=str(number), formatCode=code)
        formats.set("count", str(len(formats)))
        return number

    def _font(self, xf: Element, look: Look) -> Element | None:
        if all(each is None for each in (look.font, look.size, look.bold, look.italic, look.colour)):
            return None
        font = self._copy("font", int(xf.get("fontId") or 0))
        settings: tuple[tuple[str, object, dict[str, str]], ...] = (
            ("b", look.bold, {}),
            ("i", look.italic, {}),
            ("sz", look.size, {"val": f"{look.size or 0:g}"}),
            ("color", look.colour, self._colour(look.colour)),
            ("name", look.font, {"val": look.font or ""}),
        )
        for name, wanted, attributes in settings:
            if wanted is not None:
                _drop(font, name)
            if wanted:
                child(font, name, _FONT_ORDER).attrib.update(attributes)
        for name in ("sz", "name"):  # openpyxl leaves these out, and Excel then picks its own
            stated = self._pools["font"][0].find("{*}" + name)
            if stated is not None and font.find("{*}" + name) is None:
                child(font, name, _FONT_ORDER).attrib.update(dict(stated.items()))
        if look.font:  # the theme's font would overrule the name, and the other two describe the old face
            _drop(font, *_FACE_HINTS)
        return font

    def _fill(self, look: Look) -> Element | None:
        if not look.fill:
            return None
        fill = self._new("fill")
        if look.fill == NO_FILL:
            add(fill, "patternFill", patternType="none")
        else:
            add(add(fill, "patternFill", patternType="solid"), "fgColor", **self._colour(look.fill))
        return fill

    def _border(self, xf: Element, look: Look) -> Element | None:
        if not any(look.edges):
            return None
        border = self._copy("border", int(xf.get("borderId") or 0))
        for side, edge in zip(SIDES, look.edges, strict=True):
            node = child(border, side, _BORDER_ORDER)
            if edge:
                node.clear()
            if edge and edge != NO_EDGE:
                node.set("style", edge.line)
                add(node, "color", **self._colour(edge.colour))
        return border

    def _new(self, kind: str) -> Element:
        return add(self._parents[kind], kind)

    def _copy(self, kind: str, index: int) -> Element:
        pool = self._pools[kind]
        self._parents[kind].append(node := deepcopy(pool[index if 0 <= index < len(pool) else 0]))
        return node

    def _keep(self, kind: str, node: Element) -> int:
        """Returns the index of the node that was just appended, or of its twin."""
        pool = self._pools[kind]
        index = self._added.setdefault(etree.tostring(node, with_tail=False), len(pool))
        if index == len(pool):
            pool.append(node)
            self._parents[kind].set("count", str(len(pool)))
        else:
            self._parents[kind].remove(node)
        return index


def _drop(parent: Element, *names: str) -> None:
    parent[:] = [node for node in parent if local_name(node) not in names]
