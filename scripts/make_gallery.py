"""Draws the pictures of the README and the gallery from the samples: python scripts/make_gallery.py

The picture of a PDF needs Poppler's `pdftoppm`.
"""

import io
import subprocess
import tempfile
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops, ImageDraw, ImageFont

from sheetdesigner import Result, design, render

ROOT = Path(__file__).parents[1]
GAP, LABEL, GROUND, INK = 24, 34, "#E2E5EA", "#333333"
LARGEST = 1250, 800  # pixels of each side
LINE_LENGTH = 56  # characters
PAGE_DPI, PAGES_SHOWN = 60, 3


def sample(name: str) -> Path:
    return ROOT / "samples" / f"{name}.xlsx"


def designed(name: str, **options: Any) -> Result:
    return design(sample(name), paper="a4", **options)


def trimmed(image: Image.Image) -> Image.Image:
    _, _, right, bottom = ImageChops.invert(image).getbbox() or (0, 0, *image.size)
    return image.crop((0, 0, min(right, LARGEST[0]), min(bottom, LARGEST[1])))


def sheet_picture(source: Path | bytes) -> Image.Image:
    return trimmed(Image.open(io.BytesIO(render(source).png())).convert("RGB"))


def text_picture(text: str) -> Image.Image:
    lines = (textwrap.fill(line, LINE_LENGTH, subsequent_indent="    ") for line in text.splitlines())
    card = Image.new("RGB", LARGEST, "white")
    ImageDraw.Draw(card).text((12, 10), "\n".join(lines), INK, ImageFont.load_default(16), spacing=7)
    right, bottom = trimmed(card).size
    return card.crop((0, 0, right + 12, bottom + 12))


def page_pictures(pdf: bytes) -> list[Image.Image]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["pdftoppm", "-png", "-r", str(PAGE_DPI), "-l", str(PAGES_SHOWN), "-", f"{folder}/page"]
        subprocess.run(command, input=pdf, check=True)
        return [Image.open(page).convert("RGB") for page in sorted(Path(folder).iterdir())]


def save(name: str, panels: Mapping[str, Image.Image]) -> None:
    """Writes the panels side by side, each under its label."""
    width = sum(panel.width + GAP for panel in panels.values()) + GAP
    height = max(panel.height for panel in panels.values()) + LABEL + GAP
    picture, left = Image.new("RGB", (width, height), GROUND), GAP
    for label, panel in panels.items():
        ImageDraw.Draw(picture).text((left, 6), label, INK, ImageFont.load_default(20))
        picture.paste(panel, (left, LABEL))
        left += panel.width + GAP
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        ROOT / f"docs/images/{name}.png", optimize=True
    )


def main() -> None:
    for name in ("profit-and-loss", "sales-dashboard"):
        save(name, {"Before": sheet_picture(sample(name)), "After": sheet_picture(designed(name).workbook)})

    recipe, plain = sample("trade-fair").with_suffix(".toml"), designed("trade-fair")
    first, corrected = map(sheet_picture, (plain.workbook, designed("trade-fair", recipe=recipe).workbook))
    save(
        "review", {"After": first, "Before you send": text_picture("\n".join(map(str, plain.report.review)))}
    )
    save(
        "correction",
        {"No options": first, "A recipe": text_picture(recipe.read_text()), "With it": corrected},
    )

    printed = designed("web-shop").pdf()
    pages = enumerate(page_pictures(printed.data), 1)
    save("pdf", {f"Page {number} of {printed.pages}": page for number, page in pages})


if __name__ == "__main__":
    main()
