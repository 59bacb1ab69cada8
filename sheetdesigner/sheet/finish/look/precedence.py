"""Whose formatting wins in one cell: the house style's, or the author's."""

from __future__ import annotations

import re
from dataclasses import replace
from enum import IntEnum
from typing import Any

import numpy as np

from ....core.arrays import Ints
from ....core.colours import contrast, luminance
from ....xlsx.areas import Locator
from ....xlsx.cells.arrays import Cells
from ....xlsx.cells.strings import RichText
from ....xlsx.concealment import hides_value
from ....xlsx.sheet import Sheet
from ....xlsx.styles.model import BLACK, NO_EDGE, NO_FILL, SIDES, WHITE, CellStyle, Look, Style
from ...roles import PLAIN, house_look, is_exported, role_of, taking_off
from .canvas import Wish

READABLE = 4.5  # contrast
_FAINT = 1.5  # contrast; text so close to its ground was meant to be overlooked
_PALE = 0.6  # luminance from which a colour is a tint, under which any dark text can be read
# Another face would turn these into other signs, or break the way that their characters line up.
_SPECIAL_FACE = re.compile(
    r"dings|symbol|marlett|code|ean|upc|mono|courier|consol|ocr|micr\b|mt extra", re.IGNORECASE
)
_COLOUR_IN_FORMAT = re.compile(
    r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.IGNORECASE
)
# These alignments do more than pick a side, as centring across a selection stands in for a merge.
_SPREADING = "centerContinuous", "fill", "distributed"
_RESTYLED = frozenset({*SIDES, "fill", "font", "size"})
_EXPORTED = frozenset({*SIDES, "bold", "horizontal"})


class Condition(IntEnum):
    """What else may colour a cell, and so limits the colours that it can safely be given."""

    NONE = 0
    RECOLOURED = 1  # a rule may change its fill or its text, or its text has colours of its own
    FADED = 2  # a rule may turn its text pale, which is how people hide a zero or an error


def conditions(sheet: Sheet, cells: Cells) -> Ints:
    found = np.zeros(len(cells), np.int8)
    values = cells.contents.values
    is_mixed = np.fromiter((isinstance(text, RichText) for text in values.strings), bool, len(values.strings))
    if is_mixed.any():
        found[is_mixed[values.text[cells.source]]] = Condition.RECOLOURED
    for condition in (Condition.RECOLOURED, Condition.FADED):
        if areas := [rule.areas for rule in sheet.rules if _condition_of(rule.kind, rule.look) == condition]:
            found[Locator(np.concatenate(areas)).find(cells.row, cells.column) >= 0] = condition
    return found


def _condition_of(kind: str, look: Look) -> Condition:
    if look.colour and not look.fill and luminance(look.colour) > _PALE:
        return Condition.FADED
    recolours = look.colour or look.fill or kind in ("colorScale", "dataBar")
    return Condition.RECOLOURED if recolours else Condition.NONE


def has_plain_text(style: Style, normal: Style) -> bool:
    """Whether neither its font nor its number format gives its text a colour."""
    return style.font.colour in (BLACK, normal.font.colour) and not _COLOUR_IN_FORMAT.search(
        style.number_format
    )


def has_a_special_face(style: Style) -> bool:
    return bool(_SPECIAL_FACE.search(style.font.name))


def settle(wish: Wish, style: Style, condition: int, normal: Style, restyle: bool) -> Look:
    """Returns the part of the wish that this cell takes, less what it has already."""
    named, earlier = wish.look.cell_style, house_look(style)
    undone = taking_off(earlier, style, normal.font)
    if role_of(style) and (not named or _is_finished(style, named, restyle)):
        taken = _taken(_for_finished(wish, undone, restyle), style, condition, normal)
    else:  # The look of another role or theme gives way. A named style of the author's keeps its cells.
        taken = undone.changes() | _taken(wish, style.with_look(undone), condition, normal)
        taken["cell_style"] = named if role_of(style) or style.cell_style in (None, PLAIN) else None
    return Look(
        **{name: each for name, each in taken.items() if style.with_look(Look(**{name: each})) != style}
    )


def _is_finished(style: Style, wanted: CellStyle, restyle: bool) -> bool:
    """The cell has the named style of its role. With `--restyle`, that must be in the theme's colours too."""
    has_the_role = role_of(style) == role_of(Style(cell_style=wanted))
    return has_the_role and (not restyle or house_look(style) == wanted.look)


def _for_finished(wish: Wish, undone: Look, restyle: bool) -> Wish:
    """What the user changed in a finished cell stays. It still takes a house font, and yields to a rule."""
    wanted = wish.look.changes()
    replaces = wish.replaces & _RESTYLED if restyle else frozenset()
    if wanted.get("bottom") == undone.bottom == NO_EDGE:
        replaces |= {"bottom"}
    return Wish(Look(**{name: wanted[name] for name in {"font", *replaces} if name in wanted}), replaces)


def _taken(wish: Wish, style: Style, condition: int, normal: Style) -> dict[str, Any]:
    wanted, replaces = replace(wish.look, cell_style=None).changes(), wish.replaces
    if is_exported(style):
        wanted = dict.fromkeys(SIDES, NO_EDGE) | {"bold": False} | wanted
        replaces |= _EXPORTED
    left_plain = {
        "font": style.font.name == normal.font.name,
        "size": style.font.size == normal.font.size,
        "bold": not style.font.bold,
        "colour": style.font.colour in (BLACK, normal.font.colour),
        "fill": not style.is_coloured,
        "horizontal": style.horizontal == "general",
        "vertical": style.vertical == "bottom",
        "indent": not style.indent,
        **{side: edge is None for side, edge in zip(SIDES, style.borders, strict=True)},
    }
    taken = {name: value for name, value in wanted.items() if name in replaces or left_plain[name]}
    if has_a_special_face(style) or hides_value(style):
        taken.pop("font", None)
        taken.pop("size", None)
    if style.rotation or style.horizontal in _SPREADING:
        taken.pop("horizontal", None)
    if style.rotation:
        taken.pop("vertical", None)
    if taken.get("horizontal", style.horizontal) not in ("left", "right") or style.rotation:
        taken.pop("indent", None)
    _keep_readable(taken, style, condition)
    return taken


def _keep_readable(taken: dict[str, Any], style: Style, condition: int) -> None:
    """Drops the colours that would make the text hard to read in any state, or show what was hidden."""
    fill = taken.get("fill")
    is_faint = contrast(style.font.colour, style.fill or WHITE) < _FAINT
    if hides_value(style) or is_faint or (condition == Condition.FADED and fill):
        fill = taken["fill"] = taken["colour"] = None
    elif fill and style.is_reversed and not taken.get("colour"):
        taken["colour"] = BLACK  # pale text cannot outlive its dark fill
    if condition and not (fill and style.is_reversed):
        taken["colour"] = None
    was = contrast(style.font.colour, style.fill or WHITE)
    ground = WHITE if fill == NO_FILL else fill or style.fill or WHITE
    if taken.get("colour") and contrast(taken["colour"], ground) < READABLE:
        taken["colour"] = None
    is_readable = contrast(taken.get("colour") or style.font.colour, ground) >= min(READABLE, was * 0.85)
    if fill and (not is_readable or (condition and luminance(ground) < _PALE)):
        taken["fill"] = taken["colour"] = None
    for name in ("fill", "colour"):
        if not taken.get(name):
            taken.pop(name, None)
