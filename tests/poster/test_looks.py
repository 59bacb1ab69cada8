"""Tests looks, variants, the focus, and how much of a photo is kept or made up."""

from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageDraw

from sheetdesigner.core.errors import InputError, UsageError
from sheetdesigner.core.geometry import Box, bounds
from sheetdesigner.poster import design_poster

from .kit import WORDS, as_file, assert_sound, boxes, drawn, elements, is_red, on_canvas, photo


def assert_whole_and_clear(poster, box, size):
    box = on_canvas(poster, box, size).grown(-1)
    assert Box.sized(*poster.report["picture"]["box"]).shared_area(box) == pytest.approx(box.area)
    assert not any(box.overlaps(each) for each in boxes(poster, "text", "underlay"))


def test_the_photo_decides_the_look():
    (calm,), (busy,) = (design_poster(photo(noise=noise), WORDS) for noise in (0, 120))
    (full,) = design_poster(photo(subject=(70, 10, 410, 350), noise=40), WORDS, sizes=["600x340"])
    assert (calm.report["look"], calm.report["treatment"], elements(calm, "underlay")) == ("over", "dark", [])
    assert (busy.report["panel"], len(elements(busy, "underlay"))) == (None, 1)
    assert full.report["look"] == "panel"


@pytest.mark.parametrize("look", ["over", "card", "panel"])
@pytest.mark.parametrize("noise", [0, 120])
def test_a_chosen_look_is_used_at_every_size(look, noise):
    for poster in design_poster(
        photo(noise=noise), WORDS, look=look, sizes=["400x400", "600x314", "300x600"]
    ):
        assert_sound(poster)
        has_card = any(each["style"] == "card" for each in elements(poster, "underlay"))
        assert (poster.report["look"], has_card) == (look, look == "card")
        assert (poster.report["picture"]["box"][2:] != poster.report["canvas"]) == (look == "panel")


def test_a_chosen_look_takes_smaller_type_before_it_is_refused():
    focus = Box(0, 120, 480, 360)
    (poster,) = design_poster(photo(noise=120), WORDS[:2], look="over", focus=(0, 120, 480, 240))
    assert poster.report["look"] == "over"
    assert_whole_and_clear(poster, focus, (480, 360))


@pytest.mark.parametrize("offer", [{}, {"old_price": "€25"}])
def test_a_price_stands_apart_from_a_programmes_last_group(offer):
    texts = ["Harbour", "Boats and music", "Friday\nat 7\n\nSunday\nat 9"]
    (poster,) = design_poster(photo(), texts, price="€19", look="panel", **offer)
    programme, price = boxes(poster, "text")[2:4]
    assert price.top - programme.bottom >= elements(poster, "text")[2]["font_size"]


def test_a_look_that_cannot_be_had_is_refused():
    with pytest.raises(InputError, match="choose another --look"):
        design_poster(photo(noise=90), WORDS, look="over", focus=(0, 0, 1, 1))
    sized = {"task": "sizes", "elements": [{"type": "text", "size": [200, 60]}]}
    with pytest.raises(UsageError, match="leave out --look"):
        design_poster(photo(), WORDS[:1], look="card", constraints=sized)


def test_variants_differ_in_look_or_place_and_the_first_is_the_usual_poster():
    posters = design_poster(photo(noise=20), WORDS, variants=4)
    assert posters[0].image == design_poster(photo(noise=20), WORDS)[0].image
    assert [each.report["variant"] for each in posters] == [1, 2, 3, 4]
    assert {each.report["look"] for each in posters} == {"over", "card", "panel"}
    for one, other in combinations(posters, 2):
        a, b = (bounds(boxes(each, "text")) for each in (one, other))
        assert one.report["look"] != other.report["look"] or a.shared_area(b) < 0.6 * min(a.area, b.area)


@pytest.mark.parametrize(
    "focus", [(20, 30, 120, 90), (20 / 480, 30 / 360, 0.25, 0.25)], ids=["pixels", "shares"]
)
def test_the_focus_stays_whole_and_clear_though_the_subject_is_elsewhere(focus):
    for poster in design_poster(photo(noise=30), WORDS, focus=focus, sizes=["400x400", "160x600", "728x90"]):
        assert_whole_and_clear(poster, Box(20, 30, 140, 120), (480, 360))


def test_the_focus_is_in_the_pixels_of_the_whole_upright_photo():
    exif = Image.Exif()
    exif[0x0112] = 6  # It is shown turned clockwise, as 2400 by 3200.
    turned = as_file(drawn(noise=30).resize((3200, 2400)), "JPEG", exif=exif)
    (poster,) = design_poster(turned, WORDS, focus=(1700, 2600, 600, 500), sizes=["600x314"])
    assert_whole_and_clear(poster, Box(1700, 2600, 2300, 3100), (2400, 3200))


@pytest.mark.parametrize("size", ["400x400", "360x640", "600x314"])
def test_a_wide_subject_stays_whole(size):
    subject = Box(60, 120, 420, 260)
    (poster,) = design_poster(photo(subject=subject, noise=40), WORDS, sizes=[size])
    assert_whole_and_clear(poster, subject, (480, 360))


@pytest.mark.parametrize("look", ["auto", "over"])
def test_a_sky_is_not_stretched_over_much_of_the_canvas(look):
    sky = np.linspace((120, 170, 230), (215, 228, 240), 300).astype(np.uint8)
    picture = Image.fromarray(sky[:, None].repeat(900, 1))
    picture.paste(drawn((900, 80), (0, 0, 1, 1), (30, 70, 110), noise=30), (0, 220))
    ImageDraw.Draw(picture).ellipse((250, 170, 650, 250), (200, 40, 30))
    (poster,) = design_poster(as_file(picture), WORDS, sizes=["496x702"], look=look)
    crop = Box.sized(*poster.report["picture"]["crop"])
    assert crop.shared_area(Box(0, 0, 1, 1)) >= 0.69 * crop.area
    assert is_red(poster.image).any(0).mean() > 0.6
