"""Values are displayed as a spreadsheet displays them."""

import csv
import subprocess

import pytest
from books import make, needs_office

from sheetdesigner.text.numbers import displayed

WEDNESDAY = 46386.9375  # 30 December 2026, 22:30
# LibreOffice shows each of these the same.
CASES = [
    (1234567.891, "General", "1234567.891"),
    (-0.256, "0.0%", "-25.6%"),
    (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
    (0, '_("$"* #,##0_);_("$"* (#,##0);_("$"* "-"_);_(@_)', "$-"),
    (1234567, '#,##0.0,,"m"', "1.2m"),
    (1234567, "0.00E+00", "1.23E+06"),
    (2.75, "# ?/?", "2 3/4"),
    (1234.5, "[$€-407]#,##0", "€1,235"),
    (0.256, "h:mm", "6:08"),
    (1.75, "[h]:mm", "42:00"),
    (WEDNESDAY, "ddd d mmm yy h:mm AM/PM", "Wed 30 Dec 26 10:30 PM"),
    (WEDNESDAY, "dd.mm.yyyy", "30.12.2026"),
    (WEDNESDAY, r"d\.m\.yy hh.mm", "30.12.26 22.30"),
    (WEDNESDAY, '[$-407]d. mmmm "i. J." yyyy;@', "30. Dezember i. J. 2026"),
    (WEDNESDAY, "yyyy.mm.dd hh:mm:ss.00", "2026.12.30 22:30:00.00"),
    (WEDNESDAY, "[$-407]dddd d mmmm", "Mittwoch 30 Dezember"),
    (WEDNESDAY, '[$-C0A]dddd, d "de" mmmm', "miércoles, 30 de diciembre"),
    (WEDNESDAY, "[$-419]d mmmm yyyy", "30 декабря 2026"),
    (WEDNESDAY, '[$-411]ggge"年"m"月"d"日"', "令和8年12月30日"),
    (WEDNESDAY, "[$-411]aaaa", "水曜日"),
    (WEDNESDAY, "[$-404]e/m/d", "115/12/30"),
    (WEDNESDAY, "[$-D07041E]d mmmm yyyy", "๓๐ ธันวาคม ๒๕๖๙"),
    (WEDNESDAY, "[$-1060401]dd/mm/yyyy", "21/07/1448"),
    (WEDNESDAY, '[DBNum1][$-804]yyyy"年"m"月"d"日"', "二〇二六年十二月三十日"),
    (1234567, "[DBNum2][$-804]General", "壹佰贰拾叁万肆仟伍佰陆拾柒"),
    (1250, "[$-4000439]0", "१२५०"),
]


def unspaced(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        *CASES,
        (WEDNESDAY, "[$-de-DE]mmmm", "Dezember"),
        (WEDNESDAY, "[$-41E]bbbb", "2569"),
        (WEDNESDAY, "[$-FFFF]mmmm", "December"),
        (-1, "d mmm", "-1"),
        ("secret", ";;;", ""),
    ],
)
def test_a_value_is_displayed(value, code, text):
    assert unspaced(displayed(value, code)) == unspaced(text)


@needs_office
def test_libreoffice_displays_the_same(tmp_path):
    def write(book, sheet):
        for row, (value, code, _) in enumerate(CASES):
            sheet.write(row, 0, value, book.add_format({"num_format": code}))

    (tmp_path / "formats.xlsx").write_bytes(make(write))
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    as_utf8 = "csv:Text - txt - csv (StarCalc):44,34,76"
    subprocess.run([*command, "--convert-to", as_utf8, "formats.xlsx"], cwd=tmp_path, check=True, timeout=300)
    with (tmp_path / "formats.csv").open(encoding="utf-8") as shown:
        assert [unspaced(text) for (text,) in csv.reader(shown)] == [unspaced(text) for *_, text in CASES]
