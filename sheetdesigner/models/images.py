"""An image as a model gets it."""

from __future__ import annotations

from io import BytesIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 1024


def bare_pixels(image: Image) -> Image:
    """Returns the pixels alone, on white and of bounded size.

    Metadata, such as a photo's location, stays behind.
    """
    import PIL.Image  # not for whoever only wants the settings

    layer = image.convert("RGBA")
    layer.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = PIL.Image.new("RGB", layer.size, "white")
    flat.paste(layer, mask=layer)
    return flat


def png(image: Image) -> bytes:
    stream = BytesIO()
    bare_pixels(image).save(stream, "PNG")
    return stream.getvalue()
