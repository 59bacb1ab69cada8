"""Applies a sheet's conditional formats to the cells that are drawn."""

from __future__ import annotations

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.colours import mix
from ..xlsx.areas import as_list
from ..xlsx.cells.values import Kind
from ..xlsx.concealment import could_hide
from ..xlsx.sheet import Sheet
from ..xlsx.styles.model import Look, Style
from ..xlsx.styles.rules import Rule, Threshold
from ..xlsx.workbook import Workbook
from .cells import Bar, Icon, Place, ShownCell, ShownCells
from .formulas import CannotCalculateError, RuleCalculator
from .window import Window

MOST_TESTS = 200_000  # of one rule on one cell, for a whole picture

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "equal": operator.eq,
    "notEqual": operator.ne,
    "greaterThan": operator.gt,
    "greaterThanOrEqual": operator.ge,
    "lessThan": operator.lt,
    "lessThanOrEqual": operator.le,
}
_TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {
    "containsText": operator.contains,
    "notContainsText": lambda text, part: part not in text,
    "beginsWith": str.startswith,
    "endsWith": str.endswith,
    "containsBlanks": lambda text, _: not text.strip(),
    "notContainsBlanks": lambda text, _: bool(text.strip()),
}
_RED, _AMBER, _GREEN, _GREY = "D65532", "EAB03C", "4E9A6B", "808080"
_ICON_COLOURS = {
    3: (_RED, _AMBER, _GREEN),
    4: (_RED, _AMBER, _AMBER, _GREEN),
    5: (_RED, *[_AMBER] * 3, _GREEN),
}
# The signs of each icon set, from the lowest value up. Any other set is drawn as coloured dots.
_ICON_SIGNS = {
    "3Arrows": "↓→↑",
    "4Arrows": "↓↘↗↑",
    "5Arrows": "↓↘→↗↑",
    "3Triangles": "▼▬▲",
    "3Symbols": "✖!✔",
    "3Flags": "⚑⚑⚑",
    "3Stars": "☆★★",
    "5Quarters": "○◔◑◕●",
}


class SheetRules:
    def __init__(self, book: Workbook, sheet: Sheet) -> None:
        self._book, self._sheet = book, sheet
        self._tests = [_RuleTest(rule, sheet) for rule in sorted(sheet.rules, key=_priority)]

    def apply(self, window: Window, cells: ShownCells) -> list[int]:
        """Changes the cells' formats, and returns the numbers of the rules that could not be worked out.

        A value that such a rule could hide is left out.
        """
        calculator, budget = RuleCalculator(self._book, self._sheet), MOST_TESTS
        skipped: dict[int, Rule] = {}
        looks: dict[Place, list[Look]] = defaultdict(list)
        stopped: set[Place] = set()
        for number, test in enumerate(self._tests):
            places = (place for area in (test.areas if budget > 0 else []) for place in window.cells(area))
            own = {place: cells[place] for place in places if place not in stopped}
            budget -= len(own)
            try:
                if budget <= 0:
                    raise CannotCalculateError
                found = test.looks(own, calculator) if own else {}
            except CannotCalculateError:
                skipped[number] = test.rule
                continue
            for place, look in found.items():
                looks[place].append(look)
            if test.rule.condition.is_on("stopIfTrue"):
                stopped.update(found)
        for place, own_looks in looks.items():
            for look in reversed(own_looks):  # the first rule has the last word
                cells[place].style = _restyled(cells[place].style, look)
        if skipped:
            _leave_out_what_could_be_hidden(list(skipped.values()), self._sheet, self._book.styles, cells)
        return list(skipped)


def _leave_out_what_could_be_hidden(
    rules: Sequence[Rule], sheet: Sheet, styles: Sequence[Style], cells: ShownCells
) -> None:
    shown = [(cell.merge[:2] if cell.merge else place, cell) for place, cell in cells.items() if cell.filled]
    rows, columns = np.array([place for place, _ in shown], np.int64).reshape(-1, 2).T
    found = sheet.cells.find(rows, columns)
    hidden = np.any([could_hide(rule, sheet, styles, found) for rule in rules], axis=0)
    for (_, cell), is_hidden in zip(shown, hidden.tolist(), strict=True):
        cell.hides_value |= is_hidden


