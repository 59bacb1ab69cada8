"""The product's reading of a sheet, as its report gives it."""

from books import make

from sheetdesigner import design


def components(data):
    return design(data, fit_only=True).report.sheets[0].components


def blocks(more=None, **given):
    """The range and the purpose of each block."""
    return {each.source: each.purpose for each in components(make(more, **given)) if each.type != "chart"}


def table(rows, more=None, **others):
    """The reading of the largest table on a sheet with these rows at B5."""
    found = [each.table for each in components(make(more, B5=rows, **others)) if each.table]
    return max(found, key=lambda each: len(each.columns))


def roles(rows, more=None, **others):
    """The role of each special row, by its label."""
    return {rows[each.row - 5][0]: each.role for each in table(rows, more, **others).rows}
