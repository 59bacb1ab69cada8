"""Sizes the columns of tables that took the house style: even, and as roomy as the page allows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats, Ints, Mask, batches, groups
from ....xlsx.address import LAST_COLUMN
from ....xlsx.areas import keys
from ....xlsx.grid import Track
from ...measure.cells import MARGIN, MeasuredCells
from ...measure.screen import SCREEN
from ...model import FIGURES, Component
from .parts import Part
from .widths import CLEARANCE, SLACK, WIDEST, widened, word_widths, wrapped_widths


class Spacing(NamedTuple):
    """How generously columns are sized. All but the last are pixels."""

    breath: int  # Added to the widest cell.
    narrowest: int
    narrowest_figures: int
    label_breath: int  # Added again for the column that names the rows.
    longest_heading: int  # A heading that would stretch its column past this wraps.
    longest_text: int = 380  # A longer text in the body wraps.
    widest_prose: int = 520  # The widest column for such text; longer lines are hard to follow.
    wrapping_heading: float = 0  # If it is set, it decides instead of `longest_heading` which headings wrap.
    most_stretch: float = 1.35  # Like columns share a width if that stretches none by more than this factor.
    widest_of_a_grid: int = 105  # About a year of columns no wider than this share a width whatever it costs.


BREATH, NARROWEST, _NARROWEST_PROSE = 10, 56, 260
_ROOMY = Spacing(
    breath=14,
    narrowest=48,
    narrowest_figures=80,
    label_breath=20,
    longest_heading=150,
    longest_text=420,
    most_stretch=1.7,
)
_SNUG = Spacing(
    breath=6, narrowest=40, narrowest_figures=52, label_breath=10, longest_heading=110, most_stretch=1.6
)
_TIGHT = Spacing(
    breath=0,
    narrowest=30,
    narrowest_figures=30,
    label_breath=4,
    longest_heading=80,
    most_stretch=1.15,
    widest_of_a_grid=70,
)
_FOR_THE_SCREEN = _TIGHT._replace(breath=2, longest_heading=100)
_EASED = _SNUG._replace(breath=4, most_stretch=1.25)
_BEFORE_PLACING = Spacing(BREATH, NARROWEST, narrowest_figures=NARROWEST, label_breath=0, longest_heading=130)

# The pixels within the usual margins of A4 and Letter, and what a landscape page holds when it is scaled.
_PORTRAIT, _LANDSCAPE, _SCALED_A_LITTLE, _SCALED_MOST = 660, 910, 1200, 1700
# The first spacing that fits its page is taken. A sheet that fits none is for the screen.
_SPACINGS = (
    (_ROOMY, _PORTRAIT),
    (_SNUG, _PORTRAIT),
    (_ROOMY, _LANDSCAPE),
    (_SNUG, _SCALED_A_LITTLE),
    (_TIGHT, _SCALED_MOST),
    (_TIGHT._replace(longest_text=_NARROWEST_PROSE, widest_prose=_NARROWEST_PROSE), _SCALED_MOST),
    (_FOR_THE_SCREEN, 2 * _SCALED_MOST),
    (_FOR_THE_SCREEN._replace(widest_prose=_NARROWEST_PROSE), np.inf),
)

_ROOMY_LABELS = 200  # A label column this wide needs no more room to stand out.
_ROOM_FOR_PADDING = 30  # Any column may grow by these pixels.
_ERROR_WIDTH = 76  # A formula whose result is unknown may show #VALUE!
_ROOM_FOR_AN_ERROR = 64  # A column of formulas shrinks no further, so that #NAME? would not show as ###.
_RAGGED = 1.15  # Wrapped lines are seldom full, so they add up to this much more than the text.
_WIDER_HEADING = 1.3  # A heading takes a third line if two would pass the longest by this factor.
_WORTH_A_LINE = 1.15  # A column grows by up to this factor to keep a text on one line.
_SMALL_STRETCH = 16  # Like columns share a width whenever they differ by no more pixels than this.
# Several columns of short words, as in a roster, look like a grid. Fewer or longer ones do not.
_WIDEST_TEXT_OF_A_GRID, _FEWEST_TEXTS_OF_A_GRID = 130, 4
_COLUMNS_OF_A_GRID = range(6, 15)  # In about a year of columns, May is as wide as September.
_WIDEST_MARK, _DAYS_OF_A_ROTA = 32, 14  # So many columns of values this narrow are a rota or a calendar.
_WIDE_PIECE = 840  # A table that is wider than this leaves a chart no room beside it.


def widths_before_placing(
    measured: MeasuredCells, which: Ints, parts: Ints, tables: Sequence[Component]
) -> Floats:
    """Returns, by column, what these cells of one piece ask for. A wide piece gets less padding."""
    for spacing in (_BEFORE_PLACING, _TIGHT):
        sizes: Floats = np.zeros(LAST_COLUMN + 2)
        for part in batches(which):
            np.maximum.at(
                sizes, measured.column[part], np.ceil(_comfortable_widths(measured, part, parts, spacing))
            )
        alike = [
            run for table in tables if table.purpose != "key figures" for run in _alike_columns(table, sizes)
        ]
        sizes = _evened(sizes, alike, sizes > 0, spacing)
        if sizes.sum() <= _WIDE_PIECE:
            break
    return sizes


def _comfortable_widths(measured: MeasuredCells, which: Ints, parts: Ints, spacing: Spacing) -> Floats:
    """Returns what each of these table cells asks of a column that is sized afresh."""
    wanted = _natural_widths(measured, which) + spacing.breath
    heading = parts[which] == Part.HEADER
    wraps = measured.is_text[which] & (
        wanted > np.where(heading, spacing.wrapping_heading or spacing.longest_heading, spacing.longest_text)
    )
    prose, headings = wraps & ~heading, wraps & heading
    wanted[prose] = np.minimum(_prose_widths(wanted[prose]), spacing.widest_prose)
    # A label that is merged over several rows can wrap over them.
    rows = measured.bottom[which] - measured.row[which] + 1
    merged = measured.is_text[which] & ~heading & (rows > 1) & (wanted > _ROOMY_LABELS)
    wanted[merged] = np.maximum(wanted[merged] * _RAGGED / rows[merged], _ROOMY_LABELS)
    if headings.any():
        wanted[headings] = _wrapped_heading_widths(measured, which[headings], wanted[headings], spacing)
    wanted[measured.adapts[which]] = 0
    return np.maximum(wanted, np.where(measured.guessed[which], _ERROR_WIDTH, spacing.narrowest)).astype(
        np.float32
    )


def _with_even_headings(spacing: Spacing, one_line: Floats) -> Spacing:
    """No heading wraps if all nearly fit. Once one must, the others use the header's second line too."""
    if one_line.max(initial=0) <= spacing.longest_heading * _WORTH_A_LINE:
        return spacing._replace(wrapping_heading=np.inf)
    return spacing._replace(wrapping_heading=spacing.longest_heading / _WIDER_HEADING)


