"""Writes a recipe as the dict that a caller could have given, and as TOML."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from .model import VERSION, Layout, Parts, Recipe, SheetRecipe


def as_values(recipe: Recipe) -> dict[str, Any]:
    options = {"only" if key == "sheets" else key: value for key, value in recipe.options.items()}
    sheets = {name: values for name, each in recipe.sheets.items() if (values := _sheet_values(each))}
    return _stated({"version": VERSION, **options, "kinds": recipe.kinds, "sheets": sheets})


def entry_value(entry: Parts) -> Any:
    if isinstance(entry, list):
        return [entry_value(each) for each in entry]
    if isinstance(entry, str):
        return entry
    return {"from" if key == "start" else key: text for key, text in asdict(entry).items() if text}


def entry_text(entry: Parts) -> str:
    """Returns an entry as it would be typed."""
    return str(_inline(entry_value(entry)).as_string())


def layout_value(layout: Layout) -> Any:
    rows = entry_value(layout.rows)
    more = _stated(
        {"column": layout.column > 1 and layout.column, "indent": layout.indent, "grid": layout.grid}
    )
    return {"rows": rows, **more} if more else rows


def as_toml(recipe: Recipe) -> str:
    return "\n".join(_section_lines((), as_values(recipe))).strip() + "\n"


def section_line(*names: str) -> str:
    import tomlkit

    return f"[{tomlkit.key(names).as_string()}]"


def _sheet_values(sheet: SheetRecipe) -> dict[str, Any]:
    wide, tall = sheet.pages or (0, 0)
    values = _stated(
        {
            **{role: entry_value(list(places)) for role, places in sheet.roles.items()},
            "pins": entry_value(list(sheet.pins)),
            "skip": sheet.skip,
            "orientation": sheet.orientation,
            "pages_wide": wide,
            "pages_tall": tall,
            "formats": sheet.formats,
            "kinds": sheet.kinds,
            "chart_titles": sheet.chart_titles,
        }
    )
    return values | ({"layout": layout_value(sheet.layout)} if sheet.layout else {})


def _stated(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in values.items() if value}


def _section_lines(path: Sequence[str], values: Mapping[str, Any]) -> list[str]:
    """A section's own keys must come before any section within it."""
    import tomlkit

    inner = {key: value for key, value in values.items() if isinstance(value, Mapping)}
    lines = [
        f"{tomlkit.key(key).as_string()} = {_inline(value).as_string()}"
        for key, value in values.items()
        if key not in inner
    ]
    if path and lines:
        lines = ["", section_line(*path), *lines]
    return lines + [line for key, value in inner.items() for line in _section_lines([*path, key], value)]


def _inline(value: Any) -> Any:
    import tomlkit  # Only a run that writes a recipe needs it.

    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        return table
    return tomlkit.item(value)
