"""Writes the built-in reading of a sheet, and its excerpts, as the text that a model is asked to check."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from ...text.plain import one_line
from ...xlsx.address import bounding_range, column_letters
from ...xlsx.drawings.plot_cells import ranges
from ..corrections import block_role
from ..job import Job
from ..measure.cells import SLIVER
from ..model import LIKELY, Component, Purpose, SheetModel
from .doubts import Doubts, doubts_about, odd_rows
from .excerpt import CHARACTERS, LONE_CHARACTERS, Excerpt, Shown, excerpt
from .prompts import alias, counted, quoted

_LONGEST_SHEET_NAME = 31
_TYPE_NAMES: dict[Purpose, str] = {"key figures": "key-figures", "blank": "empty cells"}
MOST_COMPONENTS = 40  # that are listed
_MOST_ROWS = 120  # in all, past which the smaller tables are shown without detail; this bounds the prompt


def type_name(component: Component) -> str:
    """Names a component's type as the prompts for a layout do."""
    if component.purpose == "table":
        return "summary-table" if component.type == "summary-data" else "main-table"
    return _TYPE_NAMES.get(component.purpose, component.purpose)


class Briefing:
    """Holds what a model is told of a sheet."""

    def __init__(self, job: Job, structure: SheetModel, rearranges: bool) -> None:
        self._job, self._structure, self.rearranges = job, structure, rearranges
        blocks, content = structure.blocks[:MOST_COMPONENTS], job.content
        self._doubts, self.excerpts = [Doubts()] * len(blocks), [Excerpt()] * len(blocks)
        rows = 0
        for number, block in sorted(enumerate(blocks), key=lambda each: -each[1].area.size):
            detailed = rows < _MOST_ROWS
            doubts = self._doubts[number] = doubts_about(content, structure, block) if detailed else Doubts()
            odd = odd_rows(content, block) if detailed else []
            self.excerpts[number] = excerpt(job.before.measured, block, doubts, odd, detailed)
            rows += len(self.excerpts[number].rows)

    @cached_property
    def text(self) -> str:
        job, structure = self._job, self._structure
        lines = [f"Sheet {quoted(one_line(job.sheet.name, _LONGEST_SHEET_NAME))}"]
        for number, component in enumerate(structure.components[:MOST_COMPONENTS]):
            if component.drawing is None:
                lines += self._block_lines(number, component)
            elif self.rearranges or job.sheet.drawings[component.drawing].kind == "chart":
                lines.append(f"{alias(number)} {component.area} {self._drawing_words(component)}")
        lines += ["..."] * (len(structure.components) > MOST_COMPONENTS)
        if self.rearranges:
            reads = [f"{alias(b)} reads {alias(a)}" for a, b in structure.relations[: 2 * len(lines)]]
            tied = [f"{alias(each.first)}+{alias(each.second)}" for each in structure.links]
            lines += [f"Known relations: {', '.join(reads) or 'none'}"]
            lines += [f"Already kept in line: {', '.join(tied) or 'none'}"]
        return "\n".join(lines)

    def first_words(self, number: int) -> str:
        """Describes a component from what the model may see. A built-in description may draw on more."""
        component = self._structure.components[number]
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
        block, cells = self._structure.components[number], self.excerpts[number].cells
        rows = range(block.area.top, block.body.top)
        return " ".join(cells[row, column].text for row in rows if (row, column) in cells)

    def _block_lines(self, number: int, block: Component) -> Iterator[str]:
        shown, doubts = self.excerpts[number], self._doubts[number]
        lead = f"{alias(number)} {block.area} {block_role(block) or 'empty cells'}"
        lead += "?" * (not block.table and block.confidence < LIKELY)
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
            if shown.rows[-1] < block.area.bottom:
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
            yield f"{role or 'data'}?"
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
