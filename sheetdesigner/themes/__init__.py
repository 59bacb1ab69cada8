"""Turns what the user gave as `--theme` into a house style."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TypeAlias

from ..core.colours import parse_colour, style_from_colour
from ..core.errors import InputError, UsageError
from ..core.files import PathName, read_bytes
from ..core.house_style import THEMES, HouseStyle

ThemeSource: TypeAlias = PathName | HouseStyle

MAX_BYTES = 100 * 2**20
WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xltx", ".xltm")
_CHOICES = f"{', '.join(THEMES)}, none, a colour in quotes such as '#C8102E', a .toml file or a workbook"


def load_theme(theme: ThemeSource) -> HouseStyle | None:
    """Reads a theme's name, a colour, a TOML file or a workbook to take after. "none" gives None."""
    if isinstance(theme, HouseStyle):
        return theme
    name = os.fspath(theme)
    if is_style_file(name):
        path = Path(name).expanduser()
        try:
            data = read_bytes(path, MAX_BYTES)
        except InputError as error:
            raise InputError(f"the theme {name}: {error}") from error
        return theme_from_bytes(data, name, folder=path.absolute().parent)
    return named_theme(name)


def named_theme(name: str) -> HouseStyle | None:
    """Reads a theme's name or a colour. It opens no file, so a server may pass it what a client sent."""
    if (key := name.strip().lower()) in (*THEMES, "none"):
        return THEMES.get(key)
    if colour := parse_colour(name):
        return style_from_colour(colour)
    raise UsageError(f"there is no theme {name!r}; choose {_CHOICES}")


def theme_from_bytes(data: bytes, name: str, folder: Path | None = None) -> HouseStyle:
    """Reads the content of a TOML file or a workbook. The ending of `name` says which it is.

    The fonts and the logo that a TOML file names are looked for in `folder`. Without one they are left out,
    so an upload can never lead to a file on this machine.
    """
    if not is_style_file(name):
        raise UsageError(f"the theme {name} is neither a .toml file nor a workbook such as .xlsx")
    try:
        if name.lower().endswith(".toml"):
            from .style_file import read_style_file

            return read_style_file(data, folder)
        from .like_workbook import style_like  # reading a workbook needs NumPy and lxml

        return style_like(data)
    except InputError as error:
        raise InputError(f"the theme {name}: {error}") from error


def is_style_file(name: str) -> bool:
    return name.lower().endswith((".toml", *WORKBOOK_ENDINGS))
