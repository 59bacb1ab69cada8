"""Turns a recipe into what one workbook's reader and passes are given, and notes what it names in vain."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import TypeVar, cast

from ..sheet.arrangement import Arrangement, Nest
from ..sheet.corrections import BLOCK_ROLES, ROLES, Corrections
from ..sheet.finish.chosen_formats import chosen_formats
from ..sheet.job import Job, Settings
from ..sheet.model import Meaning
from ..sheet.readings import Readings
from ..xlsx.address import Area
from ..xlsx.areas import as_list, cells_as_areas, coalesce
from ..xlsx.page.setup import Orientation, PageEdit
from ..xlsx.references.dependencies import Dependencies
from .model import Layout, Parts, Place, Recipe, SheetRecipe
from .places import Places
from .writer import entry_text, section_line

Found = TypeVar("Found")


class Binding:
    """`readings` are the corrected ones. `chosen` are the sheets of the run, the only ones that get notes."""

    def __init__(self, dependencies: Dependencies, recipe: Recipe, chosen: Sequence[str]) -> None:
        self._book, self._recipe, self._chosen = dependencies.book, recipe, chosen
        self._matched: dict[tuple[str, str, Place], bool] = {}  # by the section, the key and the entry
        self.readings = plain = Readings(dependencies)
        self.places = {name: Places(plain, name) for name in self._book.sheets}
        self._roles = {name: self._find_roles(name) for name in self._book.sheets}
        corrections = {name: found for name in self._roles if (found := self._corrections(name))}
        if corrections:
            self.readings = Readings(dependencies, corrections)
        # A heading names a column of figures only in the corrected reading.
        if kinds := {name: own for name in self._book.sheets if (own := self._kinds(name))}:
            corrections |= {
                name: replace(corrections.get(name, Corrections()), kinds=found)
                for name, found in kinds.items()
            }
            self.readings = Readings(dependencies, corrections)

    def settings(self, name: str, settings: Settings) -> Settings:
        """Adds what the recipe says of one sheet to the settings of the run."""
        leave = self._roles[name].get("leave", [])
        settings = replace(settings, leave=leave, pins=[*settings.pins, *leave])
        for pattern, own in self._sections(name):
            titles = {
                n: text for key, text in own.chart_titles.items() for n in self._charts(pattern, name, key)
            }
            page = settings.page
            settings = replace(
                settings,
                pins=[
                    *settings.pins,
                    *(area for each in own.pins for area in self._pins(pattern, name, each)),
                ],
                skip=settings.skip | set(own.skip),
                formats={**settings.formats, **own.formats},
                page=PageEdit(
                    orientation=cast("Orientation | None", own.orientation) or page.orientation,
                    fit=own.pages or page.fit,
                ),
                chart_titles={**settings.chart_titles, **titles},
                layout=self._arrangement(pattern, name, own.layout) if own.layout else settings.layout,
            )
        return settings

    def notes(self) -> Iterator[str]:
        for pattern in self._recipe.sheets:
            if not any(_is_named(name, pattern) for name in self._book.sheets):
                names = ", ".join(map(repr, self._book.sheets))
                section = section_line("sheets", pattern)
                yield f"the recipe's {section} names no worksheet, and was not used; there are {names}"
        for (pattern, key, entry), matched in self._matched.items():
            if not matched:
                where = f" under {section_line('sheets', pattern)}" if pattern else ""
                yield f"the recipe's {entry_text(entry)} in `{key}`{where} matches nothing, and was not used"

    def _sections(self, name: str) -> list[tuple[str, SheetRecipe]]:
        """The section with the sheet's own name comes last, so that it holds over any with a * in it."""
        sections = [each for each in self._recipe.sheets.items() if _is_named(name, each[0])]
        return sorted(sections, key=lambda each: "*" not in each[0])

    def _noted(self, pattern: str, name: str, key: str, entry: Place, found: list[Found]) -> list[Found]:
        if found or name in self._chosen:
            self._matched[pattern, key, entry] = bool(found) or self._matched.get(
                (pattern, key, entry), False
            )
        return found

    def _find_roles(self, name: str) -> dict[str, list[Area]]:
        roles: dict[str, list[Area]] = defaultdict(list)
        sections = self._sections(name)
        for role in ROLES:  # The blocks come first, and rows end at their sides.
            blocks = [area for each in BLOCK_ROLES if each != "leave" for area in roles.get(each, ())]
            for pattern, own in sections:
                for place in own.roles.get(role, ()):
                    found = self.places[name].find(place, role, blocks)
                    roles[role] += self._noted(pattern, name, role, place, found)
        return {role: areas for role, areas in roles.items() if areas}

    def _corrections(self, name: str) -> Corrections:
        roles, places = dict(self._roles[name]), self.places[name]
        roles["leave"] = [area for area in roles.get("leave", ()) if self._stands_apart(name, area)]
        said = {role: set(areas) for role, areas in roles.items() if areas}
        # What `read` printed, given back as it was, must not make the reader any surer than it was.
        if not said or said == {role: set(areas) for role, areas in places.plain_roles().items()}:
            return Corrections()
        return Corrections.of_roles(roles)

    def _stands_apart(self, name: str, area: Area) -> bool:
        """Cells within a table are shielded, but still read, or the table would fall in two around them."""
        places = self.places[name]
        tables = [
            *self._roles[name].get("table", ()),
            *(each.area for each in places.plain.blocks if each.table),
        ]
        table = next((each for each in tables if each.meets(area)), None)
        if not places.filled_part(area) or area in places.sheet.drawing_areas():
            return False
        if table is None or area.holds(table):
            return True
        if table in self._roles[name].get("table", ()):
            return False
        part = area.within(table)
        below, beside = (
            part._replace(top=part.bottom + 1, bottom=table.bottom),
            part._replace(left=part.right + 1, right=table.right),
        )
        return not (places.filled_part(below) or places.filled_part(beside))

    def _kinds(self, name: str) -> dict[Area, Meaning]:
        sections = [
            ("", self._recipe.kinds),
            *((pattern, own.kinds) for pattern, own in self._sections(name)),
        ]
        if not any(kinds for _, kinds in sections):
            return {}
        job = Job(self.readings, self._book.sheets[name], Settings())
        kinds: dict[Area, Meaning] = {}
        for pattern, given in sections:
            for key, kind in given.items():
                areas = self._noted(pattern, name, "kinds", key, list(_figures_named(job, {key: kind})))
                kinds |= dict.fromkeys(areas, cast(Meaning, kind))
        return kinds

    def _charts(self, pattern: str, name: str, key: str) -> list[int]:
        drawings = self._book.sheets[name].drawings
        found = [number for number in self.places[name].drawings(key) if drawings[number].kind == "chart"]
        return self._noted(pattern, name, "chart_titles", key, found)

    def _pins(self, pattern: str, name: str, place: Place) -> list[Area]:
        return self._noted(pattern, name, "pins", place, self.places[name].find(place, "pins"))

    def _arrangement(self, pattern: str, name: str, layout: Layout) -> Arrangement:
        places, components = self.places[name], self.readings.structure(name).components

        def numbers(parts: Sequence[Parts]) -> Iterator[int | Nest]:
            for part in parts:
                if isinstance(part, list):
                    yield tuple(numbers(part))
                else:
                    yield from self._noted(
                        pattern, name, "layout", part, places.components(part, components)
                    )[:1]

        return Arrangement(tuple(numbers(layout.rows)), layout.column, layout.indent, layout.grid)


def _figures_named(job: Job, keys: Mapping[str, str]) -> Iterator[Area]:
    cells, of_cell = job.sheet.cells, job.structure.figures.of_cell
    for chosen in chosen_formats(job, keys):
        figures = chosen.cells[of_cell[chosen.cells] > 0]
        yield from as_list(coalesce(cells_as_areas(cells.row[figures], cells.column[figures])))


def _is_named(name: str, pattern: str) -> bool:
    """No sheet's name can hold a *, and Excel ignores case in them. Nobody sees a space at the end of one."""
    return fnmatchcase(name.strip().casefold(), pattern.strip().casefold())
