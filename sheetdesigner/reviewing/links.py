"""Finds references that lead nowhere, and those that lead to files which the reader will not have."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from ..core.arrays import Ints, Mask, among
from ..xlsx.address import Area
from ..xlsx.cells.failures import is_believed
from ..xlsx.cells.values import Kind
from ..xlsx.references.places import Role
from ..xlsx.references.syntax import STRING, sheet_names
from ..xlsx.worksheet.attachments import hyperlinks
from .concerns import Slip
from .subject import Subject

_ANOTHER_FILE = re.compile(r"\[(?!0\])(?:\d+|[^\]]*\.xl\w+)\][^!\[\]()]*!", re.IGNORECASE)
_ON_A_DISK = re.compile(r"file:|[a-z]:[\\/]|\\\\|(?![a-z][\w+.-]+:|www\.)[^#]", re.IGNORECASE)
_LOST = "#REF!"


def bad_links(subject: Subject) -> Iterator[Slip]:
    yield from _in_formulas(subject)
    yield from _in_charts_and_lists(subject)
    yield from _in_hyperlinks(subject)


def _in_formulas(subject: Subject) -> Iterator[Slip]:
    references, cells = subject.formulas.index.entries.references, subject.cells
    suspects = {n: re.sub(STRING, "", each) for n, each in enumerate(references.skeletons) if "!" in each}
    lost = _with_skeletons(subject, [n for n, each in suspects.items() if _LOST in each])
    outside = _with_skeletons(subject, [n for n, each in suspects.items() if _ANOTHER_FILE.search(each)])
    if prefixes := [n for n, each in enumerate(references.prefixes) if _ANOTHER_FILE.search(each)]:
        outside |= among(subject.entry, references.owner[among(references.prefix, prefixes)])
    lost &= cells.kind != Kind.CONSTANT  # One that shows its error is listed as an error.
    if cells.contents.failures:
        believed = _with_skeletons(subject, [n for n, each in suspects.items() if is_believed(_LOST, each)])
        lost &= ~(believed & among(cells.source, list(cells.contents.failures)))
    if lost.any():
        problem = "the formula refers to cells that were deleted"
        yield Slip(subject.name, subject.areas(np.flatnonzero(lost)), "broken-link", problem)
    if outside.any():
        problem = "reads another workbook, which the reader will not have"
        yield Slip(subject.name, subject.areas(np.flatnonzero(outside)), "outside-link", problem)


def _with_skeletons(subject: Subject, skeletons: list[int]) -> Mask:
    if not skeletons:
        return np.zeros(len(subject.cells), bool)
    entries: Ints = np.flatnonzero(among(subject.formulas.index.entries.references.skeleton, skeletons))
    return among(subject.entry, entries)


def _in_charts_and_lists(subject: Subject) -> Iterator[Slip]:
    sheet = subject.sheet
    charts = {each.chart: each for each in sheet.drawings if each.chart}
    found: dict[tuple[str, bool], dict[Area, None]] = {}
    for mention in subject.formulas.index.mentions:
        if mention.home != subject.name or not (_LOST in mention.text or _ANOTHER_FILE.search(mention.text)):
            continue
        if mention.part in charts and mention.role is Role.SOURCE:
            what, place = (
                "the chart here",
                Area.cell(*sheet.grid.area(charts[mention.part].box(sheet.grid))[:2]),
            )
        elif mention.element == "formula1" and mention.cells:
            what, place = "the drop-down list", mention.cells
        else:
            continue
        found.setdefault((what, _LOST in mention.text), {})[place] = None
    for (what, is_lost), places in found.items():
        if is_lost:
            yield Slip(subject.name, list(places), "broken-link", f"{what} reads cells that were deleted")
        else:
            yield Slip(subject.name, list(places), "outside-link", f"{what} reads another workbook")


def _in_hyperlinks(subject: Subject) -> Iterator[Slip]:
    tabs = {name.lower() for name in subject.book.tabs}
    broken, local = [], []
    for link in hyperlinks(subject.book.package, subject.sheet):
        if not subject.cells.count_filled(link.cells):
            continue
        sheet = link.place.removeprefix("#").rpartition("!")[0]
        if _ON_A_DISK.match(link.target):
            local.append(link.cells)
        elif sheet and not link.target and sheet_names(sheet)[0] not in tabs:
            broken.append(link.cells)
    if broken:
        yield Slip(subject.name, sorted(broken), "broken-link", "links to a sheet that is not there")
    if local:
        yield Slip(
            subject.name, sorted(local), "outside-link", "links to a file that the reader may not have"
        )
