"""What kind of sheet it is, which says how far its look and its arrangement may change."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

KindName = Literal["raw", "half-formatted", "designed", "form", "dashboard"]


@dataclass(frozen=True)
class SheetKind:
    name: KindName = "raw"
    # What shows that the author placed its parts on purpose. A design has a sign, and plain tables may too.
    sign: str | None = None
    header_colours: tuple[str, str] | None = None  # the fill and the text of its first painted header
    boxed: frozenset[int] = frozenset()  # the blocks whose boxes are their meaning, as a form's are
    side_notes: frozenset[int] = frozenset()  # the notes that stand back from its tables

    @property
    def is_a_design(self) -> bool:
        return self.name in ("designed", "form", "dashboard")

    @property
    def is_a_page(self) -> bool:
        """Says whether it is read as one picture, and not along its rows."""
        return self.name in ("form", "dashboard")
