"""Records what each run wrote, so that a rerun repeats nothing and replaces nobody's work."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from ..core.errors import OutputError
from ..core.files import write_files
from ..options import Options

FORMAT = 1


@dataclass(frozen=True)
class Entry:
    """One output. It is recorded before it is written, so a run that is killed in between loses nothing."""

    file: str
    stamp: str  # The digest of the input, the options and the cells that other workbooks link to.
    output: str  # The digest of the output.
    replaces: str | None  # The digest of the file that was in the output's place.
    figures: dict[str, float]
    format: int = FORMAT
    review: str = ""


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def spelled_out(options: Options, extras: Sequence[str]) -> str:
    """Spells out all that decides a batch's outputs. A file counts by its content, so read it first."""
    model, folder = options.model, options.method.exemplars
    replies = model and (model.destination, model.text_only, model.max_tokens, model.temperature, model.seed)
    pictures = [] if folder is None else sorted(Path(folder).rglob("*"))
    exemplars = [
        (each.name, each.stat().st_size, each.stat().st_mtime) for each in pictures if each.is_file()
    ]
    settings = replace(options, model=None, formats=dict(options.formats or {}))
    return repr((version("sheetdesigner"), settings, replies, exemplars, extras))


class Journal:
    """The file has a line of JSON for each output. Of several lines on one output, the last counts."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.entries: dict[str, Entry] = {}
        with suppress(OSError):
            for line in path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # The line is cut off, or in another format.
                    if (entry := Entry(**json.loads(line))).format == FORMAT:
                        self.entries[entry.file] = entry
        write_files({path: b"".join(map(_line, self.entries.values()))})

    def add(self, entry: Entry) -> None:
        try:
            with self._path.open("ab") as stream:
                stream.write(_line(entry))
        except OSError as error:
            raise OutputError(f"cannot write {self._path}: {error.strerror}") from error


def _line(entry: Entry) -> bytes:
    return json.dumps(asdict(entry)).encode() + b"\n"
