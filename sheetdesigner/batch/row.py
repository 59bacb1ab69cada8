"""What became of one file of a batch."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Row:
    file: str  # Its path within the input folder, with forward slashes.
    status: Literal["designed", "up to date", "failed", "passed over"]
    score_before: float | None = None  # The mean over the sheets that hold something.
    score_after: float | None = None
    defects_before: float | None = None
    defects_after: float | None = None
    seconds: float | None = None
    message: str = ""
    before_you_send: str = ""  # What the review found, briefly.
