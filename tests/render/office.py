"""Compares pictures with what LibreOffice shows, which it is asked for as a web page of the same sheet."""

import io
import re
import subprocess
from collections import Counter

from lxml import html
from openpyxl.utils import get_column_letter
from PIL import Image

from sheetdesigner.xlsx.address import Area

_LIKE = 24  # levels of red, green or blue


def shown_by_office(paths, folder):
    """For each workbook and each of its sheets' tables: the text and fill of every cell, by address."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "html", "--outdir", folder, *paths]
    subprocess.run(command, check=True, timeout=900, capture_output=True)
    pages = (html.parse(folder / f"{path.stem}.html") for path in paths)
    return [[_cells(table) for table in page.xpath("//body/table")] for page in pages]


def _cells(table):
    cells, taken = {}, set()
    for row, line in enumerate(table.iterfind("tr"), 1):
        column = 0
        for cell in line.iterfind("td"):
            column = next(n for n in range(column + 1, 2**15) if (row, n) not in taken)
            down, across = (int(cell.get(span, 1)) for span in ("rowspan", "colspan"))
            taken |= {(row + r, column + c) for r in range(down) for c in range(across)}
            for note in cell.findall(".//comment"):
                note.drop_tree()
            cells[f"{get_column_letter(column)}{row}"] = cell.text_content(), cell.get("bgcolor")
    return cells


def _letters(text):
    return re.sub(r"\s", "", text)


def _same_text(ours, theirs):
    """The page has no column widths, so a number that we shorten or hash to fit is whole there."""
    if ours == theirs or set(ours) == {"#"}:
        return True
    try:
        last_digit = 10.0 ** (
            int(ours.partition("E")[2] or 0) - len(ours.partition("E")[0].partition(".")[2])
        )
        return abs(float(ours) - float(theirs)) <= last_digit * 0.51
    except ValueError:
        return False


def differences(picture, theirs, drawings=0):
    """The number of texts and fills compared, and those that differ. Cells under drawings are passed over."""
    image, counts, found = Image.open(io.BytesIO(picture.png())).convert("RGB"), Counter(), []
    covers = [picture.drawing_box(n) for n in range(drawings)]
    for address in {**theirs, **picture.texts}:
        box, (text, fill) = picture.cells_box(Area.parse(address)), theirs.get(address, ("", None))
        if min(box.width, box.height) < 8 or any(box.overlaps(cover) for cover in covers):
            continue
        ours = picture.texts.get(address, "")
        counts["texts"] += bool(_letters(ours + text))
        if not _same_text(_letters(ours), _letters(text)):
            found.append(("text", address, ours, text))
        if fill:
            counts["fills"] += 1
            ground = max(image.crop(box.grown(-2)).getcolors(10**6))[1]
            if max(abs(a - b) for a, b in zip(ground, bytes.fromhex(fill[1:]), strict=True)) > _LIKE:
                found.append(("fill", address, ground, fill))
    return counts, found
