"""Says what belongs to what. A section is a table with its key figures and charts.

Its captions and notes are linked to it, and so move with it in any case.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...core.geometry import Box
from ..model import SheetModel

_REACH = 200  # pixels; a picture, or a chart of another sheet's cells, goes with what is this near


def owners(structure: SheetModel, boxes: Mapping[int, Box], drawings: Sequence[int]) -> dict[int, int]:
    """Returns the component that each drawing and each summary belongs to, where there is one."""
    components, found = structure.components, {}
    tables = [n for n in boxes if components[n].form in ("table", "pairs")]
    linked = {n for link in structure.links for n in (link.first, link.second)}
    sources: dict[int, list[int]] = {}
    for source, reader in structure.relations:
        if source in boxes and components[source].drawing is None:
            sources.setdefault(reader, []).append(source)

    for number in drawings:
        gap, read = boxes[number].gap, sources.get(number, [])
        if among := [n for n in read if n in tables] or read:
            found[number] = min(among, key=lambda n: gap(boxes[n]))
    for number in (n for n in drawings if n not in found):
        gap = boxes[number].gap
        near = [n for n in boxes if n in found or (components[n].drawing is None and n != structure.title)]
        if (nearest := min(near, key=lambda n: gap(boxes[n]), default=None)) is not None and gap(
            boxes[nearest]
        ) <= _REACH:
            found[number] = found.get(nearest, nearest)
    charted = set(found.values())  # A summary that has charts is a section of its own.
    for number in boxes.keys() - linked - charted:
        data = [n for n in sources.get(number, ()) if components[n].type == "main-table"]
        if components[number].type == "summary-data" and data:
            found[number] = max(data, key=lambda n: components[n].area.size)
    return found


def in_reading_order(boxes: Mapping[int, Box]) -> list[int]:
    return [number for row in in_rows(boxes) for number in row]


def in_rows(boxes: Mapping[int, Box]) -> list[list[int]]:
    """Lists the boxes row by row. One that starts in the upper half of a row's first box is in that row."""
    rows: list[list[int]] = []
    for number in sorted(boxes, key=lambda n: boxes[n].top):
        first = boxes[rows[-1][0]] if rows else None
        if not first or boxes[number].top - first.top > min(first.height, boxes[number].height) / 2:
            rows.append([])
        rows[-1].append(number)
    return [sorted(row, key=lambda n: boxes[n].left) for row in rows]
