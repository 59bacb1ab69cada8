"""A workbook's tabs, read without opening any sheet."""

from __future__ import annotations

from typing import NamedTuple

from ..markup import link_id
from .archive import Link, Package

_NO_LINK = Link("", "", "")


class Tab(NamedTuple):
    name: str
    kind: str  # Such as "worksheet" or "chartsheet".
    part: str  # It is empty if the package lacks the part.
    hidden: bool


def main_part(package: Package) -> str:
    """Returns the part that lists the sheets. It is empty if the package has none."""
    return next(iter(package.linked("", "officeDocument")), "")


def written_by(package: Package) -> tuple[str, str]:
    """Returns the program that the file says it was written by, and its version. Either may be empty."""
    about = next(map(package.xml, package.linked("", "extended-properties")), None)
    if about is None:
        return "", ""
    return about.findtext("{*}Application") or "", about.findtext("{*}AppVersion") or ""


def read_tabs(package: Package) -> list[Tab]:
    """Lists every tab, in order. A binary workbook gives none, and is refused when it is read."""
    part = main_part(package)
    if not part or part.endswith(".bin"):
        return []
    links, tabs = {link.id: link for link in package.links(part)}, []
    for node in package.xml(part).iterfind("{*}sheets/{*}sheet"):
        link, hidden = links.get(link_id(node), _NO_LINK), node.get("state", "visible") != "visible"
        tabs.append(Tab(node.get("name", ""), link.kind, link.part, hidden))
    return tabs


def worksheet_tabs(data: bytes) -> list[Tab]:
    return [tab for tab in read_tabs(Package(data)) if tab.kind == "worksheet" and tab.part]
