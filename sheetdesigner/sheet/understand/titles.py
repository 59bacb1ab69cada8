"""Tells a sheet's title, and a table's caption, from the other texts on it."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array
from ..model import Form
from .content import Content

_REMARK = re.compile(
    r"(notes?|sources?|n\.?b\.?|prepared (by|on|for)|(last )?updated( on|:| \d)|author)\b|[*(注]|.*(://|[.:;。：]$)",
    re.I,
)


def sheet_title(content: Content, blocks: Sequence[Area], forms: Sequence[Form]) -> int | None:
    """The largest heading that does not merely caption one table among several; else the first."""
    tables = [area for area, form in zip(blocks, forms, strict=True) if form != "text"]
    below = Locator(as_array(tables))
    captions = {n for n, area in enumerate(blocks) if forms[n] == "text" and is_caption(content, area, below)}
    texts = [n for n, area in enumerate(blocks) if forms[n] == "text" and n not in captions]
    only = sum(not _REMARK.match(content.head(blocks[n])[0].texts[0]) for n in texts) == 1
    first_table = min((area.top for area in tables), default=blocks[0].top if blocks else 0)
    ranks = {}
    for number, area in enumerate(blocks):
        if forms[number] != "text" or area.rows > 3:
            continue
        row = content.head(area)[0]
        font, text = row.styles[0].font, row.texts[0]
        first, large = area.top == blocks[0].top, font.size > content.styles[0].font.size + 1
        is_remark = _REMARK.match(text) and not large
        if not 2 < len(text) <= 120 or is_remark or (number in captions and not first):
            continue
        neighbours = np.array([area.left - 2, area.left - 1, area.right + 1, area.right + 2])
        beside = below.find(np.full(len(neighbours), area.top), neighbours)
        # A line further down is the title only if nothing else could be, or if its font says so.
        leads = only or area.top <= first_table or large
        if first or (leads and (beside < 0).all()):
            ranks[number] = font.size, font.bold, number not in captions, -number
    best = max(ranks, key=ranks.__getitem__, default=None)
    if best is None or best not in captions:
        return best
    sizes = (content.head(blocks[other])[0].styles[0].font.size for other in captions - {best})
    touching = below.find(np.array([blocks[best].bottom + 1]), np.array([blocks[best].left]))[0] >= 0
    return None if touching and any(size >= ranks[best][0] for size in sizes) else best


def is_caption(content: Content, area: Area, tables: Locator) -> bool:
    rows = content.head(area)
    if len(rows) > 2 or _REMARK.match(rows[0].texts[0].rstrip(":：")):
        return False
    return bool((tables.find(np.arange(1, 4) + area.bottom, np.full(3, area.left)) >= 0).any())
