"""The command line. Each command is a module with a `command` function, imported only when called."""

from __future__ import annotations

import io
import signal
import sys
from importlib import import_module
from typing import NoReturn

import typer

from ..core.errors import SheetDesignerError, UsageError, own_fault
from ..core.process import tune_process
from .words import complain

COMMANDS = (
    "design",
    "check",
    "read",
    "review",
    "score",
    "render",
    "batch",
    "serve",
    "addin",
    "mcp",
    "poster",
)
_BY_A_SIGNAL = 128  # The status after a signal is this and its number.
_INTERRUPTED = _BY_A_SIGNAL + signal.SIGINT  # Typer gives Ctrl-C this status.


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments == ["--version"]:
        print("sheetdesigner", import_module("..", __name__).__version__)
        return
    named = arguments[:1] if arguments and arguments[0] in COMMANDS else []
    tune_process()
    signals = _interrupt_on_signals()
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
        _stop("interrupted; no file is half written", _BY_A_SIGNAL + signals[-1])
    except Exception as error:
        _stop(own_fault(error), 1)


def _interrupt_on_signals() -> list[int]:
    """Has `kill` and a closed terminal stop the command as Ctrl-C does, so that it cleans up after itself.

    The list that it returns ends with the signal that came.
    """
    received: list[int] = [signal.SIGINT]

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, interrupt)
    return received


def _stop(message: str, status: int) -> NoReturn:
    complain(message)
    sys.exit(status)