def _prose_widths(one_line: Floats) -> Floats:
    """A long text takes two lines, or three if two would make its column too wide."""
    two_lines, three_lines = one_line * _RAGGED / 2, one_line * _RAGGED / 3
    widths: Floats = np.clip(two_lines, _NARROWEST_PROSE, WIDEST)
    return np.maximum(widths, three_lines)


def _natural_widths(measured: MeasuredCells, which: Ints) -> Floats:
    """A number has all its decimals, and a text breaks only at its own line feeds."""
    full = measured.full_widths(which) * (1 + SLACK)
    widths: Floats = np.where(measured.is_text[which], full, np.maximum(full, measured.safe_widths(which)))
    return widths + measured.padding[which] + CLEARANCE


def _wrapped_heading_widths(
    measured: MeasuredCells, which: Ints, one_line: Floats, spacing: Spacing
) -> Floats:
    """A heading takes two lines, or up to four where fewer would still stretch its column."""
    words = word_widths(measured, which)
    widths: Floats = one_line.astype(float)
    long = np.arange(len(which))
    for lines in (2, 3, 4):
        most = np.minimum(widths[long], WIDEST)
        widths[long] = wrapped_widths(measured, which[long], np.full(len(long), lines), words[long], most)
        if not len(long := long[widths[long] > spacing.longest_heading * _WIDER_HEADING]):
            break
    return widths + spacing.breath / 2


