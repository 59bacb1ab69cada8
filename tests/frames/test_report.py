import datetime as dt
import html
import io
import re
import subprocess
import sys
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from books import parts
from matplotlib.figure import Figure

import sheetdesigner
from sheetdesigner import Chart, InputError, OutputError, Table, UsageError, design, design_report

SALES = pd.DataFrame({"Region": ["North", "South", "West"], "Units": [3, 5, 1200], "Share": [0.2, 0.3, 0.5]})
LONG = pd.DataFrame({"Name": "x", "Units": range(60)})
NAVY = "1F3864"


def opened(result):
    return openpyxl.load_workbook(io.BytesIO(result.workbook))


def find(sheet, value):
    return next(cell for row in sheet.iter_rows() for cell in row if cell.value == value)


def rows_of(frame, **options):
    """The cells of a lone table, header included."""
    result = design_report("Title", Table(frame, **options))
    (table,) = (each for each in result.report.sheets[0].components if each.type == "main-table")
    return opened(result).active[table.target]


def values_of(frame, **options):
    return [[cell.value for cell in row] for row in rows_of(frame, **options)]


def is_header(cell):
    return cell.fill.fgColor.rgb[2:] == NAVY


def figure():
    drawn = Figure(figsize=(4, 3))
    drawn.subplots().plot([1, 3, 2])
    return drawn


def full_report(output=None):
    return design_report(
        "Updated sales.",  # worded like a remark
        [Table(SALES, "By region", "Before returns."), Table(LONG, "Orders")],
        output,
        subtitle="First quarter",
        key_figures={"Best region": "West", "Units": 1208, "Margin": 0.25, "Target": None},
        charts=[Chart(SALES, y="Units"), Chart(LONG, "line"), figure()],
        notes=["Source: the order system.", "A long remark. " * 20],
        formats={"Margin": "0%"},
    )


def test_a_full_report_is_themed_sound_and_led_by_its_title_and_key_figures(tmp_path):
    result = full_report(tmp_path / "out.xlsx")
    front, orders = opened(result)
    assert (tmp_path / "out.xlsx").read_bytes() == result.workbook
    assert [front["A1"].value, front["A2"].value, orders["A1"].value] == [
        "Updated sales.",
        "First quarter",
        "Orders",
    ]
    assert [[cell.value for cell in row] for row in front["A4:D5"]] == [
        ["Best region", "Units", "Margin", "Target"],
        ["West", 1208, 0.25, "n/a"],
    ]
    assert find(front, "By region").column == 1 and find(front, "By region").row < 10
    assert front["C5"].number_format == "0%"
    caption = find(front, "By region")
    assert caption.font.b and is_header(caption.offset(1, 0))
    assert caption.offset(5, 0).value == "Before returns."
    assert find(front, "A long remark. " * 20).alignment.wrap_text
    assert (len(front._charts), len(front._images), orders.freeze_panes) == (2, 1, "A4")
    assert not any(any(vars(sheet.defects_after).values()) for sheet in result.report.sheets)


def test_the_same_input_gives_the_same_bytes_and_needs_no_second_design():
    workbook = full_report().workbook
    assert full_report().workbook == workbook
    assert str(dt.date.today()).encode() not in parts(workbook)["docProps/core.xml"]
    assert design(workbook).workbook == workbook


@pytest.mark.parametrize("kind", ["column", "bar", "line", "area", "pie", "doughnut", "scatter"])
def test_a_chart_reads_its_columns_where_they_end_up(kind):
    sheet = opened(design_report("Title", [], charts=Chart(SALES, kind, x="Share", y="Units"))).active
    (series,) = sheet._charts[0].series
    sources = (series.xVal, series.yVal) if kind == "scatter" else (series.cat, series.val)
    read = [[cell.value for (cell,) in sheet[each.numRef.f.partition("!")[2]]] for each in sources]
    assert read == [[0.2, 0.3, 0.5], [3, 5, 1200]]


