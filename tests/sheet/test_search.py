"""What the search sets out from, how it mends a tree, and that it gains."""

import io
import runpy
from pathlib import Path
from statistics import mean

import pytest
from books import FRUIT, STAFF, add_chart, make, mess
from scenes import scene_of

from sheetdesigner.sheet.arrange.grid_costs import sheet_ranker
from sheetdesigner.sheet.arrange.mending import Mender
from sheetdesigner.sheet.arrange.search import search
from sheetdesigner.sheet.arrange.starts import starts
from sheetdesigner.sheet.arrange.tree import nodes, shelf, stack

write_raw_sheet = runpy.run_path(Path(__file__).parents[2] / "benchmarks/raw_sheets.py")["write_raw_sheet"]
CLOSED = [*FRUIT, ["Total", 29, 100]]
TOTALS = [["Total boxes", "=SUM(G9:G12)"], ["Most boxes", "=MAX(G9:G12)"]]


def raw_scene(seed, components):
    write_raw_sheet(stream := io.BytesIO(), seed, components)
    return scene_of(stream.getvalue())


def with_chart(book, sheet):
    add_chart(book, sheet, "T60")


def test_revising_gains_clearly_on_the_starting_points():
    gains = []
    for scene in (raw_scene(seed, 8) for seed in range(4)):
        first, revised = (search(scene, sheet_ranker(scene), reflects)[0] for reflects in (False, True))
        gains.append(revised.total - first.total)
    assert min(gains) >= 0 and mean(gains) > 0.2


@pytest.mark.parametrize("seed", range(3))
def test_each_start_holds_every_piece_once(seed):
    scene = raw_scene(seed, 16)
    for tree in starts(scene):
        assert sorted(node for node in nodes(tree) if isinstance(node, int)) == sorted(scene.movable)


def test_a_start_gives_a_table_a_section_and_puts_loose_notes_last():
    scene = scene_of(mess(with_chart, C2="Stock report", Z4="Note: counted in May.", T40=TOTALS))
    note, fruit, staff, totals, chart = 1, 2, 3, 4, 5
    assert scene.sections == [[note], [fruit, totals, chart], [staff]]
    assert stack(shelf(fruit, stack(totals, chart)), staff, note) in list(starts(scene))


def test_the_first_start_is_the_authors_layout_closed_up():
    scene = scene_of(make(B3=CLOSED, K4=CLOSED, C30=CLOSED, L32=CLOSED))
    assert next(starts(scene)) == stack(shelf(0, 1), shelf(2, 3))


def test_mending_lifts_key_figures_to_just_above_their_own_table():
    scene = scene_of(make(F8=CLOSED, M20=CLOSED, T40=TOTALS))
    assert Mender(scene).mended(stack(1, 0, 2)) == stack(1, 2, 0)


def test_mending_puts_lists_last_and_leaves_a_chart_only_under_a_short_one():
    assert Mender(scene_of(make(with_chart, F8=FRUIT, M20=CLOSED))).mended(stack(0, 1, 2)) == stack(1, 0, 2)
    assert Mender(scene_of(mess(with_chart))).mended(stack(0, 1, 2)) == stack(shelf(0, 1), 2)
    long = make(with_chart, F8=[STAFF[0], *STAFF[1:] * 12], M20=CLOSED)
    assert Mender(scene_of(long)).mended(stack(0, 1, 2)) == stack(1, 2, 0)


def test_the_starts_set_what_prints_apart_from_the_rest():
    scene = scene_of(make(lambda _, sheet: sheet.print_area("L19:P26"), F8=CLOSED, M20=CLOSED))
    assert set(starts(scene)) >= {shelf(1, 0), stack(1, 0)}


def test_the_starts_break_a_shelf_at_the_edge_of_the_screen():
    wide = [[f"Measure {n}" for n in range(7)], *[["Line", *range(6)]] * 3]
    scene = scene_of(make(B3=wide, M20=wide, Z40=wide))
    assert stack(shelf(0, 1), 2) in set(starts(scene))
