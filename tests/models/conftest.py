from contextlib import ExitStack

import pytest
from model_server import ModelServer

from sheetdesigner.models import connect


@pytest.fixture(autouse=True)
def no_ambient_service(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def serve():
    """Starts a server with a script, and gives a chat connected to it and the requests that it gets."""
    with ExitStack() as stack:

        def start(*script, **settings):
            server = stack.enter_context(ModelServer(*script))
            return connect(server.settings(**settings)), server.requests

        yield start
