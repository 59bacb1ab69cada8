"""Lets the quantities of one table share their decimals, where no formula joins them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ...core.arrays import median
from ..model import Quantity
from .frames import Frame
from .precision import CENTS
from .runs import Run

_LIKE_ROWS, _LIKE_COLUMNS = 30, 3  # Lines within this factor of the typical one show the same decimals.
_COMMON = 1 / 3  # The table's decimals are the most that this share of its figures shows.
_WHOLE_BY_CHANCE = 2  # So few amounts may all be whole, though they are measured as finely as the others.
_FEWEST_UNITS = 20  # A result is not rounded to fewer steps than this.


def share_decimals(
    found: dict[int, Quantity], members: Mapping[int, Sequence[Run]], money: Collection[int]
) -> None:
    """Changes `found`. All three arguments go by the numbers of the quantities."""
    by_frame: dict[Frame, dict[int, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for root, runs in members.items():
        if any(run.is_known and not run.format for run in runs):
            for run in runs:
                if run.series.along != "heading":
                    by_frame[run.frame][root].append(run)
    for frame, own in by_frame.items():
        rates = [root for root in own if found[root].kind == "percent"]
        if any(found[root].decimals for root in rates):
            found |= {root: replace(found[root], decimals=1) for root in rates if found[root].decimals == 0}
        _share_along_summaries(found, members, own)
        lines = _like_lines(
            frame, {root: own[root] for root in own if found[root].kind in ("amount", "number")}
        )
        decimals = _common_decimals(lines, found)
        is_a_form = frame.block.purpose in ("inputs", "key figures", "facts") or len(frame.figure_columns) < 2
        # A small amount that happens to be whole is no other kind of figure.
        small = {root: own[root] for root in own if root in money and found[root].is_whole and frame.periods}
        for root, runs in (small | lines).items():
            quantity = found[root]
            if quantity.is_whole:
                is_by_chance = (
                    sum(run.count for run in members[root]) <= _WHOLE_BY_CHANCE and frame.is_a_cross_table
                )
                if decimals and (
                    is_by_chance
                    or (root in money and (decimals == CENTS or (decimals < CENTS and not is_a_form)))
                ):
                    found[root] = replace(quantity, decimals=decimals)
            elif quantity.decimals is not None and not (is_a_form and decimals != CENTS):
                may_lose = (
                    len(runs) == len(members[root]) and _may_be_rounded(runs, decimals) and not is_a_form
                )
                found[root] = replace(
                    quantity, decimals=decimals if may_lose else max(decimals, quantity.decimals)
                )


def _share_along_summaries(
    found: dict[int, Quantity], members: Mapping[int, Sequence[Run]], own: Collection[int]
) -> None:
    """In a row of averages, one that happens to be short shows as many decimals as the others."""
    by_row: dict[int, list[int]] = defaultdict(list)
    for root in own:
        run, is_a_number = members[root][0], found[root].kind in ("amount", "number")
        if is_a_number and run.is_calculated and run.count == len(members[root]) == 1:
            by_row[int(run.frame.digits.row[run.figures[0]])].append(root)
    for roots in by_row.values():
        decimals = int(median([found[root].decimals or 0 for root in roots]))
        for root in roots if len(roots) > _WHOLE_BY_CHANCE else ():
            if 0 < (found[root].decimals or 0) < decimals <= CENTS:
                found[root] = replace(found[root], decimals=decimals)


def _like_lines(frame: Frame, own: Mapping[int, Sequence[Run]]) -> dict[int, list[Run]]:
    """Returns the rows of a statement, or the columns of a cross table, that are not far below its size."""
    if len(own) < 2 or not (frame.by_rows or frame.is_a_cross_table):
        return {}
    along, like = ("row", _LIKE_ROWS) if frame.by_rows else ("column", _LIKE_COLUMNS)
    lines = {
        root: [run for run in runs if run.series.along == along and run.typical] for root, runs in own.items()
    }
    typical = median([run.typical for runs in lines.values() for run in runs])
    sizes = {root: median([run.typical for run in runs]) for root, runs in lines.items() if runs}
    return {root: lines[root] for root, size in sizes.items() if typical / like <= size <= typical * like**2}


def _common_decimals(lines: Mapping[int, Sequence[Run]], found: Mapping[int, Quantity]) -> int:
    counts: Counter[int] = Counter()
    for root, runs in lines.items():
        counts[found[root].decimals or 0] += sum(run.count for run in runs)
    showing = {each: sum(count for places, count in counts.items() if places >= each) for each in counts}
    return max((each for each, count in showing.items() if count >= counts.total() * _COMMON), default=0)


def _may_be_rounded(runs: Sequence[Run], decimals: int) -> bool:
    are_results = all(run.is_calculated or run.pasted or run.is_whole for run in runs)
    return are_results and median([run.typical for run in runs]) * 10**decimals >= _FEWEST_UNITS
