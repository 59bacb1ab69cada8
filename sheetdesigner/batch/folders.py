"""Which files of the input tree are designed, and where each may be written."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..core.errors import InputError, OutputError, UsageError
from .row import Row

JOURNAL, SUMMARY = ".sheetdesigner-batch.jsonl", "sheetdesigner-summary.xlsx"
_WORKBOOKS = (".xlsx", ".xlsm", ".xltx", ".xltm")


class Folders:
    def __init__(self, source: Path, output: Path) -> None:
        if not os.path.isdir(source):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            raise InputError(f"{source} is not a folder; check the path")
        _create(output)
        if source.samefile(output):
            raise UsageError(f"{output} is the input folder; give the results a folder of their own")
        self.source, self.output = source, output
        self._root_of = cache(self._innermost_root)
        self.sizes: dict[str, int] = {}  # The size of each workbook, by its name within the input folder.
        self.others: list[Row] = []  # The files that are passed over or cannot be read.
        self._walk()
        self._inputs = {_real(source / name) for name in self.sizes}

    def target(self, name: str) -> Path:
        """Says where to write that file. Either folder may lie within the other, or hold links into it."""
        path = self.output / name
        if _real(path) in self._inputs or self._root_of(_real(path).parent) is self.source:
            raise OutputError(f"{path} would be among the inputs; choose another output folder")
        return path

    def prepared(self, name: str) -> Path:
        """Says where to write that file, with its folder created."""
        _create((path := self.target(name)).parent)
        return path

    def sweep(self) -> None:
        """Deletes the drafts that a run left if it was killed while writing."""
        for folder in {self.output, *((self.output / name).parent for name in self.sizes)}:
            with suppress(OSError):
                for draft in folder.glob(".sheetdesigner-*.tmp"):
                    draft.unlink()

    def _innermost_root(self, folder: Path) -> Path | None:
        """Says which of the input and output folders holds this folder most closely, if either does."""
        with suppress(OSError):
            for root in (self.source, self.output):
                if folder.samefile(root):
                    return root
        return None if folder == folder.parent else self._root_of(folder.parent)

    def _walk(self) -> None:
        def unreadable(error: OSError) -> None:
            self.others.append(
                Row(self._name(error.filename), "failed", message=f"cannot be read: {error.strerror}")
            )

        for parent, folders, files in os.walk(self.source, onerror=unreadable):
            for name in [*folders, *files]:
                path = Path(parent, name)
                try:
                    if reason := self._why_not(path):
                        self.others.append(Row(self._name(path), "passed over", message=reason))
                    elif not path.is_dir():
                        self.sizes[self._name(path)] = path.stat().st_size
                    else:
                        continue
                except OSError as error:
                    unreadable(error)
                if name in folders:
                    folders.remove(name)

    def _why_not(self, path: Path) -> str | None:
        """Says why a file or folder is passed over, if it is."""
        real = _real(path)
        if path.is_dir():
            if self._root_of(real) is self.output or os.path.lexists(path / JOURNAL):
                return "it holds a batch's output"
            return None if real == _real(path.parent) / path.name else "it is a link to a folder"
        if path.name.startswith(("~$", "._")):
            return "it is a lock or metadata file"
        if path.suffix.lower() not in _WORKBOOKS:
            return f"it is not {', '.join(_WORKBOOKS[:-1])} or {_WORKBOOKS[-1]}"
        if path.name.lower() == SUMMARY or self._root_of(real.parent) is self.output:
            return "it is a batch's output"
        return "it is not a regular file" if path.exists() and not path.is_file() else None

    def _name(self, path: str | Path) -> str:
        return Path(path).relative_to(self.source).as_posix()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links.


def _create(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot create the folder {folder}: {error.strerror}; choose another") from error