@lru_cache(maxsize=1024)
def _restyled(style: Style, look: Look) -> Style:
    return style.with_look(look)


def _priority(rule: Rule) -> float:
    return _number(rule.condition.settings.get("priority", "0")) or 0


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _compared_value(cell: ShownCell) -> object:
    if cell.kind == Kind.EMPTY:
        return "" if cell.filled else None
    return cell.value == "TRUE" if cell.kind == Kind.CONSTANT else cell.value


def _sort_key(value: object, other: object) -> tuple[int, Any]:
    """Excel puts every text after every number and ignores case. An empty cell is like the other side."""
    if value is None:
        value = "" if isinstance(other, str) else 0
    if isinstance(value, bool):
        return 2, value
    return (1, value.lower()) if isinstance(value, str) else (0, value)


class _RuleTest:
    """A rule, with what it has found out about all of its cells, which each page needs again."""

    def __init__(self, rule: Rule, sheet: Sheet) -> None:
        self.rule, self._condition, self._cells = rule, rule.condition, sheet.cells
        self.areas = as_list(rule.areas)

    def looks(self, cells: ShownCells, calculator: RuleCalculator) -> dict[Place, Look]:
        """Returns the look of each cell that meets the rule. Bars and icons are put on the cells at once."""
        self._calculator = calculator
        if self.rule.kind not in ("colorScale", "dataBar", "iconSet"):
            return {
                place: self.rule.look for place, holds in zip(cells, self._test(cells), strict=True) if holds
            }
        numbers = {place: float(cell.value) for place, cell in cells.items() if cell.kind == Kind.NUMBER}
        if not numbers or len(self._condition.thresholds) < 2 or not len(self._numbers):
            return {}
        points = [self._threshold(each, next(iter(numbers))) for each in self._condition.thresholds]
        if self.rule.kind == "colorScale":
            return {place: Look(fill=self._scale_colour(value, points)) for place, value in numbers.items()}
        for place, value in numbers.items():
            cell = cells[place]
            cell.hides_value |= not self._condition.is_on("showValue", usually=True)
            if self.rule.kind == "iconSet":
                cell.icon = cell.icon or self._icon(value, points)
            else:
                cell.bar = cell.bar or self._bar(value, points[0], points[-1])
        return {}

    @cached_property
    def _members(self) -> Ints:
        """Lists all the cells that the rule covers, drawn or not."""
        return np.concatenate([self._cells.within(area) for area in self.areas])

    @cached_property
    def _numbers(self) -> Floats:
        numbers = self._cells.numbers(self._members[self._cells.kind[self._members] == Kind.NUMBER])
        return np.sort(numbers[np.isfinite(numbers)])

    def _test(self, cells: ShownCells) -> Sequence[bool]:
        kind, settings, formulas = self.rule.kind, self._condition.settings, self._condition.formulas
        shown = list(cells.values())
        if kind == "cellIs" and formulas:
            sides = zip(*(self._results(each, list(cells)) for each in formulas[:2]), strict=True)
            return [self._compares(cell, own) for cell, own in zip(shown, sides, strict=True)]
        if kind in _TEXT_TESTS and ("text" in settings or kind.endswith("Blanks")):
            texts = (cell.value if isinstance(cell.value, str) else f"{cell.value:.15g}" for cell in shown)
            return [_TEXT_TESTS[kind](text.lower(), settings.get("text", "").lower()) for text in texts]
        if kind in ("duplicateValues", "uniqueValues"):
            return self._repeats(shown, wanted=kind == "duplicateValues")
        if kind in ("top10", "aboveAverage"):
            stands_out = self._top_or_average_test() if len(self._numbers) else lambda _: False
            return [cell.kind == Kind.NUMBER and stands_out(float(cell.value)) for cell in shown]
        if not formulas:
            raise CannotCalculateError
        return [
            isinstance(each, int | float) and bool(each) for each in self._results(formulas[0], list(cells))
        ]

    def _results(self, formula: str, places: Sequence[Place]) -> Sequence[object]:
        if (number := _number(formula)) is not None:
            return [number] * len(places)
        if formula.count('"') == 2 and formula[0] == formula[-1] == '"':
            return [formula[1:-1]] * len(places)
        return self._calculator.results(formula, tuple(self.rule.areas[0, :2].tolist()), places)

    def _compares(self, cell: ShownCell, sides: Sequence[object]) -> bool:
        is_error = cell.kind == Kind.CONSTANT and cell.value not in ("TRUE", "FALSE")
        if cell.unknown or is_error or None in sides:
            return False
        value = _compared_value(cell)
        own, limits = _sort_key(value, sides[0]), sorted(_sort_key(each, value) for each in sides)
        name = self._condition.settings.get("operator", "equal")
        if name in _COMPARISONS:
            return _COMPARISONS[name](own, _sort_key(sides[0], value))
        return (limits[0] <= own <= limits[-1]) == (name == "between")

    @cached_property
    def _counts(self) -> Counter[float | str]:
        texts = self._cells.texts(self._members[self._cells.kind[self._members] == Kind.TEXT])
        return Counter([*self._numbers.tolist(), *map(str.lower, texts)])

    def _repeats(self, shown: Sequence[ShownCell], wanted: bool) -> list[bool]:
        counts = self._counts
        keys = (cell.value.lower() if isinstance(cell.value, str) else cell.value for cell in shown)
        return [counts[key] > 0 and (counts[key] > 1) == wanted for key in keys]

    def _top_or_average_test(self) -> Callable[[float], bool]:
        condition, numbers = self._condition, self._numbers
        if self.rule.kind == "aboveAverage":
            sign = 1 if condition.is_on("aboveAverage", usually=True) else -1
            deviations = _number(condition.settings.get("stdDev", "")) or 0
            limit = sign * numbers.mean() + deviations * numbers.std()
            test = operator.ge if condition.is_on("equalAverage") else operator.gt
            return lambda value: bool(test(sign * value, limit))
        rank = _number(condition.settings.get("rank", "")) or 10
        count = int(
            np.clip(len(numbers) * rank / 100 if condition.is_on("percent") else rank, 1, len(numbers))
        )
        if condition.is_on("bottom"):
            return lambda value: bool(value <= numbers[count - 1])
        return lambda value: bool(value >= numbers[-count])

    def _threshold(self, threshold: Threshold, place: Place) -> float:
        least, most = self._numbers[[0, -1]].tolist()
        ends = {"min": least, "max": most, "autoMin": min(least, 0), "autoMax": max(most, 0)}
        if threshold.kind in ends:
            return float(ends[threshold.kind])
        if not isinstance(value := self._results(threshold.value, [place])[0], int | float):
            raise CannotCalculateError
        if threshold.kind == "percentile":
            return float(np.percentile(self._numbers, min(max(value, 0), 100)))
        return float(least + (most - least) * value / 100 if threshold.kind == "percent" else value)

    def _scale_colour(self, value: float, points: Sequence[float]) -> str | None:
        colours = self._condition.colours
        if len(colours) != len(points):
            return None
        position = float(np.interp(value, points, range(len(points))))
        step = min(int(position), len(points) - 2)
        return mix(colours[step], colours[step + 1], position - step)

    def _bar(self, value: float, least: float, most: float) -> Bar | None:
        """Bars start at zero, and a negative one runs to the left in red."""
        least = min(least, 0)
        if not self._condition.colours or most <= least:
            return None
        zero, end = (min(max((each - least) / (max(most, 0) - least), 0), 1) for each in (0, value))
        return Bar(min(zero, end), max(zero, end), self._condition.colours[0] if value >= 0 else "FF0000")

    def _icon(self, value: float, points: Sequence[float]) -> Icon | None:
        name, count = self._condition.settings.get("iconSet", "3TrafficLights1"), len(points)
        if count not in _ICON_COLOURS:
            return None
        step = sum(value >= point for point in points[1:])
        step = count - 1 - step if self._condition.is_on("reverse") else step
        signs = next((signs for start, signs in _ICON_SIGNS.items() if name.startswith(start)), "")
        is_grey = name.endswith(("Gray", "Quarters", "Rating"))
        return Icon(signs.ljust(count, "●")[step], _GREY if is_grey else _ICON_COLOURS[count][step])
