"""Designs a poster for each photo and judges the result from its pixels and its report.

    python -m benchmarks.posters FOLDER [--learned] [--own-mask] [--sheets OUT]

FOLDER holds photos/NAME.jpg and, for some, masks/NAME.png with the subject in white.
"""

import argparse
import subprocess
import sys
import tempfile
from itertools import combinations
from pathlib import Path
from time import perf_counter

import numpy as np
from PIL import Image, ImageChops

from sheetdesigner.core.geometry import Box
from sheetdesigner.poster import design_poster

WORDS = [
    ["Summer in the City", "Live music, food and films", "12–14 July · Riverside Park"],
    ["Made to Last", "The new autumn collection", "In stores from 1 September"],
    ["Find your own way this weekend", "Guided tours for all ages", "Book at the visitor centre"],
    ["Open Day", "Meet the makers and see how it is done", "Saturday, 10:00 to 16:00"],
]
BANNERS = ["728x90", "300x250", "160x600", "1080x1080", "1200x628", "970x250"]


def luminance(pixels):
    shares = np.asarray(pixels) / 255
    return np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


def worst_contrast(poster):
    """Each text's colour against every pixel that its glyphs touch."""
    backdrop = poster.without_text()
    touched, ratios = ImageChops.difference(poster.image, backdrop), []
    for text in (each for each in poster.layout if each.kind == "text"):
        under = luminance(np.asarray(backdrop.crop(text.box))[np.asarray(touched.crop(text.box)).any(2)])
        ratio = (under + 0.05) / (luminance(text.colour) + 0.05)
        ratios.append(np.maximum(ratio, 1 / ratio).min())
    return min(ratios)


def judge(poster, mask):
    boxes = [(each["type"], Box.sized(*each["box"])) for each in poster.report["elements"]]
    texts, underlays = ([box for kind, box in boxes if kind == wanted] for wanted in ("text", "underlay"))
    solid = [box for kind, box in boxes if kind != "underlay"]

    def union(some):
        covered = Image.new("1", poster.image.size)
        for box in some:
            covered.paste(1, box)
        return np.asarray(covered)

    row = {
        "text's share of the canvas": union(texts).mean(),
        "overlapping pairs": sum(
            a.overlaps(b) for some in (solid, underlays) for a, b in combinations(some, 2)
        ),
        "underlays": len(underlays),
        "underlays that cut or lack text": sum(
            {under.shared_area(box) / box.area for box in solid} - {0} != {1} for under in underlays
        ),
        "contrast": worst_contrast(poster),
    }
    if mask.exists():
        subject = np.asarray(Image.open(mask).convert("L")) > 127
        row["occlusion of the mask, all boxes"] = subject[union(solid + underlays)].mean()
        row["occlusion of the mask, text boxes"] = subject[union(texts)].mean()
        row["share of the mask under text"] = union(texts)[subject].mean()
    return row | {f"report: {name}": value for name, value in poster.report["metrics"].items()}


def summarise(rows):
    print(f"{'':36}{'n':>4}{'mean':>9}{'least':>9}{'most':>9}")
    for name in dict.fromkeys(name for row in rows for name in row):
        if values := [row[name] for row in rows if row.get(name) is not None]:
            print(f"{name:36}{len(values):4}{np.mean(values):9.4f}{min(values):9.4f}{max(values):9.4f}")


def contact_sheet(images, path, width=2000, height=310):
    sheet, x, y = Image.new("RGB", (width, len(images) * (height + 8)), "grey"), 0, 0
    for image in images:
        image = image.copy()
        image.thumbnail((width // 2, height))
        x, y = (0, y + height + 8) if x + image.width > width else (x, y)
        sheet.paste(image, (x, y))
        x += image.width + 8
    sheet.crop((0, 0, width, y + height)).save(path)


def time_command(photo):
    """The whole command, against a process that only copies the photo to a PNG with Pillow."""
    with tempfile.TemporaryDirectory() as folder:
        files = [str(photo), str(Path(folder) / "out.png")]
        programs = {
            "poster": [
                "from sheetdesigner.cli import main; main()",
                "poster",
                *files,
                *(f"--text={x}" for x in WORDS[0]),
            ],
            "copy": ["import sys, numpy, PIL.Image as I; I.open(sys.argv[1]).save(sys.argv[2])", *files],
        }
        seconds = {name: [] for name in programs}
        for _ in range(5):
            for name, program in programs.items():
                started = perf_counter()
                subprocess.run([sys.executable, "-c", *program], check=True, capture_output=True)
                seconds[name].append(perf_counter() - started)
    poster, copy = (np.median(each) for each in seconds.values())
    print(f"the command takes {poster:.2f} s, {poster / copy:.1f} times a plain copy ({copy:.2f} s)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--learned", action="store_true", help="use DINOv2's saliency")
    parser.add_argument("--own-mask", action="store_true", help="give the designer the mask that judges it")
    parser.add_argument("--sheets", type=Path, help="write contact sheets to this folder")
    options = parser.parse_args()
    photos, rows, images = sorted((options.folder / "photos").iterdir()), [], []
    for index, photo in enumerate(photos):
        mask = options.folder / "masks" / f"{photo.stem}.png"
        given = mask if options.own_mask and mask.exists() else None
        started = perf_counter()
        (poster,) = design_poster(photo, WORDS[index % len(WORDS)], learned=options.learned, mask=given)
        images.append(poster.image)
        rows.append({"seconds in process": perf_counter() - started} | judge(poster, mask))
    summarise(rows)
    time_command(photos[0])
    if options.sheets:
        options.sheets.mkdir(parents=True, exist_ok=True)
        for start in range(0, len(images), 24):
            contact_sheet(images[start : start + 24], options.sheets / f"posters-{start // 24 + 1}.jpg")
        sets = [
            design_poster(photo, WORDS[n % len(WORDS)], sizes=BANNERS)
            for n, photo in enumerate(photos[5::18])
        ]
        contact_sheet([poster.image for each in sets for poster in each], options.sheets / "banners.jpg")


if __name__ == "__main__":
    main()
