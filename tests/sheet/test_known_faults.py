"""Faults that users of other tools report, each on a small file."""

import re
from datetime import datetime

import pytest
from books import (
    FRUIT,
    SHEET,
    add_chart,
    load,
    make,
    mess,
    offset,
    parts,
    patched,
    pixels,
    png,
    went,
    with_part,
    xml,
)
from openpyxl.utils import get_column_letter

from sheetdesigner import OutputError, design

PROSE = "The supplier confirmed that the second delivery is delayed by the storm and now arrives on Friday. "


def width_for(value, neighbour=1, **style):
    """Of column A, in pixels."""
    data = make(lambda book, sheet: sheet.write("A1", value, book.add_format(style)), B1=[[neighbour]])
    return pixels(load(design(data)), "A")


def test_wrapped_text_in_a_merge_gets_a_fixed_height_for_its_lines():
    data = make(
        lambda book, sheet: sheet.merge_range("A1:D1", PROSE * 2, book.add_format({"text_wrap": True}))
    )
    result = design(data)
    assert 75 <= load(result).row_dimensions[1].height <= 105 and 'customHeight="1"' in xml(result)


def test_a_wrapped_row_stores_its_height_and_stays_automatic():
    result = design(make(A1=[["Remark", "Id"], [PROSE * 2, 1]]))
    row = re.search(r'<row r="2"[^>]*>', xml(result))[0]
    assert load(result).row_dimensions[2].height >= 45 and "customHeight" not in row


@pytest.mark.parametrize("font", ["Calibri", "Arial", "SimSun"])
def test_ideographs_are_measured_full_width_in_any_font(font):
    assert width_for("四半期別売上高合計", font_name=font) >= 9 * 11 * 4 / 3


def test_numbers_and_dates_are_measured_as_displayed():
    assert width_for(1234567890, num_format="#,##0.00") >= 12 * 7 + 4 * 3.5
    assert width_for(datetime(2026, 9, 30, 22), num_format="dddd d mmmm yyyy h:mm AM/PM") > 230


def test_weight_size_and_format_padding_count():
    plain, accounting = "#,##0.00", '_("$"* #,##0.00_)'
    assert width_for(1234567, num_format=plain) < width_for(1234567, num_format=accounting)
    assert width_for(1234567, num_format=plain) * 1.3 < width_for(1234567, num_format=plain, font_size=16)
    assert (
        width_for("Quarterly revenue")
        < width_for("Quarterly revenue", bold=True)
        < width_for("Quarterly revenue", bold=True, indent=2)
    )


@pytest.mark.parametrize(("align", "buttons"), [("left", 1), ("center", 2)])
@pytest.mark.parametrize("as_table", [False, True])
def test_filter_buttons_get_room(align, buttons, as_table):
    def more(book, sheet):
        style = book.add_format({"align": align, "italic": True})
        if as_table:
            sheet.add_table(
                "A1:B2", {"columns": [{"header": "Order reference", "header_format": style}, {"header": "B"}]}
            )
        else:
            sheet.write_row("A1", ["Order reference", "B"], style)
            sheet.autofilter("A1:B2")

    assert pixels(load(design(make(more, A2=[[1, 2]]), theme="none")), "A") >= 96 + 17 * buttons


def test_one_long_value_wraps_and_a_title_sizes_no_column():
    sheet = load(design(make(A1=PROSE, A3=[["Id", "Remark", "Sum"], [1, PROSE * 3, 2], [2, "Fine", 3]])))
    assert pixels(sheet, "A") < 80 and pixels(sheet, "B") <= 521 and sheet["B4"].alignment.wrap_text


def test_a_hidden_column_stays_hidden_at_its_width():
    data = make(
        lambda _, sheet: sheet.set_column("B:B", 5, options={"hidden": True}),
        A1=[["Id", "Remark", "Sum"], [1, PROSE, 2]],
    )
    column = load(design(data)).column_dimensions["B"]
    assert column.hidden and column.width == load(data).column_dimensions["B"].width


@pytest.mark.parametrize("date1904", [False, True])
@pytest.mark.parametrize("value", [-0.25, 1e300, 3e6])
def test_a_value_that_its_format_cannot_show_does_not_stop_the_run(value, date1904):
    def more(book, sheet):
        sheet.write("A1", value, book.add_format({"num_format": "d mmm h:mm"}))
        sheet.write("B1", 45000, book.add_format({"num_format": "d mmmm yyyy"}))

    assert pixels(load(design(make(more, {"date_1904": date1904}))), "B") > 80


def test_the_widest_cell_is_found_deep_in_a_long_table():
    rows = [["Name", "Sum"], *([f"Row {n}", n] for n in range(5000))]
    rows[4700] = ["The one name that is much longer", 123456789012]
    assert pixels(load(design(make(A1=rows))), "A") > 200


def test_widths_are_converted_through_the_normal_fonts_digit():
    def characters(size):
        data = make(
            lambda book, s: s.write("A1", 12345678901, book.add_format({"num_format": "0", "font_size": 20}))
        )
        return (
            load(design(patched(data, '<sz val="11"/>', f'<sz val="{size}"/>', "xl/styles.xml")))
            .column_dimensions["A"]
            .width
        )

    assert characters(11) * 7 == pytest.approx(characters(16) * 11, rel=0.1)


def test_a_move_is_a_cut_and_not_a_copy():
    result = design(mess(I9=[["=G9+N21+Z99"]]))
    assert load(result)[went(result, "I9")].value == f"={went(result, 'G9')}+{went(result, 'N21')}+Z99"


