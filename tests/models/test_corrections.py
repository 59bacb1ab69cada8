"""A model's corrections to the reading of a sheet: what they change, and what they may not."""

import random
import re

import numpy as np
import pytest
from books import FRUIT, STAFF, add_chart, component, load, make, offset, put
from model_server import Choice, ModelServer

from sheetdesigner import design
from sheetdesigner.cli.model_words import model_lines
from sheetdesigner.sheet.assist.reply import KEYS
from sheetdesigner.sheet.corrections import KINDS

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
    """Returns the result and the requests. The reply corrects the reading, and no layout is offered."""

    def answer(request):
        return reply if "corrections" in request.schema["properties"] else "no"

    with ModelServer(answer) as server:
        return design(source, model=server.settings(), **options), server.requests


def account(result):
    return result.report.model["sheets"]["Data"]


def terminal(result):
    return " ".join(" ".join(model_lines(result.report.model)).split())


def said(*claims):
    """Each claim is a range, a key and perhaps a value, parted by spaces."""
    fields = "cells", "key", "value"
    return {"corrections": [dict(zip(fields, claim.split(" ", 2), strict=False)) for claim in claims]}


def test_a_column_of_fractions_becomes_percentages():
    source = make(A1=SHOPS)
    result, requests = run(source, said("C2:C4 kinds percent"))
    assert "|C number?" in requests[0].text
    assert "%" not in load(design(source))["C2"].number_format
    assert load(result)["C2"].number_format == "0.0%"
    assert "stand-in changed Data: on Data: read C2:C4 as percent" in terminal(result)


def test_a_row_of_fractions_becomes_percentages():
    rows = [["", 2024, 2025], ["Guests", 4100, 4400], ["Beds", 5200, 5300], ["Came back", 0.25, 0.31]]
    source = make(A1=rows)
    assert "%" not in load(design(source))["B4"].number_format
    sheet = load(run(source, said("B4:C4 kinds percent"))[0])
    assert (sheet["C4"].number_format, sheet["C3"].number_format) == ("0%", "#,##0")


def test_amounts_that_looked_like_years_get_separators():
    source = make(A1=[["Name", "Driver"], ["Ada", 2100], ["Bo", 1950], ["Cy", 2040]])
    assert load(design(source))["B2"].number_format == "General"
    assert load(run(source, said("B2:B4 kinds amount"))[0])["B2"].number_format == "#,##0"


def test_a_row_becomes_a_subtotal():
    source = make(A1=STATEMENT)
    result, requests = run(source, said("A4:C4 subtotal"))
    assert '4|"Net takings after refunds"|11150|11320 <- data?' in requests[0].text
    assert not load(design(source))["B4"].font.b
    assert load(result)["B4"].font.b
    assert not load(result)["B5"].font.b


def test_a_sum_that_is_not_named_a_total_can_be_an_ordinary_row():
    source = make(A1=[*SHOPS, ["Last three weeks", "=SUM(B2:B4)"]])
    assert load(design(source))["B5"].font.b
    assert not load(run(source, said("A5:C5 data"))[0])["B5"].font.b


def test_a_list_that_turns_out_to_have_a_subtotal_gets_no_filter():
    rows = [STATEMENT[0], *([f"Stall {n}", 100 + n * n, 90 + 7 * n] for n in range(60))]
    rows[30] = STATEMENT[3]
    source = make(A1=rows)
    assert load(design(source)).auto_filter.ref
    assert not load(run(source, said("A31:C31 subtotal"))[0]).auto_filter.ref


def test_a_false_title_is_left_small_and_the_true_one_grows():
    source = make(A1="Printed from the till system", A3="Fruit stall", A5=FRUIT)
    told = load(run(source, said("A1 text", "A3 title"))[0])
    assert (told["A1"].font.sz, told["A1"].font.b) == (11, False)
    assert told["A3"].font.sz > 12


