"""The named cell styles that the product writes, from which a later run knows each cell's role."""

from __future__ import annotations

from typing import Literal

from ..xlsx.styles.model import Style

CellRole = Literal[
    "title", "caption", "note", "header", "data", "section", "subtotal", "total", "key figure", "input"
]

# The role comes first, since Excel's gallery shows only the start of a name.
STYLE_NAMES: dict[CellRole, str] = {
    "title": "Title (SheetDesigner)",
    "caption": "Caption (SheetDesigner)",
    "note": "Note (SheetDesigner)",
    "header": "Header (SheetDesigner)",
    "data": "Data (SheetDesigner)",
    "section": "Section (SheetDesigner)",
    "subtotal": "Subtotal (SheetDesigner)",
    "total": "Total (SheetDesigner)",
    "key figure": "Key Figure (SheetDesigner)",
    "input": "Input (SheetDesigner)",
}
_ROLES = {name: role for role, name in STYLE_NAMES.items()}


def role_of(style: Style) -> CellRole | None:
    """Returns the role that an earlier run gave a cell. A second style for one role ends in a number."""
    return _ROLES.get(style.name.rstrip("0123456789 ")) if style.name else None
