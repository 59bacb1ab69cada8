import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageDraw

from sheetdesigner.core.errors import InputError
from sheetdesigner.core.geometry import Box
from sheetdesigner.poster import design_poster
from sheetdesigner.poster.picture.files import load_picture

from .kit import WORDS, as_file, boxes, drawn, photo

PICTURE = drawn()
GREY = PICTURE.convert("L")
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def sideways():
    exif = Image.Exif()
    exif[0x0112] = 6
    return as_file(PICTURE.rotate(90, expand=True), "JPEG", exif=exif)


def claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + photo()[24:29]
    return photo()[:12] + header + struct.pack(">I", zlib.crc32(header)) + photo()[33:]


ORDINARY = {
    "rotated by EXIF": (sideways(), PICTURE),
    "CMYK": (as_file(PICTURE.convert("CMYK"), "JPEG"), PICTURE),
    "palette": (as_file(PICTURE.quantize(), "GIF"), PICTURE),
    "WebP": (as_file(PICTURE, "WEBP"), PICTURE),
    "with a profile": (as_file(PICTURE, icc_profile=PROFILE), PICTURE),
    "with a broken profile": (as_file(PICTURE, "JPEG", icc_profile=b"nonsense"), PICTURE),
    "grey": (as_file(GREY, "JPEG"), GREY),
    "16-bit grey": (as_file(Image.fromarray(np.asarray(GREY).astype(np.uint16) * 257)), GREY),
}


@pytest.mark.parametrize("kind", ORDINARY)
def test_an_ordinary_picture_reads_as_a_viewer_shows_it(kind):
    data, shown = ORDINARY[kind]
    loaded = np.asarray(load_picture(data, "picture", 4096), float)
    assert abs(loaded - np.asarray(shown.convert("RGB"))).mean() < 2


@pytest.mark.parametrize("colour", ["teal", "white"])
def test_a_cut_out_is_the_subject_and_shows_against_its_ground(colour):
    cut_out = Image.new("RGBA", (400, 400))
    ImageDraw.Draw(cut_out).rectangle((0, 0, 400, 220), colour)
    (poster,) = design_poster(as_file(cut_out), WORDS)
    assert not any(box.overlaps(Box(0, 0, 400, 220)) for box in boxes(poster, "text"))
    subject, ground = (poster.image.convert("L").getpixel((1, y)) for y in (1, 398))
    assert abs(subject - ground) > 100


def test_fifty_megapixels_are_reduced():
    (poster,) = design_poster(as_file(GREY.resize((8660, 5774), Image.Resampling.NEAREST), "JPEG"), WORDS)
    assert poster.image.size == (4096, 2731)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (2, 3000)])
def test_a_sliver_of_a_picture_still_fills_a_canvas(size):
    (poster,) = design_poster(as_file(Image.new("RGB", size, "teal")), ["Hello"], sizes=["300x250"])
    left, top, width, height = poster.report["picture"]["box"]
    assert poster.without_text().getpixel((left + width - 1, top + height - 1)) == (0, 128, 128)


def test_a_blank_picture_stays_in_view_on_a_long_canvas():
    (poster,) = design_poster(as_file(Image.new("RGB", (300, 300), "teal")), WORDS, sizes=["160x1400"])
    _, top, _, height = poster.report["picture"]["crop"]
    assert min(top + height, 1) - max(top, 0) >= 0.5


REFUSED = {
    "empty": (b"", "not a picture"),
    "a document": (b"%PDF-1.7", "not a picture"),
    "half a JPEG": (as_file(drawn(noise=50), "JPEG")[:9000], "damaged"),
    "half a PNG": (photo(noise=50)[:9000], "damaged"),
    "large": (claiming(12000, 11000), "120 megapixels"),
    "huge": (claiming(90000, 90000), "120 megapixels"),
    "missing": ("no-such-file.jpg", "no-such-file.jpg: cannot be read"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_bad_picture_is_refused_with_its_cause(kind):
    source, message = REFUSED[kind]
    with pytest.raises(InputError, match=message):
        design_poster(source, WORDS)


def test_an_invisible_logo_is_refused():
    with pytest.raises(InputError, match="wholly transparent"):
        design_poster(photo(), WORDS, logo=as_file(Image.new("RGBA", (9, 9))))
