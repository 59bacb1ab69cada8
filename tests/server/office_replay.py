"""The half of office.py that runs under LibreOffice's Python. It shares no code with the product."""

import json
import re
import sys
import traceback
from bisect import bisect
from collections import defaultdict
from itertools import product

import uno
from com.sun.star.awt import Point, Size
from com.sun.star.beans import PropertyValue
from com.sun.star.lang import Locale
from com.sun.star.table import BorderLine2, TableBorder2
from office_bridge import office_desktop

POINT = 2540 / 72  # in hundredths of a millimetre
PIXEL = POINT * 0.75
MOST_ROWS = 200  # whose heights are compared, since each takes a call
LOOKS = (
    *("CellBackColor", "CharColor", "CharFontName", "CharHeight", "CharWeight", "CharPosture"),
    *("HoriJustify", "IsTextWrapped", "NumberFormat", "ParaIndent", "VertJustify"),
)
NEIGHBOURS = {
    "left": (0, -1, "right"),
    "right": (0, 1, "left"),
    "top": (-1, 0, "bottom"),
    "bottom": (1, 0, "top"),
}
BORDERS = "BottomBorder2", "LeftBorder2", "RightBorder2", "TopBorder2"
LINES = defaultdict(lambda: (0, 26), none=(0, 0), medium=(0, 62), thick=(0, 88), double=(3, 62))


def cells(sheet, name):
    first, _, last = name.partition(":")
    if first.isdigit():
        return sheet.getCellRangeByPosition(0, int(first) - 1, sheet.Columns.Count - 1, int(last) - 1)
    return sheet.getCellRangeByName(f"{first}1:{last}{sheet.Rows.Count}" if first.isalpha() else name)


def draw(area, side, line):
    border = TableBorder2()
    for name in (side.title(), "Vertical" if side in ("left", "right") else "Horizontal"):
        setattr(border, f"{name}Line", line)
        setattr(border, f"Is{name}LineValid", True)
    area.TableBorder2 = border


def rule(area, operation):
    """Like Excel, it gives the neighbour's border the same line."""
    side, (style, width) = operation["side"], LINES[operation["line"]]
    line = BorderLine2(Color=int(operation["colour"], 16), LineStyle=style, LineWidth=width)
    draw(area, side, line)
    at, (down, across, facing) = area.RangeAddress, NEIGHBOURS[side]
    corners = at.StartColumn + across, at.StartRow + down, at.EndColumn + across, at.EndRow + down
    if min(corners[2:]) >= 0:
        beside = area.Spreadsheet.getCellRangeByPosition(*(max(each, 0) for each in corners))
        draw(beside, facing, line)


def format_key(document, code):
    formats, english = document.NumberFormats, Locale("en", "US", "")
    key = formats.queryKey(code, english, True)
    return key if key >= 0 else formats.addNew(code, english)


def restyle(document, area, look):
    def justified(side):
        return uno.Enum("com.sun.star.table.CellHoriJustify", side.upper().replace("GENERAL", "STANDARD"))

    changes = {
        "font": lambda name: ("CharFontName", name),
        "size": lambda size: ("CharHeight", size),
        "bold": lambda bold: ("CharWeight", 150 if bold else 100),
        "italic": lambda on: (
            "CharPosture",
            uno.Enum("com.sun.star.awt.FontSlant", "ITALIC" if on else "NONE"),
        ),
        "colour": lambda colour: ("CharColor", int(colour, 16)),
        "fill": lambda colour: ("CellBackColor", -1 if colour == "none" else int(colour, 16)),
        "horizontal": lambda side: ("HoriJustify", justified(side)),
        "vertical": lambda side: ("VertJustify", ["top", "center", "bottom"].index(side) + 1),
        "indent": lambda steps: ("ParaIndent", 265 * steps),
        "wrap": lambda wrap: ("IsTextWrapped", wrap),
        "number_format": lambda code: ("NumberFormat", format_key(document, code)),
    }
    for name, value in look.items():
        if value is not None:
            area.setPropertyValue(*changes[name](value))


