"""Listens on loopback until it is stopped."""

from __future__ import annotations

import socket
import ssl
from contextlib import suppress

import uvicorn

from sheetdesigner import SheetDesignerError

from .app import create_app
from .certificate import Certificate
from .settings import Settings


def serve(settings: Settings, port: int, certificate: Certificate | None) -> None:
    """Serves HTTPS, or plain HTTP if there is no certificate."""
    config = uvicorn.Config(
        create_app(settings),
        ssl_certfile=certificate.path if certificate else None,
        ssl_keyfile=certificate.key_path if certificate else None,
        proxy_headers=False,
        log_level="warning",
        timeout_graceful_shutdown=2,
    )
    try:
        config.load()
        listener = socket.create_server(("127.0.0.1", port))
    except ssl.SSLError as error:
        raise SheetDesignerError(f"{config.ssl_keyfile} is damaged; delete it to get a new one") from error
    except OSError as error:
        message = f"cannot listen on port {port}: {error.strerror}; choose another with --port"
        raise SheetDesignerError(message) from error
    address = f"{'https' if certificate else 'http'}://localhost:{listener.getsockname()[1]}"
    print(f"SheetDesigner is at {address}. Ctrl+C stops it.", flush=True)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
