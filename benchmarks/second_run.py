"""Designs each workbook twice, and lists what the second run would still change.

python -m benchmarks.second_run FOLDER... [--every N] [--restyle]
"""

import argparse
from pathlib import Path

from sheetdesigner import InputError, check, design


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth workbook")
    parser.add_argument("--restyle", action="store_true")
    given = parser.parse_args()
    files = [file for folder in given.folders for file in sorted(folder.glob("*.xls[xm]"))][:: given.every]
    designed = changed = 0
    for file in files:
        try:
            findings = check(design(file, restyle=given.restyle).workbook, restyle=given.restyle)
        except InputError:
            continue
        designed, changed = designed + 1, changed + bool(findings)
        for finding in findings[:1]:
            print(f"{file}: {finding.sheet}!{finding.range or ''}: {finding.problem}")
    print(f"A second run changes {changed} of {designed} workbooks.")


if __name__ == "__main__":
    main()
