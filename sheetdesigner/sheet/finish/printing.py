"""Sets a sheet up for printing, in whatever its author left unset."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from math import floor

from ...core.geometry import PIXELS_PER_POINT
from ...xlsx.page.reader import read_page_setup
from ...xlsx.page.setup import Margins, Orientation, PageEdit, PageSetup
from ..changes import Wording
from ..draft import Draft
from ..job import Job
from ..measure.snapshot import SheetSnapshot
from .pagination import Pages
from .paper import paper_named, usual_paper
from .print_titles import titles_for
from .printout import Printout, printout_of

ONE_PAGE_WIDE = Wording("print-width", "set it to print one page wide", "", "it is wider than the page")
PAGES_WIDE = Wording("print-width", "set it to print on fewer pages across", "", "it prints in many strips")
ONE_PAGE = Wording("print-page", "set it to print on one page", "", "it prints on more pages than it needs")
REPEATED_HEADER = Wording(
    "print-header", "repeated the header on each page", "", "the header prints only once"
)
REPEATED_LABELS = Wording(
    "print-labels", "repeated the row labels on each page", "", "row labels print only once"
)
FOOTER = Wording("print-footer", "added page numbers", "", "its printed pages have no numbers")
PAPER = Wording("print-paper", "set the paper size", "", None)
BREAKS = Wording(
    "print-breaks", "added a page break", "added {count} page breaks", "a page ends inside a chart or table"
)

# The size of the printed text, in points: what reads with ease, and the least that is worth it to keep
# a table in one piece.
_EASY_TEXT, _SMALLEST_TEXT = 7, 6
_ALWAYS_READABLE = 0.85  # a scale that is accepted however small the author's own font is
_NO_WORSE = 0.92  # Portrait wins if its scale is this near to landscape's.
_NARROW_MARGINS = Margins(0.4, 0.4, 0.5, 0.6, 0.25, 0.3)
# What Excel, openpyxl and LibreOffice write unasked, in inches: left and right, then top and bottom.
_DEFAULT_MARGINS = {(0.7, 0.75), (0.75, 1.0), (0.7, 0.79), (0.51, 0.79), (0.79, 1.02), (0.79, 1.05)}
_FOOTER_LINE = 0.2  # inches between the footer's foot and the cells
_GROWING_LIST = 30  # rows; a list this long is not fitted to one page, which would shrink as the list grew
_DEFAULT_SHEET_NAME = re.compile(
    r"(sheet|tabelle|feuil|hoja|foglio|planilha|plan|blad|ark|arkusz|list|лист|munka|sayfa|工作表|シート)\s*\d*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Layout:
    """One way to print the sheet."""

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


def set_up_print(job: Job, draft: Draft, after: SheetSnapshot) -> None:
    theme = job.settings.theme
    asked = job.settings.paper or (theme and theme.paper)
    asked = paper_named(asked) if asked else None
    if (theme is None and not asked) or job.sheet.hidden:
        return
    stated = read_page_setup(job.book, job.sheet, draft.plan)
    paper = None if stated.paper else asked or (None if stated.implies_letter else usual_paper(job.book))
    setup = replace(stated, paper=stated.paper or paper)
    edit, is_too_wide = PageEdit(), False
    if theme and (printout := printout_of(after, setup)):
        is_too_wide = printout.columns.length > setup.room[0]
        being_finished = not draft.plan.empty and not job.marks
        edit = _page_edit(printout, setup, job.sheet.name, being_finished)
    # A set-up that names no paper means Letter, so the paper goes with any change.
    if edit != PageEdit() or (asked and paper):
        draft.plan.printing = replace(edit, paper=paper)
        for wording in _wordings(edit, is_too_wide) or [PAPER]:
            draft.note(wording)


def _page_edit(printout: Printout, setup: PageSetup, name: str, being_finished: bool) -> PageEdit:
    """A sheet that prints well on one page gets a footer only along with the rest of its finish."""
    paginated_by_author = any(
        (setup.fit, setup.scale, setup.row_breaks, setup.column_breaks, setup.repeat_columns)
    )
    layout = _authors_layout(printout, setup) if paginated_by_author else _best_layout(printout, setup)
    edit = layout.edit
    is_ours = not paginated_by_author and (edit != PageEdit() or being_finished)
    if (layout.pages > 1 or is_ours) and _has_room_for_footer(setup.edited(edit)):
        edit = replace(edit, footer=("" if _DEFAULT_SHEET_NAME.fullmatch(name) else "&A", "&P / &N"))
    return edit


def _has_room_for_footer(setup: PageSetup) -> bool:
    margins = setup.margins or Margins()
    return not (setup.has_footer or setup.numbers_pages) and margins.bottom - margins.footer >= _FOOTER_LINE


def _authors_layout(printout: Printout, setup: PageSetup) -> _Layout:
    """The author's pages stay as they are. Titles are added only where they push no row onto a new page."""
    width, height = setup.room
    across, down = setup.fit or (0, 0)
    limits = [across * width / max(printout.columns.length, 1), down * height / max(printout.rows.length, 1)]
    scale = min([1, *filter(None, limits)]) if setup.fit else (setup.scale or 100) / 100
    plain = _laid_out(printout, setup, PageEdit(), scale, keeps_breaks=True)
    if down == 1:
        return plain
    titled = _laid_out(printout, setup, _titles(printout, setup, plain), scale, keeps_breaks=True)
    return plain if setup.row_breaks and titled.pages > plain.pages else titled


