"""The extra `signals`: conditional formats for statuses, adverse variances and weekends.

Each rule changes the type as well as the colour, so it shows in grey print and to a colour-blind reader.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ....core.arrays import runs
from ....text.format_parts import DATE, parts_of
from ....text.words import Words, normalised
from ....xlsx.address import Area, column_letters
from ....xlsx.areas import meeting
from ....xlsx.cells.values import Kind
from ....xlsx.moves import Moves
from ....xlsx.plan import NewRule
from ....xlsx.references.expression import ADDITION, INVERSE, MULTIPLICATION, NEGATION, Call, Reference
from ....xlsx.references.outline import outline_of
from ....xlsx.styles.model import BLACK, Look
from ...changes import Wording
from ...content import READ_WHOLE, Content
from ...draft import Draft
from ...job import Job
from ...model import Component, SheetModel
from ...roles import role_of

STATUS = Wording(
    "signals",
    "marked the statuses in {cells}",
    "marked the statuses in {count} columns",
    "statuses look alike",
)
ADVERSE = Wording(
    "signals",
    "marked adverse variances in {cells}",
    "marked adverse variances in {count} ranges",
    "adverse variances look like favourable ones",
)
WEEKENDS = Wording(
    "signals",
    "shaded the weekends in {cells}",
    "shaded the weekends in {count} tables",
    "weekends look like weekdays",
)

_RED = "B42318"
# What needs someone to act stands out most, and what is finished recedes.
_STATUSES = {
    Look(colour=_RED, fill="FDE7E4", bold=True): """blocked overdue late delayed failed fail
        off~track behind on~hold stuck rejected critical breached unpaid red blockiert überfällig bloqué
        en~retard bloqueado""",
    Look(
        colour="8A4B00", fill="FFF3D6", italic=True
    ): "at~risk warning slipping waiting amber yellow gefährdet",
    Look(colour="1E6B3A"): """done complete completed finished closed resolved passed pass paid approved
        on~track ok green erledigt terminé completado""",
}
_LETTERS = "R", "A", "G"  # These stand for the three kinds of status only under a heading such as RAG.
_STATUS = Words("status state rag health result outcome stage zustand statut état estado")
_MOST_STATUSES = 12  # distinct texts of a column
_VARIANCE = Words("var(?:iance)? vs diff(?:erence)? fav abweichung écart")
_ACTUAL = Words("act(?:uals?)? spent spend ist réel")
_PLAN = Words("bud(?:get(?:ed)?)? plan(?:ned)? target soll ly py (?:last|prior)~year")
_POSITIVE_IS_GOOD = re.compile(
    r"(?:positive|\+ve|\+)\W{1,4}(?:(?:is|are|means) )?fav|\bfav\w*\.? ?/ ?\((?:adv|unfav)"
)
_INCOME = Words("revenues? sales income turnover profit ebitda? margin umsatz")
_COST = Words(
    "costs? cogs expenses? expenditures? overheads? spend(?:ing)? spent opex capex salaries wages kosten"
)
_NO_DIRECTION = Words("tax(?:es)? deferred accrued payable receivable loss(?:es)? less")
_FEWEST_DAYS = 7


class Signal(NamedTuple):
    """`{cell}` in the formula stands for the cell that decides, as seen from the first area's corner."""

    wording: Wording
    areas: list[Area]
    formula: str
    decides: Area
    look: Look
    by_column: bool = False  # One cell decides for a column, and not for a row.


def add_signals(job: Job, draft: Draft) -> None:
    moves, said = Moves(draft.plan.moves), set()
    for signal in signals(job.content, job.structure):
        if any(area.meets(each) for area in signal.areas for each in job.settings.leave):
            continue
        areas, (row, column) = list(map(moves.area, signal.areas)), moves.area(signal.decides)[:2]
        cell = f"{column_letters(column)}${row}" if signal.by_column else f"${column_letters(column)}{row}"
        draft.plan.rules.append(NewRule(areas, signal.formula.format(cell=cell), signal.look))
        if areas[0] not in said:
            draft.note(signal.wording, areas[0])
        said.add(areas[0])


def signals(content: Content, structure: SheetModel) -> Iterator[Signal]:
    """Yields the rules for cells that have neither a colour nor a rule of the author's."""
    for block in structure.blocks:
        if block.table and block.header_rows and block.body.rows > 1:
            found = [*_statuses(content, block), *_variances(content, block), *_weekends(content, block)]
            yield from (each for each in found if not any(_is_marked(content, area) for area in each.areas))


def _is_marked(content: Content, area: Area) -> bool:
    sheet = content.sheet
    if any(meeting(each, area).any() for each in sheet.conditional_formats):
        return True
    styles = (content.styles[each] for each in set(sheet.cells.style[sheet.cells.within(area)].tolist()))
    return any(
        ((each.is_coloured or each.font.colour != BLACK) and not role_of(each))
        or re.search(r"\[[A-Za-z]{3}", each.number_format)
        for each in styles
    )


