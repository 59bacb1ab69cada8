"""`sheetdesigner score FILE...`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..api import score
from ..core.errors import InputError
from ..core.process import one_at_a_time
from ..text.plain import printable
from .options import Sheets
from .words import complain, defects_in_words


def command(
    files: Annotated[list[Path], Argument(metavar="FILE...", readable=False)],
    sheets: Sheets = None,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each file.")] = False,
) -> None:
    """Show each sheet's criteria and defects. Writes no workbook."""
    failed = False
    for file in one_at_a_time(files):
        try:
            scores = score(file, sheets=sheets or ())
        except InputError as error:
            complain(error)
            failed = True
            continue
        if as_json:
            print(json.dumps({"file": str(file), "sheets": [asdict(each) for each in scores]}))
            continue
        for sheet in scores:
            terms = [f"{name.replace('_', ' ')} {value:.2f}" for name, value in vars(sheet.score).items()]
            print(printable(f"{file}, {sheet.name}: score {sheet.score.total:.2f} of 6"))
            print(f"  {', '.join(terms[1:])}\n  defects: {defects_in_words(sheet.defects) or 'none'}")
    raise Exit(int(failed))
