"""Draws the manual's before and after pictures from the samples: python scripts/make_gallery.py"""

import io
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFont

from sheetdesigner import design, render

ROOT = Path(__file__).parents[1]
GAP, LABEL, GROUND = 24, 34, "#F3F4F6"
LARGEST = 1250, 800  # pixels of each side


def picture(source: Path | bytes) -> Image.Image:
    image = Image.open(io.BytesIO(render(source).png(1))).convert("RGB")
    _, _, right, bottom = ImageChops.invert(image).getbbox() or (0, 0, *image.size)
    return image.crop((0, 0, min(right, LARGEST[0]), min(bottom, LARGEST[1])))


def pair(name: str) -> Image.Image:
    source = ROOT / "samples" / f"{name}.xlsx"
    sides = {"Before": picture(source), "After": picture(design(source, paper="a4").workbook)}
    width = sum(side.width + GAP for side in sides.values()) + GAP
    sheet = Image.new("RGB", (width, max(side.height for side in sides.values()) + LABEL + GAP), GROUND)
    left = GAP
    for label, side in sides.items():
        ImageDraw.Draw(sheet).text((left, 6), label, "#333333", ImageFont.load_default(20))
        sheet.paste(side, (left, LABEL))
        left += side.width + GAP
    return sheet


if __name__ == "__main__":
    for name in ("profit-and-loss", "web-shop", "sales-dashboard", "shift-plan"):
        pair(name).quantize(128, dither=Image.Dither.NONE).save(
            ROOT / f"docs/images/{name}.png", optimize=True
        )
