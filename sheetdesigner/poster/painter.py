"""Chooses the colours in which texts read, and the underlays that they need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.geometry import Axis, Box, bounds
from .brief import Brief, held_by
from .colours import CONTRAST, WHITE, Colour, luminance
from .layout import Element, Fade, boxes, clipped, of_kind
from .scene import Ground, Scene

LOGO_CONTRAST = 2.0
_THINNEST_FADE = 0.2
_CARD_OPACITY = 0.86  # less lets the picture show through as clutter


class Painter:
    """A block is light on dark or dark on light throughout."""

    def __init__(self, scene: Scene, brief: Brief) -> None:
        self._scene, self._palette = scene, scene.palette
        self._logo_tone = brief.logo.tone if brief.logo else None
        self._grounds: dict[tuple[str, Box], Ground] = {}
        self._schemes = (WHITE, self._palette.dark), (self._palette.ink, self._palette.light)

    def tone(self, group: Sequence[Element]) -> Colour | None:
        """The ink in which the whole group reads on the bare picture, if there is one."""
        return next((ink for ink, ground in self._schemes if self._reads(group, ink, ground, 0)), None)

    def keeps(self, underlay: Element, elements: Sequence[Element]) -> bool:
        """An underlay that nobody asked for goes if all that it holds reads without it."""
        held = held_by(underlay.box, elements)
        return not held or self.tone(held) is None

    def underlays_for(self, group: Sequence[Element]) -> Iterator[Element]:
        """A card or a band, and a fade from each edge of the canvas that the group is close to."""
        scene, block = self._scene, bounds(boxes(group))
        inset = round(1.3 * scene.padding)  # a text box has air above and below, but none at its sides
        card = block.grown(scene.padding)._replace(left=block.left - inset, right=block.right + inset)
        if card.width > 0.84 * scene.canvas.width:
            card = card._replace(left=0, right=scene.canvas.right)
        # Close to the canvas's edge, a card runs off it instead of leaving a sliver of picture.
        edges = [
            end if abs(end - edge) < scene.margin else edge
            for edge, end in zip(card, scene.canvas, strict=True)
        ]
        yield Element("underlay", clipped(Box(*edges), scene.canvas))
        *_, opacity = self._veil(group, _THINNEST_FADE)
        if not of_kind(group, "text") or opacity > 0.6:  # a thicker fade reads as a smudge
            return
        for axis in Axis:
            side, start, end = scene.size[axis], block.start(axis), block.end(axis)
            length = round((0.02 + 0.14 * opacity) * scene.unit)
            for gap, solid, clear in ((start, end, end + length), (side - end, start, start - length)):
                if gap <= 1.5 * scene.margin and end - start + length < 0.55 * side:
                    edges = list(scene.canvas)
                    edges[axis + 2 * (clear > solid)] = clear
                    yield Element("underlay", Box(*edges), opacity=opacity, fade=Fade(axis, solid, clear))

    def on_underlay(self, underlay: Element, held: Sequence[Element]) -> list[Element]:
        ink, colour, opacity = self._veil(held, _THINNEST_FADE if underlay.fade else _CARD_OPACITY)
        inked = [self._inked(each, ink, self._ground(each).veiled(colour, opacity)) for each in held]
        return [replace(underlay, colour=colour, opacity=opacity), *inked]

    def on_picture(self, group: Sequence[Element]) -> list[Element]:
        if ink := self.tone(group):
            return [self._inked(each, ink, self._ground(each)) for each in group]
        if len(group) > 1:
            return [painted for each in group for painted in self.on_picture([each])]
        outline = self._palette.dark
        inked = self._inked(group[0], WHITE, self._ground(group[0]).veiled(outline, 1))
        return [replace(inked, outline=outline)]

    def _veil(self, group: Sequence[Element], thinnest: float) -> tuple[Colour, Colour, float]:
        """The ink, the colour and the least opacity at which the group reads; pale suits a pale picture."""
        options, handicaps = [], (0.6, 0) if self._scene.is_pale else (0, 0.6)
        for handicap, (ink, colour) in zip(handicaps, self._schemes, strict=True):
            steps = (step / 100 for step in range(20, 101, 5))
            if opacity := next((step for step in steps if self._reads(group, ink, colour, step)), None):
                options.append((opacity + handicap, ink, colour, max(opacity, thinnest)))
        return min(options)[1:] if options else (*self._schemes[0], 1)

    def _reads(self, group: Sequence[Element], ink: Colour, colour: Colour, opacity: float) -> bool:
        for element in group:
            ground = self._ground(element).veiled(colour, opacity) if opacity else self._ground(element)
            if element.kind == "text" and ground.contrast(luminance(ink)) < CONTRAST:
                return False
            tone = self._logo_tone if element.kind == "logo" else None
            if tone is not None and ground.contrast(tone) < LOGO_CONTRAST:
                return False
        return True

    def _inked(self, element: Element, ink: Colour, ground: Ground) -> Element:
        if element.kind == "embellishment" or (element.setting and element.setting.text.headline):
            # Colour is less legible than plain ink, so it has to clear a higher bar.
            vivid = (each for each in self._palette.accents if ground.contrast(luminance(each)) >= 5.5)
            ink = next(vivid, ink)
        return replace(element, colour=ink, contrast=ground.contrast(luminance(ink)))

    def _ground(self, element: Element) -> Ground:
        key = element.id, element.box
        if key not in self._grounds:
            self._grounds[key] = self._scene.ground(element.inked)
        return self._grounds[key]
