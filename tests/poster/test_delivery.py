"""Tests file formats and caps, and the page in a real browser."""

import io
import re
import shutil
import subprocess
from base64 import b64decode
from itertools import combinations

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from PIL import Image, ImageFilter, features
from pypdf import PdfReader

from sheetdesigner.core.geometry import Box
from sheetdesigner.poster import design_poster
from sheetdesigner.poster.canvas import FORMATS

from .kit import WORDS, logo, photo

BUSY = photo(noise=25)
PAPERS = {"a4": (595.3, 841.9), "a3": (841.9, 1190.6), "letter": (612, 792)}  # in points
OFFER = {"price": "€19", "old_price": "€25", "button": "Book now", "small_print": "Terms.", "logo": logo()}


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
    """Returns the width and height of each page, in points."""
    return [(each.mediabox.width, each.mediabox.height) for each in PdfReader(io.BytesIO(pdf)).pages]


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


def assert_alike(poster, picture):
    ours, theirs = (np.asarray(each.filter(ImageFilter.BoxBlur(3)), int) for each in (poster.image, picture))
    assert abs(ours - theirs).max() < 90  # a glyph that is out of place differs by about 200


def printed(pdf):
    if not shutil.which("pdftoppm"):
        pytest.skip("Poppler is not installed")
    drawn = subprocess.run(["pdftoppm", "-r", "96", "-png"], input=pdf, capture_output=True, check=True)
    return Image.open(io.BytesIO(drawn.stdout))


def places(page):
    every = page.locator(".text, .logo").all()
    return {
        each.get_attribute("class").split()[-1]: Box.sized(*each.bounding_box().values()) for each in every
    }


def test_paper_sizes_are_written_at_300_dpi(every_size):
    for name, points in PAPERS.items():
        assert paper(every_size[name].encode("pdf")) == [pytest.approx(points, abs=0.2)]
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
        points = PAPERS.get(name) or tuple(0.75 * side for side in FORMATS[name])
        assert paper(opened(page, poster).pdf(prefer_css_page_size=True)) == [pytest.approx(points, abs=1.5)]


@pytest.fixture(
    scope="module",
    params=[
        {"texts": ["Harbour", "Boats and music"], "look": "panel", **OFFER},
        {"texts": ["Harbour", "Friday\n\nSunday"], "look": "card"},
        {"texts": ["Harbour", "<Boats> & music"], "look": "over", "image": photo(ground=(120, 124, 128))},
        {"texts": ["Variable", "Weights"], "font": variable_font()},
    ],
    ids=["every role", "a card", "a fade", "a variable font"],
)
def varied(request):
    return design_poster(**{"image": BUSY, "sizes": ["600x600"]} | request.param)[0]


def test_the_page_looks_like_the_picture(page, varied):
    assert_alike(varied, Image.open(io.BytesIO(opened(page, varied).screenshot())).convert("RGB"))


def test_the_pdf_has_real_text_and_looks_like_the_picture(varied):
    pdf = varied.encode("pdf")
    words = [word for each in varied.report["elements"] for word in each.get("text", "").split()]
    if "Variable" not in words:  # All letters of that font are one glyph.
        assert "".join(PdfReader(io.BytesIO(pdf)).pages[0].extract_text().split()) == "".join(words)
    assert_alike(varied, printed(pdf))


@pytest.mark.skipif(not features.check("raqm"), reason="Pillow cannot set right-to-left text")
def test_right_to_left_words_keep_their_order_in_the_pdf():
    (poster,) = design_poster(BUSY, ["שלום ABC עולם!"], sizes=["600x600"])
    assert_alike(poster, printed(poster.encode("pdf")))


def test_the_page_stores_only_the_users_line_breaks(page):
    texts = ["A headline that is too long for one line", "Friday\nSunday"]
    (poster,) = design_poster(BUSY, texts, sizes=["400x400"])
    assert len(poster.report["elements"][-2]["lines"]) > 1
    assert opened(page, poster).locator(".text").all_text_contents() == texts


@pytest.mark.parametrize("look", ["over", "card", "panel"])
@pytest.mark.parametrize("size", ["600x600", "900x470", "leaderboard"])
def test_edited_words_move_the_others_and_stay_on_the_poster(page, look, size):
    (poster,) = design_poster(BUSY, WORDS[:2], sizes=[size], look=look, **OFFER)
    before = places(opened(page, poster))
    page.locator(".price").fill("from €1,299.00")
    page.locator(".headline").fill("A headline that is a good deal longer than it was")
    after = places(page)
    assert after["button"] != before["button"]
    assert not any(one.overlaps(other, by=2) for one, other in combinations(after.values(), 2))
    backings = [Box.sized(*each.bounding_box().values()) for each in page.locator(".backing").all()]
    for room in (Box(0, 0, *poster.report["canvas"]), *backings):
        assert all(room.shared_area(box) == pytest.approx(box.area) for box in after.values())
    assert page.locator(".text").evaluate_all("all => all.every(t => t.scrollWidth <= t.clientWidth + 1)")


def test_a_longer_headline_wraps_before_it_shrinks(page, every_size):
    headline = opened(page, every_size["square"]).locator(".headline")
    lines = "text => Math.round(text.offsetHeight / parseFloat(getComputedStyle(text).lineHeight))"
    before = headline.evaluate(lines)
    headline.fill("A headline that is a good deal longer than it was")
    assert headline.evaluate(lines) > before
