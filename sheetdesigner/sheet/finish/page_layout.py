"""Chooses a sheet's orientation, margins and scale, by laying its pages out in each way."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, replace

from ...core.geometry import PIXELS_PER_POINT
from ...xlsx.page.setup import Margins, Orientation, PageEdit, PageSetup
from .pagination import LEAST_PERCENT, Pages
from .print_titles import repeated_columns, repeated_rows
from .printout import Printout

# The size of the printed text, in points: what reads with ease, and the least that is worth it to keep
# a table in one piece.
_EASY_TEXT, _SMALLEST_TEXT = 7, 6
_ALWAYS_READABLE = 0.85  # a scale that is accepted however small the author's own font is
_NO_WORSE = 0.92  # A scale this near to the largest is as good as the largest.
_WORTH_SMALL_TEXT = 0.7  # Small text must bring the pages down to this share.
_NARROW_MARGINS = Margins(0.4, 0.4, 0.5, 0.6, 0.25, 0.3)
# What Excel, openpyxl and LibreOffice write unasked, in inches: left and right, then top and bottom.
_DEFAULT_MARGINS = {(0.7, 0.75), (0.75, 1.0), (0.7, 0.79), (0.51, 0.79), (0.79, 1.02), (0.79, 1.05)}
_GROWING_LIST = 30  # rows; a list this long is not fitted to one page, which would shrink as the list grew


@dataclass(frozen=True)
class Layout:
    """One way to print a sheet."""

    edit: PageEdit
    scale: float
    across: Pages
    down: Pages

    @property
    def pages(self) -> int:
        return self.across.count * self.down.count

    @property
    def cut_drawings(self) -> int:
        return self.across.cut_drawings + self.down.cut_drawings


def authors_layout(printout: Printout, setup: PageSetup, keeps_fit: bool) -> Layout:
    """The author's own pages. The header repeats, unless that would push rows past one of their breaks.

    Whoever set only a width or a scale left it open where pages end, so they end clear of the drawings.
    That takes a scale in place of Fit to Page, which `keeps_fit` rules out.
    """
    leaves_ends_open = not (
        keeps_fit or setup.row_breaks or setup.column_breaks or (setup.fit and setup.fit[1])
    )
    if leaves_ends_open and (drawings := [each for each in printout.rows.blocks if each.is_drawing]):
        whole = replace(printout, columns=replace(printout.columns, blocks=[]))
        floating = replace(whole, rows=replace(whole.rows, blocks=drawings))
        if (edit := _laid_out(floating, setup, PageEdit()).edit).row_breaks or edit.scale:
            return _with_header(whole, setup, PageEdit(), _laid_out(whole, setup, PageEdit()))
    plain = _laid_out(printout, setup, PageEdit(), adds_breaks=False)
    header = repeated_rows(printout, setup, plain.scale, plain.down)
    titled = _laid_out(printout, setup, PageEdit(repeat_rows=header), adds_breaks=False)
    return plain if setup.row_breaks and titled.pages > plain.pages else titled


def best_layout(printout: Printout, setup: PageSetup) -> Layout:
    """The fewest pages on which the text reads with ease, one page wide if it can still be read so."""
    natural = _laid_out(printout, setup, PageEdit())
    if natural.pages == 1:
        return natural
    easy, smallest = (_scale_for(points, printout) for points in (_EASY_TEXT, _SMALLEST_TEXT))
    sheets = _orientations_and_margins(setup)
    fits = [(1, 0)] if _has_growing_list(printout) else [(1, 0), (1, 1)]
    layouts = [_with_titles(printout, setup, replace(each, fit=fit)) for fit in fits for each in sheets]
    # Where no way reads with ease, those that come nearest will do. Charts are best seen together.
    enough = max(min(easy, max(each.scale for each in layouts) * _NO_WORSE), smallest)
    on_one_page = smallest if any(each.is_drawing for each in printout.rows.blocks) else enough
    readable = [each for each in layouts if each.scale >= (on_one_page if each.pages == 1 else enough)]
    if not readable:
        roomy, tight = (_pages_wide(printout, setup, sheets[-1], scale) for scale in (easy, smallest))
        return tight if tight.pages <= roomy.pages * _WORTH_SMALL_TEXT else roomy
    least = min((each.cut_drawings, each.pages) for each in readable)
    return _plainest([each for each in readable if (each.cut_drawings, each.pages) == least])


def _orientations_and_margins(setup: PageSetup) -> list[PageEdit]:
    """The choices that the author left open, from the plainest to the widest."""
    orientations: list[Orientation | None] = [None] if setup.orientation else ["portrait", "landscape"]
    margins = [None, _NARROW_MARGINS] if _has_default_margins(setup) else [None]
    return [PageEdit(orientation=turned, margins=each) for turned in orientations for each in margins]


def _has_default_margins(setup: PageSetup) -> bool:
    """A page header may need all of the top margin."""
    left, right, top, bottom, *_ = (round(inches, 2) for inches in setup.margins or Margins())
    is_bare = not (setup.has_header or setup.has_footer)
    return (left, top) == (right, bottom) and (left, top) in _DEFAULT_MARGINS and is_bare


def _has_growing_list(printout: Printout) -> bool:
    """People add rows to a table that no total closes."""
    lists = (each for each in printout.tables if each.table and not each.table.special_rows)
    return any(each.area.rows > _GROWING_LIST for each in lists)


def _plainest(layouts: list[Layout]) -> Layout:
    """The first that prints about as large as any."""
    largest = max(each.scale for each in layouts)
    return next(each for each in layouts if each.scale >= largest * _NO_WORSE)


def _scale_for(points: float, printout: Printout) -> float:
    """The scale at which most of the sheet's text prints in that size."""
    return min(points * PIXELS_PER_POINT / printout.font_size, _ALWAYS_READABLE)


