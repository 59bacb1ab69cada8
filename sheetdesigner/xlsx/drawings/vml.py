"""The legacy drawings of comments and controls.

Excel's VML is not always well-formed (it has bare <br> tags), so only each shape's <ClientData> is parsed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from ..address import LAST_COLUMN, LAST_ROW, Area
from ..markup import Element, parse, wrapped

_CLIENT_DATA = re.compile(rb"(<(?:[\w.-]+:)?ClientData\b(?:[^<]++|<(?!/?[\w:.-]*ClientData))*+</[^<>]+>)")
_DECLARATION = re.compile(rb"""xmlns(?::([\w.-]+))?=["']([^"']+)""")


class _Anchor(NamedTuple):
    """The columns and rows count from 0, and each is followed by the pixels into it."""

    left: int
    left_pixels: int
    top: int
    top_pixels: int
    right: int
    right_pixels: int
    bottom: int
    bottom_pixels: int


class Vml:
    """A legacy drawing. `root` holds each shape's <ClientData>, and the rest is kept as bytes."""

    def __init__(self, data: bytes) -> None:
        self._pieces = _CLIENT_DATA.split(data)
        declared = _DECLARATION.findall(data)
        namespaces = {prefix.decode() or None: uri.decode() for prefix, uri in declared}
        self.root = parse(wrapped(self._pieces[1::2], namespaces))

    def chunks(self) -> Iterator[bytes]:
        """Yields the part's bytes, with the shapes as they are when this is read."""
        self._pieces[1::2] = _CLIENT_DATA.findall(etree.tostring(self.root, encoding="UTF-8"))
        yield b"".join(self._pieces)


def is_note(shape: Element) -> bool:
    return shape.get("ObjectType") == "Note"


def cells_of(shape: Element) -> Area | None:
    """Returns a note's cell, or the cells under a control."""
    row, column = shape.findtext("{*}Row"), shape.findtext("{*}Column")
    if is_note(shape) and row and column:
        return Area.cell(int(row) + 1, int(column) + 1)
    if not (anchor := _anchor(shape)):
        return None
    top, left = anchor.top + 1, anchor.left + 1
    return Area(top, left, max(top, anchor.bottom + 1), max(left, anchor.right + 1))


def shift(shape: Element, down: int, across: int) -> None:
    """Moves a note or a control by that many rows and columns."""
    for name, offset in (("Row", down), ("Column", across)):
        for node in shape.iterfind("{*}" + name):
            node.text = str(int(node.text or 0) + offset)
    if anchor := _anchor(shape):
        # A note floats above its cell, and stops at the sheet's edge.
        across = min(max(across, -anchor.left), LAST_COLUMN - 1 - anchor.right)
        down = min(max(down, -anchor.top), LAST_ROW - 1 - anchor.bottom)
        anchor = anchor._replace(left=anchor.left + across, right=anchor.right + across)
        anchor = anchor._replace(top=anchor.top + down, bottom=anchor.bottom + down)
        next(shape.iterfind("{*}Anchor")).text = ", ".join(map(str, anchor))


def _anchor(shape: Element) -> _Anchor | None:
    numbers = re.findall(r"-?\d+", shape.findtext("{*}Anchor") or "")
    return _Anchor(*map(int, numbers)) if len(numbers) == len(_Anchor._fields) else None
