"""Reads a recipe from a file or a dict, and refuses each mistake by the name of its key."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

from ..core.errors import InputError, UsageError
from ..core.files import read_bytes
from ..core.house_style import PAPERS, HouseStyle
from ..core.toml_files import nearest_keys, parse_toml, spelled
from ..sheet.corrections import KINDS, ROLES
from ..sheet.passes import extras_named, passes_named
from ..text.format_codes import require_valid_format
from ..themes import is_style_file, named_theme
from ..xlsx.address import Area
from .model import VERSION, LastRow, Layout, NextLabel, Parts, Place, Recipe, RecipeSource, SheetRecipe, Span

MAX_BYTES = 2**20
_LARGEST_COUNT = 1000  # of pages or columns
_DEEPEST_LAYOUT = 20
_SWITCHES = ("restyle", "fit_only", "rearrange")
_TOP_KEYS = (
    "version",
    "theme",
    "paper",
    *_SWITCHES,
    "only",
    "skip",
    "also",
    "pins",
    "formats",
    "kinds",
    "sheets",
)
_PAGE_KEYS = ("pages_wide", "pages_tall")
_SHEET_KEYS = (
    *ROLES,
    "unsure",
    "pins",
    "skip",
    "formats",
    "kinds",
    "chart_titles",
    "orientation",
    *_PAGE_KEYS,
    "layout",
)
# A recipe is passed from hand to hand, so it cannot send a workbook anywhere or name a file to write.
_ONLY_ON_THE_COMMAND = ("model", "base_url", "trace", "report", "preview")
# People type a flag's own name, or a role in the plural.
_SYNONYMS = {"pin": "pins", "format": "formats", "sheet": "only", "note": "text", "notes": "text"} | {
    role + "s": role for role in ("table", "form", "caption", "header", "section", "subtotal", "total")
}

Read = TypeVar("Read")


def load_recipe(source: RecipeSource) -> Recipe:
    """A theme's file is looked for beside the recipe's own, or for a dict in the current folder."""
    if isinstance(source, Recipe):
        return source
    if isinstance(source, Mapping):
        return _named("the recipe", lambda: _recipe(source, Path()))
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"cannot read a recipe from {type(source).__name__}; give a path or a dict")
    path, name = Path(source).expanduser(), f"the recipe {os.fspath(source)}"
    try:
        data = read_bytes(path, MAX_BYTES)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    return _named(name, lambda: _recipe(_toml_values(data), path.absolute().parent))


def _toml_values(data: bytes) -> dict[str, Any]:
    return parse_toml(data, MAX_BYTES, 'total = ["Gross profit"] or [sheets."P&L"]')


def uploaded_recipe(data: bytes, name: str) -> Recipe:
    """A theme's file keeps the name that the recipe gives it, and the server must never open that."""
    read = _json_values if data.lstrip().startswith(b"{") else _toml_values  # No TOML starts so.
    return _named(f"the recipe {name}".strip(), lambda: _recipe(read(data), None))


def _json_values(data: bytes) -> Any:
    if len(data) > MAX_BYTES:
        raise UsageError(f"it is larger than the limit of {MAX_BYTES // 2**10:,} kB")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"it is neither TOML nor JSON: {error}") from error


def _named(name: str, read: Callable[[], Recipe]) -> Recipe:
    try:
        return read()
    except (InputError, UsageError) as error:
        raise UsageError(f"{name}: {error}") from error


class _Section:
    """One table of the file. Each of its errors names the key."""

    def __init__(self, values: Any, name: str, keys: Collection[str]) -> None:
        if not isinstance(values, Mapping):
            raise UsageError(f"`{name}` must be a section: write [{name}], with its keys on the lines below")
        self._where = name and f" under [{name}]"
        self.values: dict[str, Any] = {}
        for given, value in values.items():
            key = _SYNONYMS.get(spelled(given), spelled(given))
            if key not in keys:
                raise self.error(given, f"is not a key; {_hint(key, keys)}")
            if key in self.values:
                raise self.error(given, "is given twice; keep one")
            if value is not None:
                self.values[key] = value

    def error(self, key: str, cause: str) -> UsageError:
        return UsageError(f"`{key}`{self._where} {cause}")

    def checked(self, key: str, read: Callable[[Any], Read], value: Any) -> Read:
        try:
            return read(value)
        except UsageError as error:
            raise UsageError(f"`{key}`{self._where}: {error}") from error

    def listed(self, key: str) -> list[Any]:
        """A single entry needs no brackets."""
        value = self.values.get(key, [])
        return list(value) if isinstance(value, list | tuple) else [value]

    def texts(self, key: str) -> list[str]:
        return [self.checked(key, _text, each) for each in self.listed(key)]

    def places(self, key: str) -> list[Place]:
        return [self.checked(key, _place, each) for each in self.listed(key)]

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        return self.checked(key, _one_of(choices), self.values[key]) if key in self.values else None

    def pairs(self, key: str, read: Callable[[Any], str], example: str) -> dict[str, str]:
        if not isinstance(pairs := self.values.get(key, {}), Mapping):
            raise self.error(key, f"must be a section with lines such as {example}")
        if key == "formats" and (
            stray := next((each for each in pairs if _is_stray(each, pairs[each])), None)
        ):
            raise self.error(stray, "stands under [formats]; move it above the first section")
        return {str(where): self.checked(f'{key}."{where}"', read, what) for where, what in pairs.items()}

    def formats(self) -> dict[str, str]:
        return self.pairs("formats", _format, '"Var %" = "0.0%"')

    def kinds(self) -> dict[str, str]:
        return self.pairs("kinds", _one_of(KINDS), '"Rate" = "percent"')


