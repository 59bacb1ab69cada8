"""Tells a sheet's title, and a table's caption, from the other texts on it."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array, meeting
from ..model import Form
from .content import PROSE, Content
from .detect.cuts import is_note

_SENTENCE = re.compile(r".*://|.*\s.*\s.*\s.*[a-zа-я)][.;?!]$|.*[。；]$|[(=]", re.DOTALL)
_LONGEST_TITLE = 140  # characters
_CAPTION_GAP = 2  # blank rows between a caption and its table


def is_remark(text: str) -> bool:
    """It is a sentence, an address or a note, and so heads nothing."""
    return len(text) > _LONGEST_TITLE or bool(_SENTENCE.match(text)) or is_note(text)


def captioned(content: Content, area: Area, tables: Locator) -> int | None:
    """The table that this text stands over as its caption."""
    rows = content.head(area)
    if len(rows) > 2 or is_remark(rows[0].first.text.rstrip(":：")):
        return None
    below = tables.find(np.arange(1, _CAPTION_GAP + 2) + area.bottom, np.full(_CAPTION_GAP + 1, area.left))
    return next((int(table) for table in below if table >= 0), None)


def sheet_title(
    content: Content, blocks: Sequence[Area], forms: Sequence[Form], captions: set[int]
) -> int | None:
    """The text that leads the sheet. One further down is the title only if nothing else explains it."""
    solid = as_array(area for area, form in zip(blocks, forms, strict=True) if form in ("table", "pairs"))
    first_row = min(
        (area.top for area, form in zip(blocks, forms, strict=True) if form != "blank"), default=0
    )
    candidates = [
        number
        for number, area in enumerate(blocks)
        if forms[number] == "text"
        and _could_be_the_title(content, area, area.top == first_row, solid, number in captions)
    ]
    leading = [
        number for number in candidates if blocks[number].top <= solid[:, 0].min(initial=blocks[number].top)
    ]
    large = [
        number for number in candidates if _size(content, blocks[number]) > content.styles[0].font.size + 1
    ]
    if not (leading or large):
        return candidates[0] if len(candidates) == 1 and _is_adrift(blocks[candidates[0]], solid) else None
    best = max(sorted({*leading, *large}), key=lambda number: _size(content, blocks[number]))
    touches = bool(meeting(solid, blocks[best].grown(1, 0)).any())
    peers = [
        other for other in captions - {best} if _size(content, blocks[other]) >= _size(content, blocks[best])
    ]
    return None if best in captions and touches and peers else best


def _could_be_the_title(
    content: Content, area: Area, is_first: bool, solid: np.ndarray, is_caption: bool
) -> bool:
    text = content.head(area)[0].first.text
    is_large = _size(content, area) > content.styles[0].font.size + 1
    if len(text) < 2 or len(text) > _LONGEST_TITLE or (is_remark(text) and not is_large):
        return False
    if is_caption and not is_first:
        return False
    # A text in the rows of a table, to its right, is a remark on it.
    to_the_left = Area(area.top, 1, area.top, area.left)
    return (
        is_large
        or not meeting(solid, to_the_left).any()
        or (is_first and not meeting(solid, Area.cell(1, 1)).any() and len(text) < PROSE)
    )


def _is_adrift(area: Area, solid: np.ndarray) -> bool:
    """On a sheet that was thrown together, the title may lie anywhere, but near no table."""
    starts_in_corner = bool((solid[:, :2].max(axis=1) <= 2).any())
    return not starts_in_corner and not meeting(solid, area.grown(_CAPTION_GAP, 2)).any()


def _size(content: Content, area: Area) -> float:
    return content.head(area)[0].first.style.font.size
