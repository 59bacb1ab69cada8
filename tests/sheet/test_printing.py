import shutil
import subprocess

import pytest
from books import FRUIT, load, make, needs_office, patched, png, put, xml
from hypothesis import given, settings
from hypothesis import strategies as st

from sheetdesigner import UsageError, design

A4, LETTER, LEGAL = 9, 1, 5


@pytest.fixture(autouse=True)
def in_britain(monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_GB.UTF-8")


def listing(rows, columns):
    header = ["Customer", *(f"Measure {n}" for n in range(1, columns))]
    return [header, *([f"Shop {row}", *range(row, row + columns - 1)] for row in range(1, rows + 1))]


def sheet_of(rows, columns, then=lambda sheet: None):
    return make(lambda book, sheet: then(sheet), A1=listing(rows, columns))


def fit(sheet):
    setup, fitted = sheet.page_setup, sheet.sheet_properties.pageSetUpPr
    pages = (1 if each is None else each for each in (setup.fitToWidth, setup.fitToHeight))
    return tuple(pages) if fitted and fitted.fitToPage else None


def with_charts(count, **blocks):
    """A column of charts, each with a title that names it and a legend that names its foot."""

    def more(book, sheet):
        for n in range(count):
            chart = book.add_chart({"type": "column"})
            for name in (f"Foot{n}", "Other"):
                chart.add_series({"name": name, "values": "=Data!$B$2:$B$5"})
            chart.set_title({"name": f"Head{n}"})
            sheet.insert_chart(7 + 16 * n, 0, chart)

    return make(more, A1=FRUIT, **blocks)


def test_a_long_wide_list_prints_one_page_wide_with_its_header_and_page_numbers():
    sheet = load(design(sheet_of(200, 14)))
    assert (fit(sheet), sheet.page_setup.orientation, sheet.print_title_rows) == (
        (1, 0),
        "landscape",
        "$1:$1",
    )
    assert (sheet.oddFooter.left.text, sheet.oddFooter.right.text) == (None, "&P / &N")


def test_a_sheet_of_one_page_gets_no_footer():
    assert "<headerFooter" not in xml(design(make(A1=FRUIT)))
    assert "<headerFooter" not in xml(design(sheet_of(10, 14)))


def with_pictures(choice):
    """A list with six pictures beside it, at rows where no page would end by itself."""

    def more(book, sheet):
        choice(sheet)
        for n in range(6):
            sheet.insert_image(3 + 22 * n, 8, "a.png", png(400, 380))

    return design(make(more, A1=listing(140, 3)), fit_only=True, theme="navy")


@pytest.mark.parametrize(
    "choice",
    [lambda sheet: None, lambda sheet: sheet.fit_to_pages(1, 0), lambda sheet: sheet.set_print_scale(60)],
    ids=["nothing set", "one page wide", "a scale"],
)
def test_pages_end_between_pictures_under_a_scale_since_fit_to_page_overrides_breaks(choice):
    result = with_pictures(choice)
    sheet = load(result)
    assert not fit(sheet) and 55 < sheet.page_setup.scale < 100 and not sheet.col_breaks.brk
    assert sheet.row_breaks.brk and all(each.id % 22 in (0, 1, 2, 3) for each in sheet.row_breaks.brk)
    assert design(result.workbook, fit_only=True, theme="navy").plans[0].printing is None


def test_a_picture_prints_on_the_page_of_the_table_above_it():
    def more(book, sheet):
        sheet.fit_to_pages(1, 0)
        for n in range(5):
            put(sheet, f"A{1 + 30 * n}", [[f"Depot {n}:"], *listing(3, 3)])
            sheet.insert_image(6 + 30 * n, 0, "a.png", png(500, 420))

    breaks = load(design(make(more), fit_only=True, theme="navy")).row_breaks.brk
    assert [each.id for each in breaks] == [30, 60, 90, 120]


def test_the_authors_number_of_pages_down_stays_though_it_cuts_a_picture():
    sheet = load(with_pictures(lambda sheet: sheet.fit_to_pages(1, 2)))
    assert fit(sheet) == (1, 2) and not sheet.row_breaks.brk


def test_a_header_does_not_repeat_from_outside_the_print_area_or_with_a_slice_of_a_picture():
    assert load(design(sheet_of(200, 4, lambda sheet: sheet.print_area("A5:D201")))).print_title_rows is None
    sliced = sheet_of(200, 4, lambda sheet: sheet.insert_image("F1", "a.png", png(100, 200)))
    assert load(design(sliced, fit_only=True, theme="navy")).print_title_rows is None


def test_a_narrow_list_stays_upright():
    assert load(design(sheet_of(200, 5))).page_setup.orientation == "portrait"


def test_past_a_readable_scale_it_takes_more_pages_across_and_the_labels_repeat():
    sheet = load(design(sheet_of(20, 45)))
    assert fit(sheet)[0] > 1 and sheet.print_title_cols == "$A:$A"


def test_a_statement_is_fitted_to_one_page_but_a_list_that_will_grow_is_not():
    total = [["Total", "=SUM(B2:B53)", "=SUM(C2:C53)"]]
    assert fit(load(design(make(A1=listing(52, 3), A54=total)))) == (1, 1)
    assert fit(load(design(sheet_of(53, 3)))) == (1, 0)


@pytest.mark.parametrize(
    "choice",
    [
        lambda sheet: sheet.set_print_scale(80),
        lambda sheet: sheet.fit_to_pages(2, 3),
        lambda sheet: sheet.set_v_pagebreaks([5]),
        lambda sheet: sheet.set_h_pagebreaks([30]),
        lambda sheet: (sheet.set_paper(A4), sheet.repeat_columns(0), sheet.repeat_rows(0)),
    ],
)
def test_the_authors_pages_stay(choice):
    def pages(sheet):
        breaks = [[each.id for each in kind.brk] for kind in (sheet.row_breaks, sheet.col_breaks)]
        setup = sheet.page_setup
        return setup.orientation, setup.scale, fit(sheet), breaks, sheet.print_title_cols, sheet.page_margins

    data = sheet_of(80, 16, choice)
    assert pages(load(design(data))) == pages(load(data))


def test_the_authors_orientation_paper_margins_titles_and_footer_stay_while_the_width_is_fitted():
    def choose(sheet):
        sheet.set_portrait(), sheet.set_paper(LEGAL), sheet.set_margins(0.5, 0.6)
        sheet.repeat_rows(0, 1), sheet.set_footer("&CDraft")

    sheet = load(design(sheet_of(200, 10, choose), paper="a4"))
    assert (sheet.page_setup.orientation, sheet.page_setup.paperSize, fit(sheet)) == (
        "portrait",
        LEGAL,
        (1, 0),
    )
    assert (sheet.page_margins.left, sheet.print_title_rows) == (0.5, "$1:$2")
    assert (sheet.oddFooter.center.text, sheet.oddFooter.right.text) == ("Draft", None)


def test_a_drawing_that_does_not_print_does_not_shrink_the_page():
    def more(book, sheet):
        sheet.insert_image("P2", "a.png", png())

    data = make(more, A1=listing(200, 4))
    unprinted = patched(
        data, "<xdr:clientData", '<xdr:clientData fPrintsWithSheet="0"', "xl/drawings/drawing1.xml"
    )
    sheets = [load(design(each, fit_only=True, theme="navy")) for each in (data, unprinted)]
    assert [each.page_setup.orientation for each in sheets] == ["landscape", "portrait"]


def test_only_the_print_area_counts():
    sheet = load(design(sheet_of(200, 30, lambda sheet: sheet.print_area(0, 0, 200, 3))))
    assert (fit(sheet), sheet.page_setup.orientation, sheet.print_title_cols) == ((1, 0), "portrait", None)


@pytest.mark.parametrize(("region", "paper"), [("de_DE.UTF-8", A4), ("en_US.UTF-8", LETTER), ("C", A4)])
def test_the_paper_is_that_of_the_users_region(region, paper, monkeypatch):
    monkeypatch.setenv("LC_ALL", region)
    assert load(design(sheet_of(200, 5))).page_setup.paperSize == paper


def test_the_option_comes_before_the_theme_and_that_before_the_other_sheets(tmp_path):
    (theme := tmp_path / "brand.toml").write_text('paper = "legal"')
    data = make(lambda book, sheet: book.add_worksheet().set_paper(LETTER), A1=listing(200, 5))
    runs = design(data), design(data, theme=theme), design(data, theme=theme, paper="A4")
    assert [load(each).page_setup.paperSize for each in runs] == [LETTER, LEGAL, A4]


def test_a_set_up_that_names_no_paper_stays_on_letter():
    data = sheet_of(200, 14, lambda sheet: sheet.set_landscape())
    assert load(design(data)).page_setup.paperSize is None


def test_an_unknown_paper_is_refused():
    with pytest.raises(UsageError, match="no paper 'foolscap'; choose a3, a4"):
        design(sheet_of(3, 3), paper="foolscap")


def test_without_a_theme_nothing_is_set_up():
    assert "<pageSetup" not in xml(design(sheet_of(200, 14), theme="none"))


def test_a_header_does_not_repeat_over_the_pages_of_another_table():
    staff = [["Team", "Heads"], *([f"Team {n}", n] for n in range(150))]
    assert load(design(make(A1=listing(150, 4), A156=staff), pins="A1:D400")).print_title_rows is None


def test_a_short_table_is_not_parted_from_its_caption_or_cut():
    def more(book, sheet):
        for n in range(12):
            put(sheet, f"A{1 + 14 * n}", [[f"Depot {n}:"], *listing(10, 3)])

    breaks = [each.id for each in load(design(make(more), pins="A1:C200")).row_breaks.brk]
    assert breaks and all(row % 14 in (0, 12, 13) for row in breaks)


def test_a_very_wide_sheet_breaks_beside_a_picture_and_not_through_it():
    def more(book, sheet):
        for column in range(4, 64, 10):
            sheet.insert_image(0, column, "a.png", png(576, 200))

    result = design(make(more, A1=FRUIT), fit_only=True, theme="navy")
    sheet, edges = load(result), {each.area.left for each in result.outcomes[0].after.structure.components}
    assert sheet.page_setup.scale and not fit(sheet)
    assert sheet.col_breaks.brk and {each.id + 1 for each in sheet.col_breaks.brk} <= edges


@settings(max_examples=20)
@given(st.integers(1, 130), st.integers(2, 50), st.sampled_from(["a4", "letter", "a5"]))
def test_a_second_run_sets_nothing_more(rows, columns, paper):
    first = design(sheet_of(rows, columns), paper=paper)
    assert design(first.workbook, paper=paper).plans[0].printing is None


@needs_office
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
def test_on_paper_each_page_has_the_header_no_chart_is_cut_and_pages_are_saved(tmp_path):
    books = {"raw": sheet_of(200, 14)}
    books |= {
        "list": design(books["raw"]).workbook,
        "charts": design(with_charts(8), pins="A1:Z200").workbook,
    }
    for name, data in books.items():
        (tmp_path / f"{name}.xlsx").write_bytes(data)
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--convert-to", "pdf"]
    subprocess.run([*command, *(f"{name}.xlsx" for name in books)], cwd=tmp_path, check=True, timeout=300)

    def pages(name):
        return subprocess.check_output(["pdftotext", tmp_path / f"{name}.pdf", "-"], text=True).split("\f")[
            :-1
        ]

    assert 1 < len(listed := pages("list")) < len(pages("raw"))
    assert all("Customer" in page and "Measure 13" in page for page in listed)
    assert f"2/{len(listed)}" in listed[1].replace(" ", "")
    charts = pages("charts")
    assert len(charts) == 3
    for n in range(8):
        assert [(f"Head{n}" in page) + (f"Foot{n}" in page) for page in charts if f"{n}" in page].count(
            2
        ) == 1


@pytest.mark.parametrize("theme", [None, "none"])
def test_a_recipes_pages_hold_over_the_authors_and_a_second_run_changes_nothing(theme):
    def more(book, sheet):
        sheet.set_portrait()
        sheet.set_print_scale(70)
        sheet.insert_image("A45", "logo.png", png(300, 400))

    recipe = {"sheets": {"Data": {"orientation": "landscape", "pages_wide": 1}}}
    data = design(make(more, A1=listing(40, 14)), theme=theme, recipe=recipe).workbook
    sheet = load(data)
    assert (sheet.page_setup.orientation, sheet.page_setup.fitToHeight) == ("landscape", 0)
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert design(data, theme=theme, recipe=recipe).workbook == data
