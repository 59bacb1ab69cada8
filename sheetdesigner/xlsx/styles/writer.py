"""Adds formats to the style sheet. The ones that are there never change."""

from __future__ import annotations

from copy import deepcopy

from lxml import etree

from ..markup import Element, add, child, local_name
from .model import GENERAL, NO_EDGE, NO_FILL, SIDES, Look

_SHEET_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs")
_FONT_ORDER = (
    *("b", "i", "strike", "condense", "extend", "outline", "shadow", "u", "vertAlign"),
    *("sz", "color", "name", "family", "charset", "scheme"),
)
_FORMAT_ORDER = ("alignment", "protection", "extLst")
_BORDER_ORDER = ("start", "end", *SIDES, "diagonal")
_BUILT_IN_IDS = {GENERAL: 0, "0": 1, "0.00": 2, "#,##0": 3, "#,##0.00": 4, "0%": 9, "0.00%": 10}
_FIRST_CUSTOM_ID = 164


class StyleWriter:
    def __init__(self, root: Element) -> None:
        self._root = root
        names = {"font": "fonts", "fill": "fills", "border": "borders", "xf": "cellXfs"}
        self._parents = {kind: child(root, name, _SHEET_ORDER) for kind, name in names.items()}
        self._pools = {kind: list(parent.iterfind("*")) for kind, parent in self._parents.items()}
        self._added: dict[bytes, int] = {}
        # Excel reserves the first two fills, whatever they say.
        for pattern in ("none", "gray125")[len(self._pools["fill"]) :]:
            add(fill := self._new("fill"), "patternFill", patternType=pattern)
            self._keep("fill", fill)
        for kind in ("font", "border", "xf"):
            if not self._pools[kind]:
                self._keep(kind, self._new(kind))

    def derive(self, style: int, look: Look) -> int:
        """The index of a format like `style`, changed by `look`."""
        xf = self._copy("xf", style)
        parts = {"font": self._font(xf, look), "fill": self._fill(look), "border": self._border(xf, look)}
        for kind, node in parts.items():
            if node is not None:
                xf.set(kind + "Id", str(self._keep(kind, node)))
                xf.set("apply" + kind.title(), "1")
        if look.number_format:
            xf.attrib.update({"numFmtId": str(self._format_id(look.number_format)), "applyNumberFormat": "1"})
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
        return self._keep("xf", xf)

    def _format_id(self, code: str) -> int:
        """A built-in format is preferred, since Excel then shows its name."""
        if code in _BUILT_IN_IDS and not self._root.findall(
            f"*/{{*}}numFmt[@numFmtId='{_BUILT_IN_IDS[code]}']"
        ):
            return _BUILT_IN_IDS[code]
        formats = child(self._root, "numFmts", _SHEET_ORDER)
        for node in formats.iterfind("{*}numFmt"):
            if node.get("formatCode") == code:
                return int(node.get("numFmtId", 0))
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
            ("color", look.colour, {"rgb": f"FF{look.colour}"}),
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
            _drop(font, "scheme", "family", "charset")
        return font

    def _fill(self, look: Look) -> Element | None:
        if not look.fill:
            return None
        fill = self._new("fill")
        if look.fill == NO_FILL:
            add(fill, "patternFill", patternType="none")
        else:
            add(add(fill, "patternFill", patternType="solid"), "fgColor", rgb=f"FF{look.fill}")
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
                add(node, "color", rgb=f"FF{edge.colour}")
        return border

    def _new(self, kind: str) -> Element:
        return add(self._parents[kind], kind)

    def _copy(self, kind: str, index: int) -> Element:
        pool = self._pools[kind]
        self._parents[kind].append(node := deepcopy(pool[index if 0 <= index < len(pool) else 0]))
        return node

    def _keep(self, kind: str, node: Element) -> int:
        """The index of the node that was just appended, or of its twin."""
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
