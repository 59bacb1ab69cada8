"""Which model to use, and how. It holds no key, so it is safe to print and to hand to a worker."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from math import inf
from pathlib import Path
from urllib.parse import urlsplit

from ..core.errors import UsageError

LOCAL_PREFIX = "hf:"
OPENAI_URL = "https://api.openai.com/v1"
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")


@dataclass(frozen=True)
class ModelSettings:
    name: str  # as the service knows it, or hf:NAME for a hub name or a folder
    base_url: str | None = None  # None: OPENAI_BASE_URL, or else OpenAI
    text_only: bool = False
    timeout: float = 300  # seconds for one attempt
    retries: int = 2
    concurrency: int = 4  # requests in flight
    max_tokens: int = 25_000  # of one reply; a reasoning model spends most of them before it answers
    temperature: float = 0.7
    seed: int = 0
    trace: Path | None = None

    def __post_init__(self) -> None:
        if not self.name.removeprefix(LOCAL_PREFIX).strip():
            raise UsageError("the model's name is empty; give NAME or hf:NAME")
        if self.base_url is not None:
            if self.in_process:
                raise UsageError(f"{self.name} runs in this process; leave out the base URL or the hf:")
            require_address(self.base_url)
        if not 0 < self.timeout < inf:
            raise UsageError(f"the model's timeout must be above 0 seconds, not {self.timeout}")
        for field, least in {"retries": 0, "concurrency": 1, "max_tokens": 1, "temperature": 0}.items():
            if not least <= (value := getattr(self, field)) < inf:
                raise UsageError(f"the model's {field} must be {least} or more, not {value}")

    @property
    def in_process(self) -> bool:
        return self.name.startswith(LOCAL_PREFIX)

    @property
    def url(self) -> str:
        url = (self.base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL).rstrip("/")
        require_address(url)
        return url

    @property
    def on_loopback(self) -> bool:
        return bool(_LOOPBACK.fullmatch(urlsplit(self.url).hostname or ""))

    @property
    def destination(self) -> str:
        """Says in one line where prompts go."""
        if self.in_process:
            return f"{self.name.removeprefix(LOCAL_PREFIX)} runs on this machine; prompts go nowhere else."
        plain = urlsplit(self.url).scheme == "http"
        route = ", on this machine" if self.on_loopback else ", unencrypted" if plain else ""
        return f"Prompts go to {self.name} at {self.url}{route}."


def require_address(url: str) -> None:
    """The errors never quote the address, which might hold a key."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        raise UsageError("the base URL is not an HTTP address; write it like http://localhost:8080/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UsageError("the base URL must hold no password or query; put the key in OPENAI_API_KEY")
