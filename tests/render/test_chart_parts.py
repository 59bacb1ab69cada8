import datetime

import pytest

from ..books import make
from .kit import Seen
from .test_drawings import ORANGE, TEAL

SQUARES = [[n, n * n, 2 * 3**n] for n in range(1, 7)]
X, Y, GROWTH = (f"=Data!${letter}$1:${letter}$6" for letter in "ABC")
PAINT = {"color": "#FF6600", "width": 3}


def drawn(kind, *series, rows=SQUARES, **settings):
    """Only the chart, which is the picture of the cells under it."""

    def fill(book, sheet):
        chart = book.add_chart({"type": kind})
        for each in series:
            chart.add_series(each)
        for name, value in settings.items():
            getattr(chart, f"set_{name}")(value)
        sheet.insert_chart("E2", chart)

    return Seen(make(fill, {"default_date_format": "d mmm yyyy"}, A1=rows), range="E2:M18")


def box_of(seen, colour):
    pixels, (width, height) = seen.image.load(), seen.image.size
    found = [(x, y) for x in range(width) for y in range(height) if pixels[x, y] == colour]
    xs, ys = zip(*found, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


@pytest.mark.parametrize(
    ("values", "line", "words"),
    [
        (Y, {"type": "linear"}, {"Linear (Series1)", "y = 7x - 9.3333", "R² = 0.9583"}),
        (Y, {"type": "linear", "intercept": 0}, {"y = 4.8462x"}),
        (Y, {"type": "power", "name": "Fit"}, {"Fit", "y = 1x^2", "R² = 1"}),
        (GROWTH, {"type": "exponential"}, {"y = 2e^(1.0986x)"}),
        (Y, {"type": "moving_average", "period": 3}, {"3 per. Mov. Avg. (Series1)"}),
    ],
)
def test_a_trendline_has_its_line_its_name_and_its_equation(values, line, words):
    trend = line | {"line": PAINT, "display_equation": True, "display_r_squared": True}
    seen = drawn("scatter", {"categories": X, "values": values, "trendline": trend})
    left, top, right, bottom = box_of(seen, ORANGE)
    assert words <= set(seen.words) and right - left > 100 and bottom - top > 60


def test_error_bars_reach_as_far_as_they_say_and_the_axis_holds_them():
    bars = {"type": "custom", "plus_values": [60], "minus_values": [0], "line": PAINT}
    seen = drawn(
        "column", {"values": Y, "y_error_bars": bars, "fill": {"color": "#008080"}}, legend={"none": True}
    )
    _, bar_top, _, foot = box_of(seen, TEAL)
    assert (foot - box_of(seen, ORANGE)[1]) / (foot - bar_top) == pytest.approx(96 / 36, rel=0.04)


@pytest.mark.parametrize(("overlap", "shift"), [(100, 0), (50, 0.5), (-50, 1.5)])
def test_bars_overlap_as_the_author_set(overlap, shift):
    first = {"values": "=Data!$B$3", "overlap": overlap, "fill": {"color": "#008080"}}
    seen = drawn(
        "column", first, {"values": "=Data!$B$2", "fill": {"color": "#FF6600"}}, legend={"none": True}
    )
    (left, _, right, _), second = box_of(seen, TEAL), box_of(seen, ORANGE)
    assert (second[0] - left) / (right - left) == pytest.approx(shift, abs=0.04)


def test_each_axis_has_its_own_step_and_unit():
    second = {"major_unit": 700, "display_units": "hundreds"}
    series = {"values": Y}, {"values": GROWTH, "y2_axis": True}
    seen = drawn("line", *series, y_axis={"major_unit": 13}, y2_axis=second)
    assert {"13", "26", "39", "7", "14", "21", "Hundreds"} <= set(seen.words) and "10" not in seen.words


def test_a_date_axis_has_the_authors_ends_and_step():
    rows = [[datetime.date(2024, 1, 1) + datetime.timedelta(days=n * n * 9), n] for n in range(6)]
    axis = {"date_axis": True, "min": datetime.date(2024, 2, 1), "major_unit": 3, "major_unit_type": "months"}
    seen = drawn("line", {"categories": X, "values": Y}, rows=rows, x_axis=axis)
    assert [each for each in seen.words if "2024" in each] == ["1 Feb 2024", "1 May 2024", "1 Aug 2024"]


@pytest.mark.parametrize("position", ["right", "bottom"])
def test_every_entry_of_a_long_legend_is_drawn(position):
    names = [f"Region {n}" for n in range(40)]
    seen = drawn("line", *({"values": Y, "name": name} for name in names), legend={"position": position})
    assert set(names) <= set(seen.words)


def test_the_plot_stands_where_the_author_put_it():
    area = {"layout": {"x": 0.5, "y": 0.25, "width": 0.25, "height": 0.5}, "fill": {"color": "#FF6600"}}
    seen = drawn("line", {"values": Y}, plotarea=area)
    assert box_of(seen, ORANGE) == pytest.approx((242, 74, 362, 218), abs=3)


def test_an_error_shows_as_itself_though_it_is_too_wide_or_was_never_stored():
    def fill(_, sheet):
        sheet.set_column("A:A", 3)
        sheet.write_formula("A1", "=1/0", None, "#DIV/0!")
        sheet.write_formula("B2", "=1/0")

    texts = Seen(fill).texts
    assert texts["A1"] == "#DIV/0!"
    pytest.importorskip("ironcalc")
    assert texts["B2"] == "#DIV/0!"


def test_a_right_to_left_sheet_aligns_as_the_file_says():
    def fill(book, sheet):
        sheet.right_to_left()
        sheet.set_column("A:A", 30)
        sheet.write("A1", "x", book.add_format({"align": "left"}))
        sheet.write("A2", "x", book.add_format({"align": "right"}))

    seen = Seen(fill)
    assert seen.ink("A1")[0] < 10 and seen.ink("A2")[0] > 190
