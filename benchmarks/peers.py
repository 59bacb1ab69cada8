"""Runs autofit.py under the system's Python, which has LibreOffice's `uno` module."""

import os
import subprocess
from pathlib import Path


def autofit(files, folder):
    """Writes each fitted workbook into the folder, and returns the seconds that took."""
    folder.mkdir(exist_ok=True)
    command = [
        os.environ.get("UNO_PYTHON", "/usr/bin/python3"),
        Path(__file__).with_name("autofit.py"),
        folder,
        *files,
    ]
    return float(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
