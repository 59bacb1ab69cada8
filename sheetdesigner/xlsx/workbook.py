"""Reads a workbook: its sheets, styles, strings and names."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from ..core.arrays import Objects, objects
from ..core.errors import InputError
from .address import Area
from .cells.counting import refuse_too_many_cells
from .cells.sheet_data import read_sheet_data
from .cells.strings import read_strings
from .concealment import concealed_cells, with_concealment
from .markup import Element, is_true, local_name, parse
from .package.archive import Package
from .package.refusals import RESAVE, reading
from .package.tabs import Tab, main_part, read_tabs
from .references.syntax import areas_in
from .sheet import Sheet
from .styles.colours import theme_colours
from .styles.model import Font, Look, Style
from .styles.reader import read_rule_looks, read_styles
from .styles.rules import read_rules
from .worksheet.reader import read_sheet

PRINT_AREA, PRINT_TITLES = "_xlnm.Print_Area", "_xlnm.Print_Titles"
FILTER_DATABASE = "_xlnm._FilterDatabase"
_MACRO_KINDS = {"vbaProject", "xlMacrosheet", "xlIntlMacrosheet"}
_STYLES_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"


class Name(NamedTuple):
    name: str
    scope: str | None  # The name of the sheet that it belongs to, or None for the whole workbook.
    node: Element


@dataclass(frozen=True)
class Workbook:
    package: Package
    part: str
    tabs: list[str]  # Every sheet's name in order, with chart sheets.
    sheets: dict[str, Sheet]  # The worksheets, by name.
    styles: list[Style]
    strings: Objects
    names: list[Name]
    date1904: bool
    rule_looks: list[Look]  # What conditional formats refer to by `dxfId`.
    palette: list[str]  # The theme's colours, in the order in which cells count them.

    @cached_property
    def has_macros(self) -> bool:
        return any(link.kind in _MACRO_KINDS for link in self.package.links(self.part))

    @property
    def extension(self) -> str:
        """Holds the extension under which Excel opens a file of this kind, such as ".xlsm"."""
        kind = self.package.content_type(self.part)
        return ".xl" + ("t" if "template" in kind else "s") + ("m" if "macroEnabled" in kind else "x")

    def print_titles(self, sheet: str) -> list[Area]:
        own = (each for each in self.names if (each.name, each.scope) == (PRINT_TITLES, sheet))
        return [area for each in own for area in areas_in(each.node.text or "")]

    def is_in_sight(self, sheet_name: str, area: Area) -> bool:
        """Returns whether a reader can see every value in a range, so that it may be repeated elsewhere."""
        sheet = self.sheets.get(sheet_name)
        if sheet is None or sheet.hidden:
            return False
        cells = sheet.cells.within(area)
        return not concealed_cells(sheet, self.styles, cells[sheet.cells.filled[cells]]).any()

    def styles_tree(self) -> Element:
        """Returns the style sheet, to be changed and saved. A workbook without one gets one."""
        if not self.package.linked(self.part, "styles"):
            namespace = etree.QName(self.package.xml(self.part)).namespace
            empty = parse(f'<styleSheet xmlns="{namespace}"/>'.encode())
            self.package.add(self.part, "styles", _STYLES_TYPE, empty)
        self.package.store(part := self.package.linked(self.part, "styles")[0])
        return self.package.xml(part)


def read_workbook(data: bytes, digit_width: Callable[[Font], int], like: Workbook | None = None) -> Workbook:
    """Reads a workbook as it is stored, and calculates nothing.

    `like` is the workbook that this one was written from; a part that they share is not read again.
    """
    package = Package(data)
    part = _workbook_part(package)
    root = package.xml(part)
    with reading(part):
        tabs = read_tabs(package)
        worksheets, tab_names = _worksheets(tabs), [tab.name for tab in tabs]
        names = _names(root, tab_names)
    if not like:
        refuse_too_many_cells(package, [tab.part for tab in worksheets])
    with reading("the styles"):
        tree, theme = (
            next(map(package.xml, package.linked(part, kind)), None) for kind in ("styles", "theme")
        )
        unchanged = like and all(package.same(each, like.package) for each in package.linked(part, "styles"))
        styles = like.styles if like and unchanged else read_styles(tree, theme)
        rule_looks, palette = read_rule_looks(tree, theme), theme_colours(theme)
    strings = _shared_strings(package, part, like)
    date1904 = any(is_true(node.get("date1904")) for node in root.iterfind("{*}workbookPr"))
    book = Workbook(package, part, tab_names, {}, styles, strings, names, date1904, rule_looks, palette)
    _read_sheets(book, worksheets, digit_width(styles[0].font), like)
    return book


def _workbook_part(package: Package) -> str:
    part = main_part(package)
    if part.endswith(".bin"):
        raise InputError(f"it is a binary (.xlsb) workbook; {RESAVE}")
    if not part or local_name(package.xml(part)) != "workbook":
        raise InputError("it is an Office file but holds no workbook; name an .xlsx or .xlsm file")
    return part


def _worksheets(tabs: list[Tab]) -> list[Tab]:
    if not tabs:
        raise ValueError("it lists no sheet")
    if not all(tab.name for tab in tabs) or len({tab.name for tab in tabs}) < len(tabs):
        raise ValueError("a sheet has no name of its own")
    worksheets = [tab for tab in tabs if tab.kind == "worksheet"]
    if missing := [tab.name for tab in worksheets if not tab.part]:
        raise ValueError(f"the sheet {missing[0]!r} is missing")
    return worksheets


def _names(root: Element, tabs: list[str]) -> list[Name]:
    scopes = dict(enumerate(tabs))
    return [
        Name(node.get("name", ""), scopes.get(int(node.get("localSheetId", -1))), node)
        for node in root.iterfind("{*}definedNames/{*}definedName")
    ]


def _shared_strings(package: Package, part: str, like: Workbook | None) -> Objects:
    strings = objects([])
    for table in filter(package.size, package.linked(part, "sharedStrings")):
        with reading(table), package.open(table) as stream:
            same = like and package.same(table, like.package)
            strings = like.strings if like and same else objects(read_strings(stream))
    return strings


def _read_sheets(book: Workbook, tabs: list[Tab], digit: int, like: Workbook | None) -> None:
    root = book.package.xml(book.part)
    stale = any(is_true(node.get("fullCalcOnLoad")) for node in root.iterfind("{*}calcPr"))
    for name, _, part, hidden in tabs:
        with reading(f"the sheet {name!r}"):
            if like and book.package.same(part, like.package):
                data = like.sheets[name].data
            else:
                data = read_sheet_data(book.package, part, book.strings, book.date1904)
                contents = replace(data.cells.contents, stale=stale)
                data = replace(data, cells=replace(data.cells, contents=contents))
            sheet = read_sheet(book.package, name, part, data, digit, book.styles[0].font)
            if not like:
                sheet.cells.contents.require_readable()
            used = sheet.cells.style, sheet.rows.styles(), sheet.columns.styles()
            if any(not 0 <= each.min(initial=0) <= each.max(initial=0) < len(book.styles) for each in used):
                raise ValueError("it uses a format that the workbook lacks")
            rules = list(read_rules(sheet.root, book.rule_looks, book.palette))
            sheet = replace(sheet, rules=rules, hidden=hidden)
            book.sheets[name] = with_concealment(sheet, book.styles, book.palette)
