"""Why a model's correction is refused: it contradicts a fact, or would break a rule that keeps results safe.

The facts are the user's corrections, the file's own tables, what a sum covers, and the cells' values and
formats. How sure the reader was counts for nothing.
"""

from __future__ import annotations

import re

import numpy as np

from ...core.arrays import Ints
from ...text.format_parts import PERCENT, parts_of
from ...text.numbers import is_general
from ...xlsx.address import Area
from ...xlsx.page.reader import read_page_setup
from ...xlsx.plan import SheetPlan
from ...xlsx.references.outline import added_references, outline_of
from ..content import Content, Row
from ..corrections import BLOCK_ROLES, KINDS, ROW_ROLES, TEXT_ROLES, TOTAL_ROLES
from ..job import Job
from ..model import EVIDENT, Component
from ..quantities.labels import Label
from ..understand import words
from .doubts import numbers_in

_USERS_WORD = "your recipe says otherwise"
_PLAIN_FORMAT = re.compile(r"(#,##)?0(\.0{1,9})?%?")
_MOST_LINES_WITH_FIGURES = 2  # in a text; more make a table
_LARGEST_TYPED_RATE, _LARGEST_CALCULATED_RATE = 1.5, 10  # 150% and 1,000%
_LARGEST_TYPICAL_RATE = 1.2  # results against a target lie around 100%
_SHORTEST_CHECKED_WORD = 4  # letters; a title may add such words as "by" and "and"


def to_role(job: Job, area: Area, role: str) -> str | None:
    content, users = job.content, job.corrections
    rows = content.head(area)
    if not rows:
        return "it is empty"
    # The user's table leaves its rows to be read, unless those were named too.
    settled = [
        *job.settings.leave,
        *(each for each in users.areas if role not in ROW_ROLES or each not in users.table),
    ]
    if any(map(area.meets, settled)):
        return _USERS_WORD
    if role in ("leave", "labels"):
        return None
    for table in (each for each in content.sheet.tables if each.area.meets(area)):
        heads = area.top < table.area.top + table.header_rows
        if role not in ROW_ROLES or heads or role == "header":
            return "it is in a table that the file declares"
    if role in BLOCK_ROLES:
        return None
    if role in TEXT_ROLES:
        return (
            "it is a table"
            if sum(map(_has_figures, rows)) > _MOST_LINES_WITH_FIGURES * (role == "text")
            else None
        )
    if role in TOTAL_ROLES:
        return None if all(row.figures for row in rows) else "it has no figures"
    if any(words.TOTAL.occur_in(row.label) and _adds_up_its_column(content, row) for row in rows):
        return "its label and its formulas show a total"
    return "it has figures" if role == "section" and any(map(_has_figures, rows)) else None


def to_kind(job: Job, area: Area, kind: str) -> str | None:
    """A kind holds for all the figures of a quantity, so all of them are checked."""
    figures, own = job.structure.figures, numbers_in(job.content, area)
    if kind not in KINDS:
        return "there is no such kind"
    if not len(own := own[figures.of_cell[own] > 0]):
        return "it has no numbers"
    which = np.flatnonzero(np.isin(figures.group, figures.group[own]) & (figures.of_cell > 0))
    if any(np.isin(numbers_in(job.content, each), which).any() for each in job.corrections.kinds):
        return _USERS_WORD
    read = [figures.quantities[number] for number in np.unique(figures.of_cell[own]).tolist()]
    for quantity in (each for each in read if each.kind != kind):
        is_proven = quantity.confidence >= EVIDENT and (
            quantity.kind != "year" or words.YEAR.occur_in(_label_of(job, own))
        )
        if is_proven or quantity.kind == "date" or (quantity.kind, kind) == ("scaled percent", "percent"):
            return "its formulas, format or label show otherwise"
    if kind in ("year", "code", "count"):
        return "it has fractions" if np.nan_to_num(job.sheet.cells.numbers(which) % 1).any() else None
    return _to_percent(job.content, which, _label_of(job, own)) if kind == "percent" else None


