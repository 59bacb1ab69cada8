"""A model's corrections to the reading of a sheet: what they change, and what they may not."""

import random
import re

import numpy as np
import pytest
from books import FRUIT, STAFF, component, load, make, offset, put
from model_server import Choice, ModelServer

from sheetdesigner import design
from sheetdesigner.cli.model_words import model_lines
from sheetdesigner.sheet.assist.reply import MEANINGS, ROLES, TABLE_TYPES, TEXT_TYPES

SHOPS = [["Shop", "Visitors", "Came back"], ["Quay", 410, 0.25], ["Mill", 380, 0.4], ["Park", 520, 0.125]]
STATEMENT = [
    ["Line", "Plan", "Outcome"],
    ["Tickets", 9100, 9400],
    ["Bar", 2300, 2150],
    ["Net takings after refunds", 11150, 11320],
    ["Wages", 4200, 4300],
    ["Rent", 1800, 1800],
    ["Heating", 640, 710],
]
CREW = [["Name", "Age"], ["Ada", 31], ["Bo", 45], ["Cy", 28], ["Di", 39], ["Ed", 52]]
RANKS = [["Rank", "Pay"], ["Mate", 900], ["Cook", 700], ["Hand", 600]]


def run(source, reply, **options):
    """Returns the result and the requests. The reply answers the first question, and no layout is offered."""
    with ModelServer(reply, "no") as server:
        return design(source, model=server.settings(), **options), server.requests


def account(result):
    return result.report.model["sheets"]["Data"]


def terminal(result):
    return " ".join(" ".join(model_lines(result.report.model)).split())


def meaning(line, value, item="item1"):
    return {"meanings": [{"id": item, "line": line, "meaning": value}]}


def role(row, value):
    return {"roles": [{"id": "item1", "row": row, "role": value}]}


def types(**by_id):
    return {"types": [{"id": item, "type": value} for item, value in by_id.items()]}


def test_a_column_of_fractions_becomes_percentages():
    source = make(A1=SHOPS)
    result, requests = run(source, meaning("C", "percent"))
    assert "|C number?" in requests[0].text
    assert "%" not in load(design(source))["C2"].number_format
    assert load(result)["C2"].number_format == "0.0%"
    assert "stand-in changed Data: on Data: read C2:C4 as percent" in terminal(result)


def test_a_row_of_fractions_becomes_percentages():
    rows = [["", 2024, 2025], ["Guests", 4100, 4400], ["Beds", 5200, 5300], ["Came back", 0.25, 0.31]]
    source = make(A1=rows)
    assert "%" not in load(design(source))["B4"].number_format
    sheet = load(run(source, meaning(4, "percent"))[0])
    assert (sheet["C4"].number_format, sheet["C3"].number_format) == ("0%", "#,##0")


def test_amounts_that_looked_like_years_get_separators():
    source = make(A1=[["Name", "Driver"], ["Ada", 2100], ["Bo", 1950], ["Cy", 2040]])
    assert load(design(source))["B2"].number_format == "General"
    assert load(run(source, meaning("B", "amount"))[0])["B2"].number_format == "#,##0"


def test_a_row_becomes_a_subtotal():
    source = make(A1=STATEMENT)
    result, requests = run(source, role(4, "subtotal"))
    assert '4|"Net takings after refunds"|11150|11320 <- record?' in requests[0].text
    assert not load(design(source))["B4"].font.b
    assert load(result)["B4"].font.b
    assert not load(result)["B5"].font.b


def test_a_sum_that_is_not_named_a_total_can_be_an_ordinary_row():
    source = make(A1=[*SHOPS, ["Last three weeks", "=SUM(B2:B4)"]])
    assert load(design(source))["B5"].font.b
    assert not load(run(source, role(5, "record"))[0])["B5"].font.b


