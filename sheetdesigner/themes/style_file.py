"""Reads a house style from a TOML file. docs/house-styles.md lists the keys."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast, get_args

from ..core.colours import (
    READABLE_IF_LARGE,
    VISIBLE_ON_WHITE,
    WHITE,
    contrast,
    full_palette,
    made_readable,
    parse_colour,
    readable_text,
    style_from_colour,
)
from ..core.errors import InputError
from ..core.house_style import DEFAULT_THEME, PAPERS, THEMES, HouseStyle, Negatives, PosterStyle
from ..core.toml_files import nearest_keys, parse_toml, spelled

MAX_BYTES = 2**16
_TOP_KEYS = ("base", "colour", "palette", "font", "negatives", "paper", "colours", "poster")
_SHEET_COLOURS = ("accent", "header_fill", "header_text", "tint", "rule", "muted")
_POSTER_COLOURS = ("background", "text", "button")
_POSTER_FILES = ("font", "headline_font", "logo")
_LONGEST_FONT_NAME = 31  # Excel's limit


class _Section:
    """One table of the file. Each of its errors names the key."""

    def __init__(self, values: Any, name: str, keys: Collection[str]) -> None:
        if not isinstance(values, dict):
            raise InputError(f"`{name}` must be a section: write [{name}], with its keys on the lines below")
        self.prefix = name and name + "."
        self.values: dict[str, Any] = {}
        for key, value in values.items():
            known = spelled(key)
            if known not in keys:
                raise self.error(key, f"is not a key; {_hint(known, keys)}")
            if known in self.values:
                raise self.error(key, "is given twice; keep one")
            self.values[known] = value

    def error(self, key: str, cause: str) -> InputError:
        return InputError(f"`{self.prefix}{key}` {cause}")

    def section(self, key: str, keys: Collection[str]) -> _Section:
        return _Section(self.values.get(key, {}), key, keys)

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if value is not None and not (isinstance(value, str) and value.strip() and value.isprintable()):
            raise self.error(key, f"must be a line of text in quotes, not {value!r}")
        return value and value.strip()

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        value = self.text(key)
        if value and value.lower() not in choices:
            raise self.error(key, f"cannot be {value!r}; choose {', '.join(choices)}")
        return value and value.lower()

    def colours(self, keys: Collection[str]) -> dict[str, str]:
        """Returns the colours that are given for these keys."""
        return {key: self._colour(key, self.values[key]) for key in keys if key in self.values}

    def palette(self, key: str) -> list[str]:
        if not isinstance(values := self.values.get(key, []), list):
            raise self.error(key, 'must be a list of colours, such as ["#C8102E", "#003B5C"]')
        colours = [self._colour(key, value) for value in values]
        for colour in colours:
            if contrast(colour, WHITE) < VISIBLE_ON_WHITE:
                raise self.error(key, f"has #{colour}, which would not show on a white chart; leave it out")
        return colours

    def _colour(self, key: str, value: Any) -> str:
        if not (isinstance(value, str) and (colour := parse_colour(value))):
            raise self.error(key, f'has {value!r}, which is not a colour; write it as "#C8102E"')
        return colour


def read_style_file(data: bytes, folder: Path | None) -> HouseStyle:
    top = _Section(parse_toml(data, MAX_BYTES, 'colour = "#C8102E"'), "", _TOP_KEYS)
    style = _sheet_colours(top)
    if palette := top.palette("palette"):
        style = replace(style, palette=full_palette(palette))
    if (font := top.text("font")) and font.lower().endswith((".ttf", ".otf")):
        raise top.error("font", 'is a name such as "Arial"; a font file goes under [poster]')
    if font and len(font) > _LONGEST_FONT_NAME:
        raise top.error("font", f"is longer than the {_LONGEST_FONT_NAME} characters that Excel allows")
    return replace(
        style,
        font=font,
        negatives=cast(Negatives, top.choice("negatives", get_args(Negatives)) or style.negatives),
        paper=top.choice("paper", PAPERS),
        poster=_poster_style(top.section("poster", _POSTER_COLOURS + _POSTER_FILES), folder),
    )


def _sheet_colours(top: _Section) -> HouseStyle:
    """Starts from the brand's colour or a built-in theme, and lays the single colours over that."""
    section = top.section("colours", _SHEET_COLOURS)
    chosen, base = section.colours(_SHEET_COLOURS), top.choice("base", THEMES)
    brand = top.colours(["colour"]).get("colour")
    if base and brand:
        raise top.error("base", "and `colour` both set every colour; keep one")
    if not base:
        brand = brand or chosen.get("header_fill") or chosen.get("accent")
    style = style_from_colour(brand) if brand else THEMES[base or DEFAULT_THEME]
    colours: dict[str, Any] = {key: getattr(style, key) for key in _SHEET_COLOURS} | chosen
    if "header_fill" in chosen and "header_text" not in chosen:
        colours["header_text"] = readable_text(chosen["header_fill"])
    if "header_text" in chosen and "header_fill" not in chosen and brand:
        colours["header_fill"] = brand
    if "accent" not in chosen:
        colours["accent"] = made_readable(colours["accent"], colours["tint"])
    _require_contrast(section, "header_text", colours["header_text"], colours["header_fill"])
    _require_contrast(section, "tint", colours["tint"], "000000")
    for key in ("accent", "muted"):
        _require_contrast(section, key, colours[key], WHITE)
    _require_contrast(section, "accent", colours["accent"], colours["tint"])
    return replace(style, **colours)


def _poster_style(section: _Section, folder: Path | None) -> PosterStyle:
    colours = section.colours(_POSTER_COLOURS)
    if "text" in colours and "background" in colours:
        _require_contrast(section, "text", colours["text"], colours["background"])
    names = {key: name for key in _POSTER_FILES if (name := section.text(key))}
    files = {key: str(folder / name) for key, name in names.items()} if folder else {}
    return PosterStyle(**colours, **files)


def _require_contrast(section: _Section, key: str, colour: str, other: str) -> None:
    """Colours that the user chose need only WCAG's contrast for large text. Derived ones reach 4.5."""
    if (ratio := contrast(colour, other)) < READABLE_IF_LARGE:
        raise section.error(
            key,
            f"makes text hard to read: #{colour} and #{other} have a contrast of {ratio:.1f}, and need "
            f"{READABLE_IF_LARGE:.0f}; change it, or leave it out to have it derived",
        )


def _hint(key: str, keys: Collection[str]) -> str:
    homes: Mapping[str, Collection[str]] = {
        "above the first section": _TOP_KEYS,
        "under [colours]": _SHEET_COLOURS,
        "under [poster]": _POSTER_COLOURS + _POSTER_FILES,
    }
    if home := next((place for place, known in homes.items() if key in known), None):
        return f"put it {home}"
    return nearest_keys(key, keys)
