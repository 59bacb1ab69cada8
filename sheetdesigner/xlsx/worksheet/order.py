"""The order of a worksheet's elements. Excel offers to repair a file that departs from it."""

from __future__ import annotations

from ..markup import Element, child

_ORDER = """sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection
    protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr
    conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter
    rowBreaks colBreaks""".split()


def sheet_child(root: Element, name: str) -> Element:
    """Returns the worksheet's element of that name, added in its place if it is missing."""
    return child(root, name, _ORDER)
