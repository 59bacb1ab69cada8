"""Times SheetDesigner beside its peers, in one run.

It needs wolfxl, LibreOffice with its `uno` module, and Linux or macOS.

python -m benchmarks.speed [--folder REAL_WORKBOOKS] [--only large|hard|commands|growth|typical|batch]...
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pandas as pd

import sheetdesigner

from .peers import autofit
from .shapes import (
    SIZES,
    UNUSUAL_SPELLINGS,
    in_unusual_xml,
    long_table,
    many_formulas,
    many_messy_sheets,
    write_shape,
)

SAMPLES = Path(__file__).parents[1] / "samples"
PAIRS = 9
PRODUCT = [sys.executable, "-m", "sheetdesigner"]
WOLFXL = [sys.executable, Path(__file__).with_name("wolfxl_fit.py")]
OPENPYXL = [
    sys.executable,
    "-c",
    "import openpyxl, sys; openpyxl.load_workbook(sys.argv[1]).save(sys.argv[2])",
]
# A process inherits its parent's peak memory as its own, so a small one in between starts it.
LAUNCHER = """
import os, subprocess, sys, time
started = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(status, time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def process(*command, repeats=1, may_fail=False):
    """The seconds and peak megabytes of the fastest run of a whole process, or None if it fails.

    `check` and `review` may fail, as their status says that they found something.
    """
    printed = (subprocess.check_output([sys.executable, "-c", LAUNCHER, *command]) for _ in range(repeats))
    runs = [tuple(map(float, line.split())) for line in printed]
    return None if any(status for status, *_ in runs) and not may_fail else min(runs)[1:]


def seconds(call, *arguments):
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def large(work, _):
    """A million cells, beside each peer."""
    source, output = write_shape(long_table, SIZES[long_table], work), work / "out.xlsx"
    # The machine's speed drifts, so the nearest peer is timed in turns with the product.
    pairs = [[process(*tool, source, output) for tool in (PRODUCT, WOLFXL)] for _ in range(PAIRS)]
    our_seconds, our_megabytes = map(median, zip(*(own for own, _ in pairs), strict=True))
    print(f"100,000 rows, median of {PAIRS}: {our_seconds:.2f} s and {our_megabytes:.0f} MB")
    ratios = [peer[0] / own[0] for own, peer in pairs]
    larger = median(peer[1] for _, peer in pairs) / our_megabytes
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"  wolfxl takes {median(ratios):.2f} x as long ({spread}) and {larger:.2f} x the memory")
    taken, megabytes = process(*OPENPYXL, source, output)
    slower, larger = taken / our_seconds, megabytes / our_megabytes
    print(f"  openpyxl takes {slower:.2f} x as long and {larger:.2f} x the memory")
    office = autofit([source], work / "office")
    print(f"  LibreOffice AutoFit, without its start-up, takes {office / our_seconds:.1f} x as long")


def hard(work, _):
    """The inputs that cost the most, as multiples of the time for a million plain cells."""
    plain = write_shape(long_table, SIZES[long_table], work)
    usual, _ = process(*PRODUCT, plain, work / "out.xlsx", repeats=2)
    for name, source in {
        **{f"A million cells {each}": in_unusual_xml(plain, each) for each in UNUSUAL_SPELLINGS},
        "A million formulas": write_shape(many_formulas, SIZES[many_formulas], work),
        "500 small messy sheets": write_shape(many_messy_sheets, SIZES[many_messy_sheets], work),
    }.items():
        taken, megabytes = process(*PRODUCT, source, work / "out.xlsx")
        print(f"{name}: {taken:.1f} s and {megabytes:.0f} MB, {taken / usual:.1f} x a million plain cells")


def commands(work, _):
    """The other commands, on a sample and on a million cells."""
    output, recipe = work / "out.xlsx", work / "recipe.toml"
    for source in (SAMPLES / "budget.xlsx", write_shape(long_table, SIZES[long_table], work)):
        recipe.write_bytes(subprocess.check_output([*PRODUCT, "read", source]))
        calls = {
            "design": [source, output],
            "--recipe": [source, output, "--recipe", recipe],
            "read": ["read", source],
            "review": ["review", source],
            "check": ["check", source],
            "render": ["render", source, work / "out.png"],
            "--preview": [source, output, "--preview", work / "out.html"],
        }
        times = {
            name: process(*PRODUCT, *call, repeats=2, may_fail=name in ("check", "review"))
            for name, call in calls.items()
        }
        print(f"{source.name}:", ", ".join(f"{name} {taken:.2f} s" for name, (taken, _) in times.items()))


def growth(work, _):
    """How the time grows with ten times the size, for each shape of workbook."""
    rows = []
    for shape, size in SIZES.items():
        small, big = (write_shape(shape, each, work) for each in (size // 10, size))
        design = [min(seconds(sheetdesigner.design, path) for _ in range(2)) for path in (small, big)]
        rows.append(
            {
                "shape": f"{shape.__name__} {size:,}",
                "design, s": design[1],
                "x a tenth": design[1] / design[0],
                "score / design": seconds(sheetdesigner.score, big) / design[1],
                "preview / design": seconds(sheetdesigner.design(big).preview) / design[1],
                "openpyxl / command": process(*OPENPYXL, big, work / "o.xlsx")[0]
                / process(*PRODUCT, big, work / "o.xlsx")[0],
            }
        )
    print(pd.DataFrame(rows).round(2).to_string(index=False))


def typical(work, folder):
    """Ordinary workbooks, each in a process of its own."""
    files = sorted(folder.glob("*.xlsx"))[::3]
    pairs = [
        [process(*tool, file, work / "out.xlsx", repeats=2) for tool in (PRODUCT, OPENPYXL)] for file in files
    ]
    ours = [own[0] for own, _ in pairs]
    ratio = median(own[0] / other[0] for own, other in pairs if other)
    print(f"{len(files)} workbooks, whole process: median {median(ours):.2f} s, slowest {max(ours):.2f} s")
    print(f"  median {ratio:.2f} times an openpyxl load and save")


def batch(work, folder):
    ours, _ = process(*PRODUCT, "batch", folder, work / "batch")
    office = autofit(sorted(folder.glob("*.xls[xm]")), work / "office")
    print(f"The folder as a batch: {ours:.1f} s; LibreOffice AutoFit takes {office / ours:.1f} times as long")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (large, hard, commands, growth, typical, batch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=SAMPLES)
    parser.add_argument("--only", action="append", choices=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only or parts:
            parts[name](Path(scratch), arguments.folder)
