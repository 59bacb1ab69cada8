"""Replies as validated data."""

from __future__ import annotations

import json
from dataclasses import replace
from math import isfinite
from typing import TYPE_CHECKING, Any, TypeVar

from .metered import MeteredChat
from .prompt import Prompt

if TYPE_CHECKING:
    from pydantic import BaseModel

Shape = TypeVar("Shape", bound="BaseModel")


def ask_for(chat: MeteredChat, prompt: Prompt, shape: type[Shape], count: int = 1) -> list[Shape]:
    """Returns up to `count` replies that are a valid `shape`; the others are dropped and counted.

    The schema is the shape's, unless the prompt has one.
    """
    if prompt.schema is None:
        from openai import pydantic_function_tool  # the public way to the schema that strict mode needs

        prompt = replace(prompt, schema=pydantic_function_tool(shape)["function"]["parameters"])
    valid = []
    for reply in chat.ask(prompt, count):
        try:
            valid.append(shape.model_validate(_first_object(reply)))
        except (json.JSONDecodeError, RecursionError):
            chat.drop(prompt.stage, "not JSON")
        except ValueError:
            chat.drop(prompt.stage, "invalid")
    return valid


def without_thoughts(reply: str) -> str:
    return reply.rpartition("</think>")[2]


def _first_object(reply: str) -> Any:
    """Models put thoughts, code fences and remarks around their JSON."""
    answer = without_thoughts(reply)
    decoder = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)
    return decoder.raw_decode(answer, max(answer.find("{"), 0))[0]


def _finite(text: str) -> float:
    if not isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number
