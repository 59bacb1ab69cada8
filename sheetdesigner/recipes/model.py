"""A recipe as plain data, apart from any workbook."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ..core.files import PathName

VERSION = 1


@dataclass(frozen=True)
class Span:
    """The rows from one label to another, or to just before another, or else to the next empty row."""

    start: str  # A file calls it `from`.
    to: str | None = None
    before: str | None = None
    columns: str | None = None  # such as "A:N"; None takes those of the labels' blocks


@dataclass(frozen=True)
class NextLabel:
    """One of several cells with the same label: the first under another label."""

    label: str
    after: str


@dataclass(frozen=True)
class LastRow:
    """The last row of the block that holds a label."""

    last_row_of: str


Place: TypeAlias = str | Span | NextLabel | LastRow  # A text is a label or a range.
Parts: TypeAlias = "Place | list[Parts]"


@dataclass(frozen=True)
class Layout:
    rows: list[
        Parts
    ]  # from the top; a list among them stands side by side, a list in that is stacked, and so on
    column: int = 1
    indent: int = 0
    grid: bool = False


@dataclass(frozen=True)
class SheetRecipe:
    roles: Mapping[str, Sequence[Place]] = field(default_factory=dict)
    pins: Sequence[Place] = ()
    skip: Sequence[str] = ()
    formats: Mapping[str, str] = field(default_factory=dict)
    kinds: Mapping[str, str] = field(default_factory=dict)
    chart_titles: Mapping[str, str] = field(default_factory=dict)
    orientation: str | None = None
    pages: tuple[int, int] | None = None  # across and down; 0 is as many as it takes
    layout: Layout | None = None


@dataclass(frozen=True)
class Recipe:
    options: Mapping[str, Any] = field(default_factory=dict)  # keywords of `design`
    kinds: Mapping[str, str] = field(default_factory=dict)
    sheets: Mapping[str, SheetRecipe] = field(default_factory=dict)  # by a name, in which * is any text


RecipeSource: TypeAlias = PathName | Mapping[str, Any] | Recipe