class TableColumns:
    """The columns of the styled tables. The masks are by column."""

    def __init__(
        self, measured: MeasuredCells, parts: Ints, tables: Sequence[Component], cells: Mask, beside: float
    ) -> None:
        """`cells` marks the measured cells that are in these tables, and that size their columns.

        `beside` is the pixels that charts take on their right.
        """
        self._beside, self._is_compact = beside, False
        self._measured, self._parts, self._tables = measured, parts, tables
        self._cells = self._one_of_each_width(np.flatnonzero(cells & (measured.column == measured.right)))
        body, self._body_widths = self._cells[parts[self._cells] == Part.BODY], np.zeros(LAST_COLUMN + 2)
        np.maximum.at(self._body_widths, measured.column[body], _natural_widths(measured, body))
        # Key figures stand over tables, whose columns would become uneven if the cards were made even.
        evened = (table for table in tables if table.purpose != "key figures")
        self._alike = [run for table in evened for run in _alike_columns(table, self._body_widths)]

    def sized(self, columns: Track, free: Mask, may_shrink: Mask) -> Track:
        """Returns the columns with the free ones sized afresh."""
        measured = self._measured
        cells = self._cells[free[measured.column[self._cells]]]
        has_body = self._body_widths[: len(free)] > 0  # A column that is yet to be filled in keeps its room.
        floor = np.zeros(len(free))
        calculated = measured.sheet.cells.has_formula[measured.cell] & (self._parts == Part.BODY)
        floor[measured.column[calculated]] = _ROOM_FOR_AN_ERROR
        if (marks := has_body & (self._body_widths[: len(free)] <= _WIDEST_MARK)).sum() >= _DAYS_OF_A_ROTA:
            floor[marks] = 0
        least = Track(
            np.where(free & may_shrink & has_body, np.minimum(floor, columns.sizes), columns.sizes),
            columns.default,
        )
        by_spacing: dict[Spacing, Track] = {}
        for spacing, page in _SPACINGS:
            if spacing not in by_spacing:
                by_spacing[spacing] = self.evened(self._spaced(least, cells, spacing), free, spacing)
            if self._width(by_spacing[spacing]) <= page:
                break
        self._is_compact = spacing.breath < _SNUG.breath
        return by_spacing[spacing]

    def eased(self, columns: Track, chosen: Mask) -> Track:
        """Returns the columns with those whose width the author chose grown a little, where that helps.

        Padding and bold take room from their cells, and a width that was dragged is seldom quite even.
        A sheet that this would take past the screen gets only what its cells need.
        """
        eased = self.evened(self._padded(columns, chosen, _EASED.breath), chosen, _EASED)
        self._is_compact |= self._width(eased) > SCREEN.width
        return self._padded(columns, chosen, 0) if self._is_compact else eased

    def _width(self, columns: Track) -> float:
        return columns.start(int(self._measured.right.max()) + 1) + self._beside

    def _padded(self, columns: Track, chosen: Mask, breath: int) -> Track:
        measured = self._measured
        chosen = chosen & (
            self._body_widths[: len(chosen)] > 0
        )  # The empty weeks of a Gantt chart need none.
        cells = self._cells[(chosen[measured.column] & ~measured.adapts)[self._cells]]
        wanted, sizes = _natural_widths(measured, cells), columns.sizes[measured.column[cells]]
        wanted[~measured.wrap[cells]] += breath
        room = np.maximum(_ROOM_FOR_PADDING, measured.padding[cells])
        # A text that took several lines keeps its words whole, and gets back what a filter button takes.
        wraps = measured.wrap[cells] & (wanted > sizes + room)
        with_button = (sizes + measured.padding[cells] - MARGIN) * measured.buttoned[cells]
        wanted[wraps] = np.maximum(word_widths(measured, cells[wraps]), with_button[wraps])
        nearly = wanted <= np.maximum(sizes * _EASED.most_stretch, sizes + room)
        return widened(measured, cells[nearly], wanted[nearly], columns)

    def evened(self, columns: Track, free: Mask, spacing: Spacing) -> Track:
        """Returns the columns with like ones at one width, as far as they are free."""
        # Stacked tables share columns, so a later one may widen some that an earlier one has to match.
        alike = self._alike * (2 if len(self._tables) > 1 else 1)
        return Track(_evened(columns.sizes, alike, free, spacing), columns.default)

    def as_laid_out(self, columns: Track, free: Mask) -> Track:
        """A new layout was judged at its widths, so they are evened only if the screen has room."""
        evened = self.evened(columns, free, _BEFORE_PLACING)
        self._is_compact = self._width(evened) > SCREEN.width
        return columns if self._is_compact else evened

    def kept_even(self, before: Track, after: Track) -> Track:
        """Like columns that had one width, and of which some had to grow, all grow."""
        sizes, most = after.sizes.copy(), (_EASED if self._is_compact else _ROOMY).most_stretch
        for numbers, widest in self._alike:
            for _, places in groups(before.sizes[numbers].astype(np.int64)):
                same, was = numbers[places], before.sizes[numbers[places[0]]]
                if len(same) > 2 and sizes[same].max() <= min(
                    max(was * most, _TIGHT.widest_of_a_grid), widest
                ):
                    sizes[same] = sizes[same].max()
        return Track(sizes, after.default)

    def _spaced(self, least: Track, cells: Ints, spacing: Spacing) -> Track:
        measured, parts = self._measured, self._parts
        texts = cells[measured.is_text[cells] & ~measured.adapts[cells]]
        spacing = _with_even_headings(spacing, _natural_widths(measured, texts[parts[texts] == Part.HEADER]))
        sizes = widened(measured, cells, _comfortable_widths(measured, cells, parts, spacing), least).sizes
        sized = np.zeros(len(sizes), bool)
        sized[measured.column[cells]] = True
        labels = [column for table in self._tables for column in _label_columns(table) if sized[column]]
        figures = [column for table in self._tables for column in _figure_columns(table) if sized[column]]
        sizes[labels] += (
            spacing.label_breath * (sizes[labels] > least.sizes[labels]) * (sizes[labels] < _ROOMY_LABELS)
        )
        sizes[figures] = np.maximum(sizes[figures], spacing.narrowest_figures)
        texts = texts[measured.bottom[texts] == measured.row[texts]]
        one_line = _natural_widths(measured, texts)
        nearly = one_line <= sizes[measured.column[texts]] * _WORTH_A_LINE
        return widened(measured, texts[nearly], one_line[nearly], Track(sizes, least.default))

    def _one_of_each_width(self, cells: Ints) -> Ints:
        """Returns one cell for each column, part, kind and width, as a long table has few that differ."""
        measured, chosen = self._measured, [cells[:0]]
        for part in batches(cells):
            kind = (self._parts[part] * 2 + measured.is_text[part]) * 2 + measured.adapts[part]
            pixels = np.ceil(_natural_widths(measured, part)).clip(max=WIDEST * 2).astype(np.int64)
            chosen.append(
                part[np.unique(keys(measured.column[part], pixels * 16 + kind), return_index=True)[1]]
            )
        return np.concatenate(chosen)


