"""Recipes over HTTP, and the corrections that the pane makes by pointing."""

import html
import json
import re
import tomllib

import pytest
from books import FRUIT, SAMPLES, load, make
from fastapi.testclient import TestClient
from sheetdesigner.server.app import create_app
from sheetdesigner.server.settings import Settings

from sheetdesigner import design
from sheetdesigner.xlsx.address import Area

from .accounts import accounts, blocks_of, rows_of
from .test_corrections import STORED


@pytest.fixture(scope="module")
def post():
    with TestClient(create_app(Settings(workers=1)), base_url="http://localhost") as client:
        yield lambda route, data, **fields: client.post(
            f"/v1/{route}",
            files={"file": ("book.xlsx", data)} | {k: v for k, v in fields.items() if isinstance(v, tuple)},
            data={key: value for key, value in fields.items() if not isinstance(value, tuple)},
        )


def pointed(post, data, *corrections, sheet="P&L"):
    recipe = {}
    for correction in corrections:
        fields = dict(zip(("cells", "key", "value"), correction.split(), strict=False), sheet=sheet)
        answer = post("recipe", data, recipe=json.dumps(recipe), correction=json.dumps(fields)).json()
        recipe = answer["recipe"]
        assert tomllib.loads(answer["toml"]) == recipe
    return recipe


def test_a_recipe_is_taken_as_a_file_as_text_and_as_json(post):
    data, text = accounts(), STORED.read_text("utf-8")
    expected = design(data, recipe=STORED, skip="charts").workbook
    for recipe in (("r.toml", text), text, json.dumps(tomllib.loads(text))):
        assert post("design", data, recipe=recipe, skip="charts").content == expected


def test_an_uploaded_recipe_cannot_name_a_file_on_the_server_or_a_model(post, tmp_path):
    (style := tmp_path / "brand.toml").write_text('colour = "#C8102E"')
    data, recipe = make(A1=FRUIT), json.dumps({"theme": str(style)})
    assert "send that file too" in post("design", data, recipe=recipe).json()["detail"]
    sent = post("design", data, recipe=recipe, theme_file=("brand.toml", style.read_bytes()))
    assert sent.content == design(data, theme=style).workbook
    assert post("design", data, recipe='model = "gpt"').status_code == 422


def test_what_is_pointed_at_is_named_so_that_it_holds_when_rows_are_added(post):
    recipe = pointed(
        post, accounts(), "A12:E12 grand_total", "A8:E8 data", "H1:I3 leave", "D5:D13 formats 0.0"
    )
    (left,) = recipe["sheets"]["P&L"]["leave"]
    assert left in ("try", {"from": "try", "columns": "H:I"})  # as it is read as a block, or as part of one
    assert recipe["sheets"]["P&L"] == {
        "leave": [left],
        "grand_total": [{"label": "Sum", "after": "Costs"}],
        "data": [{"label": "Sum", "after": "Income"}],
        "formats": {"Budget": "0.0"},
    }
    rows = rows_of(blocks_of(design(accounts(5), recipe=recipe))["A4:E23"])
    assert rows[22] == "total" and 13 not in rows


def test_the_first_part_of_a_split_table_grows_up_to_the_second(post):
    nuts = [["Nut", "Bags", "Cost"], ["Pecan", 2, 8], ["Hazel", 9, 4]]
    recipe = pointed(post, make(A1=FRUIT + nuts), "A1:C5 table", "A6:C8 table", sheet="Data")
    longer = make(A1=[*FRUIT, ["Limes", 1, 5], *nuts, ["Almond", 3, 3]])
    assert list(blocks_of(design(longer, recipe=recipe))) == ["A1:C6", "A7:C10"]


def test_a_later_correction_takes_the_place_of_the_one_that_it_contradicts(post):
    recipe = pointed(post, make(A1=FRUIT), "A1:C2 header", "A2:C2 total", "A2:C2 data", sheet="Data")
    assert recipe["sheets"] == {"Data": {"header": ["Fruit"], "data": ["Apples"]}}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_the_layout_that_is_shown_is_kept_through_a_change_of_format(post, sample):
    plan = post("plan", sample.read_bytes()).json()
    sheet = plan["report"]["sheets"][0]
    layout = json.loads(html.unescape(re.search(r'name="layout"[^>]* value="([^"]*)"', plan["view"])[1]))
    kept = {"layout": layout, "formats": {"A:Z": "#,##0.000000"}}
    again = design(sample, recipe={"sheets": {sheet["name"]: kept}}).report
    assert layout and not again.notes
    first = design(sample).report.sheets[0]
    assert ranks_of_edges(again.sheets[0]) == ranks_of_edges(first)


def ranks_of_edges(sheet):
    """Says which blocks are above and to the left of which, whatever their sizes."""
    areas = [Area.parse(each.target) for each in sheet.components if each.type != "chart"]
    return [(a.bottom < b.top, a.right < b.left) for a in areas for b in areas]


def test_a_format_for_a_whole_table_spares_its_header_and_takes_in_new_rows(post):
    rows = [["Fruit", 2024, 2025], *FRUIT[1:]]
    recipe = pointed(post, make(A1=rows), "A1:C5 formats 0.00", sheet="Data")
    assert recipe["sheets"] == {"Data": {"formats": {"A2:C": "0.00"}}}
    sheet = load(design(make(A1=[*rows, ["Limes", 1, 5]]), recipe=recipe))
    assert (sheet["B1"].number_format, sheet["C6"].number_format) == ("General", "0.00")


def test_a_format_for_one_cell_follows_its_row(post):
    recipe = pointed(post, make(A1=FRUIT), "C4 formats 0.00", sheet="Data")
    assert recipe["sheets"] == {"Data": {"formats": {"C@Plums": "0.00"}}}
    sheet = load(design(make(A1=[FRUIT[0], ["Limes", 1, 5], *FRUIT[1:]]), recipe=recipe))
    assert [cell.coordinate for row in sheet for cell in row if cell.number_format == "0.00"] == ["C5"]
