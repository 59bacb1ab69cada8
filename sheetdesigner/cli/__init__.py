"""The command line. Each command is a module with a `command` function, imported only when called."""

from __future__ import annotations

import io
import sys
from importlib import import_module
from typing import NoReturn

import typer

from ..core.errors import SheetDesignerError, UsageError
from ..core.process import tune_process
from .words import complain

COMMANDS = ("design", "check", "score", "render", "batch", "serve", "addin", "poster")
_INTERRUPTED = 130  # the status that Typer gives Ctrl-C


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments == ["--version"]:
        print("sheetdesigner", import_module("..", __name__).__version__)
        return
    named = arguments[:1] if arguments and arguments[0] in COMMANDS else []
    tune_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows console may lack a sheet name's letters
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    try:
        app.command()(import_module(f".{named[0] if named else 'design'}", __name__).command)
        app(arguments[len(named) :], prog_name=" ".join(["sheetdesigner", *named]))
    except SheetDesignerError as error:
        _stop(str(error), 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        _stop("there is not enough memory for this input; close other programs or split it", 1)
    except (KeyboardInterrupt, SystemExit) as stop:
        if getattr(stop, "code", _INTERRUPTED) != _INTERRUPTED:
            raise
        _stop("interrupted; no file is half written", _INTERRUPTED)


def _stop(message: str, status: int) -> NoReturn:
    complain(message)
    sys.exit(status)
