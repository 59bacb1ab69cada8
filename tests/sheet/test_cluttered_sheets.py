"""Sheets with every kind of clutter at random. `design` checks each result against its input itself."""

from contextlib import suppress
from random import Random

import pytest
from books import make, png
from xlsxwriter.exceptions import OverlappingRange
from xlsxwriter.utility import xl_range, xl_range_abs, xl_rowcol_to_cell

from sheetdesigner import design

WORDS = ["Total", "Cost:", "北区の売上", "a", "Two\nlines", " ", "A remark that runs on and on " * 6]
LOOKS = [
    *({"bold": True}, {"bg_color": "#203040", "font_color": "white"}, {"border": 1}, {"font_size": 40}),
    *({"text_wrap": True}, {"rotation": 90}, {"shrink": True}, {"align": "right", "indent": 3}),
    *({"align": "center_across"}, {"num_format": "yyyy-mm-dd"}, {"num_format": ";;;"}),
]


def write_block(book, sheet, random, top, left, bottom, right):
    look = book.add_format(random.choice(LOOKS)) if random.random() < 0.2 else None
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            value = random.choice(WORDS) if row == top or column == left else random.randint(-9, 10**9)
            sheet.write(row, column, value, look)


def clutter(book, sheet, random, area, other):
    """Each of these attaches something to the area; some read the other one."""
    (top, left, bottom, right), corner = area, xl_rowcol_to_cell(*other[:2])
    look, values = book.add_format(random.choice(LOOKS)), f"=Data!{xl_range_abs(*other[:3], other[1])}"
    line = random.choice([{"hidden": True}, {"level": 1}, {}])

    def chart():
        (made := book.add_chart({"type": "line"})).add_series({"values": values})
        sheet.insert_chart(top, left, made, {"x_scale": random.choice([0.02, 0.5, 1, 4])})

    return [
        chart,
        lambda: sheet.insert_image(top, right, "logo.png", png(random.choice([1, 120, 2000]))),
        lambda: sheet.insert_textbox(bottom, right, "Look here"),
        lambda: sheet.write_comment(top, left, "Checked"),
        lambda: sheet.write_url(top, left, f"internal:Data!{corner}"),
        lambda: sheet.write_formula(bottom + 1, right, f"=SUM({xl_range(*other)})"),
        lambda: sheet.write_array_formula(top, right + 1, bottom, right + 1, f"{{={xl_range(*other)}}}"),
        lambda: sheet.add_sparkline(bottom, right + 1, {"range": values[1:]}),
        lambda: sheet.merge_range(top, left, top + random.randint(0, 1), right + 1, "Heading", look),
        lambda: sheet.add_table(top, left, bottom + 1, right),
        lambda: sheet.autofilter(*area),
        lambda: sheet.conditional_format(
            *area, {"type": "formula", "criteria": f"={corner}", "format": look}
        ),
        lambda: sheet.data_validation(*area, {"validate": "list", "source": values}),
        lambda: sheet.set_column(left, right, random.choice([0.5, 3, 200]), None, line),
        lambda: sheet.set_column(left, left, None, look),
        lambda: [
            sheet.set_row(row, random.choice([2, 15, 300]), None, line) for row in range(top, bottom + 1)
        ],
        lambda: sheet.set_row(top, None, look),
        lambda: sheet.freeze_panes(top + 1, random.choice([0, left + 1])),
        lambda: sheet.print_area(*area),
        lambda: sheet.repeat_rows(top),
        lambda: sheet.set_h_pagebreaks([bottom + 1]),
    ]


def cluttered(seed):
    random = Random(seed)

    def fill(book, sheet):
        areas = []
        for _ in range(random.randint(1, 6)):
            top, left = random.randint(0, 40), random.randint(0, 20)
            areas.append((top, left, top + random.choice([0, 1, 4, 12]), left + random.choice([0, 1, 3])))
            write_block(book, sheet, random, *areas[-1])
        for _ in range(random.randint(0, 6)):
            with suppress(OverlappingRange):
                random.choice(clutter(book, sheet, random, random.choice(areas), random.choice(areas)))()

    return make(fill)


@pytest.mark.parametrize("options", [{}, {"rearrange": True}, {"fit_only": True}])
@pytest.mark.parametrize("seed", range(25))
def test_a_cluttered_sheet_is_designed_and_is_none_the_worse(seed, options):
    result = design(cluttered(seed), **options)
    sheet = result.report.sheets[0]
    assert sheet.defects_after.total <= sheet.defects_before.total
    assert "Data" in result.preview()
