"""Pre-processing without a model: each component's type and description, the relations and the topic."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..core.arrays import Ints
from ..xlsx.address import Area
from ..xlsx.areas import Locator, as_array, as_list, coalesce, meeting
from ..xlsx.dependencies import Reads
from ..xlsx.drawings import Drawing
from ..xlsx.grid import Grid
from .components import Component, ComponentType, Form, Structure
from .content import Content
from .topics import topic_of

TOTAL = re.compile(
    r"(grand |sub-?)?(totals?|totale|summe?|gesamt|average|avg|mean|итого)\b"
    r"|.{0,4}(合计|总计|小计|合計|합계)",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    r"\b(total|sum|average|avg|mean|median|max|min|highest|lowest|count|summary|kpi)", re.IGNORECASE
)
_REMARK = re.compile(
    r"(notes?|sources?|n\.?b\.?|prepared (by|on|for)|(last )?updated( on|:| \d)|author)\b|[*(注]|.*(://|[.:;。：]$)",
    re.I,
)
_LETTERS: dict[ComponentType, str] = {
    "title": "T",
    "main-table": "M",
    "meta-data": "D",
    "summary-data": "S",
    "chart": "C",
}


def describe(content: Content, blocks: Sequence[Area], reads: Reads, grid: Grid) -> Structure:
    drawings = [(number, each) for number, each in enumerate(content.sheet.drawings) if not each.hidden]
    relations = _relations(as_array(blocks), reads, [drawing for _, drawing in drawings])
    sources: dict[int, list[Area]] = {}
    for source, reader in relations:
        sources.setdefault(reader, []).append(blocks[source])
    forms = [_form(content, area, n in sources) for n, area in enumerate(blocks)]
    title = _sheet_title(content, blocks, forms)
    tables = Locator(as_array(area for area, (form, _) in zip(blocks, forms, strict=True) if form == "table"))
    largest = max(
        (a.rows * a.columns for a, (form, _) in zip(blocks, forms, strict=True) if form == "table"), default=0
    )
    counts: Counter[str] = Counter()

    def identify(kind: ComponentType) -> str:
        counts[kind] += 1
        return f"{_LETTERS[kind]}{counts[kind]}"

    components = []
    for number, (area, (form, header_rows)) in enumerate(zip(blocks, forms, strict=True)):
        kind: ComponentType = "meta-data"
        if form == "text" and (number == title or _is_caption(content, area, tables)):
            kind = "title"
        elif form in ("table", "pairs") and _summarises(content, area, sources.get(number, []), largest):
            kind = "summary-data"
        elif form == "table":
            kind = "main-table"
        labelled = any(value is None for row in content.head(area) for value in row.values)
        components.append(
            Component(identify(kind), kind, form, area, _words(content, area, form), header_rows, labelled)
        )
    for number, drawing in drawings:
        words = f"{drawing.kind.title()}: {_shortened(drawing.text or drawing.name)}"
        area = grid.area(drawing.box(grid))
        components.append(Component(identify("chart"), "chart", "drawing", area, words, drawing=number))
    heading = content.sheet.name + ("" if title is None else " " + components[title].description)
    labels = " ".join(text for area in blocks[:50] for row in content.head(area)[:6] for text in row.texts)
    return Structure(topic_of(heading, labels), components, relations, title)


def _relations(blocks: Ints, reads: Reads, drawings: Sequence[Drawing]) -> list[tuple[int, int]]:
    locator = Locator(blocks)
    readers = [locator.find(reads.hosts[:, 0], reads.hosts[:, 1])]
    areas = [reads.areas]
    for number, drawing in enumerate(drawings, len(blocks)):
        areas.append(reads.charts[drawing.chart])
        readers.append(np.full(len(areas[-1]), number))
    reader, area = np.concatenate(readers), np.concatenate(areas)
    source = locator.holder(area)
    inside = (source >= 0) & (source != reader)
    pairs = set(zip(source[inside].tolist(), reader[inside].tolist(), strict=True))
    for number in set(reader[source < 0].tolist()):
        for each in as_list(coalesce(area[(source < 0) & (reader == number)])[:100]):
            pairs.update((other, number) for other in np.flatnonzero(meeting(blocks, each)).tolist())
    return sorted((a, b) for a, b in pairs if a != b and b >= 0 and not (a > b and (b, a) in pairs))


def _form(content: Content, area: Area, derived: bool) -> tuple[Form, int]:
    """The block's form, and how many rows head it."""
    for table in content.sheet.tables:
        if table.area == area:
            return "table", table.header_rows
    rows, records = content.head(area), content.records(area)
    if not rows:
        return "blank", 0
    if not records:
        listed = (
            area.rows > 4
            and len(rows) > 4
            and max(len(row.texts[0]) for row in rows) < 30
            and area.columns == 1
        )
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


