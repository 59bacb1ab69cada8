"""Writes how a workbook is read as a recipe, for its user to correct."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..sheet.corrections import BLOCK_ROLES, KINDS
from ..sheet.model import Component, SheetModel
from ..sheet.readings import Readings
from ..text.plain import one_line
from ..xlsx.address import Area
from .model import VERSION, Place
from .naming import labels_in, name_of, name_of_drawing
from .places import Places
from .writer import entry_text, section_line

_INTRODUCTION = """\
# How SheetDesigner reads this workbook. Correct what is wrong, and give the file back with --recipe.
# An entry is a label or a range; a label holds when rows are added. What you delete is guessed again,
# so move a row that is no header, section or total to `data`. What you list in `leave` stays untouched."""
_ALWAYS_SHOWN = ("data", "leave")
_MOST_KINDS = 40  # lines of one sheet
_LONGEST_REMARK = 50  # characters


def reading_as_toml(readings: Readings, names: Sequence[str]) -> str:
    lines = [_INTRODUCTION, f"version = {VERSION}"]
    for name in names:
        places, (_, structure) = Places(readings, name), readings.of(name)
        if structure.components:
            lines += ["", section_line("sheets", name), *_sheet_lines(name, places, structure)]
    return "\n".join(lines) + "\n"


def _sheet_lines(name: str, places: Places, structure: SheetModel) -> Iterator[str]:
    roles = places.plain_roles()
    blocks = [area for role in BLOCK_ROLES for area in roles.get(role, ())]
    doubts: dict[str, list[str]] = {}
    for doubt in structure.doubts:
        entry = entry_text(name_of(places, doubt.area, doubt.role, blocks=blocks))
        remark = (
            f"doubt: {doubt.area} may be a {doubt.role} ({doubt.probability:.0%}); if so, remove the first #"
        )
        doubts.setdefault(doubt.role, []).append(f"# {entry},  # {remark}")
    for role in dict.fromkeys([*roles, *doubts, *_ALWAYS_SHOWN]):
        lines = [*_entry_lines(places, role, roles.get(role, []), blocks), *doubts.get(role, ())]
        yield from [f"{role} = [", *(f"    {line}" for line in lines), "]"] if lines else [f"{role} = []"]
    if kinds := [line for block in structure.blocks for line in _kind_lines(places, block)]:
        yield from ["", section_line("sheets", name, "kinds"), *list(dict.fromkeys(kinds))[:_MOST_KINDS]]
    if charts := [
        n for n, each in enumerate(places.sheet.drawings) if each.kind == "chart" and not each.hidden
    ]:
        yield from ["", section_line("sheets", name, "chart_titles")]
        for number in charts:
            title = places.sheet.drawings[number].text or "Its title"
            yield f"# {entry_text(name_of_drawing(places, number))} = {entry_text(title)}"


def _entry_lines(places: Places, role: str, areas: Sequence[Area], blocks: Sequence[Area]) -> Iterator[str]:
    """A label that several rows share is listed once."""
    named: set[Area] = set()
    alike = set(areas)
    for area in areas:
        if area not in named:
            entry = name_of(places, area, role, alike, blocks)
            named.update(found := places.find(entry, role, blocks))
            yield f"{entry_text(entry)},{_remark(places, entry, found)}"


def _remark(places: Places, entry: Place, found: Sequence[Area]) -> str:
    """A label is followed by its range, and a range by its first words."""
    if isinstance(entry, str) and (area := places.range_named(entry)):
        words = "".join(labels_in(places, area._replace(bottom=area.top), 1))
    else:
        words = ", ".join(map(str, found))
    return words and f"  # {one_line(words, _LONGEST_REMARK)}"


def _kind_lines(places: Places, block: Component) -> Iterator[str]:
    """They are comments, since a kind that is stated also holds for all that is calculated from it."""
    if not block.table:
        return
    lines = {block.row(offset): kind for offset, kind in block.table.row_meanings.items()}
    for number, column in enumerate(block.table.columns if block.header_rows else (), block.area.left):
        lines[Area.cell(block.header.bottom, number)] = column.meaning
    for area, kind in lines.items():
        for label in labels_in(places, area, 1) if kind in KINDS else ():
            yield f"# {entry_text(label)} = {entry_text(kind)}"
