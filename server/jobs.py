"""What a worker does for each route. Each gives the body of the response."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import TypeAdapter

import sheetdesigner
from sheetdesigner import InputError, UsageError
from sheetdesigner.core.house_style import HouseStyle
from sheetdesigner.in_place import InPlace, in_place
from sheetdesigner.preview.picture import shared_frame, sheet_picture
from sheetdesigner.report import Report, SheetScore
from sheetdesigner.sheet.job import Outcome
from sheetdesigner.themes import named_theme, theme_from_bytes


class Upload(NamedTuple):
    name: str
    data: bytes


class ChosenTheme(NamedTuple):
    """A theme's name or a colour, or else an uploaded file's name and content."""

    name: str | None
    data: bytes | None = None


@dataclass(frozen=True)
class Pictures:
    """A sheet as two SVG documents."""

    name: str
    before: str
    after: str


@dataclass(frozen=True)
class Plan:
    report: Report
    pictures: list[Pictures]
    in_place: InPlace
    workbook: str  # in base64


@dataclass(frozen=True)
class Scores:
    sheets: list[SheetScore]


_PLAN, _SCORES = TypeAdapter(Plan), TypeAdapter(Scores)


def design(upload: Upload, **options: Any) -> bytes:
    return _designed(upload, **options).workbook


def plan(upload: Upload, **options: Any) -> bytes:
    result = _designed(upload, **options)
    pictures = [_pictures(outcome) for outcome in result.outcomes]
    workbook = b64encode(result.workbook).decode()
    return _PLAN.dump_json(Plan(result.report, pictures, in_place(upload.data, result), workbook))


def preview(upload: Upload, **options: Any) -> bytes:
    return _designed(upload, **options).preview().encode(errors="replace")


def score(upload: Upload, **options: Any) -> bytes:
    return _SCORES.dump_json(Scores(sheetdesigner.score(upload.data, **options)))


def _designed(upload: Upload, theme: ChosenTheme, **options: Any) -> sheetdesigner.Result:
    return sheetdesigner.design(upload.data, theme=_house_style(theme), **options)


def _house_style(theme: ChosenTheme) -> HouseStyle | str | None:
    """Reads the theme without opening any file, whatever the request calls it."""
    if not theme.name:
        return None
    if theme.data is None:
        return named_theme(theme.name) or "none"
    try:
        return theme_from_bytes(theme.data, theme.name)
    except InputError as error:
        raise UsageError(str(error)) from error  # an InputError would be blamed on the workbook


def _pictures(outcome: Outcome) -> Pictures:
    states = outcome.before, outcome.after
    return Pictures(outcome.plan.name, *(sheet_picture(each, shared_frame(states)) for each in states))
