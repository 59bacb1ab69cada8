"""`sheetdesigner check FILE...`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..api import check_with
from ..core.errors import InputError
from ..core.process import one_at_a_time
from ..options import Options, with_files_read
from ..text.plain import printable
from .files import workbooks_in
from .options import Keywords, design_options, with_options
from .words import complain, finding_lines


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
    for file in one_at_a_time(workbooks_in(files)):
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
