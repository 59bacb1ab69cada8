"""Where a cell's format came from, if not from its author: an earlier run, or a program that exports.

A run writes its looks as named cell styles, from which a later one knows each cell's role.
"""

from __future__ import annotations

from typing import Any, Literal

from ..xlsx.styles.model import NO_EDGE, NO_FILL, SIDES, CellStyle, Font, Look, Style

CellRole = Literal[
    "title",
    "caption",
    "note",
    "header",
    "data",
    "section",
    "subtotal",
    "total",
    "key figure",
    "key label",
    "input",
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
    "key label": "Key Label (SheetDesigner)",
    "input": "Input (SheetDesigner)",
}
PLAIN = CellStyle("Plain (SheetDesigner)", Look())  # for the values that a run read, and gave no look
_ROLES = {name: role for role, name in STYLE_NAMES.items()}


def role_of(style: Style) -> CellRole | None:
    """Returns the role that an earlier run gave a cell. A second style for one role ends in a number."""
    return _ROLES.get(style.name.rstrip("0123456789 ")) if style.name else None


def house_look(style: Style) -> Look:
    """Returns the look of the cell's named style, if an earlier run gave it that."""
    return style.cell_style.look if style.cell_style and role_of(style) else Look()


def taking_off(look: Look, style: Style, normal: Font) -> Look:
    """Returns the change that takes off whatever the cell has of this look, and leaves the author's marks."""
    plain: dict[str, Any] = {
        "size": normal.size,
        "bold": normal.bold,
        "colour": normal.colour,
        "fill": NO_FILL,
    }
    plain |= dict.fromkeys(SIDES, NO_EDGE)
    own = style.look_over(normal).changes()
    return Look(**{name: plain[name] for name, _ in look.changes().items() & own.items() if name in plain})


def is_exported(style: Style) -> bool:
    """Says whether it is what pandas gives a header or an index: bold and boxed, centred at the top."""
    is_boxed = all(edge and edge.line == "thin" for edge in style.borders)
    is_plain = not (style.fill or style.font.italic or style.font.has("u")) and style.font.colour == "000000"
    return (
        style.font.bold and is_boxed and is_plain and (style.horizontal, style.vertical) == ("center", "top")
    )