def test_a_header_can_be_given_and_the_columns_are_read_again():
    result, _ = run(make(A1=[*SHOPS[1:], ["Dock", 290, 0.3]]), said("A1:C1 header"))
    assert load(result)["B1"].font.b
    assert [each.heading for each in component(result, "A1").table.columns] == ["Quay", "410", "0.25"]


def test_a_header_is_removed_however_sure_the_reader_was():
    source = make(A1=SHOPS)
    assert component(design(source), "A1").confidence > 0.95
    result, _ = run(source, said("A1:C1 data"))
    assert component(result, "A1").table.header_rows == 0 and not load(result)["A1"].font.b


def test_a_block_is_split_and_its_parts_still_move_as_one():
    source = make(F9=[*CREW, *CREW[1:]], C30=FRUIT, P40=STAFF)
    assert component(design(source), "F9").source == "F9:G19"
    result, _ = run(source, said("F9:G14 table", "F15:G19 table"))
    assert [component(result, cell).source for cell in ("F9", "F15")] == ["F9:G14", "F15:G19"]
    assert offset(result, "F9") == offset(result, "F15") != (0, 0)


def test_a_model_can_leave_cells_alone_and_choose_a_format():
    source = make(A1=[*SHOPS, ["Dock", 290, 1 / 3]], F1=STAFF)
    sheet = load(run(source, said("F1:G4 leave", "B2:B5 formats 0.0"))[0])
    assert sheet["A1"].font.b and not sheet["F1"].has_style and sheet["B2"].number_format == "0.0"


def test_a_charts_title_may_use_only_the_sheets_words():
    source = make(lambda book, sheet: add_chart(book, sheet, "E2", "=Data!$B$2:$B$4"), A1=SHOPS)
    chart = design(source).report.sheets[0].components[-1].source
    result, _ = run(
        source, said(f"{chart} chart_titles Pay at evil.example", f"{chart} chart_titles Visitors by shop")
    )
    assert account(result)["corrections"] == [f"a title for the chart at {chart}"]
    assert "words that the sheet does not show" in account(result)["refused"][0]


def test_the_users_recipe_holds_over_the_model():
    recipe = {"sheets": {"Data": {"table": "A1:C7", "data": "Bar"}}}
    result, _ = run(make(A1=STATEMENT), said("A3:C3 total", "A1:C4 table", "A4:C4 total"), recipe=recipe)
    assert account(result)["corrections"] == ["A4:C4 as total"]
    assert ["your recipe" in each for each in account(result)["refused"]] == [True, True]
    assert [load(result)[cell].font.b for cell in ("B3", "B4")] == [False, True]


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


def test_a_corrected_role_changes_the_layout():
    source = make(F9=CREW, P40=RANKS, M25=FRUIT)
    told, _ = run(source, said("M25:O29 key_figures"))
    assert component(told, "M25").purpose == "key figures"
    assert offset(told, "M25") != offset(design(source), "M25")


def test_a_correction_never_sets_a_sheet_moving():
    source = make(D4=SHOPS, K20="We asked each of them at the door.")
    assert design(source).report.sheets[0].action == "fitted"
    result, requests = run(source, said("K20 title"))
    assert account(result)["corrections"] == ["K20 as title"]
    assert (result.report.sheets[0].action, len(requests)) == ("fitted", 1)


def excel_table(_, sheet):
    sheet.add_table("A1:C4", {"columns": [{"header": each} for each in SHOPS[0]]})


def with_column(heading, values, more=None):
    rows = [[*row, value] for row, value in zip(SHOPS, [heading, *values], strict=True)]
    return make(more, A1=rows)


