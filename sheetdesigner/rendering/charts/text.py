"""A chart's words: their fonts, their widths, and its numbers in their formats."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import Any

from matplotlib.font_manager import FontProperties, fontManager

from ...text.numbers import displayed
from ...text.plain import printable
from ...xlsx.cells.strings import TextRun
from ...xlsx.drawings.plot import Labels, TextLook
from ...xlsx.styles.model import Font
from ..lettering import families, text_width, wrapped

_LONGEST = 300  # characters of a title or a label


@cache
def _installed(name: str) -> list[str]:
    """Lists the fonts for matplotlib to measure with. It warns of any that it lacks, and each slows it."""
    known = set(fontManager.get_font_names())
    found = [each for each in families(name) if each in known] or ["DejaVu Sans"]
    return list(dict.fromkeys([found[0], found[-1]]))  # the last is an East Asian one, if any is installed


class ChartText:
    def __init__(self, font: str, date1904: bool) -> None:
        self._font_name, self._date1904 = font, date1904

    def style(self, look: TextLook) -> dict[str, Any]:
        """Returns the keywords that give one of matplotlib's texts this look."""
        font = self._font(look)
        properties = FontProperties(
            _installed(font.name), size=font.size, weight="bold" if font.bold else "normal"
        )
        return {"fontproperties": properties, "color": "#" + look.colour}

    def boxed_style(self, look: TextLook) -> dict[str, Any]:
        """Returns the same keywords, with those for the box that a title or a label stands in."""
        backing = look.ground and {"facecolor": "#" + look.ground, "linewidth": 0, "pad": 1.5}
        return self.style(look) | {"bbox": backing or None}

    def label_style(self, labels: Labels) -> dict[str, Any]:
        return self.boxed_style(replace(labels.look, ground=labels.fill))

    def width(self, text: str, look: TextLook) -> float:
        return max(text_width(line, self._font(look)) for line in text.split("\n"))

    def wrapped(self, text: str, look: TextLook, room: float, most_lines: int = 4) -> str:
        cleaned = "\n".join(map(printable, text[:_LONGEST].split("\n")))
        lines = [
            "".join(run.text for run in line.runs)
            for line in wrapped([TextRun(cleaned, self._font(look))], room)
        ]
        return "\n".join(lines[:most_lines]) + "…" * (len(lines) > most_lines)

    def shown(self, value: float | str | None, number_format: str) -> str:
        if value is None or isinstance(value, str):
            words = printable((value or "")[:_LONGEST])
            return (
                displayed(words, number_format) if words and ";" in number_format else words
            )  # `;;;` hides it
        return printable(displayed(value, number_format, self._date1904)).strip()

    def _font(self, look: TextLook) -> Font:
        return Font(look.font or self._font_name, min(max(look.size, 1), 96), look.bold)
