"""The paper's content population: a model's widths, heights and wrapping for the winning placement."""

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
from ..arrange.tracks import Layout, Spot, Tracks, size_rows
from ..finish.fit import BREATH, SLACK, WIDEST_EVER, Part, parts_of
from ..measure.screen import SCREEN
from ..measure.snapshot import SheetSnapshot
from . import prompts
from .briefing import Briefing
from .prompts import quoted

_MOST_COLUMNS, _MOST_ROWS = 20, 6  # that the model is asked about
_MOST_AIR = 12  # pixels that a row may get over its need
_PIXELS = {"type": "integer"}


class _Reply(BaseModel):
    widths: dict[str, int]
    heights: dict[str, int] = {}
    wrap: list[str] = []


class Sizer:
    """Lines may only grow. A smaller one would cut text, or push a chart onto its neighbour."""

    def __init__(self, scene: Scene, before: SheetSnapshot, layout: Layout, briefing: Briefing) -> None:
        self._scene, self._layout = scene, layout
        self._characters, self._unwrapped = _longest_texts(scene, before, layout)
        in_use = [c for c in np.flatnonzero(self._characters).tolist() if layout.columns.needed.get(c)]
        self._columns = {column_letters(c): c for c in in_use[:_MOST_COLUMNS]}
        self._wrapping = [
            name for name, c in self._columns.items() if self._unwrapped[c] > layout.columns.size(c) + BREATH
        ]
        self._headings: dict[int, list[str]] = {}
        heads: dict[int, str] = {}
        for number, piece in enumerate(scene.pieces):
            down, across = offset_of(scene, layout, number)
            for member in piece.unit.components:
                block = scene.structure.components[member]
                if block.header_rows or member == scene.structure.title:
                    heads[block.area.top + down] = "header" if block.header_rows else "title"
                for column in (c for c in self._columns.values() if block.header_rows):
                    if heading := briefing.heading(member, column - across):
                        self._headings.setdefault(column, []).append(heading)
        self._rows = dict(sorted(heads.items())[:_MOST_ROWS])

    def ask(self, chat: MeteredChat, count: int) -> Iterator[Layout]:
        form = {
            "widths": prompts.record(dict.fromkeys(self._columns, _PIXELS)),
            "heights": prompts.record(dict.fromkeys(map(str, self._rows), _PIXELS)),
        }
        if self._wrapping:
            form["wrap"] = prompts.listing(prompts.choice(*self._wrapping), len(self._wrapping))
        instructions = prompts.POPULATE + prompts.WRAP * bool(self._wrapping)
        prompt = Prompt("populate", instructions, ["\n".join(self._lines())], prompts.record(form))
        for reply in ask_for(chat, prompt, _Reply, count if self._columns else 0):
            if reply.widths.keys() & self._columns:
                yield _resized(self._scene, self._layout, self._widths(reply), self._heights(reply))
            else:
                chat.drop("populate", "invalid")

    def changes(self, layout: Layout) -> bool:
        return (layout.columns.sizes, layout.rows.sizes) != (
            self._layout.columns.sizes,
            self._layout.rows.sizes,
        )

    def _lines(self) -> Iterator[str]:
        layout = self._layout
        yield "Columns, each with its headings, its least width and the length of its longest cell:"
        for name, column in self._columns.items():
            headings = "".join(f" {quoted(each)}" for each in dict.fromkeys(self._headings.get(column, ())))
            line = f"{name}{headings}: {ceil(layout.columns.size(column))} px"
            line += f", {prompts.counted(int(self._characters[column]), 'character')}"
            yield line + f", {self._unwrapped[column]:.0f} px on one line" * (name in self._wrapping)
        spare = int(SCREEN.width - max(spot.right for spot in layout.spots.values()))
        if spare > 0:
            yield f"Together they may grow by {spare} px, and still fit a screen."
        else:
            yield "The sheet already fills a screen, so add as little as you can."
        if self._rows:
            yield f"Rows, each with its least height. One may grow by {_MOST_AIR} px:"
            yield from (f"{row} {what}: {ceil(layout.rows.size(row))} px" for row, what in self._rows.items())

    def _widths(self, reply: _Reply) -> dict[int, float]:
        """Holds only the columns that grow."""
        widths: dict[int, float] = {}
        for name, column in self._columns.items():
            is_unwrapped = name in self._wrapping and name not in reply.wrap
            asked = max(min(reply.widths.get(name, 0), WIDEST_EVER), self._unwrapped[column] * is_unwrapped)
            if asked > ceil(self._layout.columns.size(column)):
                widths[column] = float(asked)
        return widths

    def _heights(self, reply: _Reply) -> dict[int, float]:
        least = {row: ceil(self._layout.rows.size(row)) for row in self._rows}
        asked = {row: reply.heights.get(str(row), 0) for row in self._rows}
        return {row: min(asked[row], least[row] + _MOST_AIR) for row in self._rows if asked[row] > least[row]}


def _longest_texts(scene: Scene, before: SheetSnapshot, layout: Layout) -> tuple[Floats, Floats]:
    """Returns, for each column, the most characters in a table's cell and the pixels that hold them."""
    measured = before.measured
    tabular = (parts_of(measured, before.structure.blocks) != Part.NOTE) & ~measured.merged
    tabular &= ~measured.invisible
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


def _resized(
    scene: Scene, layout: Layout, widths: Mapping[int, float], heights: Mapping[int, float]
) -> Layout:
    """Each piece keeps its cells, and each drawing its place among the columns."""
    columns = Tracks(scene.column_width, layout.columns.needed, {**layout.columns.sizes, **widths})

    def moved(x: float) -> float:
        column, share = layout.columns.locate(x)
        return columns.start(column) + share * columns.size(column)

    spots, pieces = {}, list(scene.pieces)
    for number, (area, left, right) in layout.spots.items():
        piece = pieces[number]
        keeps_its_size = piece.floats and not piece.elastic
        spots[number] = Spot(
            area, moved(left), moved(left) + right - left if keeps_its_size else moved(right)
        )
        taller = {row - area.top: height for row, height in heights.items() if area.top <= row <= area.bottom}
        if taller and not piece.floats:
            pieces[number] = replace(piece, tall=dict(sorted((piece.tall | taller).items())))
    return Layout(spots, columns, size_rows(replace(scene, pieces=pieces), spots), layout.recipe)
