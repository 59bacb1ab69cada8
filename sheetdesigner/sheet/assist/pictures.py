"""The pictures that a model is shown: the sheet with its values masked, a layout's sketch, an exemplar."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from ...core.arrays import Mask
from ...core.errors import UsageError
from ...core.geometry import Box, bounds
from ...core.sketch import Mark, sketch
from ...models.images import bare_pixels
from ..arrange.scene import Scene
from ..arrange.tracks import Layout
from ..measure.screen import GUTTER, SCREEN
from ..measure.snapshot import SheetSnapshot
from ..model import TYPE_LETTERS, ComponentType, SheetModel
from ..understand.topics import TOPICS
from .excerpt import Excerpt

_COLOURS: dict[ComponentType, str] = {
    "title": "#e6553a",
    "main-table": "#3d85d8",
    "meta-data": "#a070d0",
    "summary-data": "#3fae5a",
    "chart": "#f2b824",
}
_TYPES = {letter: kind for kind, letter in TYPE_LETTERS.items()}
_ROW_HEIGHTS = {"T": 60, "D": 100, "S": 120, "M": 160, "C": 160}  # of an exemplar's row, by its least part
_PICTURES = (".png", ".jpg", ".jpeg", ".webp")
_PICTURED_ROWS = 60
_PICTURE_SIZE = 1024, 512  # OpenAI charges by tiles of 512 pixels, and this is two


class Drawn(Protocol):
    @property
    def width(self) -> int: ...

    @property
    def height(self) -> int: ...

    def png(self, scale: float) -> bytes: ...


# The renderer stands above this package, so the caller passes it in. It blots out the masked cells.
Draw = Callable[[SheetSnapshot, Mask, int], Drawn]


def masked_picture(draw: Draw, sheet: SheetSnapshot, excerpts: Iterable[Excerpt]) -> Image.Image:
    """Only the cells that an excerpt gives in full can be read, so the picture tells no other value."""
    masked = np.ones(len(sheet.sheet.cells), bool)
    masked[[shown.cell for each in excerpts for shown in each.cells.values() if shown.is_whole]] = False
    picture = draw(sheet, masked, _PICTURED_ROWS)
    scale = min(1, _PICTURE_SIZE[0] / picture.width, _PICTURE_SIZE[1] / picture.height)
    return Image.open(BytesIO(picture.png(scale)))


def layout_sketch(scene: Scene, layout: Layout, names: Mapping[int, str]) -> Image.Image:
    """The tail of a long table is left out, or the rest would shrink to a line."""
    boxes = {number: layout.box(scene, number) for number in names}
    whole = bounds(boxes.values())
    bottom = min(whole.bottom, max(box.top for box in boxes.values()) + SCREEN.height)
    marks = []
    for number, box in boxes.items():
        members = (scene.structure.components[n] for n in scene.pieces[number].unit.components)
        colour = _COLOURS[max(members, key=lambda each: each.area.size).type]
        marks.append(Mark(box._replace(bottom=min(box.bottom, bottom)), names[number], colour))
    return sketch(marks, Box(0, 0, whole.right, bottom).grown(GUTTER / 2))


def draw_exemplar(template: str) -> Image.Image:
    """A template names each cell of a coarse grid, like CSS's grid areas: `T T / M C`."""
    rows = [row.split() for row in template.split("/")]
    tops = [0, *accumulate(min(_ROW_HEIGHTS[name[0]] for name in row) for row in rows)]
    width = SCREEN.width * 0.8 / len(rows[0])
    cells: dict[str, list[Box]] = {}
    for y, row in enumerate(rows):
        for x, name in enumerate(row):
            cells.setdefault(name, []).append(Box(x * width, tops[y], (x + 1) * width, tops[y + 1]))
    marks = [
        Mark(bounds(boxes).grown(-GUTTER / 3), _TYPES[name[0]], _COLOURS[_TYPES[name[0]]])
        for name, boxes in cells.items()
    ]
    return sketch(marks, bounds(mark.box for mark in marks).grown(GUTTER / 2))


class Exemplars:
    def __init__(self, folder: Path | None = None) -> None:
        text = files(__package__).joinpath("exemplars.json").read_text("utf-8")
        self.templates: dict[str, list[str]] = json.loads(text)
        self._own = {} if folder is None else _read_folder(Path(folder))

    def like(self, structure: SheetModel) -> Image.Image:
        """Returns the user's picture for the topic, or else the template with the most similar parts."""
        kinds = Counter(component.type for component in structure.components)

        def difference(template: str) -> int:
            own = Counter(_TYPES[name[0]] for name in set(template.split()) - {"/"})
            return ((own - kinds) + (kinds - own)).total()

        if own := self._own.get(structure.topic):
            return own[len(structure.components) % len(own)]  # varied, yet the same in every run
        return draw_exemplar(min(self.templates[structure.topic], key=difference))


def _read_folder(folder: Path) -> Mapping[str, list[Image.Image]]:
    """A picture belongs to the topic whose first word begins its path within the folder."""
    words = {topic.split()[0].lower(): topic for topic in TOPICS}
    found: dict[str, list[Image.Image]] = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix().lower()
        for word, topic in words.items():
            if name.startswith(word) and name.endswith(_PICTURES):
                try:
                    with Image.open(path) as image:
                        found.setdefault(topic, []).append(bare_pixels(image))
                except (OSError, Image.DecompressionBombError) as error:
                    raise UsageError(
                        f"the exemplar {path} cannot be read as a picture; replace it"
                    ) from error
    if not found:
        raise UsageError(f"{folder} holds no exemplar; begin a picture's name with one of {', '.join(words)}")
    return found
