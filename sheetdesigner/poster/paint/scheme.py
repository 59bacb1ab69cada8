"""The colours of a set of posters, from the house style or else from the photo."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.colours import WHITE, chroma, contrast, from_hls, made_readable, mix, readable_text, tint
from ...core.house_style import HouseStyle
from ..picture.field import Grid, luminances, resized
from ..picture.logo import Logo
from ..picture.photo import Photo
from ..picture.scene import Ground

CONTRAST = 4.7  # WCAG's 4.5, and a little for what JPEG blurs
BUTTON_CONTRAST = 1.6  # between a button and its ground
_POPS_FROM = 0.5  # a button with this much more chroma than its ground needs no contrast: yellow on white
_NEAR_BLACK = "16181D"
_VIVID_FROM = 0.22  # the chroma from which a subject lends its hue to the poster
_PALE_PHOTO = 0.5  # the median luminance from which a photo gets a pale panel
_MUDDY_HUES = (0.025, 0.23)  # oranges and yellows, which turn brown when they are dark
_REDS = (0.88, 0.025)  # which turn pink when they are pale
_SLATE, _FOREST, _AMBER = 0.6, 0.38, "FFC845"
_COOL_SHARE = 0.12  # with this much green or blue in it, a photo lends that hue to a warm subject's panel
_HUE_REACH = 12  # hues this close, out of 256, count as one


class Colours(NamedTuple):
    """The colours for one kind of ground."""

    ground: str  # of a panel or an underlay
    text: str
    headline: str
    accent: str  # the price, and details where there is neither a price nor a button
    button: str


class Scheme(NamedTuple):
    """The colours for each treatment."""

    panel: Colours
    light: Colours
    dark: Colours


def brand_scheme(style: HouseStyle, logo: Logo | None) -> Scheme:
    """The panel has the brand's colour, unless the logo would not show on that."""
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
    panel = own if chosen.background or chosen.text else _showing(logo, own, pale, dark)
    return Scheme(panel, dark._replace(accent=WHITE), pale._replace(accent=_NEAR_BLACK, headline=deep))


def photo_scheme(photo: Photo, logo: Logo | None) -> Scheme:
    """The colours take the subject's strongest hue, or else that of the photo as a whole."""
    small = photo.small.resize((64, 64), reducing_gap=2)
    hues, saturation, value = np.moveaxis(np.asarray(small.convert("HSV")), 2, 0)
    chromas = saturation / 255 * value / 255
    hue, vividness = _strongest_hue(hues, chromas**2 * resized(photo.saliency, (64, 64)) ** 2, chromas)
    if vividness < _VIVID_FROM:
        hue, vividness = _strongest_hue(hues, chromas**2, chromas)
    is_vivid, is_muddy = vividness >= _VIVID_FROM, _MUDDY_HUES[0] < hue < _MUDDY_HUES[1]
    is_red = hue > _REDS[0] or hue < _REDS[1]
    if is_vivid and not is_muddy:
        deep, strong = from_hls(hue, 0.2, 0.6), from_hls(hue, 0.36, 0.75)
        bright = "FFE3C2" if is_red else from_hls(hue, 0.78, 0.85)
    else:
        cool = (hues > 255 * _MUDDY_HUES[1]) & (hues < 255 * _REDS[0]) & (chromas > 0.15)
        ground = _strongest_hue(hues, chromas * cool, chromas)[0] if cool.mean() > _COOL_SHARE else _SLATE
        ground = max(ground, _FOREST)
        deep, strong = from_hls(ground, 0.16, 0.45), from_hls(ground, 0.22, 0.55)
        bright = from_hls(max(hue, 0.08), 0.64, 1) if is_vivid else _AMBER
    paper = from_hls(hue if is_vivid and not is_red else 0.1, 0.95, 0.45)
    dark = _colours_on(deep, WHITE, WHITE, bright)
    pale = _colours_on(paper, _NEAR_BLACK, made_readable(strong, paper, 7), made_readable(strong, paper, 5.5))
    is_pale = np.median(luminances(np.asarray(small))) > _PALE_PHOTO
    panel = _showing(logo, pale, dark) if is_pale else _showing(logo, dark, pale)
    on_pale_photo = pale._replace(accent=_NEAR_BLACK, headline=made_readable(strong, WHITE, 14))
    return Scheme(panel, dark._replace(accent=WHITE), on_pale_photo)


def css(colour: str) -> str:
    return "#" + colour.lower()


def _colours_on(ground: str, text: str, headline: str, highlight: str) -> Colours:
    """The highlight serves as the button if it stands out, and as the accent if it can be read."""
    accent = highlight if contrast(highlight, ground) >= CONTRAST else text
    is_more_colourful = chroma(highlight) - chroma(ground) > _POPS_FROM
    stands_out = is_more_colourful or contrast(highlight, ground) >= BUTTON_CONTRAST
    return Colours(ground, text, headline, accent, highlight if stands_out else text)


def _showing(logo: Logo | None, *choices: Colours) -> Colours:
    """Returns the first choice on whose ground the logo shows, or else the first."""
    return next((each for each in choices if not logo or logo.shows_on(Ground.flat(each.ground))), choices[0])


def _strongest_hue(hues: Grid, weight: Grid, chromas: Grid) -> tuple[float, float]:
    """Returns the hue with the most weight around it, and its chroma there."""
    apart = abs((np.arange(256)[:, None] - np.arange(256) + 128) % 256 - 128)
    nearby = np.maximum(_HUE_REACH - apart, 0) @ np.bincount(hues.ravel(), weight.ravel(), 256)
    best = int(nearby.argmax())
    near = weight * (apart[best][hues] < _HUE_REACH)
    return best / 255, float((near * chromas).sum() / (near.sum() + 1e-9))
