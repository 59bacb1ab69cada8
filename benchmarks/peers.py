"""Runs autofit.py under the system's Python, which has LibreOffice's `uno` module."""

import subprocess
from pathlib import Path

from tests.office_bridge import start_script


def autofit(files, folder):
    """Writes each fitted workbook into the folder, and returns the seconds that took."""
    folder.mkdir(exist_ok=True)
    with start_script(
        Path(__file__).with_name("autofit.py"), folder, *files, stdout=subprocess.PIPE
    ) as script:
        return float(script.stdout.read())
