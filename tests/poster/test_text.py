from importlib.resources import files

import pytest

from sheetdesigner.core.errors import InputError
from sheetdesigner.poster import design_poster
from sheetdesigner.poster.typeset import Text

from .kit import elements, photo

MEDIUM = files("sheetdesigner.poster").joinpath("inter/Inter-Medium.otf").read_bytes()


def cjk(words):
    try:
        return Text(words, True, None)
    except InputError:
        pytest.skip("no CJK font is installed")


def in_two(text):
    return text.wrapped(10, 10 * text.length - 1).lines


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        ("Everything must leave before Sunday", ("Everything must", "leave before Sunday")),
        ("Eat well, stay very late", ("Eat well,", "stay very late")),
        ("In stores from 1 September", ("In stores from", "1 September")),
        ("Extraordinaire ! Viens", ("Extraordinaire !", "Viens")),
        ("Only 100\u00a0km away", ("Only", "100\u00a0km away")),
    ],
)
def test_lines_are_balanced_and_break_with_the_sense(words, lines):
    assert in_two(Text(words, True, None)) == lines


def test_the_users_own_breaks_stay():
    assert Text("A\nmuch longer line", True, None).wrapped(10, 1000).lines == ("A", "much longer line")


def test_ideographs_break_anywhere_but_before_closing_marks():
    text = cjk("東京の夏、「花火」と音楽。Tokyo2030へようこそ")
    for width in range(60, 200, 10):
        lines = text.wrapped(10, width).lines
        assert "".join(lines) == text.words
        assert not any(line[0] in "、。」" or line[-1] == "「" for line in lines)
        assert any("Tokyo2030" in line for line in lines)


def test_each_text_gets_a_font_that_has_its_script():
    cjk("夏日音乐节 서울")
    (poster,) = design_poster(photo(), ["夏日音乐节", "Cafe\u0301 Łódź Ελλάδα Москва"])
    chinese, european = elements(poster, "text")
    assert not chinese["font"].startswith("Inter")
    assert (european["font"], european["text"]) == ("Inter Medium", "Café Łódź Ελλάδα Москва")


def test_a_chosen_font_sets_all_text():
    (poster,) = design_poster(photo(), ["Head", "Line"], font=MEDIUM)
    assert {each["font"] for each in elements(poster, "text")} == {"Inter Medium"}


@pytest.mark.parametrize(
    ("words", "font", "message"),
    [
        ("Tea 茶", MEDIUM, r"Inter.* no glyph for '茶' \(U\+8336 CJK"),
        ("Old \U00013000", None, r"U\+13000 EGYPTIAN"),
        ("Tea", b"not a font", "the font is damaged"),
        ("a " * 300, None, "limit of 400"),
    ],
    ids=["chosen font", "any font", "damaged font", "too long"],
)
def test_text_that_cannot_be_set_is_named(words, font, message):
    with pytest.raises(InputError, match=message):
        design_poster(photo(), [words], font=font)
