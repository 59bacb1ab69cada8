"""What a worker does for each route. Each gives the body of the response."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

import sheetdesigner
from sheetdesigner.in_place import InPlace, in_place
from sheetdesigner.preview.picture import shared_frame, sheet_picture
from sheetdesigner.report import Report, SheetScore
from sheetdesigner.sheet.job import Outcome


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


def design(data: bytes, **options: Any) -> bytes:
    return sheetdesigner.design(data, **options).workbook


def plan(data: bytes, **options: Any) -> bytes:
    result = sheetdesigner.design(data, **options)
    pictures = [_pictures(outcome) for outcome in result.outcomes]
    workbook = b64encode(result.workbook).decode()
    return _PLAN.dump_json(Plan(result.report, pictures, in_place(data, result), workbook))


def preview(data: bytes, **options: Any) -> bytes:
    return sheetdesigner.design(data, **options).preview().encode(errors="replace")


def score(data: bytes, **options: Any) -> bytes:
    return _SCORES.dump_json(Scores(sheetdesigner.score(data, **options)))


def _pictures(outcome: Outcome) -> Pictures:
    states = outcome.before, outcome.after
    return Pictures(outcome.plan.name, *(sheet_picture(each, shared_frame(states)) for each in states))
