"""Writes sheetdesigner/text/widths.json from open fonts that have the metrics of Office's.

Needs fontconfig, and Debian's fonts-crosextra-carlito, fonts-crosextra-caladea, fonts-liberation
and fonts-dejavu-core.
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


def widths(pattern: str) -> dict[int, list[int]]:
    """For each block's first code point, thousandths of an em; 0 where the font lacks the character."""
    font = TTFont(subprocess.check_output(["fc-match", "-f", "%{file}", pattern], text=True))
    glyphs, scale = font.getBestCmap(), 1000 / font["head"].unitsPerEm
    return {
        first: [
            round(font["hmtx"][glyphs[c]][0] * scale) if c in glyphs else 0 for c in range(first, last + 1)
        ]
        for first, last in BLOCKS
    }


if __name__ == "__main__":
    faces = {key + bold: widths(name + bold) for key, name in FAMILIES.items() for bold in ("", ":bold")}
    lines = (f'"{key}":{json.dumps(face, separators=(",", ":"))}' for key, face in faces.items())
    Path(__file__).parents[1].joinpath("sheetdesigner/text/widths.json").write_text(
        "{" + ",\n".join(lines) + "}\n"
    )
