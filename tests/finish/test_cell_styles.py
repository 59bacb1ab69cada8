"""Looks are named cell styles. A second run leaves what has them, and finishes what was added since."""

import pytest
from books import FRUIT, STAFF, load, make, parts, patched, put
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from openpyxl.styles import Alignment, Font

from sheetdesigner import check, design

from .test_look import NAVY, SIGNALS, STATEMENT, TINT, colour, fill

STYLES = "xl/styles.xml"
GREEN = {"bg_color": "#2E7D32", "font_color": "#FFFFFF"}


def styles(result):
    return etree.fromstring(parts(result.workbook)[STYLES])


def names(result):
    return [node.get("name") for node in styles(result).find("{*}cellStyles")]


def seen(cell):
    edges = [getattr(cell.border, side) for side in ("left", "right", "top", "bottom")]
    lines = [
        edge and edge.style and (edge.style, edge.color.rgb if edge.color.type == "rgb" else "FF000000")
        for edge in edges
    ]
    return cell.style, fill(cell), colour(cell), bool(cell.font.b), lines


def test_each_cell_has_the_named_style_of_its_role():
    sheet = load(design(make(A1=[["Spring plan"], ["In euros"]], A3=STATEMENT)))
    roles = [sheet[f"A{row}"].style.removesuffix(" (SheetDesigner)") for row in (1, 2, 3, 4, 5, 7, 12)]
    assert roles == ["Title", "Note", "Header", "Section", "Data", "Subtotal", "Total"]


def test_a_cell_follows_its_named_style_in_all_but_the_authors_marks():
    result = design(
        make(lambda book, sheet: sheet.write("B3", 5, book.add_format({"bg_color": "yellow"})), A1=FRUIT)
    )
    root, sheet = styles(result), etree.fromstring(parts(result.workbook)["xl/worksheets/sheet1.xml"])

    def followed(cell):
        xf = root.find("{*}cellXfs")[int(sheet.find(f".//*[@r='{cell}']").get("s"))]
        parent = root.find("{*}cellStyleXfs")[int(xf.get("xfId"))]
        shared = [
            part for part in ("font", "fill", "border") if xf.get(part + "Id") == parent.get(part + "Id")
        ]
        return [part for part in shared if xf.get("apply" + part.title()) == "0"]

    assert followed("A1") == followed("B2") == ["font", "fill", "border"]
    assert followed("B3") == ["font", "border"]


def test_a_named_style_of_the_authors_keeps_its_cells():
    sheet = load(make(A1=FRUIT))
    sheet["C2"].style = "Currency"
    after = load(result := design(sheet.parent))
    assert (after["C2"].style, after["C2"].border.bottom.style) == ("Currency", "thin")
    assert not check(result.workbook)


def test_another_theme_reaches_a_total_under_a_named_style_of_the_authors():
    sheet = load(make(A1=[*FRUIT, ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]]))
    sheet["C2"].style = sheet["C6"].style = "Currency"
    after = load(result := design(design(sheet.parent).workbook, theme="forest", restyle=True))
    assert [seen(after[f"C{row}"])[1:] for row in (2, 6)] == [seen(after[f"B{row}"])[1:] for row in (2, 6)]
    assert fill(after["C6"]) == "E9F3EE" and not check(result.workbook, theme="forest", restyle=True)


def test_a_new_column_of_another_format_gets_no_indent_that_libreoffice_would_drop():
    sheet = load(design(make(A1=FRUIT)))
    for row, value in enumerate(["Sales", 1250.5, 4300.25, 8100.75, 9900.5], 1):
        sheet.cell(row, 4, value)
    assert [cell.alignment.indent for cell in load(design(sheet.parent))[3]] == [1, 1, 1, 0]


def test_sheets_share_their_styles_unless_their_colours_differ():
    def more(book, _):
        put(book.add_worksheet("Twin"), "A1", STAFF)
        put(green := book.add_worksheet("Green"), "A2", FRUIT[1:])
        put(green, "A1", FRUIT[:1], book.add_format(GREEN))

    result = design(make(more, A1=FRUIT))
    used = [load(result, name)["A2"].style for name in ("Data", "Twin", "Green")]
    assert used == ["Data (SheetDesigner)", "Data (SheetDesigner)", "Data (SheetDesigner) 2"]
    assert len(set(names(result))) == len(names(result))


def test_a_workbook_without_named_styles_gets_normal_first():
    data = patched(make(A1=FRUIT), r"<(cellStyleXfs|cellStyles).*?</\1>", "", STYLES)
    assert names(design(data))[0] == "Normal" and load(design(data))["A1"].style == "Header (SheetDesigner)"


def test_a_colour_of_the_workbooks_theme_stays_tied_to_it():
    themed, own = (load(design(make(A1=FRUIT), theme=each))["A1"] for each in ("#C0504D", "#C8102E"))
    assert (themed.fill.fgColor.theme, colour(themed), fill(own)) == (5, "FFFFFF", "C8102E")


def test_a_finished_table_keeps_what_its_user_changed_since():
    sheet = load(design(make(A1=FRUIT)))
    sheet["A3"].alignment, sheet["B1"].font = Alignment(), Font(name="Calibri", size=11, color="FFFFFF")
    assert not check(sheet.parent)


def add_a_column(sheet):
    for row, value in enumerate(["Crates", 2, 4, 6, 9], 1):
        sheet.cell(row, 4, value)


