"""`sheetdesigner addin install|uninstall`."""

import platform
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, confirm

from ..addin import sideload
from ..core.errors import SheetDesignerError
from ..server import certificate as certificates
from ..server import settings
from .options import app_folder
from .words import complain


class Action(StrEnum):
    install = "install"
    uninstall = "uninstall"


def command(
    action: Annotated[Action, Argument()],
    port: Annotated[
        int, Option(min=1, max=65535, metavar="N", help="The port that `serve` is given.")
    ] = settings.PORT,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Add the Design button to your Excel and trust the server's certificate, or undo both."""
    folder = app_folder()
    if action is Action.install:
        _install(folder / "manifest.xml", certificates.Certificate(folder), port, yes)
    else:
        _uninstall(folder / "manifest.xml", certificates.Certificate(folder), yes)


def _install(manifest: Path, certificate: certificates.Certificate, port: int, yes: bool) -> None:
    steps = _agreed(sideload.install_steps(platform.system(), manifest, certificate.path), yes)
    certificate.ensure()
    sideload.write_manifest(manifest, port)
    for step in steps:
        step.run()
    serve = "sheetdesigner serve" if port == settings.PORT else f"sheetdesigner serve --port {port}"
    if steps:
        print(f"Done. Run `{serve}`, restart Excel, and choose Home > Add-ins > SheetDesigner.")
    else:
        print(
            "Excel does not run on this system. For Excel on the web:",
            f"1. Have your browser trust {certificate.path}",
            f"2. Run `{serve}`",
            "3. In Excel, choose Home > Add-ins > More Settings > Upload My Add-in",
            f"4. Upload {manifest}",
            f"Without Excel, run `{serve} --http` and open its address in a browser.",
            sep="\n",
        )


def _uninstall(manifest: Path, certificate: certificates.Certificate, yes: bool) -> None:
    steps, failed = _agreed(sideload.uninstall_steps(platform.system(), certificate.thumbprint), yes), False
    for step in steps:
        try:
            step.run()
        except SheetDesignerError as error:  # half an installation must still come out
            complain(error)
            failed = True
    certificate.key_path.unlink(missing_ok=True)
    manifest.unlink(missing_ok=True)
    if failed:
        raise Exit(1)  # the certificate stays, to name it in another try; without its key it is harmless
    certificate.remove()
    print("Deleted the manifest, the certificate and its key.")
    if not steps:
        print("Remove the certificate from your browser, and clear its data for Excel on the web.")


def _agreed(steps: list[sideload.Step], yes: bool) -> list[sideload.Step]:
    if steps and not yes:
        print("For your account only, this will:", *(f"- {step.purpose}" for step in steps), sep="\n")
        confirm("Go on?", abort=True)
    return steps
