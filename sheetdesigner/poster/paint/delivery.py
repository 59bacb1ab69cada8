"""Encodes a poster as a file, within a cap on its size."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Any, Literal, get_args

from PIL import Image

from ...core.errors import OutputError, UsageError
from ..canvas import SCREEN_DPI

FileFormat = Literal["png", "jpg", "webp", "pdf", "html"]
FILE_FORMATS: tuple[FileFormat, ...] = get_args(FileFormat)

BEST_QUALITY = 93
_LOWER_QUALITIES = (88, 82, 76, 70, 62, 54, 46, 38, 30)  # below the last, blocks show around the letters
# A PNG has no quality setting. At the first of these it is packed hard, and at the second cut to 256 colours.
_PNG_PACKED, _PNG_PALETTE = 88, 82
_PNG_QUALITIES = (BEST_QUALITY, _PNG_PACKED, _PNG_PALETTE)
_WHOLE_CHROMA_FROM = 70  # halving the chroma frays coloured text, so it is done only to meet a cap


def format_named(name: str) -> FileFormat | None:
    """Returns the format of a file name's ending, such as ".JPEG"."""
    name = name.lower().lstrip(".").replace("jpeg", "jpg")
    return next((each for each in FILE_FORMATS if each == name), None)


def encoded(
    picture: Image.Image, file_format: str, quality: int = BEST_QUALITY, dpi: int = SCREEN_DPI
) -> bytes:
    jpeg: dict[str, Any] = {"quality": quality, "subsampling": 0 if quality >= _WHOLE_CHROMA_FROM else 2}
    stream = io.BytesIO()
    if file_format == "png":
        picture = picture.quantize() if quality <= _PNG_PALETTE else picture
        picture.save(stream, "PNG", dpi=(dpi, dpi), compress_level=8 if quality <= _PNG_PACKED else 1)
    elif file_format == "jpg":
        picture.save(stream, "JPEG", dpi=(dpi, dpi), optimize=quality < BEST_QUALITY, **jpeg)
    elif file_format == "webp":
        picture.save(stream, "WEBP", quality=quality, method=3)
    else:
        raise UsageError(f"there is no format {file_format!r}; choose {', '.join(FILE_FORMATS)}")
    return stream.getvalue()


def within_cap(encode: Callable[[int], bytes], file_format: FileFormat, max_kb: float | None) -> bytes:
    """Lowers the quality until the file fits. A kilobyte is 1,000 bytes, which is the stricter reading."""
    for quality in _PNG_QUALITIES if file_format == "png" else (BEST_QUALITY, *_LOWER_QUALITIES):
        data = encode(quality)
        if max_kb is None or len(data) <= 1000 * max_kb:
            return data
    smaller = {"png": "write .jpg or .webp, or ", "webp": ""}.get(file_format, "write .webp, or ")
    raise OutputError(
        f"as .{file_format} the poster takes at least {len(data) / 1000:.0f} kB, and the cap is {max_kb:g}; "
        f"{smaller}raise --max-kb"
    )
