"""Decides where a line may end, and where it ends best."""

from __future__ import annotations

import re

_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff"
_NEVER_FIRST = "、。，．・：；？！ー々）」』】〉》〕ぁぃぅぇぉっゃゅょァィゥェォッャュョ”’…,.:;!?)%»"
_NEVER_LAST = "（「『【〈《〔“‘(«"
_AFTER_SPACE = rf"(?<![{_NEVER_LAST}] )(?<= )(?![!?:;»%·•|–—/-](?:\s|$))"  # but not before a lone mark
_AFTER_HYPHEN = r"(?<=[^\W\d]{2}[-–—])(?=[^\W\d]{2})"
_BY_IDEOGRAPH = rf"(?<![{_NEVER_LAST}\s])(?:(?<=[{_IDEOGRAPHS}])|(?=[{_IDEOGRAPHS}]))(?![{_NEVER_FIRST}\s])"
_BREAK = re.compile(rf"(?<=\n)|{_AFTER_SPACE}|{_AFTER_HYPHEN}|{_BY_IDEOGRAPH}")
_PAUSE = re.compile(r"[,.:;!?·•|–—、。，：！？・]\s*$")

_MONTHS = "january february march april may june july august september october november december".split()
_MONTHS += [month[:3] for month in _MONTHS]
_LONG_UNITS = """hours minutes seconds weeks months years nights miles metres meters litres liters grams kilos
    inches pounds ounces euros dollars cents percent degrees pieces million billion o'clock""".split()
_SHORT_UNIT = 4  # a word of up to this many letters after a number is taken for its unit: km, pm, days, Uhr
_NOT_UNITS = "to and or for at in on of the from with by a an is are".split()
_NUMBER = re.compile(r"(?!(?:19|20)\d\d $)\W*\d(?:[\d.,:–-]*\d)?(?: ?[%+])? ?")  # but a year has no unit
_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₽]|(?:USD|EUR|GBP|CHF|JPY|AUD|CAD|Rs|kr|No)\.?")


def unbreakable_pieces(words: str) -> list[str]:
    """Splits a text at each place where a line may end. A piece keeps the space that follows it."""
    pieces: list[str] = []
    last = ""
    for piece in filter(None, _BREAK.split(words)):
        pieces.append(pieces.pop() + piece if last and _belong_together(last, piece) else piece)
        last = piece
    return pieces


def break_price(piece: str) -> float:
    """A line is best ended by punctuation, and worst by a number or a short word that leads on."""
    if _PAUSE.search(piece):
        return 0.8
    return 1.25 if len(piece.strip()) <= 2 or piece.strip().isdigit() else 1.05


def _belong_together(first: str, second: str) -> bool:
    """A number stays with its unit, its currency, its month and the rest of its digits."""
    if first.endswith("\n"):
        return False
    if _NUMBER.fullmatch(first):
        word = second.rstrip(" \n,.;:!?)·•|").lower()
        is_short_unit = len(word) <= _SHORT_UNIT and word not in _NOT_UNITS
        return is_short_unit or word in _MONTHS or word in _LONG_UNITS
    is_day = bool(re.match(r"\d\d?\b", second)) and first.lower().rstrip(". ") in _MONTHS
    return is_day or (second[0].isdigit() and bool(_CURRENCY.fullmatch(first.strip())))
