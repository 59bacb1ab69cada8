"""Pre-processing without a model: each component's type and description, the relations and the topic."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from ...text.plain import one_line
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array
from ...xlsx.grid import Grid
from ...xlsx.references.dependencies import Reads
from ..model import LONGEST_DESCRIPTION, TYPE_LETTERS, Component, ComponentType, Form, SheetModel
from .content import Content
from .links import find_links
from .relations import find_relations
from .titles import is_caption, sheet_title
from .topics import topic_of

_FIGURE = re.compile(
    r"\b(total|sum|average|avg|mean|median|max|min|highest|lowest|count|summary|kpi)", re.IGNORECASE
)


def describe(content: Content, blocks: Sequence[Area], reads: Reads, grid: Grid) -> SheetModel:
    drawings = [(number, each) for number, each in enumerate(content.sheet.drawings) if not each.hidden]
    relations = find_relations(as_array(blocks), reads, [drawing for _, drawing in drawings])
    sources: dict[int, list[Area]] = {}
    for source, reader in relations:
        sources.setdefault(reader, []).append(blocks[source])
    forms = [_form(content, area, n in sources) for n, area in enumerate(blocks)]
    title = sheet_title(content, blocks, [form for form, _ in forms])
    tabular = [area for area, (form, _) in zip(blocks, forms, strict=True) if form == "table"]
    tables, largest = Locator(as_array(tabular)), max((area.size for area in tabular), default=0)
    counts: Counter[str] = Counter()

    def identify(kind: ComponentType) -> str:
        counts[kind] += 1
        return f"{TYPE_LETTERS[kind]}{counts[kind]}"

    components = []
    for number, (area, (form, header_rows)) in enumerate(zip(blocks, forms, strict=True)):
        kind: ComponentType = "meta-data"
        if form == "text" and (number == title or is_caption(content, area, tables)):
            kind = "title"
        elif form in ("table", "pairs") and _summarises(content, area, sources.get(number, []), largest):
            kind = "summary-data"
        elif form == "table":
            kind = "main-table"
        labelled = any(value is None for row in content.head(area) for value in row.values)
        components.append(
            Component(
                identify(kind),
                kind,
                form,
                area,
                _words(content, area, form),
                header_rows,
                labelled,
                purpose="title"
                if number == title
                else "caption"
                if kind == "title"
                else "note"
                if form == "text"
                else "blank"
                if form == "blank"
                else "table"
                if form == "table"
                else "key figures"
                if kind == "summary-data"
                else "facts",
            )
        )
    for number, drawing in drawings:
        words = f"{drawing.kind.title()}: {one_line(drawing.text or drawing.name, LONGEST_DESCRIPTION)}"
        area = grid.area(drawing.box(grid))
        components.append(Component(identify("chart"), "chart", "drawing", area, words, drawing=number))
    heading = content.sheet.name + ("" if title is None else " " + components[title].description)
    labels = " ".join(text for area in blocks[:50] for row in content.head(area)[:6] for text in row.texts)
    return SheetModel(
        topic_of(heading, labels), components, relations, title, find_links(content, components, reads)
    )


def _form(content: Content, area: Area, derived: bool) -> tuple[Form, int]:
    """The block's form, and how many rows head it."""
    for table in content.sheet.tables:
        if table.area == area:
            return "table", table.header_rows
    rows, records = content.head(area), content.records(area)
    if not rows:
        return "blank", 0
    if not records:
        short = max(len(row.texts[0]) for row in rows) < 30
        listed = area.columns == 1 and area.rows > 4 and len(rows) > 4 and short
        return ("table", 1) if listed else ("text", 0)
    if sum(row.lone for row in rows) > len(rows) * 0.6 and not content.header(area):
        return "text", 0  # prose with a year or a label here and there
    if area.columns == 1:
        return ("table", int(rows[0].lone)) if area.rows > 2 else ("pairs", 0)
    if header := content.header(area):
        return "table", header[-1].number - area.top + 1
    labelled = all(row.values[0] is None for row in records)
    colons = sum(row.texts[0].endswith((":", "：")) for row in records) * 2 > len(records)
    if area.rows == 1 or (labelled and area.columns == 2 and (area.rows <= 8 or derived)) or colons:
        return "pairs", 0
    first = rows[0]
    names = first.wordy and len(set(first.texts)) == len(first.texts) >= area.columns - 1 and not first.lone
    return "table", int(names and len(records) > 2 and not first.texts[0].endswith(":"))


def _summarises(content: Content, area: Area, sources: Sequence[Area], largest: int) -> bool:
    size, rows = area.size, content.records(area)
    if any(table.area == area and table.kind == "pivot" for table in content.sheet.tables):
        return size < largest
    if size >= largest or area.rows > 25 or not any(any(row.numeric.values()) for row in rows):
        return False
    cells = content.sheet.cells
    calculated = cells.has_formula[cells.within(area)].sum()
    figures = sum(sum(row.numeric.values()) for row in rows)
    if calculated * 2 >= figures and any(source.size > size for source in sources):
        return True
    named = sum(bool(_FIGURE.search(row.texts[0])) for row in rows)
    return named * 2 >= len(rows) or (area.columns == 2 and calculated * 2 > area.rows)


def _words(content: Content, area: Area, form: Form) -> str:
    """Only what is visible: a description may be sent to a model."""
    columns, heights = content.sheet.grid
    rows = [
        [text for column, text in zip(row.columns, row.texts, strict=True) if columns.size(column)]
        for row in content.head(area)[:4]
        if heights.size(row.number)
    ]
    if form == "blank":
        return "Formatted empty cells"
    if form == "table":
        heads = ", ".join(filter(None, rows[0] if rows else []))
        size = f"{area.rows} rows by {area.columns} columns"
        return one_line(f"{size}: {heads}" if heads else size, LONGEST_DESCRIPTION)
    labels = ", ".join(row[0].rstrip(":") for row in rows if row and row[0])
    return one_line(labels or "Figures", LONGEST_DESCRIPTION)
