"""What a sheet is made of."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..core.arrays import groups, linked
from ..xlsx.address import Area

ComponentType = Literal["title", "main-table", "meta-data", "summary-data", "chart"]
Form = Literal["table", "pairs", "text", "blank", "drawing"]  # pairs: labels with a value beside each

LONGEST_DESCRIPTION = 90

TYPE_LETTERS: dict[ComponentType, str] = {
    "title": "T",
    "main-table": "M",
    "meta-data": "D",
    "summary-data": "S",
    "chart": "C",
}


@dataclass(frozen=True)
class Component:
    id: str
    type: ComponentType
    form: Form
    area: Area  # for a drawing, the cells under it
    description: str
    header_rows: int = 0
    labelled: bool = True  # it holds words, and not only figures
    drawing: int | None = None  # its place among the sheet's drawings

    @property
    def header(self) -> Area:
        return self.area._replace(bottom=self.area.top + self.header_rows - 1)


@dataclass(frozen=True)
class Structure:
    topic: str
    components: list[Component]  # blocks of cells in reading order, then drawings
    relations: list[tuple[int, int]] = field(default_factory=list)  # (what is read, what reads it)
    title: int | None = None  # the component that heads the whole sheet

    @property
    def blocks(self) -> list[Component]:
        return [component for component in self.components if component.drawing is None]

    def type_groups(self) -> list[list[int]]:
        by_type: dict[str, list[int]] = {}
        for number, component in enumerate(self.components):
            by_type.setdefault(component.type, []).append(number)
        return list(by_type.values())

    def related_groups(self) -> list[list[int]]:
        first, second = np.array(self.relations, np.int64).reshape(-1, 2).T
        families = groups(linked(len(self.components), first, second))
        return [members.tolist() for _, members in families if len(members) > 1]
