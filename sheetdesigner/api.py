"""The Python interface, which every other interface calls."""

from __future__ import annotations

import io
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING

from .core.errors import OutputError, UsageError
from .core.files import PathName, require_distinct, write_files
from .options import DEFAULT_METHOD, Method, Options, model_settings, with_recipe
from .planning import plan_workbook, settings_of
from .recipes.places import Places
from .report import Finding, Report, SheetScore, findings, sheet_report, sheet_score
from .reviewing.concerns import Concern
from .reviewing.workbook import review_workbook
from .sheet.extras import helpful_extras
from .sheet.job import Job, Outcome, Settings
from .sheet.measure.ruler import digit_width
from .sheet.readings import Readings
from .sources import Names, WorkbookSource, chosen_sheets, naming, path_of, read_source
from .themes import ThemeSource
from .xlsx.plan import SheetPlan
from .xlsx.references.dependencies import Dependencies
from .xlsx.verify.workbook import verify
from .xlsx.workbook import Workbook
from .xlsx.writing.workbook import write_workbook

if TYPE_CHECKING:
    from .models import ModelSettings
    from .recipes.model import RecipeSource
    from .rendering.paper import Pdf

_KNOWN_EXTENSIONS = set(".xlsx .xlsm .xltx .xltm .xls .xlsb .ods .csv .png .svg .html .json".split())


@dataclass(frozen=True)
class Result:
    workbook: bytes = field(repr=False)
    report: Report
    outcomes: list[Outcome] = field(repr=False)
    original: Workbook = field(repr=False)
    name: str = ""  # of the input's file
    places: Mapping[str, Places] = field(default_factory=dict, repr=False)  # to name cells for a recipe

    @property
    def plans(self) -> list[SheetPlan]:
        return [outcome.plan for outcome in self.outcomes]

    def preview(self) -> str:
        """Returns one self-contained HTML page with each sheet before and after."""
        from .preview import compare, results_page  # Jinja2 is slow to import

        return results_page(compare(self.name, self.original, self.workbook, self.report, self.outcomes))

    def pdf(self) -> Pdf:
        """Returns the designed workbook in print. If only some sheets were designed, only those are in it."""
        from .rendering.paper import print_workbook  # Few runs print.

        names = [plan.name for plan in self.plans]
        book = self.original if self.workbook is self.original.package.data else read_source(self.workbook)
        return print_workbook(book, self.name, names if len(names) < len(book.sheets) else ())

    def _repr_html_(self) -> str:
        """A notebook shows the preview, in a frame that keeps the two pages' styles apart."""
        from html import escape

        style = "width: 100%; height: 40rem; border: 0"
        return f'<iframe sandbox title="Preview" style="{style}" srcdoc="{escape(self.preview())}"></iframe>'


def design(
    source: WorkbookSource,
    output: PathName | IO[bytes] | None = None,
    *,
    report: PathName | None = None,
    preview: PathName | None = None,
    sheets: Names = (),
    fit_only: bool = False,
    rearrange: bool = False,
    theme: ThemeSource | None = None,
    restyle: bool = False,
    formats: Mapping[str, str] | None = None,
    paper: str | None = None,
    pins: Names = (),
    skip: Names = (),
    also: Names = (),
    recipe: RecipeSource | None = None,
    linked: Names = (),
    model: str | ModelSettings | None = None,
    base_url: str | None = None,
    method: Method = DEFAULT_METHOD,
) -> Result:
    """Designs a workbook, and writes whichever of the three files are named. An output.pdf is printed.

    Raises a SheetDesignerError, having written nothing, if the input is refused or the result is not sound.
    """
    asked = model_settings(model, base_url)
    options = Options(
        sheets, fit_only, rearrange, theme, pins, asked, method, restyle, formats, paper, skip, also, recipe
    )
    return design_with(options, source, output, report, preview, linked=linked)


