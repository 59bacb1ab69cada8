"""A cell's value as the text that shows, in the colour that its number format names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from xlfmt import format_value

from ..text.numbers import displayed, is_date, is_general
from ..xlsx.cells.strings import RichText, TextRun
from ..xlsx.cells.values import Kind
from ..xlsx.concealment import FORMAT_COLOURS
from ..xlsx.styles.model import Font
from .cells import ShownCell
from .lettering import text_width

GAP = "\ue000"  # stands where a format such as `$* 0` pushes its two halves to the sides of the cell
_UNKNOWN_RESULT, _GREY = "=…", "8C8C8C"
_REPEAT = re.compile(r'("[^"]*"|\[[^\]]*\]|[\\_].)|\*.')


def shown_runs(
    cell: ShownCell, room: float, give: float, palette: Sequence[str], date1904: bool
) -> list[TextRun]:
    """A number that does not fit in `room` loses decimals if its format is General, and else shows as ###.

    One that is only too wide by the factor `give` is kept, to be set a little smaller.
    """
    font, code, value = cell.style.font, cell.style.number_format, cell.value
    if cell.unknown:
        return [TextRun(_UNKNOWN_RESULT, Font(font.name, font.size, colour=_GREY))]
    if isinstance(value, str):
        is_error = cell.kind == Kind.CONSTANT and value.startswith("#")
        text = value if is_error or is_general(code) else displayed(str(value), code)
        if isinstance(value, RichText) and text.strip() == value.strip():
            return value.runs(font, palette)
    elif is_general(code):
        text = _general(value, font, room)
    elif is_date(code) and value < 0 and not date1904 and ";" not in code:
        text = _hashes(font, room)
    else:
        value = float(f"{value:.15g}")  # Excel shows zeros after the fifteenth digit
        text = displayed(value, _REPEAT.sub(lambda found: found[1] or f'"{GAP}"', code), date1904)
    font = font._replace(colour=_format_colour(value, code) or font.colour)
    if cell.kind == Kind.NUMBER and text_width(text.replace(GAP, "").strip(), font) > room * give:
        text = _hashes(font, room)
    return [TextRun(text, font)]


def _general(value: float, font: Font, room: float) -> str:
    """Excel rounds until the number fits, and turns to an exponent only when the whole part does not."""
    text = displayed(value, "General")
    if text_width(text, font) <= room:
        return text
    decimals = range(len(text.partition(".")[2]) - 1, -1, -1) if "E" not in text else ()
    rounded = (displayed(value, "0." + "#" * places).rstrip(".") for places in decimals)
    exponents = (
        displayed(value, "0." + "#" * places + "E+00").replace(".E", "E") for places in range(5, -1, -1)
    )
    return next(
        (each for way in (rounded, exponents) for each in way if text_width(each, font) <= room), text
    )


def _hashes(font: Font, room: float) -> str:
    return "#" * max(int(min(room, 2000) / text_width("#", font)), 1)


def _format_colour(value: float | str, code: str) -> str | None:
    if "[" in code:
        with suppress(ArithmeticError, ValueError, LookupError):
            return FORMAT_COLOURS.get((format_value(value, code).color or "").lower().replace(" ", ""))
    return None
