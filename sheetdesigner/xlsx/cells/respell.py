"""Rewrites a worksheet in the plain spelling: UTF-8, no comments, and `r` first on every row and cell."""

from __future__ import annotations

from typing import IO, cast

from lxml import etree

from ..address import Area
from ..markup import SAFE, Element, refuse_doctype, serialise

CELL_DATA = "cell-data"


def respell(stream: IO[bytes]) -> bytes:
    rows: list[bytes] = []
    number = 0
    events = etree.iterparse(stream, tag="{*}row", remove_comments=True, remove_pis=True, **SAFE)
    for _, row in events:
        parent = row.getparent()
        if not parent.tag.endswith("sheetData"):
            continue  # the row of an anchor
        number, column = int(row.get("r", number + 1)), 0
        _lead_with_address(row, str(number))
        for cell in row.iterfind("{*}c"):
            place = Area.parse(cell.get("r")) if cell.get("r") else Area.cell(number, column + 1)
            _lead_with_address(cell, str(place))
            column = place.left
            for node in cell:
                node.tail = None
        rows.append(_without_declarations(row, parent))
        row.clear()
    root = cast(Element, events.root)
    refuse_doctype(root)
    if (data := root.find("{*}sheetData")) is None:
        raise ValueError("it has no cell data")
    data.clear()
    return b"".join(rows).join(around_cell_data(root))


def around_cell_data(root: Element) -> tuple[bytes, bytes]:
    """A worksheet's bytes before and after the content of its empty <sheetData>."""
    next(root.iterfind("{*}sheetData")).append(marker := etree.ProcessingInstruction(CELL_DATA, "here"))
    head, _, tail = serialise(root).partition(b"<?%s here?>" % CELL_DATA.encode())
    next(root.iterfind("{*}sheetData")).remove(marker)
    return head, tail


def _lead_with_address(node: Element, address: str) -> None:
    others = [(name, value) for name, value in node.items() if name != "r"]
    node.attrib.clear()
    node.attrib.update([("r", address), *others])
    node.text = node.tail = None


def _without_declarations(row: Element, parent: Element) -> bytes:
    """On its own, a row repeats each namespace that is in scope."""
    opening, end, content = etree.tostring(row, encoding="UTF-8").partition(b">")
    for prefix, uri in parent.nsmap.items():
        opening = opening.replace(f' xmlns{":" + prefix if prefix else ""}="{uri}"'.encode(), b"")
    return opening + end + content
