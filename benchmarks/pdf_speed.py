"""The time that a PDF takes beside LibreOffice's, and how time and memory grow with its pages.

python -m benchmarks.pdf_speed [WORKBOOK...]
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.books import make

ROWS_ON_A_PAGE = 49


def cost(*command: str | Path) -> tuple[float, float]:
    """Returns the command's CPU seconds, and its peak memory in MB."""
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert not status, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        ours = sys.executable, "-m", "sheetdesigner", "render", "--paper", "a4"
        office = "soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"
        office += "--convert-to", "pdf", "--outdir", name
        if paths := sys.argv[1:]:
            cost(*office, paths[0])  # Its first start makes a profile.
            pairs = [(cost(*ours, path, folder / "out.pdf")[0], cost(*office, path)[0]) for path in paths]
            times, ratios = [own for own, _ in pairs], [peer / own for own, peer in pairs]
            print(f"median {median(times):.2f} s, longest {max(times):.2f} s")
            print(f"LibreOffice / ours: median {median(ratios):.1f}x, least {min(ratios):.1f}x")
            return
        for pages in (10, 100, 1000):
            rows = [
                [f"Item {n}", *(n * k % 9973 for k in range(1, 6))] for n in range(pages * ROWS_ON_A_PAGE)
            ]
            (source := folder / "in.xlsx").write_bytes(make(A1=rows))
            seconds, memory = cost(*ours, source, folder / "out.pdf")
            size = (folder / "out.pdf").stat().st_size / 2**20
            print(
                f"{pages} pages: {seconds:.1f} s, {memory:.0f} MB of memory, a file of {size:.1f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
