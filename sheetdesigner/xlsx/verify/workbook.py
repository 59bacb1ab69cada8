"""Reads a written workbook back, and checks it against the one that it was written from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ...core.errors import InputError, VerificationError
from ..areas import as_list
from ..markup import remove
from ..moves import Moves
from ..plan import SheetPlan
from ..references.index import Index, build_index
from ..references.many_formulas import References
from ..styles.model import Font
from ..workbook import FILTER_DATABASE, Workbook, read_workbook
from .cells import cell_faults
from .references import reference_faults


def verify(
    old: Workbook,
    index: Index,
    written: bytes,
    digit_width: Callable[[Font], int],
    plans: Sequence[SheetPlan],
) -> None:
    """Raises a VerificationError if anything was lost, or means something else than it did."""
    try:
        fault = next(_faults(old, index, read_workbook(written, digit_width, like=old), plans), None)
    except InputError as error:
        fault = str(error)
    if fault:
        raise VerificationError(
            f"the result failed the check against the input ({fault}), so nothing was written; try --fit-only"
        )


def _faults(old: Workbook, index: Index, new: Workbook, plans: Sequence[SheetPlan]) -> Iterator[str]:
    moves = {plan.name: plan.moves for plan in plans if plan.moves}
    by_name = {plan.name: plan for plan in plans}
    rebuilt = old.package.linked(old.part, "calcChain")  # Excel makes it anew.
    if lost := set(old.package.parts()) - {*new.package.parts(), *rebuilt}:
        yield f"{min(lost)} is missing"
    if old.tabs != new.tabs:
        yield "the sheets differ"
    for name, sheet in old.sheets.items():
        if not new.package.same(sheet.part, old.package) or name in moves:
            yield from cell_faults(old, new, by_name.get(name, SheetPlan(name)), bool(moves))
    for plan in (plan for plan in plans if plan.rules):
        yield from _rule_faults(old, new, plan)
    if edits := [edit for plan in plans for edit in plan.charts]:
        from .charts import chart_faults  # Most workbooks have no chart.

        yield from chart_faults(old, new, edits, bool(moves))
    if moves:
        for plan in (plan for plan in plans if plan.filter):
            new = _without_filter(old, new, plan)
        yield from reference_faults(index, build_index(new), moves)


def _rule_faults(old: Workbook, new: Workbook, plan: SheetPlan) -> Iterator[str]:
    """Checks the new conditional formats, and takes them out, so that the other references pair up again."""
    before, after = old.sheets[plan.name], new.sheets[plan.name]
    written = [(as_list(rule.areas), *rule.condition.formulas) for rule in after.rules]
    is_missing = any((rule.areas, rule.formula) not in written for rule in plan.rules)
    if is_missing or len(written) != len(before.rules) + len(plan.rules):
        yield f"the conditional formats of {plan.name!r} are not as planned"
    for node in after.root.findall("{*}conditionalFormatting")[-len(plan.rules) :]:
        remove(node)


def _without_filter(old: Workbook, new: Workbook, plan: SheetPlan) -> Workbook:
    """Takes a new filter out of the workbook that was read back, so that its references pair up again.

    Excel keeps the name of a filter that was removed. If the input had such a name, it is put back.
    """
    for node in new.sheets[plan.name].root.findall("{*}autoFilter"):
        remove(node)
    was, now = (
        [
            each
            for each in book.names
            if (each.name.lower(), each.scope) == (FILTER_DATABASE.lower(), plan.name)
        ]
        for book in (old, new)
    )
    if not was:
        return replace(new, names=[each for each in new.names if each not in now])
    references = References([was[0].node.text or ""])
    now[0].node.text = next(references.shifted(*Moves(plan.moves).of_areas(references.areas).T))
    return new
