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
    from .api import Result, check, design, read, review, score
    from .frames import Chart, Table, design_report
    from .options import Method
    from .poster import design_poster
    from .render_api import render, render_pdf

    __version__: str

__all__ = [
    "Chart",
    "InputError",
    "Method",
    "ModelError",
    "OutputError",
    "Result",
    "SheetDesignerError",
    "Table",
    "UsageError",
    "VerificationError",
    "__version__",
    "check",
    "design",
    "design_poster",
    "design_report",
    "read",
    "render",
    "render_pdf",
    "review",
    "score",
]
_HOMES = {
    **dict.fromkeys(["Result", "check", "design", "read", "review", "score"], "api"),
    **dict.fromkeys(["Chart", "Table", "design_report"], "frames"),
    "Method": "options",
    "design_poster": "poster",
    **dict.fromkeys(["render", "render_pdf"], "render_api"),
}


def __getattr__(name: str) -> object:
    """Imports a public name when it is first used, so that each command loads only what it needs."""
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
