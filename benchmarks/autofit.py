"""The peer: LibreOffice loads each workbook, fits all columns and rows, and saves it.

python3 benchmarks/autofit.py OUT_DIR FILE...     with a Python that has LibreOffice's `uno`
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def fit(desktop, source, target):
    book = desktop.loadComponentFromURL(source.as_uri(), "_blank", 0, (PropertyValue("Hidden", 0, True, 0),))
    for sheet in book.Sheets:
        (used := sheet.createCursor()).gotoEndOfUsedArea(True)
        used.Columns.OptimalWidth = True
        used.Rows.OptimalHeight = True
    book.storeToURL(target.as_uri(), (PropertyValue("FilterName", 0, "Calc MS Excel 2007 XML", 0),))
    book.close(True)


def main(folder, files):
    with tempfile.TemporaryDirectory() as profile:
        address = f"pipe,name={Path(profile).name};urp;"
        command = [
            "soffice",
            f"-env:UserInstallation={Path(profile).as_uri()}",
            "--headless",
            f"--accept={address}",
        ]
        office, local = subprocess.Popen(command), uno.getComponentContext()
        resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
        for _ in range(600):
            try:
                context = resolver.resolve(f"uno:{address}StarOffice.ComponentContext")
                break
            except NoConnectException:
                time.sleep(0.1)
        desktop = context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        started = time.perf_counter()
        try:
            for file in files:
                fit(desktop, file.resolve(), folder.resolve() / f"{file.stem}.xlsx")
            print(time.perf_counter() - started)  # without LibreOffice's start-up
        finally:
            desktop.terminate()
            office.wait()


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
