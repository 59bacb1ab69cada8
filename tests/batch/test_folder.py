import gc
import json
import os
import shutil
import tracemalloc
from pathlib import Path

import openpyxl
import pytest
from command_line import exit_status

from sheetdesigner import InputError, UsageError, design
from sheetdesigner.batch import design_folder
from sheetdesigner.options import Options

SUMMARY, JOURNAL = "sheetdesigner-summary.xlsx", ".sheetdesigner-batch.jsonl"
posix = pytest.mark.skipif(os.name == "nt", reason="needs links or names that Windows restricts")


def statuses(*arguments, **options):
    return {row.file: row.status for row in design_folder(*arguments, jobs=1, **options)}


def tree(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_format_that_matches_nothing_is_told(inbox, tmp_path):
    (row,) = design_folder(inbox("a.xlsx"), tmp_path / "out", Options(formats={"Nowhere": "0.0"}))
    assert row.status == "designed" and "'Nowhere'" in row.message


def test_the_tree_is_mirrored_with_the_options_of_one_file(inbox, tmp_path, capsys):
    source, out = inbox("a.xlsx", "deep/er/B.XLSX", "~$a.xlsx"), tmp_path / "out"
    (source / "notes.txt").write_text("words")
    before = tree(source)
    assert exit_status("batch", source, out, "--theme", "forest", "--report", "--preview", "--jobs", 2) == 0
    written = tree(out)
    results = {name + extra for name in ("a.xlsx", "deep/er/B.XLSX") for extra in ("", ".json", ".html")}
    assert set(written) == results | {SUMMARY, JOURNAL}
    assert written["deep/er/B.XLSX"] == design(before["deep/er/B.XLSX"], theme="forest").workbook
    assert json.loads(written["a.xlsx.json"])["sheets"][0]["action"] == "rearranged"
    assert b"<h1>deep/er/B.XLSX</h1>" in written["deep/er/B.XLSX.html"]
    assert tree(source) == before
    shown = capsys.readouterr().out
    assert "passed over: notes.txt" in shown
    assert "passed over: ~$a.xlsx" in shown
    assert "2 designed, 2 passed over" in shown


def test_a_bad_file_fails_alone_and_the_summary_has_the_figures(inbox, tmp_path, capsys):
    source = inbox("good.xlsx")
    (source / "bad.xlsx").write_bytes((source / "good.xlsx").read_bytes()[:900])
    assert exit_status("batch", source, tmp_path / "out", "--jobs", 1) == 1
    assert "failed: bad.xlsx: " in capsys.readouterr().err
    summary = openpyxl.load_workbook(tmp_path / "out" / SUMMARY).active
    assert (summary["C1"].fill.fill_type, summary["C1"].alignment.horizontal) == ("solid", "right")
    heads, bad, good = summary.values
    sheet = design(source / "good.xlsx").report.sheets[0]
    assert heads[:4] == ("File", "Status", "Score before", "Score after")
    assert good[:6] == ("good.xlsx", "designed", sheet.score_before.total, sheet.score_after.total, 4, 0)
    assert good[6] > 0
    assert bad[:3] == ("bad.xlsx", "failed", None)
    assert bad[7]
    assert not (tmp_path / "out" / "bad.xlsx").exists()


def test_failed_files_are_not_kept_in_memory(tmp_path):
    (source := tmp_path / "in").mkdir()
    for n in range(40):
        (source / f"{n}.xlsx").write_bytes(bytes(2**20))
    held = []
    gc.disable()
    tracemalloc.start()
    try:
        statuses(
            source, tmp_path / "out", progress=lambda *_: held.append(tracemalloc.get_traced_memory()[0])
        )
    finally:
        tracemalloc.stop()
        gc.enable()
    assert len(held) >= 40 and held[-1] - held[5] < 10 * 2**20


@posix
def test_names_stay_text_in_the_summary_and_the_terminal(tmp_path, capsys):
    (source := tmp_path / "in").mkdir()
    names = ["=1+1", "\x1b[2J", "mailto:a", "{=SUM(1)}"]
    for name in names:
        (source / name).touch()
    assert exit_status("batch", source, tmp_path / "out") == 0
    cells = openpyxl.load_workbook(tmp_path / "out" / SUMMARY).active["A"][1:]
    assert [cell.value for cell in cells] == ["_x001B_[2J", "=1+1", "mailto:a", "{=SUM(1)}"]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert "\x1b" not in capsys.readouterr().out


def test_a_rerun_does_only_what_is_missing_or_out_of_date(inbox, tmp_path):
    source, out = inbox("same.xlsx", "changed.xlsx", "lost.xlsx"), tmp_path / "out"
    first = design_folder(source, out, jobs=1)
    inbox("changed.xlsx", "new.xlsx", price=7)
    (out / "lost.xlsx").unlink()
    os.utime(source / "same.xlsx")
    *redone, same = design_folder(source, out, jobs=1)
    assert [row.status for row in redone] == ["designed"] * 3
    assert (same.status, same.score_after) == ("up to date", first[-1].score_after)
    assert set(statuses(source, out, Options(theme="paper")).values()) == {"designed"}
    assert set(statuses(source, out, Options(theme="paper")).values()) == {"up to date"}


def test_an_edited_or_foreign_output_is_replaced_only_on_request(inbox, tmp_path):
    source, out = inbox("edited.xlsx", "stale.xlsx"), tmp_path / "out"
    design_folder(source, out, jobs=1)
    inbox("stale.xlsx", "foreign.xlsx", price=7)
    for name in tree(source):
        (out / name).write_bytes(b"somebody's work")
    assert statuses(source, out) == {
        "edited.xlsx": "up to date",
        "foreign.xlsx": "failed",
        "stale.xlsx": "failed",
    }
    assert {tree(out)[name] for name in tree(source)} == {b"somebody's work"}
    assert set(statuses(source, out, overwrite=True).values()) == {"designed"}


def test_an_output_that_is_open_in_excel_fails_and_is_done_later(inbox, tmp_path):
    source, out = inbox("a.xlsx"), tmp_path / "out"
    design_folder(source, out)
    inbox("a.xlsx", price=7)
    (out / "~$a.xlsx").touch()
    assert statuses(source, out) == statuses(source, out) == {"a.xlsx": "failed"}
    (out / "~$a.xlsx").unlink()
    assert statuses(source, out) == {"a.xlsx": "designed"}


def test_what_a_killed_run_or_another_version_left_is_cleared_up(inbox, tmp_path):
    source, out = inbox("a.xlsx", "sub/b.xlsx", "c.xlsx"), tmp_path / "out"
    design_folder(source, out, jobs=1)
    lines = {json.loads(line)["file"]: line for line in (out / JOURNAL).read_text().splitlines()}
    future = lines["c.xlsx"].replace('"format": 1', '"format": 2')
    (out / JOURNAL).write_text("\n".join([lines["a.xlsx"], future, lines["sub/b.xlsx"][:40]]))
    (draft := out / "sub" / ".sheetdesigner-0123456789ab.tmp").write_bytes(b"PK")
    assert statuses(source, out) == {"a.xlsx": "up to date", "c.xlsx": "designed", "sub/b.xlsx": "designed"}
    assert not draft.exists()
    assert set(statuses(source, out).values()) == {"up to date"}


def test_it_never_reads_its_own_output(inbox):
    source = inbox("a.xlsx")
    design_folder(source, source / "old")
    assert statuses(source, source / "out") == {
        "a.xlsx": "designed",
        "old": "passed over",
        "out": "passed over",
    }
    assert statuses(source / "old", source / "new")[SUMMARY] == "passed over"


def test_it_never_overwrites_an_input(inbox, tmp_path):
    source = inbox("a.xlsx", "in/a.xlsx", "in/b.xlsx")
    before = tree(source)
    with pytest.raises(UsageError, match="is the input folder"):
        design_folder(source, source / "in" / "..")
    done = statuses(source, tmp_path, overwrite=True)
    assert done == {"a.xlsx": "designed", "in/a.xlsx": "failed", "in/b.xlsx": "failed"}
    assert tree(source) == before


@posix
def test_links_and_special_files_lead_nowhere_harmful(inbox, tmp_path):
    source, out = inbox("a.xlsx", "sub/b.xlsx"), tmp_path / "out"
    out.mkdir()
    (out / "sub").symlink_to(source / "sub")
    (source / "loop").symlink_to(source)
    (source / "back.xlsx").symlink_to(out / "a.xlsx")
    (source / "gone.xlsx").symlink_to(tmp_path / "nothing")
    os.mkfifo(source / "pipe.xlsx")
    before = (source / "sub/b.xlsx").read_bytes()
    assert statuses(source, out, overwrite=True) == {
        "a.xlsx": "designed",
        **dict.fromkeys(["back.xlsx", "loop", "pipe.xlsx"], "passed over"),
        **dict.fromkeys(["gone.xlsx", "sub/b.xlsx"], "failed"),
    }
    assert (source / "sub/b.xlsx").read_bytes() == before


def test_an_empty_folder_is_done_and_a_missing_one_is_an_error(tmp_path, capsys):
    with pytest.raises(InputError, match="is not a folder"):
        design_folder(tmp_path / "in", tmp_path / "out")
    (tmp_path / "in").mkdir()
    assert exit_status("batch", tmp_path / "in", tmp_path / "out") == 0
    assert "No files" in capsys.readouterr().out


@pytest.mark.parametrize("options", ["--theme plaid", "--jobs 0", "--time-limit nan"])
def test_a_wrong_option_stops_the_whole_batch(inbox, tmp_path, options):
    assert exit_status("batch", inbox("a.xlsx"), tmp_path / "out", *options.split()) == 2


def test_a_batch_that_version_0_1_1_wrote_is_resumed_and_its_edited_output_is_kept(inbox, tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path, dirs_exist_ok=True)
    source, out = inbox("new.xlsx"), tmp_path / "out"
    (out / "edited.xlsx").write_bytes(b"somebody's work")
    assert statuses(source, out) == {"edited.xlsx": "failed", "kept.xlsx": "designed", "new.xlsx": "designed"}
    assert (out / "edited.xlsx").read_bytes() == b"somebody's work"
    assert statuses(source, out)["kept.xlsx"] == "up to date"


@pytest.mark.parametrize("change", [{"restyle": True}, {"formats": {"Price": "0.0"}}, {"paper": "a4"}])
def test_each_option_decides_whether_an_output_is_up_to_date(inbox, tmp_path, change):
    source, out = inbox("a.xlsx"), tmp_path / "out"
    design_folder(source, out, jobs=1)
    assert statuses(source, out, Options(**change)) == {"a.xlsx": "designed"}
    assert (out / "a.xlsx").read_bytes() == design(source / "a.xlsx", **change).workbook
    assert statuses(source, out, Options(**change)) == {"a.xlsx": "up to date"}


def test_a_theme_file_counts_by_its_content(inbox, tmp_path):
    source, out, brand = inbox("a.xlsx"), tmp_path / "out", tmp_path / "brand.toml"
    for colour, status in (("#C8102E", "designed"), ("#C8102E", "up to date"), ("#00573F", "designed")):
        brand.write_text(f'colour = "{colour}"')
        assert statuses(source, out, Options(theme=brand)) == {"a.xlsx": status}
    assert (out / "a.xlsx").read_bytes() == design(source / "a.xlsx", theme=brand).workbook
