"""Tells the number formats that an exporter writes by habit from those that an author chose."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from ...core.arrays import Floats, Ints, Mask, distinct, groups, median, numbered
from ...text.words import Words
from ...xlsx.styles.model import GENERAL
from ..content import Content
from .digits import Digits

PLAIN_DATE = "yyyy-mm-dd"
_TIMESTAMP = re.compile(r"yyyy\\?-mm\\?-dd\\? h?h:mm:ss", re.IGNORECASE)
_POLARS_WHOLE, _POLARS_FRACTION = "#,##0;[Red]-#,##0", "#,##0.000;[Red]-#,##0.000"
_POLARS_TABLE = re.compile(r"Frame\d+")
_PANDAS_DURATION = "0"
_DURATION = Words("durations? elapsed took time times runtime wait delay lag dauer durée duración 时长 時間")
_SECONDS_A_DAY = 86_400


def chosen_formats(content: Content, digits: Digits) -> tuple[list[str], Ints]:
    """Returns the format codes in use and each figure's place among them, with every habit put right.

    The first code is General, which a figure has if nobody chose its format.
    """
    styles = content.sheet.cells.style[digits.cell]
    used = distinct(styles)
    spelled = [content.styles[style].number_format for style in used.tolist()]
    codes, place = numbered([GENERAL, *(GENERAL if each.lower() == "general" else each for each in spelled)])
    table = np.zeros(int(used.max(initial=0)) + 1, np.int16)
    table[used] = place[1:]
    code = table[styles]

    def having(is_meant: list[bool]) -> Mask:
        having: Mask = np.array(is_meant)[code] if any(is_meant) else np.zeros(len(code), bool)
        return having

    def replace(which: Ints, new: str) -> None:
        codes.append(new)
        code[which] = codes.index(new)

    is_whole, is_fraction = (
        having([each.replace("\\", "") == habit for each in codes])
        for habit in (_POLARS_WHOLE, _POLARS_FRACTION)
    )
    timestamps = having([bool(_TIMESTAMP.fullmatch(each)) for each in codes])
    durations = having([each == _PANDAS_DURATION for each in codes])
    is_an_export = not digits.calculated.any() and (timestamps | durations | (code == 0)).all()
    for which in _polars_tables(content, digits, is_whole, is_fraction):
        code[which] = 0
    for which in _columns(digits, timestamps):
        if digits.known[which].all() and not digits.places[which].any():
            replace(which, PLAIN_DATE)
    for which in _columns(digits, durations) if is_an_export else ():
        if duration := _duration_format(digits.value[which], _text_above(content, digits, which[0])):
            replace(which, duration)
    return codes, code


def _columns(digits: Digits, mask: Mask) -> list[Ints]:
    which = np.flatnonzero(mask)
    return [which[part] for _, part in groups(digits.column[which])]


def _polars_tables(content: Content, digits: Digits, is_whole: Mask, is_fraction: Mask) -> Iterator[Ints]:
    """polars writes an Excel table. People choose its format for whole numbers too, but seldom the other."""
    for table in content.sheet.tables if is_whole.any() or is_fraction.any() else ():
        which = digits.within(table.area)
        if _POLARS_TABLE.fullmatch(table.name) or is_fraction[which].any():
            yield which[is_whole[which] | is_fraction[which]]


def _text_above(content: Content, digits: Digits, figure: int) -> str:
    cells = content.sheet.cells
    above = cells.find(digits.row[figure : figure + 1] - 1, digits.column[figure : figure + 1])
    return "".join(cells.texts(above[above >= 0]))


def _duration_format(days: Floats, heading: str) -> str | None:
    """pandas writes a duration as days, in a format without decimals. Its days are whole milliseconds."""
    seconds = days * _SECONDS_A_DAY
    are_exact = (np.abs(seconds * 1000 - np.rint(seconds * 1000)) < 1e-3).all() and days.min() >= 0
    is_no_decimal = (np.abs(days * 1e6 - np.rint(days * 1e6)) > 1e-3).any()
    if not (are_exact and is_no_decimal and (median(days) < 1 or _DURATION.occur_in(heading))):
        return None
    milliseconds = np.rint(seconds * 1000)
    return "[h]:mm" + (
        ":ss.000" if (milliseconds % 1000).any() else ":ss" if (milliseconds % 60_000).any() else ""
    )
