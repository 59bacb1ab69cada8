"""Reads the values that a chart stores, and the reference that they come from."""

from __future__ import annotations

from ..markup import Element, find, find_all, local_name, to_number
from .plot import Data

MOST_POINTS = 2**15  # of one series; further ones are not read


def read_data(*holders: Element | None) -> Data:
    """Reads whichever of the elements is there: a reference with its cache, or typed values."""
    holder = next((each for each in holders if each is not None), None)
    if holder is None:
        return Data()
    if (typed := find(holder, "v")) is not None:
        return Data(values=(typed.text,))
    source = next(holder.iter("{*}lvl", "{*}numCache", "{*}strCache", "{*}numLit", "{*}strLit"), None)
    count = next((to_number(each.get("val")) for each in holder.iter("{*}ptCount")), None)
    points = find_all(source, "pt")
    values: list[float | str | None] = [None] * int(min(count or len(points), MOST_POINTS))
    numeric = source is not None and local_name(source).startswith("num")
    for point in points[:MOST_POINTS]:
        place, text = point.get("idx", ""), point[0].text if len(point) else None
        if place.isdecimal() and int(place) < len(values):
            values[int(place)] = found if numeric and (found := to_number(text)) is not None else text
    code = (source is not None and source.findtext("{*}formatCode")) or "General"
    return Data(holder.findtext("*/{*}f") or "", tuple(values), code)
