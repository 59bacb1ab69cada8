"""The time that `render` and the preview take, beside LibreOffice's picture and beside designing alone.

python -m benchmarks.render_speed
"""

import resource
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.server.kit import BUDGET, long_table

ROUNDS = 3


def cpu_seconds(*command: str | Path) -> float:
    def once() -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    return median(once() for _ in range(ROUNDS))


def main() -> None:
    inputs = {"120 cells": long_table(40), "budget sample, with a chart": BUDGET.read_bytes()}
    inputs |= {"60,000 cells": long_table(20_000), "900,000 cells": long_table(300_000)}
    ours = sys.executable, "-m", "sheetdesigner"
    with TemporaryDirectory() as name:
        folder = Path(name)
        source, office = (
            folder / "in.xlsx",
            ("soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}"),
        )
        for label, data in inputs.items():
            source.write_bytes(data)
            svg, png = (
                cpu_seconds(*ours, "render", source, folder / f"out.{kind}") for kind in ("svg", "png")
            )
            peer = cpu_seconds(*office, "--headless", "--convert-to", "png", "--outdir", folder, source)
            alone = cpu_seconds(*ours, source, folder / "out.xlsx")
            previewed = cpu_seconds(*ours, source, folder / "out.xlsx", "--preview", folder / "out.html")
            print(
                f"{label}: SVG {svg:.2f} s, PNG {png:.2f} s, LibreOffice {peer / png:.1f}x the PNG's time; "
                f"design {alone:.2f} s, with --preview {previewed / alone:.2f}x",
                flush=True,
            )


if __name__ == "__main__":
    main()
