"""The paper's 13 topics, told apart by the words on a sheet."""

from __future__ import annotations

import re

from .words import TOPIC_CUES

TOPICS = tuple(TOPIC_CUES)


def topic_of(heading: str, labels: str) -> str:
    """A cue in the sheet's name or title counts three times. Without any, it is a log."""

    def weight(topic: str) -> int:
        cues = [(" " if cue.isascii() else "") + cue for cue in TOPIC_CUES[topic].split()]
        return sum(3 * (cue in heading) + (cue in labels) for cue in cues)

    heading, labels = (" " + re.sub(r"[^\w-]+", " ", text.lower()) for text in (heading, labels))
    return max(TOPICS, key=weight)
