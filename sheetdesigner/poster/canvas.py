"""Defines the sizes that a poster can have, and the room that each leaves for its content."""

from __future__ import annotations

import re
from math import sqrt

from ..core.errors import UsageError
from ..core.geometry import Box

Size = tuple[int, int]

MIN_SIDE, MAX_SIDE = 16, 8192
DEFAULT_LONGEST_SIDE = 4096
FORMATS = {
    "leaderboard": (728, 90),
    "billboard": (970, 250),
    "mobile-banner": (320, 50),
    "medium-rectangle": (300, 250),
    "large-rectangle": (336, 280),
    "skyscraper": (160, 600),
    "half-page": (300, 600),
    "square": (1080, 1080),
    "portrait": (1080, 1350),
    "story": (1080, 1920),
    "link": (1200, 628),
    "hd": (1920, 1080),
    "a4": (2480, 3508),
    "a3": (3508, 4961),
    "letter": (2550, 3300),
}
PAPERS = ("a4", "a3", "letter")
SCREEN_DPI, PRINT_DPI = 96, 300
_STORY_CONTROLS = (0.14, 0.2)  # the shares of a story's height that an app covers, at the top and the bottom
_MARGIN = 0.055  # of the unit
_WIDEST_MARGIN = 0.1  # of the side that it is taken from


class Canvas:
    """Holds a poster's size in pixels, with the lengths that follow from it."""

    def __init__(self, size: Size) -> None:
        width, height = self.size = size
        self.box = Box(0, 0, width, height)
        self.unit = sqrt(width * height)  # type sizes and gaps are shares of this, so they suit any shape
        self.is_strip = width >= 3 * height
        self.dpi = PRINT_DPI if any(sorted(size) == sorted(FORMATS[name]) for name in PAPERS) else SCREEN_DPI
        self.margins = across, down = [
            round(min(_MARGIN * self.unit, _WIDEST_MARGIN * side)) for side in size
        ]
        self.margin = min(across, down)
        self.padding = max(round(0.45 * self.margin), 1)
        top, bottom = (round(share * height) for share in _STORY_CONTROLS)
        # `visible` is the part that no app's controls hide, and `safe` is where text and the logo may go.
        self.visible = Box(0, top, width, height - bottom) if size == FORMATS["story"] else self.box
        self.safe = self.inside_margins(self.box)

    def __str__(self) -> str:
        return "{}x{}".format(*self.size)

    def inside_margins(self, area: Box) -> Box:
        """Returns the part of an area that is a margin from its edges, and clear of an app's controls."""
        across, down = self.margins
        top, bottom = max(area.top + down, self.visible.top), min(area.bottom - down, self.visible.bottom)
        return Box(area.left + across, top, area.right - across, bottom)


def parse_size(size: str | Size) -> Size:
    """Reads a size's name, `WxH` or a pair of numbers."""
    name = size.strip().lower() if isinstance(size, str) else "x".join(map(str, size))
    if name in FORMATS:
        return FORMATS[name]
    if not (match := re.fullmatch(r"([0-9]{1,9})\s*[x×]\s*([0-9]{1,9})", name)):
        raise UsageError(f"{size!r} is not a size; give WIDTHxHEIGHT or one of {', '.join(FORMATS)}")
    width, height = map(int, match.groups())
    if min(width, height) < MIN_SIDE or max(width, height) > MAX_SIDE:
        raise UsageError(f"the size {name} is out of range; each side is {MIN_SIDE} to {MAX_SIDE} pixels")
    return width, height
