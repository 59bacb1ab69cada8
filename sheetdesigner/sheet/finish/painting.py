"""Gives a theme to a sheet that its author never styled."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from ...core.arrays import Ints, distinct
from ...core.house_style import TITLE_GROWTH, HouseStyle
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array, as_list, cells_as_areas, coalesce
from ...xlsx.cells.contents import Kind
from ...xlsx.cells.strings import RichText
from ...xlsx.plan import Restyle
from ...xlsx.styles.model import Edge, Look, Style
from ..measure.ruler import likely_text
from ..model import Component, SheetModel
from ..understand.content import Content

_TOTAL = re.compile(
    r"(grand |sub-?)?(totals?|totale|summe?|gesamt|average|avg|mean|итого)\b"
    r"|.{0,4}(合计|总计|小计|合計|합계)",
    re.IGNORECASE,
)
_MOST_RULED_CELLS = 20_000
_CLEAR_OF_A_BUTTON = 2  # steps of indent: Excel draws a filter's button over the right end of its cell


def _is_plain(style: Style, normal: Style) -> bool:
    boxed_or_bare = all(style.borders) or not any(style.borders)
    exported = style.font[:5] == ("Calibri", 11, True, False, "000000") and boxed_or_bare and not style.fill
    return exported or (style.font, style.fill, style.borders) == (normal.font, normal.fill, normal.borders)


def is_unstyled(content: Content, structure: SheetModel) -> bool:
    """Whether nobody formatted its tables. A title's font and a link's are no style."""
    sheet, cells = content.sheet, content.sheet.cells
    forms = ("table",) if any(block.form == "table" for block in structure.blocks) else ("pairs",)
    tables = as_array(block.area for block in structure.blocks if block.form in forms)
    if not sheet.shows_gridlines:
        return False
    by_line = np.r_[sheet.rows.styles(), sheet.columns.styles()]
    unstyled = np.array([_is_plain(style, content.styles[0]) for style in content.styles])
    if any(
        content.styles[n].visible and not unstyled[n] for n in distinct(np.r_[cells.style, by_line]).tolist()
    ):
        return False
    styled = np.flatnonzero(~unstyled[cells.style] & cells.filled)
    styled = styled[Locator(tables).find(cells.row[styled], cells.column[styled]) >= 0]
    return bool((Locator(sheet.links).find(cells.row[styled], cells.column[styled]) >= 0).all())


def theme_restyles(content: Content, structure: SheetModel, theme: HouseStyle, ruled: bool) -> list[Restyle]:
    """In the addresses from before any move. `ruled` draws lines to stand in for the gridlines."""
    painter = _Painter(content, theme, ruled)
    for number, block in enumerate(structure.blocks):
        for look, area in painter.looks(block, number == structure.title):
            painter.paint(look, area)
    layered = sorted(painter.areas.items(), key=lambda item: item[0][0])
    return [Restyle(look, areas) for (_, look), areas in layered]


class _Painter:
    def __init__(self, content: Content, theme: HouseStyle, ruled: bool) -> None:
        self.content, self.theme, self.ruled = content, theme, ruled
        self.areas: dict[tuple[int, Look], list[Area]] = {}
        self._styled = np.array([not _is_plain(style, content.styles[0]) for style in content.styles])
        self._aligned = np.array(
            [style.horizontal != "general" and not style.font.bold for style in content.styles]
        )
        self._buttons = [each.buttons for each in content.sheet.filters]
        self._declared = [table.area for table in content.sheet.tables if table.styled]

    def paint(self, look: Look, area: Area) -> None:
        """Leaves out the cells whose format or alignment the author chose."""
        cells = self.content.sheet.cells
        which = cells.within(area)
        spared = which[(self._aligned if look.horizontal else self._styled)[cells.style[which]]]
        layer = bool(look.fill) + bool(look.top)  # headers and totals are painted over the body
        if areas := self._without(area, spared) if len(spared) else [area]:
            self.areas.setdefault((layer, look), []).extend(areas)

    def _without(self, area: Area, spared: Ints) -> list[Area]:
        cells = self.content.sheet.cells
        kept = np.setdiff1d(cells.within(area), spared)
        return as_list(coalesce(cells_as_areas(cells.row[kept], cells.column[kept])))

    def looks(self, block: Component, heads_sheet: bool) -> Iterator[tuple[Look, Area]]:
        area, theme = block.area, self.theme
        size = self.content.styles[0].font.size
        if heads_sheet:
            alone = self.content.sheet.cells.count_filled(area._replace(bottom=area.top).whole_rows) == 1
            large = alone or (self.ruled and len(self.content.head(area)[0].texts) == 1)
            look = Look(
                bold=True,
                size=round(size * TITLE_GROWTH) if large else None,
                colour=theme.accent,
                vertical="center",
            )
            yield look, area._replace(bottom=area.top)
            if area.rows > 1:
                yield Look(colour=theme.muted), area._replace(top=area.top + 1)
        elif block.type == "title":
            yield Look(bold=True, colour=theme.accent), area._replace(bottom=area.top)
        elif block.form == "text" and self.ruled:
            yield Look(colour=theme.muted, vertical="center"), area
        elif block.form in ("table", "pairs") and not any(area.meets(each) for each in self._declared):
            yield from self._table(block)

    def _table(self, block: Component) -> Iterator[tuple[Look, Area]]:
        area, theme = block.area, self.theme
        header = block.header
        body = area._replace(top=header.bottom + 1)
        if block.header_rows:
            cells = self.content.sheet.cells
            rich = any(isinstance(text, RichText) for text in cells.texts(cells.within(header)))
            fill, text = (theme.tint, theme.accent) if rich else (theme.header_fill, theme.header_text)
            yield (
                Look(bold=True, colour=text, fill=fill, bottom=Edge(theme.accent), vertical="center"),
                header,
            )
        if body.rows < 1:
            return
        ruled = self.ruled and body.size <= _MOST_RULED_CELLS
        if ruled:
            yield Look(bottom=Edge(theme.rule), vertical="center"), body
        if block.form == "pairs" and area.columns == 2 and self.ruled:
            labels, values = body._replace(right=area.left), body._replace(left=area.right)
            if block.type == "summary-data":
                yield Look(fill=theme.tint), body
                yield Look(bold=True, colour=theme.accent), values
            else:
                yield Look(colour=theme.muted), labels
        elif block.form == "table":
            for row in self.content.tail(body)[-3:]:
                if _TOTAL.match(next((text for text in row.texts if text), "")) and any(row.numeric.values()):
                    look = Look(bold=True, fill=theme.tint, top=Edge(theme.accent), bottom=Edge(theme.rule))
                    yield look, area._replace(top=row.number, bottom=row.number)
        yield from self._alignments(block, body, area if ruled else header)

    def _alignments(self, block: Component, body: Area, aligned: Area) -> Iterator[tuple[Look, Area]]:
        """A header lines up with its column: figures to the right, words to the left."""
        cells, content = self.content.sheet.cells, self.content
        which = cells.within(body._replace(bottom=min(body.bottom, body.top + 200)))
        figure = cells.kind[which] == Kind.NUMBER
        unknown = np.flatnonzero(
            cells.has_formula[which] & (cells.kind[which] <= Kind.NUMBER) & (cells.numbers(which) == 0)
        )
        figure[unknown] = [
            not likely_text(each) for each in cells.contents.formula_texts(cells.source[which[unknown]])
        ]
        votes = np.bincount(
            cells.column[which] - body.left, np.where(figure, 1, -1) * cells.filled[which], body.columns
        )
        own = {
            c: s.horizontal
            for row in content.head(body)[:1]
            for c, s in zip(row.columns, row.styles, strict=True)
        }
        for column, vote in enumerate(votes.tolist() if aligned.rows > 0 else (), body.left):
            side = "right" if vote > 0 and block.type != "meta-data" else "left"
            side = own[column] if own.get(column) in ("left", "center", "right") else side
            indent = 1 if self.ruled and side == "left" else None  # LibreOffice drops some on the right
            yield Look(horizontal=side, indent=indent), aligned._replace(left=column, right=column)
            head = Area.cell(block.header.bottom, column)
            if side == "right" and block.header_rows and any(map(head.meets, self._buttons)):
                yield Look(horizontal=side, indent=_CLEAR_OF_A_BUTTON), head
