"""The options of a design, apart from any workbook. They import quickly, and can go to a worker."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .core.errors import UsageError
from .sheet.assist.method import Method
from .sheet.passes import extras_named, passes_named

if TYPE_CHECKING:
    from .models import ModelSettings
    from .recipes.model import Recipe, RecipeSource
    from .themes import ThemeSource

__all__ = [
    "DEFAULT_METHOD",
    "Method",
    "Options",
    "model_settings",
    "parse_formats",
    "recipe_of",
    "with_files_read",
    "with_recipe",
]

DEFAULT_METHOD = Method()
_WHERE_AND_CODE = re.compile(r'(.+?)=((?:"[^"]*"|\[[^\]]*\]|[^=])++)', re.DOTALL)
_LONGEST_FORMAT = 1000  # characters; Excel allows 255 in a code


@dataclass(frozen=True)
class Options:
    """Holds the keywords of `design`, which can then be called as `design(source, **vars(options))`."""

    sheets: Iterable[str] | str = ()
    fit_only: bool = False
    rearrange: bool = False
    theme: ThemeSource | None = None
    pins: Iterable[str] | str = ()
    model: ModelSettings | None = None
    method: Method = DEFAULT_METHOD
    restyle: bool = False
    formats: Mapping[str, str] | None = None
    paper: str | None = None
    skip: Iterable[str] | str = ()
    also: Iterable[str] | str = ()
    recipe: RecipeSource | None = None


def with_recipe(options: Options) -> Options:
    """Reads the recipe, and takes its options in. The caller's own hold over them, and lists add up."""
    if not isinstance(options.formats or {}, Mapping):
        raise UsageError("give formats as a dict, such as {'Rate': '0.0%'}")
    options = replace(options, skip=passes_named(options.skip), also=extras_named(options.also))
    if options.recipe is None:
        return options
    from .recipes.reader import load_recipe

    recipe = load_recipe(options.recipe)
    saved, mode = Options(**recipe.options), options
    if not (options.fit_only or options.rearrange):
        mode = saved
    return replace(
        options,
        sheets=options.sheets or saved.sheets,
        fit_only=mode.fit_only,
        rearrange=mode.rearrange,
        theme=options.theme or saved.theme,
        pins=(*saved.pins, *([options.pins] if isinstance(options.pins, str) else options.pins)),
        restyle=options.restyle or saved.restyle,
        formats={**(saved.formats or {}), **(options.formats or {})},
        paper=options.paper or saved.paper,
        skip=passes_named([*saved.skip, *options.skip]),
        also=extras_named([*saved.also, *options.also]),
        recipe=replace(recipe, options={}),
    )


def recipe_of(options: Options) -> Recipe:
    """Returns a recipe that gives the same run, but for the model."""
    from .recipes.model import Recipe

    values = dict(vars(with_recipe(options)))
    recipe = values.pop("recipe") or Recipe()
    saved = {key: value for key, value in values.items() if value and key not in ("model", "method")}
    return replace(recipe, options=saved)


def with_files_read(options: Options) -> Options:
    """Reads the recipe and the theme once, for a caller that has many workbooks or another machine."""
    from .themes import load_theme

    options = with_recipe(options)
    return options if options.theme is None else replace(options, theme=load_theme(options.theme) or "none")


def model_settings(model: str | ModelSettings | None, base_url: str | None) -> ModelSettings | None:
    if model is None:
        if base_url is not None:
            raise UsageError("--base-url needs --model")
        return None
    from .models import ModelSettings

    settings = ModelSettings(model) if isinstance(model, str) else model
    return settings if base_url is None else replace(settings, base_url=base_url)


def parse_formats(given: Iterable[str]) -> dict[str, str]:
    """Reads `WHERE=CODE`. The last equals sign outside the code's brackets and quotes parts the two."""
    formats = {}
    for text in given:
        if len(text) > _LONGEST_FORMAT:
            raise UsageError(
                f"a format is longer than the limit of {_LONGEST_FORMAT:,} characters; shorten it"
            )
        if not (found := _WHERE_AND_CODE.fullmatch(text)):
            raise UsageError(
                f"cannot use the format {text!r}; write a heading or range and a code, as 'Rate=0.0%'"
            )
        formats[found[1].strip()] = found[2]
    return formats
