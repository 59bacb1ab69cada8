"""Cell formats, as far as fitting and theming need them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

BLACK, WHITE = "000000", "FFFFFF"
SIDES = ("left", "right", "top", "bottom")
Borders = tuple[str | None, ...]  # the colour on each of SIDES
NO_BORDERS: Borders = (None,) * len(SIDES)


@dataclass(frozen=True)
class Look:
    """A change to a cell's format. What is None stays as it is; colours are RRGGBB."""

    bold: bool | None = None
    size: float | None = None
    colour: str | None = None
    fill: str | None = None
    rule_above: str | None = None  # a rule replaces all four borders
    rule_below: str | None = None
    horizontal: str | None = None
    vertical: str | None = None
    indent: int | None = None
    wrap: bool | None = None

    @property
    def ruled(self) -> bool:
        return bool(self.rule_above or self.rule_below)

    def changes(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}


class Font(NamedTuple):
    name: str = "Calibri"
    size: float = 11
    bold: bool = False
    italic: bool = False
    colour: str = BLACK
    traits: frozenset[tuple[str, str]] = frozenset()  # all else that it states, such as an underline


@dataclass(frozen=True)
class Style:
    number_format: str = "General"
    font: Font = Font()  # noqa: RUF009 - a tuple
    fill: str | None = None
    borders: Borders = NO_BORDERS
    horizontal: str = "general"
    vertical: str = "bottom"
    indent: int = 0
    wrap: bool = False
    shrink: bool = False
    rotated: bool = False
    unstyled: bool = True  # the Normal font, fill and border, or an exporter's bold header

    @property
    def is_coloured(self) -> bool:
        return self.fill not in (None, WHITE)

    @property
    def visible(self) -> bool:
        """Whether an empty cell shows it."""
        return self.is_coloured or any(self.borders)

    @property
    def is_reversed(self) -> bool:
        """Nearly white text on a coloured fill."""
        return self.is_coloured and min(bytes.fromhex(self.font.colour)) >= 0xD0

    def with_look(self, look: Look) -> Style:
        changes = look.changes()
        font = {name: changes.pop(name) for name in ("bold", "size", "colour") if name in changes}
        if rules := [changes.pop(name) for name in ("rule_above", "rule_below") if name in changes]:
            changes["borders"] = None, None, look.rule_above, look.rule_below
        if font or rules or look.fill:
            changes["unstyled"] = False
        return replace(self, font=self.font._replace(**font), **changes)  # type: ignore[arg-type]