def to_format(job: Job, area: Area, code: str) -> str | None:
    """A format must suit the kind that it implies, and hide no typed digit."""
    cells, which = job.sheet.cells, numbers_in(job.content, area)
    if not _PLAIN_FORMAT.fullmatch(code):
        return "a model may choose only decimals, separators and a percent sign"
    if not all(is_general(each) for each in _formats_of(job.content, which)):
        return "its author chose a format"
    if objection := to_kind(job, area, "percent" if "%" in code else _usual_kind(job, which)):
        return objection
    values = cells.numbers(which)
    shown = values.round(parts_of(code).places)
    hides = (~np.isclose(shown, values, 1e-12, 0) & ~cells.has_formula[which]) | (
        (shown == 0) & (values != 0)
    )
    return "it would hide digits" if hides.any() else None


def to_chart_title(job: Job, chart: Component | None, title: str, shown: str) -> str | None:
    """`shown` is what the model was told. A title is the only text of a model's that reaches the workbook."""
    drawing = None if not chart or chart.drawing is None else job.sheet.drawings[chart.drawing]
    if not chart or not drawing or drawing.kind != "chart" or not title.strip():
        return "no chart is there"
    if drawing.text or chart.drawing in job.settings.chart_titles:
        return "it has a title"
    seen = set(re.findall(r"\w+", shown.casefold()))
    new = set(re.findall(r"\w+", title.casefold())) - seen
    is_new = any(len(word) >= _SHORTEST_CHECKED_WORD or not word.isalpha() for word in new)
    return "it has words that the sheet does not show" if is_new else None


def to_page(job: Job) -> str | None:
    if job.settings.page.orientation or job.settings.page.fit or not job.settings.runs("print"):
        return _USERS_WORD
    setup = read_page_setup(job.book, job.sheet, SheetPlan(job.sheet.name))
    return "its author set the page up" if setup.orientation or setup.is_paginated else None


def to_line_up(first: Component, second: Component) -> str | None:
    if first.drawing is not None:
        return "neither has cells"
    in_line = first.area.meets(second.area.whole_rows) or first.area.meets(second.area.whole_columns)
    return None if in_line else "they share no row or column"


def _has_figures(row: Row) -> bool:
    return any(value.column > row.first.column for value in row.figures)


def _adds_up_its_column(content: Content, row: Row) -> bool:
    return any(
        formula and added_references(outline_of(formula.skeleton))
        for formula in (
            content.formula(row.number, value.column) for value in row.figures if value.calculated
        )
    )


def _formats_of(content: Content, which: Ints) -> list[str]:
    return [
        content.styles[style].number_format for style in np.unique(content.sheet.cells.style[which]).tolist()
    ]


def _usual_kind(job: Job, which: Ints) -> str:
    """Returns the kind that these were read as, if a plain number format suits it."""
    figures = job.structure.figures
    kind = figures.quantities[figures.of_cell[which].max(initial=0)].kind
    return kind if kind in ("amount", "count", "scaled percent") else "number"


def _label_of(job: Job, which: Ints) -> str:
    """Returns the heading of a column of figures, or the label of a row of them."""
    rows, columns = job.sheet.cells.row[which], job.sheet.cells.column[which]
    cell = Area.cell(int(rows[0]), int(columns[0]))
    block = next((each for each in job.structure.blocks if each.area.holds(cell)), None)
    if not block or not block.table:
        return ""
    heading = block.table.columns[cell.left - block.area.left].heading
    if rows[0] != rows[-1] or block.table.is_list:
        return heading
    return " ".join(row.label for row in job.content.head(block.row(cell.top - block.area.top))) or heading


def _to_percent(content: Content, which: Ints, label: str) -> str | None:
    """Only a percentage changes how large a number looks, so its rules are the strictest."""
    cells = content.sheet.cells
    sizes = np.abs(np.nan_to_num(cells.numbers(which)))
    limits = np.where(cells.has_formula[which], _LARGEST_CALCULATED_RATE, _LARGEST_TYPED_RATE)
    if (sizes > limits).any() or np.median(sizes) > _LARGEST_TYPICAL_RATE or not (sizes % 1).any():
        return "its values are not fractions"
    if not all(is_general(code) or parts_of(code).unit == PERCENT for code in _formats_of(content, which)):
        return "its author chose another format"
    if not any(map(str.isalpha, label)):
        return "no label says what it is"
    named = Label(label)
    is_no_rate = named.rules_out_percent or (named.names_money and not named.suggests_a_rate)
    return "its label names another unit" if is_no_rate else None
