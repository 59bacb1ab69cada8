"""`sheetdesigner mcp [FOLDER...]`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import UsageError
from .assistant import SKILL
from .assistant.folders import Folders


def command(
    folders: Annotated[
        list[Path] | None,
        Argument(
            metavar="[FOLDER...]", readable=False, help="All that it may touch; the current one if none."
        ),
    ] = None,
    skill: Annotated[bool, Option("--skill", help="Print the skill file that teaches the tools.")] = False,
) -> None:
    """Serve read, design, check, review and render to an assistant, by MCP on standard input and output."""
    if skill:
        print(SKILL.read_text("utf-8"), end="")
        return
    allowed = Folders(folders or [Path.cwd()])
    if not find_spec("mcp"):
        raise UsageError('this command needs the extra `mcp`; in the checkout, run pip install ".[mcp]"')
    from .assistant.server import create_server

    create_server(allowed).run("stdio")
