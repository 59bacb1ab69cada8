import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from sheetdesigner.core.errors import InputError, UsageError
from sheetdesigner.core.geometry import Box
from sheetdesigner.poster import design_poster

from .kit import (
    WORDS,
    as_file,
    assert_in_order_and_apart,
    assert_sound,
    boxes,
    drawn,
    elements,
    is_red,
    logo,
    on_canvas,
    photo,
)


def luminance(pixels):
    shares = np.asarray(pixels) / 255
    linear = np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92)
    return linear @ [0.2126, 0.7152, 0.0722]


def contrast(colour, pixels):
    ratio = (luminance(pixels) + 0.05) / (luminance(colour) + 0.05)
    return np.maximum(ratio, 1 / ratio).min()


@pytest.mark.parametrize("subject", [(300, 120, 440, 320), (30, 30, 190, 230), (170, 130, 310, 250)])
def test_text_is_prominent_and_keeps_off_the_subject(subject):
    picture = drawn(subject=subject)
    (poster,) = design_poster(as_file(picture), WORDS)
    assert sum(box.area for box in boxes(poster, "text")) >= 0.12 * 480 * 360
    assert not any(is_red(poster.without_text().crop(box)).any() for box in boxes(poster, "text"))
    headline, *details = (each["font_size"] for each in elements(poster, "text"))
    assert headline >= 1.5 * max(details)
    assert all(Box(16, 16, 464, 344).shared_area(box) == box.area for box in boxes(poster, "text"))


def test_text_on_the_photo_keeps_its_distance_from_the_subject():
    (poster,) = design_poster(photo(subject=(225, 40, 450, 340)), WORDS)
    red = is_red(poster.without_text())
    for left, top, right, bottom in (box.grown(12) for box in boxes(poster, "text")):
        assert not red[top:bottom, left:right].any()


def test_a_middle_tone_gets_a_thin_fade_and_no_card():
    (poster,) = design_poster(photo(ground=(120, 124, 128)), WORDS)
    (fade,) = elements(poster, "underlay")
    assert (fade["style"], fade["opacity"] <= 0.3) == ("fade", True)


def test_a_plain_photo_is_continued_so_that_its_subject_stays_whole():
    (poster,) = design_poster(photo(size=(400, 400), subject=(50, 50, 350, 350)), WORDS, sizes=["600x300"])
    red = is_red(poster.without_text())
    assert poster.report["picture"]["crop"][2] > 1.5
    assert red.any(0).sum() == pytest.approx(red.any(1).sum(), rel=0.03)
    assert {poster.without_text().getpixel((x, 150)) for x in (0, 599)} == {(205, 222, 235)}


@settings(max_examples=14, derandomize=True, deadline=None, database=None)
@given(
    size=st.sampled_from([(728, 90), (300, 250), (160, 600), (400, 400), (600, 314), (333, 517)]),
    ground=st.tuples(*[st.integers(0, 255)] * 3),
    noise=st.sampled_from([0, 25, 70, 200]),
    texts=st.lists(
        st.sampled_from([*WORDS, "Sale", "ỄÅ jig, déjà vu", "5", "Two\nlines"]), min_size=1, max_size=3
    ),
    mark=st.sampled_from([None, "navy", "white"]),
    extras=st.sampled_from(
        [{}, {"price": "€ 19", "old_price": "€ 25", "button": "Go"}, {"small_print": "Terms apply."}]
    ),
    theme=st.sampled_from([None, "#FFD100", "#777777", "paper"]),
)
def test_any_poster_is_sound_and_legible(size, ground, noise, texts, mark, extras, theme):
    (poster,) = design_poster(
        photo(ground=ground, noise=noise),
        texts,
        sizes=[size],
        logo=mark and logo(mark),
        theme=theme,
        **extras,
    )
    assert poster.image.size == size
    assert_in_order_and_apart(poster)
    assert [each["text"] for each in elements(poster, "text")] == [*texts, *extras.values()]
    backdrop = poster.without_text()
    ink = (np.asarray(poster.image) != np.asarray(backdrop)).any(2)
    for text, box in zip(elements(poster, "text"), boxes(poster, "text"), strict=True):
        assert " ".join(text["lines"]).split() == text["text"].split()
        area = np.s_[box.top : box.bottom, box.left : box.right]
        assert contrast(list(bytes.fromhex(text["colour"][1:])), np.asarray(backdrop)[area][ink[area]]) >= 4.5
        ink[area] = False
    assert not ink.any(), "ink outside the reported boxes"


