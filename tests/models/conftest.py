from contextlib import ExitStack

import pytest
from model_server import ModelServer

from sheetdesigner.models import connect


@pytest.fixture
def serve():
    """Starts a server with a script, and gives a chat connected to it and the requests that it gets."""
    with ExitStack() as stack:

        def start(*script, **settings):
            server = stack.enter_context(ModelServer(*script))
            return connect(server.settings(**settings)), server.requests

        yield start
