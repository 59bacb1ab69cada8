import io
import re
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from sheetdesigner.core.colours import contrast, made_readable, mix, style_from_colour
from sheetdesigner.core.errors import InputError, UsageError
from sheetdesigner.core.house_style import THEMES
from sheetdesigner.themes import load_theme, named_theme, theme_from_bytes

colours = st.binary(min_size=3, max_size=3).map(lambda levels: levels.hex().upper())


def toml(text):
    return theme_from_bytes(text.encode(), "brand.toml")


def workbook(fill):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        fill(book, book.add_worksheet())
    return theme_from_bytes(stream.getvalue(), "like.xlsx")


def test_contrast_and_mixing_give_the_known_values():
    assert contrast("000000", "FFFFFF") == pytest.approx(21)
    assert contrast("767676", "FFFFFF") == pytest.approx(4.54, abs=0.01)
    assert mix("000000", "FF8000", 0.5) == "804000"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(colours, colours)
def test_all_text_of_a_derived_style_is_readable(colour, ground):
    style = style_from_colour(colour)
    assert contrast(style.header_text, style.header_fill) >= 4.5
    for ink in (style.accent, style.muted):
        assert min(contrast(ink, style.tint), contrast(ink, "FFFFFF")) >= 4.5
    assert 1 < contrast(style.tint, "FFFFFF") < 1.2
    assert len(set(style.palette)) == len(style.palette) >= 7
    assert contrast(made_readable(colour, ground), ground) >= 4.5


@pytest.mark.parametrize("spelling", ["#C8102E", "c8102e", " #c8102E "])
def test_a_colour_fills_the_header_and_leads_the_palette(spelling):
    style = load_theme(spelling)
    assert (style.header_fill, style.header_text, style.palette[0]) == ("C8102E", "FFFFFF", "C8102E")


def test_a_pale_colour_stays_itself_under_dark_text():
    style = load_theme("#FFD100")
    assert (style.header_fill, style.header_text) == ("FFD100", "1F1F1F")


def test_names_are_known_and_a_wrong_one_lists_the_choices():
    assert (load_theme("Forest"), load_theme("none")) == (THEMES["forest"], None)
    with pytest.raises(UsageError, match=r"navy.*\.toml"):
        load_theme("#C8102")


def test_the_manuals_file_is_read_as_notepad_saves_it(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/house-styles.md").read_text("utf-8")
    text = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1] + 'logo = "logo.png"\n'
    (path := tmp_path / "Brand.TOML").write_text(text, "utf-8-sig", newline="\r\n")
    style = load_theme(path)
    assert (style.brand, style.header_fill, style.header_text) == ("C8102E", "003B5C", "FFFFFF")
    assert (style.font, style.negatives, style.paper) == ("Arial", "parentheses", "a4")
    assert style.palette[:2] == ("C8102E", "003B5C")
    assert (style.poster.button, style.poster.logo) == ("FFD100", str(tmp_path / "logo.png"))


def test_what_a_client_sends_never_names_a_file(tmp_path):
    assert toml('[poster]\nlogo = "logo.png"').poster.logo is None
    (path := tmp_path / "brand.toml").write_text("")
    with pytest.raises(UsageError):
        named_theme(str(path))


def test_a_base_theme_and_american_spelling():
    style = toml('base = "forest"\n[colors]\nheader-fill = "#FFE699"')
    assert (style.accent, style.header_text) == (THEMES["forest"].accent, "1F1F1F")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('colour = "red"', "`colour` has 'red'"),
        ("colour = #C8102E\nfont = 'Arial'", "colour = #C8102E"),
        ("font = 'Arial'\ncolour =", "'colour ='"),
        ('pallete = ["#000"]', "`pallete` is not a key; did you mean `palette`"),
        ('palette = "#000"', "`palette` must be a list"),
        ('palette = ["#000", "#FFF"]', "`palette` has #FFFFFF, which would not show"),
        ('[colours]\nheader = "#000"', "did you mean `header_fill` or `header_text`"),
        ('[poster]\nlogo = "C:\\Users\\logo.png"', "/ in place of each backslash"),
        ('font = "Arial"\nfont = "Arial"', "only once"),
        ('accent = "#000"', r"`accent` is not a key; put it under \[colours\]"),
        ('[colours]\npaper = "a4"', "`colours.paper` is not a key; put it above"),
        ('negatives = "brackets"', "`negatives` cannot be 'brackets'"),
        ('paper = "a9"', "`paper` cannot"),
        ("font = 11", "`font` must be"),
        ('font = "Brand.ttf"', r"`font` .*\[poster\]"),
        ("poster = 1", "`poster` must be a section"),
        ('base = "navy"\ncolour = "#000"', "`base` and `colour`"),
        ('[colours]\nheader_fill = "#FF0"\nheader_text = "#FFF"', "`colours.header_text` makes text hard"),
        ('[poster]\nbackground = "#111"\ntext = "#000"', "`poster.text` makes text hard"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(text, message):
    with pytest.raises(InputError, match=f"the theme brand.toml: .*{message}"):
        toml(text)


def test_a_missing_file_is_named():
    with pytest.raises(InputError, match=r"the theme gone\.xlsx: cannot be read"):
        load_theme("gone.xlsx")


def test_a_workbook_lends_the_colours_and_font_that_it_uses():
    def fill(book, sheet):
        def look(**more):
            return book.add_format({"font_name": "Georgia", **more})

        sheet.write("A1", "Sales", look(font_size=18, font_color="#7A1F3D"))
        sheet.write_row("A3", ["Item", "Q1", "Q2"], look(bg_color="#004B49", font_color="#FFF2CC"))
        for row in range(3, 9):
            ground = {"bg_color": "#E0F0EF"} if row % 2 else {}
            sheet.write_row(row, 0, ["x", 1, -2], look(num_format="#,##0_);(#,##0)", **ground))
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=Sheet1!B4:B9", "fill": {"color": "#D97706"}})
        chart.add_series({"values": "=Sheet1!C4:C9"})
        sheet.insert_chart("E3", chart)

    style = workbook(fill)
    assert (style.header_fill, style.header_text, style.accent) == ("004B49", "FFF2CC", "7A1F3D")
    assert (style.font, style.negatives) == ("Georgia", "parentheses")
    assert style.palette[:2] == ("D97706", "C0504D")


def test_an_excel_tables_style_counts_as_its_header():
    style = workbook(lambda _, sheet: sheet.add_table("A1:B3", {"style": "Table Style Medium 3"}))
    assert style.header_fill == "C0504D"
