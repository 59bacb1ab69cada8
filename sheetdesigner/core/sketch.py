"""A layout as coloured, labelled boxes, for a model to look at."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageFont

from .geometry import Box


class Mark(NamedTuple):
    box: Box
    label: str
    colour: str


def sketch(
    marks: Sequence[Mark], frame: Box, background: Image.Image | None = None, longest_side: int = 512
) -> Image.Image:
    """Fills are translucent, so that an overlap shows as a mixed colour."""
    scale = longest_side / max(frame.width, frame.height, 1)
    size = max(round(frame.width * scale), 1), max(round(frame.height * scale), 1)
    image = Image.new("RGB", size, "white") if background is None else background.convert("RGB").resize(size)
    pen, font = ImageDraw.Draw(image, "RGBA"), ImageFont.load_default(13)
    for mark in marks:
        box = Box(*(edge * scale for edge in mark.box.shifted(-frame.left, -frame.top)))
        pen.rectangle(box, fill=(*ImageColor.getrgb(mark.colour)[:3], 150), outline="black")
        pen.text(((box.left + box.right) / 2, (box.top + box.bottom) / 2), mark.label, "black", font, "mm")
    return image