def test_strings_stay_text_wherever_they_stand():
    texts = ["=1+1", "{=A1}", "https://example.com", "007", "1e5", "<r>a & b</r>", " x ", "_x0041_", "a\nb"]
    frame = pd.DataFrame({"=A1": texts, "=Report!A1": range(len(texts))})
    result = design_report(
        "=2", {"=3": frame}, key_figures={"=4": "=5"}, notes="=6", charts=Chart(frame, title="=Report!B2")
    )
    rows = pd.read_excel(io.BytesIO(result.workbook), header=None, dtype=object, engine="openpyxl").values
    assert {*texts, *frame, "=2", "=3", "=4:", "=5", "=6"} <= {value for row in rows for value in row}
    assert not re.search(b"<f>|<hyperlink", parts(result.workbook)["xl/worksheets/sheet1.xml"])
    assert "<a:t>=Report!\u2060B2".encode() in parts(result.workbook)["xl/charts/chart1.xml"]


@pytest.mark.parametrize(
    ("values", "expected", "code"),
    [
        ([1.5, np.nan, np.inf, -np.inf], [1.5, None, "inf", "-inf"], "#,##0.0"),
        ([1234, None, pd.NA, pd.NaT, Decimal("NaN"), ""], [1234, *[None] * 5], "#,##0"),
        (pd.array([7, None], "Int64"), [7, None], "General"),
        (pd.array([True, None, False], "boolean"), [True, None, False], '"TRUE";"TRUE";"FALSE"'),
        (np.float32([0.1, 0.7]), [0.1, 0.7], "#,##0.0"),
        ([0.00012, 0.00034], [0.00012, 0.00034], "#,##0.00000"),
        ([1e-12, 3e-8], [1e-12, 3e-8], "General"),
        ([2024, 2025], [2024, 2025], "General"),
        ([10**15 - 1, 2**53 + 1, 10**400], [10**15 - 1, str(2**53 + 1), str(10**400)], "#,##0"),
        ([Decimal("19.99"), 1j, (1, 2)], [19.99, "1j", "(1, 2)"], "#,##0.00"),
        (pd.Categorical(["a", None, "b"]), ["a", None, "b"], "General"),
        (pd.period_range("2026Q1", periods=2, freq="Q"), ["2026Q1", "2026Q2"], "General"),
        ([dt.date(2026, 1, 2), dt.date(1850, 1, 1)], [dt.datetime(2026, 1, 2), "1850-01-01"], "yyyy-mm-dd"),
        (
            pd.to_datetime(["2026-07-01 10:00", None], utc=True).tz_convert("Europe/Paris"),
            [dt.datetime(2026, 7, 1, 12), None],
            'yyyy-mm-dd hh:mm "CEST"',
        ),
        ([dt.time(9, 30, 15)], [dt.time(9, 30, 15)], "hh:mm:ss"),
        (pd.to_timedelta([36, -2], unit="h"), [dt.timedelta(hours=36), "-2:00:00"], "[h]:mm:ss"),
    ],
)
def test_values_keep_their_meaning(values, expected, code):
    series = pd.Series(values, dtype=object if isinstance(values, list) else None)
    _, *rows = rows_of(series)
    assert [(cell.value, cell.data_type == "b") for (cell,) in rows] == [
        (v, type(v) is bool) for v in expected
    ]
    assert rows[0][0].number_format == code


def test_a_tables_formats_come_before_the_reports():
    tables = [Table(SALES, "One", formats={"Share": "0.0%"}), Table(SALES, "Two")]
    sheet = opened(design_report("Title", tables, formats={"Share": "0%"})).active
    assert [find(sheet, caption).offset(2, 2).number_format for caption in ("One", "Two")] == ["0.0%", "0%"]


