"""Adds a correction that a user made by pointing to a recipe, in place of whatever it contradicts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..core.errors import UsageError
from ..sheet.corrections import BLOCK_ROLES, ROLES, ROW_ROLES, TEXT_ROLES
from ..sheet.model import Component
from ..xlsx.address import LAST_ROW, Area, column_letters
from ..xlsx.cells.values import Kind
from .model import Place, Recipe, SheetRecipe
from .naming import labels_in, name_of, range_entry
from .places import Places

_MOST_ROWS_NAMED = 20  # one by one; more go by their range


def corrected(recipe: Recipe, places: Places, cells: str, key: str, value: str = "") -> Recipe:
    """`key` is a role, or else one of `formats`, `kinds` and `chart_titles`, which take a value."""
    name = places.sheet.name
    section = next(
        (each for each in recipe.sheets if each.strip().casefold() == name.strip().casefold()), name
    )
    own = recipe.sheets.get(section, SheetRecipe())
    area = places.range_named(cells if ":" in cells else f"{cells}:{cells}")
    if key == "chart_titles":
        own = replace(own, chart_titles={**own.chart_titles, cells: value})
    elif key == "leave" and not area and places.drawings(cells):
        own = replace(own, roles={**own.roles, key: [*own.roles.get(key, ()), cells]})
    elif not area:
        raise UsageError(f"{cells!r} is not a range; write one such as A5:N6")
    elif not (filled := places.find(area.absolute, key)):
        raise UsageError(f"{cells} holds nothing; choose cells that do")
    elif key == "formats":
        own = replace(own, formats=_with_last(own.formats, _keys_of_figures(places, area), value))
    elif key == "kinds":
        own = replace(own, kinds=_with_last(own.kinds, _keys_of_figures(places, area), value))
    elif key in ROLES:
        own = _with_role(own, places, filled[0], key)
    else:
        raise UsageError(f"there is no role {key!r}; choose {', '.join(ROLES)}")
    return replace(recipe, sheets={**recipe.sheets, section: own})


def _with_last(pairs: Mapping[str, str], keys: Sequence[str], value: str) -> dict[str, str]:
    """Where two keys name one cell, the later holds."""
    return {each: pairs[each] for each in pairs if each not in keys} | dict.fromkeys(keys, value)


def _with_role(own: SheetRecipe, places: Places, area: Area, role: str) -> SheetRecipe:
    tables = [each for place in own.roles.get("table", ()) for each in places.find(place, "table")]
    roles = {
        old: [kept for place in entries for kept in _kept(places, place, old, area, role, tables)]
        for old, entries in own.roles.items()
    }
    roles[role] = [*roles.get(role, ()), *_names(places, area, role, tables)]
    return replace(own, roles={each: roles[each] for each in ROLES if roles.get(each)})


def _keys_of_figures(places: Places, area: Area) -> list[str]:
    block = places.component_at(area)
    if block and block.table and area.top <= block.body.top <= block.area.bottom == area.bottom:
        return [_key_of_columns(places, block, area._replace(top=block.body.top))]
    if block and block.table and area.rows <= _MOST_ROWS_NAMED:
        keys = [
            _key_of_row(places, block, area._replace(top=row, bottom=row))
            for row in range(area.top, area.bottom + 1)
        ]
        if all(keys):
            return keys
    return [range_entry(places, area)]


def _key_of_columns(places: Places, block: Component, body: Area) -> str:
    """A heading that the same header repeats, as for a month and a year, names all those columns."""
    heading = Area.cell(block.header.bottom, body.left)
    if body.columns == 1 and block.header_rows and (label := _own_label(places, heading, block.header)):
        return label
    cells = places.sheet.cells
    if (cells.kind[cells.within(body._replace(top=body.bottom + 1, bottom=LAST_ROW))] == Kind.NUMBER).any():
        return range_entry(places, body)
    return f"{Area.cell(body.top, body.left)}:{column_letters(body.right)}"  # It takes in new rows.


def _key_of_row(places: Places, block: Component, cells: Area) -> str:
    row = block.row(cells.top - block.area.top)
    if not (label := _own_label(places, row, row)) or cells == row:
        return label or ""
    return ":".join(dict.fromkeys(map(column_letters, (cells.left, cells.right)))) + f"@{label}"


def _own_label(places: Places, cells: Area, home: Area) -> str | None:
    """Returns the first label of these cells, unless it also stands outside `home`."""
    labels = labels_in(places, cells, 1)
    return next((label for label in labels if all(map(home.holds, places.find(label, "labels")))), None)


def _names(places: Places, area: Area, role: str, tables: Sequence[Area]) -> list[Place]:
    if role not in ROW_ROLES or area.rows > _MOST_ROWS_NAMED:
        return [
            name_of(places, area, role, blocks=tables, states_ends=role in BLOCK_ROLES and role != "leave")
        ]
    rows = [area._replace(top=row, bottom=row) for row in range(area.top, area.bottom + 1)]
    return [name_of(places, row, role, blocks=tables) for row in rows if places.filled_part(row)]


def _kept(
    places: Places, place: Place, old: str, area: Area, new: str, tables: Sequence[Area]
) -> Iterator[Place]:
    """Yields an earlier entry, or names for those of its rows and blocks that the new one leaves standing."""
    found = places.find(place, old, tables)
    if old in ROW_ROLES and any(each.meets(area) and 1 < each.rows <= _MOST_ROWS_NAMED for each in found):
        found = [
            each._replace(top=row, bottom=row) for each in found for row in range(each.top, each.bottom + 1)
        ]
    standing = [each for each in found if not _gives_way(each, old, area, new)]
    if standing == found:
        yield place
    else:
        yield from (name for each in standing for name in _names(places, each, old, tables))


def _gives_way(earlier: Area, old: str, area: Area, new: str) -> bool:
    if not earlier.meets(area):
        return False
    if "labels" in (old, new):
        return old == new
    if new == "leave":  # The rest waits under it, and holds again when it is taken away.
        return old == new and area.holds(earlier)
    if old == "leave":
        return area.holds(earlier) or new in BLOCK_ROLES
    if old in BLOCK_ROLES:
        return new in BLOCK_ROLES or (new in TEXT_ROLES and area.holds(earlier))
    if new in BLOCK_ROLES:
        return old in TEXT_ROLES or new != "table"
    return old in TEXT_ROLES or area.top <= earlier.top <= earlier.bottom <= area.bottom
