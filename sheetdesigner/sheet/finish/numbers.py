"""The pass that gives numbers in General a format, from the meaning of their column or row."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ...core.arrays import Ints, Mask
from ...core.house_style import HouseStyle, Negatives
from ...text.numbers import is_date, is_general
from ...xlsx.address import Area
from ...xlsx.cells.arrays import Cells
from ...xlsx.references.lookup import Reference
from ...xlsx.styles.model import Look
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..model import FIGURES
from .chosen_formats import chosen_formats
from .formats.decimals import MOST_DECIMALS, decimals_to_show, format_code
from .formats.inherited import Inheritance, shown_truly, usual_format
from .formats.lines import Line, lines_of
from .formats.outsiders import outsiders
from .look.canvas import as_restyles

FORMATTED = {
    "column": Wording("numbers", "formatted 1 column", "formatted {count} columns", "numbers have no format"),
    "row": Wording("numbers", "formatted 1 row", "formatted {count} rows", "numbers have no format"),
}
CHOSEN = Wording(
    "chosen-format",
    "applied your format to {cells}",
    "applied your formats to {count} ranges",
    "your format is missing",
)
UNSAFE = Wording(
    "kept-formats", "left numbers unformatted, as formats affect this workbook's results", "", None
)

_EXPORTED_DATE = re.compile(r"yyyy\\?-mm\\?-dd\\? h?h:mm:ss", re.IGNORECASE)
_PLAIN_DATE = "yyyy-mm-dd"
_A_DECADE = 3653  # days; a result further from the dates beside it may be something else
_LONGEST_IN_GENERAL = 1e7  # General may show a longer code with an exponent
_EXACT = 1e15  # from which a number has lost digits, so that it is not worth showing in full
_LARGEST_TYPED_PERCENT = 1000  # among typed fractions, a value of 10 or more is something else
_MOST_EXCEPTIONS = 0.2  # the share of a line that may keep General beside the format of the rest
_INHERITANCE_ROUNDS = 3  # in which a format passes on from cells that have just taken it


def format_numbers(job: Job, draft: Draft) -> None:
    cells, chosen = job.sheet.cells, list(chosen_formats(job))
    if not (job.settings.theme or chosen):
        return
    if job.content.formulas.formats_affect_results:
        draft.note(UNSAFE)
        return
    lines = list(_lines_to_format(job, job.settings.theme)) if job.settings.theme else []
    formats = _Formats(job)
    formats.infer(lines)
    is_chosen = np.zeros(len(cells), bool)
    for _, area, code in chosen:
        formats.choose(which := cells.within(area), code)
        is_chosen[which] = True
        _note(draft, CHOSEN, cells, which[formats.planned[which] > 0])
    for line in lines:
        _note(
            draft,
            FORMATTED[line.along],
            cells,
            line.cells[(formats.planned[line.cells] > 0) & ~is_chosen[line.cells]],
        )
    draft.plan.restyles += as_restyles(cells, formats.planned, formats.looks())


def _lines_to_format(job: Job, theme: HouseStyle) -> Iterator[Line]:
    """What an earlier run left in General stays so, but for long fractions and the new records of a list."""
    for block in job.structure.blocks:
        if block.table and block.body.rows > 0:
            is_done = not block.table.is_list and block.table.marks.finished
            for line in lines_of(job.sheet.cells, block, job.content.merges(block.body)):
                yield line.as_strays() if is_done and line.meaning in (*FIGURES, "count") else line


def _note(draft: Draft, wording: Wording, cells: Cells, which: Ints) -> None:
    if len(which):
        rows, columns = cells.row[which], cells.column[which]
        draft.note(wording, Area(int(rows[0]), int(columns.min()), int(rows[-1]), int(columns.max())))


class _Formats:
    def __init__(self, job: Job) -> None:
        self.cells, self.content = job.sheet.cells, job.content
        self.negatives: Negatives = job.settings.theme.negatives if job.settings.theme else "minus"
        self.codes = [style.number_format for style in job.book.styles]
        self.is_general = np.array([code.lower() == "general" for code in self.codes])
        self.planned = np.zeros(len(self.cells), np.int16)  # each cell's place among the new codes
        self._new = {"": 0}
        self._inheritance = Inheritance(job.content.formulas, self._planned_for)

    def looks(self) -> list[Look]:
        return [Look(number_format=code or None) for code in self._new]

    def choose(self, which: Ints, code: str) -> None:
        """The user's own choice overrules the author's as well as any guess."""
        self._set(which, code)
        has_it = np.array([each == code for each in self.codes])
        self.planned[which[has_it[self.cells.style[which]]]] = 0

    def infer(self, lines: Sequence[Line]) -> None:
        quantities = []
        for line in lines:
            if line.meaning == "date":
                self._format_dates(line)
            elif line.meaning in ("year", "code", "text"):
                self._format_names(line)
            elif self._general(line).any():
                quantities += self._without_outsiders(line)
        # Only an author's format can be inherited, and most sheets have none.
        for _ in range(0 if self.is_general.all() else _INHERITANCE_ROUNDS):
            count, quantities = len(quantities), [line for line in quantities if not self._inherit(line)]
            if len(quantities) == count:
                break
        for line in quantities:
            self._format_quantities(line, self._general(line))

    def _without_outsiders(self, line: Line) -> list[Line]:
        """Those that it leaves out are treated as stray numbers among texts are."""
        outside = outsiders(line, self.cells, self.codes, self._general(line))
        if not outside.any():
            return [line]
        self._format_names(line.part(outside).as_strays())
        inside = line.part(~outside)
        return [inside] if self._general(inside).any() else []

    def _general(self, line: Line) -> Mask:
        general: Mask = self.is_general[self.cells.style[line.cells]]
        return general

    def _set(self, which: Ints, code: str) -> None:
        self.planned[which] = self._new.setdefault(code, len(self._new))

    def _planned_for(self, reference: Reference) -> str | None:
        if reference.sheet != self.content.sheet.name or len(self._new) == 1:
            return None
        found = self.cells.within(Area.cell(*reference.area[:2]))
        return list(self._new)[self.planned[found[0]]] if len(found) else None

    def _code_beside(self, line: Line) -> str | None:
        """The format that most of the line's formatted cells have, if they are mostly in its unit."""
        used = np.bincount(self.cells.style[line.cells[~self._general(line)]])
        code = usual_format(self.codes, used)
        return code if code and not is_general(code) else None

    def _inherit(self, line: Line) -> bool:
        """Gives the line the format of its neighbours or its sources, if that shows it truly."""
        general = self._general(line)
        figures, first, code = line.figures.part(general), line.cells[general][0], self._code_beside(line)
        if code and is_date(code):  # One date among amounts does not make dates of them.
            code = None
        if not code and not figures.typed.any():
            formula = self.content.formula(int(self.cells.row[first]), int(self.cells.column[first]))
            code = self._inheritance.format_for(formula) if formula else None
        if not code or (figures.shift and figures.largest >= _LARGEST_TYPED_PERCENT):
            return False
        takes_it = shown_truly(code, figures)
        # A few typed values with more decimals stay in General, so that the rest can match their neighbours.
        are_few = (~takes_it).sum() <= len(line.cells) * _MOST_EXCEPTIONS and not figures.shift
        if not (takes_it.all() or (are_few and figures.shown_whole[~takes_it].all() and not general.all())):
            return False
        self._set(line.cells[general][takes_it], code)
        return True

    def _format_dates(self, line: Line) -> None:
        """A typed number is never turned into a date, since it may be something else."""
        figures, general = line.figures, self._general(line)
        exported = np.array([bool(_EXPORTED_DATE.fullmatch(code)) for code in self.codes])[
            self.cells.style[line.cells]
        ]
        at_midnight = exported.any() and not figures.exact and not self.cells.unknown[line.cells].any()
        if at_midnight:
            self._set(line.cells[exported], _PLAIN_DATE)
        if general.any() and (code := self._code_beside(line)) and is_date(code):
            known = figures.sizes[~general]
            is_like_them = (figures.sizes > known.min() - _A_DECADE) & (
                figures.sizes < known.max() + _A_DECADE
            )
            code = _PLAIN_DATE if at_midnight and _EXPORTED_DATE.fullmatch(code) else code
            self._set(line.cells[general & ~figures.typed & is_like_them], code)

    def _format_names(self, line: Line) -> None:
        """Years and codes get no separators, and no exponent. A stray result among texts is rounded."""
        figures, general = line.figures, self._general(line)
        if line.meaning == "code" and _LONGEST_IN_GENERAL <= figures.largest < _EXACT:
            self._set(line.cells[general & (figures.places == 0)], "0")
        elif line.meaning == "text":
            self._format_quantities(line, general & ~figures.typed & (figures.places > 2))

    def _format_quantities(self, line: Line, wanted: Mask) -> None:
        figures, is_percent, decimals = line.figures, line.meaning == "percent", line.decimals()
        if not is_percent and self._reads_well_in_general(line, decimals):
            return
        wanted = wanted & (
            figures.sizes < np.where(figures.typed & is_percent, _LARGEST_TYPED_PERCENT, _EXACT)
        )
        vanishing = np.flatnonzero(
            figures.shown_as_zero(decimals, among_its_kind=line.along == "column") & wanted
        )
        needed = decimals_to_show(figures.sizes[vanishing])
        if len(needed) * 5 > len(line.cells) and needed.max() <= min(decimals + 2, MOST_DECIMALS):
            decimals, needed = int(needed.max()), needed[:0]
        self._set(line.cells[wanted], format_code(decimals, is_percent, self.negatives))
        longer = wanted & figures.shown_whole & (figures.places > decimals)
        for own in set(figures.places[longer].tolist()):  # A typed value is never rounded.
            self._set(
                line.cells[longer & (figures.places == own)], format_code(own, is_percent, self.negatives)
            )
        for own in set(needed.tolist()):  # a few tiny values get decimals of their own
            tiny = vanishing[(needed == own) & ~longer[vanishing]]
            self._set(line.cells[tiny], format_code(own, is_percent, self.negatives))

    def _reads_well_in_general(self, line: Line, decimals: int) -> bool:
        """Small whole numbers need nothing, and General will also show a fraction that is typed later."""
        unknown = self.cells.unknown[line.cells]
        if unknown.any():
            return bool(unknown.all())  # with no result to go by, any decimals might hide one
        is_small_and_whole = not (decimals or line.figures.exact) and line.figures.largest < 1000
        has_own_negatives = self.negatives != "minus" and line.meaning == "amount"
        return is_small_and_whole and not (line.among_thousands or has_own_negatives)
