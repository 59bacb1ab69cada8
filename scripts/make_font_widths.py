"""Writes sheetdesigner/text/widths.json from open fonts that have the metrics of Office's.

Needs fontconfig, and Debian's fonts-crosextra-carlito, fonts-crosextra-caladea, fonts-liberation,
fonts-dejavu-core and fonts-noto-core.
"""

import json
import subprocess
from pathlib import Path

from fontTools.ttLib import TTFont

FAMILIES = {
    "calibri": "Carlito",
    "cambria": "Caladea",
    "arial": "Liberation Sans",
    "times": "Liberation Serif",
    "verdana": "DejaVu Sans",
}
BLOCKS = ((0x20, 0x24F), (0x370, 0x4FF), (0x1E00, 0x1EFF), (0x2010, 0x2044), (0x20A0, 0x20BF))
# A spreadsheet draws these scripts in a font of its own choosing, whichever font the cell names.
SCRIPTS = {
    "Armenian": (0x530, 0x58F),
    "Hebrew": (0x590, 0x5FF),
    "Arabic": (0x600, 0x6FF),
    "Devanagari": (0x900, 0x97F),
    "Bengali": (0x980, 0x9FF),
    "Gurmukhi": (0xA00, 0xA7F),
    "Gujarati": (0xA80, 0xAFF),
    "Oriya": (0xB00, 0xB7F),
    "Tamil": (0xB80, 0xBFF),
    "Telugu": (0xC00, 0xC7F),
    "Kannada": (0xC80, 0xCFF),
    "Malayalam": (0xD00, 0xD7F),
    "Sinhala": (0xD80, 0xDFF),
    "Thai": (0xE00, 0xE7F),
    "Lao": (0xE80, 0xEFF),
    "Myanmar": (0x1000, 0x109F),
    "Georgian": (0x10A0, 0x10FF),
    "Ethiopic": (0x1200, 0x137F),
    "Khmer": (0x1780, 0x17FF),
}


def widths(pattern: str, blocks: tuple[tuple[int, int], ...]) -> dict[int, list[int]]:
    """Returns thousandths of an em, by each block's first code point; 0 where the font lacks a character."""
    font = TTFont(subprocess.check_output(["fc-match", "-f", "%{file}", pattern], text=True))
    glyphs, scale = font.getBestCmap(), 1000 / font["head"].unitsPerEm
    return {
        first: [
            round(font["hmtx"][glyphs[c]][0] * scale) if c in glyphs else 0 for c in range(first, last + 1)
        ]
        for first, last in blocks
    }


if __name__ == "__main__":
    faces: dict[str, dict[int, list[int]]] = {}
    for bold in ("", ":bold"):
        faces |= {key + bold: widths(name + bold, BLOCKS) for key, name in FAMILIES.items()}
        for script, block in SCRIPTS.items():
            faces.setdefault("scripts" + bold, {}).update(widths(f"Noto Sans {script}{bold}", (block,)))
    lines = (f'"{key}":{json.dumps(face, separators=(",", ":"))}' for key, face in sorted(faces.items()))
    Path(__file__).parents[1].joinpath("sheetdesigner/text/widths.json").write_text(
        "{" + ",\n".join(lines) + "}\n"
    )
