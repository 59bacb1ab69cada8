"""Builds a sheet's model: finds its blocks, and says what each is for and how they hang together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...text.plain import one_line
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array, meeting
from ...xlsx.concealment import concealed_places
from ...xlsx.drawings.anchors import Drawing
from ...xlsx.grid import Grid
from ...xlsx.references.dependencies import Dependencies
from ..content import Content
from ..corrections import Corrections
from ..model import (
    LIKELY,
    LONGEST_DESCRIPTION,
    TYPE_LETTERS,
    Component,
    ComponentType,
    Form,
    Purpose,
    SheetModel,
)
from .blocks import Block
from .facts import BlockKind
from .links import find_links
from .purposes import are_cards, purpose_of, summarises
from .relations import find_relations
from .structure import find_blocks
from .tables import read_table
from .topics import topic_of

_MOST_UNDER_A_TITLE = 2  # tables; with more, the title no longer says what each one's figures are
_CAPTION_GAP = 2  # blank rows between a caption and its table
_MOST_AROUND_A_STRAY = 100  # blocks
_TYPES: dict[Purpose, ComponentType] = {"title": "title", "caption": "title", "key figures": "summary-data"}
# The form of each kind of block, and its purpose where that follows from its kind.
_KINDS: dict[BlockKind, tuple[Form, Purpose | None]] = {
    "table": ("table", None),
    "form": ("pairs", None),
    "key_figures": ("pairs", "key figures"),
    "title": ("text", "title"),
    "caption": ("text", "caption"),
    "text": ("text", "note"),
    "leave": ("blank", "blank"),
    "blank": ("blank", "blank"),
}


def understand(
    content: Content, dependencies: Dependencies, grid: Grid, corrections: Corrections
) -> SheetModel:
    blocks = find_blocks(content, corrections)
    areas = as_array(each.area for each in blocks)
    drawings = [(number, each) for number, each in enumerate(content.sheet.drawings) if not each.hidden]
    blocks = _with_a_stray_title(blocks, [grid.area(each.box(grid)) for _, each in drawings])
    reads = dependencies.reads(content.sheet, areas)
    relations = find_relations(areas, reads, [drawing for _, drawing in drawings])
    components = _Components(content, blocks, relations, corrections).of_blocks()
    for number, drawing in drawings:
        description = one_line(_drawing_words(content, drawing), LONGEST_DESCRIPTION)
        components.append(
            Component("", "chart", "drawing", grid.area(drawing.box(grid)), description, drawing=number)
        )
    components = _identified(components)
    title = next((number for number, each in enumerate(components) if each.purpose == "title"), None)
    heading = content.sheet.name + ("" if title is None else " " + components[title].description)
    labels = " ".join(
        text for each in blocks[:50] for row in content.head(each.area)[:6] for text in row.texts
    )
    return SheetModel(
        topic_of(heading, labels),
        components,
        relations,
        title,
        find_links(content, components, reads),
        doubts=[doubt for block in blocks for doubt in block.doubts],
        corrected=corrections.areas,
    )


def _with_a_stray_title(blocks: list[Block], drawings: list[Area]) -> list[Block]:
    """Takes a caption that is far from everything for the sheet's title, if nothing else is one."""
    if len(blocks) > _MOST_AROUND_A_STRAY or any(each.kind == "title" for each in blocks):
        return blocks
    areas = as_array([*(each.area for each in blocks), *drawings])
    strays = [
        each
        for each in blocks
        if each.kind == "caption"
        and each.confidence >= LIKELY
        and not each.is_known
        and meeting(areas, each.area.grown(_CAPTION_GAP + 1, _CAPTION_GAP)).sum() == 1
    ]
    return [replace(each, kind="title") if [each] == strays else each for each in blocks]


def _drawing_words(content: Content, drawing: Drawing) -> str:
    if drawing.plot and not drawing.text:
        from ...xlsx.drawings.plot_cells import with_cells  # Most workbooks have no chart.
        from ...xlsx.drawings.plot_words import describe_plot

        return describe_plot(with_cells(drawing.plot, content.formulas.book))
    return f"{drawing.kind.title()}: {drawing.text or drawing.name}"


