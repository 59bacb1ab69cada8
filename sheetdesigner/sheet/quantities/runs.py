"""Parts each series into runs: the figures that are made and formatted alike, and so hold one quantity."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from ...core.arrays import Ints, Mask, distinct, numbered, ranked
from ...text.format_parts import FormatParts, parts_of
from ...xlsx.address import Area
from ...xlsx.areas import bounding_ranges, cells_as_areas, meeting
from ...xlsx.references.lookup import Formula
from ...xlsx.references.patterns import Patterns
from ..content import Content
from ..model import SheetModel
from .digits import Digits
from .exporters import chosen_formats
from .frames import Frame, states_a_scale
from .labels import Label
from .series import Series, series_of

_MOST_RUNS = 20_000  # On a sheet with more, the rarest formulas of each series are not followed.
_LARGEST_SEARCHED = 2000  # A range with more rows is matched against the boxes around the runs.
_MIXER = 0x2545F4914F6CDD1D  # A large odd number, which spreads a small one over 64 bits.
_STRAY_YEARS = 1950, 2060
# A short value among so many long ones, and with so many digits, is a pasted result too.
_PASTED_BY_COMPANY = (0.1, 8), (0.5, 5)


@dataclass(eq=False, slots=True)
class Run:
    series: Series
    figures: Ints  # These are places among the sheet's digits.
    code: str | None  # It is the number format that the author chose.
    formulas: list[Formula]  # These are those of its first, middle and last cells.
    is_calculated: bool
    is_known: bool  # Some of its values are.
    is_whole: bool
    pasted: int  # This many of its values were pasted from results.
    lowest: float
    highest: float
    typical: float  # It is the geometric mean of the sizes other than 0.

    @property
    def count(self) -> int:
        return len(self.figures)

    @property
    def largest(self) -> float:
        return max(self.highest, -self.lowest)

    @property
    def label(self) -> Label:
        return self.series.label

    @property
    def frame(self) -> Frame:
        return self.series.frame

    @property
    def column(self) -> int:
        return int(self.frame.digits.column[self.figures[0]])

    @property
    def leads(self) -> bool:
        return self.series.along == "column" and self.column == self.frame.block.area.left

    @property
    def is_a_label(self) -> bool:
        return self.column < self.frame.first_figure_column

    @property
    def format(self) -> FormatParts | None:
        return parts_of(self.code) if self.code else None


class SheetFigures:
    """One sheet's figures, by series and then by run."""

    def __init__(self, content: Content, structure: SheetModel, patterns: Patterns) -> None:
        self.content, self.structure, self._patterns = content, structure, patterns
        self.digits = digits = Digits(content.sheet.cells)
        self._codes, self._code = chosen_formats(content, digits)
        singled_out = cache(partial(patterns.singled_out, content.sheet.name))
        blocks = (block for block in structure.blocks if block.form != "blank") if len(digits) else ()
        is_scaled = cache(partial(states_a_scale, content, structure))
        self.frames = [Frame(content, digits, block, singled_out, is_scaled) for block in blocks]
        self.series = [series for frame in self.frames for series in series_of(frame)]
        self.series_of = np.full(len(digits) + 1, -1, np.int32)  # The last entry stands for no figure.
        for number, series in enumerate(self.series):
            self.series_of[series.figures] = number
            _spread_pasted(digits, series.figures)
        self.runs: list[Run] = []
        self.run_of = np.full(len(digits) + 1, -1, np.int32)
        self.runs_in = cache(self._find_runs_in)

    def find_runs(self, sheets: Mapping[int, SheetFigures]) -> None:
        """`sheets` are those that formulas may read, by their numbers. All must know their series."""
        if not (placed := np.flatnonzero(self.series_of[:-1] >= 0)).size:
            return
        digits = self.digits
        calculated = np.flatnonzero(digits.calculated)
        entries = np.full(len(digits), -1, np.int32)
        entries[calculated] = self.content.formulas.entries_at(
            self.content.sheet.name, digits.row[calculated], digits.column[calculated]
        )
        variant = self._variants(entries, sheets)[placed]
        base = self.series_of[placed] * np.int64(2 * len(self._codes)) + self._code[placed] * 2
        base += digits.calculated[placed]
        run = ranked(base + variant * _MIXER)[1]
        is_followed = _commonest(run, self.series_of[placed])
        if not is_followed.all():
            run = ranked(base + variant * is_followed * _MIXER)[1]
            entries[placed[~is_followed]] = -1
        # Runs are numbered in reading order, so that no result depends on how their patterns sort.
        firsts = np.empty(int(run.max()) + 1, np.int64)
        firsts[run[::-1]] = placed[::-1]
        self.run_of[placed] = run = firsts.argsort().argsort()[run]
        order = placed[run.astype(np.min_scalar_type(int(run.max()))).argsort(kind="stable")]
        self.runs = self._summed_up(order, np.bincount(run), entries)

    def _variants(self, entries: Ints, sheets: Mapping[int, SheetFigures]) -> Ints:
        """Returns a number for each figure, which differs where those of a series are made differently.

        A formula that is filled over rows of amounts and of margins alike gives both. So in a short table a
        figure also differs by how the rest of its line is made, and by the series that it reads.
        """
        digits, variant = self.digits, self._patterns.of_entries(entries)
        units = numbered([parts_of(code).unit for code in self._codes])[1]
        for frame in (each for each in self.frames if each.is_short and len(each.body) > 1):
            which = frame.body
            if (calculated := which[entries[which] >= 0]).size:
                rows, columns = digits.row[which], digits.column[which]
                across, along = (columns, rows) if frame.by_rows else (rows, columns)
                signatures = np.zeros(int(across.max() - across.min()) + 1, np.int64)
                own = (variant[which] + units[self._code[which]]) * (2 * along + 1)
                np.add.at(signatures, across - across.min(), own)
                variant[which] += signatures[across - across.min()] * 3
                variant[calculated] += self._series_read(entries[calculated], calculated, sheets) * _MIXER
        for series in self.series:
            if len(series.figures) > 1 and series.frame.is_short:
                variant[series.figures[_stray_years(digits, series.figures)]] += 1
        return variant

    def _series_read(self, entries: Ints, which: Ints, sheets: Mapping[int, SheetFigures]) -> Ints:
        numbers, rows, columns = self._patterns.first_reads(
            entries, self.digits.row[which], self.digits.column[which]
        )
        found = np.zeros(len(which), np.int64)
        for number in set(numbers.tolist()) & sheets.keys():
            own, sheet = numbers == number, sheets[number]
            found[own] = sheet.series_of[sheet.digits.find(rows[own], columns[own])]
        return found

    def _summed_up(self, order: Ints, counts: Ints, entries: Ints) -> list[Run]:
        digits, starts = self.digits, np.cumsum(counts) - counts
        values, firsts = digits.value[order], order[starts]
        is_nonzero = values != 0
        magnitudes = np.log10(np.abs(values), out=np.zeros(len(values)), where=is_nonzero)
        nonzero = np.add.reduceat(is_nonzero, starts, dtype=np.int32)
        facts = (
            digits.calculated[firsts],
            np.logical_or.reduceat(digits.known[order], starts),
            np.maximum.reduceat(digits.places[order], starts) == 0,
            np.add.reduceat(digits.pasted[order], starts, dtype=np.int32),
            np.minimum.reduceat(values, starts),
            np.maximum.reduceat(values, starts),
            10 ** (np.add.reduceat(magnitudes, starts) / np.maximum(nonzero, 1)) * (nonzero > 0),
        )
        samples = order[np.stack([starts, starts + counts // 2, starts + counts - 1], 1)]
        cells = np.stack([entries[samples], digits.row[samples], digits.column[samples]], 2).tolist()
        of_entry = self.content.formulas.of_entry
        return [
            Run(
                self.series[series],
                order[start : start + count],
                self._codes[code] if code else None,
                [of_entry(*cell) for cell in dict.fromkeys(map(tuple, sampled)) if cell[0] >= 0],
                *own,
            )
            for series, start, count, code, sampled, *own in zip(
                *(each.tolist() for each in (self.series_of[firsts], starts, counts, self._code[firsts])),
                cells,
                *(each.tolist() for each in facts),
                strict=True,
            )
        ]

    def _find_runs_in(self, area: Area) -> Sequence[int]:
        """Lists the runs that have a figure in the area."""
        if area.size == 1:
            run = int(self.run_of[self.digits.find_one(area.top, area.left)])
            return [run] if run >= 0 else []
        if area.rows > _LARGEST_SEARCHED:
            return np.flatnonzero(meeting(self._boxes, area)).tolist()
        return sorted(set(self.run_of[self.digits.within(area)].tolist()) - {-1})

    @cached_property
    def _boxes(self) -> Ints:
        placed = np.flatnonzero(self.run_of[:-1] >= 0)
        cells = cells_as_areas(self.digits.row[placed], self.digits.column[placed])
        return bounding_ranges(cells, self.run_of[placed])[0]


def _spread_pasted(digits: Digits, which: Ints) -> None:
    if share := np.count_nonzero(digits.pasted[which]) / len(which):
        for least_share, least_digits in _PASTED_BY_COMPANY:
            if share >= least_share:
                digits.pasted[
                    which[(digits.significant[which] >= least_digits) & (digits.places[which] > 2)]
                ] = True


def _stray_years(digits: Digits, which: Ints) -> Mask:
    """A number such as 2019 among much smaller ones dates the others."""
    values = digits.value[which]
    if not _STRAY_YEARS[0] <= values.max() <= _STRAY_YEARS[1]:
        return np.zeros(len(which), bool)
    years: Mask = (values >= _STRAY_YEARS[0]) & (digits.places[which] == 0) & ~digits.calculated[which]
    return years & bool(np.abs(values[~years]).max(initial=0) < _STRAY_YEARS[0] / 10)


def _commonest(run: Ints, series: Ints) -> Mask:
    """Returns the figures of the runs that are worth following: all, unless there are too many."""
    counts = np.bincount(run)
    if len(counts) <= _MOST_RUNS:
        return np.ones(len(run), bool)
    owner = np.zeros(len(counts), np.int32)
    owner[run] = series
    order = np.lexsort((-counts, owner))
    rank = np.arange(len(order)) - owner[order].searchsorted(owner[order])
    is_kept = np.zeros(len(counts), bool)
    is_kept[order] = rank < max(_MOST_RUNS // 4 // len(distinct(series)), 2)
    followed: Mask = is_kept[run]
    return followed