def test_a_list_that_turns_out_to_have_a_subtotal_gets_no_filter():
    rows = [STATEMENT[0], *([f"Stall {n}", 100 + n * n, 90 + 7 * n] for n in range(60))]
    rows[30] = STATEMENT[3]
    source = make(A1=rows)
    assert load(design(source)).auto_filter.ref
    assert not load(run(source, role(31, "subtotal"))[0]).auto_filter.ref


def test_a_false_title_is_left_small_and_the_true_one_grows():
    source = make(A1="Printed from the till system", A3="Fruit stall", A5=FRUIT)
    alone, told = load(design(source)), load(run(source, types(item1="note", item2="title"))[0])
    assert alone["A1"].font.sz > alone["A3"].font.sz
    assert (told["A1"].font.sz, told["A1"].font.b) == (11, False)
    assert told["A3"].font.sz == alone["A1"].font.sz


def test_a_header_that_the_reader_missed_is_styled_and_its_columns_are_read_again():
    rows = [["Weight", 10, 20, 50], ["Near", 4.5, 6, 9], ["Far", 7, 9.5, 14], ["Abroad", 12, 17, 26.5]]
    source = make(A1=rows)
    assert not load(design(source))["B1"].font.b
    result, _ = run(source, {"headers": [{"id": "item1", "rows": 1}]})
    assert load(result)["B1"].font.b
    assert [each.heading for each in component(result, "A1").table.columns] == ["Weight", "10", "20", "50"]


def scattered():
    return make(F9=CREW, L10=RANKS, C30=FRUIT, P40=STAFF)


def test_a_pair_of_blocks_is_kept_in_line():
    alone, (told, _) = design(scattered()), run(scattered(), {"in_line": [{"id": "item2", "other": "item1"}]})
    assert offset(alone, "F9") != offset(alone, "L10")
    assert offset(told, "F9") == offset(told, "L10") != (0, 0)


def test_the_model_can_keep_an_arrangement_unless_the_user_asked_for_a_new_one():
    result, _ = run(scattered(), {"keep_arrangement": True})
    assert not any(each.moved for each in result.report.sheets[0].components)
    assert "the model found" in result.report.sheets[0].reason
    assert load(result)["F9"].font.b
    result, requests = run(scattered(), {"keep_arrangement": True}, rearrange=True)
    assert "keep_arrangement" not in requests[0].text
    assert result.report.sheets[0].action == "rearranged"


def test_a_corrected_type_changes_the_layout():
    source = make(F9=CREW, P40=RANKS, M25=FRUIT)
    told, _ = run(source, types(item2="inputs"))
    assert component(told, "M25").purpose == "inputs"
    assert offset(told, "M25") != offset(design(source), "M25")


def test_a_correction_never_sets_a_sheet_moving():
    source = make(D4=SHOPS, K20="We asked each of them at the door.")
    assert design(source).report.sheets[0].action == "fitted"
    result, requests = run(source, types(item2="title"))
    assert account(result)["corrections"] == ["K20 as title"]
    assert (result.report.sheets[0].action, len(requests)) == ("fitted", 1)


def with_column(heading, values, more=None):
    rows = [[*row, value] for row, value in zip(SHOPS, [heading, *values], strict=True)]
    return make(more, A1=rows)