def on_range(document, sheet, area, operation, scale):
    address = area.RangeAddress
    match operation["op"]:
        case "format":
            restyle(document, area, operation["look"])
        case "border":
            rule(area, operation)
        case "merge":
            area.merge(False)
            area.merge(True)
        case "width":
            area.Columns.Width = round(operation["points"] * POINT * scale)
        case "reset_widths":
            area.Columns.Width = sheet.Columns.getByIndex(sheet.Columns.Count - 1).Width
        case "height":
            area.Rows.Height = round(operation["points"] * POINT)
        case "fit_rows":
            area.Rows.OptimalHeight = True
        case "hide_rows" | "show_rows" as op:
            area.Rows.IsVisible = op == "show_rows"
        case "hide_columns" | "show_columns" as op:
            area.Columns.IsVisible = op == "show_columns"
        case "freeze":
            document.CurrentController.setActiveSheet(sheet)
            columns, rows = (
                (address.EndColumn + 1) % sheet.Columns.Count,
                (address.EndRow + 1) % sheet.Rows.Count,
            )
            document.CurrentController.freezeAtPosition(columns, rows)
        case "print_area":
            sheet.setPrintAreas((address,))
        case "repeat_rows":
            sheet.setTitleRows(address)
        case "repeat_columns":
            sheet.setTitleColumns(address)
        case "break_above":
            area.Rows.getByIndex(0).IsStartOfNewPage = True
        case "break_before":
            area.Columns.getByIndex(0).IsStartOfNewPage = True


def perform(document, sheet, operation, scale):
    for name in operation.get("ranges", ()):
        on_range(document, sheet, cells(sheet, name), operation, scale)
    if operation["op"] == "move":
        target = cells(sheet, operation["target"])
        if target.computeFunction(uno.Enum("com.sun.star.sheet.GeneralFunction", "COUNT")):
            raise ValueError(f"{operation['target']} is not empty")
        sheet.moveRange(
            target.getCellByPosition(0, 0).CellAddress, cells(sheet, operation["source"]).RangeAddress
        )
    elif "cell" in operation:
        corner = cells(sheet, operation["cell"]).Position
        left, top, width, height = (
            round(operation[side] * POINT) for side in ("left", "top", "width", "height")
        )
        for shape in (each for each in sheet.DrawPage if each.Name == operation["name"]):
            shape.Size, shape.Position = Size(width, height), Point(corner.X + left, corner.Y + top)


def respelled(text):
    """LibreOffice spells a moved range out: it repeats the sheet's name, and a lone cell."""
    text = re.sub(r":\$('[^']+'|\w+)\.", ":", text)
    return re.sub(r"(\$[A-Z]+\$\d+):\1\b", r"\1", text)


def in_cells(position, start_of):
    """As a row or column number with a fraction, since LibreOffice has its own idea of fitted sizes."""
    line = bisect(range(1, 16000), position, key=start_of)
    return line + (position - start_of(line)) / (start_of(line + 1) - start_of(line) or 1), 0.5


def facts(document, changed):
    """Pairs of a label and either a value, or a length with the error that it may have."""
    document.calculateAll()
    for defined in document.NamedRanges:
        if not defined.Name.startswith(("_xlnm", "Excel_BuiltIn")):
            yield f"name {defined.Name}", defined.Content
    for sheet in document.Sheets:
        name, places = sheet.Name, []  # each use of a property is a call to LibreOffice
        for area in sheet.queryContentCells(1 | 2 | 4 | 16):
            at = area.RangeAddress
            for row, lines in enumerate(zip(area.FormulaArray, area.DataArray, strict=True), at.StartRow):
                for column, (formula, value) in enumerate(zip(*lines, strict=True), at.StartColumn):
                    places.append((row, column))
                    yield f"{name} formula {row, column}", respelled(formula)
                    yield f"{name} value {row, column}", value
        for chart in sheet.Charts:
            sequences = chart.EmbeddedObject.getUsedRangeRepresentations()
            yield f"{name} chart {chart.Name}", sorted(map(respelled, sequences))
        if name in changed:
            yield from ((f"{name} {label}", fact) for label, fact in layout(document, sheet, sorted(places)))


def formats(document, sheet, places):
    """Each cell's look and the colours of its borders. Cells of one format are asked about together."""
    rows, columns = (max(numbers) + 1 for numbers in zip((0, 0), *places, strict=True))
    used = sheet.getCellRangeByPosition(0, 0, columns, min(rows, sheet.Rows.Count - 1))
    looks, borders = {}, defaultdict(dict)
    for alike in used.UniqueCellFormatRanges:
        areas = alike.RangeAddresses
        cell = sheet.getCellByPosition(areas[0].StartColumn, areas[0].StartRow)
        look = dict(zip(LOOKS, cell.getPropertyValues(LOOKS), strict=True))
        look["NumberFormat"] = document.NumberFormats.getByKey(look["NumberFormat"]).FormatString
        look["HoriJustify"], look["ParaIndent"] = look["HoriJustify"].value, look["ParaIndent"] > 0
        look["CharPosture"], look["IsMerged"] = look["CharPosture"].value, cell.IsMerged
        lines = zip(BORDERS, cell.getPropertyValues(BORDERS), strict=True)
        colours = {name: {line.Color} for name, line in lines if line.LineWidth}
        for at in areas:
            for place in product(range(at.StartRow, at.EndRow + 1), range(at.StartColumn, at.EndColumn + 1)):
                looks[place], borders[place] = look, colours
    return looks, borders


