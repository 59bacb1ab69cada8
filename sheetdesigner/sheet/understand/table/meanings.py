"""What the numbers of one column, or of one row, stand for."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ....core.arrays import Floats, median
from ...model import EVIDENT, LIKELY, PLAUSIBLE, Meaning
from .. import words
from ..quantities import Evidence

_LARGEST_RATE = 1.5  # a typed fraction beyond this is seldom meant as a percentage
_LARGEST_CALCULATED_RATE = 20
_UNIT_IN_BRACKETS = re.compile(r"[(\[（]\s*(?:in )?[%％]\s*[)\]）]|\b(?:in|en) %")
_STATED_RATE = re.compile(r"(?<![a-z\d.,])\d{1,3}(?:[.,]\d+)?\s?%")  # but not "2025 %" or "Q1 %"
_SAMPLED_KEYS = 200
LONG_CODE = 1_000_000  # Few amounts are this large, typed, whole and not round.
_SHORTEST_SERIAL = 5  # digits
_DATE_RANGES = (7_000, 60_000), (19_000_101, 21_001_231)  # serial numbers of 1919 to 2064, and digits


@dataclass
class Series:
    """A column or a row of numbers, with all that is known about it."""

    label: str
    values: Floats
    context: str = ""  # the headings above its own, or the section that it is in
    typed_share: float = 1.0
    percent_share: float = 0.0  # of its cells that the author formatted so
    date_share: float = 0.0
    formatted_share: float = 0.0
    evidence: Sequence[Evidence] = ()  # from a few of its formulas
    is_a_column: bool = False
    leads_table: bool = False  # it is the first column
    stands_alone: bool = False  # it is a column with no total, and with no large figures beside it
    beside_scaled: bool = False  # another series of its table is typed in percent
    # Each gives the share of its cells that formulas use in that way.
    used_as_rate: Callable[[], float] = field(default=lambda: 0.0)
    used_as_scaled: Callable[[], float] = field(default=lambda: 0.0)

    @cached_property
    def sizes(self) -> Floats:
        """The values without their signs, and without zeros."""
        sizes: Floats = np.abs(self.values[self.values != 0])
        return sizes

    @cached_property
    def typical(self) -> float:
        return median(self.sizes[:: len(self.sizes) // 1000 + 1])

    @cached_property
    def whole(self) -> bool:
        return bool((self.values == np.rint(self.values)).all())

    def mostly_within(self, limit: float) -> bool:
        return not len(self.sizes) or float((self.sizes <= limit).mean()) >= 0.8

    def formulas_say(self, evidence: Evidence) -> bool:
        return sum(each == evidence for each in self.evidence) * 2 >= len(self.evidence) > 0


def meaning_of(series: Series) -> tuple[Meaning, float]:
    """The first rule that applies decides, and gives its confidence."""
    if series.date_share > 0.5 or _is_an_unformatted_date(series):
        return "date", EVIDENT
    if series.percent_share > 0.5 * series.formatted_share:
        return "percent", EVIDENT
    if _is_already_scaled(series):
        return "scaled percent", LIKELY
    if confidence := _percent_confidence(series):
        return "percent", confidence
    if _are_years(series):
        return "year", EVIDENT
    if confidence := _code_confidence(series):
        return "code", confidence
    if series.typical >= 100 or words.AMOUNT.occur_in(series.label):
        return "amount", LIKELY
    could_be_a_rate = not series.whole and series.mostly_within(1)
    return "number", PLAUSIBLE if could_be_a_rate else LIKELY


def is_a_count(series: Series) -> bool:
    """A row of days or people stays whole among rows of money."""
    label = series.label
    is_named = words.COUNTED.begin(label) or words.COUNTED.end(label) or words.COUNT_OF.occur_in(label)
    is_per_period = re.search(r"/|\bper\b|\ba (?:year|month|week)", label.lower())
    return series.whole and is_named and not (is_per_period or words.PERIOD.occur_in(label))


def names_a_rate(heading: str) -> bool:
    return "%" in heading or words.PERCENT.occur_in(heading) or words.RATE.end(heading)


def _says_percent(label: str) -> bool:
    """A rate within a label, as in "VAT at 20%", does not say what the figures are."""
    return "%" in _STATED_RATE.sub("", words.normalised(label)) or words.PERCENT.occur_in(label)


def _is_already_scaled(series: Series) -> bool:
    if series.formulas_say(Evidence.SCALED):
        return True
    if (
        not _says_percent(series.label)
        or series.formulas_say(Evidence.PERCENT)
        or series.formulas_say(Evidence.QUOTIENT)
    ):
        return False
    return (
        not series.mostly_within(_LARGEST_RATE)
        or series.used_as_scaled() > 0.5
        or _is_typed_in_percent(series)
    )


def _is_typed_in_percent(series: Series) -> bool:
    """Under "Inflation (%)", or beside another column that is so, 0.4 and 0.9 are already in percent."""
    if series.typed_share <= 0.5:
        return False
    in_tenths = (
        bool((np.abs(series.values * 10 - np.rint(series.values * 10)) < 1e-9).all()) and not series.whole
    )
    has_unit = bool(_UNIT_IN_BRACKETS.search(series.label))
    return series.beside_scaled or (has_unit and (in_tenths or series.sizes.max(initial=0) > 1))


def _percent_confidence(series: Series) -> float:
    """How sure it is that the values are fractions to be shown as percentages; 0 without evidence."""
    if series.formatted_share > 0.5 or not series.mostly_within(_LARGEST_CALCULATED_RATE):
        return 0
    if _says_percent(series.label):
        are_whole_percents = series.whole and series.typed_share > 0.5 and series.sizes.max(initial=0) > 1
        return 0 if are_whole_percents else EVIDENT
    if _is_a_measurement(series.label):
        return 0
    if series.formulas_say(Evidence.PERCENT):
        return 0 if _is_a_multiple(series) else EVIDENT
    if not _are_fractions(series):
        return 0
    if series.used_as_rate() >= 0.5:
        return EVIDENT
    if _names_a_plain_ratio(series.label):
        return 0
    if words.RATE.occur_in(series.label) and series.typical < 1:
        return LIKELY
    is_under_rates = (
        series.typical < 1 and _names_rates(series.context) and not words.MONEY.occur_in(series.label)
    )
    return PLAUSIBLE if is_under_rates or _are_shares_of_one(series) or _is_a_part_of_a_whole(series) else 0


def _is_a_measurement(label: str) -> bool:
    """It gives a unit in brackets, as "Acceleration (m/s^2)" does. "(m/m)" is month on month."""
    units = re.findall(r"[(\[]([^)\]]+)", label)
    return any(words.MEASURE.make_up(unit) and not unit.isdigit() and unit.lower() != "m/m" for unit in units)


def _names_rates(context: str) -> bool:
    is_rate = words.RATE.end(context) or words.PROPORTION.occur_in(context) or words.RATES.occur_in(context)
    return _says_percent(context) or (is_rate and not _names_a_plain_ratio(context))


def _is_a_multiple(series: Series) -> bool:
    """Like quantities also make ratios that are read as plain numbers, such as a current ratio of 1.8."""
    if words.RATE.end(series.label) or words.CHANGE.occur_in(series.label):
        return False
    if words.PLAIN_RATIO.occur_in(series.label):
        return series.typical > 0.5
    return words.RATIO.occur_in(series.label) and series.typical >= 1


def _are_fractions(series: Series) -> bool:
    """They are small and not just ones and zeros, and no formula divides them by 100."""
    varied = series.formulas_say(Evidence.QUOTIENT) or (len(series.sizes) > 0 and not series.whole)
    return varied and series.mostly_within(_LARGEST_RATE) and series.used_as_scaled() <= 0.5


def _names_a_plain_ratio(label: str) -> bool:
    """An exchange rate is no percentage, while growth per share is one."""
    return words.PLAIN_RATIO.occur_in(label) and not words.PROPORTION.occur_in(label)


def _are_shares_of_one(series: Series) -> bool:
    """They add up to 1, or to 2 with their total."""
    total, has_total = float(series.values.sum()), series.values[-1] == 1
    return len(series.sizes) > 2 and bool(series.values.min() >= 0) and abs(total - 1 - has_total) < 1e-4


def _is_a_part_of_a_whole(series: Series) -> bool:
    """A quotient that never passes 1 is a share, unless it is named as an amount or an average."""
    if not series.formulas_say(Evidence.QUOTIENT) or not len(series.sizes):
        return False
    is_named_otherwise = any(
        each.occur_in(series.label) for each in (words.MONEY, words.STATISTIC, words.RATIO)
    )
    return words.CHANGE.occur_in(series.label) or (
        series.sizes.max() <= 1 and len(series.sizes) > 2 and not is_named_otherwise
    )


def _is_an_unformatted_date(series: Series) -> bool:
    """It is named a date, and holds serial numbers or digits run together, as in 20261224."""
    label = series.label
    if not len(series.sizes) or not words.DATE.occur_in(label):
        return False
    in_range = any(first < series.sizes.min() <= series.sizes.max() < last for first, last in _DATE_RANGES)
    return (
        in_range
        and (words.DATE.end(label) or not words.AMOUNT.occur_in(label))
        and "to date" not in label.lower()
    )


def _are_years(series: Series) -> bool:
    if not (series.whole and len(series.sizes)) or series.values.min() < 0:
        return False
    first, last = series.sizes.min(), series.sizes.max()
    if (
        words.YEAR.occur_in(series.label)
        and first >= 1000
        and last <= 2200
        and not words.AMOUNT.occur_in(series.label)
    ):
        return True
    are_round = bool((series.sizes % 50 == 0).all())
    return bool(first >= 1900 and last <= 2100) and not are_round and not words.MONEY.end(series.label)


def _code_confidence(series: Series) -> float:
    label = series.label
    if not len(series.sizes) or series.values.min() < 0 or words.COUNT_OF.occur_in(label):
        return 0
    if not series.whole:  # Accounts and clauses are numbered with a point too, as in 2205.01.
        is_named = words.CODE.end(label) and not words.COUNT.make_up(label)
        is_short = bool((np.round(series.values, 3) == series.values).all())
        return LIKELY if is_named and is_short and series.typed_share == 1 else 0
    named = words.CODE.end(label) or label.rstrip(" .").endswith("#") or _names_a_numbered_thing(label)
    is_a_count = words.COUNT.make_up(label) and not (series.leads_table or _look_like_codes(series))
    if named and not (is_a_count or words.AMOUNT.end(label)):
        return EVIDENT
    if is_a_count or words.AMOUNT.occur_in(label):
        return 0
    if words.CODE.occur_in(label) and series.typical >= 1000:
        return LIKELY
    return PLAUSIBLE if _look_like_codes(series) else 0


def _names_a_numbered_thing(label: str) -> bool:
    """One word may say which kind it is, as in "Home district". "Average order" is an amount."""
    is_a_measure = any(each.occur_in(label) for each in (words.AMOUNT, words.STATISTIC, words.PLAIN_RATIO))
    is_a_kind = len(words.normalised(label).split()) == 2 and words.NUMBERED_THING.end(label)
    return words.NUMBERED_THING.make_up(label) or (is_a_kind and not is_a_measure)


def _look_like_codes(series: Series) -> bool:
    """Codes are typed, long and not round. Amounts are so too, so they must also behave like keys."""
    smallest, largest = series.sizes.min(), series.sizes.max()
    digits = len(f"{smallest:.0f}")
    if digits >= _SHORTEST_SERIAL and _count_up_evenly(series):
        return True
    if series.typed_share < 0.5 or digits < 4:
        return False
    if (series.sizes % (100_000 if series.leads_table else 100) == 0).all():
        return False
    is_long = series.is_a_column and series.typical >= LONG_CODE and not series.formatted_share
    is_unexplained = not series.label and (series.stands_alone or is_long)
    if series.leads_table or is_unexplained or _repeat_as_keys_do(series):
        return True
    are_close = 0 < largest - smallest < max(largest * 0.002, len(series.sizes) * 2)
    are_several = len(series.sizes) > 2 and (are_close or series.stands_alone)
    return digits == len(f"{largest:.0f}") and bool(digits >= 10 or are_several)


def _count_up_evenly(series: Series) -> bool:
    """Serial numbers rise in small equal steps, whether they were typed or filled down."""
    steps = np.diff(series.sizes[:_SAMPLED_KEYS])
    return len(steps) > 2 and 0 < steps[0] < series.sizes[0] / 1000 and bool((steps == steps[0]).mean() > 0.8)


def _repeat_as_keys_do(series: Series) -> bool:
    """Long amounts seldom come twice unless they are round. With no heading, one repeat is enough."""
    sample = series.sizes[:_SAMPLED_KEYS]
    repeats = len(sample) - len(set(sample.tolist()))
    if not series.label:
        return repeats > 0 and sample.min() >= 100_000
    return sample.min() >= 10_000 and repeats > max(len(sample) / 4, 2) and (sample % 10 == 0).mean() < 0.5
