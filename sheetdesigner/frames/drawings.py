"""A report's native charts, and matplotlib figures as pictures. The engine's chart pass styles the charts."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from ..core.errors import UsageError
from ..text.plain import printable
from ..xlsx.drawings.plot_words import listed
from .blocks import Block
from .page import Page
from .parts import Chart
from .totals import record_rows, without_total_column
from .values import NUMBER, label_of

_CHART_SIZE = {"width": 560, "height": 340}
_WIDEST_PICTURE = 900
_SCREEN_DPI = 96
_MOST_SERIES = 255  # Excel's limit
_MOST_NAMES = 3  # of series, in a title
_MARKS: dict[str, dict[str, Any]] = {
    "pie": {"data_labels": {"percentage": True, "position": "outside_end"}},
    # A doughnut's labels have no position, and Excel is reported to refuse a file that gives them one.
    "doughnut": {"data_labels": {"percentage": True}},
    "scatter": {"marker": {"type": "circle", "size": 6}},
}


def add_figure(page: Page, figure: Any) -> None:
    """The figure is drawn at twice the screen's resolution, to stay sharp in print."""
    figure.savefig(picture := io.BytesIO(), format="png", dpi=2 * _SCREEN_DPI, bbox_inches="tight")
    width, height = figure.get_size_inches() * _SCREEN_DPI
    scale = min(_WIDEST_PICTURE / width, 1)
    titles = [figure.get_suptitle(), *(axes.get_title() for axes in figure.axes)]
    description = printable(next(filter(None, titles), "Figure"))
    options = {"x_scale": scale, "y_scale": scale, "description": description}
    page.sheet.insert_image(page.reserve(height * scale), 0, "figure.png", {"image_data": picture, **options})


def add_chart(book: Any, page: Page, chart: Chart, block: Block, home: Page, titles: set[str]) -> None:
    """`home` is the page that has the chart's table. `titles` gathers those of the report's charts."""
    xs, ys = _columns(chart, block)
    area, depth = home.tables[block]
    header, records = area.top - 2 + depth, record_rows(block) or range(1)
    first, last = header + 1 + records[0], header + 1 + records[-1]
    drawn = book.add_chart({"type": chart.kind, **({"subtype": "stacked"} if chart.stacked else {})})
    for column in ys:
        series = {
            "name": [home.sheet.name, header, column] if depth == 1 else _literal(block.name(column)),
            "categories": [home.sheet.name, first, xs[0], last, xs[-1]],
            "values": [home.sheet.name, first, column, last, column],
        }
        drawn.add_series(series | _MARKS.get(chart.kind, {}))
    title = label_of(chart.title) or next(
        each for each in _titles(chart, block, xs, ys) if each not in titles
    )
    titles.add(title)
    drawn.set_title({"name": _literal(title)})
    if chart.kind == "scatter":
        drawn.set_x_axis({"name": _literal(block.name(xs[0]))})
    if chart.kind == "bar":  # It reads from the top down, like its table, with the scale at the foot.
        drawn.set_x_axis({"label_position": "high", "line": {"none": True}})
        drawn.set_y_axis({"reverse": True})
    drawn.set_size(_CHART_SIZE)
    page.sheet.insert_chart(page.reserve(_CHART_SIZE["height"]), 0, drawn, {"description": printable(title)})


def _titles(chart: Chart, block: Block, xs: list[int], ys: list[int]) -> Iterator[str]:
    """Lists ever more exact titles, of which a chart takes the first that no other has."""
    names, caption = [block.name(column).strip() for column in ys], label_of(block.table.caption)
    subject = listed(names) if all(names) and len(names) <= _MOST_NAMES else caption or "Values"
    across = listed([name for column in xs if (name := block.name(column).strip())])
    title = f"{subject} {'against' if chart.kind == 'scatter' else 'by'} {across}" if across else subject
    yield title
    if caption and caption not in (subject, title):
        yield f"{caption}: {title}"
    yield f"{title} ({'stacked ' * chart.stacked}{chart.kind} chart)"
    yield from (f"{title} ({number})" for number in count(2))


def _columns(chart: Chart, block: Block) -> tuple[list[int], list[int]]:
    xs = [*range(max(block.index_levels, 1))] if chart.x is None else block.find(chart.x)[:1]
    xs = xs[-1:] if chart.kind == "scatter" else xs  # Its x values cannot have levels.
    numeric = [n for n, column in enumerate(block.columns) if NUMBER in column.formats or not block.rows]
    if chart.y is None:
        ys = without_total_column(block, [n for n in numeric if n >= block.index_levels and n not in xs])
    else:
        ys = [n for key in (chart.y if isinstance(chart.y, list) else [chart.y]) for n in block.find(key)]
    for column in [*ys, *(xs if chart.kind == "scatter" else [])]:
        if not block.columns[column].formats and any(value for value, _ in block.columns[column].cells):
            raise UsageError(
                f"the {chart.kind} chart needs numbers in {block.name(column)!r}; name another column"
            )
    most = 1 if chart.kind in ("pie", "doughnut") else _MOST_SERIES
    if not ys:
        raise UsageError(f"the {chart.kind} chart has no column of numbers to show; name one with y")
    if len(ys) > most:
        raise UsageError(
            f"the {chart.kind} chart cannot show {len(ys)} columns of numbers; name up to {most} with y"
        )
    return xs, ys


def _literal(text: str) -> str:
    """XlsxWriter takes a name like Sheet!A1 for a reference; a word joiner, which does not show, stops it."""
    return re.sub(r"!(?=\$?[A-Z]+\$?\d)", "!\u2060", text)
