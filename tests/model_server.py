"""A loopback stand-in for an OpenAI-compatible service, with scripted replies.

    with ModelServer({"topic": "finance"}, "not JSON", failure(500)) as server:
        chat = connect(server.settings())
        ...
        assert "Budget" in server.requests[0].text

Each step answers one request, and the last step answers all that follow. A step is:

- a string, or a dict that is sent as JSON text: the content of every choice;
- a `Choice`, for a refused or cut-off reply;
- a list of those: exactly these choices, whatever `n` was asked for;
- a `Response`, such as `failure(401)`, sent as it is;
- a function from the `Request` to any of these.
"""

import base64
import io
import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

from sheetdesigner.models import ModelSettings

PROMPT_TOKENS = 100  # for each request
REPLY_TOKENS = 10  # for each choice


@dataclass
class Choice:
    content: str | None = None
    finish_reason: str = "stop"
    refusal: str | None = None


@dataclass
class Response:
    status: int
    body: dict | str
    headers: dict = field(default_factory=dict)


def failure(status, message="failed", **details):
    """An error in OpenAI's form. Its header keeps the client's retries short."""
    return Response(status, {"error": {"message": message, **details}}, {"retry-after-ms": "1"})


@dataclass
class Request:
    path: str
    headers: dict  # names in lower case
    body: dict

    @property
    def text(self):
        """The instructions and every text part."""
        return "\n".join(part["text"] for part in self._parts("text"))

    @property
    def images(self):
        addresses = (part["image_url"]["url"] for part in self._parts("image_url"))
        return [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in addresses]

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")

    def _parts(self, kind):
        for message in self.body["messages"]:
            content = message["content"]
            parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
            yield from (part for part in parts if part["type"] == kind)


class ModelServer(ThreadingHTTPServer):
    def __init__(self, *script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self._script, self._lock = script, threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def settings(self, **changes):
        return ModelSettings(**{"name": "stand-in", "base_url": self.url, **changes})

    def answer(self, request):
        with self._lock:
            step = self._script[min(len(self.requests), len(self._script) - 1)]
            self.requests.append(request)
        step = step(request) if callable(step) else step
        if isinstance(step, Response):
            return step
        replies = step if isinstance(step, list) else [step] * request.body.get("n", 1)
        choices = [_choice(index, reply) for index, reply in enumerate(replies)]
        usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": REPLY_TOKENS * len(choices)}
        return Response(200, {"object": "chat.completion", "choices": choices, "usage": usage})


def _choice(index, reply):
    if not isinstance(reply, Choice):
        reply = Choice(reply if isinstance(reply, str) else json.dumps(reply))
    message = {"role": "assistant", "content": reply.content, "refusal": reply.refusal}
    return {"index": index, "message": message, "finish_reason": reply.finish_reason}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.answer(Request(self.path, headers, body))
        plain = isinstance(response.body, str)
        data = (response.body if plain else json.dumps(response.body)).encode()
        described = {
            "content-type": "text/html" if plain else "application/json",
            "content-length": len(data),
        }
        with suppress(ConnectionError):  # the client may have stopped waiting
            self.send_response(response.status)
            for name, value in (described | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
