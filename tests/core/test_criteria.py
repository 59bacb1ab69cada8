"""Each expected value is worked out by hand from the formulas in docs/score.md."""

from pytest import approx

from sheetdesigner.core.criteria import alignment, balance, fullness, grouped_alignment, overlap
from sheetdesigner.core.geometry import Box


def square(x, y, side=10):
    return Box.sized(x, y, side, side)


def test_fullness_is_the_covered_share_of_the_bounding_box():
    assert fullness([square(0, 0), square(30, 10)]) == approx(200 / 800)


def test_fullness_is_one_from_four_fifths_up():
    assert fullness([square(0, 0), square(15, 0)]) == 1
    assert fullness([square(0, 0), square(16, 0)]) == approx(200 / 260)


def test_ground_that_is_covered_twice_counts_once():
    assert fullness([square(0, 0), square(5, 5), square(30, 30)]) == approx(275 / 1600)


def test_alignment_counts_components_off_the_two_commonest_edges():
    boxes = [square(0, 0), square(0, 20), square(20, 40), square(40, 60)]
    assert alignment(boxes) == approx((1 / (1 + 1 / 4) + 1 / (1 + 2 / 4)) / 2)


def test_a_grid_of_two_by_two_is_aligned():
    assert alignment([square(x, y) for x in (0, 20) for y in (0, 20)]) == 1


def test_groups_are_averaged_and_none_scores_one():
    boxes = [square(0, 0), square(20, 20), square(40, 40), square(70, 5)]
    assert grouped_alignment(boxes, [[0, 1, 2], [3]]) == approx((0.75 + 1) / 2)
    assert grouped_alignment(boxes, []) == 1


def test_balance_compares_the_fullness_of_the_halves():
    # Left 400/400 and right 100/400; upper 300/400 and lower 200/400.
    assert balance([square(0, 0, 20), square(30, 0)]) == approx((1 - 0.75 / 1.25 + 1 - 0.25 / 1.25) / 2)


def test_overlap_grows_with_the_square_of_the_collisions():
    assert overlap([square(0, 0), square(5, 5), square(50, 50)]) == approx(-4 / 3)
    assert overlap([square(0, 0), square(2, 2), square(4, 4)]) == approx(-36 / 3)


def test_boxes_that_touch_do_not_overlap():
    assert overlap([square(0, 0), square(10, 0)]) == 0
