"""Results in a few lines for the terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from textwrap import wrap
from typing import TYPE_CHECKING

from ..text.plain import printable

if TYPE_CHECKING:
    from ..report import Finding, SheetReport
    from ..reviewing.concerns import Concern
    from ..sheet.measure.defects import Defects

_DEFECTS = {
    "cut_text": ("cut text", "cut texts"),
    "hashed_numbers": ("number shown as ###", "numbers shown as ###"),
    "charts_over_cells": ("chart over cells", "charts over cells"),
    "charts_over_charts": ("chart over another", "charts over others"),
}
_MOST_LISTED, _MOST_PINS = 6, 3
LINE_LENGTH = 100  # characters


def complain(problem: object) -> None:
    print("sheetdesigner:", *printable(str(problem)).split(), file=sys.stderr)


def defects_in_words(defects: Defects, less: Defects | None = None) -> str:
    counts = {name: count - (getattr(less, name) if less else 0) for name, count in vars(defects).items()}
    return ", ".join(f"{count} {_DEFECTS[name][count > 1]}" for name, count in counts.items() if count > 0)


def sheet_lines(sheet: SheetReport) -> Iterator[str]:
    """Yields what was done, and then what was left and why."""
    yield from wrap(
        f"{sheet.name}: {_outcome(sheet)}", LINE_LENGTH, subsequent_indent="    ", break_on_hyphens=False
    )
    moved = [
        f"{_place(each.source)} to {each.target.partition(':')[0]}" for each in sheet.components if each.moved
    ]
    scores = f"{sheet.score_before.total:.2f} -> {sheet.score_after.total:.2f} of 6"
    details = [
        ("mended", defects_in_words(sheet.defects_before, less=sheet.defects_after)),
        ("moved", listed(moved)),
        ("kept", f"the arrangement, as {sheet.reason}" if sheet.action == "fitted" else None),
        *(("pinned", line) for line in _pin_lines(sheet)),
        ("left", defects_in_words(sheet.defects_after)),
        ("score", scores if sheet.action == "rearranged" else None),
    ]
    yield from (f"  {label:<7}{text}" for label, text in details if text)


def _outcome(sheet: SheetReport) -> str:
    done = ", ".join(sheet.summary)
    if sheet.action != "unchanged":
        return done
    if sheet.reason in ("it is protected", "it is empty"):
        return f"unchanged, as {sheet.reason}"
    return f"nothing to mend; {done}" if done else "nothing to mend"


def _pin_lines(sheet: SheetReport) -> list[str]:
    """A pin is worth a line only if other cells moved, if it kept them from moving, or if the user set it."""
    ranges: dict[str, list[str]] = {}
    for component in sheet.components:
        mattered = sheet.action == "rearranged" or "pinned" in f"{sheet.reason} {component.pinned}"
        if component.pinned and mattered:
            ranges.setdefault(component.pinned, []).append(component.source)
    return [f"{listed(cells)}: {reason}" for reason, cells in ranges.items()][:_MOST_PINS]


def _place(cells: str) -> str:
    first, _, last = cells.partition(":")
    return first if first == last else cells


def finding_lines(findings: Iterable[Finding]) -> Iterator[str]:
    """Yields one line for each problem of each sheet, with the first few ranges that have it."""
    ranges: dict[tuple[str, str], list[str]] = {}
    for finding in findings:
        ranges.setdefault((finding.sheet, finding.problem), []).extend(filter(None, [finding.range]))
    for (sheet, problem), where in ranges.items():
        yield f"{sheet}{'!' if where else ''}{listed(where)}: {problem}"


def extra_lines(extras: dict[str, str]) -> Iterator[str]:
    return (f"--also {name} would {effect}" for name, effect in extras.items())


def review_lines(concerns: list[Concern]) -> Iterator[str]:
    from ..reviewing.concerns import briefly  # The commands that read no workbook are spared its imports.

    if concerns:
        yield "Before you send:"
    for line in briefly(concerns):
        yield from wrap(
            line, LINE_LENGTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
        )


def listed(items: list[str]) -> str:
    first, more = ", ".join(items[:_MOST_LISTED]), len(items) - _MOST_LISTED
    return f"{first} and {more} more" if more > 0 else first
