"""A real server in a process of its own, and small workbooks."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx2
import psutil

from ..books import make, parts, zipped

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
BUDGET = ROOT / "samples" / "budget.xlsx"


class Server(NamedTuple):
    url: str
    process: psutil.Process

    def post(self, route, data, name="book.xlsx", headers=None, **fields):
        data = data.read_bytes() if isinstance(data, Path) else data
        return self.request(
            "POST", f"/v1/{route}", files={"file": (name, data)}, data=fields, headers=headers
        )

    def request(self, method, path, **details):
        with httpx2.Client(base_url=self.url, trust_env=False, timeout=300, verify=False) as client:
            return client.request(method, path, **details)

    def stop(self):
        for each in [*self.process.children(), self.process]:
            each.kill()
        self.process.wait(10)


def environment(home):
    names = "HOME", "USERPROFILE", "XDG_CONFIG_HOME", "LOCALAPPDATA", "TMPDIR", "TEMP"
    return os.environ | dict.fromkeys(names, str(home))


@contextmanager
def serving(home, *options):
    command = [sys.executable, "-m", "sheetdesigner", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment(home)) as process:
        url = next(
            found[0] for line in process.stdout if (found := re.search(r"https?://localhost:\d+", line))
        )
        server = Server(url, psutil.Process(process.pid))
        try:
            yield server
        finally:
            if server.process.is_running():
                server.stop()


def workbook(fill, replacements=()):
    """`fill` gets an XlsxWriter workbook and its first sheet. `replacements` edit the XML."""
    contents = parts(make(fill))
    for old, new in replacements:
        contents = {name: part.replace(old, new) for name, part in contents.items()}
    return zipped(contents)


def table(sheet, top, left, rows=6, name="Item"):
    """Counted from 0, with a header and three columns."""
    sheet.write_row(top, left, [name, "Units sold", "Price"])
    for n in range(1, rows + 1):
        sheet.write_row(top + n, left, [f"{name} number {n}", n * 7 % 31, n + 0.5])


def long_table(rows):
    return workbook(lambda _, sheet: table(sheet, 4, 3, rows))


def mess(extra=lambda book, sheet: None, rows=6, replacements=()):
    """Tables at E6 and J20, which are both moved."""

    def fill(book, sheet):
        table(sheet, 5, 4, rows)
        table(sheet, 19, 9, 4, "Region")
        extra(book, sheet)

    return workbook(fill, replacements)