def test_an_index_is_shown_unless_it_only_numbers_the_rows():
    assert values_of(SALES.sort_values("Units", ascending=False))[1] == ["West", 1200, 0.5]
    assert values_of(SALES.set_axis([2024, 2025, 2026]))[1][0] == 2024
    assert values_of(SALES[1:], index=False)[1] == ["South", 5, 0.3]
    assert values_of(SALES.set_index(["Region", "Units"]))[:2] == [[*SALES], ["North", 3, 0.2]]


def test_levels_of_a_header_span_their_columns():
    columns = pd.MultiIndex.from_product([["Plan", "Actual"], ["Q1", "Q2"]])
    rows = rows_of(pd.DataFrame(np.eye(4) + 0.5, pd.Index([*"abcd"], name="Team"), columns))
    assert [[cell.value for cell in row] for row in rows[:2]] == [
        [None, "Plan", None, "Actual", None],
        ["Team", "Q1", "Q2", "Q1", "Q2"],
    ]
    assert len(rows[0][0].parent.merged_cells.ranges) == 2
    assert [is_header(row[1]) for row in rows[:3]] == [True, True, False]


def test_levels_that_could_pass_for_data_are_a_header_all_the_same():
    frame = pd.DataFrame(
        [["a", "b"]] * 3, columns=pd.MultiIndex.from_tuples([("Lead", 2025), ("Lead", 2026)])
    )
    assert [is_header(row[0]) for row in rows_of(frame)[:3]] == [True, True, False]


def test_a_heading_that_looks_like_an_escape_is_the_same_in_the_cell_and_in_the_table():
    workbook = parts(
        design_report("Title", pd.DataFrame({"First_x0020_Name": ["Ann"], "Heads": [2]})).workbook
    )
    assert all(
        b"First_x005F_x0020_Name" in workbook[f"xl/{part}.xml"] for part in ("sharedStrings", "tables/table1")
    )


def test_numbers_are_formatted_as_in_any_workbook():
    assert [cell.number_format for cell in rows_of(SALES)[1]] == ["General", "#,##0", "0%"]


@pytest.mark.parametrize(
    "frame",
    [
        SALES[:0],
        pd.DataFrame({"Name": ["Ann"], "Team": ["Stores"]}),
        pd.DataFrame([[1, 2, 3]], columns=["x", "x", "X"]),
        pd.DataFrame({"a": [1, *[None] * 8, 2], "b": None, "c": None, "d": "e"}).assign(d=["e", *[None] * 9]),
    ],
)
def test_odd_shapes_stay_one_table_under_a_header(frame):
    header, *rows = rows_of(frame)
    assert [cell.value.rstrip() for cell in header] == [*frame] and all(map(is_header, header))
    assert len({cell.value.lower() for cell in header}) == frame.shape[1]  # or Excel would repair the file
    assert len(rows) == max(len(frame), 1)


