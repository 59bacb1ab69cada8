"""What someone knows about a sheet's structure, so that it need not be guessed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field, replace

from ..core.records import record
from ..xlsx.address import Area
from .model import Component, Meaning, RowRole, SheetModel


@record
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

    @property
    def areas(self) -> list[Area]:
        """Those that have a role."""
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
