"""The Python interface, which every other interface calls."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from .core.errors import InputError, OutputError, UsageError
from .core.files import PathName, Source, read_bytes, require_distinct, write_files
from .core.house_style import DEFAULT_THEME
from .options import PAPER, Method, model_settings
from .report import Report, SheetScore, sheet_report, sheet_score
from .sheet.job import Mode, Outcome, Settings
from .sheet.measure.ruler import digit_width
from .sheet.measure.snapshot import survey
from .sheet.pipeline import design_sheet
from .themes import ThemeSource, load_theme
from .xlsx import limits
from .xlsx.address import Area
from .xlsx.plan import SheetPlan
from .xlsx.references.dependencies import Dependencies
from .xlsx.references.syntax import sheet_names
from .xlsx.verify.workbook import verify
from .xlsx.workbook import Workbook, read_workbook
from .xlsx.write import write_workbook

if TYPE_CHECKING:
    from .models import ModelSettings


@dataclass(frozen=True)
class Result:
    workbook: bytes = field(repr=False)
    report: Report
    outcomes: list[Outcome] = field(repr=False)

    @property
    def plans(self) -> list[SheetPlan]:
        return [outcome.plan for outcome in self.outcomes]

    def preview(self) -> str:
        """One self-contained HTML page with each sheet before and after."""
        from .preview import render_preview  # Jinja2 is slow to import

        return render_preview(self.report, self.outcomes)

    def _repr_html_(self) -> str:
        """A notebook shows the preview, in a frame that keeps the two pages' styles apart."""
        from html import escape

        style = "width: 100%; height: 40rem; border: 0"
        return f'<iframe sandbox title="Preview" style="{style}" srcdoc="{escape(self.preview())}"></iframe>'


def design(
    source: Source,
    output: PathName | None = None,
    *,
    report: PathName | None = None,
    preview: PathName | None = None,
    sheets: Iterable[str] | str = (),
    fit_only: bool = False,
    rearrange: bool = False,
    theme: ThemeSource | None = None,
    restyle: bool = False,
    formats: Mapping[str, str] | None = None,
    paper: str | None = None,
    pins: Iterable[str] | str = (),
    linked: Iterable[str] | str = (),
    model: str | ModelSettings | None = None,
    base_url: str | None = None,
    method: Method = PAPER,
) -> Result:
    """Design a workbook, given as a path or as bytes, and write whichever of the three files are named.

    Raises a SheetDesignerError, having written nothing, if the input is refused or the result is not sound.
    """
    if fit_only and rearrange:
        raise UsageError("--fit-only and --rearrange contradict each other; give one")
    mode: Mode = "fit-only" if fit_only else "rearrange" if rearrange else "auto"
    settings = Settings(
        mode,
        load_theme(theme or ("none" if fit_only else DEFAULT_THEME)),
        restyle,
        formats or {},
        paper,
        searches=method.uses("search"),
        reflects=method.uses("reflection"),
        ranks=method.uses("ranker"),
    )
    if (asked := model_settings(model, base_url)) is None and method.needs_model:
        raise UsageError("these options are about a model; name one with --model")
    named = (each for each in (source, output, report, preview) if each is not None)
    require_distinct(*(Path(each) for each in named if not isinstance(each, bytes)))
    with _naming(source):
        book = _read(source)
        if output is not None:
            _require_extension(Path(output), book)
        dependencies, pinned = Dependencies(book), _pins(book, _listed(pins))
        read_elsewhere = _pins(book, _listed(linked))
        work = {
            name: replace(settings, pins=pinned.get(name, ()), linked=read_elsewhere.get(name, ()))
            for name in _chosen(book, _listed(sheets))
        }
        if asked is None:
            outcomes, usage = [design_sheet(dependencies, book.sheets[n], work[n]) for n in work], None
        else:
            from .sheet.assist.pipeline import design_with_model

            outcomes, usage = design_with_model(dependencies, work, asked, method)
        plans = [outcome.plan for outcome in outcomes]
        data = write_workbook(book, dependencies.index, plans)
        if data is not book.package.data:
            verify(book, dependencies.index, data, digit_width, plans)
    result = Result(data, Report([sheet_report(outcome) for outcome in outcomes], usage), outcomes)
    files = {} if output is None else {Path(output): data}
    if report is not None:
        files[Path(report)] = result.report.to_json().encode()
    if preview is not None:
        files[Path(preview)] = result.preview().encode(errors="replace")
    write_files(files)
    return result


def score(source: Source, *, sheets: Iterable[str] | str = ()) -> list[SheetScore]:
    """The criteria and the defects of each worksheet, as it is."""
    with _naming(source):
        book = _read(source)
        dependencies = Dependencies(book)
        return [
            sheet_score(survey(dependencies, book.sheets[name])[1]) for name in _chosen(book, _listed(sheets))
        ]


def _read(source: Source) -> Workbook:
    return read_workbook(read_bytes(source, limits.UNPACKED_BYTES), digit_width)


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if isinstance(source, bytes):
            raise
        raise InputError(f"{os.fspath(source)}: {error}") from error


def _listed(names: Iterable[str] | str) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _require_extension(output: Path, book: Workbook) -> None:
    """Excel refuses to open a file whose extension belies its content."""
    known = {".xlsx", ".xlsm", ".xltx", ".xltm", ".xls", ".xlsb", ".ods", ".csv"}
    if output.suffix.lower() in known - {book.extension}:
        raise OutputError(
            f"Excel would not open {output}, as the workbook is {book.extension}; end the name with that"
        )


def _chosen(book: Workbook, names: Sequence[str]) -> list[str]:
    known = {name.lower(): name for name in book.sheets}
    for name in names:
        if name.lower() not in known:
            raise InputError(
                f"it has no worksheet {name!r}; its worksheets are {', '.join(map(repr, book.sheets))}"
            )
    wanted = {name.lower() for name in names}
    return [name for key, name in known.items() if key in wanted or not names]


def _pins(book: Workbook, ranges: Sequence[str]) -> dict[str, list[Area]]:
    """A range without a sheet's name applies to every sheet."""
    pins: dict[str, list[Area]] = {}
    for text in ranges:
        prefix, _, address = text.rpartition("!")
        try:
            area = Area.parse(address)
        except ValueError:
            raise UsageError(f"cannot pin {text!r}; give a range such as B2:F20 or Budget!B2") from None
        for name in _chosen(book, sheet_names(prefix) if prefix else []):
            pins.setdefault(name, []).append(area)
    return pins