def test_other_sheets_and_names_are_updated_even_with_one_sheet_chosen():
    def more(book, _):
        book.add_worksheet("Other").write("D9", "=Data!G9")
        book.define_name("Other!Price", "=Data!$H$9")

    result = design(mess(more), sheets="Data")
    other = load(result, "Other")
    assert other["D9"].value == f"=Data!{went(result, 'G9')}"
    assert other.defined_names["Price"].value == f"Data!{went(result, '$H$9')}"


def test_a_link_stays_with_its_cell():
    result = design(
        mess(lambda _, sheet: sheet.write_url("F10", "https://example.com/pears", string="Pears"))
    )
    cell = load(result)[went(result, "F10")]
    assert (cell.value, cell.hyperlink.target) == ("Pears", "https://example.com/pears")


def test_untouched_parts_are_copied_byte_for_byte():
    def more(book, sheet):
        add_chart(book, book.add_worksheet("Other"), "A1", "=Other!$Z$1:$Z$3")
        sheet.insert_image("R2", "logo.png", png())

    data = with_part(mess(more), "oleObject", "embeddings/object.bin", b"\xd0\xcf")
    before, after = parts(data), parts(design(data, sheets="Data").workbook)
    assert {name for name in before if before[name] != after[name]} == {
        SHEET,
        "xl/styles.xml",
        "xl/drawings/drawing1.xml",
    }


def test_a_formula_keeps_its_stored_result():
    result = design(mess(lambda _, sheet: sheet.write_formula("I9", '=F9&"!"', None, "Apples!")))
    assert load(result, data_only=True)[went(result, "I9")].value == "Apples!"


def test_a_macro_workbook_is_never_written_under_a_name_that_excel_would_refuse(tmp_path):
    kind = "application/vnd.ms-excel.sheet.macroEnabled.main+xml"
    data = patched(mess(), r"application/[\w.-]*sheet.main\+xml", kind, "[Content_Types].xml")
    with pytest.raises(OutputError, match=r"the workbook is \.xlsm"):
        design(data, tmp_path / "out.xlsx")
    assert kind in xml(design(data, tmp_path / "out.xlsm"), "[Content_Types].xml")


def test_the_calculation_chain_goes_with_its_link_and_content_type():
    data = with_part(
        mess(I9=[["=G9"]]),
        "calcChain",
        "calcChain.xml",
        '<calcChain><c r="I9"/></calcChain>',
        "xl/workbook.xml",
    )
    data = patched(
        data,
        "</Types>",
        '<Override PartName="/xl/calcChain.xml" ContentType="x"/></Types>',
        "[Content_Types].xml",
    )
    assert not any(
        b"calcChain" in name.encode() + content for name, content in parts(design(data).workbook).items()
    )


def test_unused_namespace_prefixes_survive():
    declared = 'xmlns:mc="urn:mc" xmlns:x14ac="urn:ac" xmlns:xr="urn:xr" mc:Ignorable="x14ac xr"'
    data = patched(
        patched(mess(), "<worksheet ", f"<worksheet {declared} "),
        "<row ([^>]*)>",
        r'<row \1 x14ac:dyDescent="0.25">',
    )
    assert all(each in xml(design(data)) for each in declared.split(" ", 3))


def test_a_widened_title_replaces_its_merge_and_enters_no_table():
    def more(book, sheet):
        sheet.merge_range("K2:L2", "Fruit report", book.add_format())
        sheet.add_table("F8:H12", {"columns": [{"header": name} for name in FRUIT[0]]})

    sheet = load(design(mess(more)))
    (merge,) = sheet.merged_cells.ranges
    assert merge.min_row == 1 and merge.max_col > 2 and not sheet.tables["Table1"].ref.startswith("A1")


def test_a_long_table_header_wraps_without_a_character_changing():
    name = "Share of deliveries that arrived on time and in full"
    sheet = load(
        design(
            make(
                lambda _, s: s.add_table(
                    "A1:B3", {"columns": [{"header": name}, {"header": "B"}], "data": [[1, 2]] * 2}
                )
            )
        )
    )
    assert (
        sheet["A1"].value == sheet.tables["Table1"].tableColumns[0].name == name
        and sheet["A1"].alignment.wrap_text
    )


def test_a_line_feed_in_a_raw_table_is_shown_by_wrapping():
    sheet = load(design(make(A1=[*FRUIT, ["Kiwis\nfresh", 1, 2]])))
    assert sheet["A6"].alignment.wrap_text and sheet.row_dimensions[6].height >= 30


@pytest.mark.parametrize("collapsed", [["col"], ["row"], ["col", "row"]])
def test_a_picture_whose_columns_or_rows_were_deleted_can_be_rearranged(collapsed):
    data = make(lambda _, sheet: sheet.insert_image("E6", "logo.png", png()))
    for axis in collapsed:
        corner = f"<xdr:{axis}>4</xdr:{axis}><xdr:{axis}Off>0"
        data = patched(
            data, rf"<xdr:{axis}>\d+</xdr:{axis}><xdr:{axis}Off>\d+", corner, "xl/drawings/drawing1.xml"
        )
    assert len(design(data, rearrange=True).report.sheets[0].components) == 1


@pytest.mark.parametrize("charted", [False, True])
def test_a_table_that_lies_wholly_in_hidden_columns_stays_hidden(charted):
    def more(book, sheet):
        sheet.set_column("F:H", None, None, {"hidden": True})
        if charted:
            add_chart(book, sheet, "K9")

    result = design(make(more, F8=FRUIT))
    assert load(result).column_dimensions[get_column_letter(6 + offset(result, "F8")[1])].hidden
