"""Reads what a service sends back. The openai package checks nothing in it, and services differ."""

from __future__ import annotations

import re

from pydantic import BaseModel, Field

from .backend import CUT_OFF, TOO_LONG, Call, Reply

REFUSED = "refused"

_FAULTS: dict[str | None, str] = {"length": CUT_OFF, "content_filter": REFUSED}
_PROMPT_FAULTS = {
    TOO_LONG: r"context.(length|size|window)|maximum model length|(prompt|input) is too long",
    REFUSED: r"content.(filter|policy|management)|invalid_prompt",
}


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None

    def reply(self) -> Reply:
        if self.message.refusal:
            return Reply(self.message.refusal, REFUSED)
        return Reply(self.message.content or "", _FAULTS.get(self.finish_reason))


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def read_call(body: str, most: int) -> Call:
    """Raises pydantic's ValidationError if the body is not a chat completion."""
    completion = _Completion.model_validate_json(body)
    usage = completion.usage or _Usage()
    replies = [choice.reply() for choice in completion.choices[:most]]
    return Call(replies, usage.prompt_tokens or 0, usage.completion_tokens or 0)


def prompt_fault(complaint: str) -> str:
    """Returns the fault, if a rejection concerns this one prompt, so that others may still succeed."""
    named = (fault for fault, words in _PROMPT_FAULTS.items() if re.search(words, complaint, re.IGNORECASE))
    return next(named, "")
