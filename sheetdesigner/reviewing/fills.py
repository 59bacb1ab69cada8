"""Finds a typed value or an odd formula among filled copies of one formula."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints, Mask
from ..text.format_parts import parts_of
from ..xlsx.address import WHOLE_SHEET, Area, bounding_range
from ..xlsx.areas import keys
from ..xlsx.references.lookup import Formula
from ..xlsx.references.outline import added_references, outline_of
from ..xlsx.references.syntax import SLOT, STRING
from .concerns import ConcernKind, Slip
from .subject import Lanes, Subject

_TYPED, _TEXT = 0, -1  # These stand in for the pattern of a cell that has no formula.
_FEWEST_COPIES = 3  # So many copies of a formula make a run.
_LONGEST_BREAK = 3  # cells
_COPIES_FOR_EACH_BREAK = 3  # With fewer, the breaks are the author's way of working.
# People pick the targets of plain links, and the numbers within formulas, cell by cell. Only a long run of
# either is a rule.
_COPIES_OF_A_LOOSE_RUN = 8
_REFERENCES_FOR_EACH_GAP = 5
_MOST_EXAMINED = 300  # breaks of a sheet, each way
_NUMBER = r"[\d.]+"
_SPELLING = re.compile(r"[\s()]|^\+")


class _Break(NamedTuple):
    cell: int
    model: int  # The cell beside it, which holds the formula of the run.
    copies: int
    is_inside: bool  # The run goes on beyond it.


def broken_fills(subject: Subject) -> Iterator[Slip]:
    """Yields one slip for each formula whose run is broken, and each way of breaking it."""
    if np.count_nonzero(subject.cells.has_formula) < _FEWEST_COPIES:
        return
    found: dict[int, _Break] = {}
    for lanes, crossing in ((subject.down, subject.across), (subject.across, subject.down)):
        for each in _breaks(subject, lanes):
            if each.cell not in found and _is_a_slip(subject, each, lanes, crossing):
                found[each.cell] = each
    alike: defaultdict[tuple[bool, int], list[_Break]] = defaultdict(list)
    for cell, each in sorted(found.items()):
        alike[not subject.pattern[cell], int(subject.table_of(np.array([cell]))[0])].append(each)
    for (is_typed, _), breaks in alike.items():
        kind: ConcernKind = "typed-over" if is_typed else "odd-formula"
        problem = (
            "is a typed number among formulas" if is_typed else "has another formula than its neighbours"
        )
        areas = subject.areas([each.cell for each in breaks])
        yield Slip(subject.name, areas, kind, problem + ", such as {cells}", subject.area(breaks[0].model))


def _breaks(subject: Subject, lanes: Lanes) -> Iterator[_Break]:
    """Yields the short stretches that interrupt a run, and the single cells at either end of one."""
    pattern = subject.pattern[lanes.cell]
    pattern[(pattern == _TYPED) & ~subject.is_figure[lanes.cell]] = _TEXT
    touches = np.concatenate([[False], np.diff(lanes.key) == 1, [False]])
    starts = np.flatnonzero(np.append([True], (pattern[1:] != pattern[:-1]) | ~touches[1:-1]))
    ends, own = np.append(starts[1:], [len(pattern)]), pattern[starts]
    lengths = ends - starts
    copies = np.where((own == _TYPED) | (own == _TEXT), 0, lengths)
    before, after = np.roll(copies, 1) * touches[starts], np.roll(copies, -1) * touches[ends]
    near = np.flatnonzero((before + after >= _FEWEST_COPIES) & (own != _TEXT) & (lengths <= _LONGEST_BREAK))
    before, after, lengths = before[near], after[near], lengths[near]
    goes_on = (before > 0) & (after > 0) & (own[near - 1] == own[(near + 1) % len(own)])
    support = np.where(goes_on, before + after, np.maximum(before, after))
    is_inside = (
        goes_on & (support >= lengths * _COPIES_FOR_EACH_BREAK) & ((lengths == 1) | (own[near] == _TYPED))
    )
    at_an_end = ~goes_on & (lengths == 1) & (support >= _FEWEST_COPIES)
    model = np.where(before >= after, starts[near] - 1, ends[near])
    at_an_end[at_an_end] = _are_alone(subject, lanes, starts[near[at_an_end]], model[at_an_end])
    chosen = np.flatnonzero(is_inside | at_an_end)
    chosen = chosen[np.argsort(-support[chosen], kind="stable")[:_MOST_EXAMINED]]
    runs = [(int(lanes.lane[place]), int(pattern[place])) for place in model[chosen]]
    habits = _habits(
        lanes, pattern, Counter(run for run, n in zip(runs, chosen, strict=True) if is_inside[n])
    )
    for number, run in zip(chosen.tolist(), runs, strict=True):
        if run not in habits:
            for cell in lanes.cell[starts[near[number]] : ends[near[number]]].tolist():
                yield _Break(cell, int(lanes.cell[model[number]]), int(support[number]), is_inside[number])


def _are_alone(subject: Subject, lanes: Lanes, places: Ints, models: Ints) -> Mask:
    """Returns which of these ends of runs have no like end beside them, as a column of inputs would."""
    pattern = subject.pattern[lanes.cell[places]]
    step = lanes.step[places] * 2 + (models > places)
    ends = keys(subject.table_of(lanes.cell[places]) + 1, step) + pattern * 2
    _, which, counts = np.unique(ends, return_inverse=True, return_counts=True)
    alone: Mask = counts[which] == 1
    return alone


def _habits(lanes: Lanes, pattern: Ints, breaks: Counter[tuple[int, int]]) -> set[tuple[int, int]]:
    """Returns the runs, each as its lane and its pattern, that are broken too often to be a rule."""

    def copies(lane: int, wanted: int) -> int:
        places = lanes.places(lane, 1, WHOLE_SHEET.bottom)
        return int(np.count_nonzero(pattern[places.start : places.stop] == wanted))

    return {run for run, n in breaks.items() if n > 1 and copies(*run) < 2 * n * _COPIES_FOR_EACH_BREAK}


def _is_a_slip(subject: Subject, found: _Break, lanes: Lanes, crossing: Lanes) -> bool:
    cell, model = found.cell, found.model
    usual, expected = subject.formula(model), subject.formula(model, filled_to=cell)
    if not usual.references or not _could_be_filled(subject, usual, expected):
        return False
    if not (found.is_inside or _ends_a_run(subject, found, lanes, usual, expected)):
        return False
    if not subject.pattern[cell]:
        return subject.role_at(cell) not in ("header", "section") and not _stands_in(subject, found, expected)
    own = subject.formula(cell)
    if _has_a_copy_beside(subject, cell, crossing) or _come_to_the_same(own, expected):
        return False
    if _differ_in_blanks(subject, own, expected) or _is_another_measure(subject, found, lanes):
        return False
    places = lanes.places(lanes.turned_area(subject.area(cell)).left, 1, WHOLE_SHEET.bottom)
    is_repeated = _copies_among(subject, cell, lanes, places) > 2
    return not is_repeated and _is_a_variant(subject, found, lanes, own, expected)


def _differ_in_blanks(subject: Subject, own: Formula, expected: Formula) -> bool:
    """Returns whether two formulas differ only in the blank cells at the ends of their ranges."""
    if own.skeleton != expected.skeleton:
        return False
    for (sheet, one), (other_sheet, other) in zip(own.references, expected.references, strict=True):
        if (sheet, one) != (other_sheet, other):
            if not sheet or sheet != other_sheet or not one.meets(other):
                return False
            cells = subject.other(sheet).cells
            if len({cells.count_filled(each) for each in (one, other, bounding_range([one, other]))}) > 1:
                return False
    return True


def _is_another_measure(subject: Subject, found: _Break, lanes: Lanes) -> bool:
    """Along a row, a column in another unit or precision holds something else, as rent beside areas does."""
    own, usual = (parts_of(subject.number_format(each)) for each in (found.cell, found.model))
    return not lanes.run_down and (own.unit, own.places) != (usual.unit, usual.places)


def _stands_in(subject: Subject, found: _Break, expected: Formula) -> bool:
    """People type 0 for a division by zero, and 0 or 1 as a starting or closing value."""
    value = subject.number_at(found.cell)
    if not found.is_inside:
        is_loose = found.cell < found.model or found.copies < _COPIES_OF_A_LOOSE_RUN
        return value == 1 or (value == 0 and is_loose)
    read = ((subject.other(sheet), area) for sheet, area in expected.references if sheet and area.size == 1)
    inputs = (other.number_at(cell) for other, area in read if (cell := other.cell_at(*area[:2])) is not None)
    return value == 0 and "/" in expected.skeleton and 0 in inputs


def _is_a_variant(subject: Subject, found: _Break, lanes: Lanes, own: Formula, expected: Formula) -> bool:
    """Returns whether a formula looks like the run's after a slip, and not like one with another job."""
    here = lanes.turned_area(subject.area(found.cell))
    new = [lanes.turned_area(area) for _, area in set(own.references).difference(expected.references)]
    if any(area.left == area.right == here.left and area.rows > 2 for area in new):
        return False  # It totals the run.
    if {sheet for sheet, _ in own.references}.isdisjoint(sheet for sheet, _ in expected.references):
        return False  # It fetches its figure from elsewhere.
    reads_the_same = own.references == expected.references
    if reads_the_same and "&" in own.skeleton and _alike_but_for(STRING, own, expected):
        return False  # It builds a text with other words.
    is_typed_in = reads_the_same and _alike_but_for(_NUMBER, own, expected)
    if is_typed_in or (own.skeleton == expected.skeleton == SLOT and lanes.run_down):
        return found.copies >= _COPIES_OF_A_LOOSE_RUN
    shared = len(set(own.references).intersection(expected.references))
    if own.skeleton == expected.skeleton:
        return found.is_inside or len(new) == 1 or shared * 2 >= len(expected.references)
    if found.is_inside:
        fixed = set(subject.formula(found.model).references).intersection(expected.references)
        return shared * 2 >= len(set(expected.references)) and not fixed.issuperset(own.references)
    return reads_the_same and found.cell > found.model


