"""A workbook as the stand-in host holds it, read with openpyxl. Lengths are points."""

import io

import openpyxl
from openpyxl.utils import get_column_letter

NEIGHBOURS = {
    "left": (0, -1, "right"),
    "right": (0, 1, "left"),
    "top": (-1, 0, "bottom"),
    "bottom": (1, 0, "top"),
}
PAPERS = {1: "Letter", 8: "A3", 9: "A4"}
LINES = {
    "hair": ("Continuous", "Hairline", 1),
    "thin": ("Continuous", "Thin", 1),
    "medium": ("Continuous", "Medium", 2),
    "thick": ("Continuous", "Thick", 3),
    "double": ("Double", "Thick", 3),
}


def read_sheets(data):
    formulas, values = (openpyxl.load_workbook(io.BytesIO(data), data_only=only) for only in (False, True))
    return [_sheet(*pair) for pair in zip(formulas.worksheets, values.worksheets, strict=True)]


def read_series(data):
    """The names of each chart's series. Those that come from cells are left empty."""
    charts = [each for sheet in openpyxl.load_workbook(io.BytesIO(data)) for each in sheet._charts]
    return {
        f"Chart {n}": [(each.tx and each.tx.v) or "" for group in chart._charts for each in group.series]
        for n, chart in enumerate(charts, 1)
    }


def _sheet(sheet, values):
    columns = [
        (n - 1, each) for each in sheet.column_dimensions.values() for n in range(each.min, each.max + 1)
    ]
    rows = [(n - 1, each) for n, each in sheet.row_dimensions.items()]
    widths = {str(n): int(each.width * 7 + 0.5) * 0.75 for n, each in columns if not each.hidden}
    heights = {str(n): each.ht for n, each in rows if each.ht}

    def box(name, anchor):
        (left, top), (right, bottom) = (
            (
                sum(widths.get(str(n), 48) for n in range(end.col)) + end.colOff / 12700,
                sum(heights.get(str(n), 15) for n in range(end.row)) + end.rowOff / 12700,
            )
            for end in (anchor._from, anchor.to)
        )
        return {"name": name, "left": left, "top": top, "width": right - left, "height": bottom - top}

    setup, fitted = sheet.page_setup, getattr(sheet.sheet_properties.pageSetUpPr, "fitToPage", False)
    frozen = sheet.freeze_panes and openpyxl.utils.coordinate_to_tuple(sheet.freeze_panes)
    return {
        "name": sheet.title,
        "cells": {
            f"{cell.row - 1},{cell.column - 1}": _cell(cell, values[cell.coordinate].value)
            for row in sheet.iter_rows()
            for cell in row
            if cell.value is not None
        },
        "widths": widths,
        "heights": heights,
        "hiddenRows": {str(n): True for n, each in rows if each.hidden},
        "hiddenColumns": {str(n): True for n, each in columns if each.hidden},
        "merges": [str(each) for each in sheet.merged_cells.ranges],
        "tables": [{"name": name, "range": cells} for name, cells in sheet.tables.items()],
        "names": [
            {"name": name, "range": cells.replace("$", "")}
            for name, defined in sheet.parent.defined_names.items()
            for title, cells in defined.destinations
            if title == sheet.title
        ],
        "charts": [box(f"Chart {n}", each.anchor) for n, each in enumerate(sheet._charts, 1)],
        "shapes": [
            box(f"Picture {n}", each.anchor) | {"lockAspectRatio": True}
            for n, each in enumerate(sheet._images, 1)
        ],
        "gridlines": sheet.sheet_view.showGridLines is not False,
        "filter": sheet.auto_filter.ref,
        "frozen": frozen
        and (f"A1:{get_column_letter(frozen[1] - 1)}" if frozen[1] > 1 else "1:") + str(frozen[0] - 1),
        "orientation": (sheet.page_setup.orientation or "portrait").title(),
        "hidden": sheet.sheet_state != "visible",
        "paper": PAPERS.get(sheet.page_setup.paperSize),
        "fit": [1 if n is None else n for n in (setup.fitToWidth, setup.fitToHeight)]
        if fitted
        else setup.scale,
        "margins": [getattr(sheet.page_margins, side) for side in ("left", "right", "top", "bottom")],
        "leftFooter": sheet.oddFooter.left.text or "",
        "rightFooter": sheet.oddFooter.right.text or "",
        "rowBreaks": [each.id for each in sheet.row_breaks.brk],
        "columnBreaks": [each.id for each in sheet.col_breaks.brk],
        "titleColumns": sheet.print_title_cols and sheet.print_title_cols.replace("$", ""),
        "printArea": sheet.print_area.rpartition("!")[2].replace("$", "") or None,
        "titleRows": sheet.print_title_rows and sheet.print_title_rows.replace("$", ""),
    }


def _cell(cell, value):
    def colour(part):
        return f"#{part.rgb[2:]}" if part and part.type == "rgb" else None

    def border(side, down, across, facing):
        """An open workbook has one border between two cells, where a file has two."""
        beside = cell.parent._cells.get((cell.row + down, cell.column + across))
        edges = [getattr(cell.border, side), beside and getattr(beside.border, facing)]
        later_first = [edge for edge in edges[:: -(down + across)] if edge and edge.style]
        if not (edge := max(later_first, key=lambda edge: LINES[edge.style][2], default=None)):
            return None
        style, weight, _ = LINES[edge.style]
        return {"style": style, "weight": weight, "color": colour(edge.color) or "#000000"}

    facts = {
        "value": value if isinstance(value, int | float | str) else str(value or 0),
        "formula": cell.value if cell.data_type == "f" else None,
        "name": cell.font.name,
        "bold": cell.font.b,
        "italic": cell.font.i,
        "numberFormat": cell.number_format,
        "size": cell.font.sz,
        "color": colour(cell.font.color),
        "fill": cell.fill.patternType and colour(cell.fill.fgColor),
        **{side: border(side, *way) for side, way in NEIGHBOURS.items()},
        "horizontalAlignment": (cell.alignment.horizontal or "").title(),
        "verticalAlignment": (cell.alignment.vertical or "").title(),
        "indentLevel": cell.alignment.indent,
        "wrapText": cell.alignment.wrap_text,
    }
    return {name: fact for name, fact in facts.items() if fact or name == "value"}
