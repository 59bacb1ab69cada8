"""Loads a logo, and says on which grounds it can be seen."""

from __future__ import annotations

import numpy as np
from PIL import Image

from ...core.colours import READABLE, READABLE_IF_LARGE
from ...core.errors import InputError
from ...core.files import Source
from .field import luminances
from .files import load_picture, name_of
from .scene import Ground

_LONGEST_SIDE = 2048
_LEAST_CONTRAST = 1.8  # for its palest and darkest parts, such as a yellow mark beside a black name
_ONE_TONE = 0.1  # of luminance
_PAPER_WHITE = 244  # a level that the white ground of a JPEG stays above
_FILLS_ITS_BOX = 0.9


class Logo:
    def __init__(self, source: Source) -> None:
        picture = _without_white_ground(load_picture(source, "logo", _LONGEST_SIDE).convert("RGBA"))
        if not (drawn := picture.getbbox()):
            raise InputError(f"{name_of(source, 'logo')} is wholly transparent; choose another file")
        self.picture = picture.crop(drawn)
        self.ratio = self.picture.width / self.picture.height
        self._tones = _outline_tones(self.picture)

    def shows_on(self, ground: Ground) -> bool:
        """Says whether the main tone stands out. If there are several, one must be as legible as text."""
        contrasts = [ground.contrast(tone) for tone in self._tones]
        if not contrasts:
            return True
        has_several = self._tones[-1] - self._tones[0] > _ONE_TONE
        is_lettering_clear = not has_several or max(contrasts) >= READABLE
        return is_lettering_clear and contrasts[1] >= READABLE_IF_LARGE and min(contrasts) >= _LEAST_CONTRAST

    def plate(self) -> str:
        """Returns the colour to put behind the logo where it would not show."""
        return max(("FFFFFF", "1A1A1A"), key=lambda c: min(map(Ground.flat(c).contrast, self._tones)))


def _without_white_ground(picture: Image.Image) -> Image.Image:
    """A logo saved on white, as a JPEG must be, would otherwise stand in a white box."""
    pixels = np.array(picture)
    darkest_channel = pixels[..., :3].min(2)
    border = np.concatenate([darkest_channel[[0, -1]].ravel(), darkest_channel[:, [0, -1]].ravel()])
    if pixels[..., 3].min() < 255 or border.min() < _PAPER_WHITE or darkest_channel.min() >= _PAPER_WHITE:
        return picture
    pixels[..., 3] = ((_PAPER_WHITE - darkest_channel.astype(np.int16)) * 6).clip(0, 255)
    return Image.fromarray(pixels)


def _outline_tones(picture: Image.Image) -> list[float]:
    """Returns the dark, middle and pale luminance of the pixels that touch the ground.

    A logo that fills its rectangle brings its own ground, and has none.
    """
    pixels = np.asarray(picture.resize((96, 96), Image.Resampling.NEAREST))
    opaque = pixels[..., 3] > pixels[..., 3].max() // 2
    padded = np.pad(opaque, 1)
    inner = padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
    if not opaque.any() or opaque.mean() >= _FILLS_ITS_BOX:
        return []
    return [float(tone) for tone in np.quantile(luminances(pixels)[opaque & ~inner], [0.1, 0.5, 0.9])]
