"""What sheets and posters need from a model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Prompt:
    stage: str  # names the call in the report and the trace
    instructions: str  # ours; never holds the user's text
    content: Sequence[str | Image]  # a text-only model gets the strings alone
    schema: Mapping[str, Any] | None = None  # the JSON schema of the reply, if it is JSON


class Chat(Protocol):
    def ask(self, prompt: Prompt, count: int = 1) -> list[str]:
        """Up to `count` independent replies, without the refused and the cut-off ones.

        Raises ModelError if the model cannot be used at all.
        """
        ...
