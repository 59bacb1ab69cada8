"""Loads the example layouts, and retrieves them by saliency."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from pydantic import BaseModel, Field

from ...core.errors import InputError
from ...core.geometry import Box
from ..boxes import WHOLE_PHOTO
from ..canvas import Canvas
from ..layout.constraints import Length, Place, read_json
from ..layout.elements import Element, Kind, Layout
from ..layout.metrics import FUSED_WEIGHTS, measure, normalised
from ..picture.field import Grid, resized
from ..picture.files import flattened, load_picture
from ..picture.framing import Framing
from ..picture.photo import Photo
from ..picture.saliency import mask_saliency
from ..picture.scene import Scene
from .markup import SIDE

RETRIEVED = 10
MAX_EXAMPLES = 2000
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")


class _Placed(BaseModel):
    type: Kind
    box: tuple[Place, Place, Length, Length]


class _Described(BaseModel):
    """Describes an example's JSON file. A poster's report has this form, with more keys."""

    canvas: tuple[Length, Length]
    elements: list[_Placed] = Field(min_length=1, max_length=30)
    plan: str | None = Field(None, max_length=4000)


class _Drawn(_Described):
    subject: tuple[Place, Place, Length, Length]
    colours: tuple[str, str, str]  # sky, ground, subject


class _Bank(BaseModel):
    examples: list[_Drawn]


class Entry(NamedTuple):
    name: str
    picture: Image.Image
    saliency: Grid
    described: _Described


class Example(NamedTuple):
    name: str
    scene: Scene
    layout: Layout
    plan: str | None


def load_examples(folder: str | Path | None, saliency_of: Callable[[Image.Image], Grid]) -> list[Entry]:
    return list(_shipped() if folder is None else _from_folder(Path(folder), saliency_of))


def retrieve(bank: Sequence[Entry], scene: Scene) -> list[Example]:
    """Returns the examples whose saliency has the highest intersection over union with the scene's."""
    query = resized(scene.saliency_map, (64, 64))

    def similarity(entry: Entry) -> float:
        other = resized(entry.saliency, (64, 64))
        return float(np.minimum(query, other).sum() / (np.maximum(query, other).sum() + 1e-9))

    examples = []
    for name, picture, saliency, described in sorted(bank, key=similarity, reverse=True)[:RETRIEVED]:
        scale = np.divide(picture.size * 2, described.canvas * 2)
        layout = (Element(each.type, Box.sized(*(scale * each.box).tolist())) for each in described.elements)
        canvas = Canvas(picture.size)
        uncropped = Framing(canvas.box, WHOLE_PHOTO)
        shown = Scene(Photo(picture, saliency, heads=()), canvas, uncropped, is_exact=True)
        examples.append(Example(name, shown, tuple(layout), described.plan))
    return examples


def thresholds(examples: Sequence[Example]) -> dict[str, float]:
    """Returns the examples' mean for each criterion. VASCAR gives advice on a score below it."""
    scores = [normalised(measure(example.scene, example.layout)) for example in examples]
    return {name: fmean(each[name] for each in scores) for name in FUSED_WEIGHTS}


def _shipped() -> Iterator[Entry]:
    """Each picture is drawn: a plain subject against sky and ground."""
    bank = read_json(_Bank, Path(__file__).with_name("examples.json"), "example bank")
    for number, drawn in enumerate(bank.examples, 1):
        size = round(drawn.canvas[0]), round(drawn.canvas[1])
        sky, ground, subject = (Image.new("RGB", size, colour) for colour in drawn.colours)
        outline = Image.new("L", size)
        ImageDraw.Draw(outline).ellipse(Box.sized(*drawn.subject), 255)
        backdrop = Image.composite(ground, sky, Image.linear_gradient("L").resize(size))
        picture = Image.composite(subject, backdrop, outline)
        yield Entry(f"built-in {number}", picture, np.asarray(outline) / 255, drawn)


def _from_folder(folder: Path, saliency_of: Callable[[Image.Image], Grid]) -> Iterator[Entry]:
    paths = sorted(folder.glob("*.json"))
    if not 0 < len(paths) <= MAX_EXAMPLES:
        raise InputError(f"{folder} must hold 1 to {MAX_EXAMPLES} examples, each NAME.json with NAME.jpg")
    photos = {path.stem: path for path in sorted(folder.iterdir()) if path.suffix.lower() in _SUFFIXES}
    for path in paths:
        if path.stem not in photos:
            raise InputError(f"the example {path} has no picture; add {path.stem}.jpg or {path.stem}.png")
        described = read_json(_Described, path, "example")
        picture, mask = load_picture(photos[path.stem], "example", SIDE), photos.get(f"{path.stem}.mask")
        saliency = mask_saliency(mask, picture) if mask else saliency_of(picture)
        yield Entry(path.stem, flattened(picture), saliency, described)
