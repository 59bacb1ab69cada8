"""File formats and caps, and the page in a real browser."""

import io
import re
import shutil
from base64 import b64decode

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from PIL import Image, ImageFilter

from sheetdesigner.poster import design_poster
from sheetdesigner.poster.canvas import FORMATS

from .kit import WORDS, logo, photo

BUSY = photo(noise=25)


@pytest.fixture(scope="module")
def page():
    if not (path := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-lcd-text"]
        yield playwright.chromium.launch(executable_path=path, args=flags).new_page()


@pytest.fixture(scope="module")
def every_size():
    return dict(zip(FORMATS, design_poster(BUSY, WORDS[:2], sizes=list(FORMATS)), strict=True))


def opened(page, poster):
    page.set_viewport_size(dict(zip(("width", "height"), poster.report["canvas"], strict=True)))
    page.set_content(poster.html())
    page.evaluate("document.fonts.ready")
    return page


def paper(pdf):
    """The width and height of each page, in points."""
    boxes = re.findall(rb"/MediaBox \[ ?0 0 ([\d.]+) ([\d.]+)", pdf)
    return [(float(width), float(height)) for width, height in boxes]


def variable_font():
    """Each letter is a bar, which grows wider with the weight."""
    pen = TTGlyphPen(None)
    pen.moveTo((50, 0))
    for point in ((50, 700), (200, 700), (200, 0)):
        pen.lineTo(point)
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "bar"])
    builder.setupCharacterMap(dict.fromkeys(range(65, 123), "bar"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "bar": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (500, 0), "bar": (300, 50)})
    builder.setupHorizontalHeader(ascent=900, descent=-200)
    builder.setupNameTable({"familyName": "Bars", "styleName": "Thin"})
    builder.setupOS2(sTypoAscender=900, sTypoDescender=-200, usWinAscent=900, usWinDescent=200)
    builder.setupPost()
    builder.setupFvar([("wght", 100, 100, 900, "Weight")], [])
    wider = [(0, 0), (0, 0), (400, 0), (400, 0), (0, 0), (400, 0), (0, 0), (0, 0)]
    builder.setupGvar({"bar": [TupleVariation({"wght": (0, 1, 1)}, wider)]})
    builder.save(stream := io.BytesIO())
    return stream.getvalue()


def test_a4_is_written_at_300_dpi(every_size):
    assert paper(every_size["a4"].encode("pdf")) == [pytest.approx((595.3, 841.9), abs=0.2)]
    assert Image.open(io.BytesIO(every_size["a4"].encode("jpg"))).info["dpi"] == (300, 300)
    assert every_size["link"].encode("pdf") == every_size["link"].encode("pdf")


@pytest.mark.parametrize("file_format", ["png", "jpg", "webp", "pdf", "html"])
def test_a_cap_is_kept(every_size, file_format):
    poster = every_size["half-page"]
    cap = 0.8 * len(poster.encode(file_format))
    assert cap / 4 < len(poster.encode(file_format, cap / 1000)) <= cap


def test_the_page_embeds_only_the_glyphs_that_it_needs():
    html = design_poster(BUSY, ["Łódź"])[0].html()
    (font,) = re.findall(r"font/woff;base64,([^)]+)", html)
    characters = set(map(chr, TTFont(io.BytesIO(b64decode(font))).getBestCmap()))
    assert set("Łódź0123456789") <= characters
    assert len(characters) < 120


def test_the_page_prints_on_one_sheet_at_every_named_size(page, every_size):
    for name, poster in every_size.items():
        points = (595.3, 841.9) if name == "a4" else tuple(0.75 * side for side in FORMATS[name])
        assert paper(opened(page, poster).pdf(prefer_css_page_size=True)) == [pytest.approx(points, abs=1.5)]


@pytest.mark.parametrize(
    "options",
    [
        {"texts": WORDS, "price": "€19", "button": "Book now", "small_print": "Terms.", "logo": logo()},
        {"texts": ["Variable", "Weights"], "font": variable_font()},
    ],
    ids=["every role", "a variable font"],
)
def test_the_page_looks_like_the_picture(page, options):
    (poster,) = design_poster(BUSY, sizes=["600x600"], **options)
    shot = Image.open(io.BytesIO(opened(page, poster).screenshot())).convert("RGB")
    ours, theirs = (np.asarray(each.filter(ImageFilter.BoxBlur(3)), int) for each in (poster.image, shot))
    assert abs(ours - theirs).max() < 90  # a glyph that is out of place differs by about 200


def test_edited_text_wraps_and_pushes_the_next_down(page, every_size):
    headline, details = opened(page, every_size["square"]).locator(".text").all()
    before = headline.bounding_box()
    headline.fill("A headline that is a good deal longer than it was")
    after = headline.bounding_box()
    assert after["height"] > 1.9 * before["height"]
    assert headline.evaluate("text => text.scrollWidth <= text.clientWidth")
    assert details.bounding_box()["y"] >= after["y"] + after["height"] - 1
