"""Sets a page's header and footer, from Excel's codes such as `&LDraft&RPage &P of &N`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...core.geometry import Box
from ...xlsx.cells.strings import TextRun
from ...xlsx.concealment import is_legible
from ...xlsx.drawings.figures import Picture
from ...xlsx.page.setup import PIXELS_PER_INCH
from ...xlsx.page.stationery import Stationery
from ...xlsx.styles.colours import tinted
from ...xlsx.styles.model import Font
from ...xlsx.workbook import Workbook
from ..drawings import draw_picture
from ..lettering import block_height, set_lines, wrapped
from ..sight import Sight
from .pages import Paper

_CODE = re.compile(r'&("[^"]*"|\d{1,3}|K[\dA-Fa-f]{6}|K\d\d[+-]\d{3}|P[+-]\d{1,6}|.)', re.DOTALL)
_SIDES = {"L": "left", "C": "center", "R": "right"}
_TRAITS = {
    "U": ("u", "single"),
    "E": ("u", "double"),
    "S": ("strike", ""),
    "X": ("vertAlign", "superscript"),
    "Y": ("vertAlign", "subscript"),
}
_BOLD = re.compile("bold|fett|gras|negri|grassetto|vet|полужирный|太字|加粗", re.IGNORECASE)
_ITALIC = re.compile("it[aá]li|[ck]ursi|corsivo|курсив|斜", re.IGNORECASE)
_LINE_SPACING = 1.2  # in ems
_LONGEST = 1000  # characters; Excel allows 255


class PageFacts(NamedTuple):
    number: int
    is_first: bool  # of its sheet
    fields: Mapping[str, str]  # what the codes N, A, F, D and T stand for


class RunningTexts(NamedTuple):
    markup: str
    lacks_a_picture: bool


def draw_running_texts(
    book: Workbook, stationery: Stationery, paper: Paper, scale: float, page: PageFacts
) -> RunningTexts:
    is_even = stationery.has_even and page.number % 2 == 0
    turn = "first" if stationery.has_first and page.is_first else "even" if is_even else "odd"
    scale = scale if stationery.scales_texts else 1
    drawn: list[str | None] = []
    for end in ("Header", "Footer"):
        for side, runs, has_logo in _sections(stationery.texts.get(turn + end, "")[:_LONGEST], book, page):
            name = side + end[0] + ("" if turn == "odd" else turn.upper())
            if has_logo and (logo := stationery.logos.get(name)):
                size = logo.width * PIXELS_PER_INCH * scale, logo.height * PIXELS_PER_INCH * scale
                picture = Picture(
                    _place(*size, side, end, stationery, paper), part=logo.part, crop=Box(*logo.crop)
                )
                image = draw_picture(book, picture, Sight(paper.whole)) if min(size) >= 1 else None
                drawn.insert(0, image and image.markup)
            if any(run.text.strip() for run in runs):
                sized = [TextRun(text, font._replace(size=font.size * scale)) for text, font in runs]
                lines = wrapped(sized, paper.body.width)
                box = _place(
                    paper.body.width, block_height(lines, _LINE_SPACING), side, end, stationery, paper
                )
                drawn.append(set_lines(lines, box, _SIDES[side], box.top, _LINE_SPACING, Sight(paper.whole)))
    return RunningTexts("".join(filter(None, drawn)), None in drawn)


def _place(width: float, height: float, side: str, end: str, stationery: Stationery, paper: Paper) -> Box:
    left = paper.body.left + (paper.body.width - width) * "LCR".index(side) / 2
    if end == "Header":
        return Box.sized(left, stationery.margins.header * PIXELS_PER_INCH, width, height)
    foot = paper.whole.bottom - stationery.margins.footer * PIXELS_PER_INCH
    return Box.sized(left, foot - height, width, height)


def _sections(codes: str, book: Workbook, page: PageFacts) -> Iterator[tuple[str, list[TextRun], bool]]:
    """Yields each section's side, its runs, and whether it asks for a picture. A file's path never prints."""
    normal = book.styles[0]
    plain = Font(normal.font.name, normal.font.size)
    runs: dict[str, list[TextRun]] = {side: [] for side in _SIDES}
    side, font, logos = "C", plain, set()
    for place, piece in enumerate(_CODE.split(codes)):
        words = piece if place % 2 == 0 else _field(piece, page)
        if words is not None:
            runs[side] += [TextRun(words, font)] if words and is_legible(font, normal) else []
        elif piece in _SIDES:
            side, font = piece, plain
        elif piece == "G":
            logos.add(side)
        else:
            font = _restyled(font, piece, book.palette)
    return ((side, own, side in logos) for side, own in runs.items())


def _field(code: str, page: PageFacts) -> str | None:
    if code[0] == "P":
        return str(page.number + int(code[1:] or 0))
    return code if code == "&" else page.fields.get(code)


def _restyled(font: Font, code: str, palette: Sequence[str]) -> Font:
    if code[0] == '"':
        name, _, style = code.strip('"').partition(",")
        bold, italic = bool(_BOLD.search(style)), bool(_ITALIC.search(style))
        return font._replace(name=font.name if name in ("", "-", "+") else name, bold=bold, italic=italic)
    if code.isdecimal():
        return font._replace(size=int(code))
    if code[0] == "K" and len(code) > 1:
        if code[3] not in "+-":
            return font._replace(colour=code[1:].upper())
        return font._replace(
            colour=tinted(palette[int(code[1:3]) % len(palette)], min(int(code[3:]) / 100, 1))
        )
    if code in _TRAITS:
        return font._replace(traits=font.traits ^ {_TRAITS[code]})
    return font._replace(bold=font.bold != (code == "B"), italic=font.italic != (code == "I"))
