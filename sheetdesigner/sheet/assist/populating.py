"""Content population by a model: other widths, heights and wrapping for the winning placement."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import ceil

import numpy as np
from pydantic import BaseModel

from ...core.arrays import Floats
from ...models import MeteredChat, Prompt, ask_for
from ...xlsx.address import column_letters
from ..arrange.rules import offset_of
from ..arrange.scene import Scene
from ..arrange.tracks import Layout, Tracks, size_rows
from ..finish.fit import BREATH, SLACK, WIDEST_EVER, Part, parts_of
from ..measure.snapshot import SheetSnapshot
from . import prompts
from .ranges import on_columns

_MOST_COLUMNS, _MOST_ROWS = 20, 6  # that the model is asked about
_MOST_AIR = 12  # pixels that a row may get over its need
_PIXELS = {"type": "integer"}


class _Reply(BaseModel):
    widths: dict[str, int]
    heights: dict[str, int] = {}
    wrap: list[str] = []


def populations(
    chat: MeteredChat, scene: Scene, before: SheetSnapshot, layout: Layout, count: int
) -> Iterator[Layout]:
    """No size falls below what its text needs, or the ranker would reward a layout for cutting text."""
    characters, one_line = _longest_texts(scene, before, layout)
    needed = layout.columns.needed
    columns = {column_letters(c): c for c in np.flatnonzero(characters).tolist() if needed.get(c)}
    columns = dict(list(columns.items())[:_MOST_COLUMNS])
    wrapping = [name for name, c in columns.items() if one_line[c] > needed[c] + BREATH]
    heads = sorted({spot.area.top for n, spot in layout.spots.items() if not scene.pieces[n].floats})
    rows = {str(row): ceil(layout.rows.size(row)) for row in heads[:_MOST_ROWS]}
    lines = [
        "Columns (least width, characters in the longest cell):",
        *(
            f"{name} {needed[c]:.0f} {characters[c]:.0f}"
            + (f", or {one_line[c]:.0f} px unwrapped" if name in wrapping else "")
            for name, c in columns.items()
        ),
        "Title and header rows (least height):",
        *(f"{name} {height}" for name, height in rows.items()),
        f"The sheet is now {max(spot.right for spot in layout.spots.values()):.0f} px wide.",
    ]
    form = {
        "widths": prompts.record(dict.fromkeys(columns, _PIXELS)),
        "heights": prompts.record(dict.fromkeys(rows, _PIXELS)),
    }
    if wrapping:
        form["wrap"] = prompts.listing(prompts.choice(*wrapping), len(wrapping))
    prompt = Prompt("populate", prompts.POPULATE, ["\n".join(lines)], prompts.record(form))
    for reply in ask_for(chat, prompt, _Reply, count if columns else 0):
        if not reply.widths.keys() & columns:
            chat.drop("populate", "invalid")
            continue
        widths = dict(layout.columns.sizes)
        for name, c in columns.items():
            least = one_line[c] if name in wrapping and name not in reply.wrap else needed[c]
            widths[c] = max(min(reply.widths.get(name, widths[c]), WIDEST_EVER), float(least))
        heights = {
            int(name): min(reply.heights[name], least + _MOST_AIR)
            for name, least in rows.items()
            if reply.heights.get(name, 0) > least
        }
        yield _resized(scene, layout, widths, heights)


def _longest_texts(scene: Scene, before: SheetSnapshot, layout: Layout) -> tuple[Floats, Floats]:
    """By column of the layout: the most characters in a table's cell, and the pixels that hold them."""
    measured = before.measured
    tabular = (parts_of(measured, before.structure.blocks) != Part.NOTE) & ~measured.merged
    characters, pixels = np.zeros((2, max(spot.area.right for spot in layout.spots.values()) + 1))
    for number, piece in enumerate(scene.pieces):
        if not piece.floats:
            cells = measured.within(piece.unit.frame)
            cells = cells[tabular[cells]]
            columns = measured.column[cells] + offset_of(scene, layout, number)[1]
            np.maximum.at(characters, columns, measured.characters(cells))
            np.maximum.at(
                pixels, columns, measured.width[cells] * (1 + SLACK) + measured.padding[cells] + BREATH
            )
    return characters, np.minimum(np.ceil(pixels), WIDEST_EVER)


def _resized(scene: Scene, layout: Layout, widths: Mapping[int, float], heights: Mapping[int, int]) -> Layout:
    """Each piece keeps its cells, and each drawing its place among the columns."""
    columns = Tracks(scene.column_width, layout.columns.needed, widths)
    cells = {n: spot.area for n, spot in layout.spots.items() if not scene.pieces[n].floats}
    spots = dict(on_columns(scene, columns, cells).spots)

    def moved(x: float) -> float:
        column, share = layout.columns.locate(x)
        return columns.start(column) + share * (columns.start(column + 1) - columns.start(column))

    pieces = list(scene.pieces)
    for number, spot in layout.spots.items():
        if number not in cells:
            left = moved(spot.left)
            spots[number] = spot._replace(
                left=left, right=max(moved(spot.right), left + pieces[number].width)
            )
        elif spot.area.top in heights:
            below = {row: height for row, height in pieces[number].tall.items() if row}
            pieces[number] = replace(pieces[number], tall={0: heights[spot.area.top], **below})
    return Layout(dict(sorted(spots.items())), columns, size_rows(replace(scene, pieces=pieces), spots))
