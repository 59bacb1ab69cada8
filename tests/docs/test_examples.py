"""Runs the manual's Python examples, each page's in order. docs/python.md says which are left out."""

import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
LEFT_OUT = re.compile(r"\A# Needs |\bmodel=|\bModelSettings\(")


def examples(text):
    """Each after enough blank lines for a traceback to name the page's own line."""
    found = (match for match in EXAMPLE.finditer(text) if not LEFT_OUT.search(match[1]))
    return ["\n" * text.count("\n", 0, match.start(1)) + match[1] for match in found]


PAGES = {
    page: found
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if (found := examples(page.read_text(encoding="utf-8")))
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "samples", "samples")
    Path("raw").mkdir()
    shutil.copy("samples/budget.xlsx", "raw")
    Image.radial_gradient("L").convert("RGB").resize((800, 600)).save("photo.jpg")
    names = {"__name__": "__main__"}
    for example in PAGES[page]:
        exec(compile(example, str(page), "exec"), names)


def test_only_examples_that_need_more_are_left_out():
    text = "".join(f"```python\n{code}\n```\n" for code in ["# Needs a server.\na()", "b(model='x')", "c()"])
    assert examples(text) == ["\n" * 8 + "c()\n"]
    assert ROOT / "docs" / "python.md" in PAGES
