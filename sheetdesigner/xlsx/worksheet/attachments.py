"""Reads the links and the comments that are attached to a worksheet's cells."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..address import Area
from ..markup import link_id
from ..package.archive import Package, links_part
from ..references.syntax import areas_in
from ..sheet import Sheet


class Hyperlink(NamedTuple):
    cells: Area
    target: str  # The address of a page or a file. It is empty for a link within the workbook.
    place: str  # A range or a name, within the target.


def hyperlinks(package: Package, sheet: Sheet) -> Iterator[Hyperlink]:
    nodes, part = list(sheet.root.iter("{*}hyperlink")), links_part(sheet.part)
    relationships = package.xml(part) if nodes and part in package else ()
    targets = {node.get("Id"): node.get("Target", "") for node in relationships}
    for node in nodes:
        target, _, place = targets.get(link_id(node), "").partition("#")
        for cells in areas_in(node.get("ref", "")):
            yield Hyperlink(cells, target, node.get("location", place))


def commented_cells(package: Package, sheet: Sheet) -> list[Area]:
    """Returns the cells with a note or a thread of comments, in reading order."""
    parts = (part for kind in ("comments", "threadedComment") for part in package.linked(sheet.part, kind))
    nodes = (node for part in parts for node in package.xml(part).iter("{*}comment", "{*}threadedComment"))
    return sorted({cells for node in nodes for cells in areas_in(node.get("ref", ""))})
