"""Chooses the colours of a set of posters, from the house style or else from the photo."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PIL import Image

from ...core.colours import WHITE, chroma, contrast, from_hls, made_readable, mix, readable_text, tint
from ...core.house_style import HouseStyle
from ..layout.elements import Treatment
from ..picture.field import Grid, luminances, resized
from ..picture.logo import Logo
from ..picture.photo import Photo
from ..picture.scene import Ground

CONTRAST = 4.7  # WCAG's 4.5, and a little for what JPEG blurs
BUTTON_CONTRAST = 1.6  # between a button and its ground
_POPS_FROM = 0.5  # a button with this much more chroma than its ground needs no contrast: yellow on white
_NEAR_BLACK = "16181D"
_VIVID_FROM, _TINTED_FROM = 0.25, 0.09  # the chromas from which the subject, and the scene, lend their hues
_PALE_PHOTO = 0.5  # the median luminance from which a photo gets a pale panel
# Hues that change their name with their lightness: dark, an orange is rust and a yellow is mud.
_ORANGES, _YELLOWS, _LIMES = (0.02, 0.09), (0.09, 0.18), (0.18, 0.36)
_REDS_FROM = 0.93  # Up to the oranges, these hues are pink when they are pale.
_RUST, _GOLD = 0.035, 0.125  # hues
_AMBER, _CREAM, _CHARCOAL, _FOREST, _SAND = "FFC845", "FFE3C2", "232326", "1C452B", "F4EADB"
_RUSTY_FROM = 0.42  # A duller orange, as of wood or sand, is brown when it is dark.
_COOL = (0.18, 0.8)  # the hues that amber goes with
_HUE_REACH = 12  # hues this close, out of 256, count as one
_OTHER_HUE = 0.1  # Hues that are this far apart give different posters.


class Colours(NamedTuple):
    """Holds the colours for one kind of ground."""

    ground: str  # of a panel or an underlay
    text: str
    headline: str
    accent: str  # the price, and details where there is neither a price nor a button
    button: str


class Scheme(NamedTuple):
    """Holds the colours for each treatment. A card has those of a panel."""

    panel: Colours
    light: Colours
    dark: Colours

    def colours(self, treatment: Treatment) -> Colours:
        return {"light": self.light, "dark": self.dark}.get(treatment, self.panel)


class _Hue(NamedTuple):
    turn: float  # its place on the colour wheel, from 0 to 1
    chroma: float


def brand_schemes(style: HouseStyle) -> list[Scheme]:
    """The first panel has the brand's colour. Variants get a pale and a dark one, unless it is set."""
    brand, chosen = style.brand or style.header_fill, style.poster
    # A built-in theme's second series colour was picked to go with it. A derived one is no brand's colour.
    button = chosen.button or (None if style.brand else style.palette[1])
    deep = made_readable(style.accent, WHITE, 7)
    own_ground = style.header_fill if chosen.background is None else chosen.background
    if chosen.text and not chosen.background:
        own_ground = made_readable(own_ground, chosen.text, CONTRAST)
    text = chosen.text or readable_text(own_ground)
    own = _colours_on(own_ground, text, text, button or (brand if chosen.background else text))
    pale = _colours_on(tint(brand, 1.05), _NEAR_BLACK, style.accent, chosen.button or style.header_fill)
    dark = _colours_on(mix(_NEAR_BLACK, deep, 0.2), WHITE, WHITE, button or brand)
    panels = [own] if chosen.background or chosen.text else [own, pale, dark]
    return [Scheme(panel, dark, pale._replace(headline=deep)) for panel in panels]


def photo_schemes(photo: Photo, logo: Logo | None) -> list[Scheme]:
    """Returns schemes in the hues of the subject and of the scene, the most fitting first."""
    small = photo.small.resize((64, 64), reducing_gap=2)
    hues = _hues_in(small, resized(photo.body, (64, 64)))
    is_pale = np.median(luminances(np.asarray(small))) > _PALE_PHOTO
    panels = [panel for hue in hues for panel in _panels_in(hue, is_pale)]
    lead = hues[0].turn if hues else _YELLOWS[0]
    strong = _deep(hues[0]) if hues and not _is_among(lead, _YELLOWS) else _CHARCOAL
    paper = _colours_on(from_hls(lead, 0.95, 0.45), _NEAR_BLACK, strong, strong)
    panels += [_colours_on(_CHARCOAL, WHITE, WHITE, _bright(lead) if hues else _AMBER), paper]
    panels += [] if hues else [_colours_on(_AMBER, _NEAR_BLACK, _NEAR_BLACK, _NEAR_BLACK)]
    panels.sort(key=lambda each: bool(logo and not logo.shows_on(Ground.flat(each.ground))))
    light = next(each for each in panels if each.text == WHITE)
    dark = paper._replace(headline=made_readable(strong, WHITE, 11))
    return [Scheme(panel, light, dark) for panel in panels]


