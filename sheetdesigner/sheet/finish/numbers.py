"""The pass that gives numbers in General a format, from the meaning of their column or row."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...core.arrays import Ints, groups
from ...core.house_style import Negatives
from ...text.numbers import is_date, is_general
from ...xlsx.address import Area
from ...xlsx.cells.contents import Kind
from ...xlsx.styles.model import Look
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..model import Component, Meaning
from ..understand import words
from ..understand.quantities import Quantities, shows_percent
from .canvas import as_restyles
from .chosen_formats import chosen_formats
from .decimals import MOST_DECIMALS, Figures, decimals_to_show, format_code

COLUMN = Wording("numbers", "formatted 1 column", "formatted {count} columns", "numbers have no format")
ROW = Wording("numbers", "formatted 1 row", "formatted {count} rows", "numbers have no format")
CHOSEN = Wording(
    "chosen-format",
    "applied your format to {cells}",
    "applied your formats to {count} ranges",
    "the chosen format is missing",
)
UNSAFE = Wording(
    "kept-formats", "left numbers unformatted, as formats affect this workbook's results", "", None
)

_EXPORTED_DATE = re.compile(r"yyyy\\?-mm\\?-dd\\? h?h:mm:ss", re.IGNORECASE)
_PLAIN_DATE = "yyyy-mm-dd"
_OUR_OWN = re.compile(r"(#,##)?0(\.0+)?%?(_\);.*|;\[Red\]-.*)?|0\.00E\+00")
_SCALES = re.compile(r"[0#],+(?![0#,])")
_LONGEST_IN_GENERAL = 1e7  # General may show a longer code with an exponent
_EXACT = 1e15  # from which a number has lost digits, so that none is worth showing in full
_LARGEST_TYPED_PERCENT = 10  # among typed fractions, a larger value is something else
_OWN_MEANINGS = ("date", "year", "code", "percent", "scaled percent")


@dataclass
class _Line:
    """The numbers of one column or row of a table, as places among the sheet's cells."""

    cells: Ints
    meaning: Meaning
    wording: Wording
    label: str = ""
    unit: int = -1  # lines of one table that have the same one share their decimals
    figures: Figures = field(init=False)


def format_numbers(job: Job, draft: Draft) -> None:
    formats = _Formats(job)
    chosen = list(chosen_formats(job))
    if not (job.settings.theme or chosen):
        return
    if job.content.formulas.formats_affect_results:
        draft.note(UNSAFE)
        return
    claims = []
    for block in job.structure.blocks if job.settings.theme else ():
        if block.table and block.body.rows > 0:
            lines = list(_lines(job, block))
            formats.infer(lines, block)
            claims += [(line.wording, line.cells) for line in lines]
    for _, area, code in chosen:
        which = job.sheet.cells.within(area)
        formats.choose(which, code)
        claims = [(wording, np.setdiff1d(cells, which)) for wording, cells in claims] + [(CHOSEN, which)]
    cells = job.sheet.cells
    for wording, which in claims:
        if len(which := which[formats.planned[which] > 0]):
            draft.note(
                wording,
                Area(
                    int(cells.row[which[0]]),
                    int(cells.column[which].min()),
                    int(cells.row[which[-1]]),
                    int(cells.column[which].max()),
                ),
            )
    draft.plan.restyles += as_restyles(cells, formats.planned, formats.looks())


def _lines(job: Job, block: Component) -> Iterator[_Line]:
    """A cell follows its column if that has a meaning of its own, such as dates; else its row, if that has one."""
    assert block.table
    cells, table, area = job.sheet.cells, block.table, block.area
    which = cells.within(block.body)
    which = which[(cells.kind[which] == Kind.NUMBER) | cells.unknown[which]]
    if repeated := [area.top + each.offset for each in table.special_rows if each.role == "header"]:
        which = which[~np.isin(cells.row[which], repeated)]
    if table.row_meanings:
        follows_column = np.array([each.meaning in _OWN_MEANINGS for each in table.columns])
        follows_column[: table.label_columns] = True
        by_row = np.isin(cells.row[which] - area.top, list(table.row_meanings))
        by_row &= ~follows_column[cells.column[which] - area.left]
        in_rows, which = which[by_row], which[~by_row]
        shares = len(table.row_meanings) > 1 and (
            bool(block.header_rows) or area.columns - table.label_columns > 1 or bool(table.special_rows)
        )
        for offset, part in groups(cells.row[in_rows] - area.top):
            yield _Line(in_rows[part], table.row_meanings[offset], ROW, unit=area.columns if shares else -1)
    for offset, part in groups(cells.column[which] - area.left):
        column = table.columns[offset]
        meaning = "number" if column.meaning == "mixed" else column.meaning
        yield _Line(which[part], meaning, COLUMN, column.heading, column.like)


