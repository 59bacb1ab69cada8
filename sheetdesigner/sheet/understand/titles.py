"""Tells a sheet's title, and a table's caption, from the other texts on it."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Ints
from ...xlsx.address import LAST_ROW, Area
from ...xlsx.areas import Locator, as_array, meeting
from ...xlsx.styles.model import BLACK
from ..content import PROSE, Content, Row, Sort
from ..model import Form
from . import words
from .detect.cuts import is_note

_SENTENCE = re.compile(r".*://|.*\s.*\s.*\s.*[a-zа-я)][.;?!]$|.*[。；]$|\(.*\)$|=", re.DOTALL)
_CODE = re.compile(r"[A-Z]*\d{5,}[A-Z\d]*")
_LONGEST_TITLE = 140  # characters
_CLOSE_COLUMNS, _REMARK_COLUMNS = 3, 6  # from any block, and from a table
_CAPTION_GAP = 2  # blank rows between a caption and its table


def is_remark(text: str) -> bool:
    """It is a sentence, an address or a note, and so heads nothing."""
    return len(text) > _LONGEST_TITLE or bool(_SENTENCE.match(text)) or is_note(text)


def captioned(content: Content, area: Area, tables: Locator) -> int | None:
    """The table that this text stands over as its caption."""
    rows = content.head(area)
    if len(rows) > 2 or is_remark(rows[0].first.text.rstrip(":：")) or not _could_head(rows):
        return None
    below = tables.find(np.arange(1, _CAPTION_GAP + 2) + area.bottom, np.full(_CAPTION_GAP + 1, area.left))
    return next((int(table) for table in below if table >= 0), None)


def sheet_title(
    content: Content, blocks: Sequence[Area], forms: Sequence[Form], captions: set[int]
) -> int | None:
    """The text that leads the sheet. One further down is the title only if nothing else explains it."""
    solid = as_array(area for area, form in zip(blocks, forms, strict=True) if form in ("table", "pairs"))
    tables = as_array(area for area, form in zip(blocks, forms, strict=True) if form == "table")
    first_row = min(
        (area.top for area, form in zip(blocks, forms, strict=True) if form != "blank"), default=0
    )
    has_more_than_text = bool(len(solid))
    candidates = [
        number
        for number, area in enumerate(blocks)
        if forms[number] == "text"
        and (area.top == first_row or number not in captions)
        and (
            _is_large(content, area)
            or not (is_remark(_text(content, area)) or _is_beside(area, solid, tables))
        )
        and 1 < len(_text(content, area)) <= _LONGEST_TITLE
        and _could_head(content.head(area))
        and not _leads_to_another_sheet(content, area)
        and (has_more_than_text or _heads_a_text(content, area))
    ]
    named = [
        n
        for n, area in enumerate(blocks)
        if forms[n] == "text" and n not in captions and _is_named_like_one(content, area)
    ]
    first_solid_row = solid[:, 0].min(initial=LAST_ROW)
    leading = [n for n in candidates if blocks[n].top <= first_solid_row or _is_large(content, blocks[n])]
    if not leading and len(named) == 1 and not meeting(tables, Area.cell(1, 1)).any():
        return named[0]
    if not leading:
        return None
    best = max(leading, key=lambda number: _size(content, blocks[number]))
    touches = bool(meeting(solid, blocks[best].grown(1, 0)).any())
    peers = [
        other for other in captions - {best} if _size(content, blocks[other]) >= _size(content, blocks[best])
    ]
    return None if best in captions and touches and peers else best


def is_only_a_label(content: Content, area: Area, solid: Sequence[Area]) -> bool:
    """A leading text of the usual size may only name what is under it, or introduce it."""
    text = _text(content, area)
    if _is_large(content, area) or words.TITLE.occur_in(text):
        return False
    if text.endswith((":", "：")):
        return True
    below = area._replace(bottom=area.bottom + _CAPTION_GAP + 1)
    heads_a_column = area.columns == 1 and any(each.left < area.left and each.meets(below) for each in solid)
    heads_a_neighbour = any(each.right < area.left and each.top <= area.bottom + 1 for each in solid)
    is_a_bare_word = words.HEADING.make_up(text) or (text.islower() and " " not in text)
    return is_a_bare_word or heads_a_neighbour or (heads_a_column and len(text.split()) <= 2)


def _could_head(rows: Sequence[Row]) -> bool:
    """It is no date, unit, code or link, nor the start of a list or of a sentence that goes on below."""
    first = rows[0].first
    if first.sort is not Sort.WORD or words.UNITS.make_up(first.text):
        return False
    if rows[0].emphasised:
        return True
    if _CODE.fullmatch(first.text) or _are_single_words(rows):
        return False
    goes_on = len(first.text) > 2 * PROSE and any(row.first.text[:1].islower() for row in rows[:2])
    is_a_link = first.style.font.has("u") and first.style.font.colour != BLACK
    return not (goes_on or is_a_link)


def _are_single_words(rows: Sequence[Row]) -> bool:
    """Single words in one look are items, and the first is no more than the others."""
    items = [row.first for row in rows]
    return len(items) > 2 and all(
        item.style == items[0].style and item.text.isalpha() and item.text.isascii() for item in items
    )


def _leads_to_another_sheet(content: Content, area: Area) -> bool:
    """A lone cell with another sheet's name is the way back to that sheet, unless it is set as a title."""
    text, row = _text(content, area), content.head(area)[0]
    is_a_name = text != content.sheet.name and text in content.formulas.book.sheets
    return is_a_name and area.size == 1 and not (row.emphasised or _is_large(content, area))


def _heads_a_text(content: Content, area: Area) -> bool:
    """With no table to head, a first line may be only the first item of a list, unless it stands out."""
    rows = content.head(area)
    if rows[0].emphasised or _is_large(content, area) or words.TITLE.occur_in(rows[0].first.text):
        return True
    return len(rows) <= 2 and len(rows[0].first.text.split()) > 1


def _is_beside(area: Area, solid: Ints, tables: Ints) -> bool:
    """A text in the rows of a table, to its right, is a remark on it. So is one close to any block."""
    to_the_left = Area(area.top, area.left - _REMARK_COLUMNS, area.top, area.left)
    beside_first = meeting(tables[meeting(tables, Area.cell(1, 1))], area.whole_rows).any()
    close = to_the_left._replace(left=area.left - _CLOSE_COLUMNS)
    return bool(meeting(tables, to_the_left).any() or beside_first or meeting(solid, close).any())


def _is_named_like_one(content: Content, area: Area) -> bool:
    """It is a short, capitalised line about a report or a plan, such as "Shift plan, week 47"."""
    text = _text(content, area)
    return (
        len(text) <= 2 * PROSE
        and not text[0].islower()
        and words.TITLE.occur_in(text)
        and not is_remark(text)
    )


def _text(content: Content, area: Area) -> str:
    return content.head(area)[0].first.text


def _is_large(content: Content, area: Area) -> bool:
    return _size(content, area) > content.styles[0].font.size + 1


def _size(content: Content, area: Area) -> float:
    return content.head(area)[0].first.style.font.size