def _hues_in(small: Image.Image, subject: Grid) -> list[_Hue]:
    """Returns the subject's hue if it is vivid, and the scene's if that is another."""
    turns, saturation, value = np.moveaxis(np.asarray(small.convert("HSV")), 2, 0)
    chromas = saturation / 255 * value / 255
    own, scene = (_strongest_hue(turns, chromas**2 * part, chromas) for part in (subject**2, 1 - subject))
    found = [own] if own.chroma >= _VIVID_FROM else []
    is_another = not found or abs((scene.turn - own.turn + 0.5) % 1 - 0.5) > _OTHER_HUE
    return [*found, scene] if scene.chroma >= _TINTED_FROM and is_another else found


def _panels_in(hue: _Hue, is_pale: bool) -> list[Colours]:
    """Returns a deep and a light ground of one hue. Yellow has no deep one."""
    ground = _bright(hue.turn) if hue.chroma >= _VIVID_FROM else from_hls(hue.turn, 0.84, 0.5)
    if _is_among(hue.turn, _YELLOWS):
        return [_colours_on(ground, _NEAR_BLACK, _NEAR_BLACK, _NEAR_BLACK)]
    is_brown = _is_among(hue.turn, _ORANGES) and hue.chroma < _RUSTY_FROM
    ground = _SAND if is_brown or (hue.chroma < _VIVID_FROM and _is_among(hue.turn, _YELLOWS)) else ground
    ink = made_readable(_deep(hue), ground, 7)
    light = _colours_on(ground, _NEAR_BLACK, ink, ink)
    deep = _colours_on(_deep(hue), WHITE, WHITE, _AMBER if _is_among(hue.turn, _COOL) else _CREAM)
    is_pink = not _is_among(hue.turn, (_ORANGES[0], _REDS_FROM))
    return [light, deep] if (is_pale and not is_pink) or is_brown else [deep, light]


def _deep(hue: _Hue) -> str:
    """The more colourful the photo is, the lighter and stronger its deep colour."""
    turn = min(hue.turn, _RUST) if _is_among(hue.turn, _ORANGES) else hue.turn
    if _is_among(turn, _LIMES):
        return _FOREST
    colour = from_hls(turn, 0.16 + 0.35 * hue.chroma, min(0.25 + hue.chroma, 0.8))
    return made_readable(colour, WHITE, 7.5)


def _bright(turn: float) -> str:
    return from_hls(min(turn, _GOLD), 0.66, 0.95) if _is_among(turn, _YELLOWS) else from_hls(turn, 0.83, 0.7)


def _is_among(turn: float, hues: tuple[float, float]) -> bool:
    return hues[0] <= turn < hues[1]


def css(colour: str) -> str:
    return "#" + colour.lower()


def _colours_on(ground: str, text: str, headline: str, highlight: str) -> Colours:
    """The highlight serves as the button if it stands out, and as the accent if it can be read."""
    accent = highlight if contrast(highlight, ground) >= CONTRAST else text
    is_more_colourful = chroma(highlight) - chroma(ground) > _POPS_FROM
    stands_out = is_more_colourful or contrast(highlight, ground) >= BUTTON_CONTRAST
    return Colours(ground, text, headline, accent, highlight if stands_out else text)


def _strongest_hue(hues: Grid, weight: Grid, chromas: Grid) -> _Hue:
    """Returns the hue with the most weight around it, and its chroma there."""
    apart = abs((np.arange(256)[:, None] - np.arange(256) + 128) % 256 - 128)
    nearby = np.maximum(_HUE_REACH - apart, 0) @ np.bincount(hues.ravel(), weight.ravel(), 256)
    best = int(nearby.argmax())
    near = weight * (apart[best][hues] < _HUE_REACH)
    return _Hue(best / 255, float((near * chromas).sum() / (near.sum() + 1e-9)))
