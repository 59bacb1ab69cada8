"""The routes."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from pathlib import PureWindowsPath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, FastAPI, File, HTTPException, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from sheetdesigner import InputError, ModelError, SheetDesignerError
from sheetdesigner.sheet.themes import THEMES

from . import jobs, pages
from .guard import Guard
from .in_place import MOST_CELLS
from .pool import Pool
from .settings import Settings

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class ScoreForm(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file: UploadFile = Field(description="An .xlsx or .xlsm workbook.")
    sheet: list[str] = Field(default=[], description="Only this sheet. May be repeated.")


class DesignForm(ScoreForm):
    fit_only: bool = Field(default=False, description="Set widths, heights and wrapping, and move nothing.")
    rearrange: bool = Field(
        default=False, description="Move whatever may safely move, on designed sheets too."
    )
    theme: str | None = Field(default=None, description=f"For unstyled sheets: {', '.join(THEMES)} or none.")
    pin: list[str] = Field(
        default=[], description="Keep this range in place, as in Budget!B2:F20. May be repeated."
    )


class Health(BaseModel):
    status: str = "ok"
    version: str = version("sheetdesigner")
    themes: list[str] = list(THEMES)
    model: str | None = Field(description="The model that is sent excerpts, if the server was given one.")
    size_limit: int = Field(description="Megabytes in one upload.")
    time_limit: int = Field(description="Seconds of work on one request.")
    in_place_cells: int = Field(default=MOST_CELLS, description="The most cells that are changed in place.")


class Problem(BaseModel):
    detail: str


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
    name = _name(form)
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


@work.post("/v1/score", response_model=jobs.Scores)
async def score(request: Request, form: Annotated[ScoreForm, File()]) -> Response:
    """Each sheet's criteria and defects, as it is."""
    return await _run(request, form, jobs.score, "application/json")


def _name(form: ScoreForm) -> PureWindowsPath:
    """For messages only. Some clients send a whole path, with either kind of slash."""
    return PureWindowsPath(PureWindowsPath(form.file.filename or "").name or "workbook.xlsx")


async def _run(request: Request, form: ScoreForm, job: Callable[..., bytes], media_type: str) -> Response:
    options: dict[str, Any] = {"sheets": form.sheet}
    if isinstance(form, DesignForm):
        options |= form.model_dump(include={"fit_only", "rearrange", "theme"})
        options |= {"pins": form.pin, "model": request.app.state.settings.model}
    try:
        body = await request.state.pool.run(
            lambda: partial(job, form.file.file.read(), **options), request.is_disconnected
        )
    except SheetDesignerError as error:
        message = f"{_name(form)}: {error}" if isinstance(error, InputError) else str(error)
        raise HTTPException(
            502 if isinstance(error, ModelError) else 422, " ".join(message.split())
        ) from None
    return Response(body, media_type=media_type, headers=_PRIVATE)


def _wrong_fields(_: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer would quote the input, which may be a workbook or a key."""
    upload = "send the workbook itself as this multipart field"
    own_words = {"extra_forbidden": "there is no such field", "missing": upload, "value_error": upload}
    faults = (
        f"{each['loc'][1] if each['loc'][1:] else 'file'}: {own_words.get(each['type'], each['msg'])}"
        for each in error.errors()
    )
    return JSONResponse({"detail": "; ".join(faults)}, 422)


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Pool]]:
        pool = Pool(settings.workers, settings.time_limit)
        yield {"pool": pool}
        pool.close()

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
