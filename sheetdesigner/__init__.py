"""Turns a raw workbook into one that looks designed, with nothing lost."""

from importlib import import_module
from typing import TYPE_CHECKING

from .core.errors import (
    InputError,
    ModelError,
    OutputError,
    SheetDesignerError,
    UsageError,
    VerificationError,
)

if TYPE_CHECKING:
    from .api import Result, design, score

__all__ = [
    "InputError",
    "ModelError",
    "OutputError",
    "Result",
    "SheetDesignerError",
    "UsageError",
    "VerificationError",
    "design",
    "score",
]
_HOMES = {"Result": "api", "design": "api", "score": "api"}


def __getattr__(name: str) -> object:
    """Each command then loads only what it uses."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
