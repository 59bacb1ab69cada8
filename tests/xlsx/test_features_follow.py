"""Each test really moves the feature: `went` fails for a cell that stayed."""

import re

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
    png,
    put,
    went,
    with_part,
    xml,
    zipped,
)
from python_calamine import CalamineWorkbook

from sheetdesigner import design

DRAWING, WORKBOOK = "xl/drawings/drawing1.xml", "xl/workbook.xml"


def moved(more=None, **blocks):
    return design(mess(more, **blocks), rearrange=True)


def anchor(text):
    column, row = re.search(r"from><xdr:col>(\d+)<.*?<xdr:row>(\d+)<", text).groups()
    return int(row), int(column)


def follows(result, cell, row, column):
    down, across = offset(result, cell)
    assert down or across
    return row + down, column + across


def test_formulas_on_every_sheet_keep_their_cells_and_results():
    def more(book, sheet):
        sheet.write_formula("I9", "=G9*$H$9", None, 30)
        book.add_worksheet("Other").write_formula("A1", "=SUM(Data!G9:G12)+data!N21+G9", None, 33)

    result = moved(more)
    assert load(result)[went(result, "I9")].value == f"={went(result, 'G9')}*{went(result, '$H$9')}"
    assert (
        load(result, "Other")["A1"].value
        == f"=SUM(Data!{went(result, 'G9:G12')})+data!{went(result, 'N21')}+G9"
    )
    assert load(result, data_only=True)[went(result, "I9")].value == 30


def test_a_shared_formula_follows():
    data = mess(I9=[["=G9*N$21"], ["=1"], ["=1"]])
    data = patched(
        patched(data, "<f>G9", '<f t="shared" ref="I9:I11" si="0">G9'), "<f>1</f>", '<f t="shared" si="0"/>'
    )
    result = design(data)
    assert f'ref="{went(result, "I9:I11")}" si="0">{went(result, "G9")}*{went(result, "N$21")}<' in xml(
        result
    )


@pytest.mark.parametrize("write", ["write_array_formula", "write_dynamic_array_formula"])
def test_an_array_formula_follows(write):
    result = moved(lambda _, sheet: getattr(sheet, write)("I9:I12", "=G9:G12*2"))
    assert f'<f t="array" ref="{went(result, "I9:I12")}">{went(result, "G9:G12")}*2<' in xml(result)


def test_a_data_table_follows_with_its_input_cell():
    result = design(
        patched(mess(), '<c r="H10">', '<c r="H10"><f t="dataTable" ref="H10:H12" dt2D="0" r1="N21"/>')
    )
    assert f'ref="{went(result, "H10:H12")}" dt2D="0" r1="{went(result, "N21")}"' in xml(result)


def test_an_excel_table_follows_and_its_structured_references_stay():
    columns = [*({"header": name} for name in FRUIT[0]), {"header": "Cost", "formula": "=[@Boxes]*$N$21"}]
    result = moved(
        lambda _, sheet: sheet.add_table("F8:I12", {"name": "Fruit", "columns": columns}),
        C30=[["=SUM(Fruit[Boxes])"]],
    )
    table = load(result).tables["Fruit"]
    assert table.ref == table.autoFilter.ref == went(result, "F8:I12")
    assert table.tableColumns[3].calculatedColumnFormula.attr_text.endswith(f"Boxes]*{went(result, '$N$21')}")
    assert load(result)[went(result, "C30")].value == "=SUM(Fruit[Boxes])"


def test_a_filter_follows_with_its_sort_and_hidden_rows_and_nothing_goes_beside_it():
    def more(_, sheet):
        sheet.autofilter("F8:H12")
        sheet.filter_column("G", "x > 4")
        sheet.set_row(8, options={"hidden": True})

    sort = '<sortState ref="F9:H12"><sortCondition ref="G9:G12"/></sortState></autoFilter>'
    result = design(patched(mess(more), "</autoFilter>", sort))
    sheet = load(result)
    assert sheet.auto_filter.ref == went(result, "F8:H12")
    assert sheet.auto_filter.sortState.sortCondition[0].ref == went(result, "G9:G12")
    assert [n for n, row in sheet.row_dimensions.items() if row.hidden] == [sheet[went(result, "F9")].row]
    assert not 0 <= sheet[went(result, "M20")].row - sheet[went(result, "F8")].row < 5


def test_names_rules_and_sparklines_follow():
    def more(book, sheet):
        book.define_name("Boxes", "=Data!$G$9:$G$12")
        sheet.data_validation("F9:F12", {"validate": "list", "source": "=$M$21:$M$23"})
        sheet.conditional_format(
            "G9:G12", {"type": "formula", "criteria": "=H9>$N$21", "format": book.add_format()}
        )
        sheet.conditional_format(
            "H9:H12",
            {"type": "data_bar", "data_bar_2010": True, "max_type": "formula", "max_value": "=$N$22"},
        )
        sheet.add_sparkline("I9", {"range": "Data!G9:H9"})

    result = moved(more)
    assert f"Data!{went(result, '$G$9:$G$12')}<" in xml(result, WORKBOOK)
    for expected in (
        f'sqref="{went(result, "F9:F12")}"><formula1>{went(result, "$M$21:$M$23")}<',
        f"<formula>{went(result, 'H9')}&gt;{went(result, '$N$21')}<",
        f'val="{went(result, "$N$22")}"',
        f"<xm:sqref>{went(result, 'H9:H12')}<",
        f"<xm:f>Data!{went(result, 'G9:H9')}</xm:f><xm:sqref>{went(result, 'I9', like='H9')}<",
    ):
        assert expected in xml(result)


