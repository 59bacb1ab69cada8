"""The back end for any OpenAI-compatible service."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore, Lock
from weakref import finalize

import openai
from pydantic import ValidationError

from ..core.errors import ModelError
from ..text.plain import one_line
from .backend import TIMED_OUT, TOO_LONG, Call
from .prompt import Prompt
from .request import REPLY_LIMITS, Request, build_request
from .response import prompt_fault, read_call
from .settings import OPENAI_URL, ModelSettings

CONNECT_SECONDS = 10
SHORTEST_SECRET = 8  # a shorter key is a placeholder, such as "EMPTY", that ordinary words may contain

_REJECTIONS = (400, 413, 415, 422, 500, 501)  # llama.cpp reports a feature that it lacks with 500

_LONGEST_QUOTE = 200


class Service:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings, self._url = settings, settings.url
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not self._key and self._url == OPENAI_URL:
            raise ModelError(f"{settings.name} needs a key; set OPENAI_API_KEY, or give a server's base URL")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("OPENAI_API_KEY holds characters that no key has; copy the key again")
        self.unsupported: frozenset[str] = frozenset()
        self._has_answered = False
        self._lock, self._slots = Lock(), BoundedSemaphore(settings.concurrency)
        self._client = openai.OpenAI(
            api_key=self._key or "unused",  # the client insists on one; `_send` leaves it out
            base_url=self._url,
            timeout=openai.Timeout(settings.timeout, connect=min(settings.timeout, CONNECT_SECONDS)),
            max_retries=settings.retries,
            # Data goes where `destination` says: not after a redirect, nor from loopback to a proxy.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not settings.on_loopback),
        )
        finalize(self, self._client.close)

    def complete(self, prompt: Prompt, count: int) -> Iterator[Call]:
        """One call with `n` pays for the prompt once. Without it, single calls run side by side."""
        done = 0
        if count > 1 and "n" not in self.unsupported:
            call = self._call(prompt, count, 0)
            if (done := len(call.replies)) < count:
                self._learn({"n"})
            yield call
        with ThreadPoolExecutor(self._settings.concurrency) as pool:
            yield from pool.map(lambda number: self._call(prompt, 1, number), range(done, count))

    def _call(self, prompt: Prompt, count: int, number: int) -> Call:
        """Sends again without each feature that the service rejects, and remembers what then worked."""
        without = set(self.unsupported)
        while True:
            request = build_request(prompt, self._settings, count, self._settings.seed + number, without)
            wanted = request.body.get("n", 1)
            try:
                call = read_call(self._send(request), wanted)
            except openai.APIStatusError as error:
                complaint = str(error.body) if error.status_code in _REJECTIONS else ""
                feature, fault = request.blamed_by(complaint), prompt_fault(complaint)
                # Servers count the limit on the reply against their context, and need not name it.
                is_too_much = fault == TOO_LONG or (not (feature or fault) and self._counts_tokens(complaint))
                if is_too_much and REPLY_LIMITS & request.features:
                    without |= REPLY_LIMITS
                    continue
                if wanted > 1 and error.status_code in (400, 422) and not (feature or fault):
                    feature = "n"  # servers word this one in too many ways to list
                if feature and not fault:
                    without.add(feature)
                    continue
                if fault:
                    return Call.failed(fault, wanted)
                fault, message = "service error" if error.status_code >= 500 else "", self._explain(error)
            except openai.APITimeoutError:
                fault, message = TIMED_OUT, f"gave no answer in {self._settings.timeout:g} s; allow more time"
            except openai.APIConnectionError as error:
                cause = self._quote(error.__cause__ or error)
                fault, message = "", f"cannot be reached ({cause}); check the base URL and the server"
            except ValidationError:
                fault, message = "malformed", "does not answer like an OpenAI service; check the base URL"
            else:
                self._has_answered = True
                self._learn(without)
                return call
            # A mishap at a working service costs one reply. At one that never answered, it hides a fault.
            if fault and self._has_answered:
                return Call.failed(fault, wanted)
            raise ModelError(f"{self._url} {message}")  # outside `except`: a cause might quote the key

    def _counts_tokens(self, complaint: str) -> bool:
        return bool(re.search(rf"tokens\b|\b{self._settings.max_tokens}\b", complaint, re.IGNORECASE))

    def _send(self, request: Request) -> str:
        headers = {} if self._key else {"Authorization": openai.omit}
        with self._slots:
            text = self._client.chat.completions.with_raw_response.create(
                **request.body, extra_headers=headers
            ).text
        return self._redact(text) if len(self._key) >= SHORTEST_SECRET else text

    def _learn(self, unsupported: set[str]) -> None:
        with self._lock:
            self.unsupported |= unsupported

    def _explain(self, error: openai.APIStatusError) -> str:
        name, status = self._settings.name, error.status_code
        detail = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = f"({status}: {self._quote(detail)})" if detail else f"({status})"
        match status:
            case 401:  # never quoted: services echo part of the key here
                return "rejected the key; check OPENAI_API_KEY" if self._key else "needs OPENAI_API_KEY"
            case 403:
                return f"denies access to {name} {said}; check OPENAI_API_KEY and its rights"
            case 404:
                return f"does not know the model {name} {said}; check the name and the base URL"
            case 429:
                return f"is at its rate limit or quota {said}; try later or check the account"
            case _ if status < 400:
                return f"redirects elsewhere ({status}); give the final address as the base URL"
            case _ if status < 500:
                return f"rejected the request for {name} {said}; check the model's name and settings"
        return f"failed to run {name} {said}; check the name and the server's log"

    def _quote(self, detail: object) -> str:
        return one_line(self._redact(str(detail)), _LONGEST_QUOTE)

    def _redact(self, text: str) -> str:
        edge = r"\b" if len(self._key) < SHORTEST_SECRET else ""
        return re.sub(edge + re.escape(self._key) + edge, "[key]", text) if self._key else text