def _pages_wide(printout: Printout, setup: PageSetup, sheet: PageEdit, least_scale: float) -> Layout:
    """As few pages across as the least scale allows, at the largest scale that needs no more."""
    small = _with_titles(printout, setup, replace(sheet, scale=round(least_scale * 100)))
    sheet = replace(sheet, repeat_columns=small.edit.repeat_columns)
    if not small.across.breaks:
        fitted = _with_titles(printout, setup, replace(sheet, fit=(small.across.count, 0)))
        if not fitted.across.cut_drawings:
            return fitted
    # Fit to Page would override the breaks between the columns.
    percent = _largest_percent(printout, setup.edited(sheet), small.across.count, adds_breaks=True)
    return _with_titles(printout, setup, replace(sheet, scale=percent if percent < 100 else None))


def _largest_percent(printout: Printout, setup: PageSetup, pages: int, adds_breaks: bool = False) -> int:
    """The largest scale at which the columns take no more than that many pages."""

    def is_too_large(percent: int) -> bool:
        width = setup.room[0] * 100 / percent
        return (
            printout.columns.paginate(width, setup.repeat_columns, None if adds_breaks else ()).count > pages
        )

    return max(bisect_left(range(101), True, lo=LEAST_PERCENT, key=is_too_large) - 1, LEAST_PERCENT)


def _scale(printout: Printout, setup: PageSetup) -> float:
    """The scale that Excel prints at. To fit a sheet, it shrinks it but never enlarges it."""
    if not setup.fit:
        return (setup.scale or 100) / 100
    (across, down), (width, height) = setup.fit, setup.room
    limits = [1, down * height / max(printout.rows.length, 1) or 1]
    if across == 1:
        limits.append(width / max(printout.columns.length, 1))
    elif across:
        limits.append(_largest_percent(printout, setup, across) / 100)
    return max(min(limits), LEAST_PERCENT / 100)


def _with_titles(printout: Printout, setup: PageSetup, edit: PageEdit) -> Layout:
    """Repeated columns may change the scale, and so whether the header has to repeat."""
    layout = _laid_out(printout, setup, edit)
    if columns := repeated_columns(printout, setup.edited(edit), layout.scale, layout.across):
        layout = _laid_out(printout, setup, edit := replace(edit, repeat_columns=columns))
    return _with_header(printout, setup, edit, layout)


def _with_header(printout: Printout, setup: PageSetup, edit: PageEdit, layout: Layout) -> Layout:
    """Repeats the header if it has to, on the pages of `layout`, which the edit gives."""
    rows = repeated_rows(printout, setup.edited(edit), layout.scale, layout.down)
    return _laid_out(printout, setup, replace(edit, repeat_rows=rows)) if rows else layout


def _laid_out(printout: Printout, setup: PageSetup, edit: PageEdit, adds_breaks: bool = True) -> Layout:
    """The pages that the edit gives, with the breaks that they need added to it."""
    result = setup.edited(edit)
    scale = _scale(printout, result)
    width, height = (length / scale for length in result.room)
    wide, tall = result.fit or (0, 0)
    adds_breaks = adds_breaks and len(setup.print_area) < 2
    across, down = Pages([printout.columns.span[0]]), Pages([printout.rows.span[0]])
    if wide != 1:
        kept = None if adds_breaks and not wide else setup.column_breaks
        across = printout.columns.paginate(width, result.repeat_columns, kept)
    if tall != 1:
        down = printout.rows.paginate(height, result.repeat_rows, None if adds_breaks else setup.row_breaks)
    if down.breaks and result.fit:  # Fit to Page overrides manual breaks, and a scale does not.
        percent = _largest_percent(printout, result, wide) if wide else 100
        return _laid_out(printout, setup, replace(edit, fit=None, scale=percent))
    edit = replace(edit, row_breaks=tuple(down.breaks), column_breaks=tuple(across.breaks))
    return Layout(edit, scale, across, down)