class _Formats:
    def __init__(self, job: Job) -> None:
        self.cells, self.quantities = job.sheet.cells, Quantities(job.content)
        self.negatives: Negatives = job.settings.theme.negatives if job.settings.theme else "minus"
        self.codes = [style.number_format for style in job.book.styles]
        self.is_general = np.array([code.lower() == "general" for code in self.codes])
        self.planned = np.zeros(len(self.cells), np.int16)  # each cell's place among the new codes
        self._new = {"": 0}

    def looks(self) -> list[Look]:
        return [Look(number_format=code or None) for code in self._new]

    def choose(self, which: Ints, code: str) -> None:
        """The user's own choice overrules the author's as well as any guess."""
        self._set(which, code)
        self.planned[which[np.array([each == code for each in self.codes])[self.cells.style[which]]]] = 0

    def infer(self, lines: Sequence[_Line], block: Component) -> None:
        cells = self.cells
        for line in lines:
            shift = 2 if line.meaning == "percent" else 0
            line.figures = Figures(cells.numbers(line.cells), ~cells.has_formula[line.cells], shift)
        shared = _shared_decimals([line for line in lines if line.meaning in ("amount", "number")], block)
        large_units = {line.unit for line in lines if id(line) in shared and line.figures.largest >= 1000}
        for line in lines:
            general = self.is_general[cells.style[line.cells]]
            if line.meaning == "date":
                self._dates(line, general)
            elif not general.any():
                continue
            elif line.meaning in ("year", "code", "text"):
                self._names(line, general)
            elif code := self._inherited(line, general):
                self._set(line.cells[general], code)
            else:
                self._quantities(line, general, shared.get(id(line)), line.unit in large_units)

    def _set(self, which: Ints, code: str) -> None:
        self.planned[which] = self._new.setdefault(code, len(self._new))

    def _authors_code(self, line: _Line, general: np.ndarray) -> str | None:
        """The format that most of the line's other cells have."""
        used = np.bincount(self.cells.style[line.cells[~general]], minlength=1)
        return None if general.all() or is_general(self.codes[used.argmax()]) else self.codes[used.argmax()]

    def _dates(self, line: _Line, general: np.ndarray) -> None:
        """A typed number is never turned into a date, since it may be something else."""
        is_exported = np.array([bool(_EXPORTED_DATE.fullmatch(code)) for code in self.codes])
        exported = is_exported[self.cells.style[line.cells]]
        at_midnight = exported.any() and not line.figures.exact and not self.cells.unknown[line.cells].any()
        if at_midnight:
            self._set(line.cells[exported], _PLAIN_DATE)
        code = self._authors_code(line, general)
        if code and is_date(code):
            plausible = line.figures.sizes >= line.figures.sizes[~general].min() / 2
            which = line.cells[general & ~line.figures.typed & plausible]
            self._set(which, _PLAIN_DATE if at_midnight and _EXPORTED_DATE.fullmatch(code) else code)

    def _names(self, line: _Line, general: np.ndarray) -> None:
        """Years and codes get no separators, and no exponent. A stray result among texts is rounded."""
        figures = line.figures
        if line.meaning == "code" and _LONGEST_IN_GENERAL <= figures.largest < _EXACT:
            self._set(line.cells[general & (figures.places == 0)], "0")
        elif line.meaning == "text":
            self._quantities(line, general & ~figures.typed & (figures.places > 2), None)

    def _inherited(self, line: _Line, general: np.ndarray) -> str | None:
        """The format of the cells beside these, or of those that they are calculated from, if it suits them."""
        code = self._authors_code(line, general)
        first = line.cells[general][0]
        if not code and self.cells.has_formula[first] and not line.figures.typed[general].any():
            codes = self.quantities.inherited_formats(
                int(self.cells.row[first]), int(self.cells.column[first])
            )
            code = next(
                (
                    each
                    for each in codes
                    if (not _OUR_OWN.fullmatch(each) and each != _PLAIN_DATE) or is_date(each)
                ),
                None,
            )
        return code if code and _suits(code, line, general) else None

    def _quantities(
        self, line: _Line, general: np.ndarray, shared: int | None, among_thousands: bool = False
    ) -> None:
        figures, percent = line.figures, line.meaning == "percent"
        general = general & (figures.sizes < _EXACT)
        if percent:
            general &= ~figures.typed | (figures.sizes < _LARGEST_TYPED_PERCENT * 100)
        decimals = _own_decimals(line) if shared is None else max(shared, figures.typed_decimals)
        is_unknown = self.cells.unknown[line.cells].any()
        reads_well = not (percent or decimals or figures.exact or is_unknown) and figures.largest < 1000
        if reads_well and not among_thousands and (self.negatives == "minus" or line.meaning != "amount"):
            return
        if self.cells.unknown[line.cells].all() and not percent:
            return
        hidden = figures.shown_as_zero(decimals, self._largest_around(line)) & general
        needed = {
            place: decimals_to_show(float(figures.sizes[place])) for place in np.flatnonzero(hidden).tolist()
        }
        if len(needed) * 5 > len(line.cells) and max(needed.values()) <= min(decimals + 2, MOST_DECIMALS):
            decimals, needed = max(needed.values()), {}
        self._set(line.cells[general], format_code(decimals, percent, self.negatives))
        for place, own in needed.items():
            self._set(line.cells[place : place + 1], format_code(own, percent, self.negatives))

    def _largest_around(self, line: _Line) -> float:
        """In a row, the cells above and below are unknown here, so every value matters."""
        return line.figures.largest if line.wording is COLUMN else 0.0


