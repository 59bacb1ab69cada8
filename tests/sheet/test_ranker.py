"""Each of the ranker's costs, shown by two layouts of one sheet."""

from dataclasses import replace

import pytest
from books import FRUIT, STAFF, add_chart, make, put
from scenes import scene_of

from sheetdesigner.sheet.arrange.grid_costs import sheet_ranker
from sheetdesigner.sheet.arrange.realise import realise
from sheetdesigner.sheet.arrange.shapes import Shapes
from sheetdesigner.sheet.arrange.tree import Recipe, shelf, stack


def table(rows, columns=3, label="Line", last=None):
    """A table that ends with a total, and so is no list that must have room under it."""
    body = [[f"{label} {n}", *(last or [n] * (columns - 1))] for n in range(1, rows)]
    total = ["Total", *[rows * (rows - 1) // 2] * (columns - 1)]
    return [["Name", *(f"Measure {n}" for n in range(1, columns))], *body, total]


def charts(count):
    return lambda book, sheet: [
        add_chart(book, sheet, f"AK{60 + 20 * n}", "=Data!$E$4:$E$6") for n in range(count)
    ]


TOTALS = [["Total boxes", "=SUM(E4:E6)"], ["Most boxes", "=MAX(E4:E6)"]]
PRICED = [
    FRUIT[0],
    *([name, 2, f"=VLOOKUP(R{40 + n},$D$3:$E$7,2,0)"] for n, name in enumerate("abcdefgh", 1)),
]
RATES = [["Tax rate", 0.2], ["Discount", 0.05]]
TAXED = [
    FRUIT[0],
    *([name, 2, f"=E{4 + n}*(1+$S$40)*(1-$S$41)"] for n, name in enumerate("abcd")),
    ["Total", "=SUM(E4:E7)", "=SUM(F4:F7)"],
]
WORDY = table(5, 2, "A long description of a line of business, number")
PROSE = [["Name", "Remark"], *([f"Line {n}", "a remark that runs on " * 9] for n in range(4))]
THREE = {"D3": table(5), "R40": table(5), "Z50": table(5)}

# Pieces are numbered in reading order, with the charts last.
CASES = {
    "fullness": ("fullness", {"D3": table(12), "R40": table(3)}, stack(0, 1), shelf(0, 1)),
    "compatibility": ("compatibility", {"D3": table(9), "R40": WORDY}, shelf(0, 1), stack(0, 1)),
    "alignment": ("alignment", THREE, stack(shelf(0, 1), 2), stack(0, 1, 2)),
    "types": ("type_alignment", THREE, stack(shelf(0, 1), 2), stack(0, 1, 2)),
    "relations": (
        "relation_alignment",
        {"D3": table(5), "more": charts(2)},
        stack(shelf(0, 1), 2),
        stack(0, 1, 2),
    ),
    "balance": ("balance", {"D3": table(12), "R40": table(3)}, stack(0, 1), shelf(0, 1)),
    "key figures first": ("meaning", {"D3": table(5), "R40": TOTALS}, stack(1, 0), stack(0, 1)),
    "key figures abreast": (
        "meaning",
        {"D3": table(25), "R40": TOTALS, "more": charts(1)},
        shelf(0, stack(1, 2)),
        shelf(0, stack(2, 1)),
    ),
    "inputs first": ("meaning", {"D3": TAXED, "R40": RATES}, stack(1, 0), stack(0, 1)),
    "no lookup list first": ("meaning", {"D3": STAFF, "R40": PRICED}, shelf(1, 0), shelf(0, 1)),
    "the author's order": ("meaning", {"D3": table(5), "D30": table(9)}, stack(0, 1), stack(1, 0)),
    "no note beside a table": (
        "meaning",
        {"D3": table(5), "R40": "Note: counted in May."},
        stack(0, 1),
        shelf(0, 1),
    ),
    "no values that look like more rows": (
        "meaning",
        {"D3": table(5, 2), "R40": [["Owner:", "Stores"], ["Year:", 2026]]},
        stack(1, 0),
        stack(0, 1),
    ),
    "holes": ("holes", {"D3": table(12), "R40": table(3)}, stack(0, 1), shelf(0, 1)),
    "width": ("width", {"D3": table(5, 10), "R40": table(5, 10)}, stack(0, 1), shelf(0, 1)),
    "charts in sight": ("depth", {"D3": table(25, 15), "more": charts(1)}, stack(1, 0), stack(0, 1)),
    "short tables in sight": ("depth", {"D3": table(45, 15), "R60": table(5)}, stack(1, 0), stack(0, 1)),
    "the screen's width used": ("depth", {"D3": table(25), "more": charts(1)}, shelf(0, 1), stack(1, 0)),
    "tables in their order": (
        "order",
        {"D3": table(9), "R40": table(5), "Z50": table(5)},
        stack(0, 1, 2),
        stack(0, 2, 1),
    ),
    "the main table at the left": ("order", {"D3": table(9), "more": charts(1)}, shelf(0, 1), shelf(1, 0)),
    "the main table at the top": ("order", {"D3": table(9), "more": charts(1)}, stack(0, 1), stack(1, 0)),
    "stacked tables together": (
        "moves",
        {"D3": table(5), "D11": table(4, 2), "more": charts(1)},
        stack(0, 1, 2),
        stack(0, 2, 1),
    ),
    "notes last": ("order", {"D3": table(5), "R40": "Note: counted in May."}, stack(0, 1), stack(1, 0)),
    "notes at the margin": (
        "order",
        {"D3": table(5), "R40": "Note: counted in May.", "more": charts(1)},
        stack(shelf(0, 2), 1),
        shelf(0, stack(2, 1)),
    ),
    "nearness": (
        "nearness",
        {"D3": table(5), "R40": table(9), "more": charts(1)},
        stack(0, 2, 1),
        stack(0, 1, 2),
    ),
    "shared columns": ("sharing", {"D3": table(9), "R40": WORDY}, shelf(0, 1), stack(0, 1)),
    "shared rows": (
        "sharing",
        {"D3": table(9, 2), "R40": PROSE, "more": charts(1)},
        shelf(0, stack(2, 1)),
        shelf(0, stack(1, 2)),
    ),
    "no stranger within a section": (
        "sections",
        {"D3": table(5), "R40": table(9), "more": charts(1)},
        stack(0, 2, 1),
        stack(0, 1, 2),
    ),
    "unequal charts": (
        "sizes",
        {"D3": table(15), "more": charts(3)},
        stack(0, shelf(1, 2, 3)),
        stack(shelf(1, 2), shelf(0, 3)),
    ),
}


@pytest.mark.parametrize(("rows_between", "is_allowed"), [(0, False), (1, False), (2, True)])
def test_a_layout_from_any_proposer_has_two_rows_between_tables(rows_between, is_allowed):
    scene = scene_of(make(D3=table(5), R40=table(5)))
    layout = realise(scene, Shapes(scene), Recipe(stack(0, 1)))
    lower = layout.spots[1]._replace(area=layout.spots[1].area.shifted(rows_between - 2, 0))
    proposed = replace(layout, spots={0: layout.spots[0], 1: lower}, recipe=None)
    assert (sheet_ranker(scene).rank(proposed) is not None) == is_allowed


@pytest.mark.parametrize("name", CASES)
def test_the_ranker_prefers_the_better_of_two_layouts(name):
    criterion, blocks, better, worse = CASES[name]
    scene = scene_of(make(**blocks))
    ranker = sheet_ranker(scene)
    first, second = (ranker.rank(realise(scene, Shapes(scene), Recipe(tree))) for tree in (better, worse))
    weight = next(each.weight for each in ranker.criteria if each.name == criterion)
    assert weight * (first.scores[criterion] - second.scores[criterion]) > 0.005


def scores(blocks, tree):
    scene = scene_of(make(**blocks))
    return sheet_ranker(scene).rank(realise(scene, Shapes(scene), Recipe(tree))).scores


def test_a_chart_at_another_table_costs_more_than_one_that_is_only_as_far_from_its_own():
    facts = [[f"Fact {n}:", "yes"] for n in range(7)]
    at_a_table, at_facts = (
        scores({"D3": table(5), "R40": between, "more": charts(1)}, stack(0, 1, 2))
        for between in (table(6), facts)
    )
    assert at_a_table["nearness"] < at_facts["nearness"] - 0.3 and at_facts["nearness"] > -0.5


@pytest.mark.parametrize(
    ("blocks", "tree"),
    [
        ({"D3": table(5, 3), "R40": [["Owner:", "Stores"], ["Year:", 2026]]}, stack(0, 1)),
        ({"D3": table(5), "R40": table(5)}, stack(0, 1)),
        ({"D3": table(5), "R40": "Note: counted in May.", "more": charts(1)}, stack(0, shelf(1, 2))),
        (
            {"D3": table(5, 2), "R40": [["Owner:", "Stores"], ["Year:", 2026]], "Z60": table(5)},
            stack(0, shelf(2, 1)),
        ),
    ],
    ids=["narrower values", "a second header", "a note beside a chart", "values in other columns"],
)
def test_these_mislead_nobody(blocks, tree):
    assert scores(blocks, tree)["meaning"] == 0


def test_a_table_that_carries_the_title_is_read_first():
    def title(book, sheet):
        put(sheet, "R3", "Stock report", book.add_format({"font_size": 18}))

    blocks = {"R4": table(5), "D40": table(5), "more": title}
    assert scores(blocks, stack(0, 1))["meaning"] == 0 > scores(blocks, stack(1, 0))["meaning"]


def test_a_closing_note_stays_after_the_charts_where_all_stood_in_one_column():
    def chart_at(corner):
        return lambda book, sheet: add_chart(book, sheet, corner, "=Data!$E$4:$E$6")

    blocks = {"D3": table(5), "D40": "Note: counted in May."}
    assert scores(blocks | {"more": chart_at("D14")}, stack(0, 1, 2))["meaning"] < 0
    assert scores(blocks | {"more": chart_at("D60")}, stack(0, 1, 2))["meaning"] == 0
