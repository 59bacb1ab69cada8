"""Finds the texts that need more than their cell's font to be measured."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntFlag

import numpy as np

from ...core.arrays import Ints
from ...text import lines
from ...text.fonts import TALL_SCRIPTS
from ...xlsx.cells.strings import RichText

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")  # Hebrew, Arabic and their neighbours.
_STARTS_RIGHT_TO_LEFT = re.compile(rf"[\W\d]*{_RIGHT_TO_LEFT.pattern}")


class Trait(IntFlag):
    LINE_FEED = 1
    RICH = 2
    TALL_SCRIPT = 4
    RIGHT_TO_LEFT = 8
    BLANK_LAST_LINE = 16


def traits_of(strings: Sequence[str]) -> Ints:
    """Returns each text's traits. Most sheets have none, which is quick to see in all the texts together."""
    traits, joined = np.zeros(len(strings), np.int8), "".join(strings)
    if "\n" in joined:
        traits[np.array(["\n" in text.strip() for text in strings])] |= Trait.LINE_FEED
        traits[np.array(list(map(lines.blank_last_lines, strings))) > 0] |= Trait.BLANK_LAST_LINE
    if RichText in set(map(type, strings)):
        traits[np.array([isinstance(text, RichText) for text in strings])] |= Trait.RICH
    if not joined.isascii() and TALL_SCRIPTS.search(joined):
        traits[np.array([bool(TALL_SCRIPTS.search(text)) for text in strings])] |= Trait.TALL_SCRIPT
    if not joined.isascii() and _RIGHT_TO_LEFT.search(joined):
        starts_so = [bool(_STARTS_RIGHT_TO_LEFT.match(text)) for text in strings]
        traits[np.array(starts_so)] |= Trait.RIGHT_TO_LEFT
    return traits
