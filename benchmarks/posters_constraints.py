"""Counts how often the search meets constraints that are derived from the built-in examples.

python -m benchmarks.posters_constraints
"""

from itertools import product

from sheetdesigner.core.errors import InputError
from tests.poster.test_constraints import LAYOUTS, TASKS, check_task

SHARES = (0.1, 0.3, 0.5, 1)  # of a layout's true relations; the papers give 0.1

for task in TASKS:
    refused = 0
    for seed, (layout, share) in enumerate(product(LAYOUTS, SHARES)):
        try:
            check_task(task, layout, seed, share)  # a broken constraint fails an assertion
        except InputError:
            refused += 1
    print(f"{task}: {seed + 1 - refused} of {seed + 1} solved")
