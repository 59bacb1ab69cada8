"""`sheetdesigner serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option, get_app_dir

from ..options import model_settings
from ..server.certificate import Certificate
from ..server.settings import PORT, Settings
from .options import BaseUrl, Model


def command(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = PORT,
    http: Annotated[bool, Option("--http", help="No HTTPS: for scripts and browsers, not Excel.")] = False,
    workers: Annotated[int, Option(min=1, metavar="N", help="Workbooks at a time.")] = Settings.workers,
    time_limit: Annotated[
        int, Option(min=1, metavar="SECONDS", help="For one workbook.")
    ] = Settings.time_limit,
    size_limit: Annotated[int, Option(min=1, metavar="MB", help="For one upload.")] = Settings.size_limit,
    model: Model = None,
    base_url: BaseUrl = None,
) -> None:
    """Serve the Excel add-in, the same page for a browser, and the HTTP interface, to this machine only."""
    from ..server.run import serve  # FastAPI is slow to import

    settings = Settings(workers, time_limit, size_limit, model_settings(model, base_url))
    certificate = None if http else Certificate(Path(get_app_dir("sheetdesigner", roaming=False)))
    if certificate and certificate.ensure():
        print(f"Made {certificate.path}. Excel must trust it: run `sheetdesigner addin install`.")
    serve(settings, port, certificate)
