"""What any move on a sheet must respect."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.arrays import Ints
from ..address import Area


class Pin(NamedTuple):
    areas: Ints
    reason: str
    rows: bool = True  # they may not move up or down
    columns: bool = True


@dataclass
class Demands:
    spans: list[Ints] = field(default_factory=list)  # each moves whole, and no other cell may enter it
    lanes: list[Ints] = field(default_factory=list)  # the same for whole lines, along which cells may slide
    pairs: list[Ints] = field(default_factory=list)  # two areas in a row of eight, that move as one
    pins: list[Pin] = field(default_factory=list)
    growing: list[Area] = field(default_factory=list)  # all that a spill or a pivot table may come to need
    fences: list[Area] = field(default_factory=list)  # no cell may leave one
    print_areas: list[Area] = field(default_factory=list)
