"""The array code that touches every cell, against plain versions that handle one cell at a time."""

import re
from random import Random

import numpy as np
import pytest
from books import SHEET, make, parts, patched, zipped
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from openpyxl.utils import get_column_letter
from openpyxl.utils.cell import coordinate_to_tuple

from sheetdesigner.xlsx.address import Area
from sheetdesigner.xlsx.apply import apply_plan
from sheetdesigner.xlsx.cells import formulas, writer
from sheetdesigner.xlsx.cells.scanning import decimals
from sheetdesigner.xlsx.package import archive
from sheetdesigner.xlsx.plan import Move, SheetPlan
from sheetdesigner.xlsx.references.index import build_index
from sheetdesigner.xlsx.verify.references import reference_faults
from sheetdesigner.xlsx.workbook import read_workbook

CONTENTS = [
    ("", ""),
    ("", "<v>12.5</v>"),
    (' t="b"', "<v>1</v>"),
    (' t="inlineStr"', '<is><t xml:space="preserve"> &lt;c r="A1"&gt; ä </t></is>'),
    (' t="str"', '<f>IF(A1&gt;2,"a &amp; b","c")</f><v>c</v>'),
    (' cm="1"', '<f t="array" ref="B2">SUM(A1:A2)</f><v>3</v>'),
    ("", '<f ca="1"/><v>3</v>'),
]
ROW_ATTRIBUTES = ["", ' spans="1:9"', ' ht="30" customHeight="1"', ' hidden="1" outlineLevel="2"']
SPELLINGS = {
    "plain": lambda text: text,
    "indented": lambda text: re.sub(r"(</?(?:row|c)\b)", r"\n  \1", text).replace("><v>", ">\n<v>"),
    "prefixed": lambda text: re.sub(r"<(/?)(?=[a-z])", r"<\1x:", text).replace("xmlns=", "xmlns:x=", 1),
    "single quotes": lambda text: re.sub(r' ([rs])="(\w+)"(?!&)', r" \1='\2'", text),
    "comments": lambda text: text.replace("</row>", "<!-- <c> --></row>"),
    "lower case": lambda text: re.sub(r' r="[A-Z]+(?=\d+"[ />])', lambda found: found[0].lower(), text),
}


def read(data):
    return read_workbook(data, lambda _: 7)


def random_rows(random):
    """Addresses stand anywhere among the attributes, or are left out where they can be."""

    def tag(name, address, is_implied, attributes):
        own = "" if is_implied and random.random() < 0.5 else f' r="{address}"'
        return f"<{name}{own}{attributes}" if random.random() < 0.7 else f"<{name}{attributes}{own}"

    rows, row = [], 0
    for _ in range(random.randrange(40)):
        row += (down := random.choice([1, 1, 2, 9_000]))
        cells, column = [], 0
        for _ in range(random.randrange(6)):
            column += (across := random.choice([1, 1, 3, 700]))
            attributes, inner = random.choice(CONTENTS)
            style = random.choice(["", ' s="0"', ' s="1"'])
            opening = tag("c", f"{get_column_letter(column)}{row}", across == 1, style + attributes)
            cells.append(f"{opening}>{inner}</c>" if inner or random.random() < 0.5 else f"{opening}/>")
        opening = tag("row", row, down == 1, random.choice(ROW_ATTRIBUTES))
        rows.append(f"{opening}>{''.join(cells)}</row>" if cells else f"{opening}/>")
    return "".join(rows)


def with_rows(rows, spell=SPELLINGS["plain"]):
    blank = make(lambda book, sheet: sheet.write("A1", 1, book.add_format({"bold": True})))
    data = patched(blank, "<sheetData>.*</sheetData>", lambda _: f"<sheetData>{rows}</sheetData>")
    return zipped(parts(data) | {SHEET: spell(parts(data)[SHEET].decode())})


def described(node):
    """An element's descendants, without prefixes or the space that indents them."""
    return [
        (etree.QName(each).localname, dict(each.attrib), each.text) for each in node.iterdescendants("{*}*")
    ]


def plain_reading(root):
    """Each row's attributes, and each cell's style, other attributes and content."""
    rows, cells, row = {}, {}, 0
    for node in root.iter("{*}row"):
        row, column = int(node.attrib.pop("r", row + 1)), 0
        rows[row] = dict(node.attrib)
        for cell in node.iterfind("{*}c"):
            address = cell.attrib.pop("r", None)
            column = coordinate_to_tuple(address)[1] if address else column + 1
            cells[row, column] = int(cell.attrib.pop("s", 0)), dict(cell.attrib), described(cell)
    return rows, cells


