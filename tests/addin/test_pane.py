"""The real pane against the real server, in Chromium."""

import base64
import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from sheetdesigner import design

from ..server.kit import BUDGET, SAMPLES, long_table, mess, serving, table, workbook
from .conftest import OFFICE_JS
from .grid import read_sheets

expect.set_options(timeout=30_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *names):
    for name in names:
        button(page, name).click()
        expect(page.locator("#working")).to_be_hidden()


def says(page, words):
    expect(page.locator("footer")).to_contain_text(words)


def held(page):
    return json.loads(page.evaluate("JSON.stringify(host.sheets)"))


def opened(page):
    return [base64.b64decode(each) for each in page.evaluate("host.opened")]


def offers(page):
    return page.locator("#actions button").all_inner_texts()


def comparable(sheet):
    """Without formulas' text, which the stand-in does not rewrite, and lines of the usual size."""
    facts = dict(sheet)
    facts["cells"] = {
        place: {name: name == "formula" or fact for name, fact in cell.items() if fact}
        for place, cell in sheet["cells"].items()
        if "value" in cell
    }
    for lines, usual in (("widths", 48), ("heights", 15), ("hiddenRows", False), ("hiddenColumns", False)):
        facts[lines] = {line: size for line, size in sheet[lines].items() if size != usual}
    for kind in ("charts", "shapes"):
        facts[kind] = [pytest.approx(each, abs=0.8) for each in sheet[kind]]
    return facts


def furnished(book, sheet):
    Image.new("RGB", (120, 60), "teal").save(picture := io.BytesIO(), "PNG")
    sheet.insert_image("N3", "logo.png", {"image_data": picture})
    sheet.autofilter("E6:G18")
    sheet.set_row(8, options={"hidden": True})
    sheet.print_area("A1:R40")
    sheet.repeat_rows(5)


CASES = {each.stem: each.read_bytes() for each in SAMPLES[::3]} | {
    "furnished": mess(furnished, rows=12),
    "long": long_table(60),
}


@pytest.mark.parametrize("name", CASES)
def test_applying_in_place_gives_the_written_file_in_one_undo_step(excel, name):
    page = excel(CASES[name])
    page.get_by_label("Sheets").select_option("All sheets")
    press(page, "Design", "Apply in place")
    says(page, "Applied, and the values were read back and match")
    for ours, theirs in zip(held(page), read_sheets(design(CASES[name]).workbook), strict=True):
        ours, theirs = comparable(ours), comparable(theirs)
        assert (
            ours.pop("heights").items() <= theirs.pop("heights").items()
        )  # Excel fits the other rows itself
        for place, cell in theirs["cells"].items():
            assert ours["cells"].get(place) == cell, place
        assert ours == theirs | {
            kind: [each.expected for each in theirs[kind]] for kind in ("charts", "shapes")
        }
    assert page.evaluate("[host.undoSteps, host.lent]") == [1, 0]


def test_the_new_workbook_follows_the_choices_and_leaves_the_open_one_alone(excel):
    data = workbook(lambda book, sheet: [table(each, 4, 3) for each in (sheet, book.add_worksheet("Other"))])
    page = excel(data, active=1)
    before = held(page)
    page.get_by_label("Layout").select_option("Fit only")
    page.get_by_label("Theme").select_option("Forest")
    press(page, "Design", "Open as a new workbook")
    assert opened(page) == [design(data, sheets="Other", fit_only=True, theme="forest").workbook]
    assert held(page) == before


def test_a_pin_holds_its_component_and_withdraws_the_old_design(excel):
    page = excel()
    press(page, "Design")
    page.get_by_role("checkbox", name="at C6:G15").check()
    assert offers(page) == ["Design again"]
    press(page, "Design again", "Open as a new workbook")
    # The chart that lies over the table is not pinned with it.
    expect(page.get_by_role("listitem").filter(has_text="you pinned it")).to_contain_text("Stays at C6:G15")
    expect(page.get_by_role("checkbox", name="at C6:G15")).to_be_checked()
    assert opened(page) == [design(BUDGET, sheets="Budget", pins="Budget!C6").workbook]


@pytest.mark.parametrize(
    "edit",
    [
        "cells['6,3'].value = 1",
        "cells['0,0'] = {value: 'new'}",
        "widths[3] = 200",
        "charts[0].left += 9",
        "name = 'B'",
    ],
)
def test_a_workbook_that_changed_since_its_design_is_not_touched(excel, edit):
    page = excel()
    press(page, "Design")
    page.evaluate(f"host.sheets[0].{edit}")
    edited = held(page)
    press(page, "Apply in place")
    says(page, "has changed since it was designed")
    assert held(page) == edited


def test_cells_move_only_onto_empty_ones(excel):
    page = excel()
    press(page, "Design")
    # A co-author types once the first block has moved.
    page.evaluate("""() => Object.defineProperty(host, "failingMove", {get() {
        for (let row = 2; row < 30; row++) host.sheets[0].cells[[row, 0]] ??= {value: "theirs"} }})""")
    press(page, "Apply in place")
    says(page, "is not empty")
    assert sum(cell.get("value") == "theirs" for cell in held(page)[0]["cells"].values()) == 28


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"failingMove": 2}, "(move on Budget) failed"),
        ({"breaksFormulas": True}, "does not hold what it should"),
    ],
)
def test_a_failure_is_told_and_the_original_is_offered(excel, fault, words):
    page = excel(**fault)
    press(page, "Design", "Apply in place")
    says(page, words)
    assert offers(page) == ["Open the original", "Open as a new workbook"]
    press(page, "Open the original")
    assert opened(page) == [BUDGET.read_bytes()]