def _sheet_title(content: Content, blocks: Sequence[Area], forms: Sequence[tuple[Form, int]]) -> int | None:
    """The largest heading that does not merely caption one table among several; else the first."""
    tables = [area for area, (form, _) in zip(blocks, forms, strict=True) if form != "text"]
    below = Locator(as_array(tables))
    captions = {
        n for n, area in enumerate(blocks) if forms[n][0] == "text" and _is_caption(content, area, below)
    }
    texts = [n for n, area in enumerate(blocks) if forms[n][0] == "text" and n not in captions]
    only = sum(not _REMARK.match(content.head(blocks[n])[0].texts[0]) for n in texts) == 1
    first_table = min((area.top for area in tables), default=blocks[0].top if blocks else 0)
    ranks = {}
    for number, area in enumerate(blocks):
        if forms[number][0] != "text" or area.rows > 3:
            continue
        row = content.head(area)[0]
        font, text = row.styles[0].font, row.texts[0]
        first, large = area.top == blocks[0].top, font.size > content.styles[0].font.size + 1
        if (
            not 2 < len(text) <= 120
            or (_REMARK.match(text) and not large)
            or (number in captions and not first)
        ):
            continue
        beside = below.find(
            np.full(4, area.top), np.array([area.left - 2, area.left - 1, area.right + 1, area.right + 2])
        )
        # A line further down is the title only if nothing else could be, or if its font says so.
        leads = only or area.top <= first_table or large
        if first or (leads and (beside < 0).all()):
            ranks[number] = font.size, font.bold, number not in captions, -number
    best = max(ranks, key=ranks.__getitem__, default=None)
    if best is None or best not in captions:
        return best
    sizes = (content.head(blocks[other])[0].styles[0].font.size for other in captions - {best})
    touching = below.find(np.array([blocks[best].bottom + 1]), np.array([blocks[best].left]))[0] >= 0
    return None if touching and any(size >= ranks[best][0] for size in sizes) else best


def _is_caption(content: Content, area: Area, tables: Locator) -> bool:
    rows = content.head(area)
    if len(rows) > 2 or _REMARK.match(rows[0].texts[0].rstrip(":：")):
        return False
    return bool((tables.find(np.arange(1, 4) + area.bottom, np.full(3, area.left)) >= 0).any())


def _summarises(content: Content, area: Area, sources: Sequence[Area], largest: int) -> bool:
    size, rows = area.rows * area.columns, content.records(area)
    if any(table.area == area and table.kind == "pivot" for table in content.sheet.tables):
        return size < largest
    if size >= largest or area.rows > 25 or not any(any(row.numeric.values()) for row in rows):
        return False
    cells = content.sheet.cells
    calculated = cells.has_formula[cells.within(area)].sum()
    figures = sum(sum(row.numeric.values()) for row in rows)
    if calculated * 2 >= figures and any(source.rows * source.columns > size for source in sources):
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
        return _shortened(f"{area.rows} rows by {area.columns} columns" + f": {heads}" * bool(heads))
    return _shortened(", ".join(row[0].rstrip(":") for row in rows if row and row[0]) or "Figures")


def _shortened(text: str) -> str:
    text = " ".join(text[:400].split())
    return text if len(text) <= 90 else text[:89] + "…"
