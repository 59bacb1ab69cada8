"""`sheetdesigner check FILE...`."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..api import check_with
from ..core.errors import InputError
from ..core.process import one_at_a_time
from ..options import Options, with_files_read
from ..text.plain import printable
from ..themes import WORKBOOK_ENDINGS
from .options import Keywords, design_options, with_options
from .words import complain, finding_lines

_LOCK_AND_METADATA_FILES = ("~$", "._")  # Excel and macOS put these beside a workbook.


@with_options(design_options)
def command(
    files: Annotated[list[Path], Argument(metavar="FILE...", readable=False, help="Workbooks or folders.")],
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each file.")] = False,
    *,
    options: Keywords,
) -> None:
    """List what a run would mend. Writes nothing, and exits with 1 if there is anything."""
    settled = with_files_read(Options(**options))
    failed = False
    for file in one_at_a_time(_workbooks(files)):
        try:
            found, notes = check_with(settled, file)
        except InputError as error:
            complain(error)
            failed = True
            continue
        for note in notes:
            complain(f"{file}: {note}")
        failed = failed or bool(found)
        if as_json:
            print(json.dumps({"file": str(file), "findings": [asdict(each) for each in found]}))
        else:
            for line in finding_lines(found):
                print(printable(f"{file}: {line}"))
    raise Exit(int(failed))


def _workbooks(paths: Iterable[Path]) -> Iterator[Path]:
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
