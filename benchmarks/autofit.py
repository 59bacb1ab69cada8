"""The peer: LibreOffice loads each workbook, fits all columns and rows, and saves it. peers.py runs this."""

import sys
import time
from pathlib import Path

import uno  # noqa: F401 - it provides the com package
from com.sun.star.beans import PropertyValue
from office_bridge import office_desktop


def fit(desktop, source, target):
    book = desktop.loadComponentFromURL(source.as_uri(), "_blank", 0, (PropertyValue("Hidden", 0, True, 0),))
    for sheet in book.Sheets:
        (used := sheet.createCursor()).gotoEndOfUsedArea(True)
        used.Columns.OptimalWidth = True
        used.Rows.OptimalHeight = True
    book.storeToURL(target.as_uri(), (PropertyValue("FilterName", 0, "Calc MS Excel 2007 XML", 0),))
    book.close(True)


def main(folder, files):
    with office_desktop() as desktop:
        started = time.perf_counter()
        for file in files:
            fit(desktop, file.resolve(), folder.resolve() / f"{file.stem}.xlsx")
        print(time.perf_counter() - started)  # without LibreOffice's start-up


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
