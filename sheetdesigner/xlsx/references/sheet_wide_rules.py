"""Conditional formats that lie over all that a sheet holds, such as "negatives in red" on A1:Z100.

Such a rule stays where it is, and the cells move about under it.
"""

from __future__ import annotations

import re
from functools import cache

from ..address import Area
from ..markup import Element, rule_ranges
from ..sheet import Sheet
from .syntax import STRING

_OWN_CELL = re.compile(r"(?<![\w$!:.])A1(?![\w:(!])")
# These functions cannot tell where a cell is.
_PLACELESS = set(
    """AND OR NOT TRUE FALSE ABS FLOOR LEFT RIGHT LEN TRIM SEARCH TODAY WEEKDAY MONTH YEAR ISBLANK ISERROR
    ISNUMBER ISTEXT ISNA""".split()
)


def sheet_wide_rules(sheet: Sheet) -> dict[Element, Area]:
    """Returns the sheet's rules of this kind, each with its range."""
    found, cells = {}, sheet.cells
    covers_all = cache(lambda area: cells.count_filled(area) == cells.filled.sum())
    for node in sheet.root.iterfind("{*}conditionalFormatting"):
        names = rule_ranges(node)
        if len(names) != 1 or not re.match(r"A1:|A:|1:", names[0]) or node.find(".//{*}extLst") is not None:
            continue
        area = Area.parse(names[0])
        if _is_the_same_everywhere(node) and covers_all(area):
            found[node] = area
    return found


def _is_the_same_everywhere(rule: Element) -> bool:
    """Returns whether the rule reads only the cell that it formats, and cannot tell where that cell is."""
    texts = [node.text or "" for node in rule.iter("{*}formula")]
    texts += [node.get("val", "") for node in rule.iter("{*}cfvo")]
    rest = (re.sub(STRING, "", _OWN_CELL.sub("", text)) for text in texts)
    return all(set(re.findall(r"[^\W\d][\w.]*|[$:!\[]", text.upper())) <= _PLACELESS for text in rest)
