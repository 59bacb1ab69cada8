"""The forms in which a caller can give a workbook, and the sheets and ranges named in it."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias, runtime_checkable

from .core.errors import InputError, UsageError
from .core.files import PathName, read_bytes
from .sheet.measure.ruler import digit_width
from .xlsx import limits
from .xlsx.address import Area
from .xlsx.opening import open_workbook
from .xlsx.references.syntax import sheet_names
from .xlsx.workbook import Workbook


@runtime_checkable
class Saveable(Protocol):
    """An openpyxl `Workbook`, which need not be imported to be recognised."""

    def save(self, filename: Any) -> None: ...


WorkbookSource: TypeAlias = PathName | bytes | IO[bytes] | Saveable
Names: TypeAlias = Iterable[str] | str


def path_of(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


def read_source(source: WorkbookSource) -> Workbook:
    return open_workbook(_bytes_of(source), digit_width)


def _bytes_of(source: WorkbookSource) -> bytes:
    if isinstance(source, bytes | str | os.PathLike):
        return read_bytes(source, limits.UNPACKED_BYTES)
    if isinstance(source, Saveable):
        return _saved(source)
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise UsageError(
            f"cannot read a workbook from {type(source).__name__}; give a path, bytes, "
            'an openpyxl Workbook or a file opened with "rb"'
        )
    if source.seekable():  # a buffer that was just saved to stands at its end
        source.seek(0)
    return source.read()


def _saved(book: Saveable) -> bytes:
    """Saves an openpyxl workbook in memory, and leaves it fit to be saved again."""
    if getattr(book, "read_only", False):
        raise UsageError("openpyxl cannot save a workbook that was opened read-only; give its path instead")
    # openpyxl closes each picture's stream as it reads it, so every save needs new streams.
    sheets = getattr(book, "worksheets", ())
    pictures = [(image, image._data()) for sheet in sheets for image in getattr(sheet, "_images", ())]

    def reopen_pictures() -> None:
        for image, data in pictures:
            image.ref = io.BytesIO(data)

    reopen_pictures()
    try:
        book.save(saved := io.BytesIO())
    finally:
        reopen_pictures()
    return saved.getvalue()


@contextmanager
def naming(source: WorkbookSource) -> Iterator[None]:
    """Puts the file's name before the message of a refusal."""
    try:
        yield
    except InputError as error:
        if not isinstance(source, str | os.PathLike):
            raise
        raise InputError(f"{os.fspath(source)}: {error}") from error


def chosen_sheets(book: Workbook, names: Names) -> list[str]:
    """Returns the named worksheets in the workbook's order, or all of them if none is named."""
    known = {name.lower(): name for name in book.sheets}
    wanted = {name.lower(): name for name in _listed(names)}
    for key, name in wanted.items():
        if key not in known:
            raise InputError(
                f"it has no worksheet {name!r}; its worksheets are {', '.join(map(repr, book.sheets))}"
            )
    return [name for key, name in known.items() if key in wanted or not wanted]


def ranges_by_sheet(book: Workbook, ranges: Names) -> dict[str, list[Area]]:
    """A range without a sheet's name applies to every sheet."""
    found: dict[str, list[Area]] = {}
    for text in _listed(ranges):
        prefix, _, address = text.rpartition("!")
        try:
            area = Area.parse(address)
        except ValueError:
            raise UsageError(f"cannot pin {text!r}; give a range such as B2:F20 or Budget!B2") from None
        for name in chosen_sheets(book, sheet_names(prefix) if prefix else []):
            found.setdefault(name, []).append(area)
    return found


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
