"""Trains the reader, prints how it does on authors that it has not seen, and writes its trees.

The labels beside this script and the cases are always used. The same input gives the same trees.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from cases import CASES
from examples import Example, case_examples, labelled_examples, read_labels
from lexicon import learn_lexicon
from scoring import compare, summary
from stages import train
from variations import variations

from sheetdesigner.sheet.understand.features.lexicon import Lexicon
from sheetdesigner.sheet.understand.trees import FILE, Trees

OWN_LABELS = Path(__file__).with_name("labels.tsv")
_GROUPS: dict[str, Callable[[Example], bool]] = {
    "sheets": lambda each: each.variant == "as it is" and not (each.is_statistics or each.is_a_case),
    "those with formatting, stripped": lambda each: each.variant == "stripped",
    "statistics": lambda each: each.is_statistics,
    "cases": lambda each: each.is_a_case,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workbooks", type=Path, help="the labelled files, with their origins in SOURCES.tsv")
    parser.add_argument("labels", type=Path, nargs="*", help="further lists of labels")
    parser.add_argument("--mistakes", action="store_true", help="list each sheet's false and missed rows")
    arguments = parser.parse_args()

    examples = labelled_examples(read_labels([*arguments.labels, OWN_LABELS]), arguments.workbooks)
    examples += [example for path in CASES for example in case_examples(path)]
    trees, readings = train([*examples, *variations(examples)])
    write_trees(trees, learn_lexicon(examples), FILE)

    verdicts = [(example, list(compare(example, blocks))) for example, blocks in readings]
    for example, own in verdicts if arguments.mistakes else ():
        if wrong := [" ".join(each) for each in own if each.outcome != "found"]:
            print(f"{example.file}: {example.sheet} ({example.variant}): {'; '.join(wrong[:8])}")
    for name, is_in in _GROUPS.items():
        if group := [own for example, own in verdicts if is_in(example)]:
            print(f"{name}: {json.dumps(summary(group))}")


def write_trees(trees: Trees, lexicon: Lexicon, path: Path) -> None:
    def characters(lines: list[str]) -> np.ndarray:
        return np.frombuffer("\n".join(lines).encode(), np.uint8)

    arrays = {"words": characters(lexicon.words), "scores": lexicon.scores}
    for name, forest in trees._asdict().items():
        parts = forest._asdict() | {
            "names": characters(forest.names),
            "hidden": forest.hidden.astype(np.float16),
        }
        arrays |= {f"{name} {part}": array for part, array in parts.items()}
    np.savez(path, **arrays)


if __name__ == "__main__":
    main()
