"""The last edits to a prompt, the same for every back end."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .prompt import Prompt

# Chat templates read <|im_end|>, <image> or [INST] as control tokens wherever they stand.
_CONTROL_TOKEN_START = re.compile(r"<(?=[^\s<>]+>)|\[(?=/?[A-Z_]{3,}\])")


def finished(prompt: Prompt) -> Prompt:
    """Many servers ignore a schema or never show it to the model, so the instructions outline it too."""
    instructions = prompt.instructions
    if prompt.schema is not None:
        outline = _outline(prompt.schema, prompt.schema.get("$defs", {}))
        instructions += f"\nReply with JSON only, in this form: {outline}"
    content = [_without_control_tokens(part) if isinstance(part, str) else part for part in prompt.content]
    return replace(prompt, instructions=instructions, content=content)


def texts(prompt: Prompt) -> list[str]:
    return [part for part in prompt.content if isinstance(part, str)]


def _without_control_tokens(text: str) -> str:
    return _CONTROL_TOKEN_START.sub(r"\g<0> ", text).encode(errors="replace").decode()


def _outline(schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> str:
    """Returns a schema in a fraction of its tokens: {"boxes":[{"id":string,"wrap":boolean},...]}."""

    def inner(part: Mapping[str, Any]) -> str:
        return _outline(part, definitions)

    match schema:
        case {"$ref": str(reference)}:
            others = dict(definitions)  # a definition that holds itself is written out once
            return _outline(others.pop(reference.rpartition("/")[2], {}), others)
        case {"enum": values}:
            return "|".join(json.dumps(value, ensure_ascii=False) for value in values)
        case {"const": value}:
            return inner({"enum": [value]})
        case {"anyOf": options} | {"oneOf": options}:
            return "|".join(map(inner, options))
        case {"properties": fields}:
            return "{" + ",".join(f'"{name}":{inner(field)}' for name, field in fields.items()) + "}"
        case {"additionalProperties": dict(field)}:
            return f"{{string:{inner(field)},...}}"
        case {"prefixItems": items}:
            return f"[{','.join(map(inner, items))}]"
        case {"items": item}:
            return f"[{inner(item)},...]"
        case {"type": list(kinds)}:
            return "|".join(kinds)
    return str(schema.get("type", "any"))