@pytest.mark.parametrize("theme", ["navy", "forest"])
@pytest.mark.parametrize("look", [{}, {"border": 1}], ids=["raw", "gridded"])
@pytest.mark.parametrize("header", [{}, GREEN], ids=["plain", "painted"])
def test_a_column_that_is_added_to_a_finished_table_is_finished_like_the_others(header, look, theme):
    def more(book, sheet):
        put(sheet, "A1", FRUIT[:1], book.add_format(look | header))
        put(sheet, "A2", FRUIT[1:], book.add_format(look))

    sheet = load(design(make(more), theme=theme))
    add_a_column(sheet)
    assert {"header", "rows"} <= {each.kind for each in check(sheet.parent)}
    after = load(result := design(sheet.parent))
    for row in (1, 3):
        assert seen(after.cell(row, 4))[:4] == seen(after.cell(row, 3))[:4] == seen(sheet.cell(row, 3))[:4]
        assert repr(after.cell(row, 4).alignment) == repr(after.cell(row, 3).alignment)
    assert seen(after["D3"]) == seen(after["C3"]) and not check(result.workbook)


@pytest.mark.parametrize("inherits", [False, True], ids=["plain", "with the format of the row above"])
def test_a_total_that_is_added_to_a_finished_table_is_marked(inherits):
    sheet = load(design(make(A1=FRUIT), theme="forest"))
    sheet.append(total := ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"])
    for cell, above in zip(sheet[6], sheet[5], strict=True) if inherits else ():
        cell._style = above._style
    assert "total" in {each.kind for each in check(sheet.parent)}
    after, at_once = (
        load(result := design(sheet.parent)),
        load(design(make(A1=[*FRUIT, total]), theme="forest")),
    )
    for cell in ("A5", "B5", "A6", "B6"):
        assert seen(after[cell]) == seen(at_once[cell])
        assert repr(after[cell].alignment) == repr(at_once[cell].alignment)
    assert not check(result.workbook)


def test_a_column_takes_the_look_that_the_user_gave_the_named_style():
    sheet = load(patched(design(make(A1=FRUIT)).workbook, NAVY, "7B1FA2", STYLES))
    add_a_column(sheet)
    assert fill(load(design(sheet.parent))["D1"]) == "7B1FA2"


def test_a_table_that_is_added_to_a_finished_sheet_is_finished():
    sheet = load(design(make(A1=[*FRUIT, ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]])))
    for row in [[None], [None], *STAFF]:
        sheet.append(row)
    after = load(design(sheet.parent))
    assert (fill(after["A6"]), seen(after["A9"]), seen(after["A10"])) == (
        TINT,
        seen(after["A1"]),
        seen(after["A2"]),
    )


def test_a_value_that_gets_no_look_is_named_plain_and_is_not_judged_again():
    first = design(make(A1=FRUIT, A8="DRAFT"))
    sheet = load(first)
    assert sheet["A8"].style == "Plain (SheetDesigner)" and not sheet["A8"].font.b
    sheet["A8"] = "Staff by team"  # Over a table, an earlier run would have taken it for a caption.
    for row in STAFF:
        sheet.append(row)
    assert fill(load(design(sheet.parent))["A9"]) == NAVY and not check(first.workbook)


SALES = [
    ["Shop", "Sales", "Share"],
    ["North", 12500.5, "=B2/7"],
    ["South", 48200.25, "=B3/7"],
    ["East", 9100.75, "=B4/7"],
]


def test_a_result_whose_numbers_were_skipped_gets_them_from_a_later_run():
    later = load(design(design(make(A1=SALES), skip=["numbers"]).workbook))
    assert later["B2"].number_format == load(design(make(A1=SALES)))["B2"].number_format == "#,##0.00"


def test_a_finished_figure_that_was_set_back_to_general_stays_so_unless_it_is_a_long_fraction():
    sheet = load(design(make(A1=SALES)))
    sheet["B3"].number_format = sheet["C2"].number_format = "General"
    after = load(design(sheet.parent))
    assert (after["B3"].number_format, after["C2"].number_format) == ("General", sheet["C3"].number_format)


LOOKS = [*SIGNALS, {}, {"border": 1}, {"bottom": 2}, {"align": "center"}, {"bg_color": "#F2F2F2"}, GREEN]
MARKS = st.tuples(st.integers(0, 9), st.integers(0, 2), st.booleans(), st.sampled_from(LOOKS))


@settings(max_examples=60)
@given(st.lists(MARKS, max_size=6), st.booleans(), st.sampled_from([None, "F3", "A15", "H30"]), st.booleans())
def test_a_second_run_changes_nothing_whatever_the_author_marked(marks, laid_out, neighbour, restyle):
    def more(book, sheet):
        for row, column, is_whole_row, look in marks:
            for each, value in enumerate(STATEMENT[row]):
                if is_whole_row or each == column:
                    sheet.write(row + 2, each, value, book.add_format(look))
        if laid_out:
            sheet.hide_gridlines(2)
            sheet.set_column("A:D", 14)

    others = {neighbour: FRUIT} if neighbour else {}
    first = design(make(more, A1="Spring plan", A3=STATEMENT, **others), restyle=restyle)
    assert design(first.workbook, restyle=restyle).workbook == first.workbook