@pytest.mark.parametrize("size", ["728x90", "160x600", "300x250", "square"])
def test_a_crop_keeps_a_subject_that_is_far_from_the_centre(size):
    (poster,) = design_poster(photo(size=(900, 500), subject=(720, 330, 850, 460)), WORDS[:2], sizes=[size])
    red = is_red(poster.without_text())
    width, height = red.any(0).sum(), red.any(1).sum()
    assert width > 20
    assert width / height == pytest.approx(1, abs=0.08)


def test_a_mask_overrules_the_estimate():
    mask = Image.new("L", (480, 360))
    ImageDraw.Draw(mask).rectangle((0, 0, 480, 190), 255)
    (poster,) = design_poster(photo(), WORDS, mask=as_file(mask))
    masked = on_canvas(poster, Box(0, 0, 480, 190), (480, 360))
    assert not any(box.overlaps(masked) for box in boxes(poster, "text"))
    with pytest.raises(InputError, match="not the picture's shape"):
        design_poster(photo(), WORDS, mask=as_file(mask.resize((100, 300))))


@pytest.mark.parametrize("colour", ["white", "black"])
def test_a_logo_keeps_its_shape_and_stands_out(colour):
    (poster,) = design_poster(photo(ground=(250, 250, 250)), WORDS, logo=logo(colour))
    (box,) = boxes(poster, "logo")
    assert box.width / box.height == pytest.approx(2, abs=0.1)
    inside = poster.image.getpixel((box.left + box.width // 2, box.top + 2 * box.height // 3))
    assert inside == Image.new("RGB", (1, 1), colour).getpixel((0, 0))
    assert contrast(inside, poster.image.getpixel((box.left + 1, box.top + box.height // 2))) >= 2


def test_the_same_input_gives_the_same_poster():
    first, second = (design_poster(photo(noise=60), WORDS, logo=logo())[0] for _ in range(2))
    assert (first.report, first.image, first.html()) == (second.report, second.image, second.html())


@pytest.mark.parametrize("text", ["Donaudampfschifffahrtsgesellschaft" * 3, "many words " * 35])
def test_text_that_cannot_fit_is_refused(text):
    with pytest.raises(InputError, match="does not fit on 320x50"):
        design_poster(photo(), [text], sizes=["mobile-banner"])


def test_long_text_is_set_small_before_it_is_refused():
    (poster,) = design_poster(
        photo(), ["Notice", *["Several plain words in a row. " * 5] * 3], sizes=["300x250"]
    )
    assert_sound(poster)
    assert min(each["font_size"] for each in elements(poster, "text")) >= 9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"texts": []}, "1 to 8 texts"),
        ({"texts": [" \n"]}, "empty"),
        ({"sizes": ["big"]}, "not a size"),
        ({"sizes": ["99999x10"]}, "out of range"),
        ({"look": "grand"}, "auto, over, card, panel"),
        ({"variants": 0}, "1 to 8"),
        ({"old_price": "€5"}, "needs a new one"),
        ({"focus": (1, 2, 3)}, "four numbers"),
        ({"focus": (400, 0, 200, 50)}, "480x360"),
        ({"focus": (0, 0, float("nan"), 50)}, "four numbers"),
        ({"examples": "folder"}, "--model"),
        ({"mask": b"", "learned": True}, "not both"),
    ],
)
def test_a_wrong_call_is_named(options, message):
    with pytest.raises(UsageError, match=message):
        design_poster(photo(), **{"texts": WORDS} | options)


@pytest.mark.parametrize("colour", ["white", "navy"])
def test_a_banners_plain_ground_suits_the_logo(colour):
    (poster,) = design_poster(photo(noise=90), WORDS[:2], logo=logo(colour), sizes=["leaderboard"])
    assert poster.report["panel"]["box"][2] > 300
    assert elements(poster, "logo")[0]["fill"] is None
    assert min(box.gap(boxes(poster, "logo")[0]) for box in boxes(poster, "text")) >= 15
