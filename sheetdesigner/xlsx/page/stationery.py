"""Reads what a printer needs beyond the page breaks: the paper, its header and footer, and print options."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..markup import Element, find, find_all, is_true, local_name, to_number
from ..package.archive import Package
from .setup import PAPERS, Margins, read_margins

# The other sizes that the file can name by a code, in inches.
_MORE_PAPERS = {
    **{2: (8.5, 11), 4: (17, 11), 6: (5.5, 8.5), 7: (7.25, 10.5), 10: (8.27, 11.69), 14: (8.5, 13)},
    **{15: (8.46, 10.83), 16: (10, 14), 17: (11, 17), 18: (8.5, 11), 20: (4.125, 9.5), 24: (17, 22)},
    **{25: (22, 34), 26: (34, 44), 27: (4.33, 8.66), 28: (6.38, 9.02), 33: (9.84, 13.9), 34: (6.93, 9.84)},
    **{41: (8.5, 13), 43: (3.94, 5.83), 66: (16.54, 23.39), 70: (4.13, 5.83)},
}
_SIZES = {str(code): size for code, size in _MORE_PAPERS.items()}
_SIZES |= {str(each.code): (each.width, each.height) for each in PAPERS.values()}
_INCHES = {"mm": 1 / 25.4, "cm": 1 / 2.54, "in": 1, "pt": 1 / 72, "pc": 1 / 6, "pi": 1 / 6}
_SMALLEST_PAPER, _LARGEST_PAPER = 1, 200  # inches; a PDF's page can be no larger
_ERRORS = {"blank": "", "dash": "--", "NA": "#N/A"}
_SHAPE = re.compile(r"<v:shape\s([^>]*)>\s*<v:imagedata\s([^>]*)>")
_ATTRIBUTE = re.compile(r"""([\w:]+)=["']([^"']*)""")


class Logo(NamedTuple):
    """A picture in a header or a footer."""

    part: str
    width: float  # in inches
    height: float
    crop: tuple[float, ...]  # the shares that are cut off at the left, top, right and bottom


@dataclass(frozen=True)
class Stationery:
    size: tuple[float, float] | None  # of the upright paper in inches, or None if it names none
    orientation: str
    margins: Margins
    centred: tuple[bool, bool]  # across and down
    gridlines: bool
    headings: bool
    across_first: bool  # Pages are numbered over, then down.
    first_number: int | None
    errors: str | None  # what prints in place of an error value
    texts: Mapping[str, str]  # Headers and footers in Excel's codes, by names such as "oddHeader".
    has_first: bool  # The first page has a header and a footer of its own.
    has_even: bool
    scales_texts: bool
    logos: Mapping[str, Logo]  # by their place, such as "LH" or "CFFIRST"


def read_stationery(package: Package, part: str, root: Element) -> Stationery:
    """`root` is that of a worksheet or of a chart sheet."""
    setup, options, texts = (
        {} if (node := find(root, name)) is None else dict(node.items())
        for name in ("pageSetup", "printOptions", "headerFooter")
    )
    first = to_number(setup.get("firstPageNumber", "1"))
    return Stationery(
        size=_size(setup) if find(root, "pageSetup") is not None else None,
        orientation=setup.get("orientation", "default"),
        margins=read_margins(root) or Margins(),
        centred=(is_true(options.get("horizontalCentered")), is_true(options.get("verticalCentered"))),
        gridlines=is_true(options.get("gridLines")),
        headings=is_true(options.get("headings")),
        across_first=setup.get("pageOrder") == "overThenDown",
        first_number=int(first) if first is not None and is_true(setup.get("useFirstPageNumber")) else None,
        errors=_ERRORS.get(setup.get("errors", "")),
        texts={local_name(node): node.text or "" for node in find_all(root, "headerFooter/*")},
        has_first=is_true(texts.get("differentFirst")),
        has_even=is_true(texts.get("differentOddEven")),
        scales_texts=is_true(texts.get("scaleWithDoc", "1")),
        logos=dict(_logos(package, part)) if find(root, "legacyDrawingHF") is not None else {},
    )


def _size(setup: Mapping[str, str]) -> tuple[float, float] | None:
    """Excel leaves the code out when the paper is Letter."""
    width, height = (_inches(setup.get(name, "")) for name in ("paperWidth", "paperHeight"))
    if min(width, height) >= _SMALLEST_PAPER and max(width, height) <= _LARGEST_PAPER:
        return width, height
    return _SIZES.get(setup.get("paperSize", "1"))


def _inches(length: str) -> float:
    return (to_number(length[:-2]) or 0) * _INCHES.get(length[-2:], 0)


def _logos(package: Package, part: str) -> Iterator[tuple[str, Logo]]:
    """Excel's VML is not always well-formed, so it is searched and not parsed."""
    for drawing in package.linked(part, "vmlDrawing"):
        targets = {link.id: link.part for link in package.links(drawing)}
        for tags in _SHAPE.findall(package.read(drawing).decode(errors="replace")):
            shape, image = (dict(_ATTRIBUTE.findall(each)) for each in tags)
            style = dict(re.findall(r"([\w-]+):\s*([^;\s]+)", shape.get("style", "")))
            width, height = (_inches(style.get(name, "")) for name in ("width", "height"))
            crop = (_share(image.get("crop" + side, "0")) for side in ("left", "top", "right", "bottom"))
            yield (
                shape.get("id", ""),
                Logo(targets.get(image.get("o:relid", ""), ""), width, height, tuple(crop)),
            )


def _share(text: str) -> float:
    """VML writes a share as a decimal, or as 65,536ths with an f after them."""
    return (to_number(text.removesuffix("f")) or 0) / (2**16 if text.endswith("f") else 1)
