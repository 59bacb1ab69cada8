"""Decides what kind of sheet it is: raw, half-formatted, designed, a form or a dashboard."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...core.arrays import Mask, among, distinct, median
from ...core.colours import is_marker_pen
from ...xlsx.address import Area
from ...xlsx.areas import Locator, as_array
from ...xlsx.grid import has_chosen_size
from ...xlsx.styles.model import Style
from ..content import PROSE, Content
from ..kinds import KindName, SheetKind
from ..measure.cells import MeasuredCells
from ..measure.defects import too_narrow
from ..model import LIKELY, MOST_LINES_OF_A_NOTE, Component, SheetModel
from ..roles import is_exported, role_of
from .marks import sparing_flags

_NARROW_COLUMN = 36  # pixels; about four digits
_NARROWEST_PLAIN = 40  # pixels; a table of narrower columns is a canvas
_FEWEST_CANVAS_COLUMNS = 6
_FEWEST_SHAPES = 3  # one or two are remarks on a sheet, and more are its layout
_FEWEST_MERGES, _VALUES_PER_MERGE = 8, 8  # a table's headers need fewer
_FEWEST_BOXES, _BOXES_PER_VALUE = 20, 0.75  # painted empty cells
_FEWEST_PANELS = 5
_BACKGROUND_COLUMNS = 100  # nobody paints so many but by selecting the whole sheet
_MAINLY = 0.85  # of a sheet's values
_MOST_ROWS_PER_RECORD = 1.25


def with_kind(content: Content, model: SheetModel, measured: MeasuredCells) -> SheetModel:
    """Adds to a reading what can be told only from all of its blocks together."""
    kind = _Evidence(content, model, measured).kind()
    return replace(model, components=sparing_flags(content, model.components), kind=kind)


class _Evidence:
    def __init__(self, content: Content, model: SheetModel, measured: MeasuredCells) -> None:
        self._content, self._measured, self._blocks = content, measured, model.blocks
        self._sheet, self._cells = content.sheet, content.sheet.cells
        self._tables = [(block, block.table.marks) for block in model.blocks if block.table]
        self._plain = [block for block, _ in self._tables if _is_a_plain_table(content, block)]
        self._values = int(self._cells.filled.sum())
        self._is_finished = self._has_style(role_of)
        self._charts = sum(each.kind == "chart" for each in self._sheet.drawings)

    def kind(self) -> SheetKind:
        signs: list[tuple[str, KindName, Callable[[], bool]]] = [
            ("its grid is used as a canvas", "form", self._is_a_canvas),
            ("it has controls or drawn shapes", "form", self._has_many_shapes),
            ("it is built of merged cells", "form", self._is_built_of_merges),
            ("it is painted around its cells", "designed", self._has_a_painted_ground),
            ("it is a form with boxes to fill in", "form", self._has_boxes),
            ("its background is painted", "designed", self._has_a_background),
            ("it has a margin and no gridlines", "designed", self._is_a_page_with_a_margin),
            ("it has artwork and no gridlines", "designed", self._is_a_page_with_artwork),
            ("it is made of painted panels", "dashboard", self._has_panels),
        ]
        sign, name = next(((words, name) for words, name, shows in signs if shows()), (None, None))
        design = self._design(name) if name else None
        boxed = frozenset(n for n, block in enumerate(self._blocks) if self._is_boxed(block, sign, design))
        if not sign and self._has_its_own_tables():
            sign, design = "its tables have a look of their own", "designed"
        # Hidden gridlines are no design where an earlier run hid them.
        if not design or (self._is_finished and design == "designed"):
            design = "half-formatted" if self._has_style(_is_marked) else "raw"
        return SheetKind(
            design, sign, self._header_colours(), boxed, frozenset(() if sign else self._side_notes())
        )

    def _design(self, suggested: KindName) -> KindName | None:
        """Plain tables on the bare grid are no design, and nor is a sheet on which nothing is painted."""
        if not self._tables and self._sheet.drawings:  # It is a cover or a diagram.
            return "dashboard" if self._charts else "designed"
        is_bare = self._sheet.shows_gridlines and not (
            self._has_a_painted_ground() or self._has_its_own_tables()
        )
        if (is_bare and self._share(self._plain) >= _MAINLY) or not self._has_style(
            lambda style: style.visible and not role_of(style)
        ):
            return None
        if (
            suggested == "dashboard"
            or self._charts > 1
            or (self._charts and self._share(self._plain) < _MAINLY)
        ):
            return "dashboard"
        if self._share(self._plain) > 0.5:
            return "designed"
        return (
            "form"
            if self._share(block for block, marks in self._tables if marks.has_upright_lines) > 0.5
            else suggested
        )

    def _is_boxed(self, block: Component, sign: str | None, design: KindName | None) -> bool:
        """Restyling takes some signs of a design away, so boxes that an earlier run left count too."""
        if not block.table or block.table.marks.finished or not (sign or self._is_finished):
            return False
        marks = block.table.marks
        if block.form == "table" and block.header_rows:
            is_a_page = design in ("form", "dashboard") or self._is_finished
            return marks.ruled and is_a_page and block not in self._plain
        return marks.ruled or marks.ladder or bool(marks.body_fills)

    def _side_notes(self) -> list[int]:
        """Where notes outweigh the tables, or one is long, they are the sheet's text."""
        notes = {n: block.area for n, block in enumerate(self._blocks) if block.purpose == "note"}
        if self._is_finished:  # It was decided then.
            return [
                n for n, area in notes.items() if role_of(self._content.head(area)[0].first.style) == "note"
            ]
        lines = [area.rows for area in notes.values()]
        tables = sum(block.area.size for block in self._blocks if block.form == "table")
        if tables <= sum(lines) or max(lines, default=0) > MOST_LINES_OF_A_NOTE:
            return []
        return [
            n
            for n, area in notes.items()
            if any(_is_a_remark(row.first.text) for row in self._content.head(area))
        ]

    def _header_colours(self) -> tuple[str, str] | None:
        pairs = ((marks.header_fill, marks.header_text) for _, marks in self._tables)
        return next(((fill, text) for fill, text in pairs if fill and text and not is_marker_pen(fill)), None)

    def _is_a_canvas(self) -> bool:
        """Most columns are narrow, and on purpose: what stands in them can be read."""
        measured, used = self._measured, distinct(self._cells.column[self._cells.filled])
        widths = measured.grid.columns.spans(used, used)
        narrow = widths < _NARROW_COLUMN
        if len(used) < _FEWEST_CANVAS_COLUMNS or not widths.all() or narrow.mean() <= 0.5:
            return False
        cut = (
            too_narrow(measured, measured.grid.columns, measured.width) & ~measured.merged & ~measured.guessed
        )
        return bool((narrow & ~among(used, measured.column[cut])).mean() > 0.5)

    def _has_many_shapes(self) -> bool:
        return sum(each.kind in ("control", "shape") for each in self._sheet.drawings) >= _FEWEST_SHAPES

    def _is_built_of_merges(self) -> bool:
        return len(self._sheet.merges) >= max(_FEWEST_MERGES, self._values / _VALUES_PER_MERGE)

    def _has_a_painted_ground(self) -> bool:
        """Many empty cells outside its plain tables are filled, in a colour or in white around a design."""
        is_a_ground = self._are_many(
            self._styles_that(lambda style: style.fill), map(_without_margin, self._plain)
        )
        return is_a_ground and self._has_style(lambda style: style.is_coloured)

    def _has_boxes(self) -> bool:
        """Many empty cells are ruled or filled. Those under a header are records that are yet to come."""
        painted = self._styles_that(lambda style: style.fill or any(style.borders))
        return self._are_many(painted, [block.area for block in self._blocks if block.header_rows])

    def _has_a_background(self) -> bool:
        painted = self._styles_that(lambda style: style.fill or any(style.borders))
        return bool(painted[self._sheet.columns.styles()].sum() > _BACKGROUND_COLUMNS)

    def _is_a_page_with_a_margin(self) -> bool:
        """Hidden gridlines alone are no design, since scripts and themes hide them too."""
        is_unused = all(block.area.left > 1 for block in self._blocks)
        has_margin = is_unused and 0 < self._sheet.grid.columns.size(1) < _NARROW_COLUMN
        return has_margin and not self._sheet.shows_gridlines

    def _is_a_page_with_artwork(self) -> bool:
        has_artwork = any(each.kind in ("picture", "shape") for each in self._sheet.drawings)
        return has_artwork and not self._sheet.shows_gridlines

    def _has_panels(self) -> bool:
        """The gridlines are hidden, and many blocks each have a heading that the author painted."""
        if self._sheet.shows_gridlines or not self._has_chosen_widths:
            return False
        tops = (
            self._content.head(each.area)[0]
            for each in self._blocks
            if each.form != "blank" and each.labelled
        )
        return sum(row.painted and not role_of(row.first.style) for row in tops) >= _FEWEST_PANELS

    def _has_its_own_tables(self) -> bool:
        """Whoever hid the gridlines, set widths, and marked the headers or the totals has finished the look.

        One list without a painted title is more likely an export, and takes its padding like any other.
        """
        rungs = [row for block in self._blocks if block.table for row in block.table.special_rows]
        tops = (self._content.head(block.area)[0] for block in self._blocks if block.form == "text")
        is_an_export = len(self._tables) == 1 and not rungs and not any(row.painted for row in tops)
        own = (
            block
            for block, marks in self._tables
            if (marks.header_fill or marks.is_underlined or marks.ladder) and not marks.finished
            if marks.hides_gridlines or not self._sheet.shows_gridlines
        )
        return self._has_chosen_widths and not is_an_export and self._share(own) > 0.5

    @cached_property
    def _has_chosen_widths(self) -> bool:
        return bool(self._sheet.columns.where(has_chosen_size, 1).any())

    def _share(self, blocks: Iterable[Component]) -> float:
        """Returns the share of the sheet's values that these blocks hold."""
        return sum(self._cells.count_filled(block.area) for block in blocks) / max(self._values, 1)

    def _are_many(self, styles: Mask, but_in: Iterable[Area]) -> bool:
        """Says whether, outside these areas, many empty cells have one of these styles."""
        cells = self._cells
        empty = np.flatnonzero(styles[cells.style] & ~cells.filled) if styles.any() else np.zeros(0, np.int64)
        count = (Locator(as_array(but_in)).find(cells.row[empty], cells.column[empty]) < 0).sum()
        return int(count) > max(_FEWEST_BOXES, self._values * _BOXES_PER_VALUE)

    @cached_property
    def _used_styles(self) -> list[int]:
        used = distinct(self._cells.style, self._sheet.columns.styles(), self._sheet.rows.styles())
        return [int(number) for number in used]

    def _has_style(self, test: Callable[[Style], object]) -> bool:
        return any(test(self._content.styles[number]) for number in self._used_styles)

    def _styles_that(self, test: Callable[[Style], object]) -> Mask:
        styles, passes = self._content.styles, np.zeros(len(self._content.styles), bool)
        passes[[number for number in self._used_styles if test(styles[number])]] = True
        return passes


