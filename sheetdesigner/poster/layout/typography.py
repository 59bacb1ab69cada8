"""Judges the type of a layout, wherever it stands: its presence, its hierarchy and its line breaks."""

from __future__ import annotations

from collections.abc import Sequence
from math import log

from ..canvas import Canvas
from ..text.roles import legible_size
from ..text.typeset import Setting
from .elements import Element

PRESENCE = 0.135  # text that covers less of the canvas looks lost
_TOO_LITTLE, _TOO_LITTLE_COST = 0.122, 0.6  # under this, a panel with larger text is better than any calm sky
_STRONG_HEADLINE = 0.095  # in units of the canvas; a larger one gains little
_FLAT_FROM = 0.58  # a line that is larger than this share of the headline competes with it
_LONE_WORD = 2  # A line of so few characters looks left over.
_RAGGED_BELOW = 0.55  # the shortest line's share of the longest
# What a line costs that the user did not ask for. A headline bears more lines than the other texts do.
_EXTRA_LINE = {"headline": 0.012, "price": 0.2, "old-price": 0.2, "button": 0.3, "small-print": 0.01}
_EXTRA_DETAIL_LINE = 0.04


def type_quality(canvas: Canvas, elements: Sequence[Element]) -> dict[str, float]:
    """Scores each of the three as a cost: 0 or just above is good."""
    settings = [element.setting for element in elements if element.setting]
    return {
        "presence": _presence(text_share(canvas, elements)),
        "hierarchy": _hierarchy(canvas, settings),
        "breaks": -sum(map(_brokenness, settings)),
    }


def text_share(canvas: Canvas, elements: Sequence[Element]) -> float:
    """Returns the share of the canvas that the set text covers."""
    return (
        sum(each.setting.width * each.setting.height for each in elements if each.setting) / canvas.box.area
    )


def _presence(covered: float) -> float:
    shortfall = max(1 - covered / PRESENCE, 0)
    return 0.1 * min(covered, 1.5 * PRESENCE) - 0.9 * shortfall - _TOO_LITTLE_COST * (covered < _TOO_LITTLE)


def _hierarchy(canvas: Canvas, settings: Sequence[Setting]) -> float:
    headline = next((each.size for each in settings if each.text.role == "headline"), None)
    if headline is None:
        return -1
    details = [each.size for each in settings if each.text.role in ("subhead", "detail", "button")]
    strength = log(headline / (_STRONG_HEADLINE * canvas.unit))
    illegible = sum(max(log(legible_size(canvas) / size), 0) for size in details)
    flat = max(max(details, default=0) / headline - _FLAT_FROM, 0)
    return (0.4 if strength < 0 else 0.04) * strength - 0.3 * illegible - 0.5 * flat


def _brokenness(setting: Setting) -> float:
    if not setting.extra_lines:
        return 0
    lines = _EXTRA_LINE.get(setting.text.role, _EXTRA_DETAIL_LINE) * setting.extra_lines**1.8
    shortest = min(width for line, width in zip(setting.lines, setting.widths, strict=True) if line)
    ragged = max(_RAGGED_BELOW - shortest / max(setting.widths), 0)
    lone_words = sum(0 < len(line) <= _LONE_WORD for line in setting.lines)
    return float(lines + 0.7 * ragged + 0.2 * lone_words)
