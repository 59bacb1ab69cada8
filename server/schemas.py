"""The forms that the routes take, and their small answers."""

from importlib.metadata import version

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, Json

from sheetdesigner.core.house_style import PAPERS, THEMES
from sheetdesigner.in_place import MOST_CELLS
from sheetdesigner.sheet.passes import EXTRAS, PASSES


class SheetsForm(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sheet: list[str] = Field(default=[], description="Only this sheet. May be repeated.")


class ScoreForm(SheetsForm):
    file: UploadFile = Field(description="An .xlsx or .xlsm workbook.")


class OptionsForm(SheetsForm):
    fit_only: bool = Field(default=False, description="Set widths, heights and wrapping, and move nothing.")
    rearrange: bool = Field(
        default=False, description="Move whatever may safely move, on designed sheets too."
    )
    theme: str | None = Field(
        default=None, description=f"{', '.join(THEMES)}, none, or a colour such as #C8102E. Never a path."
    )
    theme_file: UploadFile | None = Field(
        default=None, description="A house style as a .toml file, or a workbook to take after."
    )
    restyle: bool = Field(default=False, description="Replace the author's decoration too.")
    format: list[str] = Field(
        default=[], description="A number format for a heading or a range, as in Rate=0.0%. May be repeated."
    )
    paper: str | None = Field(
        default=None, description=f"For sheets with no page set-up: {', '.join(PAPERS)}."
    )
    skip: list[str] = Field(default=[], description=f"Turn off any of {', '.join(PASSES)}. May be repeated.")
    also: list[str] = Field(default=[], description=f"Turn on any of {', '.join(EXTRAS)}. May be repeated.")
    recipe: UploadFile | str | None = Field(
        default=None,
        description="A recipe, as a file or as text, in TOML or JSON. The other fields hold over it.",
    )
    pin: list[str] = Field(
        default=[], description="Keep this range in place, as in Budget!B2:F20. May be repeated."
    )


class DesignForm(OptionsForm, ScoreForm):
    pass


class Correction(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sheet: str
    cells: str = Field(description="A range, or a chart's name.")
    key: str = Field(description="A role, or formats, kinds or chart_titles.")
    value: str = Field(default="", description="The format, the kind or the title.")


class RecipeForm(OptionsForm):
    file: UploadFile | None = Field(default=None, description="The workbook that the correction is about.")
    correction: Json[Correction] | None = Field(default=None, description="One to add, as JSON.")


class Health(BaseModel):
    status: str = "ok"
    version: str = version("sheetdesigner")
    themes: list[str] = list(THEMES)
    papers: list[str] = list(PAPERS)
    passes: list[str] = list(PASSES)
    extras: list[str] = list(EXTRAS)
    model: str | None = Field(description="The model that is sent excerpts, if the server was given one.")
    size_limit: int = Field(description="Megabytes in one upload.")
    time_limit: int = Field(description="Seconds of work on one request.")
    in_place_cells: int = Field(default=MOST_CELLS, description="The most cells that are changed in place.")


class Problem(BaseModel):
    detail: str
