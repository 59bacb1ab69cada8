"""Compares each workbook's PDF with LibreOffice's: the number of pages, and the text on each.

python -m benchmarks.pdf_agreement WORKBOOK...
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from sheetdesigner import InputError, render_pdf

SAME = 0.9  # The share of a page's text that LibreOffice must have on that page too.
FEW = 20  # A page may always differ by this many runs of letters, as a sliver of a word does.


def texts(pdf: Path) -> list[Counter[str]]:
    """Counts each page's runs of three letters, since the two programs cut and round cells differently."""
    pages = subprocess.check_output(["pdftotext", pdf, "-"], text=True).replace("#", " ").split("\f")[:-1]
    return [
        Counter(word[start : start + 3] for word in page.split() for start in range(max(len(word) - 2, 1)))
        for page in pages
    ]


def main() -> None:
    paths, total = list(map(Path, sys.argv[1:])), Counter[str]()
    with TemporaryDirectory() as name:
        folder = Path(name)
        office = "soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"
        subprocess.run([*office, "--convert-to", "pdf", "--outdir", folder, *paths], capture_output=True)
        for path in paths:
            total["workbooks"] += 1
            try:
                render_pdf(path, folder / "ours.pdf", paper="a4")  # LibreOffice takes A4 where none is named.
            except InputError as error:
                print(error)
                continue
            ours, theirs = texts(folder / "ours.pdf"), texts(folder / f"{path.stem}.pdf")
            # LibreOffice's file also holds what is cut off or covered, so only our text is looked for.
            pairs = enumerate(zip(ours, theirs, strict=False), 1)
            unlike = [n for n, (a, b) in pairs if (a - b).total() > max(a.total() * (1 - SAME), FEW)]
            total["with the same number of pages"] += (same := len(ours) == len(theirs))
            total["and the same text on each"] += same and not unlike
            if unlike or not same:
                print(f"{path.name}: {len(ours)} pages against {len(theirs)}; other text on {unlike[:5]}")
    print(dict(total))


if __name__ == "__main__":
    main()
