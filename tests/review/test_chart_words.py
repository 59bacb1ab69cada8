"""A chart whose author chose nothing says what it shows, and the user's title holds over any."""

import pytest
from books import make

from sheetdesigner import check, design
from sheetdesigner.sheet.measure.ruler import digit_width
from sheetdesigner.xlsx.opening import open_workbook

SURVEY = [["Reason", "n"], ["Price", 41], ["Support", 22], ["Moved", 17], ["Other", 9]]
CURVE = [["Dose (mg)", "Response"], [1, 0.2], [2, 0.5], [4, 0.9], [8, 1.4]]


def charted(rows, kind, series=None, set_up=None, **blocks):
    def more(book, sheet):
        chart = book.add_chart({"type": kind})
        cells = {"name": "=Data!$B$3", "categories": "=Data!$A$4:$A$7", "values": "=Data!$B$4:$B$7"}
        chart.add_series(cells | (series or {}))
        if set_up:
            set_up(chart)
        sheet.insert_chart("E3", chart)

    return make(more, A3=rows, **blocks)


def plot_of(result):
    return open_workbook(result.workbook, digit_width).sheets["Data"].drawings[0].plot


@pytest.mark.parametrize("kind", ["pie", "doughnut"])
def test_a_plain_pie_shows_its_shares(kind):
    result = design(charted(SURVEY, kind))
    assert plot_of(result).series[0].labels.shows == {"percent"}
    assert check(result.workbook) == []


def test_a_gauge_and_a_pie_with_labels_stay_as_they_are():
    gauge = charted(SURVEY, "doughnut", {"points": [{"fill": {"color": "red"}}, {"fill": {"none": True}}]})
    assert plot_of(design(gauge)).series[0].labels is None
    labelled = charted(SURVEY, "pie", {"data_labels": {"value": True}})
    assert plot_of(design(labelled)).series[0].labels.shows == {"value"}


def test_a_scatter_chart_gets_axis_titles_that_follow_their_cells():
    result = design(charted(CURVE, "scatter"))
    assert [(axis.title.text, bool(axis.title.link)) for axis in plot_of(result).axes] == [
        ("Dose (mg)", True),
        ("Response", True),
    ]
    assert check(result.workbook) == []
    titled = charted(CURVE, "scatter", set_up=lambda chart: chart.set_x_axis({"name": "Dose"}))
    assert [bool(axis.title) for axis in plot_of(design(titled)).axes] == [True, False]


def test_a_series_called_n_is_titled_from_its_table():
    assert plot_of(design(charted(SURVEY, "bar"))).heading == "Reason"
    assert plot_of(design(charted(SURVEY, "bar", A1="Why customers left"))).heading == "Why customers left"


@pytest.mark.parametrize("theme", ["navy", "none"])
def test_the_users_title_is_written_as_text(theme, tmp_path):
    (recipe := tmp_path / "recipe.toml").write_text('[sheets.Data.chart_titles]\n"Old" = "=Leavers <2026>"\n')
    data = charted(SURVEY, "bar", set_up=lambda chart: chart.set_title({"name": "Old"}))
    title = plot_of(design(data, recipe=recipe, theme=theme)).title
    assert (title.text, title.link) == ("=Leavers <2026>", None)