def _statuses(content: Content, block: Component) -> Iterator[Signal]:
    assert block.table
    cells = content.sheet.cells
    for number, column in enumerate(block.table.columns, block.area.left):
        if column.holds not in ("text", "marks") or not _STATUS.occur_in(column.heading):
            continue
        area = block.body._replace(left=number, right=number)
        texts = {each.strip().lower() for each in set(cells.texts(cells.within(area)).tolist())} - {""}
        kinds = [[word.replace("~", " ") for word in words.split()] for words in _STATUSES.values()]
        if texts <= {each.lower() for each in _LETTERS} and "rag" in normalised(column.heading):
            kinds = [[each.lower()] for each in _LETTERS]
        if len(texts) > _MOST_STATUSES or not any(word in texts for words in kinds for word in words):
            continue
        for look, words in zip(_STATUSES, kinds, strict=True):
            # The commonest word has a rule even before it is used, as statuses change.
            tests = [f'TRIM({{cell}})="{word}"' for word in words if word in texts or word == words[0]]
            yield Signal(STATUS, [area], f"OR({','.join(tests)})", Area.cell(*area[:2]), look)


def _variances(content: Content, block: Component) -> Iterator[Signal]:
    assert block.table
    named = [
        n
        for n, each in enumerate(block.table.columns, block.area.left)
        if each.holds == "figures" and _VARIANCE.occur_in(each.heading)
    ]
    if not named or block.body.rows > READ_WHOLE:
        return
    rows = [row.number for row in content.head(block.body, READ_WHOLE) if row.figures]
    is_stated = any(
        _POSITIVE_IS_GOOD.search(each.lower()) for each in content.sheet.cells.contents.values.strings
    )
    for column in named:
        signs = np.zeros(block.area.bottom + 1, int)
        signs[rows] = [_adverse_sign(content, block, row, column, is_stated) for row in rows]
        shares = [row for row in rows if signs[row] and _divides(content, row, column + 1, column)]
        right = column + (bool(shares) and column < block.area.right)
        for sign, test in ((-1, "<"), (1, ">")):
            if areas := [Area(first, column, last, right) for first, last in runs(signs == sign)]:
                formula = f"ROUND(N({{cell}}),9){test}0"
                yield Signal(
                    ADVERSE, areas, formula, Area.cell(*areas[0][:2]), Look(colour=_RED, italic=True)
                )


def _adverse_sign(content: Content, block: Component, row: int, column: int, is_stated: bool) -> int:
    """Returns the sign that is bad news in this cell, or 0 where that is not certain."""
    assert block.table
    if not (terms := _difference(content, block, row, column)):
        return 0
    first, second = (block.table.columns[each - block.area.left].heading for each in terms)
    actual_first = _ACTUAL.occur_in(first) and _PLAN.occur_in(second)
    if actual_first == (_ACTUAL.occur_in(second) and _PLAN.occur_in(first)):
        return 0
    if is_stated:
        return -1
    (line,) = content.head(block.body._replace(top=row, bottom=row))
    headings = " ".join(
        [first, second, *(each.heading for each in block.table.columns if each.holds == "text")]
    )
    more_is_better = _direction(line.label) or _direction(headings)
    is_a_cost = more_is_better < 0 or _COST.occur_in(headings)
    if _direction(headings) not in (0, more_is_better):
        return 0
    if is_a_cost and any((value.number or 0) < 0 for value in line.figures if value.column in terms):
        more_is_better = 1  # These costs are entered as negative amounts.
    return -more_is_better if actual_first else more_is_better


def _direction(words: str) -> int:
    """Returns 1 for income, -1 for a cost, and 0 for anything else. The cost of sales is a cost."""
    if _NO_DIRECTION.occur_in(words):
        return 0
    is_a_cost, is_income = _COST.occur_in(words), _INCOME.occur_in(words)
    if is_a_cost and is_income:
        return -1 if _COST.begin(words) else 0
    return -1 if is_a_cost else int(is_income and _INCOME.end(words))


def _difference(content: Content, block: Component, row: int, column: int) -> Sequence[int]:
    """Returns the two columns of a formula such as B6-C6 in row 6, or none."""
    formula = content.formula(row, column)
    match formula and outline_of(formula.skeleton):
        case Call(name, [Reference(a), Call(sign, [Reference(b)])]) if formula and (name, sign) == (
            ADDITION,
            NEGATION,
        ):
            read = [formula.references[each] for each in (a, b)]
            line = block.body._replace(top=row, bottom=row)
            if all(sheet == content.sheet.name and line.holds(area) for sheet, area in read):
                return [area.left for _, area in read]
    return ()


def _divides(content: Content, row: int, column: int, variance: int) -> bool:
    """Returns whether a cell gives the variance beside it as a share of something."""
    formula = content.formula(row, column)
    match formula and outline_of(formula.skeleton):
        case Call(name, [Reference(a), Call(sign, _)]) if formula and (name, sign) == (
            MULTIPLICATION,
            INVERSE,
        ):
            return formula.references[a] == (content.sheet.name, Area.cell(row, variance))
    return False


def _weekends(content: Content, block: Component) -> Iterator[Signal]:
    """Takes a table whose headings are successive days, as a rota's are."""
    cells = content.sheet.cells
    for row in range(block.area.top, block.body.top):
        which = cells.within(block.area._replace(top=row, bottom=row))
        which = which[cells.kind[which] == Kind.NUMBER]
        which = which[
            [parts_of(content.styles[each].number_format).unit == DATE for each in cells.style[which]]
        ]
        columns = cells.column[which]
        if (
            len(which) >= _FEWEST_DAYS
            and (np.diff(cells.numbers(which)) == 1).all()
            and (np.diff(columns) == 1).all()
        ):
            area = block.body._replace(left=int(columns[0]), right=int(columns[-1]))
            look = Look(fill="E7E7E7", italic=True)
            yield Signal(
                WEEKENDS, [area], "WEEKDAY({cell},2)>5", Area.cell(row, area.left), look, by_column=True
            )
            return
