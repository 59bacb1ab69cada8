"""What any move on a sheet must respect, so that every formula keeps its result."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.arrays import Ints
from ..address import Area


class Pin(NamedTuple):
    """Cells that must stay where they are, with the reason in a user's words."""

    areas: Ints
    reason: str
    rows: bool = True  # They may not move up or down.
    columns: bool = True  # They may not move sideways.


@dataclass
class Demands:
    spans: list[Ints] = field(default_factory=list)  # Each moves whole, and no other cell may enter it.
    lanes: list[Ints] = field(default_factory=list)  # Whole lines that are spans, but cells may slide along.
    pairs: list[Ints] = field(default_factory=list)  # Each row has two areas that move as one.
    pins: list[Pin] = field(default_factory=list)
    growing: list[Area] = field(default_factory=list)  # The room that spills and pivot tables may need.
    fences: list[Area] = field(default_factory=list)  # No cell may leave one of these.
    print_areas: list[Area] = field(default_factory=list)
