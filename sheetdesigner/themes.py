"""Turns what the user gave as `--theme` into a house style."""

from __future__ import annotations

import os
from typing import TypeAlias

from .core.errors import UsageError
from .core.files import PathName
from .core.house_style import THEMES, HouseStyle

ThemeSource: TypeAlias = PathName | HouseStyle


def load_theme(theme: ThemeSource) -> HouseStyle | None:
    """The theme "none" has no house style."""
    if isinstance(theme, HouseStyle):
        return theme
    name = os.fspath(theme)
    if name.lower() not in (*THEMES, "none"):
        raise UsageError(f"there is no theme {name!r}; choose {', '.join(THEMES)} or none")
    return THEMES.get(name.lower())
