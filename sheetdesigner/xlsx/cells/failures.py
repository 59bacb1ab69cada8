"""Tells a formula's own error from a gap in the calculator, where the file stores no result."""

from __future__ import annotations

import re

import numpy as np

from ...core.arrays import Ints
from .contents import Contents
from .formulas import formula_texts

# The calculator treats these as a spreadsheet does.
_PLAIN_FUNCTIONS = frozenset(
    """SUM SUMIF SUMIFS AVERAGE AVERAGEIF AVERAGEIFS COUNT COUNTA COUNTIF COUNTIFS MIN MAX MEDIAN ABS ROUND
    ROUNDUP ROUNDDOWN SQRT LN LOG IF AND OR VLOOKUP HLOOKUP XLOOKUP INDEX MATCH NA""".split()
)
_BELIEVED = "#DIV/0!", "#N/A", "#REF!", "#VALUE!", "#NUM!"
_FUNCTION = re.compile(r"(\w+)\(")


def is_believed(error: str, formula: str) -> bool:
    """Returns whether a spreadsheet would give this error too. The calculator opens no other workbook."""
    is_plain = _PLAIN_FUNCTIONS.issuperset(_FUNCTION.findall(formula.upper()))
    return is_plain and error in _BELIEVED and (error != "#REF!" or error in formula)


def believed_errors(contents: Contents, sources: Ints) -> dict[int, str]:
    """Returns the error of each of these cells that surely shows one, by its source."""
    failures = contents.failures or {}
    failed = [source for source in sources.tolist() if source in failures]
    pairs = zip(failed, formula_texts(contents, np.array(failed, np.int64)), strict=True)
    return {
        source: failures[source] for source, text in pairs if text and is_believed(failures[source], text)
    }
