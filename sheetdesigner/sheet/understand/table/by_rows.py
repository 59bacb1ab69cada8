"""What the numbers of a row mean, where the rows are the measures or a value has its own label."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ....core.arrays import Ints, groups
from ....text.numbers import is_general
from ....xlsx.address import Area
from ...content import Row, Sort, Value
from ...model import LIKELY, OWN_MEANINGS, Meaning
from .. import words
from .inside import Inside
from .meanings import LONG_CODE, is_a_count, meaning_of, names_a_rate
from .rows import READ_WHOLE, label_of

_MOST_MEASURES = 20  # rows; more of them, with no section or total, are records of different sizes
_LIKE_SPREAD = 0.2  # powers of ten, within which two spreads are the same


def rows_are_measures(inside: Inside) -> bool:
    """Each row is then a quantity of its own, as in a statement, and the columns are periods."""
    if not inside.label_columns or inside.body.rows > READ_WHOLE or not any(map(label_of, inside.rows[:5])):
        return False
    figures = [offset for offset in inside.by_column if offset >= inside.label_columns]
    if not inside.header:
        by_row, by_column = _spreads(inside)
        return len(figures) < 2 or by_row <= by_column + _LIKE_SPREAD
    periods = sum(words.PERIOD.occur_in(" ".join(inside.headings[offset])) for offset in figures)
    if any(row.has_periods for row in inside.header) or periods * 2 > len(figures) > 1:
        return True
    if len(figures) == 1:
        return _mixes_quantities(inside, figures[0])
    if len(inside.rows) > _MOST_MEASURES and not inside.special_rows:
        return False
    by_row, by_column = _spreads(inside)
    return len(inside.numbers) > 5 and by_row * 2 + _LIKE_SPREAD < by_column


def _mixes_quantities(inside: Inside, offset: int) -> bool:
    """Under a heading such as "Value" stand amounts, rates and counts alike."""
    sizes = np.abs(inside.content.sheet.cells.numbers(inside.by_column[offset]))
    if names_a_rate(inside.headings[offset][-1]):
        return False
    labels = [label_of(row) for row in inside.rows]
    named = any(each.end(label) for label in labels for each in (words.YEAR, words.CODE, words.RATE))
    has_fractions = bool(((sizes > 0) & (sizes < 1)).any())
    return (named or (has_fractions and any(map(names_a_rate, labels)))) and len(set(labels)) == len(labels)


def _spreads(inside: Inside) -> tuple[float, float]:
    """How far the figures of a row, and those of a column, typically lie apart, in powers of ten."""
    cells = inside.content.sheet.cells
    which = inside.numbers[cells.column[inside.numbers] >= inside.area.left + inside.label_columns]
    which = which[cells.numbers(which) != 0]
    magnitudes = np.log10(np.abs(cells.numbers(which)))

    def spread(lines: Ints) -> float:
        lines = lines - lines.min(initial=0)
        means = np.bincount(lines, magnitudes) / np.maximum(np.bincount(lines), 1)
        return float(np.abs(magnitudes - means[lines]).mean()) if len(lines) else 0.0

    return spread(cells.row[which]), spread(cells.column[which])


def row_meanings(inside: Inside, by_rows: bool) -> dict[int, Meaning]:
    """Where the columns are the measures, only a row of percentages or counts has its own meaning."""
    if not inside.label_columns or inside.body.rows > READ_WHOLE:
        return {}
    cells, labels = inside.content.sheet.cells, {row.number: label_of(row) for row in inside.rows}
    rated = [each for each in inside.by_column if by_rows and names_a_rate(inside.headings[each][-1])]
    offsets = cells.column[inside.numbers] - inside.area.left
    which = inside.numbers[(offsets >= inside.label_columns) & ~np.isin(offsets, np.array(rated, int))]
    sections = [
        inside.area.top + each.offset for each in inside.special_rows if each.role in ("section", "header")
    ]
    counts = {row.number - inside.area.top for row in inside.rows if not by_rows and _is_a_count(inside, row)}
    found: dict[int, Meaning] = {}
    for offset, part in groups(cells.row[which] - inside.area.top):
        number = inside.area.top + offset
        if offset in counts:
            found[offset] = "count"
        if not by_rows and not _could_be_rates(inside, which[part], labels.get(number, "")):
            continue
        section = next((labels.get(row, "") for row in reversed(sections) if row < number), None)
        context = f"{inside.caption} {inside.headings[0][-1]}".strip() if section is None else section
        series = inside.series(which[part], labels.get(number, ""), context)
        meaning, _ = meaning_of(series)
        if by_rows and meaning in ("amount", "number") and is_a_count(series):
            found[offset] = "count"
        elif by_rows or meaning == "percent":
            found[offset] = meaning
    return found


def _is_a_count(inside: Inside, row: Row) -> bool:
    """Among statistics "N" is a count, and in a plain list it is a letter.

    A row of years or units is one too where the author gave other rows a format, and this one none.
    """
    label = label_of(row)
    if words.COUNT.make_up(label):
        is_the_only = sum(label_of(each) == label for each in inside.rows) == 1  # "no" may answer a question
        return is_the_only and (len(label) > 1 or len(label_of(inside.rows[0])) > 2)
    return words.COUNTED.end(label) and not _is_formatted(row) and any(map(_is_formatted, inside.rows))


def _could_be_rates(inside: Inside, which: Ints, label: str) -> bool:
    """In a list, a record that is named like a rate is still a record."""
    cells = inside.content.sheet.cells
    is_small = np.abs(cells.numbers(which)).max() < 10
    return bool(
        is_small and (cells.has_formula[which].all() or names_a_rate(label)) and len(inside.special_rows)
    )


def cell_meanings(inside: Inside) -> Iterator[tuple[tuple[int, int], Meaning]]:
    """A form has several labels in a row, each with its value, as in `Code: | 1234 | Rate: | 0.2`."""
    cells = inside.content.sheet.cells
    for row in inside.rows:
        for label, value in pairwise(row.values):
            is_own_label = label.text.endswith((":", "：")) or (not inside.header and len(label.text) > 2)
            leads = label is row.first and label.column == inside.area.left
            is_row_label = leads and (not inside.header or len(row.figures) == len(row.values) - 1 > 2)
            if _is_a_labelled_code(label, value) and len(row.figures) == 1:
                yield (row.number - inside.area.top, value.column - inside.area.left), "code"
            elif value.number is not None and label.sort is Sort.WORD and is_own_label and not is_row_label:
                which = cells.within(Area.cell(row.number, value.column))
                meaning, confidence = meaning_of(inside.series(which, label.text, ""))
                if meaning in OWN_MEANINGS and confidence >= LIKELY and meaning != "date":
                    yield (row.number - inside.area.top, value.column - inside.area.left), meaning


def _is_a_labelled_code(label: Value, value: Value) -> bool:
    """Under any heading, a long number beside "Phone" or "SSN" is one. A short one may be the phone bill."""
    number = 0 if value.calculated else value.number or 0
    return number >= LONG_CODE and number % 100 != 0 and number % 1 == 0 and words.CODE.end(label.text)


def _is_formatted(row: Row) -> bool:
    return any(not is_general(value.style.number_format) for value in row.figures if not value.text)
