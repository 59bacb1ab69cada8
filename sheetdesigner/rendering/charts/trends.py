"""Fits trendlines as Excel does: by least squares, on logarithms for the curved kinds."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...text.numbers import displayed, is_general
from ...xlsx.drawings.plot import Trendline

_NAMES = {"linear": "Linear", "poly": "Poly.", "exp": "Expon.", "log": "Log.", "power": "Power"}
_CURVE_POINTS = 100
_HIGHEST_ORDER = 6  # Excel's limit
_POWERS = "", "x", "x²", "x³", "x⁴", "x⁵", "x⁶"


class Trend(NamedTuple):
    x: Floats
    y: Floats
    label: str = ""  # its equation and its R², where the author asked for them


def trend_name(line: Trendline, series: str) -> str:
    return line.name or f"{_NAMES.get(line.kind, f'{line.period} per. Mov. Avg.')} ({series})"


def fit(line: Trendline, x: Floats, y: Floats) -> Trend | None:
    """Returns None for values that such a line cannot be fitted to, where Excel draws none either."""
    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    if line.kind == "movingAvg":
        if not 1 < line.period <= len(y):
            return None
        return Trend(x[line.period - 1 :], np.convolve(y, np.ones(line.period) / line.period, "valid"))
    logs_x, logs_y = line.kind in ("log", "power"), line.kind in ("exp", "power")
    if len(set(x.tolist())) < 2 or (logs_x and x.min() <= 0) or (logs_y and y.min() <= 0):
        return None
    order = min(max(line.order, 2), _HIGHEST_ORDER, len(x) - 1) if line.kind == "poly" else 1
    u, v = np.log(x) if logs_x else x, np.log(y) if logs_y else y
    if line.intercept is None or logs_x or (logs_y and line.intercept <= 0):
        curve = np.polynomial.Polynomial.fit(u, v, order)  # It scales the x values, as dates need.
    else:
        start, scale = np.log(line.intercept) if logs_y else line.intercept, np.abs(u).max()
        rest = np.polynomial.polynomial.polyfit(u / scale, v - start, range(1, order + 1))
        curve = np.polynomial.Polynomial([start, *rest[1:]], domain=[-scale, scale])
    drawn = np.linspace(x.min() - line.reach[0], x.max() + line.reach[1], _CURVE_POINTS)
    drawn = drawn[drawn > 0] if logs_x else drawn
    heights = curve(np.log(drawn) if logs_x else drawn)
    explained = 1 - ((v - curve(u)) ** 2).sum() / (((v - v.mean()) ** 2).sum() or 1)
    words = [_equation(line, np.pad(curve.convert().coef, (0, 1)).tolist())] * line.shows_equation
    words += [f"R² = {_number(float(explained), line)}"] * line.shows_fit
    return Trend(drawn, np.exp(heights) if logs_y else heights, "\n".join(words))


def _equation(line: Trendline, coefficients: list[float]) -> str:
    """The coefficients are those of the fit on logarithms, from the constant up."""
    constant, slope = coefficients[:2]
    if line.kind in ("exp", "power"):
        factor, exponent = _number(float(np.exp(constant)), line), _number(slope, line)
        return f"y = {factor}e^({exponent}x)" if line.kind == "exp" else f"y = {factor}x^{exponent}"
    powers = ("", "ln(x)") if line.kind == "log" else _POWERS
    terms = [_number(each, line) + power for each, power in zip(coefficients, powers, strict=False) if each]
    return "y = " + (" + ".join(reversed(terms)).replace("+ -", "- ") or "0")


def _number(value: float, line: Trendline) -> str:
    if not is_general(line.number_format):
        return displayed(value, line.number_format).strip()
    return f"{round(value, 4):.5g}".upper() if abs(value) >= 1e-4 else f"{value:.0E}" if value else "0"
