"""What is refused before a route sees it: other sites, other names for this machine, and large bodies."""

from __future__ import annotations

import re
from dataclasses import dataclass

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1)(:[0-9]{1,5})?")
_FORM_BYTES = 2**16  # what the form may add to its file


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    megabytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received = 0

        async def counted() -> Message:
            nonlocal received  # a chunked body states no length
            message = await receive()
            self._require_small(received := received + len(message.get("body", b"")))
            return message

        try:
            self._admit(Request(scope))
        except HTTPException as refusal:
            return await JSONResponse({"detail": refusal.detail}, refusal.status_code)(scope, receive, send)
        return await self.app(scope, counted, send)

    def _admit(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        if not _LOOPBACK.fullmatch(host):  # a site may point its own name at this machine
            raise HTTPException(403, "this server answers only to localhost and 127.0.0.1")
        own = f"{request.scope['scheme']}://{host}"
        if request.headers.get("origin", own) != own:
            raise HTTPException(403, "this server answers only its own page, not other sites")
        if request.method == "POST" and request.scope["query_string"]:
            raise HTTPException(422, "give options as form fields, not in the address")
        self._require_small(int(request.headers.get("content-length", 0)))

    def _require_small(self, size: int) -> None:
        if size > self.megabytes * 2**20 + _FORM_BYTES:
            raise HTTPException(413, f"the file is larger than the server's limit of {self.megabytes} MB")
