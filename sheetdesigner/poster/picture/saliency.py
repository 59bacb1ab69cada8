"""Estimates where a picture's subject is, as a map from 0 to 1 that stretches over the picture."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from PIL import Image

from ...core.errors import InputError
from ...core.files import Source
from .field import LINEAR_LIGHT, Grid, blurred, resized
from .files import flattened, load_picture, name_of
from .networks import WEIGHTS, mobilenet, sigmoid

SIDE = 64
REGRESSION = WEIGHTS / "saliency.npy"  # a weight for each cue; benchmarks/posters_saliency.py fits them
_SEEN_SIDE = 513  # MobileNet's first and last cells then lie on the picture's edges
_LIKENESS = 8  # The higher this is, the more alike two patches must be to share their odds.


def estimated_saliency(picture: Image.Image) -> Grid:
    """A cut-out's transparency is its own map. Any other picture gets the regression's estimate."""
    if picture.mode == "RGBA":
        opaque = resized(np.asarray(picture.getchannel("A")) / np.float32(255), (SIDE, SIDE))
        if 0.01 < opaque.mean() < 0.75:
            return opaque
    return sigmoid(blurred(cues(flattened(picture)) @ np.load(REGRESSION), 0.7))


def cues(picture: Image.Image) -> Grid:
    """Returns, for each cell of the map, the numbers from which a logistic regression tells the subject."""
    colours = np.stack(list(_colour_cues(picture).values()), axis=2)
    seen = mobilenet(picture.resize((_SEEN_SIDE, _SEEN_SIDE), reducing_gap=2))
    cells = len(seen)
    places = (np.arange(SIDE) + 0.5) / SIDE * (cells - 1)
    spread = (1 - abs(np.subtract.outer(places, np.arange(cells)))).clip(0)  # linear interpolation
    gather = spread.T / spread.sum(0)[:, None]
    strength = np.linalg.norm(seen, axis=2, keepdims=True)
    patches = np.concatenate([_resampled(colours[..., 1:], gather), seen, strength], axis=2)
    return np.concatenate([colours, _resampled(_shared_among_like(patches), spread)], axis=2)


def _resampled(maps: Grid, weights: Grid) -> Grid:
    return np.asarray(np.tensordot(weights, weights @ maps, 1))


def _shared_among_like(patches: Grid) -> Grid:
    """Averages each patch with those that look like it, so that a subject's plain parts are found too."""
    flat = patches.reshape(-1, patches.shape[2]).astype(np.float32)
    looks = (flat - flat.mean(0)) / (flat.std(0) + 1e-3)
    looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6
    alike = np.exp(_LIKENESS * np.inner(looks, looks))
    return np.asarray(alike @ flat / alike.sum(1, keepdims=True)).reshape(patches.shape)


def _colour_cues(picture: Image.Image) -> dict[str, Grid]:
    """Returns maps of the colour and position cues that tell a subject from its ground."""
    lab = _lab(picture.resize((SIDE, SIDE), Image.Resampling.BOX, reducing_gap=2))
    hues = lab * [0.4, 1, 1]  # shadows change lightness within one surface
    x, y = np.meshgrid(np.linspace(-1, 1, SIDE), np.linspace(-1, 1, SIDE))
    row_ends = [hues[:, :4].mean(1, keepdims=True), hues[:, -4:].mean(1, keepdims=True)]
    unlike_row_ends = _scaled(np.min([np.linalg.norm(hues - end, axis=2) for end in row_ends], axis=0))
    enclosure = _geodesic(lab, np.maximum(abs(x), abs(y)) == 1)
    where_alike = _mean_over_like_colours(lab)
    likely = blurred(enclosure * unlike_row_ends, 1.5)
    return {
        "bias": np.ones_like(x),
        "off_centre_x": x * x,
        "off_centre_y": y * y,
        "enclosure": enclosure,
        # A subject is often cut by the bottom or a side, and reaches down from its clearest part.
        "apart_from_top": _geodesic(lab, y == -1),
        "under_subject": np.maximum.accumulate(likely),
        "subject_in_column": np.broadcast_to(likely.mean(0), x.shape),
        "unlike_border": _scaled(_unlike_border(lab)),
        "unlike_row_ends": unlike_row_ends,
        # Sky and ground reach from side to side, so their colours have a wide spread.
        "colour_spread": where_alike(x**2) - where_alike(x) ** 2,
        "colour_edges": _scaled(blurred(np.hypot(*np.gradient(lab[..., 1:], axis=(0, 1))).sum(2), 2)),
        "spectral_residual": _scaled(blurred(_spectral_residual(lab[..., 0]), 3)),
        "warmth": np.clip(lab[..., 1] * 3, -1, 1),
        "lightness": lab[..., 0],
        "chroma": _scaled(np.hypot(lab[..., 1], lab[..., 2])),
    }


