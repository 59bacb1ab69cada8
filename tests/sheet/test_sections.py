"""A new layout as a reader meets it: sections in their order, the same from one run to the next."""

import io
import runpy
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from books import FRUIT, STAFF, add_chart, load, make, mess, pixels
from scenes import job_of

from sheetdesigner import design
from sheetdesigner.options import Options
from sheetdesigner.planning import settings_of
from sheetdesigner.sheet.arrangement import Arrangement
from sheetdesigner.sheet.pipeline import design_sheet
from sheetdesigner.sheet.readings import Readings

write_raw_sheet = runpy.run_path(Path(__file__).parents[2] / "benchmarks/raw_sheets.py")["write_raw_sheet"]


def exercise(rows):
    body = [[f"Run {n}", *range(n, n + 6)] for n in range(rows)]
    return [["Case", *(f"Trial {n}" for n in range(6))], *body]


def reading_order(boxes):
    """Down the columns and along the rows agree wherever one box is neither above nor left of another."""
    return all(a.bottom <= b.top or a.right <= b.left for n, a in enumerate(boxes) for b in boxes[n + 1 :])


def test_numbered_sections_are_put_in_their_order_each_with_its_chart():
    tops = {"C": 62, "N": 4, "H": 30}
    blocks = {f"{column}{top}": f"Exercise {n}" for n, (column, top) in enumerate(tops.items(), 1)}
    blocks |= {f"{column}{top + 1}": exercise(3 + top % 4) for column, top in tops.items()}

    def charts(book, sheet):
        for n, (column, top) in enumerate(tops.items()):
            values = f"=Data!${chr(ord(column) + 1)}${top + 2}:${chr(ord(column) + 1)}${top + 4}"
            add_chart(book, sheet, f"Z{50 - 20 * n}", values)

    outcome = design(make(charts, **blocks), rearrange=True).outcomes[0]
    found = zip(outcome.before.structure.components, outcome.after.boxes, strict=True)
    by_top = {each.area.top - 1: box for each, box in found if each.form == "table"}
    tables = [by_top[top] for top in tops.values()]
    assert reading_order(tables)
    assert all(chart.gap(table) < 70 for chart, table in zip(outcome.after.drawings, tables, strict=True))


def test_stacked_tables_keep_their_order_though_their_edges_slip():
    def charts(book, sheet):
        for column, top in (("E", 3), ("C", 25), ("D", 47)):
            add_chart(book, sheet, f"D{top + 5}", f"=Data!${column}${top + 1}:${column}${top + 2}")

    result = design(make(charts, D3=exercise(2), B25=exercise(3), C47=exercise(2)), rearrange=True)
    assert result.plans[0].moves and reading_order(result.outcomes[0].after.boxes[:3])


def test_the_blocks_around_a_table_at_a1_move_by_default():
    def charts(book, sheet):
        add_chart(book, sheet, "B3", "=Data!$B$2:$B$5")

    first, *others, _ = design(make(charts, A1=FRUIT, K15=STAFF, F32=FRUIT)).report.sheets[0].components
    assert not first.moved and all(each.moved for each in others)


def test_a_small_edit_leaves_the_structure_of_most_layouts_as_it_was():
    same = 0
    for seed in range(6):
        write_raw_sheet(raw := io.BytesIO(), seed, 6)
        first = design(raw.getvalue())
        table = next(
            each for each in first.report.sheets[0].components if each.table and each.table.header_rows
        )
        second = design(raw.getvalue(), formats={table.table.columns[1].heading: "#,##0.0"})
        same += first.outcomes[0].layout == second.outcomes[0].layout
    assert same >= 5


def designed_as(data, layout):
    job = job_of(data)
    settings = replace(settings_of(Options()), layout=layout)
    return design_sheet(Readings(job.dependencies), job.sheet, settings)


def test_a_layout_is_kept_when_a_table_has_grown():
    closed = [*FRUIT, ["Total", "=SUM(G9:G12)", "=SUM(H9:H12)"]]
    kept = Arrangement(((0, 1),))
    for rows in (STAFF, [*STAFF, *STAFF[1:] * 4]):
        outcome = designed_as(make(F8=closed, M20=rows), kept)
        left, right = outcome.after.boxes
        assert outcome.layout == kept and left.top == right.top and left.right < right.left


def test_a_kept_layout_may_say_that_the_cells_stay():
    assert not designed_as(mess(), Arrangement()).plan.moves


def test_a_kept_layout_that_is_no_longer_safe_is_replaced():
    long = [FRUIT[0], *FRUIT[1:] * 12]
    outcome = designed_as(make(F8=long, M70=STAFF), Arrangement((0, 1, 99)))
    first, second = outcome.after.boxes
    assert outcome.proposer == "search" and second.top < first.bottom


def test_a_rota_is_fitted_to_a_screen():
    days = [["Name", *["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"] * 4]]
    shifts = [[f"Carer {n}", *("ELN"[(n + day) % 3] for day in range(28))] for n in range(8)]
    counts = [
        ["Early", *(f'=COUNTIF({c}2:{c}9,"E")' for c in map(openpyxl.utils.get_column_letter, range(2, 30)))]
    ]
    assert design(make(A1=days + shifts + counts)).outcomes[0].after.boxes[0].right < 1360


@pytest.mark.parametrize("has_filter", [False, True])
def test_the_weeks_of_a_gantt_chart_stay_narrow(has_filter):
    def weeks(book, sheet):
        sheet.set_column_pixels("C:N", 40)
        sheet.write_row("C1", range(46300, 46384, 7), book.add_format({"num_format": "d/m"}))
        if has_filter:
            sheet.autofilter("A1:N5")

    tasks = [["Task", "Owner"], *([f"Pack floor {n}", "Movers"] for n in range(4))]
    sheet = load(design(make(weeks, A1=tasks)))
    assert sheet.column_dimensions["C"].max == 14 and round(pixels(sheet, "C")) <= 52
