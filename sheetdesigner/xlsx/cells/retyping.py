"""Gives cells new typed values, which only an extra that the user asked for ever does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np

from ...core.arrays import Ints, narrowed
from ..plan import Retype
from .arrays import Cells
from .contents import Contents

_TYPE = re.compile(rb' t="[^"]*"')


def retyped_cells(cells: Cells, retype: Retype) -> Ints:
    """Returns the places of the cells that get a new value. It takes them as they are before any move."""
    return cells.find(np.array(retype.rows), np.full(len(retype.rows), retype.column))


def with_retypes(contents: Contents, cells: Cells, retypes: Sequence[Retype]) -> Contents:
    """Returns the contents with the new values. A text goes into its cell, not the shared strings."""
    if not retypes:
        return contents
    sources = np.concatenate([cells.source[retyped_cells(cells, each)] for each in retypes])
    values = [value for each in retypes for value in each.values]
    untyped = [_TYPE.sub(b"", each) for each in contents.attribute_sets]
    sets = [*contents.attribute_sets, *untyped, *(each + b' t="inlineStr"' for each in untyped)]
    attribute_set, lengths = contents.attribute_set.astype(np.int64), np.diff(contents.edges)
    attribute_set[sources] += np.array([1 + isinstance(each, str) for each in values]) * len(untyped)
    pieces, done = [], 0
    for source, value in sorted(zip(sources.tolist(), values, strict=True)):
        written = _inner_xml(value, contents.prefix.decode())
        pieces += [contents.data[done : contents.edges[source]], written]
        lengths[source], done = len(written), contents.edges[source + 1]
    return replace(
        contents,
        data=b"".join([*pieces, contents.data[done:]]),
        edges=np.append([0], lengths).cumsum(dtype=np.int32),
        attribute_sets=sets,
        attribute_set=narrowed(attribute_set),
    )


def _inner_xml(value: float | str, prefix: str) -> bytes:
    if isinstance(value, str):
        return f"<{prefix}is><{prefix}t>{escape(value, quote=False)}</{prefix}t></{prefix}is>".encode()
    return f"<{prefix}v>{repr(value).removesuffix('.0')}</{prefix}v>".encode()
