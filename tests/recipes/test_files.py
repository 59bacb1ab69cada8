"""Recipes as people type them, and in each interface."""

import os
import re
import tomllib
from pathlib import Path

import pytest
from books import FRUIT, SAMPLES, load, make
from command_line import exit_status

from sheetdesigner import InputError, UsageError, design, read
from sheetdesigner.batch import design_folder
from sheetdesigner.options import Options
from sheetdesigner.recipes.reader import load_recipe
from sheetdesigner.recipes.writer import as_toml

from .accounts import accounts, blocks_of, rows_of
from .test_corrections import STORED

FIGS = '[sheets.Data]\ntotal = ["Figs"]\n'


@pytest.fixture
def saved(tmp_path):
    def save(text, name="recipe.toml"):
        (path := tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + FIGS.replace("\n", "\r\n"),
        '[Sheets.DATA]\nTotals = " figs: "',
        "[sheets.'Data ']\ntotal = 5",
        'sheets.Data.total = ["$a$5:$c$5",]',
        '[sheets."D*"]\ntotal = ["Fi*"]  # the last row',
    ],
)
def test_any_spelling_gives_the_same_result(saved, text):
    data = make(A1=FRUIT)
    assert design(data, recipe=saved(text)).workbook == design(data, recipe=saved(FIGS)).workbook
    assert load(design(data, recipe=saved(FIGS)))["A5"].font.b


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('skipp = ["print"]', "`skipp` is not a key; did you mean `skip`"),
        ('skip = ["colours"]', "`skip`: there is no pass 'colours'"),
        ('total = ["Figs"]', "`total` is not a key; put it under a sheet"),
        (
            FIGS + 'theme = "paper"',
            '`theme` under .sheets."Data". is not a key; put it above the first section',
        ),
        ('[formats]\nPrice = "0.0"\ntheme = "paper"', "`theme` stands under .formats.; move it"),
        ("[sheets.Data]\ntotal = [Figs]", "cannot read 'total = .Figs.'.*straight quotes"),
        ("[sheets.Data]\ntotal = [“Figs”]", "straight quotes"),
        ('[sheets.Data]\ntotal = ["Figs"; "Plums"]', "with commas"),
        ("[sheets.P&L]", r"cannot read '\[sheets.P&L\]'"),
        ('sheets = ["Data"]', "to choose sheets, write only ="),
        ('restyle = "yes"', "`restyle`: write true or false"),
        ('theme = "teal-ish"', "`theme`: there is no theme"),
        ('[kinds]\nPrice = "money"', "Price.*cannot be 'money'; choose amount"),
        ("[formats]\nPrice = 0.0", "Price.*text in quotes"),
        ('[sheets.Data]\norientation = "wide"', "choose portrait, landscape"),
        ("[sheets.Data]\npages_wide = -1", "`pages_wide`.*whole number"),
        ('[sheets.Data]\ntable = [{ to = "Figs" }]', "give `from`"),
        ("version = 2", "reads version 1; upgrade"),
        ('model = "gpt"', "give --model with the command"),
        ("fit_only = true\nrearrange = true", "contradict"),
        (FIGS.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_mistake_is_refused_by_its_name(saved, text, words):
    with pytest.raises(UsageError, match=f"the recipe .*recipe.toml: .*{words}"):
        design(make(A1=FRUIT), recipe=saved(text))


def test_a_missing_recipe_is_named():
    with pytest.raises(InputError, match=r"the recipe nowhere\.toml"):
        design(make(A1=FRUIT), recipe="nowhere.toml")


def test_a_recipes_options_give_what_the_keywords_do_and_yield_to_them(saved):
    style = saved('colour = "#C8102E"', "brand.toml")
    recipe = saved('theme = "brand.toml"\nfit-only = true\nskip = "print"\n[formats]\nPrice = "0.0"')
    data, options = make(C3=FRUIT), {"skip": "print", "formats": {"Price": "0.0"}}
    assert (
        design(data, recipe=recipe).workbook == design(data, theme=style, fit_only=True, **options).workbook
    )
    own = {"theme": "forest", "rearrange": True}
    assert design(data, recipe=recipe, **own).workbook == design(data, **own, **options).workbook


def test_a_recipe_is_written_as_it_was_read(saved):
    recipe = load_recipe(STORED)
    assert load_recipe(saved(as_toml(recipe))) == recipe


def test_the_commands_take_a_recipe_and_name_what_it_misses(saved, capsys):
    book, recipe = saved(make(A1=FRUIT), "in.xlsx"), saved(FIGS + 'section = "Nuts"')
    assert (
        exit_status(book, out := book.with_name("out.xlsx"), "--recipe", recipe, "--skip", "print,fit") == 0
    )
    assert load(out.read_bytes())["A5"].font.b and '"Nuts" in `section`' in capsys.readouterr().out
    assert exit_status("check", out, "--recipe", recipe, "--skip", "print", "--skip", "fit") == 0
    assert '"Nuts" in `section`' in capsys.readouterr().err
    assert exit_status("check", out, "--recipe", saved("skip = 1")) == 2


def test_a_batch_follows_its_recipe_and_runs_again_when_that_changes(saved, tmp_path):
    (tmp_path / "in").mkdir()
    saved(make(A1=FRUIT), "in/fruit.xlsx")
    for label, cell in (("Figs", "A5"), ("Plums", "A4")):
        recipe = saved(FIGS.replace("Figs", label) + 'section = "Nuts"')
        os.utime(recipe, (0, 0))
        (row,) = design_folder(tmp_path / "in", tmp_path / "out", Options(recipe=recipe), jobs=1)
        assert load((tmp_path / "out/fruit.xlsx").read_bytes())[cell].font.b and "Nuts" in row.message


@pytest.mark.parametrize(
    "source", [*SAMPLES[:3], accounts()], ids=[*(each.stem for each in SAMPLES[:3]), "accounts"]
)
def test_the_reading_given_back_gives_the_same_result(source):
    result = design(source, recipe=tomllib.loads(read(source)))
    assert result.workbook == design(source).workbook and not result.report.notes


def test_the_reading_can_be_edited_and_then_holds_for_more_rows(saved, capsysbinary):
    rows = [*FRUIT, ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]]
    assert exit_status("read", saved(make(A1=rows), "in.xlsx"), "--sheet", "data") == 0
    text = capsysbinary.readouterr().out.decode()
    assert '"Total",  # A6:C6' in text
    recipe = saved(text.replace("data = []", 'data = []\nsubtotal = ["Plums"]'))
    longer = make(A1=[*FRUIT, ["Limes", 2, 9], ["Total", 31, 109]])
    assert rows_of(blocks_of(design(longer, recipe=recipe))["A1:C7"]) == {4: "subtotal", 7: "total"}


def test_the_reading_quotes_nothing_that_is_concealed_and_a_label_stays_text():
    def conceal(book, sheet):
        sheet.set_column("A:A", options={"hidden": True})
        book.add_worksheet("Private").hide()
        book.get_worksheet_by_name("Private").write_row("A1", ["Secret", "plans"])

    heading = 'x"]\ntheme = "none"\x1b #\\'
    text = read(data := make(conceal, A1=[["Secret", heading, "Price"], *FRUIT[1:]]))
    assert "Secret" not in text and "Private" not in text and "\x1b" not in text
    assert design(data, recipe=tomllib.loads(text)).workbook == design(data).workbook


def test_the_manuals_recipes_are_read():
    page = (Path(__file__).parents[2] / "docs/recipes.md").read_text("utf-8")
    recipes = [load_recipe(tomllib.loads(text)) for text in re.findall(r"```toml\n(.*?)```", page, re.DOTALL)]
    assert len(recipes) == 3 and all(each.sheets for each in recipes)
