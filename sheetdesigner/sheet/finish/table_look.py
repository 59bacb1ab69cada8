"""The look of one table: its header, its rules, its ladder of totals, and its padding."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...core.arrays import Ints, distinct
from ...core.colours import mix
from ...core.house_style import HouseStyle
from ...xlsx.address import Area
from ...xlsx.styles.model import NO_EDGE, NO_FILL, SIDES, WHITE, Edge, Look
from ..changes import Wording
from ..model import Component, RowRole, Table
from ..understand.content import Content
from ..understand.headers import EVIDENT
from ..understand.marks import is_exported
from .alignment import Side, column_sides
from .canvas import Canvas, Wish
from .precedence import takes_any_colours

HEADER = Wording("header", "styled 1 header", "styled {count} headers", "the header is plain or out of line")
ROWS = Wording(
    "rows",
    "tidied the rows of 1 table",
    "tidied the rows of {count} tables",
    "the rows lack rules, padding or one font",
)
TOTAL = Wording("total", "marked 1 total", "marked {count} totals", "a total does not stand out")
SECTION = Wording(
    "section", "marked 1 section", "marked {count} sections", "a section's heading does not stand out"
)
KEY_FIGURES = Wording(
    "key-figures",
    "set off the key figures",
    "set off {count} groups of key figures",
    "key figures do not stand out",
)
_WORDINGS: dict[RowRole, Wording] = {
    "header": HEADER,
    "section": SECTION,
    "subtotal": TOTAL,
    "total": TOTAL,
    "note": ROWS,
}

MOST_RULED_CELLS = 60_000  # a larger table keeps the gridlines instead
_SPARSEST_RULED = 0.3  # share of a headless block's cells that are filled
_INPUT_FILL = "FFF9E6"
_KEY_FIGURE_GROWTH = 1.27  # 11 points become 14
_CLEAR_OF_A_BUTTON = 2  # steps of indent: a filter's button lies over the right end of its cell
_BORDERS = frozenset(SIDES)
_UNRULED = Look(left=NO_EDGE, right=NO_EDGE, top=NO_EDGE, bottom=NO_EDGE)
_DECORATION = _BORDERS | {"fill", "colour"}


@dataclass(frozen=True)
class Brush:
    """What all the blocks of a sheet are painted with."""

    content: Content
    canvas: Canvas
    conditions: Ints  # for each of the canvas's cells
    style: HouseStyle
    restyle: bool
    buttons: Sequence[Area]  # the cells that have filter buttons

    def replacing(self, names: frozenset[str]) -> frozenset[str]:
        return names if self.restyle else frozenset()


def takes_rules(content: Content, block: Component, restyle: bool) -> bool:
    """An author who ruled the table, or who hid the gridlines and drew a ladder, has chosen its lines."""
    assert block.table
    marks, body, sheet = block.table.marks, block.body, content.sheet
    if (
        block.purpose == "figures"
        or body.rows < (1 if block.header_rows else 2)
        or body.size > MOST_RULED_CELLS
    ):
        return False
    if not block.header_rows and (
        body.columns == 1 or sheet.cells.count_filled(body) < body.size * _SPARSEST_RULED
    ):
        return False
    return restyle or not (marks.ruled or marks.body_fills or (marks.ladder and not sheet.shows_gridlines))


class TableLook:
    def __init__(self, brush: Brush, block: Component) -> None:
        assert block.table
        self.brush, self.block, self.canvas, self.style = brush, block, brush.canvas, brush.style
        self.table: Table = block.table
        self.sides = column_sides(brush.content, block)
        self.special = [(self._row(each.offset), each.role) for each in self.table.special_rows]

    def finish(self) -> Iterator[tuple[Wording, Area]]:
        """Gives the whole look, and yields what may have been done where."""
        block = self.block
        if block.purpose == "key figures":
            self._key_figures()
            yield KEY_FIGURES, block.area
            return
        if block.body.rows > 0:
            self._fonts()
            self._pad(block.body)
            self._rules()
            self._inputs()
            yield ROWS, block.body
        if block.header_rows:
            self._header(block.header)
            yield HEADER, block.header
        for row, role in self.special if self.brush.restyle or not self.table.marks.ladder else ():
            self._rung(row, role)
            yield _WORDINGS[role], row

    def finish_declared(self) -> Iterator[tuple[Wording, Area]]:
        """An Excel table or a pivot table has a style of its own, which sets no alignment."""
        if self.block.body.rows > 0:
            self._pad(self.block.body)
            yield ROWS, self.block.body
        if self.block.header_rows:
            self.canvas.paint(self.block.header, Wish(Look(bold=True)))
            self._align_header(self.block.header)
            yield HEADER, self.block.header

    def mend(self) -> Iterator[tuple[Wording, Area]]:
        """Keeps the look that the author gave it, and mends only its rough spots."""
        block = self.block
        if not block.header_rows or block.body.rows < 1 or block.form != "table":
            return
        cells = self.canvas.cells
        headings = cells.within(block.header)
        styles = [self.brush.content.styles[each] for each in cells.style[headings[cells.filled[headings]]]]
        if block.confidence >= EVIDENT and not any(
            s.font.bold or s.is_coloured or s.font.has("u") for s in styles
        ):
            self.canvas.paint(block.header, Wish(Look(bold=True)))
        lowest = block.header._replace(top=block.header.bottom)
        wishes = [
            Wish(Look(horizontal=side.shown)) if side.shown != "left" else Wish() for side in self.sides
        ]
        self.canvas.paint_columns(lowest, wishes)
        yield HEADER, block.header
        for offset in self._touching_columns():
            column = block.area._replace(
                top=lowest.top, left=block.area.left + offset, right=block.area.left + offset
            )
            self.canvas.paint(column, Wish(Look(horizontal="left", indent=1)))
        yield ROWS, block.body
        totals = [
            self._row(each.offset)
            for each in self.table.special_rows
            if "total" in each.role and each.confidence >= EVIDENT
        ]
        values = [value for area in totals for row in self.brush.content.head(area) for value in row.values]
        if not (self.table.marks.ladder or any(value.style.font.bold for value in values)):
            for row in totals:
                self.canvas.paint(row, Wish(Look(bold=True)))
                yield TOTAL, row

    def _touching_columns(self) -> Iterator[int]:
        """The columns of text that start right where a column of figures ends, with nothing between."""
        sample = self.brush.content.head(self.block.body)
        for offset, (figures, text) in enumerate(pairwise(self.sides), 1):
            if (
                figures.shown == "right"
                and text.shown == "left"
                and not (figures.has_indents or text.has_indents)
            ):
                column = self.block.area.left + offset
                styles = [(each.column, each.style) for row in sample for each in row.values]
                parted = [style.borders[0] for at, style in styles if at == column]
                parted += [style.borders[1] for at, style in styles if at == column - 1]
                if parted and sum(map(bool, parted)) * 4 < len(parted):
                    yield offset

    def _row(self, offset: int) -> Area:
        area = self.block.area
        return area._replace(top=area.top + offset, bottom=area.top + offset)

    def _fonts(self) -> None:
        """Pasting leaves stray faces and sizes, which take those of the rest."""
        content, marks = self.brush.content, self.table.marks
        normal = content.styles[0].font
        if self.brush.restyle:
            look = Look(font=self.style.font or normal.name, size=normal.size)
            self.canvas.paint(self.block.area, Wish(look, frozenset({"font", "size"})))
        elif marks.font:
            name = self.style.font if self.style.font and marks.font[0] == normal.name else marks.font[0]
            which = self.canvas.cells.within(self.block.body)
            strays = [
                number
                for number in distinct(self.canvas.cells.style[which]).tolist()
                if _is_stray(content.styles[number].font[:3], marks.font)
            ]
            if strays:
                which = which[np.isin(self.canvas.cells.style[which], strays)]
                self.canvas.paint(
                    which, Wish(Look(font=name, size=marks.font[1]), frozenset({"font", "size"}))
                )

    def _pad(self, body: Area) -> None:
        is_ruled = takes_rules(self.brush.content, self.block, self.brush.restyle)
        looks = [_padded(side, "center" if is_ruled else None) for side in self.sides]
        self.canvas.paint_columns(
            body,
            [Wish(look) for look in _keeping_right_indents(looks, self.brush.content.styles[0].font.colour)],
        )
        if self.table.label_columns <= 1 and not self.sides[0].has_indents and self.sides[0].wanted == "left":
            self._indent_items()
        labels = body._replace(right=body.left + self.table.label_columns - 1)
        for merge in self.brush.content.merges(labels) if self.table.label_columns else ():
            if merge.rows > 1:  # a group's label reads from its first row
                self.canvas.paint(merge, Wish(Look(vertical="top")))

    def _indent_items(self) -> None:
        """The items between a section's heading and the total that closes it stand one step in."""
        area = self.block.area
        closings = [(row.top, role) for row, role in self.special if role != "note"] + [
            (area.bottom + 1, "total")
        ]
        for (start, role), (end, _) in pairwise(closings):
            if role == "section" and end > start + 1:
                filled = self.brush.content.head(Area(start + 1, area.left, end - 1, area.right), end - start)
                run = [row.number for step, row in enumerate(filled) if row.number == filled[0].number + step]
                if run:
                    self.canvas.paint(Area(run[0], area.left, run[-1], area.left), Wish(Look(indent=2)))

    def _rules(self) -> None:
        brush, body, cells = self.brush, self.block.body, self.canvas.cells
        if brush.restyle:
            self._clear_decoration()
        if not takes_rules(brush.content, self.block, brush.restyle):
            return
        which = cells.within(body)
        rows = cells.row[which]
        ruled = np.zeros(body.bottom + 2, bool)
        ruled[rows[cells.filled[which]]] = True
        if not brush.restyle:  # two cells share the line between them, so the author's would be covered
            has_top = np.array([bool(style.borders[2]) for style in brush.content.styles])
            ruled[rows[has_top[cells.style[which]] & ~_exported(brush, which)] - 1] = False
        self.canvas.paint(
            which[ruled[rows]], Wish(Look(bottom=Edge(self.style.rule)), brush.replacing(_BORDERS))
        )

    def _clear_decoration(self) -> None:
        cells, marks, styles = self.canvas.cells, self.table.marks, self.brush.content.styles
        if marks.ruled and takes_rules(self.brush.content, self.block, restyle=True):
            self.canvas.paint(self.block.body, Wish(_UNRULED, _BORDERS))
        which = cells.within(self.block.body)
        banded = np.array([style.fill in marks.body_fills for style in styles])[cells.style[which]]
        self.canvas.paint(which[banded], Wish(Look(fill=NO_FILL), frozenset({"fill"})))

    def _inputs(self) -> None:
        """The cells that are there to be changed are tinted, and the labels of facts are muted."""
        cells, body = self.canvas.cells, self.block.body
        which = cells.within(body)
        if self.block.purpose == "inputs":
            typed = (cells.kind[which] == 1) & ~cells.has_formula[which]
            is_value = cells.column[which] >= body.left + self.table.label_columns
            self.canvas.paint(which[typed & is_value], Wish(Look(fill=_INPUT_FILL)))

    def _header(self, header: Area) -> None:
        brush, style, cells = self.brush, self.style, self.canvas.cells
        which = cells.within(header)
        which = which[~self._stands_out(which)]
        styles = brush.content.styles
        cases = set(zip(cells.style[which].tolist(), brush.conditions[which].tolist(), strict=True))
        reversible = all(
            takes_any_colours(styles[number], condition, styles[0]) or (brush.restyle and not condition)
            for number, condition in cases
        )
        outweighs_body = header.rows > max(self.block.body.rows, 1)
        is_strong = reversible and not outweighs_body
        fill, text = (style.header_fill, style.header_text) if is_strong else (style.tint, style.accent)
        replaces = brush.replacing(_DECORATION)
        if takes_colours := brush.restyle or not self.table.marks.header_fill:
            plain = _UNRULED if brush.restyle else Look()
            self.canvas.paint(which, Wish(replace(plain, fill=fill, colour=text), replaces))
            self.canvas.paint(
                header._replace(top=header.bottom), Wish(Look(bottom=Edge(style.accent)), replaces & _BORDERS)
            )
        self.canvas.paint(
            header, Wish(Look(bold=True, vertical="center"), _vertical_of_exported(brush, which))
        )
        self._align_header(header)
        for row in brush.content.head(header) if takes_colours else ():
            for before, value in pairwise(row.values):  # for the reason that `_keeping_right_indents` gives
                if before.number is not None and value.text:
                    self.canvas.paint(
                        Area.cell(row.number, value.column), Wish(Look(colour=mix(text, fill, 0.005)))
                    )
        for merge in brush.content.merges(header):
            if merge.columns > 1:
                rule = Edge(mix(fill, text, 0.4)) if merge.bottom < header.bottom else None
                self.canvas.paint(merge, Wish(Look(horizontal="center", bottom=rule, left=rule, right=rule)))

    def _stands_out(self, which: Ints) -> np.ndarray:
        """Which of a header's cells the author highlighted, in a colour that few of the others have."""
        fills = [self.brush.content.styles[number].fill for number in self.canvas.cells.style[which].tolist()]
        return np.array(
            [
                fill not in (None, WHITE)
                and fills.count(fill) == 1
                and len(fills) > 2
                and len(set(fills)) == 2
                for fill in fills
            ],
            bool,
        )

    def _align_header(self, header: Area) -> None:
        replaces = self.brush.replacing(frozenset({"horizontal"}))
        wishes = [Wish(Look(horizontal=side.wanted, indent=1), replaces) for side in self.sides]
        self.canvas.paint_columns(header, wishes)
        for offset, side in enumerate(self.sides):
            cell = Area.cell(header.bottom, header.left + offset)
            if side.wanted == "right" and any(map(cell.meets, self.brush.buttons)):
                self.canvas.paint(cell, Wish(Look(indent=_CLEAR_OF_A_BUTTON)))

    def _rung(self, row: Area, role: RowRole) -> None:
        """One step of the ladder. The higher the step, the stronger its rule and its fill."""
        style, brush = self.style, self.brush
        if role == "header":
            self._header(row)
            return
        strong, middle = Edge(style.accent), Edge(mix(style.rule, style.accent, 0.35))
        if self.block.area.rows == 1:
            look = Look(bold=True)
        elif role == "section":
            look = Look(bold=True, colour=style.accent, fill=style.tint if self._is_painted(row) else None)
        elif role == "subtotal":
            look = Look(bold=True, top=middle, fill=style.tint if self._is_painted(row) else None)
        elif role == "total":
            look = Look(bold=True, fill=style.tint, top=strong, bottom=strong)
        else:
            look = Look(colour=style.muted)
        whole = _DECORATION if self._is_painted(row) or role == "section" else _BORDERS
        self.canvas.paint(row, Wish(look, brush.replacing(whole)))
        if look.top and row.top > self.block.body.top:
            self.canvas.paint(row.shifted(-1, 0), Wish(Look(bottom=look.top), brush.replacing(_BORDERS)))

    def _is_painted(self, row: Area) -> bool:
        """Whether the author filled the row from end to end, and that is to be restyled."""
        values = [value for each in self.brush.content.head(row) for value in each.values]
        return (
            self.brush.restyle
            and len({value.style.fill for value in values}) == 1
            and values[0].style.is_coloured
        )

    def _key_figures(self) -> None:
        """They are labels with a value beside each, or a row of labels over a row of values."""
        style, block, cells = self.style, self.block, self.canvas.cells
        size = round(self.brush.content.styles[0].font.size * _KEY_FIGURE_GROWTH)
        which = cells.within(block.area)
        which = which[cells.filled[which]] if block.header_rows else which
        if block.header_rows:
            is_value, sides = cells.row[which] >= block.body.top, ("center", "center")
        else:
            is_value, sides, size = (
                cells.column[which] >= block.area.left + max(self.table.label_columns, 1),
                ("left", "right"),
                0,
            )
        replaces = self.brush.replacing(_DECORATION)
        gap = None if block.header_rows else Edge(WHITE)
        self.canvas.paint(
            which, Wish(Look(fill=style.tint, vertical="center", indent=1, bottom=gap), replaces)
        )
        self.canvas.paint(which[~is_value], Wish(Look(colour=style.muted, horizontal=sides[0])))
        self.canvas.paint(
            which[is_value],
            Wish(Look(bold=True, colour=style.accent, size=size or None, horizontal=sides[1])),
        )
        for row, role in self.special:
            if role in ("subtotal", "total"):
                self.canvas.paint(row, Wish(Look(bold=True)))