@pytest.mark.parametrize(
    ("source", "reply", "why"),
    [
        (make(A1=SHOPS), meaning("B", "percent"), "its values are not fractions"),
        (make(A1=SHOPS), meaning("A", "percent"), "the sheet shows otherwise"),
        (make(A1=SHOPS), meaning("C", "code"), "it has fractions"),
        (make(A1=SHOPS), meaning("3", "percent"), "it is a record in a list"),
        (with_column("Price", [0.45, 0.8, 0.3]), meaning("D", "percent"), "its label names another unit"),
        (with_column("Mass (kg)", [0.4, 0.5, 0.6]), meaning("D", "percent"), "its label names another unit"),
        (with_column("kW drawn", [0.4, 0.5, 0.6]), meaning("D", "percent"), "its label names another unit"),
        (with_column("Stay", [1.4, 1.5, 1.3]), meaning("D", "percent"), "its values are not fractions"),
        (with_column(None, [0.4, 0.5, 0.6]), meaning("D", "percent"), "no label says what it is"),
        (
            make(
                lambda book, sheet: sheet.write("C2", 0.25, book.add_format({"num_format": "0.00"})), A1=SHOPS
            ),
            meaning("C", "percent"),
            "its author chose another format",
        ),
        (with_column("Rise (%)", [0.4, 0.9, 1.3]), meaning("D", "percent"), "the sheet shows otherwise"),
        (with_column("Year", [2023, 2024, 2025]), meaning("D", "amount"), "the sheet shows otherwise"),
        (
            with_column(
                "Fee", [0.4, 0.9, 0.3], lambda book, _: book.add_worksheet().write(0, 0, "=Data!D2/100")
            ),
            meaning("D", "percent"),
            "the sheet shows otherwise",
        ),
        (make(A1=SHOPS), role(3, "section"), "it has figures"),
        (make(A1=SHOPS), role(3, "header"), "it has figures"),
        (make(A1=SHOPS), role(1, "total"), "it is in the header"),
        (make(A1=SHOPS + SHOPS[1:] * 3), role(8, "total"), "the model was not shown it"),
        (make(A1=[*SHOPS, ["Total", "=SUM(B2:B4)"]]), role(5, "record"), "the sheet shows otherwise"),
        (make(A1=SHOPS), {"headers": [{"id": "item1", "rows": 0}]}, "the sheet shows otherwise"),
        (make(A1=SHOPS), {"headers": [{"id": "item1", "rows": 4}]}, "no header is that deep"),
        (make(A1=SHOPS), types(item1="title"), "it is a table"),
        (make(A1=SHOPS + SHOPS[1:] * 5), types(item1="key-figures"), "it is too long"),
        (make(A1="Shops", A3=SHOPS), types(item1="inputs"), "it is only text"),
        (
            make(lambda book, sheet: put(sheet, "A1", "Shops", book.add_format({"bold": True})), A3=SHOPS),
            types(item1="note"),
            "the sheet shows otherwise",
        ),
        (scattered(), {"in_line": [{"id": "item1", "other": "item4"}]}, "they share no row or column"),
        (make(A1=SHOPS), meaning("C", "percent", "item9"), "match nothing on the sheet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_correction_that_the_sheet_contradicts_is_refused(source, reply, why):
    result, _ = run(source, reply)
    assert why in account(result)["refused"][0]
    assert result.workbook == design(source).workbook
    assert terminal(result).startswith("stand-in changed nothing")


def test_a_second_run_with_the_same_corrections_changes_nothing():
    source = make(A1="Printed from the till system", A3=STATEMENT, A12=SHOPS)
    reply = types(item1="note") | meaning("C", "percent", "item3")
    reply["roles"] = [{"id": "item2", "row": 6, "role": "subtotal"}]
    first, _ = run(source, reply)
    assert len(account(first)["corrections"]) == 3
    assert run(first.workbook, reply)[0].workbook == first.workbook


def test_a_correction_never_takes_away_a_lists_room_to_grow():
    rows = [STATEMENT[0], *([f"Stall {n}", 100 + n * n, 90 + 7 * n] for n in range(26)), STATEMENT[3]]
    reply = {"roles": [{"id": "item2", "row": 47, "role": "total"}]}
    result, requests = run(make(P8=STAFF, F20=rows), reply)
    assert account(result)["corrections"] == ["row 47 as total"]
    assert re.search("^item2: .* stand under it", requests[1].text, re.MULTILINE)


def test_a_correction_without_an_effect_is_not_called_a_change():
    result, _ = run(make(A1=SHOPS), meaning("B", "number"))
    assert "changed nothing: on Data: read B2:B4 as number, to no effect" in terminal(result)


@pytest.mark.parametrize("options", [{}, {"fit_only": True}])
def test_a_sheet_that_is_clear_and_in_order_is_not_sent(options):
    result, requests = run(make(A1=SHOPS if options else FRUIT), "unused", **options)
    assert not requests
    assert "changed nothing: no sheet that it may see is in doubt" in terminal(result)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Choice("", "length"), "(1 cut off); raise the model's max_tokens"),
        ({"a": 1}, "(1 invalid); use a larger"),
    ],
)
def test_the_terminal_says_when_every_reply_was_dropped_and_why(reply, said):
    assert f"every reply was dropped {said}" in terminal(run(make(A1=SHOPS), reply)[0])


