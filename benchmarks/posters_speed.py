"""Times the whole `poster` command against a process that only resizes the photo and saves it with Pillow.

    python -m benchmarks.posters_speed PHOTO

The photo is used as it is, and enlarged to 24 megapixels. Times are CPU seconds, the median of three runs.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from PIL import Image, ImageOps

from sheetdesigner.poster.canvas import FORMATS

from .posters import WORDS

POSTER = "from sheetdesigner.cli import main; main()"
RESIZE = "import sys, PIL.Image as I; _, a, b, w, h = sys.argv; I.open(a).resize((int(w), int(h))).save(b)"
RUNS = 3


def cpu_seconds(*program):
    before = os.times()
    subprocess.run([sys.executable, "-c", *map(str, program)], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def compare(photo, size, output):
    options = [*(f"--text={words}" for words in WORDS[0]), *([f"--size={size}"] if size else [])]
    pixels = FORMATS.get(size) or ImageOps.contain(Image.open(photo), (4096, 4096)).size
    pixels = pixels if size else min(pixels, Image.open(photo).size)
    copy, times = output.with_suffix(output.suffix.replace("html", "jpg")), []
    for _ in range(RUNS):
        poster = cpu_seconds(POSTER, "poster", photo, output, *options)
        times.append((poster, cpu_seconds(RESIZE, photo, copy, *pixels)))
    poster, resize = map(median, zip(*times, strict=True))
    job = "{}x{}".format(*Image.open(photo).size) + f" to {size or 'its own size'}, {output.suffix}"
    print(f"{job:36}{poster:5.2f} s, {poster / resize:4.1f} times the resize")


def main():
    with tempfile.TemporaryDirectory() as name:
        small, large = Path(sys.argv[1]), Path(name, "large.jpg")
        Image.open(small).resize((6000, 4000)).save(large, quality=92)
        jobs = [
            (small, None, "png"),
            (small, "square", "png"),
            (small, "story", "png"),
            (small, "square", "html"),
        ]
        jobs += [
            (large, "square", "jpg"),
            (large, "story", "jpg"),
            (large, "a4", "pdf"),
            (large, None, "jpg"),
        ]
        for photo, size, ending in jobs:
            compare(photo, size, Path(name, f"out.{ending}"))


if __name__ == "__main__":
    main()
