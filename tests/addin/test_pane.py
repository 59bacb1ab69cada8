"""The real pane against the real server, in Chromium."""

import base64
import io
import json
import os
import time

import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from sheetdesigner import design

from ..books import SAMPLES
from ..server.kit import BUDGET, long_table, mess, serving, table, workbook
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


def pin(page, name):
    page.get_by_text("Pin what must stay in place").click()
    page.get_by_role("checkbox", name=name).check()


def edit_in_excel(page, data):
    """The user turns the open workbook into this one."""
    state = {"file": base64.b64encode(data).decode(), "sheets": read_sheets(data)}
    page.evaluate("state => { Object.assign(host, state) }", state)


def drop(page, *files):
    script = """files => { const dataTransfer = new DataTransfer();
        for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true})) }"""
    page.evaluate(script, [[name, list(data)] for name, data in files])


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Download")
    return download.value.path().read_bytes()


def two_sheets(book, sheet):
    for each in (sheet, book.add_worksheet("Other")):
        table(each, 4, 3)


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


def declared(book, sheet):
    sheet.add_table("E6:G12", {"columns": [{"header": each} for each in ("Item", "Units sold", "Price")]})
    sheet.merge_range("E3:G3", "Stock on hand")
    book.define_name("prices", "=Data!$L$21:$L$24")


CASES = {each.stem: each.read_bytes() for each in SAMPLES if each.stem in ("budget", "shift-plan")} | {
    "furnished": mess(furnished, rows=12),
    "long": long_table(60),
    "declared": mess(declared),
}


@pytest.mark.parametrize(
    ("name", "host"),
    [
        *((name, {}) for name in CASES),
        ("long", {"digit": 6, "replyBytes": 3000}),
        ("long", {"refusesGroups": True}),
        ("long", {"notUndoable": ["columnWidth"]}),
    ],
)
def test_applying_in_place_gives_the_written_file(excel, name, host):
    written = read_sheets(design(CASES[name]).workbook)
    page = excel(CASES[name], fitted={each["name"]: each["heights"] for each in written}, **host)
    page.get_by_label("Sheets").select_option("All sheets")
    press(page, "Design", "Apply in place")
    says(page, "Applied, and the values were read back and match")
    for ours, theirs in zip(held(page), written, strict=True):
        ours, theirs = comparable(ours), comparable(theirs)
        assert (
            ours.pop("heights").items() <= theirs.pop("heights").items()
        )  # Excel fits the other rows itself
        for place, cell in theirs["cells"].items():
            assert ours["cells"].get(place) == cell, place
        assert ours == theirs | {
            kind: [each.expected for each in theirs[kind]] for kind in ("charts", "shapes")
        }
    expect(page.locator("footer")).not_to_contain_text("new look")
    is_grouped = not host.keys() & {"refusesGroups", "notUndoable"}
    says(page, "Undo takes it all back" if is_grouped else "Undo may not")
    assert page.evaluate("[host.undoSteps == 1, host.lent]") == [is_grouped, 0]


def charted(book, sheet):
    table(sheet, 0, 0)
    columns, line, pie = (book.add_chart({"type": kind}) for kind in ("column", "line", "pie"))
    for chart, name, values in ((columns, "Sold", "B"), (line, "Price", "C"), (pie, "Share", "B")):
        cells = {"categories": "=Data!$A$2:$A$7", "values": f"=Data!${values}$2:${values}$7"}
        chart.add_series({"name": name, **cells})
    columns.combine(line)
    sheet.insert_chart("E1", columns)
    sheet.insert_chart("E20", pie)


def test_charts_get_the_look_of_the_written_file_in_whatever_order_excel_lists_their_series(excel):
    page = excel(data := workbook(charted), series={"Chart 1": ["Price", "Sold"], "Chart 2": ["Share"]})
    press(page, "Design", "Apply in place")
    says(page, "Undo takes it all back")
    combined, pie = openpyxl.load_workbook(io.BytesIO(design(data).workbook)).active._charts
    (bars,), (line,) = (group.series for group in combined._charts)
    looks = page.evaluate("host.chartLooks")
    assert {
        "series[Sold].format.fill": "#" + bars.spPr.solidFill.srgbClr,
        "series[Sold].gapWidth": combined.gapWidth,
        "series[Price].format.line.color": "#" + line.spPr.ln.solidFill.srgbClr,
        "legend.position": "Bottom",
        "axes[Value,Primary].majorGridlines.format.line.color": (
            "#" + combined.y_axis.majorGridlines.spPr.ln.solidFill.srgbClr
        ),
    }.items() <= looks["Chart 1"].items()
    slices = {
        f"series[Share].points[{each.idx}].format.fill": "#" + each.spPr.solidFill.srgbClr
        for each in pie.series[0].dPt
    }
    assert len(slices) == 6 and slices.items() <= looks["Chart 2"].items()


