"""Names what is wrong with a file that is damaged or is no workbook."""

from __future__ import annotations

import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from lxml import etree

from ...core.errors import InputError
from .. import limits
from .deflate import fastest_zlib

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Both .xls files and encrypted workbooks start with this.
RESAVE = "open it in Excel and save it as .xlsx"
_ISAL_ERROR = cast(type[Exception], fastest_zlib.error)  # Its type stub takes the class for an instance.
# Libraries raise these for malformed input.
DAMAGE: tuple[type[Exception], ...] = (
    *(zipfile.BadZipFile, zlib.error, _ISAL_ERROR, struct.error, etree.XMLSyntaxError),
    *(EOFError, NotImplementedError, ValueError, LookupError, OverflowError),
)


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turns an error from malformed input into an InputError that says `what` is damaged."""
    try:
        yield
    except DAMAGE as error:
        if "depth in document" in str(error):
            raise InputError(f"{what} is nested deeper than the limit of {limits.NESTING} levels") from error
        cause = f"{what}: {str(error)[:120]}"
        raise InputError(f"the workbook is damaged ({cause}); try Open and Repair in Excel") from error


def what_else(data: bytes) -> str:
    """Says what a file that is no zip archive is, and what to do about it."""
    if not data:
        return "the file is empty; save or copy it again"
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            return "it is encrypted; remove the password in Excel (File, Info, Protect Workbook) first"
        return f"it is in the old .xls format; {RESAVE}"
    start = data[:2048].removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith(b"<"):
        return f"it is an HTML or XML page, not a workbook; {RESAVE}"
    if start.startswith((b"\xff\xfe", b"\xfe\xff")) or not re.search(rb"[\0-\x08]|^%PDF", start):
        return f"it is CSV or other plain text, not a workbook; {RESAVE}"
    return "it is not a workbook; name an .xlsx or .xlsm file"
