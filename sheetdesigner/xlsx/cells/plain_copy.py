"""Writes the copy of a workbook that IronCalc calculates: only values, names, tables and unknown formulas.

The library refuses many files that Excel opens, and has no use for their styles or drawings. A formula
whose result is stored becomes that result, which is both quicker and surer than calculating it again.
"""

from __future__ import annotations

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from html import escape
from itertools import groupby
from typing import IO, NamedTuple

import numpy as np

from ..address import column_letters
from ..markup import serialise
from ..package.refusals import reading
from ..sheet import Sheet
from ..workbook import Workbook
from .formulas import formula_attributes, formula_texts
from .values import Kind

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_STYLES = f"""<styleSheet {_MAIN}><fonts><font/></fonts><fills><fill><patternFill/></fill></fills>
<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf xfId="0"/></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0"/></cellStyles></styleSheet>"""
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")
_FORMULA_ATTRIBUTES = "t", "ref", "si"


class Formula(NamedTuple):
    text: str
    attributes: Mapping[str, str]


def formulas_to_calculate(sheet: Sheet, rewrite: Callable[[str], str]) -> dict[int, Formula]:
    """Returns, by cell, the formulas without a result, and any that other cells may share."""
    if not sheet.cells.unknown.any():
        return {}
    cells, found = np.flatnonzero(sheet.cells.has_formula), {}
    contents, sources = sheet.cells.contents, sheet.cells.source[cells]
    with reading(f"a formula on {sheet.name!r}"):
        texts = list(formula_texts(contents, sources))
        attribute_sets, which = formula_attributes(contents, sources)
    for cell, text, number in zip(cells.tolist(), texts, which.tolist(), strict=True):
        is_shared = attribute_sets[number].keys() >= {"ref", "si"}
        if is_shared or sheet.cells.unknown[cell]:
            found[cell] = Formula(rewrite(text), attribute_sets[number])
    return found


def write_plain_copy(
    file: IO[bytes],
    book: Workbook,
    formulas: Mapping[str, Mapping[int, Formula]],
    rewrite: Callable[[str], str],
) -> None:
    strings: list[str] = []
    with zipfile.ZipFile(file, "w") as copy:
        for number, sheet in enumerate(book.sheets.values()):
            rows = "".join(_rows(sheet, formulas[sheet.name], len(strings)))
            strings += sheet.cells.contents.values.strings.tolist()
            copy.writestr(
                f"xl/worksheets/{number}.xml", f"<worksheet {_MAIN}><sheetData>{rows}</sheetData></worksheet>"
            )
            tables = book.package.linked(sheet.part, "table")
            for place, table in enumerate(tables):
                copy.writestr(f"xl/tables/{number}-{place}.xml", serialise(book.package.xml(table)))
            targets = (f"../tables/{number}-{place}.xml" for place in range(len(tables)))
            copy.writestr(f"xl/worksheets/_rels/{number}.xml.rels", _links("table", targets))
        items = "".join(f'<si><t xml:space="preserve">{escape(text)}</t></si>' for text in strings)
        copy.writestr("xl/sharedStrings.xml", f"<sst {_MAIN}>{_NOT_IN_XML.sub(' ', items)}</sst>")
        copy.writestr("xl/styles.xml", _STYLES)
        copy.writestr("xl/workbook.xml", _workbook(book, rewrite))
        targets = (f"worksheets/{number}.xml" for number in range(len(book.sheets)))
        copy.writestr("xl/_rels/workbook.xml.rels", _links("worksheet", targets))


def _workbook(book: Workbook, rewrite: Callable[[str], str]) -> str:
    scopes = {None: ""} | {name: f' localSheetId="{number}"' for number, name in enumerate(book.sheets)}
    sheets = "".join(
        f'<sheet name="{escape(name)}" sheetId="{number + 1}" r:id="r{number}"/>'
        for number, name in enumerate(book.sheets)
    )
    names = "".join(
        f'<definedName name="{escape(name)}"{scopes[scope]}>{escape(rewrite(node.text))}</definedName>'
        for name, scope, node in book.names
        if node.text and scope in scopes and not name.startswith("_xlnm.")
    )
    body = f"<sheets>{sheets}</sheets><definedNames>{names}</definedNames>"
    return f'<workbook {_MAIN} xmlns:r="{_LINKS}">{body}</workbook>'


def _links(kind: str, targets: Iterable[str]) -> str:
    links = (
        f'<Relationship Id="r{n}" Type="{_LINKS}/{kind}" Target="{each}"/>' for n, each in enumerate(targets)
    )
    return f"<Relationships>{''.join(links)}</Relationships>"


def _rows(sheet: Sheet, formulas: Mapping[int, Formula], first_string: int) -> Iterator[str]:
    cells, values = sheet.cells, sheet.cells.contents.values
    which = np.flatnonzero(cells.filled)
    arrays = cells.row[which], cells.column[which], which, cells.kind[which], cells.numbers(which)
    columns = (each.tolist() for each in (*arrays, values.text[cells.source[which]]))
    for row, in_row in groupby(zip(*columns, strict=True), lambda cell: cell[0]):
        yield f'<row r="{row}">'
        for _, column, cell, kind, number, text in in_row:
            if cell in formulas:
                rest = _formula(formulas[cell])
            elif kind == Kind.NUMBER:
                rest = f"><v>{number!r}</v>"
            elif kind == Kind.CONSTANT:
                rest = _constant(values.strings[text])
            else:
                rest = f' t="s"><v>{first_string + text}</v>'
            yield f'<c r="{column_letters(column)}{row}"{rest}</c>'
        yield "</row>"


def _formula(formula: Formula) -> str:
    kept = (name for name in _FORMULA_ATTRIBUTES if name in formula.attributes)
    attributes = "".join(f' {name}="{escape(formula.attributes[name])}"' for name in kept)
    return f"><f{attributes}>{escape(formula.text)}</f><v>0</v>"


def _constant(text: str) -> str:
    return f' t="e"><v>{escape(text)}</v>' if text.startswith("#") else f' t="b"><v>{int(text == "TRUE")}</v>'
