"""Roles, the house style, the logo, and sets of sizes."""

from importlib.resources import files

import pytest
from PIL import Image

from sheetdesigner.core.colours import contrast
from sheetdesigner.core.loop import Feedback
from sheetdesigner.poster import design_poster
from sheetdesigner.poster.branding import Branding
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
    (poster,) = design_poster(BUSY, WORDS, sizes=["square"], **OFFER)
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
    (poster,) = design_poster(BUSY, WORDS, theme=theme, button="Go")
    found = by_id(poster)
    assert (poster.report["panel"]["colour"], found["button"]["fill"]) == ("#c8102e", "#ffd100")
    assert (found["text1"]["colour"], found["text1"]["font"]) == ("#ffffff", "Inter Medium")


def test_the_sheets_font_is_used_if_it_is_installed_and_missed_if_not(tmp_path):
    (poster,) = design_poster(BUSY, WORDS[:2], theme=brand(tmp_path, 'font = "DejaVu Serif"'))
    assert [each["font"] for each in elements(poster, "text")] == ["DejaVu Serif Bold", "DejaVu Serif Book"]
    (poster,) = design_poster(BUSY, WORDS[:1], theme=brand(tmp_path, 'font = "No Such Face"'))
    assert "No Such Face is not installed" in poster.report["warnings"][0]


def test_a_logo_in_the_brands_colour_gets_a_pale_panel_or_else_a_plate(tmp_path):
    (poster,) = design_poster(BUSY, WORDS, theme="#000080", logo=logo("navy"))
    assert contrast(poster.report["panel"]["colour"][1:], "000080") > 10
    assert (by_id(poster)["text1"]["colour"], by_id(poster)["logo1"]["fill"]) == ("#000080", None)
    theme = brand(tmp_path, '[poster]\nbackground = "#000080"')
    (poster,) = design_poster(BUSY, WORDS, theme=theme, logo=logo("navy"))
    assert (poster.report["panel"]["colour"], by_id(poster)["logo1"]["fill"]) == ("#000080", "#ffffff")


def test_a_logo_saved_on_white_loses_its_box():
    on_white = Image.new("RGB", (300, 200), "white")
    on_white.paste("navy", (100, 50, 200, 70))
    on_white.paste("navy", (100, 50, 120, 150))
    (poster,) = design_poster(BUSY, WORDS, logo=as_file(on_white, "JPEG", quality=95))
    (box,) = boxes(poster, "logo")
    assert box.width == pytest.approx(box.height, rel=0.15)
    assert (
        "#" + bytes(poster.image.getpixel((box.right - 4, box.bottom - 4))).hex()
        == poster.report["panel"]["colour"]
    )


def test_the_sizes_of_one_call_share_their_colours_and_treatment():
    picture = Image.new("RGB", (600, 600), (205, 222, 235))
    picture.paste(Image.effect_noise((600, 330), 90), (0, 270))
    picture.paste(Image.effect_noise((600, 12), 90), (0, 0))
    sizes = ["400x400", "leaderboard", "mobile-banner", "skyscraper"]
    posters = design_poster(as_file(picture), WORDS, sizes=sizes, logo=wide_logo())
    assert design_poster(as_file(picture), WORDS, sizes=sizes[:1])[0].report["treatment"] == "dark"
    assert {each.report["treatment"] for each in posters} == {"panel"}
    assert len({tuple(text["colour"] for text in elements(each, "text")) for each in posters}) == 1
    for poster in posters:
        assert_in_order_and_apart(poster)


@pytest.mark.parametrize("picture", [photo(), BUSY], ids=["calm", "busy"])
def test_a_story_keeps_clear_of_the_apps_controls(picture):
    (poster,) = design_poster(picture, WORDS, sizes=["story"], logo=logo(), **OFFER)
    assert all(0.14 * 1920 <= box.top < box.bottom <= 0.8 * 1920 for box in boxes(poster, "text", "logo"))


@pytest.mark.parametrize(("advice", "change"), [("presence", 1), ("framing", -1), ("margins", None)])
def test_advice_says_whether_the_text_gets_more_room_or_less(advice, change):
    branding, picture = Branding(None, None, None), load_photo(BUSY, [])
    brief = Brief(Canvas((480, 360)), branding.slots(WORDS, None, None, None), branding.scheme(picture))
    composer, ranker = Composer(Designer(picture, brief), "panel"), poster_ranker(brief)
    first = next(composer.propose())
    low = [criterion for criterion in ranker.criteria if criterion.name == advice]
    revised = list(composer.revise(Feedback([ranker.rank(first)], low)))
    changes = [composer.recipes[each].depth - composer.recipes[first].depth for each in revised]
    assert changes == pytest.approx([0.05 * change] if change else [])
