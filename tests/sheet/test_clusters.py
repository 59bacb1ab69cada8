"""Which drawings belong together, and which are where they are on purpose."""

import pytest
from books import FRUIT, make, patched, png
from scenes import job_of

from sheetdesigner.sheet.constrain.drawings import placed_clusters


def chart(x, y, kind="column", column="B", title=None, clear=()):
    """A chart of 480 by 288 pixels. `clear` names the parts that have no fill."""

    def draw(book, sheet):
        drawn = book.add_chart({"type": kind})
        drawn.add_series({"values": f"=Data!${column}$2:${column}$5"})
        drawn.set_title({"name": title})
        drawn.set_chartarea({"fill": {"none": "chart" in clear}} if clear else {})
        drawn.set_plotarea(
            {"fill": {"none": True} if "plot" in clear else {"color": "#DDDDDD"}} if clear else {}
        )
        sheet.insert_chart("H10", drawn, {"x_offset": x, "y_offset": y})

    return draw


def picture(x, y, width, height, cell="H10"):
    return lambda _, sheet: sheet.insert_image(
        cell, "p.png", png(width, height) | {"x_offset": x, "y_offset": y}
    )


def label(x, y, width=80, cell="H10"):
    place = {"x_offset": x, "y_offset": y, "width": width, "height": 20}
    return lambda _, sheet: sheet.insert_textbox(cell, "Peak", place)


def placed(*drawings, **blocks):
    job = job_of(make(lambda book, sheet: [draw(book, sheet) for draw in drawings], A1=FRUIT, **blocks))
    return placed_clusters(job.before, ())


BOTH = "chart", "plot"
TOGETHER = {
    "a caption under a chart": (chart(0, 0), label(100, 310)),
    "a logo in a photo": (picture(0, 0, 400, 300), picture(20, 20, 60, 40)),
    "a see-through chart on another": (chart(0, 0), chart(30, 20, "line", "C", clear=BOTH)),
    "a copy of a chart": (chart(0, 0), chart(1, 1)),
    "two charts that graze, and a label across them": (
        chart(0, 0),
        chart(470, 0, column="C"),
        label(440, 99),
    ),
}
APART = {
    "a label that starts left of a chart": (chart(100, 0), label(40, 310, 200)),
    "a label that ends right of a chart": (chart(0, 0), label(400, 310, 200)),
    "a logo half on a photo": (picture(0, 0, 400, 300), picture(370, 20, 60, 40)),
    "two charts edge to edge": (chart(0, 0), chart(482, 0, column="C")),
    "a see-through chart half on another": (chart(0, 0), chart(240, 0, "line", "C", clear=BOTH)),
    "a chart with a filled plot on another": (chart(0, 0), chart(30, 20, "line", "C", clear=["chart"])),
    "a chart of another kind in the same place": (chart(0, 0), chart(1, 1, "line")),
    "a chart with another title in the same place": (chart(0, 0, title="May"), chart(1, 1, title="June")),
    "a picture in the same place as a chart": (chart(0, 0), picture(1, 1, 480, 288)),
    "two charts whose own labels are near": (
        chart(0, 0),
        chart(495, 0, column="C"),
        label(390, 99),
        label(505, 99),
    ),
}


@pytest.mark.parametrize("name", TOGETHER)
def test_drawings_that_make_one_picture_are_one_cluster_and_keep_their_sizes(name):
    (only,) = placed(*TOGETHER[name])
    assert not only.cluster.is_lone_chart


@pytest.mark.parametrize("name", APART)
def test_drawings_that_only_happen_to_be_near_are_two_clusters(name):
    assert len(placed(*APART[name])) == 2


COVER = picture(0, 0, 300, 200), label(20, 150)


@pytest.mark.parametrize(
    ("drawings", "under", "is_fixed"),
    [
        (COVER, [["Draft"]], True),
        (COVER, [["Draft", "of", "May"]], False),
        (COVER, [[12]], False),
        ((chart(0, 0), picture(300, 200, 60, 40)), [["x"]], False),
        ((chart(0, 0),), [["x"]], False),
        ((picture(0, 0, 300, 200),), [[None]], False),
    ],
    ids=["a cover", "many words", "a number", "a chart with a logo", "a chart", "nothing"],
)
def test_only_artwork_over_a_stray_word_is_fixed(drawings, under, is_fixed):
    assert [each.is_fixed for each in placed(*drawings, I11=under)] == [is_fixed]


def test_a_chart_that_hides_cells_is_parted_from_its_caption():
    (free,), (hiding,) = (placed(chart(0, 0), H9="Boxes by kind", **more) for more in ({}, {"J15": FRUIT}))
    assert free.goes_with_cells and hiding.blocks and not hiding.goes_with_cells


def test_a_copy_that_was_cut_off_from_its_cells_stays_with_its_chart():
    data = make(lambda book, sheet: [chart(n, n)(book, sheet) for n in (0, 1)], A1=FRUIT)
    data = patched(data, "<c:numRef>.*</c:numRef>", "<c:numLit/>", "xl/charts/chart2.xml")
    assert len(placed_clusters(job_of(data).before, ())) == 1
