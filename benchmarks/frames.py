"""Times `design_report` beside `DataFrame.to_excel`, both writing a file: python -m benchmarks.frames"""

import tempfile
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np
import pandas as pd

from sheetdesigner import design_report

RUNS = {20: 9, 100_000: 3}  # by rows


def orders(rows):
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "Order id": np.arange(rows),
            "Day": pd.Timestamp("2026-01-01") + pd.to_timedelta(random.integers(0, 365, rows), "D"),
            "Customer": [f"Customer {n}" for n in random.integers(0, 5000, rows)],
            "Region": random.choice(["North", "South", "East", "West"], rows),
            "Units": random.integers(1, 500, rows),
            "Revenue": random.random(rows) * 10_000,
        }
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out.xlsx")
        for rows, runs in RUNS.items():
            frame = orders(rows)
            calls = {
                "to_excel": partial(frame.to_excel, path, index=False, engine="xlsxwriter"),
                "design_report": partial(design_report, "Orders", frame, path),
            }
            for name, call in calls.items():
                seconds = min(repeat(call, number=1, repeat=runs))
                print(f"{rows:>7,} rows  {name:<14}{seconds:8.3f} s, best of {runs}")


if __name__ == "__main__":
    main()