@pytest.mark.parametrize("kind", ["area", "bar", "column", "doughnut", "line", "pie", "radar"])
def test_charts_and_chart_sheets_read_the_same_cells(kind):
    def more(book, sheet):
        add_chart(book, sheet, "G9", kind=kind)
        (chart := book.add_chart({"type": kind})).add_series({"values": "=(Data!$N$21,Data!$H$9:$H$10)"})
        book.add_chartsheet().set_chart(chart)

    result = moved(more)
    assert f"Data!{went(result, '$G$9:$G$12')}<" in xml(result, "xl/charts/chart1.xml")
    assert f"(Data!{went(result, '$N$21')},Data!{went(result, '$H$9:$H$10')})" in xml(
        result, "xl/charts/chart2.xml"
    )


@pytest.mark.parametrize(
    ("kind", "owner", "content"),
    [
        ("chartEx", SHEET, "<chartSpace><f>Data!{}</f><nf>Data!{}</nf></chartSpace>"),
        ("pivotTable", SHEET, '<pivotTableDefinition><location ref="{}"/></pivotTableDefinition>'),
        (
            "pivotCacheDefinition",
            WORKBOOK,
            '<pivotCacheDefinition><worksheetSource ref="{}" sheet="Data"/></pivotCacheDefinition>',
        ),
        ("threadedComment", SHEET, '<ThreadedComments><threadedComment ref="{}"/></ThreadedComments>'),
        ("ctrlProp", SHEET, '<formControlPr fmlaRange="{}"/>'),
        ("namedSheetView", SHEET, '<namedSheetViews><nsvFilter ref="{}"/></namedSheetViews>'),
        ("connections", WORKBOOK, '<connections><parameter cell="Data!{}"/></connections>'),
    ],
)
def test_an_address_in_another_part_follows(kind, owner, content):
    result = design(with_part(mess(), kind, "extra.xml", content.replace("{}", "F8:H12"), owner))
    assert xml(result, "xl/extra.xml").endswith(content.replace("{}", went(result, "F8:H12")))


def test_a_pivot_source_in_another_file_stays():
    content = '<p xmlns:r="r"><worksheetSource ref="F8:H12" sheet="Data" r:id="x"/></p>'
    result = design(with_part(mess(), "pivotCacheDefinition", "extra.xml", content, WORKBOOK))
    assert went(result, "F8") and xml(result, "xl/extra.xml") == content


def test_a_slicer_moves_and_keeps_its_size():
    data = patched(
        mess(lambda book, sheet: add_chart(book, sheet, "G9")), "<c:chart [^>]*>", "<slicer/>", DRAWING
    )
    result = design(data)
    old, new = (survey.drawings[0] for survey in (result.outcomes[0].before, result.outcomes[0].after))
    assert anchor(xml(result, DRAWING)) != (8, 6)
    assert (new.width, new.height) == pytest.approx((old.width, old.height))


def test_a_comment_follows_with_its_legacy_shape_even_if_that_is_not_well_formed():
    legacy = "xl/drawings/vmlDrawing1.vml"
    result = design(
        patched(mess(lambda _, sheet: sheet.write_comment("G10", "Check")), "</div>", "<br></div>", legacy)
    )
    assert f'<comment ref="{went(result, "G10")}"' in xml(result, "xl/comments1.xml")
    row, column = follows(result, "G10", 9, 6)
    assert f"<x:Row>{row}</x:Row><x:Column>{column}</x:Column>" in xml(result, legacy) and "<br>" in xml(
        result, legacy
    )


def test_a_button_and_a_callout_go_with_the_cells_beside_them():
    def more(_, sheet):
        sheet.insert_button("I9", {"width": 60, "height": 20})
        sheet.insert_textbox("O21", "", {"width": 80, "height": 30, "textlink": "=$G$9"})

    result = moved(more)
    row, column = follows(result, "F8", 8, 8)
    assert f"<x:Anchor>{column}, 0, {row}, 0," in xml(result, "xl/drawings/vmlDrawing1.vml")
    assert anchor(xml(result, DRAWING)) == follows(result, "M20", 20, 14)
    assert f'textlink="{went(result, "$G$9")}"' in xml(result, DRAWING)


def test_links_follow_and_lead_to_the_same_cells():
    def more(_, sheet):
        sheet.write_url("F9", "internal:Data!N21", string="Apples")
        sheet.insert_image("R3", "x.png", {**png(), "url": "internal:Data!N22"})

    result = moved(more)
    assert f'ref="{went(result, "F9")}" location="Data!{went(result, "N21")}"' in xml(result)
    assert f'"#Data!{went(result, "N22")}"' in xml(result, "xl/drawings/_rels/drawing1.xml.rels")


