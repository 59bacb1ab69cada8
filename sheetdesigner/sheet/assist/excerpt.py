"""The only way by which a workbook's content reaches a model: a few cells, as a reader sees them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...text.numbers import displayed
from ...text.plain import one_line
from ...xlsx.cells.contents import Kind
from ...xlsx.styles.model import WHITE, Style
from ..measure.cells import SLIVER, MeasuredCells
from ..measure.snapshot import SheetSnapshot

ROWS, COLUMNS, CHARACTERS = 4, 6, 40


def excerpt(before: SheetSnapshot, styles: Sequence[Style], number: int) -> list[list[str]]:
    """A component's first rows and its last, where a total would be; or a drawing's title."""
    component, measured = before.structure.components[number], before.measured
    if component.drawing is not None:
        box, text = before.boxes[number], measured.sheet.drawings[component.drawing].text
        return [[one_line(text, 2 * CHARACTERS)]] if text and min(box.width, box.height) >= SLIVER else []
    cells = measured.within(component.area)
    rows = np.unique(measured.row[cells]).tolist()
    found = [
        cells[measured.row[cells] == row][:COLUMNS].tolist() for row in rows[:-1][: ROWS - 1] + rows[-1:]
    ]
    limit = CHARACTERS * (2 if len(cells) == 1 else 1)
    texts = ([one_line(_seen(measured, styles, place), limit) for place in row] for row in found)
    return [row for row in texts if any(row)]


def _seen(measured: MeasuredCells, styles: Sequence[Style], place: int) -> str:
    """People also hide a value with the format ;;; or by writing it in the colour behind it."""
    cells, cell = measured.sheet.cells, measured.cell[place]
    style = styles[cells.style[cell]]
    if measured.guessed[place] or style.font.colour == (style.fill or WHITE):
        return ""
    text = measured.displayed(place)
    return text if cells.kind[cell] == Kind.NUMBER else displayed(text, style.number_format)
