"""How to design a workbook, whichever workbook it is. Cheap to import, and safe to hand to a worker."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .core.errors import UsageError
from .sheet.model.method import Method

if TYPE_CHECKING:
    from .models import ModelSettings

__all__ = ["PAPER", "Method", "Options", "model_settings"]

PAPER = Method()


@dataclass(frozen=True)
class Options:
    """Keywords of `design`, for calling it as `design(source, output, **vars(options))`."""

    sheets: Sequence[str] = ()
    fit_only: bool = False
    rearrange: bool = False
    theme: str | None = None
    pins: Sequence[str] = ()
    model: ModelSettings | None = None
    method: Method = PAPER


def model_settings(model: str | ModelSettings | None, base_url: str | None) -> ModelSettings | None:
    if model is None:
        if base_url is not None:
            raise UsageError("--base-url needs --model")
        return None
    from .models import ModelSettings

    settings = ModelSettings(model) if isinstance(model, str) else model
    return settings if base_url is None else replace(settings, base_url=base_url)
