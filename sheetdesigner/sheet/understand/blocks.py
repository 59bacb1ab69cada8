"""The blocks of a sheet, as the decoder reads them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...xlsx.address import Area
from ..model import Doubt, RowRole
from .facts import BlockKind


class Finding(NamedTuple):
    role: RowRole
    probability: float


@dataclass(frozen=True)
class Block:
    area: Area
    kind: BlockKind
    confidence: float = 1.0  # In the depth of its header, or for a text in its kind.
    header_rows: int = 0
    rows: Mapping[int, Finding] = field(default_factory=dict)  # The special rows of its body, by number.
    doubts: tuple[Doubt, ...] = ()
    is_known: bool = False  # A fact gave its area, which therefore stays as it is.

    @property
    def is_text(self) -> bool:
        return self.kind in ("title", "caption", "text")
