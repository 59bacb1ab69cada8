"""A sheet's page set-up, and a change to it, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

Orientation = Literal["portrait", "landscape"]


class Margins(NamedTuple):
    """In inches."""

    left: float = 0.7
    right: float = 0.7
    top: float = 0.75
    bottom: float = 0.75
    header: float = 0.3
    footer: float = 0.3


@dataclass(frozen=True)
class PageEdit:
    """What is None or empty stays as it is. Rows and columns are those after any move."""

    paper: str | None = None  # a key of `PAPERS`
    orientation: Orientation | None = None
    fit: tuple[int, int] | None = None  # the pages across and down; 0 is as many as it takes
    margins: Margins | None = None
    repeat_rows: tuple[int, int] | None = None  # the first and the last
    repeat_columns: tuple[int, int] | None = None
    row_breaks: tuple[int, ...] = ()  # the rows that start a page
    column_breaks: tuple[int, ...] = ()
    footer: tuple[str, str] | None = None  # its left and right sections, in Excel's codes such as &P
