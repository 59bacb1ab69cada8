import pytest
from books import FRUIT, load, make, mess, put, went

from sheetdesigner import design

TOTALLED = [*FRUIT, ["Total", 29, 100]]


def test_an_unstyled_sheet_gets_a_title_a_header_totals_and_alignment():
    result = design(make(C2="Stock report", F8=TOTALLED))
    sheet = load(result)
    header, total = sheet[went(result, "G8")], sheet[went(result, "G13")]
    assert sheet["A1"].font.b and sheet["A1"].font.sz == 18
    assert header.font.b and header.fill.fgColor.rgb == "FF1F3864" and header.alignment.horizontal == "right"
    assert sheet[went(result, "F8")].alignment.horizontal == "left"
    assert total.font.b and total.border.top.style == "thin" and not sheet[went(result, "G12")].font.b


@pytest.mark.parametrize("scattered", [False, True])
def test_a_header_over_figures_stays_clear_of_its_filter_button(scattered):
    def filtered(book, sheet):
        sheet.autofilter("F8:H12")

    result = design(make(filtered, F8=FRUIT, **({"C2": "Stock report", "L20": FRUIT} if scattered else {})))
    sheet = load(result)
    header, figure = (sheet[went(result, cell)].alignment for cell in ("G8", "G9"))
    assert (header.horizontal, header.indent, figure.indent) == ("right", 2, 0)
    assert (result.report.sheets[0].action == "rearranged") or not scattered


def test_a_long_table_gets_a_frozen_header_and_prints_one_page_wide():
    sheet = load(design(make(A1=[FRUIT[0], *FRUIT[1:] * 20])))
    assert sheet.freeze_panes == "A2" and sheet.sheet_properties.pageSetUpPr.fitToPage
    assert sheet.page_setup.fitToHeight == 0 and sheet.sheet_view.showGridLines is not False


def test_the_three_themes_differ_and_none_paints_nothing():
    fills = {
        name: load(design(make(A1=FRUIT), theme=name))["A1"].fill
        for name in ("navy", "forest", "paper", "none")
    }
    assert fills.pop("none").fill_type is None and len({fill.fgColor.rgb for fill in fills.values()}) == 3


def test_an_exporters_bold_header_is_no_styling():
    data = make(
        lambda book, s: put(
            s, "A1", FRUIT[:1], book.add_format({"bold": True, "border": 1, "align": "center"})
        ),
        A2=FRUIT[1:],
    )
    assert load(design(data))["A1"].fill.fill_type == "solid"


@pytest.mark.parametrize(
    "style", [{"bg_color": "#FFEE00"}, {"font_color": "red"}, {"bottom": 1}, {"bold": True, "top": 6}]
)
def test_a_sheet_that_its_author_styled_gets_no_theme(style):
    result = design(mess(lambda book, sheet: sheet.write("G9", 3, book.add_format(style))))
    assert not result.report.sheets[0].themed and load(result)[went(result, "F8")].fill.fill_type is None


def test_the_authors_title_font_alignment_and_number_formats_stay():
    def more(book, sheet):
        sheet.write("C2", "Stock report", book.add_format({"font_name": "Georgia", "font_size": 20}))
        sheet.write("G10", 5, book.add_format({"align": "center", "num_format": "0.0"}))

    result = design(mess(more))
    sheet = load(result)
    cell = sheet[went(result, "G10")]
    assert result.report.sheets[0].themed and (
        sheet["A1"].font.name,
        sheet["A1"].font.sz,
        sheet["A1"].font.b,
    ) == ("Georgia", 20, False)
    assert (cell.alignment.horizontal, cell.number_format) == ("center", "0.0")


def test_a_header_with_runs_in_their_own_colour_gets_a_light_fill():
    data = make(
        lambda book, s: s.write_rich_string("C1", "Price ", book.add_format({"italic": True}), "(EUR)"),
        A1=FRUIT,
    )
    assert load(design(data))["C1"].fill.fgColor.rgb == "FFEAF0F8"


def test_a_formula_without_a_stored_result_is_sized_and_aligned_by_what_it_will_give():
    rows = [
        ["Loan", "Label", "Due"],
        *([n, f'="Loan number "&F{n}&" of the branch"', f"=F{n}*2"] for n in (9, 10, 11)),
    ]
    result = design(make(F8=rows))
    sheet = load(result)
    assert [sheet[went(result, cell)].alignment.horizontal for cell in ("G9", "H9")] == ["left", "right"]
    assert sheet.column_dimensions["B"].width > 27