def test_a_random_number_is_not_taken_for_damage(excel):
    page = excel(mess(lambda _, sheet: sheet.write_formula("G7", "=RAND()", None, 0.5)))
    press(page, "Design", "Apply in place")
    says(page, "Applied")


def test_only_the_new_workbook_is_offered_where_in_place_is_not_safe(excel):
    page = excel(mess(lambda book, _: book.add_worksheet().write_url("A1", "internal:Data!E7")))
    press(page, "Design")
    says(page, "a link would not follow")
    assert offers(page) == ["Open as a new workbook"]


@pytest.mark.parametrize(
    ("version", "words", "offered"),
    [("1.19", "Undo may not", ["Apply in place"]), ("1.8", "too old to move cells", [])],
)
def test_an_older_excel_is_led_to_the_new_workbook(excel, version, words, offered):
    page = excel(version=version)
    press(page, "Design")
    says(page, words)
    assert offers(page) == ["Open as a new workbook", *offered]
    press(page, *offered, "Open as a new workbook")
    assert len(opened(page)) == 1


def test_cells_stay_if_excel_may_have_kept_back_macros(excel):
    page = excel(name="book.xlsm")
    press(page, "Design", "Apply in place")
    says(page, "Applied")
    assert page.evaluate("host.moves") == 0


@pytest.mark.parametrize(
    ("host", "words"),
    [
        ({"withholdsFile": True}, "cannot hand over the workbook"),
        ({"editing": True}, "Finish editing the cell"),
        ({"file": base64.b64encode(BUDGET.read_bytes()[:999]).decode()}, "book.xlsx: the file is cut off"),
        ({"file": base64.b64encode(bytes(2**20 + 1)).decode()}, "limit of 1 MB"),
    ],
    ids=["withheld", "editing", "damaged", "large"],
)
def test_what_stops_a_design_gets_a_plain_message(excel, host, words):
    page = excel(**host)
    press(page, "Design")
    expect(page.get_by_role("alert")).to_contain_text(words)
    assert (offers(page), page.evaluate("host.lent")) == ([], 0)


def test_an_excel_that_is_too_old_is_told_so(excel):
    says(page := excel(version="1.7"), "This Excel is too old")
    expect(button(page, "Design")).to_be_disabled()


def test_a_missing_office_library_is_told(excel, page):
    page.context.route(OFFICE_JS, lambda route: route.abort())
    says(excel(), "library did not load")


def test_an_engine_that_cannot_run_the_pane_is_told_so(excel, page):
    page.context.route("**/pane.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    expect(excel().get_by_text("The pane has not started")).to_be_visible()


def test_a_stopped_server_is_told_in_an_open_pane_and_in_one_opened_later(excel, tmp_path):
    with serving(tmp_path, "--workers", "1") as own:
        page = excel(url=own.url)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    press(page, "Design")
    says(page, "server is not running")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("server is not running")


def test_a_design_can_be_cancelled(excel):
    page = excel()
    page.context.route("**/v1/plan", lambda route: None)
    button(page, "Design").click()
    says(page, "Designing")
    press(page, "Cancel")
    says(page, "Cancelled")


def test_the_keyboard_reaches_everything_at_320_pixels(excel):
    page = excel()
    expect(button(page, "Design")).to_be_enabled()

    def tab_to(target, key):
        for _ in range(20):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press(key)
        pytest.fail(f"Tab never reached {target}")

    tab_to(button(page, "Design"), "Enter")
    says(page, "ready")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    tab_to(page.get_by_role("checkbox").first, "Space")
    tab_to(button(page, "Design again"), "Enter")
    says(page, "ready")
    tab_to(button(page, "Apply in place"), "Enter")
    says(page, "Applied")


def test_a_workbooks_words_stay_text(excel):
    markup = "<img src=x onerror=alert(1)>'s"

    def fill(book, _):
        table(sheet := book.add_worksheet(markup), 5, 5, name=markup)
        sheet.write("C2", markup + "x" * 300)

    page = excel(workbook(fill), active=1)
    press(page, "Design")
    page.get_by_role("checkbox").last.check()
    press(page, "Design again")
    expect(page.get_by_role("heading", level=2)).to_have_text(markup)
    says(page, "ready")
    assert (
        page.locator("#results img").evaluate_all("all => all.map(each => each.naturalWidth > 0)")
        == [True] * 2
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_browser_takes_a_dropped_workbook_and_downloads_its_design(page, server):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(server.url)
    drop = """bytes => { const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "Büdget 1.2.xlsx"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true})) }"""
    page.evaluate(drop, list(BUDGET.read_bytes()))
    expect(page.get_by_alt_text("Budget, after")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.suggested_filename == "Büdget 1.2-designed.xlsx"
    assert download.value.path().read_bytes() == design(BUDGET).workbook
    assert all(url.startswith((server.url, "data:", "blob:")) for url in asked)

    page.locator("#file").set_input_files(
        {"name": "notes.xlsx", "mimeType": "text/plain", "buffer": b"notes"}
    )
    expect(page.get_by_role("alert")).to_contain_text("notes.xlsx: ")
    assert offers(page) == []
