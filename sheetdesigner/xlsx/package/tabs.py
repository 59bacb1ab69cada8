"""A workbook's visible tabs, read without opening any sheet."""

from __future__ import annotations

from ..drawings.anchors import Drawing, read_drawings
from ..markup import link_id
from .archive import Package


def visible_worksheets(data: bytes) -> list[str]:
    return list(_visible_tabs(Package(data), "worksheet"))


def visible_chart_sheets(package: Package) -> dict[str, list[Drawing]]:
    """The drawing on each tab that holds only a chart, by the tab's name."""
    return {
        name: [each for owner in package.linked(part, "drawing") for each in read_drawings(package, owner)]
        for name, part in _visible_tabs(package, "chartsheet").items()
    }


def _visible_tabs(package: Package, kind: str) -> dict[str, str]:
    """The part of each, by its name. A binary workbook gives none, and is refused when it is designed."""
    tabs = {}
    for book in (part for part in package.linked("", "officeDocument") if not part.endswith(".bin")):
        parts = {link.id: link.part for link in package.links(book) if link.kind == kind and link.part}
        for node in package.xml(book).iterfind("{*}sheets/{*}sheet"):
            if link_id(node) in parts and node.get("state", "visible") == "visible":
                tabs[node.get("name", "")] = parts[link_id(node)]
    return tabs
