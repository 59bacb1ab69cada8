"""Runs every check on a workbook, and puts what they find in order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import get_args

from ..sheet.readings import Readings
from ..xlsx.moves import Moves
from ..xlsx.plan import SheetPlan
from .concerns import MOST_RANGES, Concern, ConcernKind, Slip
from .errors import error_values
from .fills import broken_fills
from .hidden import hidden_things
from .links import bad_links
from .subject import Subject
from .sums import wrong_sums
from .typed_totals import wrong_totals
from .values import ignored_texts, wrapped_durations

_CHECKS = wrong_sums, wrong_totals, ignored_texts, wrapped_durations, broken_fills, bad_links


def review_workbook(
    readings: Readings, names: Iterable[str], plans: Sequence[SheetPlan] = ()
) -> list[Concern]:
    """Reviews the named sheets. With plans, the concerns are those of the result, at its addresses."""
    book = readings.dependencies.book

    @cache
    def subject(name: str) -> Subject:
        return Subject(readings, name, subject)

    shown = [subject(name) for name in book.sheets if not book.sheets[name].hidden]
    reviewed = [subject(name) for name in names if not book.sheets[name].hidden]
    slips = [*error_values(reviewed), *hidden_things(book, shown)]
    for each in reviewed:
        slips += _each_cell_once([slip for check in _CHECKS for slip in check(each)])
    subject.cache_clear()  # The subjects refer to each other, which would keep their arrays alive.
    slips.sort(key=lambda slip: get_args(ConcernKind).index(slip.kind))
    by_sheet = {plan.name: plan for plan in plans}
    concerns = []
    for slip in slips:
        plan = by_sheet.get(slip.sheet or "", SheetPlan(""))
        if not _is_mended(slip, plan):
            concerns.append(slip.after(Moves(plan.moves)))
    return concerns


def _each_cell_once(slips: Sequence[Slip]) -> list[Slip]:
    """A short sum is often an odd formula too, and a wrong total a typed one. The graver slip is kept."""
    graver = ("short-sum", "counted-twice", "wrong-total")
    named = [area for slip in slips if slip.kind in graver for area in slip.areas[:MOST_RANGES]]
    kept = []
    for slip in slips:
        if slip.kind in ("typed-over", "odd-formula"):
            slip = slip._replace(
                areas=[area for area in slip.areas if not any(each.holds(area) for each in named)]
            )
        kept += [slip] if slip.areas else []
    return kept


def _is_mended(slip: Slip, plan: SheetPlan) -> bool:
    """A duration no longer wraps once the run gives it another format, as the user may have asked."""
    if slip.kind != "wrapped-duration":
        return False
    formatted = [
        area for look, areas in plan.restyles if "[h" in (look.number_format or "") for area in areas
    ]
    return all(
        any(area.holds(each) for area in formatted) for each in map(Moves(plan.moves).area, slip.areas)
    )
