"""The classic arrangements of a sheet's pieces, from which the search sets out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .scene import GUTTER, SCREEN, Scene
from .tree import Node, shelf, stack

_BAND_COUNTS = 2, 3, 4


def classic_arrangements(scene: Scene) -> Iterator[Node | None]:
    """What prints is arranged by itself, with the rest beside it or under it."""
    printed = [n for n in scene.movable if scene.pieces[n].unit.prints]
    rest = [n for n in scene.movable if n not in printed]
    if not (printed and rest):
        yield from _with_notes(scene, scene.movable)
        return
    for page, aside in zip(_with_notes(scene, printed), _with_notes(scene, rest), strict=True):
        yield from (shelf(page, aside), stack(page, aside))


def _with_notes(scene: Scene, numbers: Sequence[int]) -> Iterator[Node | None]:
    """Loose notes get rows of their own, at the end."""
    notes = [n for n in numbers if n in scene.notes]
    for tree in _arrangements(scene, [n for n in numbers if n not in notes]):
        yield stack(tree, *notes)


def _arrangements(scene: Scene, numbers: Sequence[int]) -> Iterator[Node | None]:
    pieces = scene.pieces
    tables, charts = [n for n in numbers if n in scene.tables], [n for n in numbers if pieces[n].floats]
    small = [n for n in numbers if n not in tables and n not in charts]
    families = _families(scene, tables, small + charts)
    in_families = [n for family in families for n in family]
    yield stack(*numbers)
    yield _shelves(scene, numbers)
    yield shelf(stack(*tables), stack(*small, *charts))
    yield shelf(stack(*tables, *small), stack(*charts))
    yield stack(_shelves(scene, small), _shelves(scene, charts), _shelves(scene, tables))
    yield stack(_shelves(scene, small + charts), _shelves(scene, tables))
    yield stack(_shelves(scene, tables), _shelves(scene, small + charts))
    yield stack(*(shelf(first, stack(*rest)) for first, *rest in families))
    yield _shelves(scene, in_families)
    yield _shelves(scene, sorted(in_families, key=lambda n: (-len(pieces[n].widths), -_rows(scene, n))))
    leaders, others = (
        [n for n in small if n in scene.leaders],
        [n for n in in_families if n not in scene.leaders],
    )
    yield stack(_shelves(scene, leaders), _shelves(scene, sorted(others, key=lambda n: -_rows(scene, n))))
    for count in _BAND_COUNTS:
        yield stack(
            _shelves(scene, leaders), _bands(scene, sorted(others, key=lambda n: -pieces[n].width), count)
        )
        yield _bands(scene, in_families, count)
        yield _bands(scene, sorted(in_families, key=lambda n: (pieces[n].floats, -pieces[n].width)), count)
        yield _bands(scene, sorted(in_families, key=lambda n: -pieces[n].width), count)


def _families(scene: Scene, tables: Sequence[int], others: Sequence[int]) -> list[list[int]]:
    """Lists each table with the summaries and charts that read it."""
    source_of = {reader: source for source, reader in scene.related if source in tables}
    families = {n: [n] for n in tables}
    for number in others:
        families.setdefault(source_of.get(number, number), []).append(number)
    return list(families.values())


def _rows(scene: Scene, number: int) -> int:
    piece = scene.pieces[number]
    return 1 + (scene.rows_for(piece.height) if piece.floats else piece.unit.frame.rows)


def _shelves(scene: Scene, numbers: Sequence[int]) -> Node | None:
    """Fills shelves as words fill lines, with the drawings at the end of each."""
    pieces = scene.pieces
    shelves: list[list[int]] = []
    room = 0.0
    for number in numbers:
        if not shelves or pieces[number].width > room:
            shelves.append([])
            room = SCREEN[0]
        shelves[-1].append(number)
        room -= pieces[number].width + GUTTER
    return stack(*(shelf(*sorted(each, key=lambda n: pieces[n].floats)) for each in shelves))


def _bands(scene: Scene, numbers: Sequence[int], count: int) -> Node | None:
    """Fills stacks of about equal height, as text fills a newspaper's columns."""
    bands: list[list[int]] = [[] for _ in range(count)]
    total, done = sum(_rows(scene, n) for n in numbers), 0
    for number in numbers:
        middle = done + _rows(scene, number) / 2
        bands[int(middle / total * count)].append(number)
        done += _rows(scene, number)
    return shelf(*(stack(*sorted(band, key=lambda n: scene.pieces[n].unit.frame)) for band in bands))
