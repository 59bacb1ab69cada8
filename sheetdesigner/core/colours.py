"""Colour arithmetic, and a whole house style from one colour. Colours are RRGGBB, as in a workbook."""

from __future__ import annotations

import colorsys
import math
import re
from collections.abc import Iterable
from functools import lru_cache
from operator import mul

from .house_style import HouseStyle

WHITE, BLACK, CHARCOAL = "FFFFFF", "000000", "1F1F1F"
READABLE = 4.5  # WCAG's least contrast for ordinary text
READABLE_IF_LARGE = 3.0  # and for large text and graphics
VISIBLE_ON_WHITE = 1.2  # A chart's series with less contrast looks like a gap.
LUMINANCE_SHARES = (0.2126, 0.7152, 0.0722)  # of red, green and blue

_HEX = re.compile(r"#?([0-9A-F]{6})|#([0-9A-F]{3})")
# Each of these is a contrast with white, so a tint is equally strong whatever its hue.
_FAINT_TINT, _TINT, _RULE, _CHART_MARK = 1.07, 1.13, 1.33, 1.45
# White on a fill with this contrast needs only a slightly deeper fill, which looks better than black text.
_NEARLY_READABLE = 3.7
_MARKER_PEN = 0.85  # chroma
_GREY_BELOW = 0.08  # of chroma
_LOUD_TINT = 0.14  # of chroma: a yellow or lime reaches it first, and past it looks like a highlight
_PASTEL_FROM = 0.75  # of lightness
_YELLOWS = (0.11, 0.2)  # the hues that turn to mud when they are darkened only as far as is readable
_ALIKE_HUES = 0.07
_COMPANIONS = "2F5597 E39B2D 4FA3A5 B5534B 7A6AA8 6E9B54".split()
_NEUTRALS = "8C8C8C 404040 C9C9C9".split()
_PALETTE_LENGTH = 8
# Oklab is a colour space in which equal distances look about equally large.
_TO_CONES = (0.4122, 0.5363, 0.0514), (0.2119, 0.6807, 0.1074), (0.0883, 0.2817, 0.6300)
_TO_OKLAB = (0.2105, 0.7936, -0.0041), (1.9780, -2.4286, 0.4506), (0.0259, 0.7828, -0.8087)


def parse_colour(text: str) -> str | None:
    """Reads `#C8102E`, `C8102E` or `#C12`, in either case. Returns None for any other text."""
    found = _HEX.fullmatch(text.strip().upper())
    return found and (found[1] or "".join(digit * 2 for digit in found[2]))


def to_rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour)
    return red, green, blue


def from_rgb(levels: Iterable[float]) -> str:
    return bytes(round(level) for level in levels).hex().upper()


def from_hls(hue: float, lightness: float, saturation: float) -> str:
    return from_rgb(255 * level for level in colorsys.hls_to_rgb(hue, lightness, saturation))


def to_hls(colour: str) -> tuple[float, float, float]:
    return colorsys.rgb_to_hls(*(level / 255 for level in to_rgb(colour)))


def linear_light(level: float) -> float:
    """Returns the share of full light that an sRGB level from 0 to 255 stands for."""
    share = level / 255
    return share / 12.92 if share <= 0.04045 else float(((share + 0.055) / 1.055) ** 2.4)


@lru_cache(4096)
def luminance(colour: str) -> float:
    """Returns WCAG's relative luminance, from 0 for black to 1 for white."""
    levels = zip(LUMINANCE_SHARES, to_rgb(colour), strict=True)
    return sum(share * linear_light(level) for share, level in levels)


def luminance_contrast(one: float, other: float) -> float:
    return (max(one, other) + 0.05) / (min(one, other) + 0.05)


def contrast(one: str, other: str) -> float:
    """Returns WCAG's contrast ratio, from 1 for equal colours to 21 for black on white."""
    return luminance_contrast(luminance(one), luminance(other))


def difference(one: str, other: str) -> float:
    """Says how different two colours look, from 0 to about 1 for black and white."""
    return math.dist(_oklab(one), _oklab(other))


@lru_cache(4096)
def _oklab(colour: str) -> tuple[float, ...]:
    light = [linear_light(level) for level in to_rgb(colour)]
    cones = [sum(map(mul, row, light)) ** (1 / 3) for row in _TO_CONES]
    return tuple(sum(map(mul, row, cones)) for row in _TO_OKLAB)


