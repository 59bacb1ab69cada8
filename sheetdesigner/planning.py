"""Turns a caller's options into a plan for each sheet, which `design` writes and `check` lists."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from .core.errors import UsageError
from .core.house_style import DEFAULT_THEME
from .options import Options
from .recipes.binding import Binding
from .recipes.model import Recipe
from .recipes.places import Places
from .sheet.extras import new_contents
from .sheet.finish.chosen_formats import notes_on_formats
from .sheet.finish.paper import paper_named
from .sheet.job import Mode, Outcome, Settings
from .sheet.pipeline import design_sheet
from .sheet.readings import Readings
from .sources import Names, chosen_sheets, ranges_by_sheet, read_source
from .text.format_codes import require_valid_format
from .themes import load_theme
from .xlsx.plan import SheetPlan
from .xlsx.references.dependencies import Dependencies
from .xlsx.references.index import Index
from .xlsx.workbook import Workbook
from .xlsx.writing.workbook import write_workbook


@dataclass(frozen=True)
class Planned:
    index: Index
    outcomes: list[Outcome]
    usage: dict[str, Any] | None  # of the model, if one was named
    notes: list[str]  # about the whole workbook
    readings: Readings
    places: Mapping[str, Places]  # by sheet
    work: Mapping[str, Settings]  # by sheet


def settings_of(options: Options) -> Settings:
    """Refuses a wrong call before any file is read. It takes the options as `with_recipe` leaves them."""
    if options.fit_only and options.rearrange:
        raise UsageError("--fit-only and --rearrange contradict each other; give one")
    if options.rearrange and "arrange" in options.skip:
        raise UsageError("--rearrange and --skip arrange contradict each other; give one")
    if options.model is None and options.method.needs_model:
        raise UsageError("these options are about a model; name one with --model")
    theme = load_theme(options.theme or ("none" if options.fit_only else DEFAULT_THEME))
    if options.restyle and theme is None:
        raise UsageError("--restyle needs a theme to restyle with; name one with --theme")
    if options.paper:
        paper_named(options.paper)
    for code in (options.formats or {}).values():
        require_valid_format(code)
    mode: Mode = "fit-only" if options.fit_only else "rearrange" if options.rearrange else "auto"
    return Settings(
        mode,
        theme,
        options.restyle,
        options.formats or {},
        options.paper,
        skip=frozenset(options.skip),
        also=frozenset(options.also),
        chart_sheets=not options.sheets,
        searches=options.method.uses("search"),
        reflects=options.method.uses("reflection"),
        ranks=options.method.uses("ranker"),
    )


def plan_workbook(book: Workbook, options: Options, settings: Settings, linked: Names = ()) -> Planned:
    recipe, work = _bound(book, options, settings, linked)
    index, places = recipe.readings.dependencies.index, recipe.places
    retyped = new_contents(recipe.readings, work)
    if first := [SheetPlan(name, retypes=each.retypes) for name, each in retyped.items() if each.retypes]:
        # New contents change what there is to read, so the passes work on a copy that has them already.
        book = read_source(write_workbook(book, index, first))
        recipe, work = _bound(book, options, settings, linked)
    readings = recipe.readings
    if options.model is None:
        outcomes, usage = [design_sheet(readings, book.sheets[name], work[name]) for name in work], None
    else:
        from .rendering import draw_snapshot
        from .sheet.assist.pipeline import design_with_model

        outcomes, usage = design_with_model(readings, work, options.model, options.method, draw_snapshot)
    keys = list(dict.fromkeys(key for each in work.values() for key in each.formats))
    notes = [*recipe.notes(), *notes_on_formats(keys, {each.plan.name: each.matches for each in outcomes})]
    outcomes = [
        retyped[each.plan.name].added_to(each) if each.plan.name in retyped else each for each in outcomes
    ]
    notes += (
        f"the recipe's layout for {name} is not safe for this workbook, and was not used"
        for (name, own), outcome in zip(work.items(), outcomes, strict=True)
        if own.layout and own.layout.rows and own.arranges and outcome.proposer != "kept"
    )
    return Planned(index, outcomes, usage, notes, readings, places, work)


def _bound(
    book: Workbook, options: Options, settings: Settings, linked: Names
) -> tuple[Binding, dict[str, Settings]]:
    """Returns the recipe as it applies to this workbook, and the settings of each sheet to design."""
    chosen = chosen_sheets(book, options.sheets)
    recipe = Binding(
        Dependencies(book), options.recipe if isinstance(options.recipe, Recipe) else Recipe(), chosen
    )
    pins, links = ranges_by_sheet(book, options.pins), ranges_by_sheet(book, linked)
    work = {
        name: recipe.settings(name, replace(settings, pins=pins.get(name, ()), linked=links.get(name, ())))
        for name in chosen
    }
    return recipe, work
