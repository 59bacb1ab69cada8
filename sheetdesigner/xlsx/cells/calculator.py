"""A program that calculates a workbook with IronCalc. `calculation.py` runs it and reads its answer.

It has a process of its own because the library cannot be interrupted, and a long chain of formulas
overflows its stack. It imports nothing of SheetDesigner's, so that it starts at once.

Its arguments are the workbook's path, the seconds that it may live, and its lifeline: a pipe
that closes when the caller ends. It reads {sheet: [[row, column], ...]} as JSON from its standard input, and
answers {sheet: [result, ...]} on its standard output. A result is a number, a text or a boolean.
An error is its text within a list, because it may come from a gap in the library and not from the workbook.
"""

import faulthandler
import json
import os
import sys
import threading
from contextlib import suppress

import ironcalc

MEMORY_BYTES = 2**30
_STACK_BYTES = 255 * 2**20  # The library recurses once for each link in a chain. Windows allows no more.


def _result(model: ironcalc.Model, sheet: int, row: int, column: int) -> object:
    is_error = model.get_cell_type(sheet, row, column) == ironcalc.CellType.ErrorValue
    value = model.get_cell_value(sheet, row, column)
    return [value] if is_error else value


def _answer() -> None:
    wanted, output = json.load(sys.stdin), os.dup(1)
    os.dup2(2, 1)  # What the library prints must not get into the answer.
    model = ironcalc.load_from_xlsx(sys.argv[1])
    model.evaluate()
    numbers = {sheet["name"]: number for number, sheet in enumerate(model.get_worksheets_properties())}
    results = {name: [_result(model, numbers[name], *cell) for cell in wanted[name]] for name in wanted}
    with os.fdopen(output, "w") as answer:
        answer.write(json.dumps(results))


def _end_with_the_caller(lifeline: int) -> None:
    """The library holds the interpreter's lock while it works, so the signal's handler is C's `_exit`."""
    import ctypes
    import fcntl
    import signal

    libc = ctypes.CDLL(None)
    libc.signal(signal.SIGIO, libc._exit)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    with suppress(BlockingIOError):
        os.read(lifeline, 1)  # It returns only if the caller has ended already.
        os._exit(1)


if __name__ == "__main__":
    faulthandler.dump_traceback_later(float(sys.argv[2]), exit=True)
    with suppress(ImportError, OSError):  # Windows has no such signal, and is left with the time limit.
        _end_with_the_caller(int(sys.argv[3]))
    with suppress(ImportError, ValueError, OSError):  # Only Linux enforces a limit on memory.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_answer).start()
