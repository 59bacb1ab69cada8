"""Counts the cells whose text and fill agree with LibreOffice's, on the first sheet of each workbook.

python -m benchmarks.render_agreement WORKBOOK...
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from sheetdesigner import render
from sheetdesigner.sheet.measure.ruler import digit_width
from sheetdesigner.xlsx.opening import open_workbook
from tests.render.office import differences, shown_by_office


def drawings_if_comparable(path: Path) -> int | None:
    """LibreOffice's page starts at the first used cell and skips hidden lines, so others do not line up."""
    book = open_workbook(path.read_bytes(), digit_width)
    sheet = book.sheets.get(book.tabs[0])
    if not sheet or sheet.hidden or any((track.sizes[1:] == 0).any() for track in sheet.grid):
        return None
    rows, columns = sheet.cells.row[sheet.cells.filled], sheet.cells.column[sheet.cells.filled]
    return len(sheet.drawings) if 1 in rows and 1 in columns else None


def main() -> None:
    drawings = {path: drawings_if_comparable(path) for path in map(Path, sys.argv[1:])}
    chosen = {path: count for path, count in drawings.items() if count is not None}
    total: Counter[str] = Counter()
    with TemporaryDirectory() as folder:
        for (path, count), tables in zip(
            chosen.items(), shown_by_office(list(chosen), Path(folder)), strict=True
        ):
            counts, found = differences(render(path), tables[0], count)
            total += counts + Counter(f"{kind}s that differ" for kind, *_ in found)
            total.update({"sheets": 1, "sheets with no difference": not found})
            if found:
                print(path.name, len(found), *(str(each)[:110] for each in found[:2]))
    print(dict(total))


if __name__ == "__main__":
    main()
