"""The one call: gathers a report's parts, writes them raw, and hands the workbook to the engine."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from xlsxwriter.utility import quote_sheetname

from ..api import Result, design_with
from ..core.errors import UsageError
from ..core.files import PathName
from ..core.house_style import DEFAULT_THEME
from ..options import Options
from ..recipes.model import Recipe, SheetRecipe
from ..sheet.passes import extras_named
from ..text.identifiers import in_words
from ..themes import ThemeSource, load_theme
from .blocks import block_of, format_for, listing, names_of, require_known
from .page import Page
from .parts import Chart, Formats, Frame, Table
from .raw import Material, write_raw
from .totals import record_rows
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
    theme: ThemeSource = DEFAULT_THEME,
    paper: str | None = None,
    headings: bool | Mapping[Hashable, str] = False,
    also: Iterable[str] | str = (),
    report: PathName | None = None,
    preview: PathName | None = None,
) -> Result:
    """Designs a new workbook from DataFrames, and writes whichever of the three files are named.

    `tables` may map captions to frames. `formats` maps names of columns and key figures to Excel formats.
    `headings` is True to reword names such as `mrr_usd`, or maps names of columns to their headings.
    """
    if not isinstance(title, str) or not title.strip():
        raise UsageError("a report's first argument is its title; give some text")
    if not (style := load_theme(theme)):
        raise UsageError("a report needs a theme; choose one other than none")
    formats, drawings = formats or {}, _listed(charts)
    figures = dict({} if key_figures is None else key_figures)
    also, given = extras_named(also), dict(headings) if isinstance(headings, Mapping) else {}

    def heading_of(key: Hashable) -> str:
        """The raw workbook gets the headings already, so that the charts' titles have them too."""
        if key in given:
            return label_of(given[key])
        return in_words(label_of(key)) if headings is True or "headings" in also else label_of(key)

    blocks = [block_of(table, formats, heading_of) for table in _tables(tables, drawings)]
    known = [*(name for block in blocks for key in block.keys for name in names_of(key)), *figures]
    for key in (key for key in given if key not in known):
        raise UsageError(f"there is a heading for {key!r}, which is none of {listing(known)}")
    require_known(formats, [*(key for block in blocks for key in block.keys), *figures])
    material = Material(
        label_of(title),
        label_of(subtitle),
        {
            heading_of(key): column_of([value], str(key), format_for(key, formats))
            for key, value in figures.items()
        },
        blocks,
        drawings,
        [label_of(note) for note in _listed(notes)],
    )
    raw, pages = write_raw(material)
    pins = [f"{quote_sheetname(name)}!{area}" for name, page in pages.items() for area in page.masthead]
    recipe = Recipe(sheets={name: SheetRecipe(_entries(page)) for name, page in pages.items()})
    extras = [each for each in also if each != "headings"]
    options = Options(rearrange=True, theme=style, pins=pins, paper=paper, recipe=recipe, also=extras)
    return design_with(options, raw, output, report, preview)


def _entries(page: Page) -> dict[str, list[str]]:
    """Returns what is known of a page as a recipe's entries. A range with $ signs is never a label."""
    totals = [
        area._replace(top=area.top + depth + row, bottom=area.top + depth + row)
        for block, (area, depth) in page.tables.items()
        for row in {0, block.rows - 1}
        if block.rows and row not in record_rows(block)
    ]
    return {
        role: [area.absolute for area in areas] for role, areas in {**page.roles, "total": totals}.items()
    }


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
