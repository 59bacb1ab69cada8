"""One small chat interface and its back ends. Their libraries load only when a model is connected."""

from __future__ import annotations

from .metered import MeteredChat
from .prompt import Prompt
from .settings import ModelSettings
from .structured import ask_for

__all__ = ["MeteredChat", "ModelSettings", "Prompt", "ask_for", "connect"]


def connect(settings: ModelSettings) -> MeteredChat:
    """Returns a chat with its own counts. Nothing is sent before the first `ask`."""
    if settings.in_process:
        from .local import LocalModel

        return MeteredChat(LocalModel(settings), settings)
    from .service import Service

    return MeteredChat(Service(settings), settings)
