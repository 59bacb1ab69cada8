"""The server's cost over the library's, a correction in the pane, and 200 mixed requests from 8 clients.

python -m benchmarks.server_load [WORKBOOKS_TO_CORRECT...]
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from sheetdesigner import design
from tests.books import SAMPLES
from tests.server.kit import BUDGET, Server, long_table, serving

CLIENTS, ROUNDS, REQUESTS = 8, 5, 40


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def megabytes(server: Server) -> int:
    processes = [server.process, *server.process.children()]
    return int(sum(each.memory_info().rss for each in processes) / 2**20)


def compare_with_library(server: Server, inputs: dict[str, bytes]) -> None:
    for name, data in inputs.items():
        calls = [partial(design, data), *(partial(server.post, route, data) for route in ("design", "plan"))]
        library, designed, planned = map(
            median, zip(*([*map(seconds, calls)] for _ in range(5)), strict=True)
        )
        print(f"{name}: {library:.2f} s, design {designed / library:.2f}x, plan {planned / library:.2f}x")


def correct_in_the_pane(server: Server, inputs: dict[str, bytes]) -> None:
    """The pane adds the correction to its recipe, and then asks for a new plan with its pictures."""

    def correct(data: bytes, sheet: str, cells: str) -> None:
        correction = json.dumps({"sheet": sheet, "cells": cells, "key": "data"})
        recipe = server.post("recipe", data, correction=correction).raise_for_status().json()["toml"]
        server.post("plan", data, recipe=recipe).raise_for_status()

    times = {}
    for name, data in inputs.items():
        sheets = design(data).report.sheets
        table = next((sheet.name, each.source) for sheet in sheets for each in sheet.components if each.table)
        times[name] = median(seconds(partial(correct, data, *table)) for _ in range(3))
    print(f"a correction: median {median(times.values()):.2f} s, slowest {max(times.values()):.2f} s")


def beside_a_large_one(server: Server, small: bytes, large: bytes) -> None:
    ask = partial(server.post, "design", small)
    alone, beside = median(seconds(ask) for _ in range(9)), []
    with ThreadPoolExecutor() as other:
        pending = other.submit(server.post, "design", large)
        while not pending.done():
            beside.append(seconds(ask))
    print(f"small beside large: {median(beside) / alone:.2f}x its time alone, {len(beside)} answered")


def mixed_load(server: Server) -> None:
    good = [partial(server.post, route, path) for route in ("design", "plan") for path in SAMPLES]
    good += [partial(server.post, "score", long_table(5000)), partial(server.post, "preview", BUDGET)]
    junk = b"", b"a,b\n", BUDGET.read_bytes()[:3000], bytes(5 * 2**20), bytes(21 * 2**20)
    wrong: list[dict[str, Any]] = [{"theme": "neon"}, {"model": "m"}, {"headers": {"Origin": "null"}}]
    bad = [partial(server.post, "design", data) for data in junk]
    bad += [partial(server.post, "design", BUDGET, **each) for each in wrong]
    requests = [(good + bad)[n * 7 % len(good + bad)] for n in range(REQUESTS)]
    statuses: Counter[int] = Counter()
    memory = []
    with ThreadPoolExecutor(CLIENTS) as clients:
        for _ in range(ROUNDS):
            statuses.update(clients.map(lambda request: request().status_code, requests))
            memory.append(megabytes(server))
    print(f"statuses {dict(sorted(statuses.items()))}; MB in all processes after each {REQUESTS}: {memory}")


def main() -> None:
    inputs = {"budget sample": BUDGET.read_bytes(), "60,000 cells": long_table(20_000)}
    inputs["900,000 cells"] = large = long_table(300_000)
    with TemporaryDirectory() as home, serving(home, "--size-limit", "20") as server:
        mixed_load(server)
        beside_a_large_one(server, BUDGET.read_bytes(), large)
        compare_with_library(server, inputs)
        correct_in_the_pane(server, {path: Path(path).read_bytes() for path in sys.argv[1:]} or inputs)


if __name__ == "__main__":
    main()
