"""Offers the tools through the official SDK."""

from __future__ import annotations

import gc
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from threading import Lock
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from ...core.errors import SheetDesignerError, own_fault
from ...text.plain import printable
from . import SKILL
from .folders import Folders
from .tools import Tools

_ONE_AT_A_TIME = Lock()  # The SDK calls tools from threads, and matplotlib's settings belong to the process.


def create_server(folders: Folders) -> MCPServer[Any]:
    lesson = SKILL.read_text("utf-8").split("---\n", 2)[-1].strip()  # without the skill's front matter
    where = f"Paths are relative to {folders.real[0]}."
    server: MCPServer[Any] = MCPServer(
        "sheetdesigner",
        version=version("sheetdesigner"),
        instructions=f"{where}\n\n{lesson}",
        log_level="WARNING",
    )
    tools = Tools(folders)
    reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    writes = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
    for tool in (tools.read, tools.design, tools.check, tools.review, tools.render):
        hints = writes if tool.__name__ in ("design", "render") else reads
        server.add_tool(_guarded(tool), annotations=hints, structured_output=False)
    return server


def _guarded(tool: Callable[..., object]) -> Callable[..., object]:
    """The SDK passes on only the message of its own kind of error, and an assistant needs the cause."""

    @wraps(tool)
    def call(**arguments: object) -> object:
        with _ONE_AT_A_TIME:
            gc.collect(1)  # Cycles of references hold the last call's workbook.
            try:
                return tool(**arguments)
            except Exception as error:
                cause = str(error) if isinstance(error, SheetDesignerError) else own_fault(error)
                raise ToolError(printable(cause)) from error

    return call
