"""`sheetdesigner serve`."""

from typing import Annotated

from typer import Option

from ..server import certificate, settings
from .options import BaseUrl, Model, app_folder, named_model

_USUAL = settings.Settings()


def command(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = settings.PORT,
    http: Annotated[bool, Option("--http", help="No HTTPS: for scripts and browsers, not Excel.")] = False,
    workers: Annotated[int, Option(min=1, metavar="N", help="Workbooks at a time.")] = _USUAL.workers,
    time_limit: Annotated[
        int, Option(min=1, metavar="SECONDS", help="For one workbook.")
    ] = _USUAL.time_limit,
    size_limit: Annotated[int, Option(min=1, metavar="MB", help="For one upload.")] = _USUAL.size_limit,
    model: Model = None,
    base_url: BaseUrl = None,
) -> None:
    """Serve the Excel add-in, the same page for a browser, and the HTTP interface, to this machine only."""
    from ..server import run  # FastAPI is slow to import

    chosen = settings.Settings(workers, time_limit, size_limit, named_model(model, base_url=base_url))
    own = None if http else certificate.Certificate(app_folder())
    if own and own.ensure():
        print(f"Made {own.path}. Excel must trust it: run `sheetdesigner addin install`.")
    run.serve(chosen, port, own)
