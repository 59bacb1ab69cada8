"""Turns a program's name for a column, such as `mrr_usd`, into a heading for people."""

from __future__ import annotations

import re

_SNAKE = re.compile(r"[^\W\d_][^\W_]*(?:_+[^\W_]+)+")
_SYMBOL = re.compile(r"(?!n_)(?:\w|\w\w(?=_\d))_[^\W_]+")
_CAMEL = re.compile(r"(?!Mac)[A-Za-z][a-z]{2,}(?:[A-Z][a-z]{2,}|I[Dd])+")
_PLAIN_WORD = re.compile(r"[a-z]{2,}")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_CURRENCIES = "USD EUR GBP JPY CHF CAD AUD CNY INR".split()
# These keep their capitals.
_SPELLINGS = {
    each.lower(): each
    for each in (
        *_CURRENCIES,
        *"""ID UUID GUID URL IP API SKU VAT GST MRR ARR ARPU LTV CAC CTR CPC CPM ROI ROAS KPI NPS CSAT SLA
        EBIT EBITDA COGS GDP GMV FTE YTD MTD QTD YoY MoM QoQ FY Q1 Q2 Q3 Q4 UTC ISO UK EU USA BMI DOB CO2 SD
        FX pH""".split(),
    )
}
_SPELLINGS |= {
    "qty": "quantity",
    "amt": "amount",
    "avg": "average",
    "pct": "%",
    "ts": "time",
    "nbr": "number",
}
# At the end of a name these are its unit, which goes in brackets.
_UNITS = {each.lower(): each for each in (*_CURRENCIES, *"kg mg km cm mm ms kWh MWh MB GB cents".split())}
_NO_UNIT_AFTER = frozenset({"per", "in", "to", "of"})


def is_an_identifier(text: str) -> bool:
    """A symbol with a subscript, such as `T_max` or `x_1`, is none."""
    return bool((_SNAKE.fullmatch(text) and not _SYMBOL.fullmatch(text)) or _CAMEL.fullmatch(text))


def in_words(name: str) -> str:
    """Rewords an identifier or a lone word in lower case, and returns any other text as it is."""
    if not (is_an_identifier(name) or _PLAIN_WORD.fullmatch(name)):
        return name
    words = (_HUMP.sub("_", name).lower() if name.isupper() or _CAMEL.fullmatch(name) else name).split("_")
    words = [word for word in words if word]
    has_a_unit = len(words) > 1 and words[-1].lower() in _UNITS and words[-2].lower() not in _NO_UNIT_AFTER
    unit = f" ({_UNITS[words.pop().lower()]})" if has_a_unit else ""
    words = [_SPELLINGS.get(word.lower(), word) for word in words]
    if words and words[0].islower() and len(words[0]) > 1:
        words[0] = words[0].capitalize()
    return " ".join(words) + unit
