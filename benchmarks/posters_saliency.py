"""Fits the built-in saliency map's weights on the photos that are not held out.

    python -m benchmarks.posters_saliency FOLDER

FOLDER is as for posters.py. The output is WEIGHTS in sheetdesigner/poster/picture/saliency.py.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

from sheetdesigner.poster.picture import saliency

from .posters import photos_in

RIDGE = 140


def fit(samples):
    """Newton's method on the logistic loss."""
    names = list(samples[0][0])
    x = np.concatenate([np.stack([cues[name].ravel() for name in names], 1) for cues, _ in samples])
    y, weights = np.concatenate([mask.ravel() for _, mask in samples]), np.zeros(len(names))
    for _ in range(8):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * p * (1 - p)) @ x + RIDGE * np.eye(len(names))
        weights += np.linalg.solve(curvature, x.T @ (y - p) - RIDGE * weights)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def main():
    folder, samples = Path(sys.argv[1]), []
    for photo in photos_in(folder, "tuning"):
        if (path := folder / "masks" / f"{photo.stem}.png").exists():
            mask = Image.open(path).convert("L").resize((saliency.SIDE,) * 2, Image.Resampling.BOX)
            samples.append((saliency.cues(Image.open(photo).convert("RGB")), np.asarray(mask) / 255))
    print(fit(samples))


if __name__ == "__main__":
    main()
