"""The classic arrangements of a sheet's pieces, from which the search sets out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from .scene import GUTTER, SCREEN, Scene
from .tree import Node, shelf, stack

_BAND_COUNTS = 1, 2, 3

_Family = list[int]  # a table and then the pieces that read it, or a piece that stands alone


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
    yield _shelves(scene, in_families)
    yield _sections(scene, families)
    yield _sections(scene, sorted(families, key=lambda family: family[0] in scene.tables))
    for count in _BAND_COUNTS:
        yield _bands(scene, families, count)
        yield _bands(scene, sorted(families, key=lambda family: -_width(scene, family)), count)
        yield _bands(scene, [[n] for n in sorted(in_families, key=lambda n: -pieces[n].width)], count)


def _families(scene: Scene, tables: Sequence[int], others: Sequence[int]) -> list[_Family]:
    """Lists each table with the summaries and charts that read it."""
    source_of = {reader: source for source, reader in scene.related if source in tables}
    families = {n: [n] for n in tables}
    for number in others:
        families.setdefault(source_of.get(number, number), []).append(number)
    return list(families.values())


def _rows(scene: Scene, number: int) -> int:
    """Counts a piece's rows, with a blank one under it."""
    return scene.rows_of(scene.pieces[number]) + 1


def _shelves(scene: Scene, numbers: Sequence[int], width: float = SCREEN.width) -> Node | None:
    """Fills shelves as words fill lines, with the drawings at the end of each."""
    pieces = scene.pieces
    shelves: list[list[int]] = []
    room = 0.0
    for number in numbers:
        if not shelves or pieces[number].width > room:
            shelves.append([])
            room = width
        shelves[-1].append(number)
        room -= pieces[number].width + GUTTER
    return stack(*(shelf(*sorted(each, key=lambda n: pieces[n].floats)) for each in shelves))


def _sections(scene: Scene, families: Sequence[_Family]) -> Node | None:
    """Each table has a section, with what reads it beside it. What stands alone shares a shelf."""
    sections = []
    for is_alone, run in groupby(families, lambda family: len(family) == 1):
        if is_alone:
            sections.append(_shelves(scene, [number for (number,) in run]))
        else:
            sections += [_section(scene, table, readers) for table, *readers in run]
    return stack(*sections)


def _section(scene: Scene, table: int, readers: Sequence[int]) -> Node | None:
    """The readers go down the table's side as far as its foot, and the rest on shelves under it."""
    room, rows = SCREEN.width - scene.pieces[table].width - GUTTER, _rows(scene, table)
    beside: list[int] = []
    under: list[int] = []
    for number in readers:
        fits = scene.pieces[number].width <= room and rows > 0
        (beside if fits or number in scene.leaders else under).append(number)
        rows -= _rows(scene, number) if fits else 0
    summaries = [n for n in beside if not scene.pieces[n].floats]
    charts = [n for n in beside if n not in summaries]
    return stack(shelf(table, stack(_shelves(scene, summaries, room), *charts)), _shelves(scene, under))


def _bands(scene: Scene, families: Sequence[_Family], count: int) -> Node | None:
    """Fills stacks of about equal height, as text fills a newspaper's columns. A family stays in one."""
    bands: list[list[Node | None]] = [[] for _ in range(count)]
    heights = [sum(_rows(scene, n) for n in family) for family in families]
    total = sum(heights)
    for family, height, end in zip(families, heights, accumulate(heights), strict=True):
        leaders = [n for n in family if n in scene.leaders]
        column = stack(
            _shelves(scene, leaders, _width(scene, family)), *(n for n in family if n not in leaders)
        )
        bands[int((end - height / 2) / total * count)].append(column)
    return shelf(*(stack(*band) for band in bands))


def _width(scene: Scene, family: _Family) -> float:
    return max(scene.pieces[n].width for n in family)
