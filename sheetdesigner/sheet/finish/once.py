"""Lets the passes of all the sheets share what is true of the whole workbook."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from ...xlsx.package.archive import Package
from ...xlsx.workbook import Workbook

Rest = ParamSpec("Rest")
Found = TypeVar("Found")


def once_per_workbook(
    find: Callable[Concatenate[Workbook, Rest], Found],
) -> Callable[Concatenate[Workbook, Rest], Found]:
    """Like `functools.cache`, but a result is freed with its workbook."""
    known: WeakKeyDictionary[Package, dict[object, Found]] = WeakKeyDictionary()

    @wraps(find)
    def remembered(book: Workbook, /, *rest: Rest.args, **named: Rest.kwargs) -> Found:
        results, key = known.setdefault(book.package, {}), (rest, *named.items())
        if key not in results:
            results[key] = find(book, *rest, **named)
        return results[key]

    return remembered
