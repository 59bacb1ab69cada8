"""A program that calculates a workbook with IronCalc. `calculation.py` runs it and reads its answer.

It has a process of its own because the library cannot be interrupted, and a long chain of formulas
overflows its stack. It imports nothing of SheetDesigner's, so that it starts at once.

Its arguments are the paths of the workbook and of the answer. It reads {sheet: [[row, column], ...]} as JSON
from its standard input, and answers {sheet: [result, ...]}. A result is a number, a text or a boolean.
An error is given as null, because it may come from a gap in the library rather than from the workbook.
"""

import json
import sys
import threading
from contextlib import suppress

import ironcalc

MEMORY_BYTES = 2**30
_STACK_BYTES = 255 * 2**20  # The library recurses once for each link in a chain. Windows allows no more.


def _result(model: ironcalc.Model, sheet: int, row: int, column: int) -> object:
    is_error = model.get_cell_type(sheet, row, column) == ironcalc.CellType.ErrorValue
    return None if is_error else model.get_cell_value(sheet, row, column)


def _answer() -> None:
    wanted = json.load(sys.stdin)
    model = ironcalc.load_from_xlsx(sys.argv[1])
    model.evaluate()
    numbers = {sheet["name"]: number for number, sheet in enumerate(model.get_worksheets_properties())}
    results = {name: [_result(model, numbers[name], *cell) for cell in wanted[name]] for name in wanted}
    with open(sys.argv[2], "w") as answer:  # noqa: PTH123 (pathlib is slow to import)
        answer.write(json.dumps(results))


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # Only Linux enforces a limit on memory.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_answer).start()