def _best_layout(printout: Printout, setup: PageSetup) -> _Layout:
    """The fewest pages on which the text reads with ease, or else the largest text on one page's width."""
    natural = _with_titles(printout, setup, PageEdit(), 1)
    if natural.pages == 1:
        return natural
    easy, smallest = (_scale_for(points, printout) for points in (_EASY_TEXT, _SMALLEST_TEXT))
    orientations: list[Orientation] = [setup.orientation] if setup.orientation else ["portrait", "landscape"]
    margins = [None, _NARROW_MARGINS] if _has_default_margins(setup) else [None]
    sheets = [
        PageEdit(orientation=None if setup.orientation else orientation, margins=each)
        for orientation in orientations
        for each in margins
    ]
    layouts = [_one_page_wide(printout, setup, each) for each in sheets]
    if not _has_growing_list(printout):
        layouts += [_one_page(printout, setup, each) for each in sheets]
    # Where no way reads with ease, those that come nearest will do.
    enough = max(min(easy, max(each.scale for each in layouts) * _NO_WORSE), smallest)
    has_drawings = any(each.is_drawing for each in printout.rows.blocks)
    readable = [
        each for each in layouts if each.scale >= (smallest if has_drawings and each.pages == 1 else enough)
    ]
    if not readable:
        return _pages_wide(printout, setup, sheets[-1], easy)
    least = min((each.cut_drawings, each.pages) for each in readable)
    best = _plainest([each for each in readable if (each.cut_drawings, each.pages) == least])
    is_gain = natural.across.count > 1 or best.pages == 1 or natural.cut_drawings or natural.edit.row_breaks
    return best if is_gain else _one_page_wide(printout, setup, PageEdit())


def _plainest(layouts: list[_Layout]) -> _Layout:
    """The first that prints about as large as any: portrait before landscape, and usual margins first."""
    largest = max(each.scale for each in layouts)
    return next(each for each in layouts if each.scale >= largest * _NO_WORSE)


def _scale_for(points: float, printout: Printout) -> float:
    font_size = printout.font_size or 11 * PIXELS_PER_POINT
    return min(points * PIXELS_PER_POINT / font_size, _ALWAYS_READABLE)


def _has_default_margins(setup: PageSetup) -> bool:
    left, right, top, bottom, *_ = (round(inches, 2) for inches in setup.margins or Margins())
    return (left, top) == (right, bottom) and (left, top) in _DEFAULT_MARGINS and not setup.has_header