def test_a_title_is_linked_to_where_its_cell_has_moved_and_bars_are_turned(excel):
    def bars(book, sheet):
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"categories": "=Data!$E$7:$E$12", "values": "=Data!$F$7:$F$12"})
        sheet.insert_chart("E8", chart)

    page = excel(data := mess(bars))
    press(page, "Design", "Apply in place")
    (written,) = openpyxl.load_workbook(io.BytesIO(design(data).workbook)).active._charts
    looks = page.evaluate("host.chartLooks")["Chart 1"]
    assert looks["title.formula"] == f"={written.title.tx.strRef.f}" != "='Data'!$F$6"
    assert looks["axes[Category,Primary].reversePlotOrder"] and looks["title.format.font.size"] == 12


def test_after_apply_a_new_workbook_is_not_designed_with_the_old_addresses(excel):
    page = excel(data := mess())
    page.get_by_text("More options").click()
    page.get_by_label("Number formats").fill("F7:F12=0.000")
    press(page, "Design", "Apply in place")
    edit_in_excel(page, applied := design(data, formats={"F7:F12": "0.000"}).workbook)
    press(page, "Open as a new workbook")
    assert opened(page) == [design(applied, fit_only=True, theme="navy").workbook]
    expect(page.get_by_label("Number formats")).to_have_value("")


def test_formats_and_the_chosen_sheet_stay_with_their_workbook(page, server):
    page.goto(server.url)
    page.get_by_text("More options").click()
    page.get_by_label("Number formats").fill("Price=0.000")
    drop(page, ("first.xlsx", data := workbook(two_sheets)))
    says(page, "ready")
    page.get_by_label("Sheets").select_option("Other")
    drop(page, ("first.xlsx", data))
    says(page, "ready")
    assert downloaded(page) == design(data, sheets="Other", formats={"Price": "0.000"}).workbook
    drop(page, ("second.xlsx", data))
    says(page, "ready")
    assert downloaded(page) == design(data).workbook


def test_a_chart_that_excel_will_not_restyle_is_named_and_the_rest_is_done(excel):
    page = excel(workbook(charted), series={"Chart 1": ["Sold"], "Chart 2": ["Share"]})
    press(page, "Design", "Apply in place")
    says(page, "read back and match")
    says(page, "refused some of the new look of Chart 1 on Data.")
    assert [bool(each) for each in page.evaluate("Object.values(host.chartLooks)")] == [False, True]


def test_the_new_workbook_follows_the_choices_and_leaves_the_open_one_alone(excel):
    data = workbook(two_sheets)
    page = excel(data, active=1)
    before = held(page)
    page.get_by_label("Layout", exact=False).first.select_option("Fit only")
    page.locator("#theme").select_option("Forest")
    press(page, "Design", "Open as a new workbook")
    assert opened(page) == [design(data, sheets="Other", fit_only=True, theme="forest").workbook]
    assert held(page) == before


def test_a_pin_holds_its_component_and_withdraws_the_old_design(excel):
    page = excel()
    press(page, "Design")
    pin(page, "at C6:G15")
    assert offers(page) == ["Design again"]
    press(page, "Design again", "Open as a new workbook")
    # The chart that lies over the table is not pinned with it.
    expect(page.get_by_role("listitem").filter(has_text="you pinned it")).to_contain_text("at C6:G15")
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


def test_a_new_workbook_has_the_edits_made_since_design(excel):
    page = excel(mess())
    press(page, "Design")
    edit_in_excel(page, edited := mess(lambda _, sheet: sheet.write("F7", 999)))
    press(page, "Open as a new workbook")
    assert opened(page) == [design(edited).workbook]


def test_a_format_set_since_design_is_not_painted_over(excel):
    page = excel(mess())
    press(page, "Design")
    marked = mess(lambda book, sheet: sheet.write("E6", "Item", book.add_format({"bg_color": "yellow"})))
    edit_in_excel(page, marked)
    press(page, "Apply in place")
    says(page, "has changed since it was designed")


def test_cells_that_cannot_be_read_leave_the_new_workbook(excel):
    page = excel(mess(lambda _, sheet: sheet.write("A1", "long " * 900)), replyBytes=3000)
    press(page, "Design")
    says(page, "did not let the cells be read")
    assert offers(page) == ["Open as a new workbook"]


def test_any_sheet_can_be_chosen_at_once_and_pins_outlast_the_choice(excel):
    page = excel(data := workbook(two_sheets))
    page.get_by_label("Sheets").select_option("Other")
    press(page, "Design")
    pin(page, "at D5:F11")
    for choice in ("Data", "All sheets"):
        page.get_by_label("Sheets").select_option(choice)
        press(page, "Design")
    press(page, "Open as a new workbook")
    assert opened(page) == [design(data, pins="Other!D5").workbook]


