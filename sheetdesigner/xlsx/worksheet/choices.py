"""The texts that a sheet's drop-down lists offer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...core.arrays import Ints
from ..address import Area
from ..cells.values import Kind
from ..markup import rule_ranges
from ..references.many_formulas import References
from ..references.syntax import SLOT, sheet_names
from ..sheet import Sheet
from ..workbook import Workbook

_MOST_CHOICES = 2000  # A longer list is judged by its first entries.


class Choices(NamedTuple):
    areas: Ints  # The cells that have the list.
    texts: list[str]


def read_choices(book: Workbook, sheet: Sheet) -> Iterator[Choices]:
    """Yields the lists that are typed out, or that come from a range or a name for one."""
    ranges: dict[str, list[str]] = {}
    for node in sheet.root.iter("{*}dataValidation"):
        if node.get("type") == "list" and (formula := node.find("{*}formula1")) is not None:
            ranges.setdefault("".join(formula.itertext()).strip(), []).extend(rule_ranges(node))
    for source, cells in ranges.items():
        if texts := _texts(book, sheet, source):
            yield Choices(References(cells).areas, texts)


def _texts(book: Workbook, sheet: Sheet, source: str) -> list[str]:
    if source.startswith('"'):
        return [text.strip() for text in source[1:-1].replace('""', '"').split(",")]
    named = (each for each in book.names if each.name.lower() == source.lower())
    formulas = (each.node.text or "" for each in named if each.scope in (None, sheet.name))
    found = References([next(formulas, source)])
    if found.skeletons != [SLOT]:
        return []
    name = sheet_names(found.prefixes[0])[0] or sheet.name.lower()
    for cells in (each.cells for each in book.sheets.values() if each.name.lower() == name):
        listed = cells.within(Area(*found.areas[0].tolist()))[:_MOST_CHOICES]
        return list(cells.texts(listed[cells.kind[listed] == Kind.TEXT]))
    return []