def mask_saliency(source: Source, picture: Image.Image) -> Grid:
    """White, or opaque on a transparent ground, marks the subject."""
    mask = load_picture(source, "mask", 1024)
    if abs(mask.width * picture.height / (mask.height * picture.width) - 1) > 0.03:
        raise InputError(f"{name_of(source, 'mask')} is not the picture's shape; draw it over the picture")
    alpha = np.asarray(mask.convert("RGBA").getchannel("A"), np.float32)
    values = alpha if alpha.min() < alpha.max() else np.asarray(mask.convert("L"), np.float32)
    return resized(values / max(values.max(), 1), (4 * SIDE, 4 * SIDE))


def _lab(picture: Image.Image) -> Grid:
    """Returns the picture's colours in an approximation of CIELAB, divided by 100."""
    to_xyz = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])
    x, y, z = np.moveaxis(np.cbrt(LINEAR_LIGHT[np.asarray(picture)] @ to_xyz.T + 0.009), 2, 0)
    return np.stack([1.16 * y, 5 * (x - y), 2 * (y - z)], axis=2)


def _geodesic(lab: Grid, start: Grid) -> Grid:
    """Returns the least colour change on a path from `start`.

    Steps up to the median are texture, and free.
    """
    steps = [np.linalg.norm(np.diff(lab, axis=axis, prepend=lab.take([0], axis)), axis=2) for axis in (0, 1)]
    walked = [np.maximum(step - np.median(steps), 0).cumsum(axis) for axis, step in enumerate(steps)]
    distance = np.where(start, 0, 1e3)
    for _ in range(6):
        for axis, path in enumerate(walked):
            distance = np.minimum.accumulate(distance - path, axis) + path
            distance = np.flip(np.minimum.accumulate(np.flip(distance + path, axis), axis), axis) - path
    return np.asarray(np.sqrt(_scaled(distance.clip(0))))


def _unlike_border(lab: Grid) -> Grid:
    """Sums the Mahalanobis distances from the colours of three borders: the subject may touch the fourth."""
    distances = []
    for border in (lab[:5], lab[-5:], lab[:, :5], lab[:, -5:]):
        colours = border.reshape(-1, 3)
        offset, precision = lab - colours.mean(0), np.linalg.inv(np.cov(colours.T) + 4e-4 * np.eye(3))
        distances.append(_scaled(np.sqrt((offset @ precision * offset).sum(2))))
    return np.asarray(np.sort(distances, axis=0)[:3].sum(0))


def _mean_over_like_colours(lab: Grid) -> Callable[[Grid], Grid]:
    """Gives a function that replaces each value of a map by its mean over the places of like colour."""
    colours = (lab[::2, ::2] * [0.6, 1, 1]).reshape(-1, 3).astype(np.float32)
    squares = (colours * colours).sum(1)
    alike = np.exp(((2 * np.inner(colours, colours) - squares - squares[:, None]) / 0.005).clip(-30))
    alike /= alike.sum(1, keepdims=True)
    return lambda values: resized((alike @ values[::2, ::2].ravel()).reshape(SIDE // 2, -1), (SIDE, SIDE))


def _spectral_residual(lightness: Grid) -> Grid:
    """Finds the unexpected in a picture, by taking out the smooth part of its spectrum."""
    spectrum = np.fft.fft2(lightness - lightness.mean())
    level = np.log(abs(spectrum) + 1e-6)
    usual = np.mean([np.roll(level, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)], axis=0)
    return np.asarray(abs(np.fft.ifft2(spectrum / np.exp(usual).clip(1e-2))) ** 2)


def _scaled(values: Grid) -> Grid:
    """Scales a map to run from 0 to 1, ignoring its few highest values."""
    return np.asarray(np.clip(values / (np.percentile(values, 97) + 1e-6), 0, 1))
