"""Says, in one line, what would travel with the file unseen. It names nothing that is hidden."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Ints, Mask, distinct
from ..xlsx.grid import is_concealed
from ..xlsx.workbook import Workbook
from ..xlsx.worksheet.attachments import commented_cells
from .concerns import Slip, counted
from .subject import Subject

_NAMED_SHEETS = 2


def hidden_things(book: Workbook, shown: Sequence[Subject]) -> Iterator[Slip]:
    sheets = sum(sheet.hidden and bool(sheet.cells.filled.any()) for sheet in book.sheets.values())
    things = [counted(sheets, "hidden sheet")] if sheets else []
    for noun, count in (
        ("hidden row", _hidden_rows),
        ("hidden column", _hidden_columns),
        ("comment", _comments),
    ):
        if counts := {subject.name: n for subject in shown if (n := count(subject))}:
            names = " and ".join(counts) if len(counts) <= _NAMED_SHEETS else counted(len(counts), "sheet")
            things.append(f"{counted(sum(counts.values()), noun)} on {names}")
    if things:
        yield Slip(None, (), "hidden", f"the file also carries {'; '.join(things)}")


def _hidden_rows(subject: Subject) -> int:
    return _holding_values(subject, subject.sheet.rows.where(is_concealed), subject.cells.row)


def _hidden_columns(subject: Subject) -> int:
    return _holding_values(subject, subject.sheet.columns.where(is_concealed), subject.cells.column)


def _holding_values(subject: Subject, hidden: Mask, lines: Ints) -> int:
    if not hidden.any():
        return 0
    return int(np.append(hidden, [False]).take(distinct(lines[subject.cells.filled]), mode="clip").sum())


def _comments(subject: Subject) -> int:
    return len(commented_cells(subject.book.package, subject.sheet))
