"""Reads a written workbook back, and checks it against the one that it was written from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ...core.errors import InputError, VerificationError
from ..moves import Moves
from ..plan import SheetPlan
from ..references.index import Index, build_index
from ..styles.model import Font
from ..workbook import Workbook, read_workbook
from .cells import cell_faults
from .references import reference_faults


def verify(
    old: Workbook,
    index: Index,
    written: bytes,
    digit_width: Callable[[Font], int],
    plans: Sequence[SheetPlan],
) -> None:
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
    restyles = {plan.name: plan.restyles for plan in plans}
    if lost := set(old.package.parts()) - set(new.package.parts()):
        yield f"{min(lost)} is missing"
    if old.tabs != new.tabs:
        yield "the sheets differ"
    for name, sheet in old.sheets.items():
        if new.sheets[name].cells is not sheet.cells or name in moves:
            yield from cell_faults(
                old, new, name, Moves(moves.get(name, [])), bool(moves), restyles.get(name, [])
            )
    if moves:
        yield from reference_faults(index, build_index(new), moves)
