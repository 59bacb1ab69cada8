import errno
import os
import tracemalloc
import zipfile
from random import Random

import pytest
from books import FRUIT, SHEET, STAFF, load, make, mess, parts, patched, put, went, xml, zipped
from openpyxl.utils import get_column_letter

from sheetdesigner import InputError, OutputError, SheetDesignerError, design
from sheetdesigner.xlsx import limits

COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
BINARY = patched(mess(), "workbook.xml", "workbook.bin", "_rels/.rels")
REFUSED = {
    "empty": b"",
    "cut off": mess()[:2000],
    "CSV": b"Fruit;Boxes\r\nApples;3\r\n",
    "HTML": b"<html><table></table></html>",
    "not a workbook": b"\x89PNG\r\n\x1a\n\0\0",
    "old .xls": COMPOUND,
    "encrypted": COMPOUND + "EncryptedPackage".encode("utf-16-le"),
    r"\.ods": zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": "<a/>"}),
    r"\.xlsb": zipped(parts(BINARY) | {"xl/workbook.bin": b"\0"}),
    "signed": zipped(parts(mess()) | {"_xmlsignatures/sig1.xml": "<a/>"}),
    "zip archive but not": zipped({"notes.txt": "Hello"}),
    "holds no workbook": zipped(parts(mess()) | {"xl/workbook.xml": "<document/>"}),
    "'Data' is missing": zipped({name: part for name, part in parts(mess()).items() if name != SHEET}),
    "no name of its own": patched(mess(), "(<sheet .*?/>)", r"\1\1", "xl/workbook.xml"),
    "damaged .*Data": zipped(parts(mess()) | {SHEET: xml(mess())[:900]}),
    "outside the grid": patched(mess(), 'r="F8"', 'r="ZZZ8"'),
    "format that the workbook lacks": patched(mess(), 'r="F8"', 'r="F8" s="99"'),
    "nested deeper": patched(mess(), "</worksheet>", "<a>" * 300 + "</a>" * 300 + "</worksheet>"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_cause_and_leaves_an_existing_output_alone(cause, tmp_path):
    (source := tmp_path / "in.xlsx").write_bytes(REFUSED[cause])
    (output := tmp_path / "out.xlsx").write_bytes(b"earlier")
    with pytest.raises(InputError, match=rf"in\.xlsx: .*{cause}"):
        design(source, output)
    assert output.read_bytes() == b"earlier" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("part", [SHEET, "xl/sharedStrings.xml", "xl/workbook.xml", "xl/styles.xml"])
def test_entities_are_refused_and_never_resolved(part, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("swordfish")
    data = patched(mess(), r"\?>", f'?><!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]>', part)
    with pytest.raises(InputError, match="entities") as refusal:
        design(zipped(parts(data) | {part: xml(data, part).replace("Apples", "&e;")}))
    assert "swordfish" not in str(refusal.value)


def test_an_empty_name_or_font_number_does_no_harm():
    data = mess(lambda book, _: book.define_name("Rate", "=Data!$G$9"), I9=[['=IF(Rate>1,"a","b")']])
    data = patched(data, 'name="Rate"', 'name=""', "xl/workbook.xml")
    sheet = design(patched(data, r'(<cellXfs.*?fontId=")0', r"\1", "xl/styles.xml")).report.sheets[0]
    assert (sheet.action, sheet.themed) == ("rearranged", True)


def test_the_input_is_never_the_output_even_by_another_name(tmp_path):
    (source := tmp_path / "in.xlsx").write_bytes(data := mess())
    os.link(source, tmp_path / "twin.xlsx")
    for options in ({"output": source}, {"output": tmp_path / "twin.xlsx"}, {"report": source}):
        with pytest.raises(OutputError, match="same file"):
            design(source, **options)
    assert source.read_bytes() == data


def test_an_output_that_excel_has_open_is_refused(tmp_path):
    for name in ("out.xlsx", "~$out.xlsx"):
        (tmp_path / name).write_bytes(b"earlier")
    with pytest.raises(OutputError, match="open in another program"):
        design(mess(), tmp_path / "out.xlsx")


def test_a_report_that_cannot_be_written_stops_the_workbook_too(tmp_path):
    with pytest.raises(OutputError, match="folder does not exist"):
        design(mess(), tmp_path / "out.xlsx", report=tmp_path / "missing/report.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(OSError(errno.ENOSPC, "full"), OutputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_full_disk_or_ctrl_c_leaves_no_half_written_file(fault, seen, monkeypatch, tmp_path):
    def fail(_):
        raise fault

    monkeypatch.setattr(os, "fsync", fail)
    (output := tmp_path / "out.xlsx").write_bytes(b"earlier")
    with pytest.raises(seen):
        design(mess(), output)
    assert list(tmp_path.iterdir()) == [output] and output.read_bytes() == b"earlier"


def stuffed(path, filler, times):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts(mess()).items():
            with archive.open(name, "w") as stream:
                stream.write(content)
                for _ in range(times * (name == SHEET)):
                    stream.write(filler)
    return path


@pytest.mark.parametrize(
    ("filler", "times", "cause"),
    [
        (b" " * 2**20, limits.UNPACKED_BYTES // 2**20, "unpacks to more"),
        (b"<c/>" * 10**5, limits.CELLS // 10**5 + 1, "cells"),
    ],
    ids=["size", "cells"],
)
def test_input_past_a_limit_is_refused_in_little_memory(filler, times, cause, tmp_path):
    path = stuffed(tmp_path / "huge.xlsx", filler, times)
    tracemalloc.start()
    with pytest.raises(InputError, match=f"limit.*{cause}|{cause}.*limit"):
        design(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * 2**20


@pytest.mark.parametrize(
    ("before", "encoding"), [("<sheetData>", "utf-8"), ("</sheetData>", "utf-16"), ("</worksheet>", "utf-8")]
)
def test_a_worksheet_with_too_much_besides_its_cells_is_refused_in_little_memory(before, encoding):
    rule = '<conditionalFormatting sqref="A1"><cfRule priority="1"/></conditionalFormatting>'
    rules = rule * (70 * 2**20 // len((rule * 99).encode(encoding)) * 99)
    text = xml(mess()).replace("UTF-8", encoding).replace(before, rules + before)
    data = zipped(parts(mess()) | {SHEET: text.encode(encoding)})
    tracemalloc.start()
    with pytest.raises(InputError, match="64 MB besides its cells"):
        design(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * 2**20


def test_too_many_components_are_refused(monkeypatch):
    def more(_, sheet):
        for n in range(limits.COMPONENTS + 1):
            put(sheet, f"{get_column_letter(n % 10 * 7 + 1)}{n // 10 * 9 + 1}", STAFF)

    monkeypatch.setattr(limits, "COMPONENTS", 50)
    with pytest.raises(InputError, match="separate blocks"):
        design(make(more))


def test_a_stray_cell_in_the_last_corner_is_designed_like_any_other():
    result = design(mess(XFD1048576="stray"))
    assert load(result)[went(result, "XFD1048576")].value == "stray" and len(result.workbook) < 20_000


def test_two_thousand_tiny_components_are_all_kept():
    def more(_, sheet):
        for n in range(2000):
            put(sheet, f"{get_column_letter(n % 40 * 7 + 1)}{n // 40 * 9 + n % 3 + 1}", STAFF)

    sheet = design(make(more), rearrange=True).report.sheets[0]
    assert len(sheet.components) == 2000 and sheet.action == "rearranged" and not sheet.defects_after.total


def test_damage_anywhere_gives_a_result_or_a_clear_refusal():
    def more(book, sheet):
        sheet.add_table("A1:C5", {"columns": [{"header": name} for name in FRUIT[0]]})
        sheet.merge_range("P2:Q2", "Stock report", book.add_format({"bold": True}))
        sheet.conditional_format("G9:G12", {"type": "data_bar"})
        sheet.write_comment("G9", "Check")
        sheet.insert_textbox("R9", "Note")
        sheet.set_column("G:G", 12)
        sheet.freeze_panes(1, 0)
        sheet.write_formula("I9", "=SUM(G9:H9)", None, 13)

    random, contents, outcomes = Random(1), parts(mess(more, A1=FRUIT)), set()
    names = [name for name in contents if name.startswith("xl/") and "theme" not in name]
    for _ in range(100):
        pieces = contents[name := random.choice(names)].split(b'"')
        pieces[random.randrange(1, len(pieces), 2)] = random.choice(
            [b"", b"-1", b"x", b"A0:B", b"99999999999", b"1e999", b"nan"]
        )
        try:
            outcomes.add(type(design(zipped(contents | {name: b'"'.join(pieces)}), rearrange=True)).__name__)
        except SheetDesignerError as error:
            outcomes.add(type(error).__name__)
    assert outcomes == {"Result", "InputError"}
