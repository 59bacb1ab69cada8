"""The limit on the number of a sheet's blocks."""

from __future__ import annotations

from ...core.errors import InputError
from ...xlsx import limits


def refuse_too_many(count: int) -> None:
    if count > limits.COMPONENTS:
        raise InputError(
            f"a sheet has more than the limit of {limits.COMPONENTS:,} separate blocks and drawings; "
            "choose the other sheets with --sheet"
        )
