"""What is fixed when the server starts. No request can change any of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sheetdesigner.models import ModelSettings

PORT = 8743


@dataclass(frozen=True)
class Settings:
    workers: int = 2
    time_limit: int = 300  # seconds of work on one request
    size_limit: int = 100  # megabytes in one upload
    model: ModelSettings | None = None
