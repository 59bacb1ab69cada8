"""Replays in-place operations in LibreOffice, and lists how the outcome differs from the written file."""

import json
import os
import shutil
import subprocess
from dataclasses import asdict
from functools import cache
from pathlib import Path


@cache
def uno_python():
    """LibreOffice's bridge belongs to the system's Python."""
    python = shutil.which("python3", path=os.defpath)
    usable = (
        python and shutil.which("soffice") and not subprocess.run([python, "-c", "import uno"]).returncode
    )
    return python if usable else None


def differences(cases, folder):
    """Each name with its differences. `cases` maps names to the original, its result and its operations."""
    jobs = []
    for number, (name, (original, result, plan)) in enumerate(cases.items()):
        paths = [folder / f"{number}-{side}.xlsx" for side in ("original", "written")]
        paths[0].write_bytes(original)
        paths[1].write_bytes(result.workbook)
        jobs.append([name, *(path.as_uri() for path in paths), asdict(plan), _ruler(result)])
    script = Path(__file__).with_name("office_replay.py")
    command = [uno_python(), script, (folder / "profile").as_uri()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as replay:
        with replay.stdin:
            json.dump(jobs, replay.stdin)
        yield from map(json.loads, replay.stdout)


def _ruler(result):
    """The widest planned column and its pixels. LibreOffice's digits, and so all its columns, are wider."""
    columns = [(pixels, plan.name, n - 1) for plan in result.plans for n, pixels in plan.widths.items()]
    return max(columns, default=None)
