"""The chat that callers hold: a back end, with counts and a trace."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict, dataclass, field, replace
from threading import Lock
from time import perf_counter
from typing import Any

from .backend import Backend, Reply
from .prompt import Prompt
from .settings import ModelSettings
from .trace import Trace
from .wording import finished, texts


@dataclass
class _Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    replies: int = 0  # dropped ones included
    dropped: dict[str, int] = field(default_factory=dict)  # by reason


class MeteredChat:
    """Asks a back end, and counts the calls, tokens and dropped replies. Several threads may share it."""

    def __init__(self, backend: Backend, settings: ModelSettings) -> None:
        self.destination = settings.destination
        self._backend, self._settings = backend, settings
        self._trace = Trace(settings.trace) if settings.trace else None
        self._stages: defaultdict[str, _Usage] = defaultdict(_Usage)
        self._lock = Lock()

    @property
    def sees_images(self) -> bool:
        """A service is taken to see images until it rejects one."""
        return not self._settings.text_only and "images" not in self._backend.unsupported

    def ask(self, prompt: Prompt, count: int = 1) -> list[str]:
        """Returns up to `count` independent replies, without the refused and the cut-off ones.

        Raises ModelError if the model cannot be used at all.
        """
        if count < 1:
            return []
        prompt = finished(prompt if self.sees_images else replace(prompt, content=texts(prompt)))
        record = self._trace.start(prompt) if self._trace else None
        started = perf_counter()
        calls = list(self._backend.complete(prompt, count))
        replies = [
            reply if reply.fault or reply.text.strip() else Reply(reply.text, "empty")
            for call in calls
            for reply in call.replies
        ]
        with self._lock:
            usage = self._stages[prompt.stage]
            usage.calls += len(calls)
            usage.input_tokens += sum(call.input_tokens for call in calls)
            usage.output_tokens += sum(call.output_tokens for call in calls)
            usage.seconds = round(usage.seconds + perf_counter() - started, 3)
            usage.replies += len(replies)
        for reply in replies:
            if reply.fault:
                self.drop(prompt.stage, reply.fault)
        if record:
            record.finish(replies)
        return [reply.text for reply in replies if not reply.fault]

    def drop(self, stage: str, reason: str = "unusable") -> None:
        """Count a reply that the caller could not use. Reasons are report keys: never quote a reply."""
        with self._lock:
            dropped = self._stages[stage].dropped
            dropped[reason] = dropped.get(reason, 0) + 1

    def report(self) -> dict[str, Any]:
        with self._lock:
            return {
                "name": self._settings.name,
                "destination": self.destination,
                "unsupported": sorted(self._backend.unsupported),
                "stages": {stage: asdict(usage) for stage, usage in self._stages.items()},
            }
