"""Says what part of a picture can be seen. What is cut off or covered is left out of its source too."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..core.geometry import Box, bounds

_EVERYWHERE = Box(-1e9, -1e9, 1e9, 1e9)


class Sight(NamedTuple):
    frame: Box = _EVERYWHERE  # All that lies outside is cut off.
    covers: Sequence[Box] = ()  # Nothing shows through these.

    def within(self, box: Box) -> Sight:
        frame = self.frame.within(box)
        return Sight(frame, [each for each in self.covers if each.overlaps(frame)])

    def shows_all_of(self, box: Box) -> bool:
        return self.frame.holds(box) and not any(map(box.overlaps, self.covers))

    def shows_any_of(self, box: Box) -> bool:
        seen = self.frame.within(box)
        return min(seen.width, seen.height) >= 0 and not any(each.holds(seen) for each in self.covers)

    def before_turn(self, degrees: float, x: float, y: float) -> Sight:
        """Returns the sight for something that is drawn level, and then turned clockwise about a point."""
        if not degrees:
            return self
        cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

        def turned_back(box: Box) -> Box:
            corners = ((across - x, down - y) for across in box[::2] for down in box[1::2])
            points = ((x + dx * cosine + dy * sine, y + dy * cosine - dx * sine) for dx, dy in corners)
            return bounds(Box(*point, *point) for point in points)

        # At a slant a cover's bounds would take in words that show beside it.
        return Sight(turned_back(self.frame), [] if degrees % 90 else list(map(turned_back, self.covers)))


CLEAR = Sight()
