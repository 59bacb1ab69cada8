"""What a back end does: it answers a prompt and says what that cost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from .prompt import Prompt

CUT_OFF = "cut off"
TIMED_OUT = "timed out"
TOO_LONG = "prompt too long"


class Reply(NamedTuple):
    text: str
    fault: str | None = None  # why it cannot be used


class Call(NamedTuple):
    replies: Sequence[Reply]
    input_tokens: int = 0
    output_tokens: int = 0

    @classmethod
    def failed(cls, fault: str, count: int) -> Call:
        return cls([Reply("", fault)] * count)


class Backend(Protocol):
    unsupported: frozenset[str]  # what the model turned out not to take, such as "images"

    def complete(self, prompt: Prompt, count: int) -> Iterator[Call]:
        """Yields calls that hold `count` replies between them, faulty ones included."""
        ...