def test_print_settings_and_frozen_panes_follow():
    def more(_, sheet):
        sheet.print_area("A1:P30")
        sheet.repeat_rows(7)
        sheet.set_h_pagebreaks([10])
        sheet.freeze_panes(8, 0)

    result = design(make(more, F8=FRUIT), rearrange=True)
    sheet = load(result)
    assert went(result, "F8") == "A1"
    assert (sheet.print_area, sheet.print_title_rows, sheet.freeze_panes) == (
        "'Data'!$A$1:$C$5",
        "$1:$1",
        "A2",
    )
    assert [each.id for each in sheet.row_breaks.brk] == [3]


def test_an_outline_follows():
    result = moved(lambda _, sheet: sheet.set_row(9, options={"level": 1}))
    sheet = load(result)
    assert [n for n, row in sheet.row_dimensions.items() if row.outlineLevel] == [
        sheet[went(result, "F10")].row
    ]


def test_a_hidden_column_follows_and_hides_nothing_else():
    result = moved(lambda _, sheet: sheet.set_column("G:G", 17, options={"hidden": True}))
    sheet = load(result)
    hidden = [(letter, round(each.width)) for letter, each in sheet.column_dimensions.items() if each.hidden]
    assert hidden == [(sheet[went(result, "G8")].column_letter, 18)]
    assert not any(sheet[went(result, cell)].column_letter == hidden[0][0] for cell in ("M20", "N20"))


def test_formats_of_whole_columns_and_of_empty_cells_follow():
    def more(book, sheet):
        sheet.set_column("H:H", None, book.add_format({"num_format": "0.000"}))
        sheet.write("F13", "Dates")
        sheet.write_blank("I10", None, book.add_format({"bg_color": "#FFFF00"}))

    result = moved(more)
    sheet = load(result)
    assert sheet.column_dimensions[sheet[went(result, "H13")].column_letter].number_format == "0.000"
    assert sheet[went(result, "I10")].fill.fgColor.rgb == "FFFFFF00"
    assert sheet["I10"].fill.fill_type is None


def test_a_merge_follows():
    result = moved(
        lambda book, sheet: sheet.merge_range("F13:G13", "All fruit", book.add_format()), H13=[[100]]
    )
    assert went(result, "F13:G13") in load(result).merged_cells


def prefixed(text):
    return re.sub(r"<(/?)(?=[a-z])", r"<\1x:", text).replace(" xmlns=", " xmlns:x=")


SPELLINGS = {
    "prefixed": prefixed,
    "strict": lambda text: text.replace(
        "schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"
    ),
    "indented": lambda text: re.sub(r">(<(?!/[vf]>))", r">\n  \1", text),
    "single quotes": lambda text: text.replace('"', "'"),
    "r last": lambda text: re.sub(r'<c (r="\w+")( t="s")', r"<c\2 \1", text),
    "cells without r": lambda text: re.sub(r' r="[GHIN]\d+"', "", text),
    "comments and CDATA": lambda text: text.replace("<v>3</v>", '<!-- <c r="A1"/> --><v><![CDATA[3]]></v>'),
    "UTF-16": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    "byte order mark": lambda text: "\ufeff" + text,
    "right to left": lambda text: text.replace("<sheetView ", '<sheetView rightToLeft="1" '),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_any_spelling_of_the_xml_gives_the_same_result(spelling, tmp_path):
    data = mess(I9=[["=G9*N21"]])
    plain, other = (
        design(data),
        design(zipped(parts(data) | {SHEET: SPELLINGS[spelling](xml(data))}), tmp_path / "o.xlsx"),
    )
    assert other.report == plain.report and went(other, "F8")
    assert CalamineWorkbook.from_path(tmp_path / "o.xlsx").get_sheet_by_index(0).to_python()[1][:3] == [
        "Apples",
        3,
        10,
    ]
    assert f">{went(other, 'G9')}*{went(other, 'N21')}<" in xml(other)


def test_inline_strings_move_like_shared_ones():
    assert design(mess(options={"constant_memory": True})).report == design(mess()).report


def test_a_workbook_without_a_style_sheet_gets_one():
    contents = parts(patched(mess(), '<Relationship [^>]*styles.xml"/>', "", "xl/_rels/workbook.xml.rels"))
    contents["[Content_Types].xml"] = re.sub(
        rb'<Override PartName="/xl/styles[^>]*>', b"", contents["[Content_Types].xml"]
    )
    del contents["xl/styles.xml"]
    result = design(zipped(contents))
    assert load(result)[went(result, "F8")].font.b


def test_ignored_errors_follow_without_tying_the_sheet_together():
    def more(_, sheet):
        put(sheet, "G9", "3")
        sheet.ignore_errors({"number_stored_as_text": "A1:Z99"})

    result = moved(more)
    assert offset(result, "F8") != offset(result, "M20")
    assert went(result, "F8:H12") in re.search('ignoredError sqref="([^"]*)', xml(result))[1].split()