def _alike_but_for(pattern: str, one: Formula, other: Formula) -> bool:
    return re.sub(pattern, "0", one.skeleton) == re.sub(pattern, "0", other.skeleton)


def _could_be_filled(subject: Subject, usual: Formula, expected: Formula) -> bool:
    """Returns whether the run's formula would find here what it finds next door. A long sum may lack some."""
    lacking = 0
    for (sheet, there), (_, here) in zip(usual.references, expected.references, strict=True):
        if not WHOLE_SHEET.holds(here):
            return False
        if sheet and here != there and here.size == 1:
            other = subject.other(sheet)
            theirs, ours = other.cell_at(*there[:2]), other.cell_at(*here[:2])
            lacking += theirs is not None and (
                ours is None or other.is_figure[theirs] > other.is_figure[ours]
            )
    return lacking * _REFERENCES_FOR_EACH_GAP <= len(usual.references)


def _ends_a_run(subject: Subject, found: _Break, lanes: Lanes, usual: Formula, expected: Formula) -> bool:
    """Returns whether a cell at the end of a run should be part of it, and does not start it off."""
    cell, model = found.cell, found.model
    is_a_corner = not subject.pattern[cell] and _added_cells(expected)  # Totals of totals are sums too.
    if subject.role_at(cell) != subject.role_at(model) and not is_a_corner:
        return False
    if subject.table_at(cell) is not subject.table_at(model):
        return False
    if parts_of(subject.number_format(cell)).unit != parts_of(subject.number_format(model)).unit:
        return False
    pairs = zip(usual.references, expected.references, strict=True)
    moving = [now for was, now in pairs if now != was]
    step = lanes.turned_area(subject.area(cell)).top
    local = (lanes.turned_area(area) for sheet, area in moving if sheet == subject.name)
    reads_beyond = any(area.top < step if cell < model else area.top > step for area in local)
    return bool(moving) and not reads_beyond


