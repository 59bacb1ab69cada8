"""Declares read-only dataclasses in a quarter of the time that `@dataclass(frozen=True)` takes.

That decorator compiles six methods for each class whenever a module is imported. For the product's classes
together, this took longer than designing a typical workbook.
"""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[Class]) -> type[Class]:
    """Makes a dataclass that is compared and hashed by its fields.

    Only mypy refuses an assignment to a field, so the public interface keeps to frozen dataclasses.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__  # Otherwise one is made from the signature, which is slow.
    made: Any = dataclass(eq=False, repr=False)(cls)
    compared = attrgetter(*(each.name for each in fields(made) if each.compare))

    def equals(self: object, other: object) -> bool:
        return type(other) is type(self) and compared(self) == compared(other)

    made.__eq__, made.__hash__, made.__repr__ = equals, lambda self: hash(compared(self)), _shown
    return cls


def _shown(self: Any) -> str:
    values = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(values)})"