def _evened(sizes: Floats, alike: Sequence[tuple[Ints, float]], free: Mask, spacing: Spacing) -> Floats:
    sizes = sizes.copy()
    for numbers, widest in alike:
        numbers = numbers[free[numbers] & (sizes[numbers] > 0) & (sizes[numbers] <= widest)]
        for similar in _similar_widths(numbers[np.argsort(sizes[numbers], kind="stable")], sizes, spacing):
            sizes[similar] = sizes[similar].max()
    return sizes


def _meanings(block: Component) -> Iterator[tuple[int, str, bool]]:
    """Yields each column's number and meaning, and whether it names the rows. Spacers are left out."""
    if block.table:
        for offset, column in enumerate(block.table.columns):
            if column.heading or column.meaning != "empty":
                yield block.area.left + offset, column.meaning, offset < block.table.label_columns


def _label_columns(block: Component) -> list[int]:
    return [number for number, meaning, is_label in _meanings(block) if is_label and meaning == "text"][-1:]


def _figure_columns(block: Component) -> list[int]:
    return [number for number, meaning, is_label in _meanings(block) if meaning in FIGURES and not is_label]


def _alike_columns(block: Component, body_widths: Floats) -> Iterator[tuple[Ints, float]]:
    """Yields each run of columns that hold one kind of value, with the widest that is evened out."""
    for kind, run in groupby(_meanings(block), lambda column: _kind(*column[1:])):
        numbers = np.array([number for number, *_ in run])
        if kind == "text" and len(numbers) >= _FEWEST_TEXTS_OF_A_GRID:
            yield numbers, _WIDEST_TEXT_OF_A_GRID
        elif kind not in ("text", "label") and len(numbers) > 1:
            # A column that only its heading makes wide sets no example for the others.
            roomiest = min(body_widths[numbers].max() + 2 * _ROOMY.breath, _NARROWEST_PROSE)
            yield numbers, max(roomiest, _ROOMY.widest_of_a_grid)


def _kind(meaning: str, is_label: bool) -> str:
    return "label" if is_label else "figures" if meaning in (*FIGURES, "empty") else meaning


def _similar_widths(numbers: Ints, sizes: Floats, spacing: Spacing) -> Iterator[Ints]:
    """Splits columns, given from narrow to wide, at their largest steps until each set is alike."""
    pending = [numbers]
    while pending:
        if len(numbers := pending.pop()) > 1:
            widths = sizes[numbers]
            is_grid = len(numbers) in _COLUMNS_OF_A_GRID and widths[-1] <= spacing.widest_of_a_grid
            small = _SMALL_STRETCH * min(_DAYS_OF_A_ROTA / len(numbers), 1)
            if is_grid or widths[-1] <= max(widths[0] * spacing.most_stretch, widths[0] + small):
                yield numbers
            else:
                pending += np.split(numbers, [np.argmax(widths[1:] / widths[:-1]) + 1])
