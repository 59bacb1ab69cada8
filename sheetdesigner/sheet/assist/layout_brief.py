"""Describes the pieces to be placed: what each is, where it was, its size, and what limits its place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil

from ...xlsx.address import LAST_COLUMN
from ..arrange.scene import Piece, Scene
from .briefing import type_name
from .prompts import alias, counted, quoted
from .ranges import least_size

_MOST_CLOSED = 8  # ranges that the model is told to avoid; the safety rules know them all
_MOST_WIDTHS = 12  # of one piece's columns
_MOST_MEMBERS = 6  # of a group, that are described


def piece_names(scene: Scene) -> dict[int, str]:
    """A piece of one component has that component's id. Several that move as one are a numbered group."""
    names, groups = {}, 0
    for number, piece in enumerate(scene.pieces):
        if len(members := piece.unit.components) == 1:
            names[number] = alias(members[0])
        elif members:
            names[number] = f"group{(groups := groups + 1)}"
    return names


def layout_brief(scene: Scene, words: Sequence[str]) -> str:
    """Writes a line for each piece. `words` describes each component."""
    names = piece_names(scene)
    lines = [f"Topic: {scene.structure.topic}"]
    for number, name in names.items():
        piece = scene.pieces[number]
        read = [names[source] for source, reader in scene.related if reader == number]
        facts = [*_size_and_limits(scene, piece), *([f"reads {' and '.join(read)}"] if read else [])]
        lines.append(f"{name}: {_what(scene, piece, words)}; {'; '.join(facts)}")
    if closed := (scene.limits.closed + scene.limits.occupied)[:_MOST_CLOSED]:
        lines.append("Keep empty: " + ", ".join(map(str, closed)))
    return "\n".join(lines)


def _what(scene: Scene, piece: Piece, words: Sequence[str]) -> str:
    components, members = scene.structure.components, piece.unit.components

    def described(number: int) -> str:
        kind = type_name(components[number]) if components[number].drawing is None else "chart or picture"
        return f"{'chart' if piece.chart else kind} {quoted(words[number])}".removesuffix(' ""')

    if len(members) == 1:
        return described(members[0])
    largest = sorted(members, key=lambda n: -components[n].area.size)[:_MOST_MEMBERS]
    parts = ", ".join(f"{described(n)} at {components[n].area}" for n in sorted(largest))
    return f"{len(members)} parts that move as one ({parts})"


def _size_and_limits(scene: Scene, piece: Piece) -> Iterator[str]:
    unit, (rows, columns) = piece.unit, least_size(scene, piece)
    yield f"fixed at {unit.frame}" if unit.pinned else f"was at {unit.frame}"
    size = f"{counted(rows, 'row')} x {counted(columns, 'column')}"
    if piece.floats:
        yield f"{size}, {ceil(piece.width)} x {ceil(piece.height)} px" + " or more: resizable" * piece.elastic
    else:
        widths = "+".join(f"{ceil(each)}" for each in piece.widths) if columns <= _MOST_WIDTHS else ""
        yield f"{size} of {widths or ceil(sum(piece.widths))} px" + ", resizable in width" * piece.elastic
        if piece.width > sum(piece.widths) + 1:
            yield f"its text runs on for {ceil(piece.width)} px"
    if not unit.pinned and unit.down == (0, 0):
        yield f"must start in row {unit.frame.top}"
    if not unit.pinned and unit.across == (0, 0):
        yield "must keep its columns"
    if piece.keeps_its_rows or any(claim.columns == LAST_COLUMN for claim in unit.claims):
        yield "nothing may stand beside it"
    reads_below = any(claim.bottom > unit.frame.bottom for claim in unit.claims)
    if reads_below or any(room.bars_drawings for room in piece.rooms_below):
        yield "nothing may stand under it"
    elif piece.rooms_below:
        yield "only a chart may stand under it"
