"""Fits the built-in saliency map's weights, and tests them on photos that the fit has not seen.

    python -m benchmarks.posters_saliency FOLDER

FOLDER is as for posters.py. The first line of output is WEIGHTS in sheetdesigner/poster/saliency.py.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

from sheetdesigner.poster import design_poster, saliency

from .posters import WORDS, judge, summarise

FOLDS = 7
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
    folder = Path(sys.argv[1])
    pairs = [(folder / "photos" / f"{mask.stem}.jpg", mask) for mask in sorted((folder / "masks").iterdir())]
    samples = [
        (
            saliency.cues(Image.open(photo).convert("RGB")),
            np.asarray(Image.open(mask).convert("L").resize((saliency.SIDE,) * 2, Image.Resampling.BOX))
            / 255,
        )
        for photo, mask in pairs
    ]
    print(fit(samples), flush=True)
    rows = []
    for fold in range(FOLDS):
        saliency.WEIGHTS.update(fit([each for index, each in enumerate(samples) if index % FOLDS != fold]))
        for photo, mask in pairs[fold::FOLDS]:
            rows += [judge(design_poster(photo, words)[0], mask) for words in WORDS]
    summarise(rows)


if __name__ == "__main__":
    main()
