"""Keeps prompts, images and replies: one numbered folder for each question."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..core.errors import OutputError
from ..core.files import write_files
from .backend import Reply
from .images import png
from .prompt import Prompt


class Record(NamedTuple):
    folder: Path

    def finish(self, replies: Sequence[Reply]) -> None:
        files = {}
        for number, reply in enumerate(replies, 1):
            name = _file_name(f"reply-{number} {reply.fault or ''}")
            files[self.folder / f"{name}.txt"] = reply.text.encode(errors="replace")
        write_files(files)


class Trace:
    def __init__(self, folder: Path) -> None:
        self._folder = Path(folder)

    def start(self, prompt: Prompt) -> Record:
        """Writes the prompt before it is sent, so that a failed call leaves its prompt behind."""
        folder = self._new_folder(_file_name(prompt.stage))
        files: dict[Path, bytes] = {}
        parts = [prompt.instructions]
        for part in prompt.content:
            if isinstance(part, str):
                parts.append(part)
            else:
                name = f"image-{len(files) + 1}.png"
                files[folder / name] = png(part)
                parts.append(f"[{name}]")
        files[folder / "prompt.txt"] = "\n\n".join(parts).encode()
        if prompt.schema is not None:
            files[folder / "schema.json"] = json.dumps(dict(prompt.schema), indent=1).encode()
        write_files(files)
        return Record(folder)

    def _new_folder(self, stage: str) -> Path:
        """Threads, workers and earlier runs may share the trace; none writes over another."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            numbers = count(len(list(self._folder.iterdir())) + 1)
            while True:
                folder = self._folder / f"{next(numbers):03}-{stage}"
                with suppress(FileExistsError):
                    folder.mkdir()
                    return folder
        except OSError as error:
            raise OutputError(
                f"cannot write the trace to {self._folder}: {error.strerror}; choose another folder"
            ) from error


def _file_name(text: str) -> str:
    return "-".join(re.findall(r"\w+", text))[:60]
