"""The house style: the colours, font and conventions that sheets, charts and posters share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Negatives = Literal["minus", "parentheses", "red"]
PAPERS = ("a3", "a4", "a5", "b4", "b5", "letter", "legal", "tabloid")


@dataclass(frozen=True)
class PosterStyle:
    """What only posters use. Colours are RRGGBB, and one that is None follows from the brand's colour."""

    background: str | None = None  # of a panel behind the text
    text: str | None = None  # on that panel
    button: str | None = None
    font: str | None = None  # the path of a font file
    headline_font: str | None = None  # the path of a font file
    logo: str | None = None  # the path of a picture


@dataclass(frozen=True)
class HouseStyle:
    """The look of everything that the product makes. Colours are RRGGBB."""

    accent: str  # titles, section headings and strong rules; it is readable on white and on the tint
    header_fill: str
    header_text: str
    tint: str  # behind totals and key figures
    rule: str  # between rows
    muted: str  # notes
    palette: tuple[str, ...]  # a chart's series, in order
    font: str | None = None  # None: the workbook's own
    negatives: Negatives = "minus"
    paper: str | None = None  # one of PAPERS
    brand: str | None = None  # the colour that the others were derived from, exactly as it was given
    poster: PosterStyle = PosterStyle()


def _palette(colours: str) -> tuple[str, ...]:
    return tuple(colours.split())


THEMES = {
    "navy": HouseStyle(
        accent="1F3864",
        header_fill="1F3864",
        header_text="FFFFFF",
        tint="EAF0F8",
        rule="D9DFEA",
        muted="595959",
        palette=_palette("2F5597 E39B2D 4FA3A5 B5534B B38FCF 4F7F3A BFBFBF 5C4033"),
    ),
    "forest": HouseStyle(
        accent="1E5B45",
        header_fill="1E5B45",
        header_text="FFFFFF",
        tint="E9F3EE",
        rule="D5E3DC",
        muted="595959",
        palette=_palette("2E7559 D9A03A 4E7FA8 B5604B B38FCF BFBFBF 5C4033 7DC25A"),
    ),
    "paper": HouseStyle(
        accent="262626",
        header_fill="EDEDED",
        header_text="262626",
        tint="F7F7F7",
        rule="E0E0E0",
        muted="666666",
        palette=_palette("404040 B5534B A6A6A6 4E7FA8 D9A03A 6E9B54 6B3F80 D0D0D0"),
    ),
}
DEFAULT_THEME = "navy"
TITLE_GROWTH = 1.64  # 11 points become 18
