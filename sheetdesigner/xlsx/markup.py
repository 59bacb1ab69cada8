"""XML helpers. Names are matched without their namespace, so strict and prefixed files need no more."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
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


def local_name(node: Element) -> str:
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def is_true(value: str | None) -> bool:
    return value in ("1", "true")


def link_id(node: Element) -> str:
    """The value of `r:id`."""
    return next((value for key, value in node.items() if key.endswith("}id")), "")


def rule_ranges(rule: Element) -> list[str]:
    """The ranges of a conditional format or validation. One in an extension has them in a child."""
    return (rule.get("sqref") or rule.findtext("{*}sqref") or "").split()


def wrapped(fragments: Iterable[bytes], namespaces: Mapping[str | None, str]) -> bytes:
    """Makes a document of fragments that were cut out of a part with these namespaces."""
    opening = etree.tostring(etree.Element("fragments", nsmap=dict(namespaces)))[:-2]
    return b"".join([opening, b">", *fragments, b"</fragments>"])


def add(parent: Element, name: str, **attributes: str) -> Element:
    """Append a child in the parent's namespace."""
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)


def child(parent: Element, name: str, order: Sequence[str]) -> Element:
    """The child of that name. If it is missing, it is added where the schema's `order` wants it."""
    found = parent.find("{*}" + name)
    if found is None:
        earlier = order[: order.index(name)]
        place = max((n + 1 for n, node in enumerate(parent) if local_name(node) in earlier), default=0)
        parent.insert(place, found := add(parent, name))
    return found


def remove(node: Element) -> None:
    if (parent := node.getparent()) is not None:
        parent.remove(node)
