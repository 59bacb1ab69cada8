"""Runs the manual's examples, but for those that need a model, a cluster or Excel."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from sheetdesigner import design, design_poster, render

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
LINKING = PAGES | {"CHANGELOG.md": (ROOT / "CHANGELOG.md").read_text("utf-8")}
NEEDS_MORE = re.compile(r"\bmodel=|ModelSettings\(|--model|--scheduler|^sheetdesigner (serve|addin)")
PLACEHOLDER = re.compile(r"\b(IN|OUT|FILE)")


def fenced(page, language):
    return list(re.finditer(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL))


def programs(page):
    """Returns a page's Python examples, each padded so that a traceback names the page's own line."""
    found = (match for match in fenced(page, "python") if not NEEDS_MORE.search(match[1]))
    return ["\n" * PAGES[page].count("\n", 0, match.start(1)) + match[1] for match in found]


COMMANDS = [
    line
    for text in PAGES.values()
    for line in re.findall(r"^    (sheetdesigner .*)", text, re.MULTILINE)
    if not NEEDS_MORE.search(line) and not PLACEHOLDER.search(line)
]
SESSIONS = [
    match[1] for page in PAGES for match in fenced(page, "console") if re.match(r"\$ .* samples/", match[1])
]


@pytest.fixture(autouse=True)
def the_files_that_examples_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "samples", "samples")
    Path("raw").mkdir()
    shutil.copy("samples/budget.xlsx", "raw")
    shutil.copy("samples/budget.xlsx", "in.xlsx")
    Image.radial_gradient("L").convert("RGB").resize((800, 600)).save("photo.jpg")
    Image.new("RGB", (90, 40), "teal").save("logo.png")


@pytest.mark.parametrize("page", [page for page in PAGES if programs(page)])
def test_a_pages_python_runs_in_order_and_writes_something(page, capsys):
    before, names = set(Path().iterdir()), {"__name__": "__main__"}
    for program in programs(page):
        exec(compile(program, page, "exec"), names)
    assert set(Path().iterdir()) > before or capsys.readouterr().out


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_runs_and_writes_each_file_that_it_names(line):
    words = shlex.split(line, comments=True)
    subprocess.run([sys.executable, "-m", *words], check=True)
    assert all(Path(word).exists() for word in words if re.search(r"\.\w+$|/$", word))


@pytest.mark.parametrize("session", SESSIONS, ids=lambda session: session.partition("\n")[0])
def test_a_command_prints_the_lines_shown_under_it(session):
    command, *shown = session.splitlines()
    words = shlex.split(command.removeprefix("$ "))
    printed = subprocess.run([sys.executable, "-m", *words], capture_output=True, text=True).stdout
    assert shown and set(shown) - {"..."} <= set(printed.splitlines())


def test_the_tutorials_recipe_is_the_sample_and_corrects_what_the_page_says():
    assert fenced("tutorial.md", "toml")[0][1] == Path("samples/trade-fair.toml").read_text()
    for recipe, rate, totals in [(None, "0.200", [10]), ("samples/trade-fair.toml", "20.0%", [10, 11])]:
        result = design("samples/trade-fair.xlsx", recipe=recipe)
        (table,) = (each.table for each in result.report.sheets[0].components if each.table)
        assert render(result.workbook).texts["E4"] == rate
        assert [each.row for each in table.rows] == totals


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if f"](docs/{page})" not in PAGES["README.md"]] == ["README.md"]


def test_the_report_shown_is_the_budget_samples():
    (shown,) = json.loads(fenced("command-line.md", "json")[0][1])["sheets"]
    (actual,) = json.loads(design("in.xlsx").report.to_json())["sheets"]
    (component,), (relation,) = shown.pop("components"), shown.pop("relations")
    assert shown.items() <= actual.items() and relation in actual["relations"]
    assert any(component.items() <= each.items() for each in actual["components"])


def test_the_constraints_shown_can_be_met():
    constraints = json.loads(fenced("posters.md", "json")[0][1])
    (poster,) = design_poster("photo.jpg", ["Headline", "Details"], constraints=constraints)
    assert [each["id"] for each in poster.report["elements"]] == ["underlay1", "text1", "text2"]


@pytest.mark.parametrize("page", LINKING)
def test_each_link_leads_to_a_page_and_a_heading_that_exist(page):
    folder = ROOT if (ROOT / page).exists() else ROOT / "docs"
    for path, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", LINKING[page])
    ):
        assert (folder / path).exists(), path
        headings = re.findall(r"^#+ (.*)", PAGES[Path(path).name or page], re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], anchor
