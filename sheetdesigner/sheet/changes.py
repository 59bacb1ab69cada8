"""What a run did to a sheet, in a user's words. Each pass words its own changes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..xlsx.address import Area


class Wording(NamedTuple):
    """The texts may hold `{cells}`, for the first range, and `{count}`."""

    kind: str  # a stable name, for programs
    one: str  # "formatted 1 column"
    many: str  # "formatted {count} columns"
    problem: str | None  # what `check` calls it: "numbers have no format"; None if nothing was mended


class Change(NamedTuple):
    wording: Wording
    cells: Area | None = None  # where they were in the input; None for the whole sheet


class Match(NamedTuple):
    """What one of the user's keys, such as a heading or a range, named on one sheet."""

    key: str
    has_figures: bool
    is_an_address: bool


def summary(changes: Iterable[Change]) -> list[str]:
    """One phrase for each kind of change, in the order of the passes."""
    by_wording: dict[Wording, list[Change]] = {}
    for change in changes:
        by_wording.setdefault(change.wording, []).append(change)
    return [
        (wording.one if len(alike) == 1 else wording.many).format(count=len(alike), cells=alike[0].cells)
        for wording, alike in by_wording.items()
    ]
