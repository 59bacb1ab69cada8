"""The routes of the HTTP interface. Their docstrings are shown in /openapi.json."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from functools import partial
from importlib.metadata import version
from pathlib import PureWindowsPath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, FastAPI, File, HTTPException, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse

from sheetdesigner import InputError, ModelError, SheetDesignerError, UsageError
from sheetdesigner.core.errors import WorkerError
from sheetdesigner.options import parse_formats

from . import jobs, pages
from .guard import Guard
from .queue import WorkQueue
from .schemas import DesignForm, Health, OptionsForm, Problem, RecipeForm, ScoreForm
from .settings import Settings
from .wording import in_pane_words

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_STATUSES = {WorkerError: 500, ModelError: 502}
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


_PROBLEMS = {
    403: "The Host or Origin is foreign.",
    413: "The upload is past the size limit.",
    422: "The workbook or an option is refused, or the time limit passed.",
    429: "Too many requests are waiting.",
    502: "The model cannot be used.",
}
work = APIRouter(
    responses={code: {"model": Problem, "description": text} for code, text in _PROBLEMS.items()}
)
Design = Annotated[DesignForm, File()]


@work.post(
    "/v1/design",
    response_class=Response,
    responses={200: {"content": {XLSX: {"schema": {"type": "string", "format": "binary"}}}}},
)
async def design(request: Request, form: Design) -> Response:
    """The designed workbook."""
    name = _name(form.file)
    response = await _run(request, form, jobs.design, XLSX)
    attachment = quote(f"{name.stem}-designed{name.suffix or '.xlsx'}", safe="")
    response.headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{attachment}"
    return response


@work.post("/v1/plan", response_model=jobs.Plan)
async def plan(request: Request, form: Design) -> Response:
    """The report, each sheet before and after, the operations for an open workbook, and the designed one."""
    return await _run(request, form, jobs.plan, "application/json")


@work.post("/v1/preview", response_class=HTMLResponse)
async def preview(request: Request, form: Design) -> Response:
    """A self-contained page with each sheet before and after."""
    return await _run(request, form, jobs.preview, "text/html")


@work.post("/v1/pdf", response_model=jobs.Printed)
async def pdf(request: Request, form: Annotated[ScoreForm, File()]) -> Response:
    """The workbook in print, as it is."""
    return await _run(request, form, jobs.pdf, "application/json")


@work.post("/v1/score", response_model=jobs.Scores)
async def score(request: Request, form: Annotated[ScoreForm, File()]) -> Response:
    """Each sheet's criteria and defects, as it is."""
    return await _run(request, form, jobs.score, "application/json")


@work.post("/v1/sheets", response_model=jobs.SheetNames)
async def sheets(request: Request, form: Annotated[ScoreForm, File()]) -> Response:
    """The names of the visible worksheets. No cell is read, so it is quick for any workbook."""
    return await _run(request, form, jobs.sheets, "application/json")


@work.post("/v1/recipe", response_model=jobs.SavedRecipe)
async def recipe(request: Request, form: Annotated[RecipeForm, File()]) -> Response:
    """The recipe with the other options and the correction taken in, as JSON and as TOML."""
    return await _run(request, form, partial(jobs.recipe, correction=form.correction), "application/json")


def _name(upload: UploadFile | None) -> PureWindowsPath:
    """The file's name, for messages. Some clients send a whole path, with either kind of slash."""
    return PureWindowsPath(PureWindowsPath((upload and upload.filename) or "").name or "workbook.xlsx")


def _design_options(form: OptionsForm) -> dict[str, Any]:
    """The form as options of `design`. The theme is wrapped so that it is never taken for a path."""
    upload = form.theme_file
    if upload and form.theme:
        raise UsageError("give theme or theme_file, not both")
    theme = (
        jobs.ChosenTheme(_name(upload).name, upload.file.read()) if upload else jobs.ChosenTheme(form.theme)
    )
    plain = form.model_dump(include={"fit_only", "rearrange", "restyle", "paper", "skip", "also"})
    return plain | {
        "recipe": _recipe(form.recipe),
        "theme": theme,
        "pins": form.pin,
        "formats": parse_formats(form.format),
    }


def _recipe(given: UploadFile | str | None) -> jobs.Upload | None:
    if isinstance(given, str):
        return jobs.Upload("", given.encode(errors="replace"))
    return jobs.Upload(_name(given).name, given.file.read()) if given else None


async def _run(
    request: Request, form: ScoreForm | RecipeForm, job: Callable[..., bytes], media_type: str
) -> Response:
    def prepare() -> Callable[[], bytes]:
        options: dict[str, Any] = {"sheets": form.sheet}
        if isinstance(form, OptionsForm):
            options |= _design_options(form) | {"model": request.app.state.settings.model}
        return partial(
            job, jobs.Upload(_name(form.file).name, form.file.file.read() if form.file else b""), **options
        )

    try:
        body = await request.state.queue.run(request, prepare)
    except SheetDesignerError as error:
        if isinstance(error, WorkerError):
            logging.getLogger(__name__).error("%s", "\n".join([str(error), *getattr(error, "__notes__", ())]))
        message = f"{_name(form.file)}: {error}" if isinstance(error, InputError) else str(error)
        message = in_pane_words(message) if job in (jobs.plan, jobs.sheets) else message
        raise HTTPException(_STATUSES.get(type(error), 422), " ".join(message.split())) from None
    return Response(body, media_type=media_type, headers=_PRIVATE)


def _wrong_fields(_: Request, error: RequestValidationError) -> Response:
    """Names the wrong fields. FastAPI's own answer would quote them, and one may hold a key."""
    upload = "send the file itself as this multipart field"
    own_words = {"extra_forbidden": "there is no such field", "missing": upload, "value_error": upload}
    faults = (
        f"{each['loc'][1] if each['loc'][1:] else 'file'}: {own_words.get(each['type'], each['msg'])}"
        for each in error.errors()
    )
    return JSONResponse({"detail": "; ".join(faults)}, 422)


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, WorkQueue]]:
        with closing(WorkQueue(settings.workers, settings.time_limit)) as queue:
            yield {"queue": queue}

    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(
        title="SheetDesigner",
        version=version("sheetdesigner"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.settings = settings
    app.add_middleware(Guard, megabytes=settings.size_limit)
    app.exception_handler(RequestValidationError)(_wrong_fields)
    app.include_router(work)

    @app.get("/v1/health")
    async def health() -> Health:
        """The version, the themes and the limits."""
        model = settings.model.name if settings.model else None
        return Health(model=model, size_limit=settings.size_limit, time_limit=settings.time_limit)

    app.include_router(pages.router, include_in_schema=False)
    return app
