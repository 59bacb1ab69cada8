"""WCAG contrast, and a palette drawn from the picture."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image

from .field import Grid, resized

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
CONTRAST = 4.7  # WCAG's 4.5, and a little for what JPEG blurs
_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)
_SHARES = (0.2126, 0.7152, 0.0722)


def linear(pixels: Grid) -> Grid:
    return np.asarray(_LINEAR[pixels])


def luminances(pixels: Grid) -> Grid:
    red, green, blue = ((_LINEAR * share)[pixels[..., band]] for band, share in enumerate(_SHARES))
    return np.asarray(red + green + blue)


@lru_cache(4096)
def luminance(colour: Colour) -> float:
    return float(luminances(np.array(colour)))


def contrast(ink: float, darkest: float, lightest: float) -> float:
    """The least ratio between one luminance and any in a range."""
    return max((ink + 0.05) / (lightest + 0.05), (darkest + 0.05) / (ink + 0.05), 1)


def blend(under: Sequence[float], over: Colour, opacity: float) -> Colour:
    red, green, blue = (round(a + (b - a) * opacity) for a, b in zip(under, over, strict=True))
    return red, green, blue


def css(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


@dataclass(frozen=True)
class Palette:
    dark: Colour  # a ground for white text
    light: Colour  # a ground for dark text
    ink: Colour
    accents: Sequence[Colour]  # for the headline, the most vivid first


def palette_of(picture: Image.Image, saliency: Grid) -> Palette:
    """Accents take the subject's strongest hue, grounds the hue of the picture as a whole."""
    hue, saturation, value = np.moveaxis(
        np.asarray(picture.resize((64, 64), reducing_gap=2).convert("HSV")), 2, 0
    )
    chroma = saturation / 255 * value / 255
    accent, vividness = _strongest_hue(hue, chroma**2 * resized(saliency, (64, 64)) ** 2, chroma)
    ground, tint = _strongest_hue(hue, chroma, chroma)
    tint = min(tint * 1.5, 0.5)
    # Pale red is pink and dark yellow is mud, so each hue serves on one side only.
    pale = [0.66, 0.74, 0.82] if 0.06 < accent < 0.62 else []
    deep = [0.36, 0.29, 0.22] if not 0.04 < accent < 0.3 else []
    accents = [_hsl(accent, 0.9, lightness) for lightness in pale + deep] if vividness > 0.25 else []
    dark = _hsl(ground, tint * (0.5 if 0.04 < ground < 0.22 else 1), 0.1)
    return Palette(dark, _hsl(ground, tint, 0.96), _hsl(ground, tint, 0.07), accents)


def _strongest_hue(hue: Grid, weight: Grid, chroma: Grid) -> tuple[float, float]:
    """The hue with the most weight around it, and its chroma there."""
    apart = abs((np.arange(256)[:, None] - np.arange(256) + 128) % 256 - 128)
    best = int((np.maximum(12 - apart, 0) * np.bincount(hue.ravel(), weight.ravel(), 256)).sum(1).argmax())
    near = weight * (apart[best][hue] < 12)
    return best / 255, float((near * chroma).sum() / (near.sum() + 1e-9))


def _hsl(hue: float, saturation: float, lightness: float) -> Colour:
    red, green, blue = (round(255 * band) for band in colorsys.hls_to_rgb(hue, lightness, saturation))
    return red, green, blue