def _own_decimals(line: _Line) -> int:
    figures = line.figures
    if words.COORDINATE.occur_in(line.label) and figures.largest <= 180:
        return min(figures.exact, MOST_DECIMALS)
    decimals = figures.decimals()
    is_money = line.meaning == "amount" and words.MONEY.occur_in(line.label)
    return 2 if is_money and decimals == 1 else decimals


def _shared_decimals(lines: Sequence[_Line], block: Component) -> dict[int, int]:
    """The decimals of the lines that are in one unit, by each line's identity."""
    units: dict[int, list[_Line]] = {}
    for line in lines:
        if line.unit >= 0:
            units.setdefault(line.unit, []).append(line)
    shared: dict[int, int] = {}
    for alike in (each for each in units.values() if len(each) > 1):
        if alike[0].wording is COLUMN:
            own = [_own_decimals(line) for line in alike]
            shared |= {id(line): max(each, min(max(own), 2)) for line, each in zip(alike, own, strict=True)}
        elif typicals := [line.figures.typical for line in alike if line.figures.typical]:
            shared |= _of_a_statement(alike, float(np.median(typicals)))
    return shared


def _of_a_statement(rows: Sequence[_Line], typical: float) -> dict[int, int]:
    """A statement's rows show the same decimals, but for those of another order, such as earnings per share."""
    main = [row for row in rows if row.figures.largest >= min(typical / 20, 100) or not row.figures.largest]
    by_size = 0 if typical >= 1000 else 1 if typical >= 10 else 2
    wanted = min(by_size, max(row.figures.exact for row in main))
    typed = Counter(
        row.figures.typed_decimals for row in main if row.figures.typed.any() and row.figures.largest
    )
    common = [
        each for each in typed if sum(n for places, n in typed.items() if places >= each) * 4 >= typed.total()
    ]
    decimals = max([wanted, *common])
    return {
        id(row): decimals for row in main if decimals or row.figures.typical >= 20 or not row.figures.exact
    }


def _suits(code: str, line: _Line, general: np.ndarray) -> bool:
    """Whether the format shows these values truly: not scaled, hidden, rounded from what was typed, or as zero."""
    figures = line.figures
    if is_date(code):
        return not figures.typed[general].any() and bool((figures.sizes[general] < 100_000).all())
    digits = re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].', "", code).partition(";")[0]
    if (
        shows_percent(code) != (line.meaning == "percent")
        or _SCALES.search(digits)
        or not re.search("[0#]", digits)
    ):
        return False
    if "/" in digits or (
        line.meaning == "percent" and figures.sizes[general].max() >= _LARGEST_TYPED_PERCENT * 100
    ):
        return False
    shown = len(re.findall("[0#?]", digits.partition(".")[2]))
    own = Figures(figures.sizes[general] / 10**figures.shift, figures.typed[general], figures.shift)
    return own.typed_decimals <= shown and not own.shown_as_zero(shown, 0.0).any()
