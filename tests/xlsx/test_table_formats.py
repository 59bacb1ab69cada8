"""New formats last when an Excel table grows, and when a pivot table is refreshed."""

from books import FRUIT, load, make, parts, with_part, zipped
from lxml import etree

from sheetdesigner import design

SALES = [["Shop", "Sales"], ["North", 12500.5], ["South", 48200.25], ["East", 9100.75]]
PIVOT = """<pivotTableDefinition xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" name="P">
<location ref="{}" firstHeaderRow="{}" firstDataRow="{}" firstDataCol="1"/>{}<dataFields>{}</dataFields>
<pivotTableStyleInfo name="PivotStyleLight16"/></pivotTableDefinition>"""
PIVOT_PART = "xl/pivotTables/pivotTable1.xml"


def tree(result, part):
    return etree.fromstring(parts(result.workbook)[part])


def differential(result, number):
    dxf = tree(result, "xl/styles.xml").find("{*}dxfs")[int(number)]
    return {etree.QName(node).localname: dict(node.attrib) for node in dxf.iter()}


def sales_table(column=None, **options):
    def more(book, sheet):
        own = {"format": book.add_format(column)} if column else {}
        columns = [{"header": "Shop"}, {"header": "Sales"} | own]
        sheet.add_table("A1:B4", {"data": SALES[1:], "columns": columns} | options)

    return make(more)


def test_a_tables_new_rows_get_the_format_and_the_padding_of_its_records():
    result = design(sales_table())
    shop, sales = (
        node.get("dataDxfId") for node in tree(result, "xl/tables/table1.xml").find("{*}tableColumns")
    )
    assert (
        differential(result, sales)["numFmt"]["formatCode"] == load(result)["B3"].number_format == "#,##0.00"
    )
    assert differential(result, shop)["alignment"] == {
        "horizontal": "left",
        "vertical": "center",
        "indent": "1",
    }
    assert not {"font", "fill", "border"} & set(differential(result, sales))  # These would hide its style.


def test_a_tables_new_rows_keep_what_the_author_gave_the_column():
    result = design(sales_table({"locked": False, "bg_color": "#FFF2CC"}))
    own = differential(
        result, tree(result, "xl/tables/table1.xml").find("{*}tableColumns")[1].get("dataDxfId")
    )
    assert own["protection"] == {"locked": "0"} and own["bgColor"] == {"rgb": "FFFFF2CC"} and "numFmt" in own


def test_the_new_rows_of_a_table_without_a_style_get_the_cell_style():
    result = design(sales_table(style=None))
    column = tree(result, "xl/tables/table1.xml").find("{*}tableColumns")[0]
    assert column.get("dataCellStyle") == load(result)["A2"].style == "Data (SheetDesigner)"
    assert differential(result, column.get("dataDxfId"))["bottom"] == {"style": "thin"}


def test_no_text_colour_overrides_a_table_style():
    def more(_, sheet):
        columns = [{"header": name} for name in FRUIT[0]]
        sheet.add_table("A1:C5", {"columns": columns, "style": "Table Style Dark 1"})

    assert {cell.font.color.type for row in load(design(make(more, A1=FRUIT))) for cell in row} == {"theme"}


def pivot(rows, *fields):
    return design(with_part(make(A1=rows), "pivotTable", PIVOT_PART[3:], PIVOT.format(*fields)))


def test_each_value_field_of_a_pivot_table_gets_its_own_number_format():
    rows = [
        ["Row Labels", "Count of Orders", "Sum of Sales"],
        *([name, 3, sales] for name, sales in SALES[1:]),
    ]
    across = '<colFields><field x="-2"/></colFields><colItems><i/><i i="1"/></colItems>'
    result = pivot(rows, "A1:C4", 0, 1, across, '<dataField fld="1"/><dataField fld="2"/>')
    root = tree(result, PIVOT_PART)
    assert [node.get("numFmtId") for node in root.find("{*}dataFields")] == [None, "4"]
    assert [node.get("field") for node in root.iter("{*}reference")] == ["4294967294"]


def aligned(result):
    """Returns each aligned cell's text with its indent, and each pivot area with its alignment."""
    sheet = load(zipped(parts(result.workbook) | {"xl/worksheets/_rels/sheet1.xml.rels": "<Relationships/>"}))
    cells = {cell.value: cell.alignment.indent for row in sheet for cell in row if cell.alignment.horizontal}
    formats = tree(result, PIVOT_PART).iter("{*}format")
    return cells, [(each[0], differential(result, each.get("dxfId"))["alignment"]) for each in formats]


def test_a_pivot_table_gets_only_the_alignment_that_its_definition_repeats():
    cells, [(area, alignment)] = aligned(pivot(SALES, "A1:B4", 1, 1, "", '<dataField fld="1"/>'))
    assert (cells, area.get("axis"), alignment) == ({"Sales": 0}, "axisValues", {"horizontal": "right"})


def test_a_column_field_keeps_its_alignment_for_any_item_and_clear_of_its_button():
    rows, across = [["Sum of Sales", "Year"], *SALES], '<colFields><field x="3"/></colFields>'
    cells, [total, items, button] = aligned(pivot(rows, "A1:B5", 1, 2, across, '<dataField fld="1"/>'))
    assert cells == {"Year": 2, "Sales": 0} and total[0].get("grandCol") == "1"
    assert dict(items[0][0][0].attrib) == {"field": "3", "count": "0"}
    assert (button[0].get("type"), button[1]) == ("button", {"horizontal": "right", "indent": "2"})
