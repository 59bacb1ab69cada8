"""Applies a model's reply to the reading of a sheet, entry by entry, and words what it took and refused."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar, cast

from ...text.plain import one_line
from ...xlsx.address import Area, column_letters
from .. import corrections
from ..job import Job
from ..model import (
    EVIDENT,
    LIKELY,
    LONGEST_DESCRIPTION,
    Component,
    ComponentType,
    Link,
    Meaning,
    Purpose,
    RowRole,
    SpecialRow,
)
from ..understand.describe import understand
from ..understand.marks import author_marks
from ..understand.topics import TOPICS
from . import objections
from .briefing import type_name
from .doubts import figures_of_row, only_looks_like_years
from .excerpt import Excerpt
from .prompts import alias, counted
from .reply import MEANINGS, ROLES, Entry, Header, LineMeaning, Pair, Relation, Reply, Role, Type

_Entry = TypeVar("_Entry", bound=Entry)

_TYPES: dict[str, tuple[Purpose, ComponentType]] = {
    "title": ("title", "title"),
    "caption": ("caption", "title"),
    "note": ("note", "meta-data"),
    "main-table": ("table", "main-table"),
    "summary-table": ("table", "summary-data"),
    "key-figures": ("key figures", "summary-data"),
    "inputs": ("inputs", "meta-data"),
    "facts": ("facts", "meta-data"),
}
_CORRECTED_FORMS = {"table": "table", "pairs": "form", "text": "text", "blank": "leave"}
_NOT_SHOWN = "the model was not shown it"
_UNKNOWN = "entries that match nothing on the sheet"
_MODELS_LINK = "the model found that they are read together"


class Corrections:
    """`structure` is the corrected reading. `taken` and `refused` never quote the reply or a cell."""

    def __init__(self, job: Job, excerpts: Sequence[Excerpt], reply: Reply) -> None:
        self._job, self._content, self._excerpts = job, job.content, excerpts
        first = job.structure
        self._components, self._links = list(first.components), list(first.links)
        self._relations = list(first.relations)
        self._numbers = {alias(number): number for number in range(len(first.components))}
        self._stated: dict[Area, Meaning] = {}
        self.taken: list[str] = []
        self.refused: list[str] = []

        # Rows and meanings are counted under the header, so the blocks' shapes are settled first.
        for number, kind in self._on_blocks(reply.types):
            self._set_type(number, kind)
        for number, header in self._on_blocks(reply.headers):
            self._set_header(number, header)
        self._read_again()
        for number, role in self._on_tables(reply.roles):
            self._set_role(number, role)
        for number, meaning in self._on_tables(reply.meanings):
            self._set_meaning(number, meaning)
        for number, relation in self._on_components(reply.relations):
            self._relate(number, relation)
        for number, pair in self._on_components(reply.in_line):
            self._line_up(number, pair)

        said = {
            n: one_line(each.text, LONGEST_DESCRIPTION) for n, each in self._on_components(reply.descriptions)
        }
        self.descriptions = {number: text for number, text in said.items() if text}
        components = [
            replace(each, description=self.descriptions.get(number, each.description))
            for number, each in enumerate(self._components)
        ]
        topic = next((each for each in TOPICS if each.lower() == reply.topic.strip().lower()), first.topic)
        self.structure = replace(
            first,
            topic=topic,
            components=components,
            relations=self._relations,
            title=self._title(),
            links=self._links,
            stated=self._stated,
        )

    def _on_components(self, entries: Sequence[_Entry]) -> Iterator[tuple[int, _Entry]]:
        """Pairs each entry with the number of the component that it names."""
        for entry in entries:
            if self._matches_sheet(entry.id in self._numbers):
                yield self._numbers[entry.id], entry

    def _on_blocks(self, entries: Sequence[_Entry]) -> Iterator[tuple[int, _Entry]]:
        shown = {number for number, excerpt in enumerate(self._excerpts) if excerpt.rows}
        return (
            (number, entry)
            for number, entry in self._on_components(entries)
            if self._matches_sheet(number in shown)
        )

    def _on_tables(self, entries: Sequence[_Entry]) -> Iterator[tuple[int, _Entry]]:
        found = self._on_blocks(entries)
        return (
            (n, entry) for n, entry in found if self._matches_sheet(self._components[n].table is not None)
        )

    def _matches_sheet(self, matches: bool) -> bool:
        """Passes the condition on. If it is false, the reply names something that the sheet lacks."""
        if not matches and _UNKNOWN not in self.refused:
            self.refused.append(_UNKNOWN)
        return matches

    def _accept(self, claim: str, objection: str | None) -> bool:
        """Records the claim as taken or, if there is an objection, as refused. Says whether it is taken."""
        if objection:
            self.refused.append(f"{claim} ({objection})")
        else:
            self.taken.append(claim)
        return not objection

    def _title(self) -> int | None:
        return next((n for n, each in enumerate(self._components) if each.purpose == "title"), None)

    def _set_type(self, number: int, entry: Type) -> None:
        block, title = self._components[number], self._title()
        if not self._matches_sheet(entry.type in _TYPES) or entry.type == type_name(block):
            return
        objection = objections.to_type(self._content, block, entry.type)
        replaced = title if entry.type == "title" else None
        if replaced is not None and objections.to_type(self._content, self._components[replaced], "note"):
            objection = "the sheet has a title"
        if not self._accept(f"{block.area} as {entry.type.replace('-', ' ')}", objection):
            return
        if replaced is not None:
            self._components[replaced] = _as_type(self._components[replaced], "note")
        self._components[number] = _as_type(block, entry.type)

    def _set_header(self, number: int, entry: Header) -> None:
        block = self._components[number]
        if not self._matches_sheet(block.form in ("table", "pairs")) or entry.rows == block.header_rows:
            return
        if not self._matches_sheet(0 <= entry.rows <= block.area.rows):
            return
        objection = objections.to_header(self._content, block, entry.rows)
        if self._accept(f"{counted(entry.rows, 'header row')} in {block.area}", objection):
            is_a_table_now = entry.rows > 0 and block.purpose in ("figures", "facts")
            block = _as_type(block, "main-table") if is_a_table_now else block
            self._components[number] = replace(block, header_rows=entry.rows, confidence=LIKELY)

    def _read_again(self) -> None:
        """A block of a new shape has other columns and rows, and may be tied to other neighbours."""
        job, blocks = self._job, self._components[: len(self._excerpts)]
        if blocks == job.structure.blocks:
            return
        again = understand(job.content, job.dependencies, job.before.measured.grid, _as_corrections(blocks))
        for number, (block, old, new) in enumerate(
            zip(blocks, job.structure.blocks, again.blocks, strict=True)
        ):
            if (block.form, block.header_rows) != (old.form, old.header_rows):
                self._components[number] = replace(block, table=new.table)
        self._links += [link for link in again.links if not self._are_linked(link.first, link.second)]

    def _set_role(self, number: int, entry: Role) -> None:
        block, content = self._components[number], self._content
        assert block.table
        offset = entry.row - block.area.top
        current = next((each for each in block.table.special_rows if each.offset == offset), None)
        if not self._matches_sheet(entry.role in ROLES and 0 <= offset < block.area.rows):
            return
        if entry.role == (current.role if current else "header" if offset < block.header_rows else "record"):
            return
        rows = content.head(block.area._replace(top=entry.row, bottom=entry.row))
        if entry.row not in self._excerpts[number].rows or not rows:
            objection: str | None = _NOT_SHOWN
        elif offset < block.header_rows:
            objection = "it is in the header"
        else:
            objection = objections.to_role(block, rows[0], entry.role, current)
        if not self._accept(f"row {entry.row} as {entry.role}", objection):
            return
        special = [each for each in block.table.special_rows if each is not current]
        if entry.role != "record":
            special.append(SpecialRow(offset, cast(RowRole, entry.role), LIKELY))
        special.sort(key=lambda each: each.offset)
        header = content.head(block.header) if block.header_rows else []
        marks = author_marks(
            block.area,
            header,
            content.body_rows(block.body, [block.area.top + each.offset for each in special]),
            special,
        )
        is_list = block.table.is_list and not special
        table = replace(block.table, special_rows=tuple(special), is_list=is_list, marks=marks)
        self._components[number] = replace(block, table=table)

    def _set_meaning(self, number: int, entry: LineMeaning) -> None:
        shown, line = self._excerpts[number], entry.line.strip().upper()
        columns, rows = {column_letters(each): each for each in shown.columns}, list(map(str, shown.rows))
        if not self._matches_sheet(entry.meaning in MEANINGS and (line in columns or line in rows)):
            return
        if line in columns:
            self._set_column_meaning(number, columns[line], cast(Meaning, entry.meaning))
        else:
            self._set_row_meaning(number, int(line), cast(Meaning, entry.meaning))

    def _set_column_meaning(self, number: int, column: int, meaning: Meaning) -> None:
        block = self._components[number]
        assert block.table
        columns, offset = list(block.table.columns), column - block.area.left
        if meaning == (current := columns[offset]).meaning or not self._matches_sheet(block.body.rows > 0):
            return
        cells = block.body._replace(left=column, right=column)
        is_evident = current.confidence >= EVIDENT and not (
            current.meaning == "mixed" or only_looks_like_years(current)
        )
        objection = self._objection_to_meaning(cells, current.heading, current.meaning, is_evident, meaning)
        if self._accept(f"{cells} as {meaning}", objection):
            columns[offset] = replace(current, meaning=meaning, confidence=LIKELY)
            self._stated[cells] = meaning
            self._components[number] = replace(block, table=replace(block.table, columns=tuple(columns)))

    def _set_row_meaning(self, number: int, row: int, meaning: Meaning) -> None:
        block = self._components[number]
        assert block.table
        offset, cells = row - block.area.top, figures_of_row(block, row)
        current = block.table.row_meanings.get(offset)
        if meaning == current or not self._matches_sheet(row >= block.body.top and cells.columns > 0):
            return
        label = " ".join(each.label for each in self._content.head(block.row(offset)))
        is_evident = current in ("date", "year") or (current == "percent" and "%" in label)
        objection = self._objection_to_meaning(cells, label, current, is_evident, meaning)
        if current is None and block.table.is_list:
            objection = "it is a record in a list"
        if self._accept(f"{cells} as {meaning}", objection):
            self._stated[cells] = meaning
            meanings = {**block.table.row_meanings, offset: meaning}
            self._components[number] = replace(block, table=replace(block.table, row_meanings=meanings))

    def _objection_to_meaning(
        self, cells: Area, label: str, current: Meaning | None, is_evident: bool, meaning: Meaning
    ) -> str | None:
        if is_evident or (current, meaning) == ("scaled percent", "percent"):
            return objections.EVIDENT_OTHERWISE
        return objections.to_meaning(self._content, cells, label, meaning)

    def _relate(self, reader: int, entry: Relation) -> None:
        source = self._numbers.get(entry.reads, reader)
        if self._matches_sheet(source != reader) and not {(source, reader), (reader, source)} & set(
            self._relations
        ):
            self.taken.append(f"{self._components[reader].area} as based on {self._components[source].area}")
            self._relations.append((source, reader))

    def _line_up(self, number: int, entry: Pair) -> None:
        first, second = sorted((number, self._numbers.get(entry.other, number)))
        if not self._matches_sheet(first != second) or self._are_linked(first, second):
            return
        a, b = self._components[first], self._components[second]
        if self._accept(f"{a.area} as in line with {b.area}", objections.to_line_up(a, b)):
            self._links.append(Link(first, second, _MODELS_LINK, LIKELY))

    def _are_linked(self, first: int, second: int) -> bool:
        return any((link.first, link.second) == (first, second) for link in self._links)


def _as_corrections(blocks: Sequence[Component]) -> corrections.Corrections:
    """Returns the corrections that give exactly these blocks and headers."""
    areas: dict[str, list[Area]] = defaultdict(list)
    for block in blocks:
        areas[_CORRECTED_FORMS[block.form]].append(block.area)
        if block.header_rows:
            areas["header"].append(block.header)
        elif block.table:
            areas["data"].append(block.row(0))
    return corrections.Corrections(**areas)


def _as_type(block: Component, name: str) -> Component:
    """A table keeps that form whatever it is called, and with it the room that tables are given."""
    purpose, kind = _TYPES[name]
    if purpose in ("title", "caption", "note"):
        return replace(block, purpose=purpose, type=kind, form="text", header_rows=0)
    return replace(block, purpose=purpose, type=kind, form="table" if purpose == "table" else block.form)
