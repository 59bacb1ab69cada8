"""Binds SVG pages into a PDF with Typst, which keeps text as text and embeds the glyphs that it uses."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .errors import UsageError

if TYPE_CHECKING:
    from typst import Fonts

# Typst holds about 12 kB for each text of the last ten files that it made, so a long one is made in parts.
_TEXTS_IN_A_PART, _CHARACTERS_IN_A_PART = 4000, 10_000_000
# Users' words reach Typst only as data, so none of them can be taken for its markup.
_BINDER = b"""
#let book = json("book.json")
#set document(title: book.title, date: none)
#set text(font: ("DejaVu Sans", "Inter"))
#show heading: hide
#for (number, (width, height, bookmark)) in book.pages.enumerate() {
  page(width: width * 1pt, height: height * 1pt, margin: 0pt, {
    if bookmark != "" { place(heading(bookmark)) }
    place(image(str(number) + ".svg", width: 100%, height: 100%))
  })
}
"""
_SPECIMEN = b'#set document(date: datetime(year: 2000, month: 1, day: 1))\n#json("letters.json").join(" ")'
_NOT_DISPLAYED = re.compile(r'the text `?"(.+?)"`? could not be displayed')


class PdfPage(NamedTuple):
    svg: str  # a whole document, which is stretched over the page
    width: float  # in points
    height: float
    bookmark: str = ""


def pdf_of(pages: Iterable[PdfPage], title: str = "", font_folders: Sequence[Path] = ()) -> bytes:
    """Returns the PDF file. Its fonts are the installed ones, and those in the folders."""
    parts = [_bound(part, title, _fonts(*font_folders)) for part in _in_parts(pages)]
    if len(parts) == 1:
        return parts[0]
    from pypdf import PdfWriter  # Few files are this long, and it is slow to import.

    writer, stream = PdfWriter(), io.BytesIO()
    for part in parts:
        writer.append(io.BytesIO(part))
    writer.metadata = {"/Title": title}
    writer.write(stream)
    return stream.getvalue()


def letters_without_a_font(letters: Iterable[str], font_folders: Sequence[Path] = ()) -> list[str]:
    """Lists those that no font has. Typst names them when it is asked for an archival PDF."""
    fonts = _fonts(*font_folders)
    unusual = sorted(each for each in letters if each > "\u017f" and each.isprintable())
    import typst

    try:
        if unusual:
            files = {"main.typ": _SPECIMEN, "letters.json": json.dumps(unusual).encode()}
            _compile(files, fonts, pdf_standards="a-2b")
    except typst.TypstError as error:
        return sorted(set(_NOT_DISPLAYED.findall(error.diagnostic)))
    return []


@cache
def _fonts(*folders: Path) -> Fonts:
    if not find_spec("typst"):  # It is not installed where it has no wheel.
        raise UsageError("a PDF needs the typst package, which has no wheel for this system; install it")
    import typst

    return typst.Fonts(font_paths=list(folders))


def _in_parts(pages: Iterable[PdfPage]) -> Iterator[list[PdfPage]]:
    part: list[PdfPage] = []
    fullness = 0.0
    for page in pages:
        if fullness >= 1:
            yield part
            part, fullness = [], 0
        part.append(page)
        fullness += page.svg.count("<text") / _TEXTS_IN_A_PART + len(page.svg) / _CHARACTERS_IN_A_PART
    yield part


def _bound(pages: Sequence[PdfPage], title: str, fonts: Fonts) -> bytes:
    book = json.dumps({"title": title or None, "pages": [page[1:] for page in pages]}, ensure_ascii=False)
    files = {f"{number}.svg": page.svg.encode() for number, page in enumerate(pages)}
    files |= {"main.typ": _BINDER, "book.json": book.encode(errors="replace")}
    return _compile(files, fonts)


def _compile(files: dict[str, bytes], fonts: Fonts, **options: str) -> bytes:
    import typst

    # Its annotations lack the form that takes files in memory.
    return typst.compile(files, font_paths=fonts, pdf_tags=False, **options)  # type: ignore[call-overload, no-any-return]
