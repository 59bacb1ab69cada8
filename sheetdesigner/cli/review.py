"""`sheetdesigner review FILE...`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..api import review
from ..core.errors import InputError
from ..core.process import one_at_a_time
from ..text.plain import printable
from .files import workbooks_in
from .words import complain


def command(
    files: Annotated[list[Path], Argument(metavar="FILE...", readable=False, help="Workbooks or folders.")],
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each file.")] = False,
    sheets: Annotated[list[str] | None, Option("--sheet", metavar="NAME", help="Only this sheet.")] = None,
) -> None:
    """List what only the author can mend. Writes nothing, and exits with 1 if there is anything."""
    failed = False
    for file in one_at_a_time(workbooks_in(files)):
        try:
            concerns = review(file, sheets=sheets or ())
        except InputError as error:
            complain(error)
            failed = True
            continue
        failed = failed or bool(concerns)
        if as_json:
            print(json.dumps({"file": str(file), "review": list(map(asdict, concerns))}))
        else:
            for concern in concerns:
                print(printable(f"{file}: {concern}"))
    raise Exit(int(failed))
