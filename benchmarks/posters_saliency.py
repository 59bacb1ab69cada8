"""Fits the built-in saliency map's regression on the photos that are not held out, and writes its weights.

    python -m benchmarks.posters_saliency FOLDER

FOLDER is as for posters.py. It prints the map's mean average precision on the held-out photos.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from sheetdesigner.poster.picture import saliency
from sheetdesigner.poster.picture.networks import sigmoid

from .posters import photos_in

RIDGE = 0.03  # for each cell


def masked(folder, part):
    for photo in photos_in(folder, part):
        if (path := folder / "masks" / f"{photo.stem}.png").exists():
            mask = Image.open(path).convert("L").resize((saliency.SIDE,) * 2, Image.Resampling.BOX)
            yield Image.open(photo).convert("RGB"), mask


def fit(samples):
    """Newton's method on the logistic loss. The first cue is the bias, which is neither scaled nor shrunk."""
    x = np.concatenate([saliency.cues(photo)[::2].reshape(saliency.SIDE**2 // 2, -1) for photo, _ in samples])
    y = np.concatenate([np.asarray(mask)[::2].ravel() / 255 for _, mask in samples])
    ridge, weights = RIDGE * len(y) * x.var(0), np.zeros(x.shape[1])
    for _ in range(7):
        p = sigmoid(x @ weights)
        curvature = (x.T * p * (1 - p)) @ x + np.diag(ridge)
        weights += np.linalg.solve(curvature, x.T @ (y - p) - ridge * weights)
    return weights


def average_precision(photo, mask):
    hits = (np.asarray(mask) > 127).ravel()[np.argsort(-saliency.estimated_saliency(photo).ravel())]
    return (hits.cumsum() / np.arange(1, hits.size + 1))[hits].mean()


def main():
    folder = Path(sys.argv[1])
    samples = list(masked(folder, "tuning"))
    mirrored = [(ImageOps.mirror(photo), ImageOps.mirror(mask)) for photo, mask in samples]
    np.save(saliency.REGRESSION, fit(samples + mirrored).astype(np.float32))
    print(f"{np.mean([average_precision(*each) for each in masked(folder, 'held-out')]):.3f}")


if __name__ == "__main__":
    main()