def test_long_tables_get_sheets_of_their_own():
    tables = [Table(LONG, "First"), Table(LONG, "In/out"), Table(LONG, "in/out"), Table(SALES, sheet="More")]
    assert opened(design_report("Title", tables)).sheetnames == ["Report", "In out", "in out 2", "More"]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: design_report(SALES, "out.xlsx"), UsageError, "its title"),
        (lambda: design_report("T", [[1, 2]]), UsageError, "DataFrame or Series, not list"),
        (lambda: design_report("T", pd.DataFrame()), InputError, "no columns"),
        (lambda: design_report("T", pd.Series(["x" * 32_768], name="Memo")), InputError, "'Memo'.*32,767"),
        (lambda: design_report("T", pd.Series(["\ud800"], dtype=object)), InputError, "surrogate"),
        (lambda: design_report("T", pd.Series([1], name="x" * 256)), InputError, "255 characters"),
        (lambda: design_report("T", pd.Series(range(2**20))), InputError, "1,048,576 rows"),
        (lambda: design_report("T", pd.DataFrame(np.ones((1, 16_385)))), InputError, "16,384 columns"),
        (lambda: design_report("T", SALES, formats={"Shares": "0%"}), UsageError, "'Shares'.*'Share'"),
        (lambda: design_report("T", SALES, formats={"Share": "{:.1%}"}), UsageError, "not an Excel number"),
        (lambda: design_report("T", Table(SALES, sheet="a/b")), UsageError, "try 'a b'"),
        (lambda: design_report("T", SALES, theme="pink"), UsageError, "navy"),
        (lambda: design_report("T", SALES, charts="pie"), UsageError, "Chart or a matplotlib"),
        (lambda: design_report("T", SALES, charts=Chart(SALES, y="Unit")), UsageError, "no column 'Unit'"),
        (lambda: design_report("T", SALES, charts=Chart(SALES, y="Region")), UsageError, "needs numbers"),
        (lambda: design_report("T", SALES, charts=Chart(SALES, "pie")), UsageError, "name up to 1 with y"),
        (lambda: design_report("T", [], charts=Chart(pd.Series(["a"]))), UsageError, "no column of numbers"),
        (lambda: Chart(SALES, "donut"), UsageError, "doughnut"),
        (lambda: design_report("T", SALES, "out.csv"), OutputError, ".xlsx"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(call, error, words):
    with pytest.raises(error, match=words) as caught:
        call()
    assert "\n" not in str(caught.value)


def test_a_control_character_in_a_charts_title_does_no_harm():
    (figure := Figure()).suptitle("Trend\x0b", visible=False)
    result = design_report("T", SALES, charts=[Chart(SALES, title="Sales\x0bby region"), figure])
    drawing = parts(result.workbook)["xl/drawings/drawing1.xml"].decode()
    assert set(re.findall('descr="([^"]*)"', drawing)) == {"Sales by region", "Trend "}


def test_a_notebook_gets_the_preview_in_a_sandbox():
    result = design_report('<b title="x">', SALES)
    page = re.fullmatch(r'<iframe sandbox [^<>]* srcdoc="([^"<>]*)"></iframe>', result._repr_html_())
    assert html.unescape(page[1]) == result.preview()


def test_every_exported_name_exists_and_designing_loads_no_report_library():
    assert all(getattr(sheetdesigner, name) for name in sheetdesigner.__all__)
    script = "import sys, sheetdesigner; sheetdesigner.design(sys.stdin.buffer.read()); print(*sys.modules)"
    workbook = design_report("Title", SALES).workbook
    run = subprocess.run([sys.executable, "-c", script], input=workbook, capture_output=True, check=True)
    assert {b"pandas", b"xlsxwriter", b"matplotlib"}.isdisjoint(run.stdout.split())


@pytest.mark.parametrize("margins_name", ["All", "Total"])
def test_a_chart_leaves_a_frames_totals_out_and_the_report_passes_check(margins_name):
    sales = pd.DataFrame({"Region": list("NNSSWW"), "Year": list("ababab"), "Units": [3, 8, 21, 5, 12, 90]})
    frame = sales.pivot_table("Units", "Region", "Year", "sum", margins=True, margins_name=margins_name)
    result = design_report(
        "Sales", frame, charts=Chart(frame), key_figures={"Units": 139}, notes="From the till"
    )
    sheet = opened(result).active
    plotted = [
        [row[0].value for row in sheet[each.val.numRef.f.partition("!")[2]]]
        for each in sheet._charts[0].series
    ]
    assert plotted == [[3, 21, 12], [8, 5, 90]]
    assert find(sheet, 103).font.b and not find(sheet, 90).font.b
    assert sheetdesigner.check(result.workbook) == []


def test_a_last_row_that_only_starts_like_a_total_stays_in_the_chart():
    frame = pd.DataFrame({"Brand": ["Shell", "Esso", "Total Energies"], "Sites": [31, 18, 27]})
    sheet = opened(design_report("Sites", frame, charts=Chart(frame))).active
    assert len(sheet[sheet._charts[0].series[0].val.numRef.f.partition("!")[2]]) == 3