def layout(document, sheet, places):
    looks, borders = formats(document, sheet, places)

    def border(row, column, side):
        """The colours that the cell and its neighbour give the border. In a file they may differ."""
        down, across, facing = NEIGHBOURS[side]
        own = borders[row, column].get(f"{side.title()}Border2", set())
        return own | borders[row + down, column + across].get(f"{facing.title()}Border2", set())

    for row, column in places:
        look = dict(looks[row, column])
        if look["IsMerged"]:  # opening a file gathers a merge's borders on its first cell
            (cursor := sheet.createCursorByRange(sheet.getCellByPosition(column, row))).collapseToMergedArea()
            look["merge"] = cursor.AbsoluteName
        else:
            look |= {f"{side} border": border(row, column, side) for side in NEIGHBOURS}
        yield from ((f"{name} {row, column}", value) for name, value in look.items())
    rows, columns = sheet.Rows, sheet.Columns
    for number in range(min(max((column for _, column in places), default=0) + 10, columns.Count)):
        column = columns.getByIndex(number)
        yield f"width {number}", (column.Width * column.IsVisible, PIXEL)
    for number in range(min(places[-1][0] + 10 if places else 0, MOST_ROWS)):
        row = rows.getByIndex(number)
        yield f"height {number}", row.IsVisible and (row.OptimalHeight or (row.Height, PIXEL))
    yield (
        "rules",
        sorted(each.Range.RangeAddressesAsString for each in sheet.ConditionalFormats.ConditionalFormats),
    )
    yield (
        "notes",
        sorted((each.Position.Row, each.Position.Column, each.String) for each in sheet.Annotations),
    )
    yield "print", [(a.StartRow, a.StartColumn, a.EndRow, a.EndColumn) for a in sheet.PrintAreas]
    yield "breaks", [each.Position for each in sheet.RowPageBreaks if each.ManualBreak]
    yield "titles", [sheet.TitleRows.StartRow, sheet.TitleRows.EndRow]
    for shape in sheet.DrawPage:
        if shape.Name:
            at, cell = shape.Position, sheet.getCellByPosition
            yield f"left of {shape.Name}", in_cells(at.X, lambda n, cell=cell: cell(n, 0).Position.X)
            yield f"top of {shape.Name}", in_cells(at.Y, lambda n, cell=cell: cell(0, n).Position.Y)


def same(ours, theirs):
    if isinstance(ours, tuple) and isinstance(theirs, tuple):
        return abs(ours[0] - theirs[0]) <= ours[1]
    return ours == theirs or (isinstance(ours, set) and bool(ours & (theirs or set())))


def compare(desktop, original, written, plan, tabs, ruler):
    """Sheets are found by their place among `tabs`, since LibreOffice renames one that is called SHEET1."""
    hidden = (PropertyValue(Name="Hidden", Value=True),)
    documents = [desktop.loadComponentFromURL(url, "_blank", 0, hidden) for url in (original, written)]
    try:
        scale = 1
        if ruler:
            pixels, name, column = ruler
            scale = documents[1].Sheets[tabs.index(name)].Columns[column].Width / PIXEL / pixels
        documents[0].calculateAll()  # a first calculation gives General formulas a format, over any other
        changed = set()
        for planned in plan["sheets"]:
            sheet = documents[0].Sheets[tabs.index(planned["name"])]
            changed.add(sheet.Name)
            for operation in planned["operations"]:
                perform(documents[0], sheet, operation, scale)
        ours, theirs = (dict(facts(each, changed)) for each in documents)
    finally:
        for document in filter(None, documents):
            document.close(True)
    return [
        f"{label}: {ours.get(label)} in place, {theirs.get(label)} in the file"
        for label in {**ours, **theirs}
        if not same(ours.get(label), theirs.get(label)) and not (plan["volatile"] and " value (" in label)
    ]


def main():
    with office_desktop() as desktop:
        for name, *job in json.load(sys.stdin):
            try:
                found = compare(desktop, *job)
            except Exception:
                found = [f"the replay failed: {traceback.format_exc(limit=-2)}"]
            print(json.dumps([name, found]), flush=True)


if __name__ == "__main__":
    main()
