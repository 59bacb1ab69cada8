"""What someone knows about a sheet's structure, so that it need not be guessed."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.records import record
from ..xlsx.address import Area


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

    @property
    def areas(self) -> list[Area]:
        return [area for areas in vars(self).values() for area in areas]

    def __bool__(self) -> bool:
        return any(vars(self).values())
