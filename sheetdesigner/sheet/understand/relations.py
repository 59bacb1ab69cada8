"""Which components read which, as their formulas and charts show."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Ints
from ...xlsx.areas import Locator, as_list, coalesce, meeting
from ...xlsx.drawings.anchors import Drawing
from ...xlsx.references.dependencies import Reads


def find_relations(blocks: Ints, reads: Reads, drawings: Sequence[Drawing]) -> list[tuple[int, int]]:
    """Pairs of a block and what reads it. Drawings are numbered on from the blocks."""
    locator = Locator(blocks)
    readers = [locator.find(reads.hosts[:, 0], reads.hosts[:, 1])]
    areas = [reads.areas]
    for number, drawing in enumerate(drawings, len(blocks)):
        areas.append(reads.charts[drawing.chart])
        readers.append(np.full(len(areas[-1]), number))
    reader, area = np.concatenate(readers), np.concatenate(areas)
    source = locator.holder(area)
    inside = (source >= 0) & (source != reader)
    pairs = set(zip(source[inside].tolist(), reader[inside].tolist(), strict=True))
    for number in set(reader[source < 0].tolist()):
        for each in as_list(coalesce(area[(source < 0) & (reader == number)])[:100]):
            pairs.update((other, number) for other in np.flatnonzero(meeting(blocks, each)).tolist())
    return sorted((a, b) for a, b in pairs if a != b and b >= 0 and not (a > b and (b, a) in pairs))
