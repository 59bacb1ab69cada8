"""The command line. Each command is a module with a `command` function, imported only when called."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

import typer

from ..core.errors import SheetDesignerError, UsageError
from .words import complain

COMMANDS = ("design", "check", "score", "render", "batch", "serve", "addin", "poster")
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # a design leaves few cycles, and looking for them is slow
# Once glibc has seen a block of this size freed, it keeps the memory of smaller ones for the next array, and
# does not ask the system for it anew each time. The block itself is never touched, so it costs nothing.
_LARGEST_REUSED_BLOCK = 8 * 2**20
_INTERRUPTED = 130  # the status that Typer gives Ctrl-C


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments == ["--version"]:
        print("sheetdesigner", import_module("..", __name__).__version__)
        return
    named = arguments[:1] if arguments and arguments[0] in COMMANDS else []
    # No sheet needs matrix products, and a pool of threads for them takes a tenth of a small job to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    bytes(_LARGEST_REUSED_BLOCK)
    atexit.register(gc.freeze)  # The last search for cycles would only free what the system frees anyway.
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
