"""Replays the in-place operations in LibreOffice and compares the outcome with the written file.

python -m benchmarks.server_replay [--rearrange] WORKBOOK...
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from sheetdesigner import SheetDesignerError, design
from tests.server.office import differences, operations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--rearrange", action="store_true")
    arguments = parser.parse_args()
    tally: Counter[str] = Counter()
    cases = {}
    for file in arguments.files:
        try:
            result = design(original := file.read_bytes(), rearrange=arguments.rearrange)
        except SheetDesignerError:
            tally["refused by the engine"] += 1
            continue
        if (plan := operations(result)).sheets:
            cases[file.name] = original, result, plan
        else:
            reason = re.sub(r"^On .*?, | '.*'", "", plan.refusal or "")
            tally[f"new workbook only: {reason}" if reason else "nothing to change"] += 1
    with TemporaryDirectory() as folder:
        for name, found in differences(cases, Path(folder)):
            kind = "with moves" if any(plan.moves for plan in cases[name][1].plans) else "without moves"
            tally[f"{'different' if found else 'same'}, {kind}"] += 1
            if found:
                print(
                    f"{name}, {kind}: {len(found)} differences",
                    *(each[:400] for each in found[:4]),
                    sep="\n  ",
                )
    print(*(f"{count:4} {what}" for what, count in tally.most_common()), sep="\n")


if __name__ == "__main__":
    main()
