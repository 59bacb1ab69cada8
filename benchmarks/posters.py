"""Designs posters for each photo, and judges them from their pixels and their reports.

    python -m benchmarks.posters FOLDER [--part held-out] [--learned] [--own-mask] [--sheets OUT]

FOLDER holds photos/NAME.jpg and, for some, masks/NAME.png with the subject in white. Each photo gets three
posters: at its own size, `square` and `story`. Every third photo by name is held out of the fitting.
"""

# ruff: noqa: E402
from sheetdesigner.core.process import tune_process

tune_process()  # As in the command. On a busy machine, idle BLAS threads would multiply the CPU time.

import argparse
import json
from itertools import combinations
from pathlib import Path
from time import process_time

import numpy as np
from PIL import Image, ImageChops

from sheetdesigner.core.geometry import Box
from sheetdesigner.poster import design_poster
from sheetdesigner.poster.boxes import WHOLE_PHOTO

WORDS = [
    ["Summer in the City", "Live music, food and films", "12–14 July · Riverside Park"],
    ["Made to Last", "The new autumn collection", "In stores from 1 September"],
    ["Find your own way this weekend", "Guided tours for all ages", "Book at the visitor centre"],
    ["Open Day", "Meet the makers and see how it is done", "Saturday, 10:00 to 16:00"],
]
SIZES = {"own": [], "square": ["square"], "story": ["story"]}
PARTS = ("held-out", "tuning", "all")
# People's heads in the held-out photos, model-labelled by eye: [left, top, right, bottom] in pixels.
HEADS = Path(__file__).with_name("posters_heads.json")


def photos_in(folder, part):
    every = sorted((folder / "photos").iterdir())
    return [
        photo for n, photo in enumerate(every, 1) if part == "all" or (n % 3 == 0) == (part == "held-out")
    ]


def luminance(pixels):
    shares = np.asarray(pixels) / 255
    linear = np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92)
    return linear @ [0.2126, 0.7152, 0.0722]


def worst_contrast(poster):
    """Compares each text's colour with every pixel that its glyphs touch."""
    backdrop = poster.without_text()
    touched, ratios = ImageChops.difference(poster.image, backdrop), []
    for text in (each for each in poster.report["elements"] if each["type"] == "text"):
        box = Box.sized(*text["box"])
        under = luminance(np.asarray(backdrop.crop(box))[np.asarray(touched.crop(box)).any(2)])
        ratio = (under + 0.05) / (luminance(list(bytes.fromhex(text["colour"][1:]))) + 0.05)
        ratios.append(np.maximum(ratio, 1 / ratio).min())
    return min(ratios)


def on_canvas(mask, report):
    """Lays a mask of the photo on the poster. Also gives the share of it that the crop keeps."""
    pane, crop = (Box.sized(*report["picture"][key]) for key in ("box", "crop"))
    shown = mask.crop([round(share * side) for share, side in zip(crop, mask.size * 2, strict=True)])
    canvas = Image.new("1", report["canvas"])
    canvas.paste(shown.resize((pane.width, pane.height)), pane[:2])
    return np.asarray(canvas), np.asarray(shown).sum() / np.asarray(mask).sum()


def judge(poster, mask, heads):
    report = poster.report
    boxes = [(each["type"], Box.sized(*each["box"])) for each in report["elements"]]
    texts, underlays = ([box for kind, box in boxes if kind == wanted] for wanted in ("text", "underlay"))
    solid = [box for kind, box in boxes if kind != "underlay"]

    def union(some):
        covered = Image.new("1", poster.image.size)
        for box in some:
            covered.paste(1, box)
        return np.asarray(covered)

    crop = Box.sized(*report["picture"]["crop"])
    row = {
        "text's share of the canvas": union(texts).mean(),
        "overlapping pairs": sum(
            a.overlaps(b) for some in (solid, underlays) for a, b in combinations(some, 2)
        ),
        "has a fade": any(each.get("style") == "fade" for each in report["elements"]),
        "has a card": any(each.get("style") == "card" for each in report["elements"]),
        "has a panel": report["picture"]["box"][2:] != report["canvas"],
        "share of the crop that is continued": 1 - crop.shared_area(WHOLE_PHOTO) / crop.area,
        "contrast": worst_contrast(poster),
    }
    if mask:
        subject, kept = on_canvas(mask, report)
        row["occlusion, all boxes"] = subject[union(solid + underlays)].mean()
        row["occlusion, text boxes"] = subject[union(texts)].mean()
        row["occlusion where text is on the photo"] = (
            None if row["has a panel"] else row["occlusion, all boxes"]
        )
        row["share of the subject in the crop"] = kept
        row["95% of the subject is in the crop"] = kept >= 0.95
    if heads:
        placed = [on_canvas(head, report) for head in heads]
        row["a head is covered"] = any((head & union(solid + underlays)).any() for head, _ in placed)
        row["a head is cut"] = any(0.1 < kept < 0.9 for _, kept in placed)
        row["share of heads in the crop"] = np.mean([kept for _, kept in placed])
    return row


def head_masks(photo):
    masks = []
    for box in json.loads(HEADS.read_text()).get(photo.stem, []):
        masks.append(Image.new("1", Image.open(photo).size))
        masks[-1].paste(1, box)
    return masks


def summarise(rows):
    print(f"{'':38}{'n':>4}{'mean':>9}{'least':>9}{'most':>9}")
    for name in dict.fromkeys(name for row in rows for name in row):
        if values := [row[name] for row in rows if row.get(name) is not None]:
            print(f"{name:38}{len(values):4}{np.mean(values):9.4f}{min(values):9.4f}{max(values):9.4f}")


def contact_sheet(images, path, width=1500, height=420):
    sheet, x, y = Image.new("RGB", (width, len(images) * (height + 8)), "grey"), 0, 0
    for image in images:
        image.thumbnail((width // 2, height))
        x, y = (0, y + height + 8) if x + image.width > width else (x, y)
        sheet.paste(image, (x, y))
        x += image.width + 8
    sheet.crop((0, 0, width, y + height)).save(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=PARTS, default=PARTS[0])
    parser.add_argument("--learned", action="store_true", help="use DINOv2's saliency")
    parser.add_argument("--own-mask", action="store_true", help="give the designer the mask that judges it")
    parser.add_argument("--sheets", type=Path, help="write contact sheets to this folder")
    options = parser.parse_args()
    rows, images = [], []
    for index, photo in enumerate(photos_in(options.folder, options.part)):
        path = options.folder / "masks" / f"{photo.stem}.png"
        mask = Image.open(path).convert("1", dither=Image.Dither.NONE) if path.exists() else None
        settings = {"learned": options.learned, "mask": path if options.own_mask and mask else None}
        for sizes in SIZES.values():
            started = process_time()
            (poster,) = design_poster(photo, WORDS[index % len(WORDS)], sizes=sizes, **settings)
            images.append(poster.image.copy())
            rows.append({"CPU seconds": process_time() - started} | judge(poster, mask, head_masks(photo)))
    summarise(rows)
    if options.sheets:
        options.sheets.mkdir(parents=True, exist_ok=True)
        for start in range(0, len(images), 9):
            contact_sheet(images[start : start + 9], options.sheets / f"posters-{start // 9 + 1}.png")


if __name__ == "__main__":
    main()
