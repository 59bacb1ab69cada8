"""The files that an assistant may read and write."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from ...core.errors import InputError, OutputError, UsageError
from ...core.files import require_distinct


class Folders:
    """A relative name is taken from the first folder."""

    def __init__(self, folders: Sequence[Path]) -> None:
        for folder in folders:
            if not os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
                raise UsageError(f"{folder} is not a folder; check the path")
        self.real = [Path(os.path.realpath(folder)) for folder in folders]
        self._as_given = [_without_dots(folder) for folder in folders]
        self._written: dict[Path, tuple[int, ...]] = {}

    def to_read(self, name: str | Path) -> Path:
        if not os.path.isfile(path := self._inside(name)):  # noqa: PTH113 - as above
            raise InputError(f"there is no file {name} in {self._listed}; check the path")
        return path

    def to_write(self, name: str, endings: Sequence[str], source: Path) -> Path:
        """Only what this server wrote itself, and nobody has changed since, may be replaced."""
        path = self._inside(name)
        if path.suffix.lower() not in endings:
            raise UsageError(f"cannot write {name}; end its name with one of {', '.join(endings)}")
        require_distinct(source, path)
        if os.path.lexists(path) and self._written.get(path) != _stamp(path):
            raise OutputError(f"{name} exists, and is not as this server wrote it; give a new name")
        return path

    def note_written(self, path: Path) -> None:
        self._written[path] = _stamp(path)

    def _inside(self, name: str | Path) -> Path:
        """The name is judged before any link is followed too, so that no other disk or host is even asked."""
        path = _without_dots(self.real[0] / name)
        if "\0" not in str(name) and any(map(path.is_relative_to, [*self._as_given, *self.real])):
            path = Path(os.path.realpath(path))
            if any(map(path.is_relative_to, self.real)):
                return path
        raise UsageError(f"{name} is outside {self._listed}, which is all that this server may touch")

    @property
    def _listed(self) -> str:
        return " and ".join(map(str, self.real))


def _without_dots(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - Path.resolve would follow links


def _stamp(path: Path) -> tuple[int, ...]:
    facts = path.lstat()
    return facts.st_ino, facts.st_size, facts.st_mtime_ns
