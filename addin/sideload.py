"""The steps that add the add-in to Excel for one user, and that take it away."""

from __future__ import annotations

import re
import subprocess
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from sheetdesigner import SheetDesignerError
from sheetdesigner.core.files import write_files

ADDIN_ID = "6f1d7c52-3b0e-4a8f-9c47-d25e81b7a903"
_DEVELOPER_KEY = r"HKCU\SOFTWARE\Microsoft\Office\16.0\Wef\Developer"
_MAC_FOLDER = "Library/Containers/com.microsoft.Excel/Data/Documents/wef"


class Step(NamedTuple):
    purpose: str
    command: list[str | Path]

    def run(self) -> None:
        try:
            done = subprocess.run(self.command, capture_output=True, text=True, errors="replace")
        except OSError as error:
            raise SheetDesignerError(
                f"could not {self.purpose}: {self.command[0]}: {error.strerror}"
            ) from error
        if done.returncode:
            raise SheetDesignerError(f"could not {self.purpose}: {done.stderr or done.stdout}")


def write_manifest(path: Path, port: int) -> None:
    text = files("sheetdesigner.addin").joinpath("manifest.xml").read_text("utf-8")
    write_files({path: re.sub(r"(?<=//localhost:)[0-9]+", str(port), text).encode()})


def install_steps(system: str, manifest: Path, certificate: Path) -> list[Step]:
    """`system` is as `platform.system` names it. There are none where Excel does not run."""
    trust, register = (
        f"trust {certificate}, which is good for localhost only",
        "register the add-in with Excel",
    )
    home = Path.home()
    return {
        "Windows": [
            Step(trust, ["certutil", "-user", "-addstore", "Root", certificate]),
            Step(register, ["reg", "add", _DEVELOPER_KEY, "/v", ADDIN_ID, "/d", manifest, "/f"]),
        ],
        "Darwin": [
            Step(trust, ["security", "add-trusted-cert", "-p", "ssl", "-k", _keychain(), certificate]),
            Step(register, ["ditto", manifest, home / _MAC_FOLDER / "sheetdesigner.xml"]),
        ],
    }.get(system, [])


def uninstall_steps(system: str, thumbprint: str | None) -> list[Step]:
    distrust, unregister = "stop trusting the certificate", "remove the add-in from Excel"
    name = thumbprint or ""
    steps = {
        "Windows": [
            Step(unregister, ["reg", "delete", _DEVELOPER_KEY, "/v", ADDIN_ID, "/f"]),
            Step(distrust, ["certutil", "-user", "-delstore", "Root", name]),
        ],
        "Darwin": [
            Step(unregister, ["rm", "-f", Path.home() / _MAC_FOLDER / "sheetdesigner.xml"]),
            Step(distrust, ["security", "delete-certificate", "-t", "-Z", name, _keychain()]),
        ],
    }.get(system, [])
    return steps if thumbprint else steps[:1]


def _keychain() -> Path:
    return Path.home() / "Library/Keychains/login.keychain-db"
