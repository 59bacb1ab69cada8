"""Makes a user's edits in LibreOffice. Each line of input is a job, and each line of output its answer."""

import json
import sys

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.sheet import TableFilterField
from com.sun.star.table import TableSortField
from office_bridge import office_desktop


def cell_with(sheet, text):
    search = sheet.createSearchDescriptor()
    search.SearchString, search.SearchWords, search.SearchCaseSensitive = text, True, True
    return sheet.findFirst(search)


def region(sheet, text):
    """Returns the block around a cell, as the spreadsheet finds it for a sort or a filter."""
    if (cell := cell_with(sheet, text)) is None:
        return None
    cursor = sheet.createCursorByRange(cell)
    cursor.collapseToCurrentRegion()
    return cursor


def add_rows(document, sheet, heading, rows):
    sheet = document.Sheets[sheet]
    at = region(sheet, heading).RangeAddress
    target = sheet.getCellRangeByPosition(at.StartColumn, at.EndRow + 1, at.EndColumn, at.EndRow + len(rows))
    target.setDataArray(rows)


def sort(document, heading, column=0):
    fields = uno.Any("[]com.sun.star.table.TableSortField", (TableSortField(Field=column, IsAscending=True),))
    options = PropertyValue(Name="SortFields", Value=fields), PropertyValue(Name="ContainsHeader", Value=True)
    region(document.Sheets[0], heading).sort(options)
    calculate(document)


def calculate(document):
    document.calculateAll()


def keep_only(document, heading, text):
    block = region(document.Sheets[0], heading)
    chosen = block.createFilterDescriptor(True)
    chosen.ContainsHeader = True
    equal = uno.Enum("com.sun.star.sheet.FilterOperator", "EQUAL")
    chosen.setFilterFields((TableFilterField(Field=0, Operator=equal, IsNumeric=False, StringValue=text),))
    block.filter(chosen)


def add_pivot(document, corner, source, fields):
    sheet = document.Sheets[0]
    pivot = sheet.DataPilotTables.createDataPilotDescriptor()
    pivot.SourceRange, pivot.ShowFilterButton = document.Sheets[1][source].RangeAddress, False
    for number, role in enumerate(fields):
        field = pivot.DataPilotFields.getByIndex(number)
        field.Orientation = uno.Enum("com.sun.star.sheet.DataPilotFieldOrientation", role)
    sheet.DataPilotTables.insertNewByName("Pivot", sheet[corner].CellAddress, pivot)


def refresh(document, source):
    pivot = document.Sheets[0].DataPilotTables.getByIndex(0)
    pivot.SourceRange = document.Sheets[1][source].RangeAddress
    pivot.refresh()


def save(document, url):
    document.storeToURL(url, (PropertyValue(Name="FilterName", Value="Calc MS Excel 2007 XML"),))


def visible_rows(sheet, heading):
    if (block := region(sheet, heading)) is None:
        return None
    return [row for n, row in enumerate(block.DataArray) if block.Rows.getByIndex(n).IsVisible]


def main():
    edits = {each.__name__: each for each in (add_rows, sort, calculate, keep_only, add_pivot, refresh, save)}
    with office_desktop() as desktop:
        for url, steps, headings in map(json.loads, sys.stdin):
            document = desktop.loadComponentFromURL(
                url, "_blank", 0, (PropertyValue(Name="Hidden", Value=True),)
            )
            try:
                for name, *arguments in steps:
                    edits[name](document, *arguments)
                print(json.dumps([visible_rows(document.Sheets[0], each) for each in headings]), flush=True)
            finally:
                document.close(True)


if __name__ == "__main__":
    main()
