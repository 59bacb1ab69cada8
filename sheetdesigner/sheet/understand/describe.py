"""Builds a sheet's model: finds its blocks, or takes them as declared, and reads each one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...text.plain import one_line
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array
from ...xlsx.concealment import hides_value
from ...xlsx.drawings.anchors import Drawing
from ...xlsx.drawings.plot_cells import with_cells
from ...xlsx.drawings.plot_words import describe_plot
from ...xlsx.grid import Grid
from ...xlsx.references.dependencies import Dependencies
from ..content import Content
from ..model import (
    LONGEST_DESCRIPTION,
    TYPE_LETTERS,
    Component,
    ComponentType,
    Declared,
    Form,
    Purpose,
    SheetModel,
    Table,
)
from .detect.blocks import find_blocks
from .links import find_links
from .purposes import Shape, purpose_of, shape_of, summarises
from .relations import find_relations
from .table.inside import Inside
from .table.reader import read_table
from .titles import captioned, is_only_a_label, sheet_title
from .topics import topic_of

_MOST_UNDER_A_TITLE = 2  # tables; with more, the title no longer says what each one's figures are
_TYPES: dict[Purpose, ComponentType] = {"title": "title", "caption": "title", "key figures": "summary-data"}


def understand(
    content: Content, dependencies: Dependencies, grid: Grid, declared: Sequence[Declared] = ()
) -> SheetModel:
    """Blocks that are `declared` must cover every value of the sheet."""
    declared = sorted(declared, key=lambda each: each.area)
    blocks = [each.area for each in declared] or find_blocks(content)
    drawings = [(number, each) for number, each in enumerate(content.sheet.drawings) if not each.hidden]
    reads = dependencies.reads(content.sheet, as_array(blocks))
    relations = find_relations(as_array(blocks), reads, [drawing for _, drawing in drawings])
    components = _Blocks(content, blocks, relations, declared).components()
    for number, drawing in drawings:
        description = one_line(_drawing_words(content, drawing), LONGEST_DESCRIPTION)
        components.append(
            Component("", "chart", "drawing", grid.area(drawing.box(grid)), description, drawing=number)
        )
    components = _identified(components)
    title = next((number for number, each in enumerate(components) if each.purpose == "title"), None)
    heading = content.sheet.name + ("" if title is None else " " + components[title].description)
    labels = " ".join(text for area in blocks[:50] for row in content.head(area)[:6] for text in row.texts)
    return SheetModel(
        topic_of(heading, labels), components, relations, title, find_links(content, components, reads)
    )


def _drawing_words(content: Content, drawing: Drawing) -> str:
    if drawing.plot and not drawing.text:
        return describe_plot(with_cells(drawing.plot, content.formulas.book))
    return f"{drawing.kind.title()}: {drawing.text or drawing.name}"


def _identified(components: Sequence[Component]) -> list[Component]:
    counts: Counter[str] = Counter()
    identified = []
    for component in components:
        counts[component.type] += 1
        identified.append(replace(component, id=f"{TYPE_LETTERS[component.type]}{counts[component.type]}"))
    return identified


class _Blocks:
    def __init__(
        self,
        content: Content,
        areas: list[Area],
        relations: Sequence[tuple[int, int]],
        declared: Sequence[Declared],
    ) -> None:
        self.content, self.areas, self.declared = content, areas, declared
        self.sources: dict[int, list[Area]] = {}
        for source, reader in relations:
            self.sources.setdefault(reader, []).append(areas[source])
        self.read_by_formulas = {source for source, reader in relations if reader < len(areas)}
        self.shapes = [Shape(each.form, each.header_rows, 1.0) for each in declared] or [
            shape_of(content, area, number in self.sources) for number, area in enumerate(areas)
        ]
        self.tabular = [
            number for number, shape in enumerate(self.shapes) if shape.form in ("table", "pairs")
        ]
        self.captions = self._find_captions()
        self.caption_texts = {
            table: content.head(areas[text])[0].first.text for text, table in self.captions.items()
        }

    def components(self) -> list[Component]:
        purposes = [each.purpose for each in self.declared] or self._purposes()
        largest = max(
            (area.size for area, shape in zip(self.areas, self.shapes, strict=True) if shape.form == "table"),
            default=0,
        )
        title = next((area for area, each in zip(self.areas, purposes, strict=True) if each == "title"), None)
        heading = (
            self.content.head(title)[0].first.text
            if title and len(self.tabular) <= _MOST_UNDER_A_TITLE
            else ""
        )
        tables = {number: self._table(number) for number in self.tabular}
        return [
            Component(
                "",
                self._type(number, purposes[number], largest),
                shape.form,
                area,
                _description(self.content, area, shape.form),
                shape.header_rows,
                labelled=any(row.words for row in self.content.head(area)),
                purpose=purposes[number],
                table=tables.get(number),
                confidence=shape.confidence,
                caption=self.caption_texts.get(number, heading),
            )
            for number, (area, shape) in enumerate(zip(self.areas, self.shapes, strict=True))
        ]

    def _table(self, number: int) -> Table:
        label_columns = self.declared[number].label_columns if self.declared else None
        return read_table(
            Inside(self.content, self.areas[number], self.shapes[number].header_rows, label_columns)
        )

    def _find_captions(self) -> dict[int, int]:
        """For each text that is a caption, the block that it stands over."""
        tables = Locator(as_array(self.areas[number] for number in self.tabular))
        texts = (number for number, shape in enumerate(self.shapes) if shape.form == "text")
        found = {number: captioned(self.content, self.areas[number], tables) for number in texts}
        return {text: self.tabular[table] for text, table in found.items() if table is not None}

    def _purposes(self) -> list[Purpose]:
        forms = [shape.form for shape in self.shapes]
        title = sheet_title(self.content, self.areas, forms, set(self.captions))
        captions, solid = set(self.captions), [self.areas[number] for number in self.tabular]
        if title is not None and is_only_a_label(self.content, self.areas[title], solid):
            captions, title = captions | {title}, None

        def purpose(number: int, area: Area) -> Purpose:
            if forms[number] == "blank":
                return "blank"
            if forms[number] == "text":
                return "title" if number == title else "caption" if number in captions else "note"
            caption, sources = self.caption_texts.get(number, ""), self.sources.get(number, [])
            is_read = number in self.read_by_formulas or self.content.formulas.is_read_elsewhere(
                self.content.sheet.name, area
            )
            return purpose_of(self.content, area, forms[number], caption, sources, is_read)

        return [purpose(number, area) for number, area in enumerate(self.areas)]

    def _type(self, number: int, purpose: Purpose, largest: int) -> ComponentType:
        """The paper's type, which is coarser than the purpose."""
        if purpose in _TYPES:
            return _TYPES[purpose]
        if self.shapes[number].form != "table":
            return "meta-data"
        is_summary = summarises(self.content, self.areas[number], self.sources.get(number, []), largest)
        return "summary-data" if is_summary else "main-table"


def _description(content: Content, area: Area, form: Form) -> str:
    """It quotes only what is visible, since it may be sent to a model."""
    if form == "blank":
        return "Formatted empty cells"
    columns, heights = content.sheet.grid
    rows = [
        [value.text for value in row.values if columns.size(value.column) and not hides_value(value.style)]
        for row in content.head(area)[:4]
        if heights.size(row.number)
    ]
    if form == "table":
        headings = ", ".join(filter(None, rows[0] if rows else []))
        size = f"{area.rows} rows by {area.columns} columns"
        return one_line(f"{size}: {headings}" if headings else size, LONGEST_DESCRIPTION)
    labels = ", ".join(row[0].rstrip(":") for row in rows if row and row[0])
    return one_line(labels or "Figures", LONGEST_DESCRIPTION)
