"""Which cells of each workbook the other workbooks of the batch link to."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..xlsx.package.archive import Package

_EXTENSION = re.compile(rb"\.[xX][lL][sStT][xXmM]")


class LinkedRange(NamedTuple):
    sheet: str  # In lower case. It is empty if the link may mean any sheet.
    cells: str


def names_a_workbook(data: bytes) -> bool:
    """Searches for a workbook's file name, which every link has. That spares most files a second reading."""
    package = Package(data)
    for part in package.parts():
        tail = b""
        for chunk in package.chunks(part) if part.endswith((".xml", ".rels")) else ():
            if _EXTENSION.search(chunk) or _EXTENSION.search(tail + chunk[:4]):
                return True
            tail = chunk[-4:]
    return False


class Links:
    """Collects the linked ranges of each workbook. Names are relative to the input folder."""

    def __init__(self, names: Iterable[str]) -> None:
        self._namesakes: defaultdict[str, list[str]] = defaultdict(list)
        for name in names:
            self._namesakes[posixpath.basename(name).casefold()].append(name)
        self._ranges: defaultdict[str, set[LinkedRange]] = defaultdict(set)

    def add(self, reader: str, path: str, cells: LinkedRange) -> None:
        """Notes that the workbook `reader` links to these cells of the workbook at `path`."""
        path = path.replace("\\", "/").strip("' ").casefold()
        namesakes = self._namesakes.get(posixpath.basename(path), [])
        beside_reader = posixpath.normpath(posixpath.join(posixpath.dirname(reader.casefold()), path))
        # A path from another machine leads nowhere here, so it may mean any workbook of that name.
        for name in [name for name in namesakes if name.casefold() == beside_reader] or namesakes:
            self._ranges[name].add(cells)

    def into(self, name: str) -> tuple[LinkedRange, ...]:
        return tuple(sorted(self._ranges.get(name, ())))
