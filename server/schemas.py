"""The forms that the routes take, and their small answers."""

from importlib.metadata import version

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from sheetdesigner.core.house_style import THEMES
from sheetdesigner.in_place import MOST_CELLS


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
