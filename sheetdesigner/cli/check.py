"""`sheetdesigner check FILE...`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..api import check
from ..core.errors import InputError
from ..options import parse_formats
from ..text.plain import printable
from .options import FitOnly, Formats, Paper, Pins, Rearrange, Restyle, Sheets, ThemeName
from .words import complain, finding_lines


def command(
    files: Annotated[list[Path], Argument(metavar="FILE...", readable=False)],
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each file.")] = False,
    sheets: Sheets = None,
    fit_only: FitOnly = False,
    rearrange: Rearrange = False,
    theme: ThemeName = None,
    restyle: Restyle = False,
    formats: Formats = None,
    paper: Paper = None,
    pins: Pins = None,
) -> None:
    """List what a run would mend. Writes nothing, and exits with 1 if there is anything."""
    failed = False
    for file in files:
        try:
            found = check(
                file,
                sheets=sheets or (),
                fit_only=fit_only,
                rearrange=rearrange,
                theme=theme,
                restyle=restyle,
                formats=parse_formats(formats or ()),
                paper=paper,
                pins=pins or (),
            )
        except InputError as error:
            complain(error)
            failed = True
            continue
        failed = failed or bool(found)
        if as_json:
            print(json.dumps({"file": str(file), "findings": [asdict(each) for each in found]}))
        else:
            for line in finding_lines(found):
                print(printable(f"{file}: {line}"))
    raise Exit(int(failed))
