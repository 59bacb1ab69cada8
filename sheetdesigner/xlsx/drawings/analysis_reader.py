"""Reads what Excel calls a series' analysis: its trendlines and its error bars."""

from __future__ import annotations

from ..markup import Element, find, to_number
from ..units import EMU_PER_POINT
from .chart_data import read_data
from .chart_markup import flag, number, value
from .paint import Paint, Scheme
from .plot import ErrorBars, Stroke, Trendline


def read_trendline(node: Element, scheme: Scheme) -> Trendline:
    label = find(node, "trendlineLbl/numFmt")
    return Trendline(
        kind=value(node, "trendlineType", "linear"),
        stroke=_stroke(node, scheme),
        name=node.findtext("{*}name") or "",
        order=int(number(node, "order", 2)),
        period=int(number(node, "period", 2)),
        reach=(number(node, "backward"), number(node, "forward")),
        intercept=to_number(value(node, "intercept")),
        shows_equation=bool(flag(node, "dispEq")),
        shows_fit=bool(flag(node, "dispRSqr")),
        number_format="General" if label is None else label.get("formatCode", "General"),
    )


def read_error_bars(node: Element, scheme: Scheme) -> ErrorBars:
    sides = value(node, "errBarType", "both")
    return ErrorBars(
        direction=value(node, "errDir", "y"),
        kind=value(node, "errValType", "fixedVal"),
        amount=number(node, "val", 1),
        sides=(sides != "plus", sides != "minus"),
        minus=read_data(find(node, "minus")),
        plus=read_data(find(node, "plus")),
        stroke=_stroke(node, scheme),
        has_caps=not flag(node, "noEndCap"),
    )


def _stroke(node: Element, scheme: Scheme) -> Stroke:
    line = find(node, "spPr/ln")
    width = None if line is None else to_number(line.get("w"))
    colour = (scheme.paint(line) or Paint("000000")).colour
    return Stroke(
        colour, width / EMU_PER_POINT if width else 0.75, value(line, "prstDash", "solid") != "solid"
    )
