"""The body of a chat completion request, less whatever a service has rejected."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Mapping, Set
from typing import Any, NamedTuple

from PIL.Image import Image

from .images import png
from .prompt import Prompt
from .settings import ModelSettings
from .wording import texts

# How services name each feature when they reject it. The cheapest to lose comes first.
_NAMED_BY = {
    "store": r"\bstore\b",
    "seed": r"\bseed\b",
    "n": r"(?<![\w\\])n\b|\bone (completion|choice|candidate)|multiple (choices|candidates)",
    "temperature": r"\btemperature\b",
    "max_tokens": r"\bmax_tokens\b",
    "max_completion_tokens": r"\bmax_(completion_)?tokens\b",
    "system role": r"\bsystem.{0,3}(role|message|prompt)|'system'|roles must alternate|developer instruction",
    "json_schema": r"response.format|schema|structured output|grammar",
    "json_object": r"response.format|json.(object|mode)",
    "images": r"image|vision|multi.?modal|content.{0,20}must be a string",
}
REPLY_LIMITS = frozenset({"max_tokens", "max_completion_tokens"})


class Request(NamedTuple):
    body: dict[str, Any]
    features: Set[str]  # those in the body that it could do without

    def blamed_by(self, complaint: str) -> str | None:
        named = (name for name, words in _NAMED_BY.items() if re.search(words, complaint, re.IGNORECASE))
        return next((name for name in named if name in self.features), None)


def build_request(
    prompt: Prompt, settings: ModelSettings, count: int, seed: int, without: Set[str]
) -> Request:
    features = set()

    def use(feature: str) -> bool:
        features.add(feature)
        return feature not in without

    options = {"store": False, "seed": seed, "temperature": settings.temperature}
    if count > 1:
        options["n"] = count
    # Some servers ignore the newer name, while OpenAI's newer models reject the older one.
    options["max_completion_tokens" if "max_tokens" in without else "max_tokens"] = settings.max_tokens
    body: dict[str, Any] = {name: value for name, value in options.items() if use(name)}

    if prompt.schema is not None:
        if use("json_schema"):
            described = {"name": "reply", "schema": dict(prompt.schema), "strict": _is_strict(prompt.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        elif use("json_object"):
            body["response_format"] = {"type": "json_object"}

    messages: list[dict[str, Any]] = []
    if use("system role"):
        messages.append({"role": "system", "content": prompt.instructions})
    lead = [] if messages else [prompt.instructions]
    if len(texts(prompt)) < len(prompt.content) and use("images"):
        messages.append({"role": "user", "content": [_part(part) for part in (*lead, *prompt.content)]})
    else:
        messages.append({"role": "user", "content": "\n\n".join(lead + texts(prompt))})
    return Request({"model": settings.name, "messages": messages, **body}, features.difference(without))


def _part(part: str | Image) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    address = "data:image/png;base64," + b64encode(png(part)).decode()
    return {"type": "image_url", "image_url": {"url": address}}


def _is_strict(schema: object) -> bool:
    """Says whether strict mode takes the schema: every field required, no others allowed, and no tuples."""
    if isinstance(schema, list):
        return all(map(_is_strict, schema))
    if not isinstance(schema, Mapping):
        return True
    if schema.get("type") == "object":
        optional = set(schema.get("properties", ())) - set(schema.get("required", ()))
        if optional or schema.get("additionalProperties") is not False:
            return False
    return "prefixItems" not in schema and all(map(_is_strict, schema.values()))
