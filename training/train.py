"""Trains the reader, prints how it does on authors that it has not seen, and writes its trees.

    python training/train.py WORKBOOKS LABELS.tsv...

WORKBOOKS is the folder that the labels' files are in, with their origins in SOURCES.tsv. The labels beside
this script and the cases of the tests are always used. The same input gives the same trees.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np

from sheetdesigner.sheet.understand.features.lexicon import Lexicon
from sheetdesigner.sheet.understand.trees import Trees


def write_trees(trees: Trees, lexicon: Lexicon, path: Path) -> None:
    def characters(lines: list[str]) -> np.ndarray:
        return np.frombuffer("\n".join(lines).encode(), np.uint8)

    arrays = {"words": characters(lexicon.words), "scores": lexicon.scores}
    for name, forest in trees._asdict().items():
        parts = forest._asdict() | {"names": characters(forest.names)}
        arrays |= {f"{name} {part}": array for part, array in parts.items()}
    np.savez(path, **arrays)
