import json
import subprocess
import sys

import pytest
from books import SAMPLES

from sheetdesigner import design


def run(*arguments):
    command = [sys.executable, "-m", "sheetdesigner", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_command_writes_what_python_does_and_says_what_it_did(tmp_path):
    done = run(SAMPLES[0], tmp_path / "out.xlsx", "--report", tmp_path / "report.json")
    result = design(SAMPLES[0].read_bytes())
    assert done.returncode == 0 and (tmp_path / "out.xlsx").read_bytes() == result.workbook
    assert all(
        words in done.stdout
        for words in ("Budget: ", "styled the title", "F2 to A1", "score", "chart over cells")
    )
    (sheet,) = json.loads((tmp_path / "report.json").read_text())["sheets"]
    assert {"id": "M1", "type": "main-table", "source": "C6:G15"}.items() <= sheet["components"][2].items()
    assert ["M1", "C1"] in sheet["relations"]


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--sheet", "Nope"], 1, "its worksheets are 'Budget'"),
        (["--fit-only", "--rearrange"], 2, "contradict"),
        (["--theme", "neon"], 2, "navy, forest, paper"),
        (["--format", "Price"], 2, "a heading or range and a code"),
        (["--paper", "a44"], 2, "a44"),
        (["--pin", "over there"], 2, "give a range"),
    ],
)
def test_a_wrong_option_gets_one_line_and_no_output(options, status, words, tmp_path):
    done = run(SAMPLES[0], tmp_path / "out.xlsx", *options)
    assert done.returncode == status and words in done.stderr and done.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_a_missing_input_gets_one_line_and_status_one(tmp_path):
    done = run(tmp_path / "gone.xlsx", tmp_path / "out.xlsx")
    assert done.returncode == 1 and "gone.xlsx" in done.stderr and done.stderr.count("\n") == 1


def test_score_goes_on_after_a_bad_file_and_writes_nothing(tmp_path):
    done = run("score", tmp_path / "gone.xlsx", SAMPLES[0])
    assert done.returncode == 1 and "fullness" in done.stdout and "1 chart over cells" in done.stdout
    assert (
        json.loads(run("score", SAMPLES[0], "--json").stdout)["sheets"][0]["defects"]["charts_over_cells"]
        == 1
    )


def test_designing_loads_no_heavy_library(tmp_path):
    code = f"from sheetdesigner import design; import sys; design({str(SAMPLES[0])!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"openai", "pydantic", "PIL", "pandas", "jinja2", "openpyxl", "fastapi"} & set(loaded)
