"""What a report is made of, as its author describes it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

import pandas as pd

from ..core.errors import UsageError

Frame: TypeAlias = "pd.DataFrame | pd.Series"
Formats: TypeAlias = Mapping[Hashable, str]
ChartKind = Literal["column", "bar", "line", "area", "pie", "doughnut", "scatter"]


@dataclass(frozen=True, eq=False)
class Table:
    frame: Frame
    caption: str | None = None
    note: str | None = None  # under the table
    formats: Formats = field(default_factory=dict)  # before those of the whole report
    index: bool | None = None  # None: unless it only numbers the rows
    sheet: str | None = None  # None: the first, unless the table is long

    def __post_init__(self) -> None:
        _require_frame(self.frame, "a table")


@dataclass(frozen=True, eq=False)
class Chart:
    """A native chart, which reads the cells of its frame's table."""

    frame: Frame
    kind: ChartKind = "column"
    x: Hashable = None  # None: the index if it is shown, else the first column
    y: Hashable | list[Hashable] = None  # None: the other columns of numbers
    title: str | None = None
    stacked: bool = False

    def __post_init__(self) -> None:
        _require_frame(self.frame, "a chart")
        if self.kind not in get_args(ChartKind):
            raise UsageError(f"there is no chart kind {self.kind!r}; choose {', '.join(get_args(ChartKind))}")
        if self.stacked and self.kind not in ("column", "bar", "area"):
            raise UsageError(f"a {self.kind} chart cannot be stacked; choose column, bar or area")


def _require_frame(frame: object, user: str) -> None:
    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise UsageError(f"{user} needs a pandas DataFrame or Series, not {type(frame).__name__}")
