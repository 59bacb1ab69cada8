"""What someone knows about a sheet's structure, so that it need not be guessed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..xlsx.address import Area
from .model import Component, Meaning, RowRole, SheetModel

BLOCK_ROLES = ("table", "form", "key_figures", "leave")
TEXT_ROLES = ("title", "caption", "text")
TOTAL_ROLES = ("total", "subtotal", "grand_total")
ROW_ROLES = ("header", "section", *TOTAL_ROLES, "data")
ROLES = (*BLOCK_ROLES, *TEXT_ROLES, *ROW_ROLES, "labels")
KINDS = ("amount", "count", "percent", "scaled percent", "number", "year", "code")

_PURPOSES = {"title": "title", "caption": "caption", "note": "text", "key figures": "key_figures"}
_ROW_ROLES = {"header": "header", "section": "section", "subtotal": "total", "total": "total", "note": "text"}


@dataclass(frozen=True)
class Corrections:
    """Areas of one sheet, by their roles. They bind the reader, which reads the rest around them.

    Where areas overlap, `leave` holds over `table`, and `table` over the others. Among the roles of rows,
    `header` is the strongest, then `total` and `section`. `data` is the weakest, and so can cover a table.
    """

    # Each of these areas is a block of its own. Within a table, a text is a note and a caption a section.
    table: Sequence[Area] = ()  # from its first header row to its last row
    form: Sequence[Area] = ()  # labels with their values
    key_figures: Sequence[Area] = ()  # a form that sums the sheet up
    title: Sequence[Area] = ()
    caption: Sequence[Area] = ()
    text: Sequence[Area] = ()
    leave: Sequence[Area] = ()  # It is not read, and so has no header, total or meaning.
    # These name rows of a table or a form.
    header: Sequence[Area] = ()
    total: Sequence[Area] = ()
    section: Sequence[Area] = ()
    data: Sequence[Area] = ()  # ordinary rows, which have none of the other roles
    labels: Sequence[Area] = ()  # the leading columns of a table, which name its rows

    # The reader tells subtotals from bottom lines, unless a row of `total` is in one of these too.
    subtotal: Sequence[Area] = ()
    grand_total: Sequence[Area] = ()
    kinds: Mapping[Area, Meaning] = field(default_factory=dict)  # what some figures stand for

    @classmethod
    def of_roles(cls, roles: Mapping[str, Sequence[Area]]) -> Corrections:
        totals = [area for role in TOTAL_ROLES for area in roles.get(role, ())]
        fields: dict[str, Any] = {**roles, "total": totals}
        return cls(**fields)

    def __add__(self, other: Corrections) -> Corrections:
        fields: dict[str, Any] = {role: [*getattr(self, role), *getattr(other, role)] for role in ROLES}
        return Corrections(**fields, kinds={**self.kinds, **other.kinds})

    def with_titles_apart(self) -> Corrections:
        """A title is never part of a table, so a table that is said to start with one starts under it."""
        tops = (
            [each.bottom + 1 for each in self.title if each.top == table.top and each.meets(table)]
            for table in self.table
        )
        tables = [
            table._replace(top=max(own, default=table.top))
            for table, own in zip(self.table, tops, strict=True)
        ]
        return replace(self, table=[table for table in tables if table.rows > 0])

    def within(self, used: Area) -> Corrections:
        """Returns the corrections cut down to the part of the sheet that is used."""
        cut: dict[str, Any] = {
            role: [area.within(used) for area in getattr(self, role) if area.meets(used)] for role in ROLES
        }
        return replace(self, **cut)

    @property
    def areas(self) -> list[Area]:
        """Lists the areas that were given a role."""
        return [area for name, areas in vars(self).items() if name != "kinds" for area in areas]

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def stated_in(self, structure: SheetModel) -> SheetModel:
        """Returns a reading with what takes no decoding: the levels of totals, and the kinds of figures."""
        if not (self.subtotal or self.grand_total or self.kinds):
            return structure
        return replace(
            structure, components=list(map(self._with_levels, structure.components)), stated=self.kinds
        )

    def _with_levels(self, block: Component) -> Component:
        if not block.table:
            return block

        def level(offset: int, role: RowRole) -> RowRole:
            is_in = block.row(offset).meets
            return (
                "total"
                if any(map(is_in, self.grand_total))
                else "subtotal"
                if any(map(is_in, self.subtotal))
                else role
            )

        rows = tuple(replace(each, role=level(each.offset, each.role)) for each in block.table.special_rows)
        return replace(block, table=replace(block.table, special_rows=rows))


def roles_of(structure: SheetModel) -> dict[str, list[Area]]:
    """Returns a reading in a recipe's words."""
    roles: dict[str, list[Area]] = defaultdict(list)
    for block in structure.blocks:
        if role := block_role(block):
            roles[role].append(block.area)
        for offset, role in row_roles(block).items():
            roles[role].append(block.row(offset))
    return {role: roles[role] for role in ROLES if role in roles}


def row_roles(block: Component) -> dict[int, str]:
    """Returns the role of each row that is no ordinary one, by its offset."""
    special = block.table.special_rows if block.table else ()
    return dict.fromkeys(range(block.header_rows), "header") | {
        each.offset: _ROW_ROLES[each.role] for each in special
    }


def block_role(block: Component) -> str | None:
    return _PURPOSES.get(block.purpose) or {"table": "table", "pairs": "form"}.get(block.form)
