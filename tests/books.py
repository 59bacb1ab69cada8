"""Terse workbooks for tests, and ways to look at a result that share no code with the product."""

import io
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from openpyxl.utils import get_column_letter, range_boundaries
from PIL import Image
from xlsxwriter.utility import xl_cell_to_rowcol

_SCATTERED = "budget", "inventory", "project-tracker", "sales-dashboard", "shift-plan"
SAMPLES = [Path(__file__).parents[1] / "samples" / f"{name}.xlsx" for name in _SCATTERED]
SHEET = "xl/worksheets/sheet1.xml"
FRUIT = [["Fruit", "Boxes", "Price"], ["Apples", 3, 10], ["Pears", 5, 20], ["Plums", 8, 30], ["Figs", 13, 40]]
STAFF = [["Team", "Heads"], ["Sales", 4], ["Stores", 7], ["Office", 2]]
needs_office = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop>
</item></oor:items>"""


def make(more=None, options=None, **blocks):
    """A sheet named Data with each block at its corner, as in `make(F8=FRUIT)`; `more(book,
    sheet)` adds to it.
    """
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, options) as book:
        sheet = book.add_worksheet("Data")
        for corner, rows in blocks.items():
            put(sheet, corner, rows)
        if more:
            more(book, sheet)
    return stream.getvalue()


def put(sheet, corner, rows, style=None):
    top, left = xl_cell_to_rowcol(corner)
    for offset, row in enumerate([[rows]] if isinstance(rows, str) else rows):
        sheet.write_row(top + offset, left, row, style)


def mess(more=None, options=None, **blocks):
    """Fruit at F8:H12 and staff at M20:N23, both far from where they belong."""
    return make(more, options, F8=FRUIT, M20=STAFF, **blocks)


def add_chart(book, sheet, corner, values="=Data!$G$9:$G$12", kind="column"):
    chart = book.add_chart({"type": kind})
    chart.add_series({"values": values})
    sheet.insert_chart(corner, chart)


def png(width=120, height=60):
    Image.new("RGB", (width, height), "teal").save(stream := io.BytesIO(), "PNG")
    return {"image_data": stream}


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(contents):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return stream.getvalue()


def xml(result, part=SHEET):
    return parts(getattr(result, "workbook", result))[part].decode()


def patched(data, old, new, part=SHEET):
    text, count = re.subn(old, new, xml(data, part))
    assert count, f"{old} is not in {part}"
    return zipped(parts(data) | {part: text})


def with_part(data, kind, name, content, owner=SHEET):
    """Adds xl/NAME, linked from its owner."""
    contents, folder, file = parts(data), *owner.rsplit("/", 1)
    links = f"{folder}/_rels/{file}.rels"
    empty = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>'
    family = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationship Id="r{kind}" Type="{family}/{kind}" Target="/xl/{name}"/></Relationships>'
    contents[links] = contents.get(links, empty).replace(b"</Relationships>", link.encode())
    return zipped(contents | {f"xl/{name}": content})


def load(result, name="Data", **options):
    return openpyxl.load_workbook(io.BytesIO(getattr(result, "workbook", result)), **options)[name]


def pixels(sheet, letter):
    return sheet.column_dimensions[letter].width * 7


def component(result, cell, sheet=0):
    column, row = range_boundaries(cell)[:2]
    for each in result.report.sheets[sheet].components:
        left, top, right, bottom = range_boundaries(each.source)
        if each.type != "chart" and left <= column <= right and top <= row <= bottom:
            return each
    return None


def offset(result, cell, sheet=0):
    """How far the report says that a cell went, down and across."""
    if not (found := component(result, cell, sheet)):
        return 0, 0
    (left, top, *_), (new_left, new_top, *_) = map(range_boundaries, (found.source, found.target))
    return new_top - top, new_left - left


def went(result, address, like=None):
    """An address, with its $ signs, after the move of its first cell, which must have moved."""
    down, across = offset(result, like or address.replace("$", "").partition(":")[0])
    assert (down, across) != (0, 0)

    def shift(match):
        row, column = xl_cell_to_rowcol(match[2] + match[4])
        return f"{match[1]}{get_column_letter(column + 1 + across)}{match[3]}{row + 1 + down}"

    return re.sub(r"(\$?)([A-Z]+)(\$?)(\d+)", shift, address)


def recalculated(workbooks, folder):
    """Each workbook as LibreOffice saves it after calculating every formula."""
    (folder / "profile/user").mkdir(parents=True)
    (folder / "profile/user/registrymodifications.xcu").write_text(_RECALCULATE)
    files = [folder / f"{number}.xlsx" for number in range(len(workbooks))]
    for file, data in zip(files, workbooks, strict=True):
        file.write_bytes(data)
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    subprocess.run(
        [*command, "--convert-to", "xlsx", "--outdir", folder / "out", *files], check=True, timeout=300
    )
    return [openpyxl.load_workbook(folder / "out" / file.name, data_only=True) for file in files]
