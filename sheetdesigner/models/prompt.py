"""One question to a model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Prompt:
    stage: str  # names the call in the report and the trace
    instructions: str  # ours; never holds the user's text
    content: Sequence[str | Image]  # a text-only model gets the strings alone
    schema: Mapping[str, Any] | None = None  # the JSON schema of the reply, if it is JSON
