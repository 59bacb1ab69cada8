"""Keeps a later run from finishing again what an earlier one finished or chose to leave.

Finishing changes how a sheet looks, and so may tip how it is read. A run therefore gives a named style to
every value on a sheet that it styles. A later one goes by those names, and finishes only what was added.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ....core.arrays import Ints, Mask, distinct
from ....xlsx.address import Area
from ....xlsx.areas import Locator, as_array
from ....xlsx.sheet import Sheet
from ....xlsx.styles.model import NO_EDGE, Look, Style
from ...job import Job
from ...roles import PLAIN, role_of
from .canvas import Canvas

_RECORDS, _TOTALS = ("data", "input"), ("subtotal", "total")
_OUR_FORMAT = re.compile(r"#,##0|0[.0]*%")
_MOST_LEFT_UNFORMATTED = 1  # for each figure that has a format like ours
_MOST_TYPED_DECIMALS = 4


def keep_what_was_finished(canvas: Canvas, styles: Sequence[Style], reopened: Sequence[Area]) -> None:
    """Withdraws the changes that only another reading of the same cells calls for, but in `reopened`."""
    cells, own = canvas.cells, np.array([role_of(style) or "" for style in styles])
    changed = np.flatnonzero(canvas.taken)
    if not len(changed) or (own[distinct(cells.style)] == "").all():
        return
    wanted = np.array([role_of(Style(cell_style=look.cell_style)) or "" for look in canvas.looks])
    rows, columns, filled = cells.row[changed], cells.column[changed], cells.filled[changed]
    was, will_be = own[cells.style[changed]], wanted[canvas.taken[changed]]
    if (was[was != ""] == will_be[was != ""]).sum() * 2 > (own != "")[cells.style].sum():
        return  # Most finished cells take another style for their role, as the whole sheet is restyled.
    is_open = Locator(as_array(reopened)).find(rows, columns) >= 0
    is_new = filled & ~np.array([bool(style.name) for style in styles])[cells.style[changed]]
    # A total that is typed under a table takes the format of the record above it.
    is_a_new_total = np.isin(was, _RECORDS) & np.isin(will_be, _TOTALS)
    is_a_new_total &= ~np.isin(rows, cells.row[np.isin(own, _TOTALS)[cells.style]])
    has_its_role = (was != "") & ((will_be == "") | (will_be == was))
    # Another reading may call for other rules, but only another style does for a font, colours or no boxes.
    restyles = [bool(look.font or look.fill or look.colour or look.left == NO_EDGE) for look in canvas.looks]
    is_restyled = np.array(restyles)[canvas.taken[changed]]
    leads = is_open | is_new | is_a_new_total | (has_its_role & is_restyled)
    # Any other cell changes only along with one in its row or column, as the gaps in a new column do.
    follows = np.isin(rows, rows[leads & filled]) | np.isin(columns, columns[leads & filled])
    canvas.taken[changed[~(leads | (follows & (has_its_role | (was == ""))))]] = 0


def left_unformatted(job: Job, wanted: Mask) -> Ints:
    """Returns those of the cells that want a number format which an earlier run saw, and gave none.

    Long fractions get one all the same. So does a sheet on which many do, as that run skipped its numbers.
    """
    cells, styles, which = job.sheet.cells, job.book.styles, np.flatnonzero(wanted)
    is_ours = np.array([bool(role_of(style)) or style.cell_style == PLAIN for style in styles])
    seen: Ints = which[is_ours[cells.style[which]]]
    if not len(seen):
        return seen
    has_our_format = np.array([bool(_OUR_FORMAT.match(style.number_format)) for style in styles])
    if len(seen) > (has_our_format[cells.style] & cells.filled).sum() * _MOST_LEFT_UNFORMATTED:
        return seen[:0]
    is_new = cells.filled & ~np.array([bool(style.name) for style in styles])[cells.style]
    values = cells.numbers(seen)
    is_long = np.abs(values - values.round(_MOST_TYPED_DECIMALS)) > np.abs(values) * 1e-12
    left: Ints = seen[~is_long & ~np.isin(cells.column[seen], cells.column[is_new])]
    return left


def name_the_rest(canvas: Canvas, sheet: Sheet, styles: Sequence[Style]) -> None:
    """Names as plain the values that get no other style. An Excel or pivot table speaks for itself."""
    if not any(look.cell_style for look in map(canvas.looks.__getitem__, distinct(canvas.taken).tolist())):
        return
    cells = canvas.cells
    gets_a_name = np.array([bool(look.cell_style) for look in canvas.looks])[canvas.taken]
    has_a_name = np.array([bool(style.name) for style in styles])[cells.style]
    rest = np.flatnonzero(cells.filled & ~has_a_name & ~gets_a_name)
    declared = Locator(as_array(table.area for table in sheet.tables))
    canvas.add(rest[declared.find(cells.row[rest], cells.column[rest]) < 0], Look(cell_style=PLAIN))
