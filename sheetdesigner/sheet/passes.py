"""The names of the passes that a user may skip, and of the extras that a user may ask for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from ..core.errors import UsageError

Pass = Literal["numbers", "look", "filter", "arrange", "fit", "charts", "print"]
Extra = Literal["convert", "headings", "round", "signals"]
PASSES: tuple[Pass, ...] = get_args(Pass)
EXTRAS: tuple[Extra, ...] = get_args(Extra)


def passes_named(names: Iterable[str] | str) -> tuple[str, ...]:
    return _named(names, PASSES, "pass")


def extras_named(names: Iterable[str] | str) -> tuple[str, ...]:
    return _named(names, EXTRAS, "extra")


def _named(names: Iterable[str] | str, known: Sequence[str], noun: str) -> tuple[str, ...]:
    """A text may hold several names, parted by commas. They come back in the order of `known`."""
    texts = [names] if isinstance(names, str) else names
    given = {name for text in texts for name in str(text).lower().replace(",", " ").split()}
    if unknown := given.difference(known):
        raise UsageError(f"there is no {noun} {min(unknown)!r}; choose from {', '.join(known)}")
    return tuple(name for name in known if name in given)
