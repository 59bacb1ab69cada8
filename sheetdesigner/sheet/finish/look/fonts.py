"""Gives a table one font, where pasting left stray faces and sizes."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from ....xlsx.address import Area
from ....xlsx.styles.model import Font, Look
from ...model import Component
from .brush import Brush

_SMALL_PRINT = 9  # points
_LARGEST_STRAY_STEP = 4  # points; a size further from the rest was chosen


def unify_fonts(brush: Brush, block: Component) -> None:
    """The body's cells take the font that most of them have, and the headings that of most headings."""
    assert block.table
    normal = brush.normal.font
    if brush.restyle:
        brush.overrule(block.area, Look(font=brush.style.font or normal.name, size=normal.size))
        return
    if usual := _body_font(brush, block):
        for area in _between_headers(block):
            _unify(brush, area, *usual)
    lowest = block.header._replace(top=block.header.bottom)
    if block.header_rows and (fonts := Counter(value.style.font[:2] for value in brush.values(lowest))):
        own = max(fonts, key=lambda font: (fonts[font], font == usual))
        # Headings that were typed over pasted records still have the workbook's own font.
        is_left_over = usual and own == normal[:2] and usual[1] >= own[1] - 1
        _unify(brush, lowest, *(usual if usual and is_left_over else own), are_bold=True)


def _body_font(brush: Brush, block: Component) -> tuple[str, float] | None:
    """It is the one that most cells have, unless that is small print and many have the workbook's own."""
    assert block.table
    usual, normal = block.table.marks.font, brush.normal.font[:2]
    if not usual or usual[1] > _SMALL_PRINT or normal[1] <= usual[1]:
        return usual
    fonts = [value.style.font[:2] for value in brush.values(block.body)]
    return normal if fonts.count(normal) * 10 >= len(fonts) else usual


def _between_headers(block: Component) -> list[Area]:
    """Returns the stretches of the body that repeated headers leave."""
    assert block.table
    repeats = (block.area.top + each.offset for each in block.table.special_rows if each.role == "header")
    ends = pairwise([block.body.top - 1, *repeats, block.area.bottom + 1])
    return [
        block.area._replace(top=above + 1, bottom=below - 1) for above, below in ends if below > above + 1
    ]


def _unify(brush: Brush, area: Area, name: str, size: float, are_bold: bool = False) -> None:
    has_other_scripts = not all(value.text.isascii() for value in brush.values(area))

    def is_stray(font: Font) -> bool:
        """Larger bold text is a heading. An East Asian face beside a Latin one may serve another script."""
        is_a_heading = font.bold and font.size > size and not are_bold
        if font[:2] == (name, size) or is_a_heading or abs(font.size - size) > _LARGEST_STRAY_STEP:
            return False
        return font.name == name or not has_other_scripts or (font.name.isascii() and name.isascii())

    house, which = brush.style.font, brush.canvas.cells.within(area)
    face = house if house and name == brush.normal.font.name else name
    brush.overrule(
        which[brush.cells_that(lambda style: is_stray(style.font), which)], Look(font=face, size=size)
    )
