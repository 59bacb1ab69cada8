"""The workbook that the engine is given."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

import xlsxwriter
from xlsxwriter.utility import quote_sheetname

from ..core.errors import UsageError
from .blocks import Block
from .drawings import add_chart, add_figure
from .page import Page
from .parts import Chart
from .sheets import FIRST_SHEET, sheets_of
from .values import Column, label_of

_CREATED = datetime(2000, 1, 1)  # the clock would make each run's bytes differ


@dataclass(frozen=True)
class Material:
    title: str
    subtitle: str
    key_figures: Mapping[str, Column]
    blocks: list[Block]
    drawings: Sequence[Any]
    notes: Sequence[str]


def write_raw(material: Material) -> tuple[bytes, dict[str, Page]]:
    book = xlsxwriter.Workbook(raw := io.BytesIO(), {"in_memory": True})
    book.set_properties({"created": _CREATED})
    style = cache(lambda **look: book.add_format(look))
    homes = sheets_of(material.blocks)
    names = [FIRST_SHEET, *homes.values()]
    pages = {name: Page(book.add_worksheet(name), style) for name in dict.fromkeys(names)}
    front = pages[FIRST_SHEET]
    front.title(material.title, material.subtitle)
    if material.key_figures:
        front.key_figures(material.key_figures)
    for block, name in homes.items():
        page, caption = pages[name], label_of(block.table.caption)
        alone = names.count(name) == 1  # then its caption is the sheet's title
        if not page.row:
            page.title(caption if alone and caption else name, "")
        page.table(block, "" if alone else caption, label_of(block.table.note))
    titles: set[str] = set()
    for drawing in material.drawings:
        if isinstance(drawing, Chart):
            block = next(block for block in homes if block.table.frame is drawing.frame)
            add_chart(book, front, drawing, block, pages[homes[block]], titles)
        elif hasattr(drawing, "figure") and hasattr(drawing.figure, "savefig"):  # a figure, or its axes
            add_figure(front, drawing.figure)
        else:
            raise UsageError(f"a chart must be a Chart or a matplotlib figure, not {type(drawing).__name__}")
    front.notes(material.notes)
    for name, page in pages.items():  # a name for whole rows keeps everything else out of them
        sheet = quote_sheetname(name)
        book.define_name(f"{sheet}!Title", f"={sheet}!$1:${page.title_rows}")
    book.close()
    return raw.getvalue(), pages
