"""Finds a sum that leaves out some figures of its column or row, or that counts some twice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints, Mask, among, distinct
from ..sheet.content import is_year
from ..sheet.quantities.labels import label
from ..sheet.understand.words import RESULT, STATISTIC, TOTAL
from ..text.format_parts import parts_of
from ..xlsx.address import Area, bounding_range
from ..xlsx.areas import keys
from ..xlsx.references.expression import ADDITION, Call, Node, Reference
from ..xlsx.references.outline import function_of, outline_of
from ..xlsx.references.reads import reads_from
from .concerns import ConcernKind, Slip
from .subject import Lanes, Subject

_MOST_EXAMINED = 200  # sums of a sheet, each way; the rarest formulas come first
_COPIES_EXAMINED = 6  # of one formula
_MOST_LEFT_OUT = 3  # A sum that leaves out more figures is meant to cover a part.
_NEARBY = 50  # cells, within which another sum may account for a figure
_FEWEST_TERMS = 4  # A shorter chain such as B2+B3+B5 picks its cells on purpose.


class _Sum(NamedTuple):
    """A formula that only adds up, or averages, cells of its own lane."""

    function: str
    parts: list[range]  # The places of the filled cells that each of its references reads.

    def reads(self, place: int) -> bool:
        return any(place in part for part in self.parts)


def wrong_sums(subject: Subject) -> Iterator[Slip]:
    references, calculated = subject.formulas.index.entries.references, np.flatnonzero(subject.entry >= 0)
    skeleton = references.skeleton[subject.entry[calculated]]
    adding = [n for n in distinct(skeleton).tolist() if _function(references.skeletons[n])]
    if not adding:
        return
    adds = np.zeros(len(subject.cells), bool)
    adds[calculated[among(skeleton, adding)]] = True
    # A sum that is filled far down a list is as right or as wrong there as it is near the top.
    pattern = subject.pattern[subject.down.cell]
    is_a_copy = pattern[_NEARBY:] == pattern[:-_NEARBY]
    adds[subject.down.cell[_NEARBY:][is_a_copy & (pattern[_NEARBY:] == pattern[_NEARBY - 1 : -1])]] = False
    for lanes in (subject.down, subject.across):
        yield from _Sums(subject, lanes, adds).slips()


@lru_cache(maxsize=4096)
def _function(skeleton: str) -> str:
    """Returns the outermost function of a formula that only adds or averages references, or else nothing."""
    tree = outline_of(skeleton)
    if isinstance(tree, Call) and tree.name in ("SUBTOTAL", "AVERAGE"):
        return tree.name if all(map(_only_adds, tree.arguments[tree.name == "SUBTOTAL" :])) else ""
    return function_of(tree) if _only_adds(tree) and "IF(" not in skeleton.upper() else ""


def _only_adds(node: Node) -> bool:
    if isinstance(node, Call):
        return node.name in ("SUM", ADDITION) and all(map(_only_adds, node.arguments))
    return isinstance(node, Reference)


class _Sums:
    """The sums of a sheet that run down its columns, or those that run along its rows."""

    def __init__(self, subject: Subject, lanes: Lanes, adds: Mask) -> None:
        self._subject, self._lanes = subject, lanes
        places = np.flatnonzero(adds[lanes.cell])
        cells = lanes.cell[places]
        rows, columns = subject.cells.row[cells], subject.cells.column[cells]
        owner, sheet, areas = reads_from(subject.formulas.index.entries, subject.entry[cells], rows, columns)
        (first, first_lane, last, last_lane), lane = lanes.turned(areas).T, lanes.lane[places[owner]]
        step = lanes.step[places[owner]]
        strays = (sheet != subject.number) | (first_lane != lane) | (last_lane != lane)
        strays |= (first <= step) & (step <= last)
        kept = np.bincount(owner, strays, len(places))[owner] == 0
        # These three arrays have an entry for each reference, in the order of the places of their cells.
        self._host = places[owner[kept]]
        self._start = lanes.key.searchsorted(keys(lane[kept], first[kept]))
        self._stop = lanes.key.searchsorted(keys(lane[kept], last[kept]), "right")
        self._at = cache(self._find)

    def slips(self) -> Iterator[Slip]:
        subject, lanes = self._subject, self._lanes
        found: defaultdict[tuple[ConcernKind, int, int], list[tuple[int, Area]]] = defaultdict(list)
        for place in self._suspects().tolist() if len(self._host) else ():
            kind: ConcernKind = "counted-twice" if (places := self._counted_twice(place)) else "short-sum"
            if places := places or self._left_out(place):
                cells = bounding_range(map(lanes.area, places))
                found[kind, int(lanes.step[place]), int(subject.pattern[lanes.cell[place]])].append(
                    (place, cells)
                )
        for (kind, step, pattern), sums in found.items():
            place, cells = min(sums)
            copies = lanes.cell[(lanes.step == step) & (subject.pattern[lanes.cell] == pattern)]
            areas = subject.areas(copies)
            own = next(area for area in areas if area.holds(lanes.area(place)))
            problem = (
                "leaves out {cells}" if kind == "short-sum" else "adds the subtotal {cells} and its parts too"
            )
            word = "average" if self._sum(place).function == "AVERAGE" else "sum"
            yield Slip(subject.name, [own], kind, f"the {word} {problem}", cells)

    def _suspects(self) -> Ints:
        """Returns the places of the sums that have a figure close by which they miss, or that read a sum."""
        lanes, starts, stops = self._lanes, self._start, self._stop
        hosts, firsts = np.unique(self._host, return_index=True)
        is_figure, is_sum = self._subject.is_figure[lanes.cell], np.zeros(len(lanes.cell), bool)
        is_sum[hosts] = True
        figures, sums = (np.append([0], each.cumsum(dtype=np.int32)) for each in (is_figure, is_sum))
        start = np.minimum(np.minimum.reduceat(starts, firsts), hosts)
        stop = np.maximum(np.maximum.reduceat(stops, firsts), hosts + 1)
        start -= (start > 0) & (lanes.lane[start - 1] == lanes.lane[hosts])
        stop += (
            (stop > hosts + 1) & (stop < len(is_sum)) & (lanes.lane[stop % len(is_sum)] == lanes.lane[hosts])
        )
        read = np.add.reduceat(figures[stops] - figures[starts], firsts)
        misses = figures[stop] - figures[start] - is_figure[hosts] > read
        reads_a_sum = np.add.reduceat(sums[stops] - sums[starts], firsts) > 0
        hosts = hosts[(misses | reads_a_sum) & (read > 1)]
        patterns = self._subject.pattern[lanes.cell[hosts]]
        order = patterns.argsort(kind="stable")
        first, after = (patterns[order].searchsorted(patterns[order], side) for side in ("left", "right"))
        wanted = np.arange(len(order)) - first < _COPIES_EXAMINED
        rarest: Ints = hosts[order[wanted][(after - first)[wanted].argsort(kind="stable")]]
        return rarest[:_MOST_EXAMINED]

    def _find(self, place: int) -> _Sum | None:
        own = slice(*self._host.searchsorted([place, place + 1]).tolist())
        if own.start == own.stop:
            return None
        parts = list(map(range, self._start[own].tolist(), self._stop[own].tolist()))
        return _Sum(_function(self._subject.skeleton(self._lanes.cell[place])), parts)

    def _sum(self, place: int) -> _Sum:
        found = self._at(place)
        assert found
        return found

    def _sums_in(self, places: range) -> list[int]:
        first, after = self._host.searchsorted([places.start, places.stop]).tolist()
        return list(dict.fromkeys(self._host[first:after][:_MOST_EXAMINED].tolist()))

    def _counted_twice(self, place: int) -> list[int]:
        """Returns the first subtotal that a sum reads together with all that the subtotal adds."""
        total = self._sum(place)
        if total.function == "AVERAGE":
            return []
        for inner in (each for part in total.parts for each in self._sums_in(part)):
            subtotal = self._sum(inner)
            if subtotal.function == "AVERAGE" or subtotal.function == total.function == "SUBTOTAL":
                continue  # SUBTOTAL skips other subtotals.
            ends = [end for part in subtotal.parts if part for end in (part[0], part[-1])]
            if len(set(ends)) > 1 and all(map(total.reads, ends)):
                return [inner]
        return []

    def _left_out(self, place: int) -> list[int]:
        """Returns the few figures that a sum misses: among its parts, or right next to them."""
        lanes, total = self._lanes, self._sum(place)
        parts = sorted((part for part in total.parts if part), key=lambda part: part.start)
        first, last, count = parts[0].start, max(part.stop for part in parts) - 1, sum(map(len, parts))
        if first < place < last or (len(parts) > 1 and count < _FEWEST_TERMS):
            return []
        if last - first + 1 - count > _MOST_LEFT_OUT or not self._is_a_total(place):
            return []
        among = [each for a, b in pairwise(parts) for each in range(a.stop, b.start)]
        among = [each for each in among if self._subject.is_figure[lanes.cell[each]]]
        sides = (among, first), (self._figures_from(last, 1), last), (self._figures_from(first, -1), first)
        for missed, like in sides:
            is_few = len(missed) <= min(_MOST_LEFT_OUT, count - 1)
            matters = self._subject.cells.numbers(lanes.cell[missed]).any()
            if is_few and matters and all(self._belongs(each, like, place) for each in missed):
                return missed
        return []

    def _is_a_total(self, place: int) -> bool:
        """A sum in a row that is named like any other may stand for one item, and pick its parts."""
        subject, cell = self._subject, int(self._lanes.cell[place])
        if not self._lanes.run_down or subject.role_at(cell) or not (words := subject.label_at(cell)):
            return True
        return _names_a_result(words) or subject.table_at(cell) is None

    def _figures_from(self, place: int, way: int) -> list[int]:
        """Returns the figures that go on from a place without a gap, up to a heading or a sum."""
        lanes, subject = self._lanes, self._subject
        found: list[int] = []
        while len(found) <= _MOST_LEFT_OUT and 0 <= place + way < len(lanes.cell):
            place, cell = place + way, int(lanes.cell[place + way])
            if abs(lanes.key[place] - lanes.key[place - way]) != 1 or not subject.is_figure[cell]:
                break
            if self._at(place) or (lanes.run_down and subject.role_at(cell) == "header"):
                break
            found.append(place)
        return found

    def _belongs(self, place: int, like: int, total: int) -> bool:
        """Returns whether a figure is of one kind with a sum's parts, and no other sum accounts for it."""
        subject, cell, model = self._subject, int(self._lanes.cell[place]), int(self._lanes.cell[like])
        if subject.table_at(cell) is not subject.table_at(model) or not subject.table_at(cell):
            return False
        if parts_of(subject.number_format(cell)).unit != parts_of(subject.number_format(model)).unit:
            return False
        own, usual = (function_of(outline_of(subject.skeleton(each))) for each in (cell, model))
        is_a_result = bool(subject.formula(cell).references) and own != usual if own else False
        if is_a_result or self._is_added_elsewhere(place, total):
            return False
        if not self._lanes.run_down:
            headings = [label(subject.heading_at(each)) for each in (cell, model)]
            return all(each.names_a_period for each in headings) and not TOTAL.occur_in(headings[0].text)
        words, value = subject.label_at(cell), subject.number_at(cell)
        is_a_heading = is_year(value) and (not words or self._continues_years(cell))
        is_laid_out_alike = self._label_span(cell) == self._label_span(model)
        return is_laid_out_alike and not (subject.role_at(cell) or _names_a_result(words) or is_a_heading)

    def _continues_years(self, cell: int) -> bool:
        subject, (row, column) = self._subject, self._subject.area(cell)[:2]
        beside = (subject.cell_at(row, column + step) for step in (-1, 1))
        return any(
            each is not None and abs(subject.number_at(each) - subject.number_at(cell)) == 1
            for each in beside
        )

    def _label_span(self, cell: int) -> tuple[int, int]:
        """Returns the columns in which a cell's row starts and its leading words end. They show its level."""
        subject, across = self._subject, self._subject.across
        block, (row, column) = subject.table_at(cell), subject.area(cell)[:2]
        places = across.places(row, block.area.left if block else 1, column)
        words = [*takewhile(lambda place: not subject.is_figure[across.cell[place]], places)]
        return int(across.step[places.start]), int(across.step[words[-1]]) if words else 0

    def _is_added_elsewhere(self, place: int, total: int) -> bool:
        """Two sums may share a list between them, or one may cover it all and the other a part."""
        own = self._sum(total)
        for other in self._sums_in(range(max(min(place, total) - _NEARBY, 0), max(place, total) + _NEARBY)):
            found = self._sum(other)
            if found.reads(place) and (found.function == own.function or not found.reads(own.parts[0].start)):
                return True
        return False


def _names_a_result(words: str) -> bool:
    return any(each.occur_in(words) for each in (TOTAL, STATISTIC, RESULT))