def test_each_option_reaches_the_design(excel, tmp_path):
    page = excel(data := mess())
    page.get_by_text("More options").click()
    page.get_by_label("Replace the author's decoration").check()
    page.get_by_label("Paper").last.select_option("A3")
    page.get_by_label("Number formats").fill("Price=0.000\n\nUnits sold=0.0")
    page.locator("#theme").select_option("From a colour…")
    page.locator("#colour").fill("#336600")
    press(page, "Design", "Open as a new workbook")
    (style := tmp_path / "brand.toml").write_text('colour = "#C8102E"')
    page.locator("#theme").select_option("From a file…")
    page.get_by_label("Style file").set_input_files(style)
    press(page, "Design", "Open as a new workbook")
    options = {"restyle": True, "paper": "a3", "formats": {"Price": "0.000", "Units sold": "0.0"}}
    assert opened(page) == [design(data, theme=theme, **options).workbook for theme in ("#336600", style)]


def test_a_footer_button_leaves_the_page_where_it_is(excel):
    page = excel()
    page.set_viewport_size({"width": 320, "height": 500})
    press(page, "Design")
    page.evaluate("scrollTo(0, 300)")
    for name in ("Open as a new workbook", "Apply in place"):
        button(page, name).dispatch_event("click")
        says(page, name[:4])
        expect(page.locator("#working")).to_be_hidden()
        assert page.evaluate("scrollY") == 300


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
    assert offers(page) == ["Open the original", "Open the original's design"]
    edit_in_excel(page, mess())
    press(page, "Design", "Open the original")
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
    assert held(page)[0]["cells"]["5,2"]["bold"]  # the table is finished all the same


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
    says(page, f"sheetdesigner serve --port {own.url.rpartition(':')[2]}")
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
        for _ in range(30):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press(key)
        pytest.fail(f"Tab never reached {target}")

    tab_to(button(page, "Design"), "Enter")
    says(page, "ready")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    tab_to(page.get_by_role("radio", name="Readable"), "ArrowRight")
    expect(page.get_by_role("radio", name="100%")).to_be_checked()
    tab_to(page.get_by_role("group", name="Budget, after"), "ArrowRight")
    page.wait_for_function("document.activeElement.scrollLeft > 0")
    tab_to(page.get_by_text("Pin what must stay in place"), "Enter")
    tab_to(page.locator("[name=pins]").first, "Space")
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
    pin(page, "Table")
    press(page, "Design again")
    expect(page.get_by_role("heading", level=3)).to_have_text(markup)
    says(page, "ready")
    assert page.locator("#results img").count() == 2
    page.wait_for_function("[...document.querySelectorAll('#results img')].every(each => each.naturalWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_browser_takes_a_dropped_workbook_and_downloads_its_design(page, server):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(server.url)
    drop(page, ("Büdget 1.2.xlsx", BUDGET.read_bytes()))
    expect(page.get_by_alt_text("Budget, after")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.suggested_filename == "Büdget 1.2-designed.xlsx"
    assert download.value.path().read_bytes() == design(BUDGET).workbook
    with page.expect_download() as download:
        press(page, "Get a PDF")
    assert download.value.suggested_filename == "Büdget 1.2.pdf"
    assert "Operating budget" in PdfReader(download.value.path()).pages[0].extract_text()
    assert all(url.startswith((server.url, "data:", "blob:")) for url in asked)

    page.locator("#file").set_input_files(
        {"name": "notes.xlsx", "mimeType": "text/plain", "buffer": b"notes"}
    )
    expect(page.get_by_role("alert")).to_contain_text("notes.xlsx: ")
    assert offers(page) == []


def test_a_browser_never_downloads_the_design_of_an_older_version(page, server, tmp_path):
    (path := tmp_path / "book.xlsx").write_bytes(mess())
    page.goto(server.url)
    page.locator("#file").set_input_files(path)
    says(page, "ready")
    path.write_bytes(edited := mess(rows=9))
    os.utime(path, (time.time() + 5,) * 2)
    press(page, "Download")
    says(page, "has changed since you chose it")
    assert page.locator("#file").input_value() == ""  # a browser reports only a choice that differs
    page.locator("#file").set_input_files(path)
    says(page, "ready")
    assert downloaded(page) == design(edited).workbook


def test_a_file_dropped_during_a_design_takes_its_place(page, server):
    page.goto(server.url)
    page.context.route("**/v1/plan", lambda route: None, times=1)
    with page.expect_request("**/v1/plan"):
        drop(page, ("slow.xlsx", workbook(two_sheets)))
    assert page.locator("#scope option").all_inner_texts() == ["All sheets", "Data", "Other"]
    drop(page, ("next.xlsx", data := mess()), ("third.xlsx", b""))
    says(page, "Only next.xlsx was taken")
    assert downloaded(page) == design(data).workbook
