"""Reads files, and writes them so that none is ever half written. Each error names its cause."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import TypeAlias

from .errors import InputError, OutputError, UsageError

PathName: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathName | bytes

_WAYS_OUT = {
    errno.ENOSPC: "the disk is full; free some space or choose another drive",
    errno.ENOENT: "its folder does not exist; create it first",
    errno.EACCES: "it is open in another program or read-only; close it or choose another path",
    errno.EISDIR: "it is a folder; name a file",
}


def read_bytes(source: Source, limit: int) -> bytes:
    if isinstance(source, bytes):
        return source
    try:
        if Path(source).stat().st_size > limit:
            raise InputError(f"the file is larger than the limit of {limit // 2**20} MB")
        return Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}; check the path") from error


def require_distinct(*paths: Path) -> None:
    """Refuses a call in which one file would be written over another, links included."""
    for a, b in combinations(paths, 2):
        if os.path.realpath(a) == os.path.realpath(b) or (_exists(a) and _exists(b) and a.samefile(b)):
            raise OutputError(f"{a} and {b} are the same file; give each output a path of its own")


def write_files(files: Mapping[Path, bytes]) -> None:
    """Writes every file beside its path first, so that a failure replaces none of them."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            with _explained(path):
                target = Path(os.path.realpath(path))
                _require_replaceable(target)
                drafts[target] = target.with_name(f".sheetdesigner-{os.urandom(6).hex()}.tmp")
                with drafts[target].open("xb") as stream:
                    if target.exists():
                        shutil.copymode(target, drafts[target])
                    stream.write(data)
                    stream.flush()
                    os.fsync(stream.fileno())
        for target, draft in drafts.items():
            with _explained(target):
                draft.replace(target)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 - Path.exists raises on a name that is too long


def _require_replaceable(path: Path) -> None:
    if path.is_dir():
        raise OSError(errno.EISDIR, "")
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is not a regular file; name a file")
    open_in_excel = _exists(path.with_name("~$" + path.name))
    if path.exists() and (open_in_excel or not os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = _WAYS_OUT.get(error.errno or 0, f"{error.strerror}; choose another path")
        raise OutputError(f"cannot write {path}: {cause}") from error
