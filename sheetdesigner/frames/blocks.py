"""A frame as rows of headings over columns of cells."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..core.errors import InputError, UsageError
from ..text.format_codes import require_valid_format
from ..xlsx import limits
from ..xlsx.address import LAST_COLUMN, LAST_ROW
from .parts import Formats, Table
from .values import Column, column_of

_MOST_LISTED = 12


@dataclass(frozen=True, eq=False)
class Block:
    table: Table
    keys: list[Hashable]  # the name of each column, those of the index first
    headings: list[list[str]]  # of each column, from the top level down
    columns: list[Column]
    index_levels: int

    @property
    def rows(self) -> int:
        return len(self.table.frame)

    @property
    def depth(self) -> int:
        return len(self.headings[0])

    def name(self, column: int) -> str:
        return " / ".join(filter(None, self.headings[column]))

    def find(self, key: Hashable) -> list[int]:
        if found := [n for n, own in enumerate(self.keys) if key in names_of(own)]:
            return found
        raise UsageError(f"the chart's frame has no column {key!r}; it has {listing(self.keys)}")


def block_of(table: Table, formats: Formats, heading_of: Callable[[Hashable], str]) -> Block:
    frame = table.frame
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("Value" if frame.name is None else frame.name)
    shows_index = not _numbers_rows(frame.index) if table.index is None else table.index
    levels, depth = frame.index.nlevels * shows_index, frame.columns.nlevels
    _require_fit(table, len(frame), levels + frame.shape[1])
    names = frame.index.names[:levels]
    headings = [[""] * (depth - 1) + [heading_of(name)] for name in names]
    headings += [[*map(heading_of, key if depth > 1 else [key])] for key in frame.columns]
    keys = [*names, *frame.columns]
    require_known(table.formats, keys)
    series = [frame.index.get_level_values(n) for n in range(levels)] + [each for _, each in frame.items()]
    columns = [
        column_of(_values(values), " ".join(filter(None, heading)), format_for(key, table.formats, formats))
        for key, heading, values in zip(keys, headings, series, strict=True)
    ]
    return Block(table, keys, headings, columns, levels)


def names_of(key: Hashable) -> tuple[Hashable, ...]:
    """A column under several levels answers to each of them, the lowest first."""
    return (key, *reversed(key)) if isinstance(key, tuple) else (key,)


def format_for(key: Hashable, *choices: Formats) -> str | None:
    return next((formats[name] for formats in choices for name in names_of(key) if name in formats), None)


def require_known(formats: Formats, keys: list[Hashable]) -> None:
    known = {name for key in keys for name in names_of(key)}
    for name, code in formats.items():
        if name not in known:
            raise UsageError(f"there is a format for {name!r}, which is none of {listing(keys)}")
        require_valid_format(code)


def listing(keys: list[Hashable]) -> str:
    names = [repr(key) for key in dict.fromkeys(keys) if key is not None]
    return ", ".join(names if len(names) <= _MOST_LISTED else [*names[:_MOST_LISTED], "..."])


def _numbers_rows(index: Any) -> bool:
    """Sorting a frame shuffles its row numbers. Any other integers may be years or keys."""
    if any(name is not None for name in index.names):
        return False
    return bool(
        index.empty or (index.dtype.kind == "i" and index.sort_values().equals(pd.RangeIndex(len(index))))
    )


def _values(series: Any) -> Iterable[object]:
    """A float32 keeps its type, or 0.1 would turn into 0.10000000149."""
    values: Iterable[object] = series.array if str(series.dtype).lower() == "float32" else series.tolist()
    return values


def _require_fit(table: Table, rows: int, columns: int) -> None:
    name = f"the table {table.caption!r}" if table.caption else "a table"
    if not columns:
        raise InputError(f"{name} has no columns; leave it out, or give its frame columns")
    if rows >= LAST_ROW or columns > LAST_COLUMN or rows * columns > limits.CELLS:
        raise InputError(
            f"{name} has {rows:,} rows by {columns:,} columns, and the limits are {LAST_ROW:,} rows, "
            f"{LAST_COLUMN:,} columns and {limits.CELLS:,} cells; summarise it"
        )
