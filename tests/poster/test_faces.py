"""The portrait is the public-domain photo of Grace Hopper that matplotlib ships as sample data."""

import pytest
from matplotlib.cbook import get_sample_data
from PIL import Image

from sheetdesigner.core.geometry import Box
from sheetdesigner.poster import design_poster
from sheetdesigner.poster.picture.faces import find_heads

from .kit import WORDS, as_file, boxes, drawn, on_canvas

PORTRAIT = Image.open(get_sample_data("grace_hopper.jpg", asfileobj=False)).convert("RGB")
FACE = Box(175, 130, 350, 330)


def assert_whole_and_clear(poster, face, size):
    face = on_canvas(poster, face, size)
    assert Box.sized(*poster.report["picture"]["box"]).shared_area(face) == pytest.approx(face.area)
    assert not any(face.overlaps(box) for box in boxes(poster, "text", "logo", "underlay"))


def small_portrait_in_a_corner():
    """The ball is the plain subject, so only a face detector keeps the portrait."""
    picture = drawn((640, 400), subject=(330, 120, 600, 390))
    picture.paste(PORTRAIT.resize((102, 120)), (10, 10))
    return picture, Box(*(edge / 5 + 10 for edge in FACE))


def test_the_detector_finds_a_near_and_a_far_head():
    for picture, face in ((PORTRAIT, FACE), small_portrait_in_a_corner()):
        (head,) = (each.box for each in find_heads(picture) if each.sure)
        found = Box(*(share * side for share, side in zip(head, picture.size * 2, strict=True)))
        assert found.shared_area(face) == pytest.approx(face.area)
        assert found.area < 5 * face.area
    assert not find_heads(drawn())


def test_the_detector_finds_a_tilted_head():
    picture = drawn((640, 480), subject=(0, 0, 1, 1))
    picture.paste(PORTRAIT.rotate(30, center=(262, 230)).reduce(2), (360, 0))
    head = next(each.box for each in find_heads(picture) if each.sure)
    assert ((head.left + head.right) * 320, (head.top + head.bottom) * 240) == pytest.approx(
        (491, 105), abs=20
    )


def test_a_face_that_fills_the_photo_is_found():
    (head,) = (
        each for each in find_heads(PORTRAIT.crop((140, 90, 390, 370)).resize((571, 640))) if each.sure
    )
    assert head.box.area > 0.5


def test_no_size_covers_or_cuts_a_face():
    sizes = ["leaderboard", "skyscraper", "300x250", "540x960", "600x314"]
    for poster in design_poster(as_file(PORTRAIT), WORDS, sizes=sizes):
        assert_whole_and_clear(poster, FACE, PORTRAIT.size)


@pytest.mark.parametrize("size", ["640x400", "300x500"])
def test_a_face_counts_even_where_a_mask_leaves_it_out(size):
    picture, face = small_portrait_in_a_corner()
    mask = Image.new("L", picture.size)
    mask.paste(255, (330, 120, 600, 390))
    (poster,) = design_poster(as_file(picture), WORDS, mask=as_file(mask), sizes=[size])
    assert_whole_and_clear(poster, face, picture.size)


@pytest.mark.parametrize("size", [[300, 90], [480, 260]])
def test_a_face_stays_clear_under_constraints(size):
    sized = {"task": "sizes", "elements": [{"type": "text", "size": size}]}
    mask = Image.new("L", PORTRAIT.size, 255)
    mask.paste(0, (0, 100, 512, 400))  # the mask says that the face is the place for text
    (poster,) = design_poster(as_file(PORTRAIT), WORDS[:1], constraints=sized, mask=as_file(mask))
    assert_whole_and_clear(poster, FACE, PORTRAIT.size)


def test_a_box_that_the_user_puts_on_a_face_stays_with_a_warning():
    fixed = {"task": "completion", "elements": [{"type": "text", "box": [100, 200, 300, 60]}]}
    (poster,) = design_poster(as_file(PORTRAIT), WORDS[:1], constraints=fixed)
    assert boxes(poster, "text") == [Box(100, 200, 400, 260)]
    assert "text1 covers a face, where the constraints put it" in poster.report["warnings"]