def _has_growing_list(printout: Printout) -> bool:
    return any(
        each.table and each.table.is_list and each.area.rows > _GROWING_LIST for each in printout.tables
    )


def _one_page_wide(printout: Printout, setup: PageSetup, sheet: PageEdit) -> _Layout:
    scale = min(setup.edited(sheet).room[0] / max(printout.columns.length, 1), 1)
    return _with_titles(printout, setup, replace(sheet, fit=(1, 0)), scale)


def _one_page(printout: Printout, setup: PageSetup, sheet: PageEdit) -> _Layout:
    width, height = setup.edited(sheet).room
    scale = min(width / max(printout.columns.length, 1), height / max(printout.rows.length, 1), 1)
    return _laid_out(printout, setup, replace(sheet, fit=(1, 1)), scale)


def _pages_wide(printout: Printout, setup: PageSetup, sheet: PageEdit, least_scale: float) -> _Layout:
    """As few pages across as the least scale allows, at the largest scale that needs no more."""
    labels = _titles(printout, setup.edited(sheet), _laid_out(printout, setup, sheet, least_scale))
    width = setup.edited(sheet).room[0]

    def across(percent: int) -> Pages:
        return printout.columns.paginate(width * 100 / percent, labels.repeat_columns)

    percent = floor(least_scale * 100)
    fewest = across(percent)
    while percent < 100 and across(percent + 1).count <= fewest.count:
        percent += 1
    # Excel ignores breaks between columns when it fits a sheet to a number of pages across.
    size = PageEdit(scale=percent) if across(percent).breaks else PageEdit(fit=(fewest.count, 0))
    return _with_titles(printout, setup, replace(sheet, scale=size.scale, fit=size.fit), percent / 100)


def _with_titles(printout: Printout, setup: PageSetup, edit: PageEdit, scale: float) -> _Layout:
    titles = _titles(printout, setup.edited(edit), _laid_out(printout, setup, edit, scale))
    edit = replace(edit, repeat_rows=titles.repeat_rows, repeat_columns=titles.repeat_columns)
    return _laid_out(printout, setup, edit, scale)


def _titles(printout: Printout, setup: PageSetup, layout: _Layout) -> PageEdit:
    return titles_for(printout, setup, layout.scale, layout.across, layout.down)


def _laid_out(
    printout: Printout, setup: PageSetup, edit: PageEdit, scale: float, keeps_breaks: bool = False
) -> _Layout:
    """The pages that the edit gives, with the breaks that they need added to it."""
    result = setup.edited(edit)
    width, height = (length / scale for length in result.room)
    wide, tall = result.fit or (0, 0)
    across, down = Pages([printout.columns.span[0]]), Pages([printout.rows.span[0]])
    if wide != 1:
        kept = setup.column_breaks if keeps_breaks or wide else None
        across = printout.columns.paginate(width, result.repeat_columns, kept)
    if tall != 1:
        kept = setup.row_breaks if keeps_breaks or len(setup.print_area) > 1 else None
        down = printout.rows.paginate(height, result.repeat_rows, kept)
    return _Layout(
        replace(edit, row_breaks=(*down.breaks,), column_breaks=(*across.breaks,)), scale, across, down
    )


def _wordings(edit: PageEdit, is_too_wide: bool) -> list[Wording]:
    across, down = edit.fit or (0, 0)
    size = ONE_PAGE if down == 1 else ONE_PAGE_WIDE if across == 1 else PAGES_WIDE
    if size == ONE_PAGE_WIDE and not is_too_wide:
        size = size._replace(problem=None)  # It only keeps the sheet so if a column is widened.
    return [
        *[size] * bool(edit.fit or edit.scale),
        *[REPEATED_HEADER] * bool(edit.repeat_rows),
        *[REPEATED_LABELS] * bool(edit.repeat_columns),
        *[BREAKS] * len(edit.row_breaks + edit.column_breaks),
        *[FOOTER] * bool(edit.footer),
    ]
