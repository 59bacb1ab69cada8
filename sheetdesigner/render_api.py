"""`sheetdesigner.render` and `sheetdesigner.render_pdf`."""

from __future__ import annotations

from pathlib import Path

from .core.errors import InputError, UsageError
from .core.files import PathName, require_distinct, write_files
from .rendering import SheetPicture, draw_chart_sheet, draw_range, draw_sheet
from .rendering.paper import Pdf, print_workbook
from .rendering.picture import MOST_ROWS
from .sources import Names, WorkbookSource, chosen_sheets, naming, path_of, read_source
from .xlsx.address import Area
from .xlsx.drawings.chart_parts import visible_chart_sheets
from .xlsx.references.syntax import sheet_names
from .xlsx.sheet import Sheet
from .xlsx.workbook import Workbook

_SCALES = 0.1, 8
_FEWEST_ROWS = 20


def render(
    source: WorkbookSource,
    output: PathName | None = None,
    *,
    sheet: str | None = None,
    scale: float = 1,
    range: str | None = None,
    headings: bool | None = None,
    rows: int = MOST_ROWS,
) -> SheetPicture:
    """Draws a sheet, by default the first visible worksheet, and writes it if a .png or .svg is named.

    `scale` enlarges a PNG. `range` is an address, a table or a defined name, which is drawn without the row
    and column headings unless `headings` asks for them. A sheet of more than `rows` rows is folded. Raises
    a SheetDesignerError, having written nothing, if the input is refused.
    """
    path = None if output is None else Path(output)
    if path and path.suffix.lower() == ".pdf":
        raise UsageError(f"{path} is no picture; call render_pdf for it")
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise UsageError(f"cannot tell what kind of picture {path} is; end its name with .png, .svg or .pdf")
    if not _SCALES[0] <= scale <= _SCALES[1]:
        raise UsageError(f"the scale must be from {_SCALES[0]} to {_SCALES[1]}")
    if not _FEWEST_ROWS <= rows <= MOST_ROWS:
        raise UsageError(f"rows must be from {_FEWEST_ROWS} to {MOST_ROWS}")
    require_distinct(*filter(None, (path_of(source), path)))
    with naming(source):
        book = read_source(source)
        if range is not None:
            picture = draw_range(book, *_find_range(book, sheet, range), bool(headings))
        elif sheet and (chart := _chart_sheet(book, sheet)):
            picture = draw_chart_sheet(book, visible_chart_sheets(book.package)[chart])
        else:
            picture = draw_sheet(book, _worksheet(book, sheet), rows, with_headings=headings is not False)
    if path:
        write_files({path: picture.png(scale) if path.suffix.lower() == ".png" else picture.svg.encode()})
    return picture


def render_pdf(
    source: WorkbookSource,
    output: PathName | None = None,
    *,
    sheets: Names = (),
    range: str | None = None,
    paper: str | None = None,
) -> Pdf:
    """Prints a workbook as it is, by default all of its visible sheets, and writes the PDF if it is named.

    `range` prints in place of a sheet's print area. `paper` is for the sheets that name none. Raises a
    SheetDesignerError, having written nothing, if the input is refused.
    """
    path = path_of(source)
    require_distinct(*filter(None, (path, path_of(output))))
    pdf = print_source(source, path.name if path else "", sheets, range, paper)
    if output is not None:
        write_files({Path(output): pdf.data})
    return pdf


def print_source(
    source: WorkbookSource, name: str, sheets: Names, range: str | None = None, paper: str | None = None
) -> Pdf:
    """Does the work of `render_pdf`. `name` is the file's, which a header or a footer may show."""
    names = [sheets] if isinstance(sheets, str) else list(sheets)
    if range is not None and len(names) > 1:
        raise UsageError("a range lies on one sheet; name only that one")
    with naming(source):
        book, area = read_source(source), None
        if range is None:
            names = [_chart_sheet(book, each) or _worksheet(book, each).name for each in names]
        else:
            sheet, area = _find_range(book, next(iter(names), None), range)
            names = [sheet.name]
        return print_workbook(book, name, names, paper, area)


def _chart_sheet(book: Workbook, name: str) -> str | None:
    return next((each for each in visible_chart_sheets(book.package) if each.lower() == name.lower()), None)


def _worksheet(book: Workbook, name: str | None) -> Sheet:
    named = [book.sheets[each] for each in chosen_sheets(book, [] if name is None else name)]
    if visible := next((each for each in named if not each.hidden), None):
        return visible
    if name is None:
        raise InputError("it has no visible worksheet")
    raise InputError(f"the sheet {name!r} is hidden, and what is hidden is never drawn; unhide it first")


def _find_range(book: Workbook, sheet: str | None, text: str) -> tuple[Sheet, Area]:
    """Finds a table, a defined name or an address. A name on the given sheet goes before the workbook's."""
    tables = {table.name: (each, table.area) for each in book.sheets.values() for table in each.tables}
    for name, (owner, area) in tables.items():
        if name.lower() == text.lower():
            return _worksheet(book, owner.name), area
    names = [each for each in book.names if each.name.lower() == text.lower()]
    names.sort(key=lambda each: ((each.scope or "").lower() != (sheet or "").lower(), each.scope is not None))
    prefix, _, address = ((names[0].node.text or "") if names else text).rpartition("!")
    try:
        area = Area.parse(address)
        if "!" in prefix and not prefix.endswith("'"):  # The name is a formula, or holds several ranges.
            raise ValueError
    except ValueError:
        shown = [name for name, (owner, _) in tables.items() if not owner.hidden]
        others = f", or one of the tables {', '.join(map(repr, shown))}" if shown else ""
        raise InputError(
            f"it has no range {text!r}; give one such as B2:F20 or Budget!B2:F20{others}"
        ) from None
    return _worksheet(book, sheet_names(prefix)[0] if prefix else sheet), area
