"""What is sent to a worker, and what comes back. Neither holds a path that must exist there."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ..core.errors import SheetDesignerError
from ..options import Options


@dataclass(frozen=True)
class Job:
    data: bytes = field(repr=False)
    options: Options
    extras: tuple[str, ...]  # ".json" for the report, ".html" for the preview
    time_limit: float


@dataclass(frozen=True)
class Answer:
    files: dict[str, bytes] = field(default_factory=dict, repr=False)  # by what is added to the name
    figures: dict[str, float] = field(default_factory=dict)  # fields of a Row
    error: SheetDesignerError | None = None
    seconds: float = 0


@dataclass(frozen=True)
class Row:
    """One line of the summary."""

    file: str  # within the input folder, with forward slashes
    status: Literal["designed", "up to date", "failed", "passed over"]
    score_before: float | None = None  # the mean of the sheets that hold something
    score_after: float | None = None
    defects_before: float | None = None
    defects_after: float | None = None
    seconds: float | None = None
    message: str = ""
