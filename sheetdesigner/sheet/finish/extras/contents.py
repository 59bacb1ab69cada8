"""The extras `convert` and `headings`, which give cells new contents wherever nothing depends on the old."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ....core.arrays import Ints, among, groups, numbered
from ....text.identifiers import in_words, is_an_identifier
from ....text.numbers import is_date
from ....text.spellings import Read, looks_like_a_date, read_dates, read_numbers
from ....xlsx.address import Area
from ....xlsx.areas import Locator, as_array, coalesce
from ....xlsx.cells.strings import RichText
from ....xlsx.cells.values import Kind
from ....xlsx.concealment import concealed_cells
from ....xlsx.plan import Retype
from ....xlsx.references.readers import Arguments, Readers, ignoring_wording, in_arithmetic
from ....xlsx.styles.model import GENERAL
from ...changes import Change, Wording
from ...content import SAMPLE_ROWS, Content
from ...model import Component, SheetModel

CONVERTED = Wording(
    "convert",
    "converted the texts in {cells} to numbers or dates",
    "converted the texts in {count} columns to numbers or dates",
    "numbers or dates are stored as text",
)
RENAMED = Wording(
    "headings",
    "reworded the heading in {cells}",
    "reworded {count} headings",
    "a heading is a program's name",
)
AMBIGUOUS = Wording(
    "kept-text",
    "left {cells} as text, as it has no one sure meaning",
    "left {count} columns from {cells} on as text, as they have no one sure meaning",
    None,
)
DEPENDED_ON = Wording(
    "kept-content",
    "left the text in {cells}, which a formula, chart, filter or pivot table reads",
    "left the text in {count} ranges from {cells} on, which formulas, charts, filters or pivot tables read",
    None,
)

_IS_NO_VALUE = re.compile(r"\D*|[<>≤≥].*", re.DOTALL)  # These stay as they are: NULL, a dash, <5.
_LONGEST_BARE_AMOUNT = 9  # digits
_READ_TABLES_BY_NAME = "connections", "slicerCache", "pivotCacheDefinition", "vbaProject"


class NewContents:
    """`shielded` are the cells that the user said to leave, and those that another workbook reads."""

    def __init__(
        self, content: Content, structure: SheetModel, readers: Readers, shielded: Sequence[Area]
    ) -> None:
        self._content, self._readers, self._shielded = content, readers, shielded
        self._book, self._sheet, self._cells = content.formulas.book, content.sheet, content.sheet.cells
        self._tables = [each for each in structure.blocks if each.table and each.header_rows]
        if content.sheet.protected:
            self._tables = []
        self._locators: dict[tuple[Arguments | None, bool], Locator] = {}
        self.changes: list[Change] = []

    def conversions(self, most_rows: int | None = None) -> Iterator[Retype]:
        """Yields the columns whose texts become numbers or dates. `most_rows` looks only at their tops."""
        for block in self._tables:
            assert block.table
            texts = self._typed_texts(
                block.body._replace(
                    bottom=min(block.area.bottom, block.body.top + (most_rows or block.area.rows))
                )
            )
            labels = [
                block.area.top + each.offset for each in block.table.special_rows if "total" not in each.role
            ]
            texts = texts[~among(self._cells.row[texts], labels)]
            for offset, part in groups(self._cells.column[texts] - block.area.left):
                column, own = block.table.columns[offset], texts[part]
                has_dates = any(
                    looks_like_a_date(each.strip()) for each in self._cells.texts(own[:SAMPLE_ROWS])
                )
                has_figures = column.has_text_figures and not self._may_be_codes(block, own)
                if (has_dates or has_figures) and (found := self._converted(own, has_dates)):
                    yield found

    def _may_be_codes(self, block: Component, which: Ints) -> bool:
        """Bare digits are amounts only among real numbers, or where they are short and vary in length."""
        texts = {
            each.strip() for each in self._cells.texts(which).tolist() if not _IS_NO_VALUE.fullmatch(each)
        }
        if not all(map(str.isdigit, texts)):
            return False
        number, lengths = int(self._cells.column[which[0]]), set(map(len, texts))
        kinds = self._cells.kind[self._cells.within(block.body._replace(left=number, right=number))]
        are_even = len(lengths) == 1 and np.count_nonzero(kinds == Kind.NUMBER) < len(which)
        return bool(are_even) or max(lengths, default=0) > _LONGEST_BARE_AMOUNT

    def _converted(self, which: Ints, as_dates: bool) -> Retype | None:
        texts, place = numbered([each.strip() for each in self._cells.texts(which).tolist()])
        is_a_value = np.array([not _IS_NO_VALUE.fullmatch(each) for each in texts])
        which, place = which[is_a_value[place]], (is_a_value.cumsum() - 1)[place[is_a_value[place]]]
        if not (texts := [text for text, wanted in zip(texts, is_a_value, strict=True) if wanted]):
            return None
        read = read_dates(texts, self._book.date1904) if as_dates else read_numbers(texts)
        if not read:
            self._note(AMBIGUOUS, which)
        elif self._is_read(which, in_arithmetic if read.is_plain else None) or self._is_filtered(which):
            self._note(DEPENDED_ON, which)
        elif (code := self._new_format(which, read)) != "":
            self._note(CONVERTED, which)
            return self._retype(which, np.array(read.values)[place].tolist(), code)
        return None

    def _new_format(self, which: Ints, read: Read) -> str | None:
        """Returns an empty text for cells whose formats would show their numbers as something else."""
        codes = {self._content.styles[each].number_format for each in set(self._cells.style[which].tolist())}
        if read.number_format:
            return read.number_format
        return (
            "" if any("%" in each or is_date(each) for each in codes) else GENERAL if "@" in codes else None
        )

    def headings(self) -> Iterator[Retype]:
        """Yields the headings that become words. Beside a program's names, `seats` becomes `Seats` too."""
        for block in self._tables:
            which = self._typed_texts(block.header)
            texts = self._cells.texts(which).tolist()
            if not any(map(is_an_identifier, texts)):
                continue
            if block.body.rows <= block.area.columns:  # A matrix, as of correlations, names its rows alike.
                labels = self._typed_texts(block.body._replace(right=block.area.left))
                which = np.append(which, labels[[each in texts for each in self._cells.texts(labels)]])
                texts = self._cells.texts(which).tolist()
            wanted = list(map(in_words, texts))
            meanings = {(new.lower(), old) for old, new in zip(texts, wanted, strict=True)}
            unseen = concealed_cells(self._sheet, self._content.styles, which)
            for number, (old, new) in enumerate(zip(texts, wanted, strict=True)):
                own = which[number : number + 1]
                if new == old or unseen[number] or sum(each == new.lower() for each, _ in meanings) > 1:
                    continue
                if self._names_something(own, old):
                    self._note(DEPENDED_ON, own)
                else:
                    self._note(RENAMED, own)
                    yield self._retype(own, [new], None)

    def _names_something(self, heading: Ints, text: str) -> bool:
        area = Area.cell(int(self._cells.row[heading[0]]), int(self._cells.column[heading[0]]))
        in_a_table = any(each.area.holds(area) for each in self._sheet.tables)
        is_named = self._readers.spell_out(f"[{text}]") or self._readers.spell_out(f'"{text}"')
        is_named |= in_a_table and (self._is_read_by_name or self._readers.spell_out(text))
        return is_named or self._book.has_macros or self._is_read(heading, ignoring_wording, charts=False)

    @cached_property
    def _is_read_by_name(self) -> bool:
        """Queries, slicers, pivot tables and macros may read an Excel table by its columns' names."""
        return any(link.kind in _READ_TABLES_BY_NAME for link in self._book.package.links(self._book.part))

    def _is_filtered(self, which: Ints) -> bool:
        """A filter that is in use lists values as they show. A query or pivot table sees their types."""
        areas = [each.area for each in self._sheet.filters if each.active]
        areas += [each.area for each in self._sheet.tables if self._is_read_by_name]
        return self._lie_in(Locator(as_array(areas)), which)

    def _is_read(self, which: Ints, harmless: Arguments | None, charts: bool = True) -> bool:
        if (harmless, charts) not in self._locators:
            refreshed = (each.area for each in self._sheet.tables if each.kind != "table")
            read = self._readers.of(self._sheet.name, harmless, charts=charts)
            areas = np.concatenate([read, as_array([*refreshed, *self._shielded])])
            self._locators[harmless, charts] = Locator(coalesce(areas))
        return self._lie_in(self._locators[harmless, charts], which)

    def _lie_in(self, areas: Locator, which: Ints) -> bool:
        return bool((areas.find(self._cells.row[which], self._cells.column[which]) >= 0).any())

    def _typed_texts(self, area: Area) -> Ints:
        """Leaves out texts in several fonts, whose raised digits may be footnotes."""
        which = self._cells.within(area)
        which = which[(self._cells.kind[which] == Kind.TEXT) & ~self._cells.has_formula[which]]
        plain: Ints = which[[not isinstance(each, RichText) for each in self._cells.texts(which).tolist()]]
        return plain

    def _retype(self, which: Ints, values: Sequence[float | str], code: str | None) -> Retype:
        unseen = concealed_cells(self._sheet, self._content.styles, which) | self._sheet.hidden
        texts = self._cells.texts(which)
        texts[unseen] = None
        rows = tuple(self._cells.row[which].tolist())
        return Retype(int(self._cells.column[which[0]]), rows, tuple(values), tuple(texts.tolist()), code)

    def _note(self, wording: Wording, which: Ints) -> None:
        rows, column = self._cells.row[which], int(self._cells.column[which[0]])
        self.changes.append(Change(wording, Area(int(rows[0]), column, int(rows[-1]), column)))