def _has_a_copy_beside(subject: Subject, cell: int, crossing: Lanes) -> bool:
    step, lane = crossing.turned_area(subject.area(cell))[:2]
    return _copies_among(subject, cell, crossing, crossing.places(lane, step - 1, step + 1)) > 1


def _copies_among(subject: Subject, cell: int, lanes: Lanes, places: range) -> int:
    return int(
        np.count_nonzero(subject.pattern[lanes.cell[places.start : places.stop]] == subject.pattern[cell])
    )


def _come_to_the_same(one: Formula, other: Formula) -> bool:
    """Returns whether two formulas differ only in their spelling, as SUM(B2:C2) and B2+C2 do."""
    if sorted(_SPELLING.sub("", one.skeleton)) == sorted(_SPELLING.sub("", other.skeleton)):
        if one.references == other.references:
            return outline_of(one.skeleton) == outline_of(other.skeleton)
        if not re.search(r"[-/^,&<>]", one.skeleton) and len(set(re.findall("[+*]", one.skeleton))) == 1:
            return Counter(one.references) == Counter(other.references)
    return (added := _added_cells(one)) is not None and added == _added_cells(other)


def _added_cells(formula: Formula) -> set[tuple[str | None, Area]] | None:
    if re.search(r"[-\d]", formula.skeleton) or added_references(outline_of(formula.skeleton)) is None:
        return None
    if sum(area.size for _, area in formula.references) > _MOST_EXAMINED:
        return None
    return {
        (sheet, Area.cell(row, column))
        for sheet, (top, left, bottom, right) in formula.references
        for row in range(top, bottom + 1)
        for column in range(left, right + 1)
    }
