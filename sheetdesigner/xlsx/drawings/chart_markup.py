"""Finds the elements of a chart's XML. The reader and the writer count series and axes alike through it."""

from __future__ import annotations

from ..markup import Element, find, find_all, is_true, local_name, to_number

# The switches of data labels, in the schema's order, each with its name in `Labels.shows`.
LABEL_PARTS = {
    "showLegendKey": "key",
    "showVal": "value",
    "showCatName": "category",
    "showSerName": "series",
    "showPercent": "percent",
    "showBubbleSize": "size",
}
_AXES = ("{*}catAx", "{*}dateAx", "{*}valAx")


def value(node: Element | None, path: str, default: str = "") -> str:
    """Nearly every setting of a chart is an element with one attribute, `val`."""
    found = find(node, path)
    return default if found is None else found.get("val", default)


def number(node: Element | None, path: str, default: float = 0) -> float:
    found = to_number(value(node, path))
    return default if found is None else found


def flag(node: Element | None, path: str) -> bool | None:
    """Reads a true or false setting, or returns None if it is missing. One without a value is true."""
    return None if find(node, path) is None else is_true(value(node, path, "1"))


def groups(root: Element) -> list[Element]:
    """Returns the elements, such as <barChart>, that each hold the series of one kind."""
    area = find(root, "chart/plotArea")
    return [] if area is None else [node for node in area if local_name(node).endswith("Chart")]


def all_series(root: Element) -> list[tuple[Element, Element]]:
    """Lists each series' element, paired with that of its group, such as <barChart>."""
    return [(group, series) for group in groups(root) for series in find_all(group, "ser")]


def all_axes(root: Element) -> list[Element]:
    area = find(root, "chart/plotArea")
    return [] if area is None else list(area.iterchildren(*_AXES))
