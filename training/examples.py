"""Labelled sheets, as samples with the true role of each value."""

from __future__ import annotations

import csv
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Literal

import numpy as np
from cases import read_cases, workbook_of

from sheetdesigner.core.arrays import Ints, Mask, numbered
from sheetdesigner.sheet.understand.facts import DATA, UNKNOWN
from sheetdesigner.sheet.understand.features.lexicon import ROLES
from sheetdesigner.sheet.understand.sample import Sample, take_sample
from sheetdesigner.sources import read_source
from sheetdesigner.text.numbers import is_date
from sheetdesigner.xlsx.address import Area
from sheetdesigner.xlsx.areas import Locator, as_array, extent
from sheetdesigner.xlsx.references.dependencies import Dependencies
from sheetdesigner.xlsx.references.lookup import FormulaLookup
from sheetdesigner.xlsx.styles.model import Style
from sheetdesigner.xlsx.worksheet.tables import Table

Labels = dict[str, list[Area]]
Variant = Literal["as it is", "stripped", "varied"]
FOLDS = 3
_NONE = np.zeros(0, np.int64)


@dataclass
class Example:
    """The arrays have an entry for each value of the sample."""

    file: str
    sheet: str
    author: str
    variant: Variant
    sample: Sample
    tables: list[Table]  # Those that the file declares.
    truth: Ints = field(default_factory=_NONE.copy)  # A place in `ROLES`, or `DATA` or `UNKNOWN`.
    group: Ints = field(
        default_factory=_NONE.copy
    )  # The labelled range that gives the value its role, or -1.
    table: Ints = field(default_factory=_NONE.copy)  # The labelled table that it is in, or -1.

    @property
    def fold(self) -> int:
        return zlib.crc32(self.author.encode()) % FOLDS

    @property
    def is_statistics(self) -> bool:
        """These sheets' labels mark no tables or titles, and only some totals."""
        return self.file.startswith("statistics/")

    @property
    def is_a_case(self) -> bool:
        return self.file.endswith(".txt")

    def has(self, *roles: str) -> Mask:
        return np.isin(self.truth, [(*ROLES, "data").index(role) for role in roles])


def find(sample: Sample, areas: Sequence[Area]) -> Ints:
    """Returns the place of each value's area among these, or -1."""
    return Locator(as_array(areas)).find(*sample.areas[:, :2].T).astype(np.int64)


def _labelled(example: Example, labels: Labels) -> Example:
    sample = example.sample
    truth, group = np.full(len(sample), DATA), np.full(len(sample), -1)
    for role in ("form", "text", "caption", "title", "section", "subtotal", "total", "header", "unsure"):
        found = find(sample, labels.get(role, []))
        truth[found >= 0] = UNKNOWN if role == "unsure" else ROLES.index(role.removeprefix("sub"))
        group = np.where(found >= 0, group.max() + 1 + found, group)
    truth[sample.places["hidden"]] = UNKNOWN
    example, tables = replace(example, truth=truth, group=group), labels.get("table", [])
    if example.is_statistics:
        inside = sample.areas[example.has("data", "header", "total", "section")]
        tables = [extent(inside)]
    return replace(example, table=find(sample, tables))


def read_labels(listings: Sequence[Path]) -> dict[tuple[str, str], Labels]:
    """A sheet that a later list has again takes its labels from that one."""
    sheets: dict[tuple[str, str], Labels] = {}
    for listing in listings:
        own: dict[tuple[str, str], Labels] = defaultdict(dict)
        for row in _rows(listing):
            own[row["file"], row["sheet"]].setdefault(row["role"], []).extend(
                map(Area.parse, row["ranges"].split())
            )
        sheets |= own
    return sheets


def _rows(listing: Path) -> Iterator[dict[str, str]]:
    with listing.open(encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def labelled_examples(sheets: dict[tuple[str, str], Labels], workbooks: Path) -> list[Example]:
    """Returns each sheet as it is and, if it has formatting, also without."""
    origins = {row["file"]: row["source_repo"] for row in _rows(workbooks / "SOURCES.tsv")}
    examples = []
    for file, own in groupby(sorted(sheets), lambda key: key[0]):
        formulas = Dependencies(read_source(workbooks / file)).formulas
        # The statistics and the forum's files each have one origin and many authors.
        author = file if file.startswith(("statistics/", "forum/")) else origins[file]
        for _, name in own:
            tables = formulas.book.sheets[name].tables
            for variant, sample in _samples(formulas, name).items():
                examples.append(
                    _labelled(Example(file, name, author, variant, sample, tables), sheets[file, name])
                )
    return examples


def case_examples(path: Path) -> list[Example]:
    """Returns the cases of a file. Each counts as an author, so that they spread over the folds."""
    cases = read_cases(path)
    formulas = Dependencies(read_source(workbook_of(cases))).formulas
    return [
        _labelled(
            Example(path.name, case.name, case.name, "as it is", _samples(formulas, name)["as it is"], []),
            case.labels,
        )
        for name, case in cases.items()
    ]


def _samples(formulas: FormulaLookup, name: str) -> dict[Variant, Sample]:
    sheet, styles = formulas.book.sheets[name], formulas.book.styles
    sample = take_sample(sheet, styles, formulas, as_array([]), _NONE)
    if not any(style.font.bold or style.visible or style.indent for style in sample.styles):
        return {"as it is": sample} if len(sample) else {}
    plain = [Style(each.number_format) if is_date(each.number_format) else Style() for each in styles]
    bare = take_sample(sheet, plain, formulas, as_array([]), _NONE)
    kinds, kind = numbered(bare.styles)
    places = bare.places | {"in the last frozen row": np.zeros(len(bare), bool)}
    return {
        "as it is": sample,
        "stripped": replace(bare, styles=kinds, style=kind[bare.style], places=places),
    }
