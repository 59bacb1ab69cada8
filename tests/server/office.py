"""Replays in-place operations in LibreOffice, and lists how the outcome differs from the written file."""

import json
import subprocess
from dataclasses import asdict
from pathlib import Path

from python_calamine import CalamineWorkbook

from sheetdesigner.in_place import in_place
from sheetdesigner.preview import compare

from ..office_bridge import start_script


def operations(result):
    compared = compare("", result.original, result.workbook, result.report, result.outcomes)
    return in_place(compared.original, compared.designed, result)


def differences(cases, folder):
    """Each name with its differences. `cases` maps names to the original, its result and its operations."""
    jobs = []
    for number, (name, (original, result, plan)) in enumerate(cases.items()):
        paths = [folder / f"{number}-{side}.xlsx" for side in ("original", "written")]
        paths[0].write_bytes(original)
        paths[1].write_bytes(result.workbook)
        tabs = CalamineWorkbook.from_path(paths[0]).sheet_names
        jobs.append([name, *(path.as_uri() for path in paths), asdict(plan), tabs, _ruler(result)])
    script = Path(__file__).with_name("office_replay.py")
    with start_script(script, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as replay:
        with replay.stdin:
            json.dump(jobs, replay.stdin)
        yield from map(json.loads, replay.stdout)


def _ruler(result):
    """The widest planned column and its pixels. LibreOffice's digits, and so all its columns, are wider."""
    columns = [(pixels, plan.name, n - 1) for plan in result.plans for n, pixels in plan.widths.items()]
    return max(columns, default=None)
