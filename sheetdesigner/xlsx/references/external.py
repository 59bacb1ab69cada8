"""The cells of other workbooks that this one reads or links to. No move there can rewrite the links."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from ...core.arrays import Ints, groups
from ..address import WHOLE_SHEET, Area
from ..areas import as_list, coalesce
from ..markup import Element, link_id, local_name
from ..package.archive import links_part
from ..workbook import Workbook
from .evaluation import read_usages
from .index import Entries, build_index
from .names import written_out
from .reach import Reach
from .syntax import ERROR_VALUE, areas_in, is_address, literals, sheet_names
from .usage import Use

_FILE = r"""(?<![^\\/\[\]"=])[^\\/\[\]"=]+?\.xl[st][xm]"""
_FILE_IN_TEXT = re.compile(rf"(?P<file>{_FILE})(?![\w.])(?:[\]#](?P<place>.*))?", re.IGNORECASE)
_ANY_FOLDER = "/*/"  # Only the name of a file is taken from a text.
_BOOK_IN_PREFIX = re.compile(r"\[(?P<book>[^\]]+)\](?P<sheets>.*)")


class ExternalRange(NamedTuple):
    file: str  # The other workbook's path, as this one gives it.
    sheet: str | None  # In lower case. None means that it may be any sheet.
    area: Area


def external_ranges(book: Workbook) -> set[ExternalRange]:
    entries, files = build_index(book).entries, _linked_files(book)
    found = {*_in_relationships(book), *_in_connections(book), *_in_texts(entries)}
    for each in (entries, written_out(entries)[1]):
        found.update(_in_formulas(each, files))
    return found


def _linked_files(book: Workbook) -> dict[str, list[str]]:
    """Returns the paths that [1], [2] and so on stand for.

    Excel may store both a relative and an absolute one.
    """
    parts = {link.id: link.part for link in book.package.links(book.part)}
    nodes = book.package.xml(book.part).iter("{*}externalReference")
    return {
        str(number): list(_external_targets(book, parts.get(link_id(node), "")).values())
        for number, node in enumerate(nodes, 1)
    }


def _external_targets(book: Workbook, part: str) -> dict[str, str]:
    """Returns the paths of the workbooks that a part's relationships lead to, by their ids."""
    nodes = book.package.xml(links_part(part)) if links_part(part) in book.package else ()
    targets = {node.get("Id", ""): unquote(node.get("Target", "")) for node in nodes}
    return {key: target for key, target in targets.items() if _FILE_IN_TEXT.search(target)}


def _in_formulas(entries: Entries, files: dict[str, list[str]]) -> Iterator[ExternalRange]:
    """Finds [1]Data!A1 and '[source.xlsx]Data'!A1, with all that OFFSET or SUMIF reads through them."""
    references = entries.references
    reach = Reach(entries, read_usages(references.skeletons))
    areas: defaultdict[tuple[str, str | None], list[Ints]] = defaultdict(list)
    for prefix, which in groups(references.prefix):
        if found := _BOOK_IN_PREFIX.search(":".join(sheet_names(references.prefixes[prefix]))):
            sheet = None if ":" in found["sheets"] else found["sheets"] or None
            for file in files.get(found["book"], [_ANY_FOLDER + found["book"]]):
                areas[file, sheet].append(reach.areas[which])
    for (file, sheet), each in areas.items():
        merged = coalesce(np.concatenate(each).astype(np.int64))
        yield from (ExternalRange(file, sheet, area) for area in as_list(merged))


def _in_relationships(book: Workbook) -> Iterator[ExternalRange]:
    """Finds links on cells and shapes, the sources of pivot tables, linked objects and linked names."""
    roots = {sheet.part: sheet.root for sheet in book.sheets.values()}
    for part in book.package.parts():
        if part.endswith(".xml") and (targets := _external_targets(book, part)):
            for node in (roots[part] if part in roots else book.package.xml(part)).iter("{*}*"):
                if link_id(node) in targets:
                    yield from _in_element(node, targets[link_id(node)])


def _in_element(node: Element, target: str) -> Iterator[ExternalRange]:
    file, _, fragment = target.partition("#")
    if not _FILE_IN_TEXT.search(file):  # The "#" is part of the file's name.
        file, fragment = target, ""
    if place := fragment or node.get("location"):
        yield from _at_place(file, place, exact=True)
    elif local_name(node) == "oleLink":
        yield ExternalRange(file, None, WHOLE_SHEET)
    elif local_name(node) != "hyperlink" and node.get("ref"):
        with suppress(ValueError):
            yield ExternalRange(file, node.get("sheet", "").lower() or None, Area.parse(node.attrib["ref"]))
    for name in node.iterfind(".//{*}definedName[@refersTo]"):
        yield from _at_place(file, name.attrib["refersTo"].removeprefix("="), exact=True)


def _in_connections(book: Workbook) -> Iterator[ExternalRange]:
    """A data connection may read all of a workbook that it names."""
    for part in book.package.linked(book.part, "connections"):
        settings = (value for node in book.package.xml(part).iter("{*}*") for value in node.values())
        for found in (found for value in settings for found in _FILE_IN_TEXT.finditer(value)):
            yield ExternalRange(_ANY_FOLDER + found["file"], None, WHOLE_SHEET)


def _in_texts(entries: Entries) -> Iterator[ExternalRange]:
    """Finds the workbooks that INDIRECT or HYPERLINK names in a text."""
    usages = read_usages(entries.references.skeletons)
    addresses = {address for usage in usages for address in usage.spelled}
    given = addresses.union(*(usage.links for usage in usages))
    for each in given:
        if each.complete and (found := _FILE_IN_TEXT.search(each.text)) and found["place"]:
            yield from _at_place(_ANY_FOLDER + found["file"], found["place"], exact=not each.reaches_beyond)
    links_from_cells = any(each.use & Use.LINK_TARGET for usage in usages for each in usage.references)
    if links_from_cells or not all(each.complete for each in given):
        pieces = _all_texts(entries) - {each.text for each in given if each.complete}
        yield from _in_pieces(pieces, builds_addresses=not all(each.complete for each in addresses))


def _all_texts(entries: Entries) -> set[str]:
    in_cells = (sheet.cells.contents.values.strings for sheet in entries.book.sheets.values())
    return literals(entries.references.skeletons).union(*in_cells)


def _in_pieces(texts: set[str], builds_addresses: bool) -> Iterator[ExternalRange]:
    """Where a formula puts an address or a link together, any text may be the piece that names the file."""
    adds_places = any(re.match(r"\]|#.*!", text) and not ERROR_VALUE.fullmatch(text) for text in texts)
    for found in (_FILE_IN_TEXT.search(text) for text in texts if ".xl" in text.lower()):
        # A link to a file alone only opens it, unless some text can add a place to the link.
        if found and (found["place"] is not None or builds_addresses or adds_places):
            yield from _at_place(_ANY_FOLDER + found["file"], found["place"] or "", exact=False)


def _at_place(file: str, place: str, exact: bool) -> Iterator[ExternalRange]:
    """`place` is an address such as Data!B2 or, unless it is exact, the start of one."""
    sheet, _, address = place.rpartition("!")
    name = sheet.strip("'").replace("''", "'").lower() or None
    area = areas_in(address)[0] if exact and is_address(address) else WHOLE_SHEET
    if name or area != WHOLE_SHEET or not exact:  # A link to a defined name follows that name.
        yield ExternalRange(file, name, area)
