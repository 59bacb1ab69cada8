"""The command line. Each command is a module with a `command` function, imported only when called."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module

import typer

from ..core.errors import SheetDesignerError, UsageError

COMMANDS = ("score", "batch", "serve", "addin", "poster")


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    named = arguments[:1] if arguments and arguments[0] in COMMANDS else []
    # No sheet needs matrix products, and a pool of threads for them takes a tenth of a small job to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows console may lack a sheet name's letters
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command()(import_module(f".{named[0] if named else 'design'}", __name__).command)
    try:
        app(arguments[len(named) :], prog_name=" ".join(["sheetdesigner", *named]))
    except SheetDesignerError as error:
        print("sheetdesigner:", *str(error).split(), file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