def fragment(content):
    return etree.fromstring(b'<sheetData xmlns:x="x">%s</sheetData>' % content)


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("chunk", [400, archive.CHUNK])
def test_the_scanner_finds_what_a_tree_holds(spelling, chunk, monkeypatch):
    monkeypatch.setattr(archive, "CHUNK", chunk)
    for seed in range(8):
        data = with_rows(random_rows(Random(seed)), SPELLINGS[spelling])
        found = read(data).sheets["Data"].data
        rows = zip(found.row_numbers.tolist(), found.row_kinds.tolist(), strict=True)
        cells, contents = {}, found.cells.contents
        for n, source in enumerate(found.cells.source):
            inner = contents.data[contents.edges[source] : contents.edges[source + 1]]
            cell = fragment(
                b"<c%s>%s</c>" % (contents.attribute_sets[contents.attribute_set[source]], inner)
            )[0]
            cells[found.cells.row[n], found.cells.column[n]] = (
                found.cells.style[n],
                dict(cell.attrib),
                described(cell),
            )
        expected = plain_reading(etree.fromstring(parts(data)[SHEET]))
        assert ({row: found.row_attributes[kind] for row, kind in rows}, cells) == expected


@pytest.mark.parametrize("spelling", ["plain", "prefixed"])
@pytest.mark.parametrize("batch", [7, writer.BATCH])
def test_the_writer_gives_each_cell_back_at_its_new_place_with_its_new_formula(spelling, batch, monkeypatch):
    monkeypatch.setattr(writer, "BATCH", batch)
    monkeypatch.setattr(formulas, "BATCH", batch)
    move = Move(Area(1, 1, 500_000, 3), 500_000, 20)
    for seed in range(8):
        data = with_rows(random_rows(Random(seed)), SPELLINGS[spelling])
        sheet = read(data).sheets["Data"]
        rows, cells = plain_reading(etree.fromstring(parts(data)[SHEET]))
        places = [
            place for place, cell in cells.items() if cell[2] and cell[2][0][0] == "f" and cell[2][0][2]
        ]
        for place in places:
            cells[place][2][0] = *cells[place][2][0][:2], f'{place}<>"é&"'
        sources = np.array([list(cells).index(place) for place in places], int)
        contents = formulas.with_formulas(sheet.cells.contents, sources, [f'{each}<>"é&"' for each in places])
        after = apply_plan(sheet, SheetPlan("Data", moves=[move]), derive=None)

        new_rows, new_cells = plain_reading(fragment(b"".join(writer.rows_xml(after, contents))))
        moved = {(r + 500_000, c + 20) if c <= 3 else (r, c): cell for (r, c), cell in cells.items()}
        assert list(new_cells.items()) == sorted(moved.items())
        assert all(
            new_rows[row] == {k: v for k, v in each.items() if k != "spans"} for row, each in rows.items()
        )


@given(st.lists(st.from_regex(r"-?([0-9]{1,18}\.?[0-9]{0,18}|\.[0-9]{1,9})(E-?[0-9])?", fullmatch=True)))
def test_numbers_are_read_exactly_as_float_reads_them(texts):
    data = "".join(f"<v>{text}</v>" for text in texts).encode()
    starts, ends = np.array([each.span(1) for each in re.finditer(rb"<v>(.*?)<", data)], int).reshape(-1, 2).T
    assert decimals(data, starts, ends).tolist() == list(map(float, texts))


BLOCKS = [Area(2, 2, 4, 3), Area(2, 6, 3, 8), Area(8, 3, 11, 4)]


def numbered_cells(moves):
    """Each cell of the blocks holds its own first address, so a value tells which cell it is."""
    return {
        (row + down, column + across): row * 100 + column
        for (top, left, bottom, right), down, across in moves
        for row in range(top, bottom + 1)
        for column in range(left, right + 1)
    }


def workbook_reading(cells, area):
    def more(book, sheet):
        for (row, column), value in cells.items():
            sheet.write(row - 1, column - 1, value)
        book.add_worksheet("Other").write("A1", f"=SUM(Data!{area.absolute})")

    return build_index(read(make(more)))


def held(cells, area):
    return {
        (r - area.top, c - area.left): value for (r, c), value in cells.items() if area.holds(Area.cell(r, c))
    }


def test_the_reference_check_objects_exactly_when_a_range_holds_other_cells():
    random, verdicts = Random(3), []
    before = numbered_cells([Move(block, 0, 0) for block in BLOCKS])
    while len(verdicts) < 50:
        offsets = [(random.randint(0, 5), random.randint(0, 5)) for _ in range(2)]
        moves = [Move(block, *random.choice(offsets)) for block in BLOCKS]
        if len(after := numbered_cells(moves)) < len(before):
            continue
        top, left = random.choice(list(before))
        old = Area(top, left, top + random.choice([0, 1, 8]), left + random.choice([0, 1, 5]))
        new = old.shifted(*random.choice([*offsets, (0, 0)]))
        faults = list(
            reference_faults(workbook_reading(before, old), workbook_reading(after, new), {"Data": moves})
        )
        verdicts.append(bool(faults))
        assert bool(faults) == (held(before, old) != held(after, new)), (moves, old, new)
    assert 10 < sum(verdicts) < 40
