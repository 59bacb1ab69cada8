"""Finds the cells that the user's `--format` options name."""

from __future__ import annotations

from collections.abc import Iterator

from ...xlsx.address import Area
from ...xlsx.references.syntax import sheet_names
from ..content import Content
from ..job import Job
from ..model import Component
from ..understand.table.rows import READ_WHOLE, label_of
from ..understand.words import normalised


def chosen_formats(job: Job) -> Iterator[tuple[str, Area, str]]:
    """Each option's key, with the cells that it names on this sheet and its code.

    A key such as `Q1` could be a heading or a cell. It is a cell only with a colon or its sheet's name.
    """
    for key, code in job.settings.formats.items():
        named = [
            area for block in job.structure.blocks for area in _headed(job.content, block, normalised(key))
        ]
        for area in named or _addressed(job.sheet.name, key):
            yield key, area, code


def _headed(content: Content, block: Component, wanted: str) -> Iterator[Area]:
    """The columns with that heading, or else the rows with that label."""
    if not block.table or block.body.rows < 1:
        return
    body = block.body
    columns = [
        body.left + n for n, each in enumerate(block.table.columns) if normalised(each.heading) == wanted
    ]
    yield from (body._replace(left=column, right=column) for column in columns)
    first_figure = body.left + block.table.label_columns
    for row in (
        content.head(body, READ_WHOLE) if not columns and body.left < first_figure <= body.right else ()
    ):
        if normalised(label_of(row)).rstrip(":") == wanted.rstrip(":"):
            yield Area(row.number, first_figure, row.number, body.right)


def _addressed(sheet: str, key: str) -> list[Area]:
    prefix, _, address = key.rpartition("!")
    if (prefix and sheet_names(prefix) != [sheet.lower()]) or not (prefix or ":" in address):
        return []
    try:
        return [Area.parse(address)]
    except ValueError:
        return []
