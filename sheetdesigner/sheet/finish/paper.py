"""Chooses the paper for a sheet that names none."""

from __future__ import annotations

import locale
import os
import re
from collections import Counter

from ...core.errors import UsageError
from ...xlsx.package.cache import once_per_workbook
from ...xlsx.page.reader import implies_letter, stated_paper
from ...xlsx.page.setup import PAPERS
from ...xlsx.workbook import Workbook

# The regions that use Letter, as a POSIX locale and as Windows spell them. All others use A4.
_LETTER_REGIONS = re.compile(
    r"[_-](US|CA|MX|PH|CL|CO|VE|CR|GT|PA|PR|SV|NI|BZ|United States|Canada|Mexico|Philippines|Chile|Colombia"
    r"|Venezuela|Costa Rica|Guatemala|Panama|Puerto Rico|El Salvador|Nicaragua|Belize)\b"
)
# One sheet on A3 or Legal is there for its size, and says nothing of what is in the printer.
_EVERYDAY_PAPERS = ("a4", "letter")


def paper_named(name: str) -> str:
    if (paper := name.strip().lower()) not in PAPERS:
        raise UsageError(f"there is no paper {name!r}; choose {', '.join(sorted(PAPERS))}")
    return paper


@once_per_workbook
def usual_paper(book: Workbook) -> str:
    """The paper of the workbook's sheets, or else that of the user's region."""
    sheets = book.sheets.values()
    papers = Counter("letter" if implies_letter(sheet) else stated_paper(sheet) for sheet in sheets)
    everyday = [paper for paper in _EVERYDAY_PAPERS if papers[paper]]
    others = [paper for paper, _ in papers.most_common() if paper in PAPERS]
    return max(everyday, key=papers.__getitem__, default=None) or next(iter(others), None) or regional_paper()


def regional_paper() -> str:
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_PAPER", "LANG"))
    region = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return "letter" if _LETTER_REGIONS.search(region) else "a4"
