"""`review` names each kind of slip by its cell, and keeps quiet about what authors do on purpose."""

import io
import json

import openpyxl
import pytest
from books import make
from command_line import exit_status
from hypothesis import given, settings
from hypothesis import strategies as st

from sheetdesigner import design, review

ITEMS = [
    ("Desks", 4, 310.5),
    ("Chairs", 12, 89.9),
    ("Lamps", 7, 42.25),
    ("Shelves", 3, 155),
    ("Rugs", 2, 240),
]


def order(**changes):
    """An order in A1:D7, with its lines in column D and their total in D7. No result is stored."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Order"
    sheet.append(["Item", "Units", "Price", "Amount"])
    for row, item in enumerate(ITEMS, 2):
        sheet.append([*item, f"=B{row}*C{row}"])
    sheet.append(["Total", "=SUM(B2:B6)", None, "=SUM(D2:D6)"])
    for cell, value in changes.items():
        sheet[cell] = value
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def found(data):
    return [(each.kind, each.range) for each in review(data)]


def test_a_sound_workbook_has_nothing():
    assert review(order()) == []


@pytest.mark.parametrize(
    ("changes", "kind", "cell", "words"),
    [
        ({"D4": 295.75}, "typed-over", "D4", "typed number"),
        ({"D6": 480}, "typed-over", "D6", "such as D5"),
        ({"D4": "=B4*C5"}, "odd-formula", "D4", "another formula"),
        ({"D4": "=B4*C4+100"}, "odd-formula", "D4", "another formula"),
        ({"D7": "=SUM(D2:D5)"}, "short-sum", "D7", "leaves out D6"),
        ({"B7": "=SUM(B3:B6)"}, "short-sum", "B7", "leaves out B2"),
        ({"B7": "=B2+B3+B5+B6"}, "short-sum", "B7", "leaves out B4"),
        ({"A8": "Grand total", "D8": "=SUM(D2:D7)"}, "counted-twice", "D8", "subtotal D7"),
        ({"D7": 3700}, "wrong-total", "D7", "sum of D2:D6, which is 3,561.55"),
        ({"B3": "12"}, "ignored-text", "B3", "stored as text"),
        ({"F2": "=D7/G1", "F3": "=F2*2", "F4": "=SUM(F2:F3)"}, "error", "F2", "#DIV/0!"),
        ({"F2": '=VLOOKUP("Sofas",A2:D6,2,FALSE)'}, "error", "F2", "#N/A"),
        ({"C4": "#N/A"}, "error", "C4", "the error value #N/A"),
        ({"F2": "=#REF!*2"}, "error", "F2", "#REF!"),
        ({"F2": "=STDEV(#REF!)"}, "broken-link", "F2", "deleted"),
        ({"F2": "=IFERROR(#REF!*2,0)"}, "broken-link", "F2", "deleted"),
        ({"F2": "='[Prices.xlsx]List'!B2"}, "outside-link", "F2", "another workbook"),
    ],
)
def test_each_slip_is_named_once_by_its_cell(changes, kind, cell, words):
    (concern,) = review(order(**changes))
    assert (concern.sheet, concern.kind, concern.range) == ("Order", kind, cell)
    assert words in concern.problem


@pytest.mark.parametrize(
    "changes",
    [
        {"D4": "=C4*B4"},
        {"D4": "=+$B$4*C4"},
        {"D7": 3561.55},
        {"B7": 28, "C7": 167.53},
        {"A8": "Grand total", "D7": "=SUBTOTAL(9,D2:D6)", "D8": "=SUBTOTAL(9,D2:D7)"},
        {"A7": "Furniture", "D7": "=SUM(D2:D4)", "A8": "Other", "D8": "=SUM(D5:D6)", "B7": None},
        {"E1": "Balance", "E2": 900, **{f"E{row}": f"=E{row - 1}-D{row}" for row in range(3, 7)}},
        {"F2": "=IF(B2>9,B2,NA())"},
        {"F2": "=SOMEADDIN(B2)", "F3": "=1/F2"},
        {"F2": '="see [1]Notes!A1 and #REF!"'},
        {"A3": "0042"},
        {"A7": None, "B7": None, "D7": None, "E2": 1, "E3": 2, "E4": 3, "E5": 4, "E6": 5}
        | {"A8": "Total", "E8": "=SUM(E2:E6)", **{f"{n}8": f"=SUM({n}2:{n}7)" for n in "BCD"}},
        {"E1": "Tag", **{f"E{row}": f'=A{row}&"{"*" * (row == 4)}-A"' for row in range(2, 7)}},
        {
            "E1": "Trend",
            "E2": "#N/A",
            **{f"E{row}": f"=AVERAGE(D{row - 1}:D{row})" for row in range(3, 7)},
        },
        {"E1": "Each", "B4": 0, **{f"E{row}": f"=D{row}/B{row}" for row in (2, 3, 5, 6)}, "E4": 0},
    ],
)
def test_what_is_done_on_purpose_is_not_listed(changes):
    assert review(order(**changes)) == []


def test_a_stored_error_is_named_where_it_starts_even_on_another_sheet():
    def more(book, sheet):
        rates = book.add_worksheet("Rates")
        rates.write_formula("B2", "=1/A2", None, "#DIV/0!")
        book.define_name("rate", "=Rates!$B$2")
        sheet.write_formula("A1", "=rate*2", None, "#DIV/0!")
        sheet.write_formula("A2", "=SUM(Rates!B:B)", None, "#DIV/0!")

    assert [(each.sheet, each.range) for each in review(make(more))] == [("Rates", "B2")]


def hours(code):
    def more(book, sheet):
        style = book.add_format({"num_format": code})
        sheet.write_column("B2", [0.375] * 4, style)
        sheet.write_formula("B6", "=SUM(B2:B5)", style, 1.5)

    return make(more, A1=[["Day", "Worked"], ["Mon"], ["Tue"], ["Wed"], ["Thu"], ["Total"]])


def test_a_duration_that_wraps_is_listed_until_it_has_another_format():
    assert [each.problem for each in review(hours("h:mm"))] == [
        "shows 36:00 hours as 12:00; use the format [h]:mm"
    ]
    assert review(hours("[h]:mm")) == []
    assert design(hours("h:mm"), formats={"B6": "[h]:mm"}).report.review == []


def test_what_is_hidden_takes_one_line_and_is_never_quoted():
    def more(book, sheet):
        secret = book.add_worksheet("Layoffs")
        secret.write_formula("A1", "=1/0", None, "#DIV/0!")
        secret.hide()
        sheet.set_row(2, options={"hidden": True})
        sheet.write_comment("A2", "Do not tell them")

    costs = [
        ["Item", "Cost"],
        ["Rent", 1200],
        ["Severance", 4321],
        ["Power", 310],
        ["Food", 95],
        ["Total", 6100],
    ]
    result = design(make(more, A1=costs))
    assert [str(each) for each in result.report.review] == [
        "Data!B6: the typed total is not the sum of B2:B5",
        "the file also carries 1 hidden sheet; 1 hidden row on Data; 1 comment on Data",
    ]
    assert "Before you send" in result.preview()


def test_links_that_lead_nowhere_or_to_a_disk():
    def more(book, sheet):
        sheet.write_url("A1", "internal:Gone!A1", string="Details")
        sheet.write_url("A2", r"external:C:\Users\me\notes.docx", string="Notes")
        sheet.write_url("A3", "https://example.org/", string="Site")
        sheet.write_url("A4", "internal:Data!A1", string="Top")

    assert found(make(more)) == [("broken-link", "A1"), ("outside-link", "A2")]


def test_a_run_names_the_cells_of_its_result():
    rows = [
        ["Item", "Cost"],
        ["Rent", 1200],
        ["Power", 310],
        ["Food", 95],
        ["Fuel", 60],
        ["Total", "=SUM(N21:N23)"],
    ]
    result = design(make(M20=rows, F8=[["Team", "Heads"], ["Sales", 4], ["Stores", 7]]), rearrange=True)
    assert result.report.review == review(result.workbook)
    assert result.report.review[0].range != "N25"


def test_the_command_exits_with_1_and_check_does_not_mind(tmp_path, capsys):
    sound, slipped = tmp_path / "sound.xlsx", tmp_path / "slipped.xlsx"
    sound.write_bytes(order())
    slipped.write_bytes(order(D7="=SUM(D2:D5)"))
    assert exit_status("review", sound) == 0
    assert exit_status("review", slipped, "--json") == 1
    assert json.loads(capsys.readouterr().out)["review"][0]["range"] == "D7"
    assert exit_status(slipped, tmp_path / "out.xlsx") == 0
    assert "Before you send:\n  Order!D7: the sum leaves out D6" in capsys.readouterr().out
    assert exit_status("check", tmp_path / "out.xlsx") == 0


def test_a_batch_lists_the_concerns_even_of_files_that_are_up_to_date(tmp_path, capsys):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "order.xlsx").write_bytes(order(D7="=SUM(D2:D5)"))
    for _ in range(2):
        assert exit_status("batch", tmp_path / "in", tmp_path / "out") == 0
        assert "Before you send:\n  order.xlsx: Order!D7: the sum leaves out D6" in capsys.readouterr().out
    summary = openpyxl.load_workbook(tmp_path / "out" / "sheetdesigner-summary.xlsx").active
    assert [cell.value for cell in summary["I"]] == ["Before you send", "Order!D7: the sum leaves out D6"]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(5, 40), st.data(), st.booleans())
def test_a_typed_number_is_found_anywhere_in_a_run_either_way(length, data, across):
    slip = data.draw(st.integers(1, length))

    def more(book, sheet):
        for step in range(length + 1):
            source = f"{openpyxl.utils.get_column_letter(step + 1)}2" if across else f"B{step + 1}"
            line = [f"Item {step}", step + 10, 77 if step == slip else f"={source}*2"]
            for lane, value in enumerate(line if step else ["Name", "Units", "Double"]):
                place = (lane, step) if across else (step, lane)
                sheet.write(*place, value, *([None, 1] if str(value).startswith("=") else []))

    cell = f"{openpyxl.utils.get_column_letter(slip + 1)}3" if across else f"C{slip + 1}"
    assert found(make(more)) == [("typed-over", cell)]