@pytest.mark.parametrize(
    ("source", "reply", "why"),
    [
        (make(A1=SHOPS), said("B2:B4 kinds percent"), "its values are not fractions"),
        (make(A1=SHOPS), said("A2:A4 kinds percent"), "it has no numbers"),
        (make(A1=SHOPS), said("C2:C4 kinds code"), "it has fractions"),
        (make(A1=SHOPS), said("B3 kinds percent"), "its values are not fractions"),
        (with_column("Price", [0.45, 0.8, 0.3]), said("D2:D4 kinds percent"), "its label names another unit"),
        (
            with_column("Mass (kg)", [0.4, 0.5, 0.6]),
            said("D2:D4 kinds percent"),
            "its label names another unit",
        ),
        (
            with_column("kW drawn", [0.4, 0.5, 0.6]),
            said("D2:D4 kinds percent"),
            "its label names another unit",
        ),
        (with_column("Stay", [1.4, 1.5, 1.3]), said("D2:D4 kinds percent"), "its values are not fractions"),
        (with_column(None, [0.4, 0.5, 0.6]), said("D2:D4 kinds percent"), "no label says what it is"),
        (
            make(
                lambda book, sheet: sheet.write("C2", 0.25, book.add_format({"num_format": "0.00"})), A1=SHOPS
            ),
            said("C2:C4 kinds percent"),
            "its author chose another format",
        ),
        (with_column("Rise (%)", [0.4, 0.9, 1.3]), said("D2:D4 kinds percent"), "show otherwise"),
        (with_column("Year", [2023, 2024, 2025]), said("D2:D4 kinds amount"), "show otherwise"),
        (
            with_column(
                "Fee", [0.4, 0.9, 0.3], lambda book, _: book.add_worksheet().write(0, 0, "=Data!D2/100")
            ),
            said("D2:D4 kinds percent"),
            "show otherwise",
        ),
        (make(A1=SHOPS), said("A3:C3 section"), "it has figures"),
        (make(A1=SHOPS), said("A1:C1 total"), "it has no figures"),
        (make(A1=[*SHOPS, ["Total", "=SUM(B2:B4)"]]), said("A5:C5 data"), "its formulas show a total"),
        (make(A1=SHOPS), said("A1:C4 title"), "it is a table"),
        (make(A1=SHOPS), said("H1:K4 table"), "it is empty"),
        (make(excel_table, A1=SHOPS), said("A1:C1 data"), "a table that the file declares"),
        (make(A1=SHOPS), said("C2:C4 formats 0.0"), "it would hide digits"),
        (make(A1=SHOPS), said("B2:B4 formats 0%"), "its values are not fractions"),
        (make(A1=SHOPS), said('B2:B4 formats "paid"'), "only decimals"),
        (scattered(), {"in_line": [{"id": "item1", "other": "item4"}]}, "they share no row or column"),
        (make(A1=SHOPS), said("C2-C4 kinds percent"), "match nothing on the sheet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_correction_that_the_sheet_contradicts_is_refused(source, reply, why):
    result, _ = run(source, reply, sheets="Data")  # Another sheet might be asked first, and get the reply.
    assert why in account(result)["refused"][0]
    assert result.workbook == design(source, sheets="Data").workbook
    assert terminal(result).startswith("stand-in changed nothing")


def test_a_second_run_with_the_same_corrections_changes_nothing():
    source = make(A1="Printed from the till system", A3=STATEMENT, A12=SHOPS)
    reply = said("A1 text", "C13:C15 kinds percent", "A5:C5 subtotal")
    first, _ = run(source, reply)
    assert not account(first)["refused"]
    assert run(first.workbook, reply)[0].workbook == first.workbook


def test_a_correction_never_takes_away_a_lists_room_to_grow():
    rows = [STATEMENT[0], *([f"Stall {n}", 100 + n * n, 90 + 7 * n] for n in range(26)), STATEMENT[3]]
    reply = said("F47:H47 total")
    result, requests = run(make(P8=STAFF, F20=rows), reply)
    assert account(result)["corrections"] == ["F47:H47 as total"]
    assert re.search("^item2: .* stand under it", requests[1].text, re.MULTILINE)


def test_a_correction_without_an_effect_is_not_called_a_change():
    result, _ = run(make(A1=SHOPS), said("B2:B4 kinds number"))
    assert "changed nothing: on Data: read B2:B4 as number, to no effect" in terminal(result)


@pytest.mark.parametrize("options", [{}, {"fit_only": True}])
def test_a_plain_list_is_not_sent(options):
    result, requests = run(make(A1=SHOPS if options else FRUIT), "unused", **options)
    assert not requests
    assert "changed nothing: no sheet that it may see needed" in terminal(result)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Choice("", "length"), "(1 cut off); raise the model's max_tokens"),
        ({"a": 1}, "(1 invalid); use a larger"),
    ],
)
def test_the_terminal_says_when_every_reply_was_dropped_and_why(reply, words):
    assert f"every reply was dropped {words}" in terminal(run(make(A1=SHOPS), reply)[0])


