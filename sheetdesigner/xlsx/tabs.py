"""A workbook's tabs, read without opening any sheet."""

from __future__ import annotations

from .markup import link_id
from .package.archive import Package


def visible_worksheets(data: bytes) -> list[str]:
    package = Package(data)
    return [
        node.get("name", "")
        for part in package.linked("", "officeDocument")
        if not part.endswith(".bin")  # designing it gives the message that says what to do
        for worksheets in [{link.id for link in package.links(part) if link.kind == "worksheet"}]
        for node in package.xml(part).iterfind("{*}sheets/{*}sheet")
        if link_id(node) in worksheets and node.get("state", "visible") == "visible"
    ]
