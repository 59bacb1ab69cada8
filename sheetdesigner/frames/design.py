"""The one call: gathers a report's parts, writes them raw, and hands the workbook to the engine."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from xlsxwriter.utility import quote_sheetname

from ..api import Result, design
from ..core.errors import UsageError
from ..core.files import PathName
from ..core.house_style import DEFAULT_THEME, THEMES
from .blocks import block_of, format_for, require_known
from .page import Page
from .parts import Chart, Formats, Frame, Table
from .raw import Material, write_raw
from .values import column_of, label_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def design_report(
    title: str,
    tables: Frame | Table | Iterable[Frame | Table] | Mapping[str, Frame],
    output: PathName | None = None,
    *,
    subtitle: str | None = None,
    key_figures: Mapping[str, object] | None = None,
    charts: Chart | Figure | Iterable[Chart | Figure] = (),
    notes: Iterable[str] | str = (),
    formats: Formats | None = None,
    theme: str = DEFAULT_THEME,
    report: PathName | None = None,
    preview: PathName | None = None,
) -> Result:
    """Design a new workbook from DataFrames, and write whichever of the three files are named.

    `tables` may map captions to frames. `formats` maps names of columns and key figures to Excel formats.
    """
    if not isinstance(title, str) or not title.strip():
        raise UsageError("a report's first argument is its title; give some text")
    if theme.lower() not in THEMES:
        raise UsageError(f"a report has no theme {theme!r}; choose {', '.join(THEMES)}")
    formats, drawings = formats or {}, _listed(charts)
    figures = dict({} if key_figures is None else key_figures)
    blocks = [block_of(table, formats) for table in _tables(tables, drawings)]
    require_known(formats, [*(key for block in blocks for key in block.keys), *figures])
    material = Material(
        label_of(title),
        label_of(subtitle),
        {
            label_of(key): column_of([value], str(key), format_for(key, formats))
            for key, value in figures.items()
        },
        blocks,
        drawings,
        [label_of(note) for note in _listed(notes)],
    )
    colours, grouped = THEMES[theme.lower()], any(block.depth > 1 for block in blocks)
    raw, pages = write_raw(material, colours, grouped)
    if grouped and not _reads_as_written(raw, pages):
        raw, pages = write_raw(material, colours, grouped=False)
    pins = [f"{quote_sheetname(name)}!{area}" for name, page in pages.items() for area in page.masthead]
    return design(raw, output, report=report, preview=preview, rearrange=True, theme=theme, pins=pins)


def _reads_as_written(raw: bytes, pages: dict[str, Page]) -> bool:
    """A header of several rows cannot be declared as an Excel table's can, so the engine has to find it."""
    for outcome in design(raw, fit_only=True, theme=DEFAULT_THEME).outcomes:
        found = {(block.area, block.header_rows) for block in outcome.before.structure.blocks}
        written = {*pages[outcome.plan.name].tables.values()}
        if written and not (outcome.themed and written <= found):
            return False
    return True


def _listed(given: Any) -> list[Any]:
    several = isinstance(given, Iterable) and not isinstance(given, str) and not hasattr(given, "iloc")
    return list(given) if several else [given]


def _tables(given: Any, drawings: list[Any]) -> list[Table]:
    """A chart needs cells to read, so a frame that only a chart names is shown too."""
    if isinstance(given, Mapping):
        given = [Table(frame, caption) for caption, frame in given.items()]
    tables = [each if isinstance(each, Table) else Table(each) for each in _listed(given)]
    for chart in drawings:
        if isinstance(chart, Chart) and not any(table.frame is chart.frame for table in tables):
            tables.append(Table(chart.frame, chart.title))
    return tables
