"""What an expression in a formula can stand for, as far as that is known without calculating it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from .expression import Node
from .usage import ANY_TEXT, Margins, Shape, Spelled

_MOST_TEXTS = 64  # More alternatives than this count as any text.
_LONGEST_TEXT = 2_100  # So does a longer text, which is past the limit of any link or address.
AS_WRITTEN = tuple(Shape)


class Range(NamedTuple):
    """Cells that an expression may return: a reference, or a part or displacement of one."""

    source: int | Spelled  # The ordinal of a reference, or an address in text.
    shapes: tuple[int, ...] = AS_WRITTEN  # The largest Shape that it can have, for each of its source's.
    margins: Margins = Margins()
    whole: bool = True  # It is the source itself, so it has the same size and corner.
    spills: bool = False  # It extends down and right from its source, as far as a spill does.

    def reshaped(self, change: Callable[[int], int]) -> Range:
        return self._replace(shapes=tuple(map(change, self.shapes)), whole=False)


class Lambda(NamedTuple):
    parameters: list[Node]
    body: Node
    variables: Variables


class Result(NamedTuple):
    ranges: frozenset[Range] = frozenset()
    texts: frozenset[Spelled] = frozenset()  # The values that it may have, besides those in its ranges.
    lambdas: tuple[Lambda, ...] = ()
    never_zero: bool = False

    @property
    def as_texts(self) -> frozenset[Spelled]:
        return self.texts | {ANY_TEXT} if self.ranges else self.texts


Variables: TypeAlias = Mapping[str, Result]
ANY_VALUE = Result(texts=frozenset([ANY_TEXT]))
POSITIVE_NUMBER = ANY_VALUE._replace(never_zero=True)
# What an unknown function returns. Its own cell is pinned already, so picking from it needs no note.
ANY_RANGE = Result(frozenset([Range(ANY_TEXT, shapes=(Shape.CELL,) * len(Shape))]))


def constant(word: str) -> Result:
    """A whole number can be part of an address. Of any other word, nothing is known."""
    if not word or (word.isascii() and word.isdigit()):
        digits = word.lstrip("0") or word[:1]
        return Result(texts=frozenset([Spelled(digits, complete=True)]), never_zero=digits not in ("", "0"))
    return ANY_VALUE


def any_of(results: Sequence[Result]) -> Result:
    """Returns the result of an expression that returns one of these."""
    texts = frozenset(text for each in results for text in each.texts)
    return Result(
        frozenset(part for each in results for part in each.ranges),
        texts if len(texts) <= _MOST_TEXTS else ANY_VALUE.texts,
        tuple(function for each in results for function in each.lambdas),
        all(each.never_zero for each in results),
    )


def concatenation(pieces: Sequence[Result]) -> Result:
    """Joins texts. Each is known up to the first piece that is not."""
    texts = {Spelled("", complete=True)}
    for piece in pieces:
        texts = {
            Spelled(start.text + more.text, more.complete) if start.complete else start
            for start, more in product(texts, piece.as_texts or [ANY_TEXT])
        }
        if len(texts) > _MOST_TEXTS or any(len(each.text) > _LONGEST_TEXT for each in texts):
            return ANY_VALUE
    return Result(texts=frozenset(texts))


def addition(terms: Sequence[Result]) -> Result:
    return POSITIVE_NUMBER if all(term.never_zero for term in terms) else ANY_VALUE


def parts_of(ranges: Iterable[Range]) -> frozenset[Range]:
    return frozenset(each._replace(whole=False) for each in ranges)
