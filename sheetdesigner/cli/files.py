"""The workbooks that a command's arguments name."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..core.errors import InputError
from ..themes import WORKBOOK_ENDINGS

_LOCK_AND_METADATA_FILES = ("~$", "._")  # Excel and macOS put these beside a workbook.


def workbooks_in(paths: Iterable[Path]) -> Iterator[Path]:
    """A folder stands for every workbook under it."""
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            yield path
        elif found := sorted(filter(_is_a_workbook, path.rglob("*"))):
            yield from found
        else:
            raise InputError(f"there is no workbook in the folder {path}; check the path")


def _is_a_workbook(path: Path) -> bool:
    has_ending = path.suffix.lower() in WORKBOOK_ENDINGS
    return has_ending and not path.name.startswith(_LOCK_AND_METADATA_FILES) and path.is_file()