def _identified(components: Sequence[Component]) -> list[Component]:
    counts: Counter[str] = Counter()
    identified = []
    for component in components:
        counts[component.type] += 1
        identified.append(replace(component, id=f"{TYPE_LETTERS[component.type]}{counts[component.type]}"))
    return identified


class _Components:
    def __init__(
        self,
        content: Content,
        blocks: list[Block],
        relations: Sequence[tuple[int, int]],
        corrections: Corrections,
    ) -> None:
        self._content, self._blocks, self._corrections = content, blocks, corrections
        self._sources: dict[int, list[Area]] = {}
        for source, reader in relations:
            self._sources.setdefault(reader, []).append(blocks[source].area)
        self._read_by_formulas = {source for source, reader in relations if reader < len(blocks)}
        self._tabular = [n for n, each in enumerate(blocks) if _KINDS[each.kind][0] in ("table", "pairs")]
        self._largest = max((each.area.size for each in blocks if each.kind == "table"), default=0)
        self._captions = self._find_captions()
        titles = [each for each in blocks if each.kind == "title"]
        self._title = (
            self._first_text(titles[0]) if titles and len(self._tabular) <= _MOST_UNDER_A_TITLE else ""
        )

    def of_blocks(self) -> list[Component]:
        return [self._component(number, block) for number, block in enumerate(self._blocks)]

    def _component(self, number: int, block: Block) -> Component:
        content, area, sources = self._content, block.area, self._sources.get(number, [])
        if (
            block.kind in ("table", "form")
            and not block.is_known
            and are_cards(content, block, bool(sources))
        ):
            block = replace(block, kind="form", header_rows=1, rows={})
        form, purpose = _KINDS["blank" if block.is_text and not content.head(area) else block.kind]
        if not purpose:
            is_read = number in self._read_by_formulas or content.formulas.is_read_elsewhere(
                content.sheet.name, area
            )
            purpose = purpose_of(content, area, form, self._captions.get(number, ""), sources, is_read)
        kind: ComponentType = _TYPES.get(purpose, "meta-data")
        if form == "table" and purpose not in _TYPES:
            kind = "summary-data" if summarises(content, area, sources, self._largest) else "main-table"
        return Component(
            "",
            kind,
            form,
            area,
            "Left as it is" if block.kind == "leave" else _description(content, area, form),
            block.header_rows,
            labelled=any(row.words for row in content.head(area)),
            purpose=purpose,
            table=read_table(content, block, self._corrections.labels)
            if form in ("table", "pairs")
            else None,
            confidence=block.confidence,
            caption=self._captions.get(number, self._title),
        )

    def _find_captions(self) -> dict[int, str]:
        """Returns the text of the title or caption that stands right over each table or form."""
        tables = Locator(as_array(self._blocks[number].area for number in self._tabular))
        captions, steps = {}, np.arange(1, _CAPTION_GAP + 2)
        for block in self._blocks:
            if block.kind in ("title", "caption"):
                below = tables.find(block.area.bottom + steps, np.full(len(steps), block.area.left))
                if (below >= 0).any():
                    captions[self._tabular[below[below >= 0][0]]] = self._first_text(block)
        return captions

    def _first_text(self, block: Block) -> str:
        return next((row.first.text for row in self._content.head(block.area)), "")


def _description(content: Content, area: Area, form: Form) -> str:
    """It quotes only what is visible, since it may be sent to a model."""
    if form == "blank":
        return "Formatted empty cells"
    head = content.head(area)[:4]
    unseen = (
        concealed_places(content.sheet, content.styles, area._replace(bottom=head[-1].number)) if head else ()
    )
    shown = ([value.text for value in row.values if (row.number, value.column) not in unseen] for row in head)
    rows = list(filter(None, shown))
    if form == "table":
        headings = ", ".join(filter(None, rows[0] if rows else []))
        size = f"{area.rows} rows by {area.columns} columns"
        return one_line(f"{size}: {headings}" if headings else size, LONGEST_DESCRIPTION)
    labels = ", ".join(row[0].rstrip(":") for row in rows if row[0])
    return one_line(labels or "Figures", LONGEST_DESCRIPTION)