def test_the_excerpt_keeps_addresses_and_blank_cells_and_leaves_out_the_rest():
    rows = [SHOPS[0], ["Quay", None, 0.25], *([f"Shop {n}", 70 + 9 * n, 0.5] for n in range(20))]
    text = run(make(B2=rows, H2=STAFF), {"types": []})[1][0].text
    assert 'row|B|C amount|D number?\n2|"Shop"|"Visitors"|"Came back"\n3|"Quay"||0.25\n' in text
    assert re.findall(r"Shop (\d+)", text) == ["0", "1", "19"]
    assert "Heads" in text
    assert "Stores" not in text, "a table that is not in doubt shows only its header"


def test_a_statement_shows_its_labels_but_not_their_figures():
    rows = [
        ["", 2024, 2025],
        *([f"Line {n}", 8100 + n * n, 9300 + n**3] for n in range(9)),
        ["Kept", 0.2, 0.3],
    ]
    text = run(make(A1=rows), {"types": []})[1][0].text
    assert '7|"Line 5"|...' in text
    assert "8125" not in text


def test_the_picture_shows_no_value_that_the_excerpt_leaves_out():
    def picture(shown, left_out):
        rows = [*CREW[:2], ["Bo", shown], CREW[3], ["Di", left_out], CREW[5]]
        (image,) = run(make(F9=rows, C30=FRUIT, P40=STAFF), {"types": []})[1][0].images
        return np.asarray(image)

    assert np.array_equal(picture(45, 39), picture(45, 72))
    assert not np.array_equal(picture(45, 39), picture(72, 39))


@pytest.mark.parametrize("seed", range(12))
def test_hostile_corrections_lose_nothing_and_mislead_nobody(seed):
    pick = random.Random(seed).choice
    source = make(C3="Takings", F9=STATEMENT, L10=SHOPS, C30=CREW, P40=[["All plans", "=SUM(G10:G15)"]])

    def entries(**fields):
        items = [f"item{pick(range(7))}" for _ in range(40)]
        return [{"id": item} | {name: pick(values) for name, values in fields.items()} for item in items]

    others = [f"item{number}" for number in range(7)]
    reply = {
        "types": entries(type=[*TEXT_TYPES, *TABLE_TYPES, "=1+1"])[:4],
        "headers": entries(rows=[-1, 0, 1, 2, 3, 10**30])[:4],
        "roles": entries(row=range(8, 36), role=ROLES),
        "meanings": entries(
            line=[*"CDFGHLMNQ", "10", "12", "40", "²"], meaning=["percent"] * 4 + [*MEANINGS]
        ),
        "descriptions": entries(text=["=HYPERLINK(1)", "\x1b[2J", ""]),
        "relations": entries(reads=others)[:6],
        "in_line": entries(other=others)[:3],
    }
    result, _ = run(source, reply)
    assert account(result)["corrections"]
    before, after = load(source), load(result)
    assert sum(cell.value is not None for row in after for cell in row) == 48
    for cell in (cell for row in before for cell in row if cell.value is not None and cell.data_type != "f"):
        moved = after[cell.coordinate].offset(*offset(result, cell.coordinate))
        assert moved.value == cell.value
        assert "%" not in moved.number_format or cell.column_letter == "N"
    assert result.report.sheets[0].defects_after.total == 0
