from importlib.resources import files

import pytest

from sheetdesigner.core.errors import InputError
from sheetdesigner.poster import design_poster
from sheetdesigner.poster.text.fonts import Typefaces
from sheetdesigner.poster.text.typeset import Text

from .kit import elements, photo

MEDIUM = files("sheetdesigner.poster").joinpath("text/inter/Inter-Medium.otf").read_bytes()


def cjk(words):
    try:
        return Text(words, "headline", Typefaces())
    except InputError:
        pytest.skip("no CJK font is installed")


def test_one_blank_line_is_kept_between_groups():
    (poster,) = design_poster(
        photo(), ["Programme", "\nFriday\nBoats\n \n\nSunday\nMusic\n"], sizes=["600x600"]
    )
    assert elements(poster, "text")[1]["lines"] == ["Friday", "Boats", "", "Sunday", "Music"]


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
    assert in_two(Text(words, "headline", Typefaces())) == lines


@pytest.mark.parametrize(
    "together",
    ["100 km", "20 % off", "7 pm", "€ 25", "25 €", "CHF 40", "1 299", "12 September", "July 14", "3 nights"],
)
def test_a_number_stays_with_its_unit_at_any_width(together):
    text = Text(f"Really {together} altogether", "headline", Typefaces())
    settings = [setting for width in range(30, 160, 5) if (setting := text.wrapped(10, width))]
    assert max(len(setting.lines) for setting in settings) >= 2
    assert all(any(together.removesuffix(" off") in line for line in each.lines) for each in settings)


def test_the_users_own_breaks_stay():
    assert Text("A\nmuch longer line", "headline", Typefaces()).wrapped(10, 1000).lines == (
        "A",
        "much longer line",
    )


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
