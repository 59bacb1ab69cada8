"""Reads a workbook's table of products. docs/posters.md lists the headings."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.errors import InputError
from ..core.files import PathName, read_bytes
from ..text.numbers import displayed
from ..xlsx import limits
from ..xlsx.cells.values import Kind
from ..xlsx.grid import is_hidden
from ..xlsx.opening import open_workbook
from ..xlsx.sheet import Sheet
from ..xlsx.workbook import Workbook

MAX_PRODUCTS = 1000
_HEADER_ROWS = 20  # a title and notes may stand above the header, within this many rows
_MAX_CELLS = 200_000
_DIGIT_WIDTH = 7  # nothing is measured here, so any width will do
# Each field's headings, the likeliest first. Any other column is left off the poster: it may be a cost price.
_HEADINGS = {
    "picture": ("picture", "photo", "image", "picture file", "photo file", "image file"),
    "headline": ("headline", "title", "product", "product name", "name"),
    "price": ("price",),
    "old_price": ("old price", "was", "was price"),
    "button": ("button", "call to action", "cta"),
    "small_print": ("small print", "fine print"),
    "file": ("file name", "filename", "file", "output"),
}
_MISSING_VALUES = ("nan", "inf", "-inf", "n/a", "#n/a", "null")  # as exports write them
_TEXT_HEADING = re.compile(r"(text|line|details?|description|subhead(ing|line)?|subtitle|tagline) ?\d*")


class Product(NamedTuple):
    row: int
    picture: Path | None
    texts: list[str]  # the headline first, which is empty if the row has none
    price: str | None
    old_price: str | None
    button: str | None
    small_print: str | None
    file: str | None
    fault: str | None  # a cell that cannot go on a poster


class ProductTable(NamedTuple):
    products: list[Product]
    unused_headings: list[str]


class _Cell(NamedTuple):
    text: str
    fault: str | None = None


def read_products(path: PathName) -> ProductTable:
    """Reads the first visible sheet that has a picture column. Hidden and empty rows are passed over."""
    try:
        book = open_workbook(read_bytes(path, limits.UNPACKED_BYTES), lambda _: _DIGIT_WIDTH)
        for sheet in (each for each in book.sheets.values() if not each.hidden):
            for number, row in _rows(book, sheet, _HEADER_ROWS).items():
                if any(_plain(cell.text) in _HEADINGS["picture"] for cell in row.values()):
                    return _table(book, sheet, number, Path(path).parent)
        raise InputError("it has no column headed Picture; a table of products needs Picture and Headline")
    except InputError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from error


def _table(book: Workbook, sheet: Sheet, header: int, folder: Path) -> ProductTable:
    if np.count_nonzero(sheet.cells.filled) > _MAX_CELLS:
        raise InputError(f"its table has more than the limit of {_MAX_CELLS:,} cells; split it")
    rows = _rows(book, sheet, int(sheet.cells.row.max()))
    headings = _usable_headings(sheet, rows[header])
    fields = {
        field: found[0]
        for field, names in _HEADINGS.items()
        if (found := [column for name in names for column, heading in headings.items() if heading == name])
    }
    lines = [column for column, heading in headings.items() if _TEXT_HEADING.fullmatch(heading)]
    lines = [fields["headline"], *lines] if "headline" in fields else lines
    if not lines:
        raise InputError("it has no column headed Headline or Text; add one")
    used, hidden = {*fields.values(), *lines}, sheet.rows.where(is_hidden, max(rows) + 1)
    products = [
        _product(number, {column: row[column] for column in sorted(used & {*row})}, fields, lines, folder)
        for number, row in rows.items()
        if number > header and not hidden[number] and used & {*row}
    ]
    if not 0 < len(products) <= MAX_PRODUCTS:
        raise InputError(f"it lists {len(products):,} products; give 1 to {MAX_PRODUCTS:,}")
    return ProductTable(products, [cell.text for column, cell in rows[header].items() if column not in used])


def _usable_headings(sheet: Sheet, header: Mapping[int, _Cell]) -> dict[int, str]:
    """A hidden column may name files, but its words stay off the posters: it may hold last year's price."""
    hidden = sheet.columns.where(is_hidden, max(header) + 1)
    headings = {column: _plain(cell.text) for column, cell in header.items()}
    return {
        column: heading
        for column, heading in headings.items()
        if not hidden[column] or heading in _HEADINGS["picture"] + _HEADINGS["file"]
    }


def _product(
    number: int, row: Mapping[int, _Cell], fields: Mapping[str, int], lines: list[int], folder: Path
) -> Product:
    given = {field: row[column].text for field, column in fields.items() if column in row}
    headline, *others = (row[column].text if column in row else "" for column in lines)
    # Windows' "Copy as path" adds quotes, and a table made there has backslashes.
    picture = given.get("picture", "").strip('"').replace("\\", "/")
    return Product(
        number,
        folder / picture if picture else None,
        [headline, *filter(None, others)],
        given.get("price"),
        given.get("old_price"),
        given.get("button"),
        given.get("small_print"),
        given.get("file"),
        fault=next((cell.fault for cell in row.values() if cell.fault), None),
    )


def _rows(book: Workbook, sheet: Sheet, last_row: int) -> dict[int, dict[int, _Cell]]:
    """Returns what each cell shows, by row and column. A price keeps its currency and decimals that way."""
    cells = sheet.cells
    # A result that the reader calculated is good enough to measure, but not to print as a price.
    calculated = np.isin(cells.source, () if cells.contents.solved is None else cells.contents.solved)
    unknown = cells.contents.unknown[cells.source] | calculated
    which = np.flatnonzero(((cells.kind != Kind.EMPTY) | unknown) & (cells.row <= last_row))
    rows: dict[int, dict[int, _Cell]] = {}
    for index, number, text in zip(which, cells.numbers(which).tolist(), cells.texts(which), strict=True):
        if unknown[index]:
            cell = _Cell("", "a formula has no stored result; open the workbook in Excel and save it")
        elif cells.kind[index] == Kind.CONSTANT:
            cell = _Cell(text, f"a cell shows {text}; put text or a number in it")
        elif cells.kind[index] == Kind.NUMBER:
            shown = displayed(number, book.styles[cells.style[index]].number_format, book.date1904)
            cell = _Cell(" ".join(shown.split()))
        elif text.strip().lower() in _MISSING_VALUES:
            cell = _Cell(text, f"a cell shows {text.strip()}; fill it in or empty it")
        else:
            cell = _Cell(text.strip())
        if cell.text or cell.fault:
            rows.setdefault(int(cells.row[index]), {})[int(cells.column[index])] = cell
    return rows


def _plain(heading: str) -> str:
    return " ".join(re.sub(r"[_:-]", " ", heading).lower().split())
