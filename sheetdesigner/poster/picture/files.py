"""Reads any ordinary picture file as upright sRGB."""

from __future__ import annotations

import io
import os
import warnings
from contextlib import suppress
from math import inf

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from ...core.errors import InputError
from ...core.files import Source, read_bytes

MAX_BYTES = 200 * 2**20
MAX_PIXELS = 120_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP")  # none of them starts another program


def read_source(source: Source, role: str, limit: int) -> bytes:
    try:
        return read_bytes(source, limit)
    except InputError as error:
        raise InputError(f"{name_of(source, role)}: {error}") from error


def name_of(source: Source, role: str) -> str:
    """Returns what an error calls a file, such as "the logo brand.png"."""
    return f"the {role}" if isinstance(source, bytes) else f"the {role} {os.fspath(source)}"


def load_picture(source: Source, role: str, longest_side: int, enough: int | None = None) -> Image.Image:
    """Gives RGBA if the file has transparency, and otherwise RGB, reduced to `longest_side`.

    A JPEG is decoded at a fraction of its size, which is quicker, if its shorter side is still `enough`.
    """
    data, name = read_source(source, role, MAX_BYTES), name_of(source, role)
    too_large = InputError(f"{name} is past the limit of {MAX_PIXELS // 10**6} megapixels; reduce it")
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's on size and on damaged metadata
            picture: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if picture.width * picture.height > MAX_PIXELS:
                raise too_large
            scale = min(longest_side / max(picture.size), (enough or inf) / min(picture.size), 1)
            picture.draft(None, (max(int(picture.width * scale), 1), max(int(picture.height * scale), 1)))
            ImageOps.exif_transpose(picture, in_place=True)
            picture = _to_srgb(picture)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is damaged or not a picture; use one of {', '.join(_FORMATS)}") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise InputError(f"{name} is damaged ({error}); export it again") from error
    picture.thumbnail((longest_side, longest_side), Image.Resampling.BICUBIC, reducing_gap=None)
    # While Pillow's picture stands for a WebP file, it cannot do without `info`.
    if picture.format == "WEBP":
        picture = picture.copy()
    picture.info.clear()  # A camera's position must not travel with the poster.
    return picture


def upright_size(source: Source) -> tuple[int, int]:
    """Returns the full size, as a viewer shows it, of a picture that `load_picture` has accepted."""
    with warnings.catch_warnings(action="ignore"):
        picture = Image.open(io.BytesIO(read_source(source, "picture", MAX_BYTES)), formats=_FORMATS)
        is_on_its_side = picture.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return (picture.height, picture.width) if is_on_its_side else picture.size


def flattened(picture: Image.Image) -> Image.Image:
    """Puts a transparent picture on white, or on charcoal if white would swallow it."""
    if picture.mode == "RGB":
        return picture
    lightness, opacity = np.asarray(picture.resize((32, 32)).convert("LA"), float).T
    ground = "#22252a" if (lightness * opacity).sum() > 225 * opacity.sum() else "white"
    return Image.alpha_composite(Image.new("RGBA", picture.size, ground), picture).convert("RGB")


def _to_srgb(picture: Image.Image) -> Image.Image:
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if picture.mode[0] in "IF":  # Pillow would clip these deep greys instead of scaling them
        grey = np.nan_to_num(np.asarray(picture, np.float32))
        white = next((top for top in (1, 255, 65535) if grey.max() <= top), grey.max())
        picture = Image.fromarray((grey.clip(0) * (255 / white)).astype(np.uint8))
    elif (profile := picture.info.get("icc_profile")) and picture.mode in ("RGB", "RGBA", "CMYK"):
        from PIL import ImageCms

        with suppress(ImageCms.PyCMSError):  # viewers ignore a broken profile too
            srgb = ImageCms.createProfile("sRGB")
            source = picture if picture.mode == "CMYK" else picture.convert(mode)
            picture = ImageCms.profileToProfile(source, io.BytesIO(profile), srgb, outputMode=mode) or picture
    return picture if picture.mode == mode else picture.convert(mode)
