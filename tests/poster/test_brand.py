"""Tests roles, the house style, the logo, and sets of sizes."""

from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageDraw

from sheetdesigner.core.colours import chroma, contrast, share_a_hue
from sheetdesigner.core.geometry import Box
from sheetdesigner.core.loop import Feedback
from sheetdesigner.poster import design_poster
from sheetdesigner.poster.branding import Branding, Offer
from sheetdesigner.poster.canvas import Canvas
from sheetdesigner.poster.design import load_photo
from sheetdesigner.poster.layout.brief import Brief
from sheetdesigner.poster.layout.composer import Composer, Designer
from sheetdesigner.poster.layout.ranking import poster_ranker

from .kit import WORDS, as_file, assert_in_order_and_apart, boxes, elements, logo, photo, wide_logo

BUSY = photo(noise=90)
OFFER = {"price": "€19", "button": "Book now", "small_print": "Terms apply."}


def by_id(poster):
    return {each["id"]: each for each in poster.report["elements"]}


def brand(tmp_path, text):
    (tmp_path / "brand.toml").write_text(text)
    return tmp_path / "brand.toml"


def test_each_role_has_its_own_size_and_the_button_its_own_ground():
    (poster,) = design_poster(BUSY, WORDS, sizes=["square"], look="panel", **OFFER)
    found = by_id(poster)
    sizes = [found[name]["font_size"] for name in ("text1", "price", "text2", "text3", "small-print")]
    assert sizes == sorted(set(sizes), reverse=True)
    left, top, _, height = found["button"]["box"]
    assert "#" + bytes(poster.image.getpixel((left + 8, top + height // 2))).hex() == found["button"]["fill"]
    assert contrast(found["button"]["fill"][1:], poster.report["panel"]["colour"][1:]) > 2


def test_one_file_gives_the_colours_and_fonts(tmp_path):
    font = files("sheetdesigner.poster").joinpath("text/inter/Inter-Medium.otf")
    (tmp_path / "brand.otf").write_bytes(font.read_bytes())
    theme = brand(tmp_path, 'colour = "#C8102E"\n[poster]\nbutton = "#FFD100"\nheadline_font = "brand.otf"')
    (poster,) = design_poster(BUSY, WORDS, theme=theme, button="Go", look="panel")
    found = by_id(poster)
    assert (poster.report["panel"]["colour"], found["button"]["fill"]) == ("#c8102e", "#ffd100")
    assert (found["text1"]["colour"], found["text1"]["font"]) == ("#ffffff", "Inter Medium")


def test_the_sheets_font_is_used_if_it_is_installed_and_missed_if_not(tmp_path):
    (poster,) = design_poster(BUSY, WORDS[:2], theme=brand(tmp_path, 'font = "DejaVu Serif"'))
    assert [each["font"] for each in elements(poster, "text")] == ["DejaVu Serif Bold", "DejaVu Serif Book"]
    (poster,) = design_poster(BUSY, WORDS[:1], theme=brand(tmp_path, 'font = "No Such Face"'))
    assert "No Such Face is not installed" in poster.report["warnings"][0]


def test_a_logo_in_the_brands_colour_gets_a_plate_and_in_a_variant_a_pale_panel():
    first, second = design_poster(BUSY, WORDS, theme="#000080", logo=logo("navy"), look="panel", variants=2)
    assert (first.report["panel"]["colour"], by_id(first)["logo1"]["fill"]) == ("#000080", "#ffffff")
    assert contrast(second.report["panel"]["colour"][1:], "000080") > 10
    assert (by_id(second)["text1"]["colour"], by_id(second)["logo1"]["fill"]) == ("#000080", None)


@pytest.mark.parametrize("colour", ["1E9E46", "2456D0", "C0208A", "F5C400"])
@pytest.mark.parametrize("mark", [None, "black"])
def test_the_panel_has_the_subjects_hue_with_or_without_a_logo(colour, mark):
    picture = Image.new("RGB", (480, 360), "#666666")
    ImageDraw.Draw(picture).ellipse((140, 80, 340, 280), "#" + colour)
    (poster,) = design_poster(as_file(picture), WORDS[:1], look="panel", logo=mark and logo(mark))
    panel = poster.report["panel"]["colour"][1:]
    assert share_a_hue(colour, panel)
    assert chroma(panel) > 0.15


def test_an_old_price_is_struck_through_beside_the_new_one():
    (poster,) = design_poster(BUSY, WORDS, sizes=["square"], look="panel", price="€19", old_price="€ 29")
    new, old = (Box.sized(*by_id(poster)[name]["box"]) for name in ("price", "old-price"))
    assert new.top < old.top < old.bottom < new.bottom
    assert 0 < old.left - new.right < new.height
    ink = np.asarray(poster.image.crop(old)) != np.asarray(poster.without_text().crop(old))
    assert ink.any(2).mean(1).max() > 0.97


def test_a_logo_saved_on_white_loses_its_box():
    on_white = Image.new("RGB", (300, 200), "white")
    on_white.paste("navy", (100, 50, 200, 70))
    on_white.paste("navy", (100, 50, 120, 150))
    (poster,) = design_poster(BUSY, WORDS, logo=as_file(on_white, "JPEG", quality=95), look="panel")
    (box,) = boxes(poster, "logo")
    assert box.width == pytest.approx(box.height, rel=0.15)
    assert (
        "#" + bytes(poster.image.getpixel((box.right - 4, box.bottom - 4))).hex()
        == poster.report["panel"]["colour"]
    )


def test_the_sizes_of_one_call_share_their_colours_and_a_banner_forces_no_panel():
    picture = Image.new("RGB", (600, 600), (205, 222, 235))
    picture.paste(Image.effect_noise((600, 330), 90), (0, 270))
    picture.paste(Image.effect_noise((600, 12), 90), (0, 0))
    sizes = ["400x400", "leaderboard", "mobile-banner", "skyscraper"]
    posters = design_poster(as_file(picture), WORDS, sizes=sizes, logo=wide_logo())
    assert posters[0].report["look"] == "over"
    panels = [each for each in posters if each.report["panel"]]
    assert len(panels) > 1
    assert len({(each.report["panel"]["colour"], by_id(each)["text1"]["colour"]) for each in panels}) == 1
    for poster in posters:
        assert_in_order_and_apart(poster)


@pytest.mark.parametrize("picture", [photo(), BUSY], ids=["calm", "busy"])
def test_a_story_keeps_clear_of_the_apps_controls(picture):
    (poster,) = design_poster(picture, WORDS, sizes=["story"], logo=logo(), **OFFER)
    assert all(0.14 * 1920 <= box.top < box.bottom <= 0.8 * 1920 for box in boxes(poster, "text", "logo"))


@pytest.mark.parametrize(("advice", "change"), [("presence", 1), ("framing", -1), ("margins", None)])
def test_advice_says_whether_the_text_gets_more_room_or_less(advice, change):
    branding, picture = Branding(None, None, None), load_photo(BUSY, [])
    brief = Brief(Canvas((480, 360)), branding.slots(WORDS, Offer()), branding.schemes(picture)[0])
    composer, ranker = Composer(Designer(picture, brief), "panel"), poster_ranker(brief)
    first = next(composer.propose())
    low = [criterion for criterion in ranker.criteria if criterion.name == advice]
    revised = list(composer.revise(Feedback([ranker.rank(first)], low)))
    changes = [composer.recipes[each].depth - composer.recipes[first].depth for each in revised]
    assert changes == pytest.approx([0.05 * change] if change else [])
