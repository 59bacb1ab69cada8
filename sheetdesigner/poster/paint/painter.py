"""Gives each element a colour that can be read on its ground, and offers the underlays that this needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.colours import WHITE, contrast, from_hls, luminance, readable_text, to_hls
from ...core.geometry import Axis, Box, bounds
from ..boxes import clipped
from ..layout.brief import Brief
from ..layout.elements import Element, Fade, Treatment, boxes
from ..picture.scene import Ground, Scene
from .scheme import BUTTON_CONTRAST, CONTRAST, Colours

_PROOF_CONTRAST = 5.0  # A small copy is smoother than the poster, so it must clear a higher bar.
_BUTTON_TEXT_CONTRAST = 5.5  # for its words to take a colour of the poster, and not plain white or black
_OPACITIES = [percent / 100 for percent in range(10, 101, 5)]
_THICKEST_FADE = 0.75  # a thicker one looks like a smudge
_FADE_LENGTH = (0.08, 0.33)  # in shares of the canvas's side: at least, and more for each unit of opacity
_SHORTEST_FADE = 0.6  # a fade stops short of a head, but not before this share of its length
_BAND_FROM = 0.84  # a card that is wider than this share of the canvas runs from side to side


class Painter:
    """A block of elements is light on dark, or dark on light, throughout."""

    def __init__(self, scene: Scene, brief: Brief, treatment: Treatment | None = None) -> None:
        """Without a treatment, each block on the photo gets whichever suits it."""
        self._scene, self._brief, scheme = scene, brief, brief.scheme
        self._contrast = CONTRAST if scene.is_exact else _PROOF_CONTRAST
        self._choices = [scheme.colours(treatment)] if treatment else [scheme.light, scheme.dark]
        self._has_offer = any(slot.id in ("price", "button") for slot in brief.slots)

    def readable_colours(self, block: Sequence[Element]) -> Colours | None:
        """Returns the colours in which the whole block can be read with no underlay, if there are any."""
        if self._scene.panel:
            return self._brief.scheme.panel
        return next(
            (colours for colours in self._choices if self._reads(block, colours, colours.ground, 0)), None
        )

    def underlays_for(self, block: Sequence[Element]) -> Iterator[Element]:
        """Offers a card, and a fade from each edge of the canvas that the block is close to."""
        canvas, outline = self._scene.canvas, bounds(boxes(block))
        yield Element("underlay", self._card_around(outline))
        *_, opacity = self._veil(block, is_fade=True)
        if opacity > _THICKEST_FADE:
            return
        for axis in Axis:
            length = round((_FADE_LENGTH[0] + _FADE_LENGTH[1] * opacity) * canvas.size[axis])
            start, end = outline.start(axis), outline.end(axis)
            heads = self._scene.kept_bright
            if start - canvas.safe.start(axis) <= canvas.margin:
                clear = min([end + length, canvas.size[axis], *(head.start(axis) // 1 for head in heads)])
                if end + _SHORTEST_FADE * length <= clear:
                    yield self._fade(Fade(axis, end, clear), opacity)
            if canvas.safe.end(axis) - end <= canvas.margin:
                clear = max([start - length, 0, *(head.end(axis) // 1 + 1 for head in heads)])
                if clear <= start - _SHORTEST_FADE * length:
                    yield self._fade(Fade(axis, start, clear), opacity)

    def on_underlay(self, underlay: Element, held: Sequence[Element]) -> list[Element]:
        """Paints an underlay and the elements that lie on it."""
        colours, colour, opacity = self._veil(held, is_fade=underlay.fade is not None)
        painted = [self._coloured(each, colours, self._ground(each).veiled(colour, opacity)) for each in held]
        return [replace(underlay, colour=colour, opacity=opacity), *painted]

    def bare(self, block: Sequence[Element]) -> list[Element]:
        """Paints elements that have no underlay. A text that no colour suits gets an outline."""
        if colours := self.readable_colours(block):
            return [self._coloured(each, colours, self._ground(each)) for each in block]
        if len(block) > 1:
            return [painted for each in block for painted in self.bare([each])]
        colours = self._choices[0]
        return [
            replace(self._coloured(block[0], colours, Ground.flat(colours.ground)), outline=colours.ground)
        ]

    def _fade(self, fade: Fade, opacity: float) -> Element:
        edges = list(self._scene.canvas.box)
        edges[fade.axis + 2 if fade.clear > fade.solid else fade.axis] = fade.clear
        return Element("underlay", Box(*edges), opacity=opacity, fade=fade)

    def _card_around(self, outline: Box) -> Box:
        canvas = self._scene.canvas
        beside = round(1.3 * canvas.padding)  # a text's box has air above and below, but none at its sides
        card = outline.grown(canvas.padding)._replace(
            left=outline.left - beside, right=outline.right + beside
        )
        if card.width > _BAND_FROM * canvas.box.width:
            card = card._replace(left=0, right=canvas.box.right)
        # Close to the canvas's edge, a card runs off it instead of leaving a sliver of picture.
        pairs = zip(card, canvas.box, strict=True)
        return clipped(
            Box(*(end if abs(end - edge) < canvas.margin else edge for edge, end in pairs)), canvas.box
        )

    def _veil(self, block: Sequence[Element], is_fade: bool) -> tuple[Colours, str, float]:
        """Chooses the text's colours, and an underlay's colour and least opacity that let them be read."""
        options = []
        for colours in self._choices:
            colour = self._fade_colour(block, colours) if is_fade else colours.ground
            opacity = next((each for each in _OPACITIES if self._reads(block, colours, colour, each)), 1)
            options.append((colours, colour, opacity))
        colours, colour, opacity = min(options, key=lambda option: option[2])
        return colours, colour, opacity if is_fade else 1

    def _fade_colour(self, block: Sequence[Element], colours: Colours) -> str:
        """A fade has the hue of what is under it, so that a sky deepens or pales and does not turn grey."""
        hue, _, saturation = to_hls(self._scene.mean_colour(bounds(boxes(block))))
        if colours.text == WHITE:
            return from_hls(hue, 0.11, min(2.5 * saturation, 1))
        return from_hls(hue, 0.92, min(1.5 * saturation, 1))

    def _reads(self, block: Sequence[Element], colours: Colours, veil: str, opacity: float) -> bool:
        """Says whether every text has enough contrast. A button and a logo can bring their own ground."""
        return all(
            self._ground(each).veiled(veil, opacity).contrast(luminance(self._text_colour(each, colours)))
            >= self._contrast
            for each in block
            if each.kind == "text" and each.role != "button"
        )

    def _text_colour(self, element: Element, colours: Colours) -> str:
        return colours.headline if element.role == "headline" else colours.text

    def _ink(self, element: Element, colours: Colours, ground: Ground) -> str:
        """The accent is used only where it can be read, so it never calls for a thicker underlay."""
        is_accent = element.role == "price" or (element.role == "detail" and not self._has_offer)
        can_be_read = ground.contrast(luminance(colours.accent)) >= CONTRAST
        if element.kind == "embellishment" or (is_accent and can_be_read):
            return colours.accent
        return self._text_colour(element, colours)

    def _coloured(self, element: Element, colours: Colours, ground: Ground) -> Element:
        if element.kind == "logo" and (logo := self._brief.logo):
            return replace(element, fill=None if logo.shows_on(ground) else logo.plate())
        if element.role == "button":
            is_on_its_ground = ground == Ground.flat(colours.ground)
            stands_out = is_on_its_ground or ground.contrast(luminance(colours.button)) >= BUTTON_CONTRAST
            fill = colours.button if stands_out else colours.headline
            ink = next(
                (c for c in (colours.ground, colours.text) if contrast(c, fill) >= _BUTTON_TEXT_CONTRAST),
                readable_text(fill),
            )
            return replace(element, fill=fill, colour=ink, contrast=contrast(ink, fill))
        ink = self._ink(element, colours, ground)
        return replace(element, colour=ink, contrast=ground.contrast(luminance(ink)))

    def _ground(self, element: Element) -> Ground:
        return self._scene.ground(element.drawn_boxes)
