"""Refuses worksheets that are past a limit, before reading them has taken much time or memory."""

from __future__ import annotations

import re

import numpy as np

from ...core.errors import InputError
from ...core.threads import map_in_threads
from .. import limits
from ..package.archive import Package
from .scanning import begin_with, characters

_ROW_TAG = re.compile(rb"row(?:(?<=<row)[\s>/]|(?<=:row)\s)")  # An anchor's <xdr:row> has no attributes.


def refuse_too_many_cells(package: Package, parts: list[str]) -> None:
    """Refuses worksheets with too many cells, or with too much besides their cells.

    It counts without keeping anything, so that refusing is quick and takes little memory.
    """
    if sum(map(package.size, parts)) < limits.CELLS * len("<c/>"):
        return
    cells = 0
    for part in parts:
        other_bytes = 0
        for found, other in map_in_threads(_count_in, package.chunks(part)):
            cells, other_bytes = cells + found, other_bytes + other
            if cells > limits.CELLS:
                raise InputError(f"it has more than the limit of {limits.CELLS:,} cells; split the workbook")
            require_small_tree(other_bytes)


def _count_in(chunk: bytes) -> tuple[int, int]:
    """Returns the number of cells in a chunk, and its length if it holds neither cells nor rows."""
    plain = chunk.replace(b"\0", b"")  # It may be in UTF-16.
    cells = _count_cells(plain)
    return cells, 0 if cells or _ROW_TAG.search(plain) else len(chunk)


def require_small_tree(size: int) -> None:
    if size > limits.TREE_BYTES:
        raise InputError(
            f"a sheet holds more than the limit of {limits.TREE_BYTES // 2**20} MB besides its cells;"
            " remove repeated conditional formats, validations or links"
        )


def _count_cells(chunk: bytes) -> int:
    """Counts the opening tags <c> and <prefix:c>."""
    text = characters(chunk)
    at = np.flatnonzero(text[1:-1] == ord("c")) + 1
    bare, prefixed, after = begin_with(chunk, at - 1, b"<"), begin_with(chunk, at - 1, b":"), text[at + 1]
    # With a prefix, ":c>" is more likely to close a cell than to open one.
    return int(((bare | prefixed) & (after <= ord("/")) | bare & (after == ord(">"))).sum())
