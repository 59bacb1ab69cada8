"""Correcting by pointing, in the real page against the real server."""

import json
import tomllib

from playwright.sync_api import expect

from sheetdesigner import design

from ..books import FRUIT, load, make, mess
from .test_pane import button, downloaded, drop, edit_in_excel, offers, press, says

LONGER = [*FRUIT[:3], ["Limes", 2, 9], ["Dates", 4, 77], *FRUIT[3:]]


def point(page, name, side="after"):
    """Clicks a row or a block where the picture shows it."""
    targets = json.loads(page.locator("[data-targets]").get_attribute("data-targets"))
    left, top, _, bottom = next(each for each in targets if name in each["name"])["boxes"][side == "after"]
    image = page.locator(f"img[data-side={side}]")
    scale = image.bounding_box()["width"] / int(image.get_attribute("width"))
    image.click(position={"x": (left + 8) * scale, "y": (top + bottom) / 2 * scale})


def say(page, what, part=None, **fields):
    if part:
        page.locator("#where").select_option(part)
    for name, text in fields.items():
        if name == "value":
            page.get_by_label("It is").select_option(what)
        page.locator(f"#{name}").fill(text)
    page.get_by_label("It is").select_option(what)
    button(page, "Correct").click()
    says(page, "Corrected.")


def opened(page, server, data):
    page.goto(server.url)
    drop(page, ("fruit.xlsx", data))
    says(page, "ready")


def saved_recipe(page):
    if not button(page, "Save recipe").is_visible():
        page.get_by_text("Corrections and recipe").click()
    with page.expect_download() as download:
        press(page, "Save recipe")
    return download.value.path().read_text("utf-8")


def test_a_row_is_corrected_in_either_picture_and_the_correction_is_undone(page, server):
    opened(page, server, data := make(A1=FRUIT))
    point(page, "Figs", "before")
    expect(page.locator("#reading")).to_have_text("Read as ordinary data.")
    say(page, "A total or subtotal")
    assert load(downloaded(page))["A5"].font.b
    point(page, "Figs")
    expect(page.locator("#reading")).to_have_text("Read as a total or subtotal.")
    say(page, "A section heading")
    assert tomllib.loads(saved_recipe(page))["sheets"] == {"Data": {"section": ["Figs"]}}
    press(page, "Undo", "Undo")
    assert offers(page) == ["Design again"]
    press(page, "Design again")
    assert downloaded(page) == design(data).workbook
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_corrections_pins_and_passes_outlast_an_edit_and_a_saved_recipe_gives_the_same(
    page, server, tmp_path
):
    opened(page, server, mess())
    point(page, "Figs")
    say(page, "A total or subtotal")
    point(page, "Column H")
    say(page, "A number format…", "Column H “Price”", value="0.000")
    page.get_by_text("Pin what must stay in place").click()
    page.get_by_role("checkbox", name="at M20:N23").check()
    page.get_by_text("More options").click()
    page.get_by_label("Print set-up").uncheck()
    drop(page, ("fruit.xlsx", longer := make(F8=LONGER, M20=[["Team", "Heads"], ["Sales", 4], ["Shop", 9]])))
    says(page, "ready")
    expect(page.get_by_role("checkbox", name="at M20:N22")).to_be_checked()
    sheet = load(result := downloaded(page))
    figs = next(row for row in sheet.iter_rows() for cell in row if cell.value == "Figs")
    assert [(cell.font.b, cell.number_format) for cell in figs if cell.value == 40] == [(True, "0.000")]
    assert sheet["M20"].value == "Team"

    (recipe := tmp_path / "fruit.toml").write_text(saved_recipe(page), "utf-8")
    assert design(longer, recipe=recipe).workbook == result
    page.reload()
    page.locator("#recipe-file").set_input_files(recipe)
    says(page, "Loaded fruit.toml")
    expect(page.get_by_label("Print set-up")).not_to_be_checked()
    drop(page, ("next month.xlsx", longer))
    says(page, "ready")
    assert downloaded(page) == result


def test_another_workbook_starts_without_the_corrections(page, server):
    opened(page, server, data := make(A1=FRUIT))
    point(page, "Figs")
    say(page, "Leave this alone")
    drop(page, ("other.xlsx", data))
    says(page, "set aside")
    assert downloaded(page) == design(data).workbook


def test_a_correction_is_made_and_removed_by_keyboard(page, server):
    opened(page, server, data := make(A1=FRUIT))
    page.get_by_role("button", name="Correct a part of Data").focus()
    page.keyboard.press("Enter")
    page.keyboard.type("Row 4")
    for key in ("Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    says(page, "Corrected.")
    expect(page.get_by_role("button", name="Correct a part of Data")).to_be_focused()
    assert load(downloaded(page))["A4"].font.b
    page.get_by_text("Corrections and recipe (1)").press("Enter")
    page.get_by_role("button", name="Remove Plums: a total").press("Enter")
    press(page, "Design again")
    assert downloaded(page) == design(data).workbook


def test_a_wrong_range_or_recipe_gets_a_plain_message(page, server, tmp_path):
    opened(page, server, make(A1=FRUIT))
    point(page, "Figs")
    page.locator("#cells").fill("X40:Y41")
    page.get_by_label("It is").select_option("A table")
    button(page, "Correct").click()
    says(page, "X40:Y41 holds nothing")
    (recipe := tmp_path / "typed.toml").write_text("skipp = 1")
    page.locator("#recipe-file").set_input_files(recipe)
    says(page, "the recipe typed.toml: `skipp` is not a key")


def test_after_an_edit_in_excel_the_main_button_is_design_again(excel):
    page = excel(mess())
    press(page, "Design")
    edit_in_excel(page, make(F8=LONGER))
    press(page, "Apply in place")
    assert offers(page) == ["Design again", "Open as a new workbook"]
    press(page, "Design again")
    page.evaluate("host.onChanged({})")
    expect(page.locator("#actions .primary")).to_have_text("Design again")