def _is_a_remark(text: str) -> bool:
    return not text.isupper() and (len(text) >= PROSE or ":" in text or len(text.split()) > 2)


def _is_marked(style: Style) -> bool:
    return (style.visible or style.font.bold) and not is_exported(style)


def _without_margin(block: Component) -> Area:
    """A block takes in the painted cells around it, which may run on far past its last heading."""
    assert block.table
    used = [
        n
        for n, each in enumerate(block.table.columns, block.area.left)
        if each.heading or each.meaning != "empty"
    ]
    return block.area._replace(
        left=min(used, default=block.area.left), right=max(used, default=block.area.right)
    )


def _is_a_plain_table(content: Content, block: Component) -> bool:
    """Its records follow each other under headings. A form has gaps and merges, and a canvas slivers."""
    if not block.table or not block.header_rows or block.confidence < LIKELY:
        return False
    records, columns = content.head(block.body), content.sheet.grid.columns
    if len(records) < 2 or records[-1].number - records[0].number >= len(records) * _MOST_ROWS_PER_RECORD:
        return False
    used = [column for column in block.table.columns if column.meaning != "empty"]
    widths = [columns.size(column) for column in range(block.area.left, block.area.right + 1)]
    merged_rows = {merge.top for merge in content.merges(block.body) if merge.columns > 1}
    is_headed = sum(bool(column.heading) for column in used) * 2 >= len(used)
    return is_headed and median(widths) >= _NARROWEST_PLAIN and len(merged_rows) * 2 <= len(records)
