"""Lets every sheet's passes share what was worked out from one workbook."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])


def once_per_workbook(find: Function) -> Function:
    """Caches results until the first argument, a workbook or its package, is freed."""
    known: WeakKeyDictionary[object, dict[object, object]] = WeakKeyDictionary()

    @wraps(find)
    def remembered(source: object, *rest: object) -> object:
        results = known.setdefault(getattr(source, "package", source), {})
        if rest not in results:
            results[rest] = find(source, *rest)
        return results[rest]

    return cast(Function, remembered)
