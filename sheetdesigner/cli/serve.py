"""`sheetdesigner serve`."""

from typing import Annotated

from typer import Option

from ..server.certificate import Certificate
from ..server.settings import PORT, Settings
from .options import BaseUrl, Model, app_folder, named_model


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

    settings = Settings(workers, time_limit, size_limit, named_model(model, base_url=base_url))
    certificate = None if http else Certificate(app_folder())
    if certificate and certificate.ensure():
        print(f"Made {certificate.path}. Excel must trust it: run `sheetdesigner addin install`.")
    serve(settings, port, certificate)
