"""The themes: a few restrained colours each."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    """Colours as RRGGBB."""

    accent: str
    header_fill: str
    header_text: str
    tint: str
    rule: str
    muted: str


THEMES = {
    "navy": Theme("1F3864", "1F3864", "FFFFFF", "EAF0F8", "D9DFEA", "595959"),
    "forest": Theme("1E5B45", "1E5B45", "FFFFFF", "E9F3EE", "D5E3DC", "595959"),
    "paper": Theme("262626", "EDEDED", "262626", "F7F7F7", "E0E0E0", "666666"),
}
DEFAULT_THEME = "navy"
TITLE_GROWTH = 1.64  # 11 points become 18
