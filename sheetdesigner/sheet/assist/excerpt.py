"""Chooses the few cells that a model may see. No cell's content reaches a model by any other way."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints
from ...text.numbers import displayed
from ...text.plain import one_line
from ...xlsx.address import Area
from ...xlsx.cells.values import Kind
from ...xlsx.concealment import concealed_cells
from ..measure.cells import MeasuredCells
from ..model import Component
from .doubts import Doubts

# docs/models.md promises these limits to users.
CHARACTERS, LONE_CHARACTERS = 40, 80  # of a table's cell, and of a title or note
_COLUMNS = 8
_RECORDS = 3  # under the header; the last row is shown as well
_HEADER_ROWS = 5
_LINE_ITEMS = 40  # rows of a statement, of which only the labels are shown
_LABEL_COLUMNS = 2


class Shown(NamedTuple):
    text: str  # as it is displayed; empty for a formula whose result is not known
    is_text: bool
    is_calculated: bool
    is_whole: bool  # it was not cut short
    cell: int  # its place among the sheet's cells


@dataclass(frozen=True)
class Excerpt:
    """Rows and columns are the sheet's. A cell that nobody can see counts as blank."""

    rows: Sequence[int] = ()
    columns: Sequence[int] = ()
    cells: Mapping[tuple[int, int], Shown] = field(default_factory=dict)
    # The rows whose figures are left out, each with whether the last of those is calculated.
    abridged: Mapping[int, bool] = field(default_factory=dict)

    def texts_in(self, row: int) -> list[str]:
        return [shown.text for column in self.columns if (shown := self.cells.get((row, column)))]


def excerpt(
    measured: MeasuredCells, block: Component, doubts: Doubts, odd: Sequence[int], detailed: bool
) -> Excerpt:
    """Without detail, a table shows only its header and its first record, and a text its first line."""
    visible = _visible(measured, block.area if detailed else block.area._replace(bottom=block.body.top))
    present = np.unique(measured.row[visible]).tolist()
    body_starts = bisect_left(present, block.body.top)
    header, body = present[:body_starts][:_HEADER_ROWS], present[body_starts:]
    whole = {*header, *body[:_RECORDS], *body[-1:], *odd, *doubts.roles, *doubts.row_meanings}.intersection(
        present
    )
    line_items = set(present[:_LINE_ITEMS]) - whole if _is_a_statement(block) else set()
    columns = _chosen_columns(doubts, np.unique(measured.column[visible]).tolist())
    first_figure = block.area.left + (block.table.label_columns if block.table else 0)

    in_columns = visible[np.isin(measured.column[visible], columns)]
    is_label = measured.is_text[in_columns] & (measured.column[in_columns] < first_figure)
    rows = measured.row[in_columns]
    chosen = in_columns[np.isin(rows, list(whole)) | (np.isin(rows, list(line_items)) & is_label)]
    limit = CHARACTERS if block.table else LONE_CHARACTERS
    cells = {
        (int(measured.row[place]), int(measured.column[place])): _shown(measured, place, limit)
        for place in chosen.tolist()
    }
    figures = visible[
        np.isin(measured.row[visible], list(line_items)) & (measured.column[visible] >= first_figure)
    ]
    calculated = measured.sheet.cells.has_formula[measured.cell[figures]]
    abridged = dict(zip(measured.row[figures].tolist(), calculated.tolist(), strict=True))
    shown_rows = sorted(whole | {row for row, _ in cells})
    return Excerpt(shown_rows, columns, cells, abridged)


def _visible(measured: MeasuredCells, area: Area) -> Ints:
    which = measured.within(area)
    concealed = concealed_cells(measured.sheet, measured.styles, measured.cell[which])
    return np.compress(~(concealed | measured.invisible[which]), which)


def _is_a_statement(block: Component) -> bool:
    """Its rows are line items, such as "Gross profit", whose roles show only among one another."""
    if not block.table:
        return False
    has_groups = any(each.role in ("section", "subtotal") for each in block.table.special_rows)
    return has_groups or any(column.meaning == "mixed" for column in block.table.columns)


def _chosen_columns(doubts: Doubts, present: Sequence[int]) -> list[int]:
    """The labels come first, then the columns in doubt, and then the others from the left."""
    labels = present[:_LABEL_COLUMNS]
    in_doubt = [column for column in doubts.column_meanings if column in present]
    return sorted(list(dict.fromkeys([*labels, *in_doubt, *present]))[:_COLUMNS])


def _shown(measured: MeasuredCells, place: int, limit: int) -> Shown:
    cells, cell = measured.sheet.cells, int(measured.cell[place])
    text = "" if measured.guessed[place] else measured.displayed(place)
    is_text = bool(text) and cells.kind[cell] == Kind.TEXT
    if is_text:
        text = displayed(text, measured.styles[measured.style[place]].number_format)
    return Shown(one_line(text, limit), is_text, bool(cells.has_formula[cell]), len(text) <= limit, cell)
