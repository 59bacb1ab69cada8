"""XML helpers. Names are matched without their namespace, so strict and prefixed files need no more."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element
# With these settings, a parser opens no other file and no address.
SAFE: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}


def parse(data: bytes) -> Element:
    root: Element = etree.fromstring(data, etree.XMLParser(**SAFE))
    refuse_doctype(root)
    return root


def refuse_doctype(node: Element) -> None:
    if node.getroottree().docinfo.doctype:
        raise ValueError("it declares XML entities, which no workbook does")


def serialise(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)


def around_content(node: Element) -> tuple[bytes, bytes]:
    """Returns the bytes of a part before and after the content of one of its elements, which is empty."""
    node.append(marker := etree.ProcessingInstruction("content", "here"))
    head, _, tail = serialise(node).partition(b"<?content here?>")
    node.remove(marker)
    return head, tail


def local_name(node: Element) -> str:
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def find(node: Element | None, path: str) -> Element | None:
    """Follows a path such as "chart/title" through the first child of each name, in any namespace."""
    for tag in _tags(path):
        if node is None:
            break
        node = next(node.iterchildren(tag), None)
    return node


def find_all(node: Element | None, path: str) -> list[Element]:
    found = [] if node is None else [node]
    for tag in _tags(path):
        found = [each for parent in found for each in parent.iterchildren(tag)]
    return found


@cache
def _tags(path: str) -> list[str]:
    """Stepping through children is several times as fast as lxml's own paths."""
    return ["{*}" + name for name in path.split("/")]


def to_number(text: str | None) -> float | None:
    try:
        found = float((text or "").removesuffix("%"))
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def is_true(value: str | None) -> bool:
    return value in ("1", "true")


def link_id(node: Element) -> str:
    """Returns the value of `r:id`."""
    return next((value for key, value in node.items() if key.endswith("}id")), "")


def rule_ranges(rule: Element) -> list[str]:
    """Returns the ranges of a conditional format or validation. One in an extension has them in a child."""
    return (rule.get("sqref") or rule.findtext("{*}sqref") or "").split()


def wrapped(fragments: Iterable[bytes], namespaces: Mapping[str | None, str]) -> bytes:
    """Makes a document of fragments that were cut out of a part with these namespaces."""
    opening = etree.tostring(etree.Element("fragments", nsmap=dict(namespaces)))[:-2]
    return b"".join([opening, b">", *fragments, b"</fragments>"])


def add(parent: Element, name: str, /, **attributes: str) -> Element:
    """Appends a child in the parent's namespace."""
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)


def child(parent: Element, name: str, order: Sequence[str]) -> Element:
    """Returns the child of that name. If it is missing, it is added where the schema's `order` wants it."""
    found = parent.find("{*}" + name)
    if found is None:
        earlier = order[: order.index(name)]
        place = max((n + 1 for n, node in enumerate(parent) if local_name(node) in earlier), default=0)
        parent.insert(place, found := add(parent, name))
    return found


def remove(node: Element) -> None:
    if (parent := node.getparent()) is not None:
        parent.remove(node)