def _recipe(values: Mapping[str, Any], folder: Path | None) -> Recipe:
    version = values.get("version", VERSION)
    if version != VERSION:
        raise UsageError(
            f"`version` is {version!r}, and this SheetDesigner reads version {VERSION}; upgrade it"
        )
    top = _Section(values, "", _TOP_KEYS)
    options: dict[str, Any] = {
        "theme": top.checked("theme", lambda theme: _theme(theme, folder), top.values.get("theme")),
        "paper": top.choice("paper", PAPERS),
        "sheets": tuple(top.texts("only")),
        "skip": top.checked("skip", passes_named, top.texts("skip")),
        "also": top.checked("also", extras_named, top.texts("also")),
        "pins": tuple(top.texts("pins")),
        "formats": top.formats(),
        **{key: top.checked(key, _switch, top.values.get(key, False)) for key in _SWITCHES},
    }
    if options["fit_only"] and options["rearrange"]:
        raise top.error("fit_only", "and `rearrange` contradict each other; keep one")
    if not isinstance(sheets := top.values.get("sheets", {}), Mapping):
        raise top.error(
            "sheets", 'holds corrections, as in [sheets."P&L"]; to choose sheets, write only = ["P&L"]'
        )
    return Recipe(
        {key: value for key, value in options.items() if value},
        top.kinds(),
        {str(name): _sheet(_Section(each, f'sheets."{name}"', _SHEET_KEYS)) for name, each in sheets.items()},
    )


def _sheet(section: _Section) -> SheetRecipe:
    section.places("unsure")  # It leaves rows to the reader, as saying nothing does.
    wide, tall = (section.checked(key, _count, section.values.get(key, 0)) for key in _PAGE_KEYS)
    return SheetRecipe(
        {role: places for role in ROLES if (places := section.places(role))},
        section.places("pins"),
        section.checked("skip", passes_named, section.texts("skip")),
        section.formats(),
        section.kinds(),
        section.pairs("chart_titles", _text, '"Chart 1" = "Revenue by month"'),
        section.choice("orientation", ("portrait", "landscape")),
        (wide, tall) if wide or tall else None,
        section.checked("layout", _layout, section.values["layout"]) if "layout" in section.values else None,
    )


def _hint(key: str, keys: Collection[str]) -> str:
    if key in _ONLY_ON_THE_COMMAND:
        return f"a recipe cannot send or write anything, so give --{key.replace('_', '-')} with the command"
    if key in _TOP_KEYS and keys == _SHEET_KEYS:
        return "put it above the first section"
    if key in _SHEET_KEYS and keys == _TOP_KEYS:
        return 'put it under a sheet, as in [sheets."P&L"], or under [sheets."*"] for every sheet'
    return nearest_keys(key, keys)


def _is_stray(key: object, value: object) -> bool:
    """In TOML an option that is typed at the end of the file falls into the last section."""
    if key not in _TOP_KEYS:
        return False
    return not isinstance(value, str) or not set(value) & set("0#@")


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise UsageError(f"it needs some text in quotes, not {value!r}")
    return value


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise UsageError(f"write true or false without quotes, not {value!r}")
    return value


def _count(value: Any) -> int:
    if type(value) is not int or not 0 <= value <= _LARGEST_COUNT:
        raise UsageError(f"write a whole number up to {_LARGEST_COUNT:,} without quotes, not {value!r}")
    return value


def _one_of(choices: Collection[str]) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if (choice := str(value).strip().lower().replace("_", " ")) not in choices:
            raise UsageError(f"it cannot be {value!r}; choose {', '.join(choices)}")
        return choice

    return read


def _format(value: Any) -> str:
    require_valid_format(code := _text(value))
    return code


def _theme(value: Any, folder: Path | None) -> str | HouseStyle | None:
    if value is None or isinstance(value, HouseStyle):
        return value
    name = _text(os.fspath(value) if isinstance(value, os.PathLike) else value)
    if not is_style_file(name):
        named_theme(name)
    elif folder:
        return str(folder / Path(name).expanduser())
    return name


def _place(value: Any) -> Place:
    """A whole number is a row."""
    if type(value) is int:
        return _range(f"{value}:{value}")
    if not isinstance(value, Mapping):
        return _text(value)
    given = {spelled(key): _text(each) for key, each in value.items()}
    if given.keys() == {"last_row_of"}:
        return LastRow(**given)
    if given.keys() == {"label", "after"}:
        return NextLabel(**given)
    if columns := given.get("columns"):
        given["columns"] = _range(columns if ":" in columns else f"{columns}:{columns}")
    if given.keys() - {"columns"} not in ({"from"}, {"from", "to"}, {"from", "before"}):
        raise UsageError(
            f"cannot use {dict(value)!r}; give `from`, perhaps with `to` or `before` and with `columns`; "
            "or `label` with `after`; or `last_row_of`"
        )
    return Span(given.pop("from"), **given)


def _range(text: str) -> str:
    try:
        Area.parse(text)
    except ValueError as error:
        raise UsageError(str(error)) from None
    return text


def _layout(value: Any) -> Layout:
    """A list by itself stands for the layout's rows."""
    section = _Section(
        value if isinstance(value, Mapping) else {"rows": value}, "", ("rows", "column", "indent", "grid")
    )
    column, indent = (
        section.checked(key, _count, section.values.get(key, 0)) for key in ("column", "indent")
    )
    grid = section.checked("grid", _switch, section.values.get("grid", False))
    return Layout([_parts(each) for each in section.listed("rows")], max(column, 1), indent, grid)


def _parts(value: Any, depth: int = 0) -> Parts:
    if not isinstance(value, list):
        return _place(value)
    if depth > _DEEPEST_LAYOUT:
        raise UsageError("its lists are nested too deeply")
    return [_parts(each, depth + 1) for each in value]
