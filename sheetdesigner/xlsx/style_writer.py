"""Adds formats to the style sheet. The ones that are there never change."""

from __future__ import annotations

from copy import deepcopy

from lxml import etree

from .markup import Element, add, child
from .styles import SIDES, Look

_SHEET_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs")
_FONT_ORDER = (
    *("b", "i", "strike", "condense", "extend", "outline", "shadow", "u", "vertAlign"),
    *("sz", "color", "name", "family", "charset", "scheme"),
)
_FORMAT_ORDER = ("alignment", "protection", "extLst")


class StyleWriter:
    def __init__(self, root: Element) -> None:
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
        parts = {"font": self._font(xf, look), "fill": self._fill(look), "border": self._border(look)}
        for kind, node in parts.items():
            if node is not None:
                xf.set(kind + "Id", str(self._keep(kind, node)))
                xf.set("apply" + kind.title(), "1")
        alignment = {
            "horizontal": look.horizontal,
            "vertical": look.vertical,
            "indent": look.indent and str(look.indent),
            "wrapText": "1" if look.wrap else None,
        }
        for name, value in alignment.items():
            if value:
                child(xf, "alignment", _FORMAT_ORDER).set(name, value)
                xf.set("applyAlignment", "1")
        return self._keep("xf", xf)

    def _font(self, xf: Element, look: Look) -> Element | None:
        if not (look.bold or look.size or look.colour):
            return None
        font = self._copy("font", int(xf.get("fontId") or 0))
        settings: tuple[tuple[str, object, dict[str, str]], ...] = (
            ("b", look.bold, {}),
            ("sz", look.size, {"val": f"{look.size or 0:g}"}),
            ("color", look.colour, {"rgb": f"FF{look.colour}"}),
        )
        for name, wanted, attributes in settings:
            if wanted:
                (node := child(font, name, _FONT_ORDER)).attrib.clear()
                node.attrib.update(attributes)
        return font

    def _fill(self, look: Look) -> Element | None:
        if not look.fill:
            return None
        fill = self._new("fill")
        add(add(fill, "patternFill", patternType="solid"), "fgColor", rgb=f"FF{look.fill}")
        return fill

    def _border(self, look: Look) -> Element | None:
        if not look.ruled:
            return None
        border = self._new("border")
        for side, colour in zip(SIDES, (None, None, look.rule_above, look.rule_below), strict=True):
            edge = add(border, side)
            if colour:
                edge.set("style", "thin")
                add(edge, "color", rgb=f"FF{colour}")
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
