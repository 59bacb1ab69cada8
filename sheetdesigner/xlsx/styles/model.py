"""Cell formats, and changes to them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

BLACK, WHITE = "000000", "FFFFFF"
SIDES = ("left", "right", "top", "bottom")
GENERAL = "General"
_FONT_FIELDS = {"font": "name", "size": "size", "bold": "bold", "italic": "italic", "colour": "colour"}


class Edge(NamedTuple):
    """The border on one side of a cell."""

    colour: str
    line: str = "thin"  # Excel's name for it, such as "hair", "medium" or "double"

    @property
    def pixels(self) -> int:
        return (
            3 if self.line in ("thick", "double") else 2 if self.line.startswith(("medium", "slant")) else 1
        )


def shared_edge(earlier: Edge | None, later: Edge | None) -> Edge | None:
    """Returns which of two cells' borders shows between them: the heavier one, or else the later."""
    return max(filter(None, (later, earlier)), key=lambda edge: edge.pixels, default=None)


Borders = tuple[Edge | None, ...]  # one for each of SIDES
NO_BORDERS: Borders = (None,) * len(SIDES)
NO_EDGE, NO_FILL = Edge(BLACK, "none"), "none"  # in a look, these take a border or a fill away


@dataclass(frozen=True)
class Look:
    """A change to a cell's format. What is None stays as it is; colours are RRGGBB."""

    font: str | None = None
    size: float | None = None
    bold: bool | None = None
    italic: bool | None = None
    colour: str | None = None
    fill: str | None = None
    left: Edge | None = None
    right: Edge | None = None
    top: Edge | None = None
    bottom: Edge | None = None
    horizontal: str | None = None
    vertical: str | None = None
    indent: int | None = None
    wrap: bool | None = None
    number_format: str | None = None
    cell_style: CellStyle | None = None  # the named style that the cell is put under

    @property
    def edges(self) -> Borders:
        return self.left, self.right, self.top, self.bottom

    @property
    def paints(self) -> bool:
        """Says whether it would show on an empty cell."""
        return self.fill not in (None, NO_FILL) or any(edge not in (None, NO_EDGE) for edge in self.edges)

    def changes(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class CellStyle:
    """A named style of Excel's gallery. Its look is how its font, fill and borders differ from Normal."""

    name: str
    look: Look


class Font(NamedTuple):
    """A cell's font. The size is in points."""

    name: str = "Calibri"
    size: float = 11
    bold: bool = False
    italic: bool = False
    colour: str = BLACK
    traits: frozenset[tuple[str, str]] = frozenset()  # all else that it states, such as an underline
    nameless: bool = False  # the file states no name, so each program picks its own

    def has(self, trait: str) -> bool:
        """Returns whether it states a trait, by its element's name: `u`, `strike` or `vertAlign`."""
        return any(name == trait for name, _ in self.traits)


class Pattern(NamedTuple):
    """A hatched or dotted fill."""

    name: str  # Excel's name for it, such as "lightUp" or "gray125"
    colour: str
    ground: str


@dataclass(frozen=True)
class Style:
    """A cell's whole format. Colours are RRGGBB."""

    number_format: str = GENERAL
    font: Font = field(default=Font())
    fill: str | None = None
    borders: Borders = NO_BORDERS
    horizontal: str = "general"
    vertical: str = "bottom"
    indent: int = 0
    wrap: bool = False
    shrink: bool = False
    rotation: int = 0  # 1 to 90 degrees up, 91 to 180 for 1 to 90 down, or 255 for stacked letters
    pattern: Pattern | None = None  # `fill` is then the blend of its colours that the eye sees
    cell_style: CellStyle | None = None  # None for Normal and its copies

    @property
    def name(self) -> str | None:
        """Holds the name of its cell style."""
        return self.cell_style.name if self.cell_style else None

    @property
    def is_coloured(self) -> bool:
        return self.fill not in (None, WHITE)

    @property
    def visible(self) -> bool:
        """Says whether an empty cell shows it."""
        return self.is_coloured or any(self.borders)

    @property
    def is_reversed(self) -> bool:
        """Says whether it is nearly white text on a coloured fill."""
        return self.is_coloured and min(bytes.fromhex(self.font.colour)) >= 0xD0

    def look_over(self, normal: Font) -> Look:
        """Returns its fill and borders, and how its font differs from this one."""
        differing: dict[str, Any] = {
            name: getattr(self.font, field)
            for name, field in _FONT_FIELDS.items()
            if getattr(self.font, field) != getattr(normal, field)
        }
        differing.update(zip(SIDES, self.borders, strict=True))
        return Look(**differing, fill=self.fill)

    @lru_cache(maxsize=4096)  # noqa: B019 - every sheet asks for the same few, and a style is small
    def with_look(self, look: Look) -> Style:
        changes = {name: value for name, value in look.changes().items() if name not in SIDES}
        font: dict[str, Any] = {name: changes.pop(name) for name in Font._fields if name in changes}
        if "font" in changes:
            font |= {"name": changes.pop("font"), "nameless": False}
        if look.fill:
            changes |= {"fill": None if look.fill == NO_FILL else look.fill, "pattern": None}
        edges = zip(self.borders, look.edges, strict=True)
        borders = tuple(None if new == NO_EDGE else new or old for old, new in edges)
        return replace(self, font=self.font._replace(**font), borders=borders, **changes)
