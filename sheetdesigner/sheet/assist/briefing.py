"""Writes the built-in reading of a sheet, and its excerpts, as the text that a model is asked to check."""

from __future__ import annotations

from collections.abc import Iterator

from ...text.plain import one_line
from ...xlsx.address import bounding_range, column_letters
from ...xlsx.drawings.plot_cells import ranges
from ..job import Job
from ..measure.cells import SLIVER
from ..model import Component, Purpose
from .doubts import Doubts, doubts_about
from .excerpt import CHARACTERS, LONE_CHARACTERS, Shown, excerpt
from .prompts import alias, counted, quoted

_LONGEST_SHEET_NAME = 31
_MOST_TABLES_IN_DOUBT = 6  # that are shown in detail, which bounds the prompt
_TYPE_NAMES: dict[Purpose, str] = {"key figures": "key-figures", "blank": "empty cells"}


def type_name(component: Component) -> str:
    """Names a component's type as prompts do. The purpose is finer than the paper's five types."""
    if component.purpose == "table":
        return "summary-table" if component.type == "summary-data" else "main-table"
    return _TYPE_NAMES.get(component.purpose, component.purpose)


class Briefing:
    """Holds what a model is told of a sheet. If that stays in place, a clear table shows only its header."""

    def __init__(self, job: Job, rearranges: bool) -> None:
        self._job, self.rearranges = job, rearranges
        blocks, measured = job.structure.blocks, job.before.measured
        self.doubts = [doubts_about(job, block) for block in blocks]
        for number in [n for n, each in enumerate(self.doubts) if each][_MOST_TABLES_IN_DOUBT:]:
            self.doubts[number] = Doubts()
        self.is_needed = rearranges or any(self.doubts)
        self.excerpts = [
            excerpt(measured, block, doubts, with_body=rearranges or bool(doubts) or not block.table)
            for block, doubts in zip(blocks, self.doubts, strict=True)
            if self.is_needed
        ]

    def text(self) -> str:
        job, structure = self._job, self._job.structure
        lines = [f"Sheet {quoted(one_line(job.sheet.name, _LONGEST_SHEET_NAME))}"]
        for number, component in enumerate(structure.components):
            if component.drawing is None:
                lines += self._block_lines(number, component)
            elif self.rearranges:
                lines.append(f"{alias(number)} {component.area} {self._drawing_words(component)}")
        if self.rearranges:
            reads = [f"{alias(b)} reads {alias(a)}" for a, b in structure.relations[: 2 * len(lines)]]
            tied = [f"{alias(each.first)}+{alias(each.second)}" for each in structure.links]
            lines += [f"Known relations: {', '.join(reads) or 'none'}"]
            lines += [f"Already kept in line: {', '.join(tied) or 'none'}"]
        return "\n".join(lines)

    def first_words(self, number: int) -> str:
        """Describes a component from what the model may see. A built-in description may draw on more."""
        component = self._job.structure.components[number]
        if component.drawing is not None:
            return self._drawing_title(component)
        shown = self.excerpts[number]
        if component.header_rows:
            texts = [self.heading(number, column) for column in shown.columns]
        elif not component.table:
            texts = [text for row in shown.rows[:1] for text in shown.texts_in(row)]
        else:
            texts = [text for row in shown.rows for text in shown.texts_in(row)[:1]]
        return one_line(", ".join(filter(None, texts)), LONE_CHARACTERS)

    def heading(self, number: int, column: int) -> str:
        """Returns as much of a column's heading as the model was shown."""
        block, cells = self._job.structure.components[number], self.excerpts[number].cells
        rows = range(block.area.top, block.body.top)
        return " ".join(cells[row, column].text for row in rows if (row, column) in cells)

    def _block_lines(self, number: int, block: Component) -> Iterator[str]:
        shown, doubts = self.excerpts[number], self.doubts[number]
        lead = f"{alias(number)} {block.area} {type_name(block)}{'?' * doubts.type}"
        if not block.table:
            texts = [quoted(text) for row in shown.rows for text in shown.texts_in(row)]
            yield " ".join([lead, *texts])
        elif not shown.rows:
            yield lead
        else:
            yield f"{lead}, {counted(block.header_rows, 'header row')}{'?' * doubts.header}"
            yield "|".join(["row", *(self._column_words(block, doubts, each) for each in shown.columns)])
            for row in shown.rows:
                cells = "|".join(_cell_words(shown.cells.get((row, each))) for each in shown.columns)
                remarks = ", ".join(self._remarks(block, doubts, row))
                figures = f"|{'=' * shown.abridged[row]}..." if row in shown.abridged else ""
                yield f"{row}|{cells}".rstrip("|") + figures + (f" <- {remarks}" if remarks else "")
            if shown.rows[-1] < block.body.top <= block.area.bottom:
                yield "..."

    def _column_words(self, block: Component, doubts: Doubts, column: int) -> str:
        assert block.table
        meaning = block.table.columns[column - block.area.left].meaning
        said = "" if meaning in ("mixed", "empty", "text") else f" {meaning}"
        return column_letters(column) + said + "?" * (column in doubts.column_meanings)

    def _remarks(self, block: Component, doubts: Doubts, row: int) -> Iterator[str]:
        assert block.table
        offset = row - block.area.top
        role = next((each.role for each in block.table.special_rows if each.offset == offset), None)
        if row in doubts.roles:
            yield f"{role or 'record'}?"
        elif role and block.purpose != "key figures":
            yield role
        meaning = block.table.row_meanings.get(offset)
        if row in doubts.row_meanings:
            yield f"{meaning}?"
        elif meaning and meaning not in ("amount", "number"):
            yield meaning

    def _drawing_words(self, component: Component) -> str:
        """A chart's series are given by their ranges, since their names may come from hidden cells."""
        assert component.drawing is not None
        drawing, title = self._job.sheet.drawings[component.drawing], self._drawing_title(component)
        words = f"{drawing.kind} {quoted(title)}" if title else drawing.kind
        if not drawing.plot:
            return words
        read = [each for series in drawing.plot.series for each in ranges(series.values, self._job.book)]
        labels = ranges(drawing.plot.series[0].categories, self._job.book)
        own = [area for sheet, area in read if sheet is self._job.sheet]
        against = [f" against {area}" for sheet, area in labels if sheet is self._job.sheet]
        plotted = f"{bounding_range(own)}{''.join(against[:1])}" if own else "data from elsewhere"
        return f"{drawing.plot.kind} {words}, plots {plotted}"

    def _drawing_title(self, component: Component) -> str:
        assert component.drawing is not None
        box = self._job.before.drawings[component.drawing]
        drawing = self._job.sheet.drawings[component.drawing]
        return one_line(drawing.text, 2 * CHARACTERS) if min(box.width, box.height) >= SLIVER else ""


def _cell_words(shown: Shown | None) -> str:
    if shown is None:
        return ""
    # A number's format can hold any words, so only digits and their usual signs go without quotes.
    is_bare = not shown.is_text and not shown.text.strip("0123456789.,%-+()$€£¥/: ")
    return "=" * shown.is_calculated + (shown.text if is_bare else quoted(shown.text))