def design_with(
    options: Options,
    source: WorkbookSource,
    output: PathName | IO[bytes] | None,
    report: PathName | None,
    preview: PathName | None,
    *,
    linked: Names = (),
) -> Result:
    """Does the work of `design`, for callers within the product."""
    options = with_recipe(options)
    settings = settings_of(options)
    _require_writable(output)
    require_distinct(*filter(None, map(path_of, (source, output, report, preview))))
    with naming(source):
        book = read_source(source)
        if (path := path_of(output)) and not _is_pdf(path):
            _require_extension(path, book)
        planned = plan_workbook(book, options, settings, linked)
        plans, index = [outcome.plan for outcome in planned.outcomes], planned.index
        data = write_workbook(book, index, plans)
        if data is not book.package.data:
            verify(book, index, data, digit_width, plans)
        concerns = review_workbook(planned.readings, [plan.name for plan in plans], plans)
        extras = dict(helpful_extras(planned.readings, planned.work))
    told = Report(list(map(sheet_report, planned.outcomes)), planned.usage, planned.notes, concerns, extras)
    name = path.name if (path := path_of(source)) else ""
    result = Result(data, told, planned.outcomes, book, name, planned.places)
    with naming(source):
        _write_files(result, path_of(output), report, preview)
    if output is not None and not isinstance(output, str | PathLike):
        if output is source:  # The result replaces what was read, and is not put after it.
            output.seek(0)
            output.truncate()
        output.write(data)
    return result


def check(
    source: WorkbookSource,
    *,
    sheets: Names = (),
    fit_only: bool = False,
    rearrange: bool = False,
    theme: ThemeSource | None = None,
    restyle: bool = False,
    formats: Mapping[str, str] | None = None,
    paper: str | None = None,
    pins: Names = (),
    skip: Names = (),
    also: Names = (),
    recipe: RecipeSource | None = None,
) -> list[Finding]:
    """Returns what `design` would mend with the same options. It is empty for a finished workbook.

    A format or an entry of the recipe that matches nothing is a warning.
    """
    options = Options(
        sheets,
        fit_only,
        rearrange,
        theme,
        pins,
        None,
        DEFAULT_METHOD,
        restyle,
        formats,
        paper,
        skip,
        also,
        recipe,
    )
    found, notes = check_with(options, source)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return found


def check_with(options: Options, source: WorkbookSource) -> tuple[list[Finding], list[str]]:
    """Returns the findings, and the notes on what the options name in vain."""
    options = with_recipe(options)
    settings = settings_of(options)
    with naming(source):
        planned = plan_workbook(read_source(source), options, settings)
    return [finding for outcome in planned.outcomes for finding in findings(outcome)], planned.notes


def review(source: WorkbookSource, *, sheets: Names = ()) -> list[Concern]:
    """Returns what only the author can mend, such as an error value or a sum that stops short.

    It changes nothing.
    """
    with naming(source):
        book = read_source(source)
        return review_workbook(Readings(Dependencies(book)), chosen_sheets(book, sheets))


def read(source: WorkbookSource, *, sheets: Names = ()) -> str:
    """Returns how the workbook is read, as a recipe to correct.

    A hidden sheet is left out unless it is named.
    """
    from .recipes.reading import reading_as_toml

    with naming(source):
        book = read_source(source)
        names = [name for name in chosen_sheets(book, sheets) if sheets or not book.sheets[name].hidden]
        return reading_as_toml(Readings(Dependencies(book)), names)


def score(source: WorkbookSource, *, sheets: Names = ()) -> list[SheetScore]:
    """Returns the criteria and the defects of each worksheet, as it is."""
    with naming(source):
        book = read_source(source)
        readings = Readings(Dependencies(book))
        jobs = (Job(readings, book.sheets[name], Settings()) for name in chosen_sheets(book, sheets))
        return [sheet_score(job.before) for job in jobs]


def _write_files(
    result: Result, output: Path | None, report: PathName | None, preview: PathName | None
) -> None:
    files = {output: result.workbook} if output else {}
    if output and _is_pdf(output):
        printed = result.pdf()
        files[output] = printed.data
        result.report.notes.extend(printed.notes)
    if report is not None:
        files[Path(report)] = result.report.to_json().encode()
    if preview is not None:
        files[Path(preview)] = result.preview().encode(errors="replace")
    write_files(files)


def _is_pdf(output: Path) -> bool:
    return output.suffix.lower() == ".pdf"


def _require_writable(output: object) -> None:
    if output is None or path_of(output):
        return
    is_read_only = isinstance(output, io.IOBase) and (output.closed or not output.writable())
    if isinstance(output, io.TextIOBase) or is_read_only or not hasattr(output, "write"):
        raise UsageError(
            f'cannot write a workbook to {type(output).__name__}; give a path or a file opened with "wb"'
        )


def _require_extension(output: Path, book: Workbook) -> None:
    """Excel refuses to open a file whose extension belies its content."""
    if output.suffix.lower() in _KNOWN_EXTENSIONS - {book.extension}:
        raise OutputError(
            f"Excel would not open {output}, as the workbook is {book.extension}; end the name with that"
        )
