"""How a run arranged a sheet's cells, as plain data that a later run can be asked to keep."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

Nest: TypeAlias = "tuple[int | Nest, ...]"


class Arrangement(NamedTuple):
    """It names no cell, so it still holds when a table has grown."""

    # Components from the top down. A tuple among them stands side by side, one within that is stacked again,
    # and so on. Those that move as one go by any of their number. With none at all, the cells stay.
    rows: Nest = ()
    column: int = 1  # where the layout starts
    indent: int = 0  # the columns between the title's edge and the rest
    is_grid: bool = False  # the rows are divided at the same columns