def mix(base: str, other: str, share: float) -> str:
    """Returns the colour that lies `share` of the way from `base` to `other`."""
    return from_rgb(a + (b - a) * share for a, b in zip(to_rgb(base), to_rgb(other), strict=True))


def chroma(colour: str) -> float:
    """Says how colourful a colour is, from 0 for a grey to 1 for a pure hue."""
    levels = to_rgb(colour)
    return (max(levels) - min(levels)) / 255


def is_grey(colour: str) -> bool:
    """Says whether a colour has no hue to speak of. Black and white count."""
    return chroma(colour) < _GREY_BELOW


def is_marker_pen(colour: str | None) -> bool:
    """Says whether a fill is as vivid as a highlighter, and so marks something rather than decorating it."""
    return colour is not None and chroma(colour) >= _MARKER_PEN


def readable_text(ground: str) -> str:
    """Returns white or a near black, whichever can be read on this ground."""
    return next((ink for ink in (WHITE, CHARCOAL) if contrast(ink, ground) >= READABLE), BLACK)


def made_readable(colour: str, ground: str = WHITE, least: float = READABLE) -> str:
    """Darkens or lightens the colour, only as far as it takes to have that contrast with the ground."""
    towards = WHITE if readable_text(ground) == WHITE else BLACK
    steps = (mix(colour, towards, percent / 100) for percent in range(100))
    return next((step for step in steps if contrast(step, ground) >= least), towards)


def tint(colour: str, strength: float = _TINT) -> str:
    """Returns a quiet, pale ground of the colour's hue. `strength` is its contrast with white."""
    colour = made_readable(colour, WHITE, strength)
    steps = (mix(WHITE, colour, percent / 200) for percent in range(200))
    enough = (step for step in steps if contrast(step, WHITE) >= strength or chroma(step) >= _LOUD_TINT)
    return next(enough, colour)


def style_from_colour(colour: str) -> HouseStyle:
    """Returns a house style in one colour, pale or dark, in which all text can be read."""
    fill = made_readable(colour) if contrast(colour, WHITE) >= _NEARLY_READABLE else colour
    pale = tint(colour, _FAINT_TINT if _is_pastel(colour) else _TINT)  # totals stay paler than the header
    return HouseStyle(
        accent=_accent(colour, pale),
        header_fill=fill,
        header_text=readable_text(fill),
        tint=pale,
        rule=tint(mix(colour, "808080", 0.5), _RULE),
        muted="595959",
        palette=full_palette([_first_series(colour)]),
        brand=colour,
    )


def full_palette(first: Iterable[str]) -> tuple[str, ...]:
    """Returns these colours for a chart's series, followed by others that cannot be mistaken for them."""
    palette = list(dict.fromkeys(first))
    others = [each for each in _COMPANIONS if not any(share_a_hue(each, taken) for taken in palette)]
    for each in [*others, *(mix(taken, WHITE, 0.5) for taken in palette[:1]), *_NEUTRALS]:
        if len(palette) < _PALETTE_LENGTH and each not in palette:
            palette.append(each)
    return tuple(palette)


def _accent(colour: str, pale: str) -> str:
    """Returns the colour for titles. A pale grey or a yellow gives way to a near black."""
    if contrast(colour, pale) >= READABLE:
        return colour
    hue, _, saturation = to_hls(colour)
    if is_grey(colour) or _YELLOWS[0] < hue < _YELLOWS[1]:
        return mix(CHARCOAL, colour, 0.08)
    # Going through the middle lightness keeps a pastel's hue, which adding black alone would turn to grey.
    return made_readable(from_hls(hue, 0.42, min(saturation, 0.8)), pale, READABLE + 1)


def _first_series(colour: str) -> str:
    """A pastel is too faint for a chart's line, so it is deepened."""
    hue, _, saturation = to_hls(colour)
    mark = from_hls(hue, 0.55, min(saturation, 0.5)) if _is_pastel(colour) else colour
    return made_readable(mark, WHITE, _CHART_MARK)


def _is_pastel(colour: str) -> bool:
    return to_hls(colour)[1] >= _PASTEL_FROM


def share_a_hue(one: str, other: str) -> bool:
    """Says whether a reader would call two colours by one name, however pale or dark each is."""
    apart = abs(to_hls(one)[0] - to_hls(other)[0])
    return not is_grey(other) and min(apart, 1 - apart) < _ALIKE_HUES
