"""A recipe as plain data, apart from any workbook."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from ..core.files import PathName

VERSION = 1
BLOCK_ROLES = ("table", "form", "key_figures", "leave")
TEXT_ROLES = ("title", "caption", "text")
ROW_ROLES = ("header", "section", "subtotal", "total", "data")
ROLES = (*BLOCK_ROLES, *TEXT_ROLES, *ROW_ROLES, "labels")
KINDS = ("amount", "count", "percent", "scaled percent", "number", "year", "code", "date")


class Span(NamedTuple):
    """The rows from one label to another, or else to the next empty row."""

    first: str
    last: str | None = None
    columns: str | None = None  # such as "A:N"; None leaves them to the cells that touch the labels


class LastRow(NamedTuple):
    """The last row of the cells that touch a label."""

    of: str


Place: TypeAlias = str | Span | LastRow  # A text is a label or a range.
Layout: TypeAlias = "Place | list[Layout]"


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
    layout: list[Layout] | None = None


@dataclass(frozen=True)
class Recipe:
    options: Mapping[str, Any] = field(default_factory=dict)  # keywords of `design`
    kinds: Mapping[str, str] = field(default_factory=dict)
    sheets: Mapping[str, SheetRecipe] = field(default_factory=dict)  # by a name, in which * is any text


RecipeSource: TypeAlias = PathName | Mapping[str, Any] | Recipe
