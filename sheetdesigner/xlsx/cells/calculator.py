"""The one wrapper of IronCalc, and a program that calculates a whole workbook with it.

`calculation.py` runs the program and reads its answer. It has a process of its own because the library cannot
be interrupted, and a long chain of formulas overflows its stack. This module imports nothing of
SheetDesigner's, so that the program starts at once.

Its arguments are the workbook's path, the seconds that it may live, and its lifeline: a pipe
that closes when the caller ends. It reads {sheet: [[row, column], ...]} as JSON from its standard input, and
answers {sheet: [result, ...]} on its standard output.
"""

import faulthandler
import json
import os
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

import ironcalc

MEMORY_BYTES = 2**30
_TRIAL_SHEET = "Trial"
_STACK_BYTES = 255 * 2**20  # The library recurses once for each link in a chain. Windows allows no more.


# An error is its text within a list, because it may come from a gap in the library and not from the workbook.
Result = float | str | bool | list[str] | None


class Calculator:
    """A workbook in the library: the one at `path`, or else one with a single empty sheet."""

    def __init__(self, path: str | None = None) -> None:
        self._model = ironcalc.load_from_xlsx(path) if path else ironcalc.create("new", "en", "UTC", "en")
        self._numbers = {
            sheet["name"]: number for number, sheet in enumerate(self._model.get_worksheets_properties())
        }

    def put(self, sheet: str, row: int, column: int, value: Result) -> None:
        if isinstance(value, str):
            self._model.update_cell_with_text(self.sheet_number(sheet), row, column, value)
        elif isinstance(value, float):
            self._model.update_cell_with_number(self.sheet_number(sheet), row, column, value)
        else:
            typed = value[0] if isinstance(value, list) else str(value).upper()
            self._model.set_user_input(self.sheet_number(sheet), row, column, typed)

    def results(self, wanted: Mapping[str, Sequence[Sequence[int]]]) -> dict[str, list[Result]]:
        """Calculates, and returns what the cells at these rows and columns of each sheet hold."""
        self._model.evaluate()
        return {
            name: [self._result(self.sheet_number(name), *cell) for cell in wanted[name]] for name in wanted
        }

    def try_out(self, formulas: Mapping[tuple[int, int], str]) -> list[Result]:
        """Returns the result of each formula at its row and column of an otherwise empty sheet."""
        number = self.sheet_number(_TRIAL_SHEET)
        try:
            for cell, formula in formulas.items():
                self._model.update_cell_with_formula(number, *cell, "=" + formula)
            return self.results({_TRIAL_SHEET: list(formulas)})[_TRIAL_SHEET]
        except ironcalc.WorkbookError:
            return [["#ERROR!"]] * len(formulas)
        finally:
            for cell in formulas:
                self._model.clear_cell_contents(number, *cell)

    def sheet_number(self, sheet: str) -> int:
        """Returns the sheet's place among the tabs, and adds the sheet if it is new."""
        if sheet not in self._numbers:
            self._numbers[sheet] = len(self._numbers)
            self._model.add_sheet(sheet)
        return self._numbers[sheet]

    def _result(self, sheet: int, row: int, column: int) -> Result:
        value: Result = self._model.get_cell_value(sheet, row, column)
        is_error = self._model.get_cell_type(sheet, row, column) == ironcalc.CellType.ErrorValue
        return [str(value)] if is_error else value


def _answer() -> None:
    wanted, output = json.load(sys.stdin), os.dup(1)
    os.dup2(2, 1)  # What the library prints must not get into the answer.
    results = Calculator(sys.argv[1]).results(wanted)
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
