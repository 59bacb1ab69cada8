"""What a worker does for each route. Each gives the body of the response."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import TypeAdapter

import sheetdesigner
from sheetdesigner import InputError, UsageError
from sheetdesigner.core.house_style import HouseStyle
from sheetdesigner.in_place import InPlace, in_place
from sheetdesigner.options import Options, recipe_of
from sheetdesigner.preview import Comparison, compare, pane_view, results_page
from sheetdesigner.recipes.editing import corrected
from sheetdesigner.recipes.model import Recipe
from sheetdesigner.recipes.places import Places
from sheetdesigner.recipes.reader import uploaded_recipe
from sheetdesigner.recipes.writer import as_toml, as_values
from sheetdesigner.render_api import print_source
from sheetdesigner.report import Report, SheetScore
from sheetdesigner.sheet.readings import Readings
from sheetdesigner.sources import chosen_sheets, read_source
from sheetdesigner.themes import is_style_file, named_theme, theme_from_bytes
from sheetdesigner.xlsx.package.tabs import worksheet_tabs
from sheetdesigner.xlsx.references.dependencies import Dependencies

from .schemas import Correction
from .wording import in_pane_words


class Upload(NamedTuple):
    name: str
    data: bytes


class ChosenTheme(NamedTuple):
    """A theme's name or a colour, or else an uploaded file's name and content."""

    name: str | None
    data: bytes | None = None


@dataclass(frozen=True)
class Pictures:
    """A sheet as two SVG documents."""

    name: str
    before: str
    after: str


@dataclass(frozen=True)
class Plan:
    report: Report
    pictures: list[Pictures]
    view: str  # the results as HTML, for the pane; each image names its place in `pictures`
    in_place: InPlace
    workbook: str  # in base64


@dataclass(frozen=True)
class Printed:
    pdf: str  # in base64
    pages: int
    notes: list[str]  # what could not be drawn


@dataclass(frozen=True)
class Scores:
    sheets: list[SheetScore]


@dataclass(frozen=True)
class SheetNames:
    sheets: list[str]


@dataclass(frozen=True)
class SavedRecipe:
    recipe: dict[str, Any]
    toml: str


_RECIPE = TypeAdapter(SavedRecipe)
_PLAN, _SCORES, _NAMES = TypeAdapter(Plan), TypeAdapter(Scores), TypeAdapter(SheetNames)
_PRINTED = TypeAdapter(Printed)


def design(upload: Upload, **options: Any) -> bytes:
    return _designed(upload, **options).workbook


def plan(upload: Upload, **options: Any) -> bytes:
    result = _designed(upload, **options)
    compared = _compared(upload, result)
    pictures = [Pictures(each.report.name, *each.svgs()) for each in compared.sheets]
    operations = in_place(compared.original, compared.designed, result)
    view, workbook = pane_view(compared, result.places, in_pane_words), b64encode(result.workbook).decode()
    return _PLAN.dump_json(Plan(result.report, pictures, view, operations, workbook))


def preview(upload: Upload, **options: Any) -> bytes:
    return results_page(_compared(upload, _designed(upload, **options))).encode(errors="replace")


def recipe(
    upload: Upload, correction: Correction | None, theme: ChosenTheme, recipe: Upload | None, **options: Any
) -> bytes:
    """A theme's file goes by its name alone, and so is looked for beside the saved recipe."""
    merged = recipe_of(Options(theme=theme.name, recipe=_recipe(recipe), **options))
    if correction:
        book = read_source(upload.data)
        places = Places(Readings(Dependencies(book)), chosen_sheets(book, correction.sheet)[0])
        merged = corrected(merged, places, correction.cells, correction.key, correction.value)
    text = as_toml(merged)
    return _RECIPE.dump_json(SavedRecipe(as_values(uploaded_recipe(text.encode(errors="replace"), "")), text))


def pdf(upload: Upload, sheets: list[str]) -> bytes:
    printed = print_source(upload.data, upload.name, sheets)
    return _PRINTED.dump_json(Printed(b64encode(printed.data).decode(), printed.pages, printed.notes))


def sheets(upload: Upload, **_: Any) -> bytes:
    return _NAMES.dump_json(SheetNames([tab.name for tab in worksheet_tabs(upload.data) if not tab.hidden]))


def _compared(upload: Upload, result: sheetdesigner.Result) -> Comparison:
    return compare(upload.name, result.original, result.workbook, result.report, result.outcomes)


def score(upload: Upload, **options: Any) -> bytes:
    return _SCORES.dump_json(Scores(sheetdesigner.score(upload.data, **options)))


def _designed(
    upload: Upload, theme: ChosenTheme, recipe: Upload | None, **options: Any
) -> sheetdesigner.Result:
    saved = _recipe(recipe)
    if not theme.name and is_style_file(name := saved.options.get("theme", "")):
        raise UsageError(f"the recipe takes its theme from {name}; send that file too, as theme_file")
    return sheetdesigner.design(upload.data, theme=_house_style(theme), recipe=saved, **options)


def _recipe(upload: Upload | None) -> Recipe:
    return uploaded_recipe(upload.data, upload.name) if upload else Recipe()


def _house_style(theme: ChosenTheme) -> HouseStyle | str | None:
    """Reads the theme without opening any file, whatever the request calls it."""
    if not theme.name:
        return None
    if theme.data is None:
        return named_theme(theme.name) or "none"
    try:
        return theme_from_bytes(theme.data, theme.name)
    except InputError as error:
        raise UsageError(str(error)) from error  # an InputError would be blamed on the workbook
