"""Native charts, and matplotlib figures as pictures."""

from __future__ import annotations

import io
import re
from itertools import cycle
from typing import Any

from ..core.errors import UsageError
from ..core.house_style import HouseStyle
from ..text.plain import printable
from .blocks import Block
from .page import Page
from .parts import Chart
from .values import NUMBER, Column, label_of

_CHART_SIZE = {"width": 560, "height": 340}
_WIDEST_PICTURE = 900
_SCREEN_DPI = 96
_MOST_SERIES = 255  # Excel's limit
_AFTER_ACCENT = ["#E69F00", "#56B4E9", "#009E73", "#D55E00", "#CC79A7", "#0072B2", "#999999"]  # Okabe and Ito


def add_figure(page: Page, figure: Any) -> None:
    """Drawn at twice the screen's resolution, to stay sharp in print."""
    figure.savefig(picture := io.BytesIO(), format="png", dpi=2 * _SCREEN_DPI, bbox_inches="tight")
    width, height = figure.get_size_inches() * _SCREEN_DPI
    scale = min(_WIDEST_PICTURE / width, 1)
    titles = [figure.get_suptitle(), *(axes.get_title() for axes in figure.axes)]
    description = printable(next(filter(None, titles), "Figure"))
    options = {"x_scale": scale, "y_scale": scale, "description": description}
    page.sheet.insert_image(page.reserve(height * scale), 0, "figure.png", {"image_data": picture, **options})


def add_chart(book: Any, page: Page, chart: Chart, block: Block, home: Page) -> None:
    """`home` is the page that has the chart's table."""
    xs, ys = _columns(chart, block)
    theme, (area, depth) = page.theme, home.tables[block]
    first, last, is_round = area.top - 1 + depth, area.bottom - 1, chart.kind in ("pie", "doughnut")
    drawn = book.add_chart({"type": chart.kind, **({"subtype": "stacked"} if chart.stacked else {})})
    colours = [f"#{theme.accent}", *_AFTER_ACCENT]
    for column, colour in zip(ys, cycle(colours)):
        series = {
            "name": [home.sheet.name, first - 1, column] if depth == 1 else _literal(block.name(column)),
            "categories": [home.sheet.name, first, xs[0], last, xs[-1]],
            "values": [home.sheet.name, first, column, last, column],
        }
        drawn.add_series(series | (_slices(colours, block.rows) if is_round else _marks(chart, colour)))
    muted = {"color": f"#{theme.muted}"}
    title = label_of(chart.title) or (block.name(ys[0]) if len(ys) == 1 else label_of(block.table.caption))
    font = {"size": 12, "color": f"#{theme.accent}"}
    drawn.set_title({"name": _literal(title), "name_font": font} if title else {"none": True})
    drawn.set_legend(
        {"position": "right" if is_round else "bottom", "font": muted, "none": len(ys) == 1 and not is_round}
    )
    if not is_round:
        _style_axes(drawn, chart, block, xs[0], ys[0], theme)
    drawn.set_chartarea({"border": {"color": f"#{theme.rule}"}})
    drawn.set_size(_CHART_SIZE)
    page.sheet.insert_chart(page.reserve(_CHART_SIZE["height"]), 0, drawn, {"description": printable(title)})


def _columns(chart: Chart, block: Block) -> tuple[list[int], list[int]]:
    xs = [*range(max(block.index_levels, 1))] if chart.x is None else block.find(chart.x)[:1]
    numeric = [n for n, column in enumerate(block.columns) if NUMBER in column.formats or not block.rows]
    if chart.y is None:
        ys = [n for n in numeric if n >= block.index_levels and n not in xs]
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


def _marks(chart: Chart, colour: str) -> dict[str, Any]:
    fill = {"fill": {"color": colour}, "border": {"none": True}}
    if chart.kind == "line":
        return {"line": {"color": colour, "width": 2}}
    return (
        {"marker": {"type": "circle", "size": 6, **fill}} if chart.kind == "scatter" else {**fill, "gap": 60}
    )


def _slices(colours: list[str], count: int) -> dict[str, Any]:
    points = [{"fill": {"color": colour}, "border": {"color": "white"}} for colour in colours[:count]]
    return {"points": points, "data_labels": {"percentage": True, "position": "outside_end"}}


def _scale_format(column: Column) -> str | None:
    """A scale that spans tens needs no decimals."""
    numbers = [value for value, kind in column.cells if kind == NUMBER and isinstance(value, float)]
    code = next(iter(column.formats.values()), None)
    wide = numbers and max(numbers) - min(numbers) >= 20
    return re.sub(r"(?<=##0)\.0+", "", code) if code and wide else code


def _style_axes(drawn: Any, chart: Chart, block: Block, x: int, y: int, theme: HouseStyle) -> None:
    rule, muted = {"color": f"#{theme.rule}"}, {"color": f"#{theme.muted}"}
    across = {"num_font": muted, "line": rule, "label_position": "low", "reverse": chart.kind == "bar"}
    up = {"num_font": muted, "line": {"none": True}, "major_gridlines": {"visible": True, "line": rule}}
    for axis, column in ((across, x), (up, y)):
        axis["num_format"] = _scale_format(block.columns[column])
    if chart.kind == "scatter":
        across |= {"name": _literal(block.name(x)), "name_font": {**muted, "bold": False}}
    if chart.kind == "bar":  # it reads from the top down, like its table, with the scale at the foot
        across, up = up | {"label_position": "high"}, across
    drawn.set_x_axis(across)
    drawn.set_y_axis(up)
