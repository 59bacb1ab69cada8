"""Finds the numbers that stand in a column or a row without being of its kind."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....core.arrays import Floats, Ints, Mask
from ....xlsx.cells.arrays import Cells
from .inherited import unit_of, usual_format
from .lines import Line

_LIKE_SIZE = 5  # the factor by which a value may lie beyond its formatted neighbours
_YEARS = 1950, 2060


def outsiders(line: Line, cells: Cells, codes: Sequence[str], general: Mask) -> Mask:
    """Returns the line's General cells that its format would misread, such as a life in years under costs."""
    found = _are_stray_years(line)
    styles = np.bincount(cells.style[line.cells[~general]])
    if any(unit_of(codes[style]) for style in np.flatnonzero(styles).tolist()):
        places = (cells.row if line.along == "column" else cells.column)[line.cells]
        found |= _are_unlike(line, general, places) if usual_format(codes, styles) else line.figures.typed
    return found & general


def _are_stray_years(line: Line) -> Mask:
    """A few such numbers among much smaller ones date the others."""
    figures = line.figures
    if figures.shift or figures.largest > _YEARS[1]:
        return np.zeros(len(line.cells), bool)
    years: Mask = figures.typed & (figures.places == 0) & (figures.sizes >= _YEARS[0])
    others = figures.sizes[~years]
    return years & bool(len(others) and others.max() < _YEARS[0] / 2)


def _are_unlike(line: Line, general: Mask, places: Ints) -> Mask:
    """A list's column holds one kind. Elsewhere a typed value must be near the others in size and place."""
    sizes, typed = line.figures.sizes, line.figures.typed
    known: Floats = sizes[~general & (sizes > 0)]
    too_large: Mask = sizes > known.max(initial=0) * _LIKE_SIZE
    if line.meaning == "percent":  # Its sizes are times 100, and any share up to the whole is like the rest.
        is_a_count = typed & (sizes % 100 == 0) & (sizes > known.max(initial=0))
        unlike_a_share: Mask = (too_large | is_a_count) & (sizes > 100)
        return unlike_a_share
    if line.in_a_list or not len(known):
        return np.zeros(len(sizes), bool)
    too_small = (sizes > 0) & (sizes < known.min() / _LIKE_SIZE)
    runs = np.cumsum(np.diff(places, prepend=places[0]) > 2)
    unlike: Mask = typed & (too_large | too_small | ~np.isin(runs, runs[~general]))
    return unlike