def _padded(side: Side, vertical: str | None) -> Look:
    return Look(horizontal=side.wanted, vertical=vertical, indent=None if side.has_indents else 1)


def _keeping_right_indents(looks: Sequence[Look], colour: str) -> list[Look]:
    """LibreOffice drops a right indent where a cell differs from the one before it only in number format.

    So every second column of figures has its usual text colour spelled out, which makes it differ unseen.
    """
    kept: list[Look] = []
    for look in looks:
        repeats = look.horizontal == "right" and look.indent and kept[-1:] == [look]
        kept.append(replace(look, colour=colour) if repeats else look)
    return kept


def _is_stray(font: tuple[str, float, bool], usual: tuple[str, float]) -> bool:
    """Larger bold text is a heading. An East Asian face beside a Latin one serves another script."""
    name, size, bold = font
    if (name, size) == usual or (bold and size > usual[1]) or abs(size - usual[1]) > 4:
        return False
    return name == usual[0] or (name.isascii() and usual[0].isascii())


def _exported(brush: Brush, which: Ints) -> np.ndarray:
    return np.array([is_exported(style) for style in brush.content.styles])[brush.canvas.cells.style[which]]


def _vertical_of_exported(brush: Brush, which: Ints) -> frozenset[str]:
    return frozenset({"vertical"} if _exported(brush, which).any() else ())
