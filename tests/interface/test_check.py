import io
import json

import openpyxl
import pytest
from books import FRUIT, SAMPLES, make
from command_line import exit_status

from sheetdesigner import UsageError, check, design, render, score

RAW = make(A1=[["Fruit", "Sales"], ["Apples and other orchard fruit", 12500.5], ["Figs", 980]])


def test_check_lists_each_problem_with_its_place_and_writes_nothing(tmp_path, capsys):
    (file := tmp_path / "raw.xlsx").write_bytes(RAW)
    assert exit_status("check", file) == 1
    lines = capsys.readouterr().out.splitlines()
    assert f"{file}: Data!B2:B3: numbers have no format" in lines
    assert f"{file}: Data!A1:B1: the header is plain or out of line" in lines
    assert list(tmp_path.iterdir()) == [file] and file.read_bytes() == RAW


def test_check_gives_json_and_goes_on_after_a_bad_file(tmp_path, capsys):
    design(RAW, tmp_path / "done.xlsx")
    assert exit_status("check", tmp_path / "gone.xlsx", tmp_path / "done.xlsx", "--json") == 1
    out, errors = capsys.readouterr()
    assert "gone.xlsx" in errors and json.loads(out) == {"file": str(tmp_path / "done.xlsx"), "findings": []}


def test_check_takes_a_folder_for_the_workbooks_under_it(tmp_path, capsys):
    (tmp_path / "march").mkdir()
    assert exit_status("check", tmp_path) == 1 and "no workbook" in capsys.readouterr().err
    design(RAW, tmp_path / "march/done.xlsx")
    for name in ("~$done.xlsx", "notes.txt"):
        (tmp_path / "march" / name).write_bytes(b"not a workbook")
    assert exit_status("check", tmp_path) == 0
    (tmp_path / "march/raw.XLSX").write_bytes(RAW)
    assert exit_status("check", tmp_path) == 1 and "raw.XLSX: Data!B2:B3" in capsys.readouterr().out


@pytest.mark.parametrize("text", ["A=" + '""' * 200 + "=", "A=" + "[" * 5000], ids=["quotes", "long"])
def test_a_format_that_cannot_be_read_is_refused(text):
    assert exit_status("check", "any.xlsx", "--format", text) == 2


@pytest.mark.parametrize("sample", sorted(SAMPLES[0].parent.glob("*.xlsx")), ids=lambda path: path.stem)
def test_check_fails_on_a_sample_and_passes_on_its_result(sample, tmp_path):
    design(sample, tmp_path / "done.xlsx")
    assert (exit_status("check", sample), exit_status("check", tmp_path / "done.xlsx")) == (1, 0)


def test_check_asks_only_for_what_the_options_would_do():
    fitted = design(RAW, fit_only=True).workbook
    assert check(RAW, fit_only=True) and check(fitted) and not check(fitted, fit_only=True)


def test_an_openpyxl_workbook_or_an_open_file_is_taken_wherever_a_path_is(tmp_path):
    book = openpyxl.Workbook()
    for row in FRUIT:
        book.active.append(row)
    design(book, tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["A1"].font.b and not book.active["A1"].font.b
    assert check(book) and score(book) and "Apples" in render(book).svg
    book.save(saved := io.BytesIO())
    result = design(saved, written := io.BytesIO())
    assert written.getvalue() == result.workbook
    with (tmp_path / "out.xlsx").open("rb") as file:
        assert check(file) == []


@pytest.mark.parametrize("source", [io.StringIO("a,b"), 7])
def test_anything_else_is_refused_by_its_kind(source):
    with pytest.raises(UsageError, match=type(source).__name__):
        design(source)