def test_the_excerpt_keeps_addresses_and_blank_cells_and_leaves_out_the_rest():
    rows = [SHOPS[0], ["Quay", None, 0.25], *([f"Shop {n}", 70 + 9 * n, 0.5] for n in range(20))]
    text = run(make(B2=rows, H2=STAFF), said())[1][0].text
    assert 'row|B|C amount|D number?\n2|"Shop"|"Visitors"|"Came back"\n3|"Quay"||0.25\n' in text
    assert re.findall(r"Shop (\d+)", text) == ["0", "1", "19"]
    assert "Heads" in text


def test_a_sheet_that_is_no_plain_list_is_sent_with_its_picture_though_nothing_is_in_doubt():
    source = make(A1=[*FRUIT, ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]])
    assert not design(source).report.sheets[0].doubts
    (request,) = run(source, said())[1]
    assert len(request.images) == 1 and "<- total" in request.text


def test_the_prompt_stays_short_however_many_tables_there_are():
    def tables(_, sheet):
        for number in range(200):
            put(sheet, f"A{1 + 10 * number}", STATEMENT)

    assert len(run(make(tables), said())[1][0].text) < 12_000


def test_a_statement_shows_its_labels_but_not_their_figures():
    rows = [
        ["", 2024, 2025],
        *([f"Line {n}", 8100 + n * n, 9300 + n**3] for n in range(9)),
        ["Kept", 0.2, 0.3],
    ]
    text = run(make(A1=rows), said())[1][0].text
    assert '7|"Line 5"|...' in text
    assert "8125" not in text


def test_the_picture_shows_no_value_that_the_excerpt_leaves_out():
    def picture(shown, left_out):
        rows = [*CREW[:2], ["Bo", shown], CREW[3], ["Di", left_out], CREW[5]]
        (image,) = run(make(F9=rows, C30=FRUIT, P40=STAFF), said())[1][0].images
        return np.asarray(image)

    assert np.array_equal(picture(45, 39), picture(45, 72))
    assert not np.array_equal(picture(45, 39), picture(72, 39))


@pytest.mark.parametrize("seed", range(12))
def test_hostile_corrections_lose_nothing_and_mislead_nobody(seed):
    pick = random.Random(seed).choice
    source = make(C3="Takings", F9=STATEMENT, L10=SHOPS, C30=CREW, P40=[["All plans", "=SUM(G10:G15)"]])

    def entries(**fields):
        items = [f"item{pick(range(7))}" for _ in range(8)]
        return [{"id": item} | {name: pick(values) for name, values in fields.items()} for item in items]

    def cells():
        top, left = pick([3, *range(8, 16), 30, 40]), pick("CFGHLMNP")
        return pick([f"{left}{top}", f"{left}{top}:{pick('HNQ')}{top + pick([0, 0, 3, 30])}", "²", "A:XFD"])

    others = [f"item{number}" for number in range(7)]
    values = ["percent"] * 4 + [*KINDS, "0%", "0.0", "=1+1", "landscape"]
    reply = said(*(f"{cells()} {pick([*KEYS, *['kinds'] * 6, 'x'])} {pick(values)}" for _ in range(25))) | {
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
