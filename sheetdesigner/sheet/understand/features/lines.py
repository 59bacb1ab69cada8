"""The features of the rows, or of the columns, of every piece of a sheet at once.

A line is one piece's row or column. The values that stand in line with one of its values, in the other
direction, are that value's cross line. The comments speak of rows, and hold for columns in the same way.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ....core.arrays import Floats, Ints, Mask
from ....xlsx.areas import keys
from .arrays import Features, Numbers, Runs
from .values import Values

ROWS, COLUMNS = 0, 1
_NEAR = 5  # The values on each side of one in its cross line that it is compared with.
_FAR = 10_000

# What a value is compared in with the others of its cross line.
_COMPARED = (
    "word", "amount", "period", "length", "has a digit", "capitals", "bold", "filled", "formula",
    "magnitude", "indent", "like a header",
)  # fmt: skip
_CONTRASTS = ("word over figures", "period over amounts", "first in its cross line")
# What is said of a line's last value, and of its second.
_BRIEF = (
    "word", "amount", "period", "length", "ends with a colon", "total words", "formula", "bold",
    "merged columns", "like a header", "like a form",
)  # fmt: skip
# What is said of a line's neighbours.
_SUMMARY = (
    "values", "gap before", "gap after", "offset", "short of the end", "coverage", "word", "amount",
    "period", "length", "bold", "filled", "larger", "formula", "adds up its column", "digits summed above",
    "merged columns", "like a header", "first: like a form", "first: like a total", "word over figures",
    "first in its cross line", "same sort as next", "same style as next", "first: word", "first: length",
    "first: capitals", "first: indent", "first: ends with a colon", "first: starts with a total word",
    "most: total words", "line below", "line above", "starts a sum",
)  # fmt: skip
_OVERALL = (
    "values", "lone", "word", "amount", "period", "length", "bold", "filled", "formula",
    "adds up its column", "digits summed above", "merged columns", "word over figures", "first: word",
    "first: ends with a colon", "most: total words", "has a gap", "coverage", "like a header",
    "first: like a form", "same sort as next",
)  # fmt: skip
_OF_AMOUNTS = (
    "agrees with a sum", "digits summed above", "digits summed below", "digits netted", "adds up its column",
    "largest in its cross line", "share of its cross line's sum", "half or a third of the sum",
)  # fmt: skip
_PEAKS = (
    "length", "total words", "starts with a total word", "ends with a total word", "statistic words",
    "result words", "ends with a colon", "colon within", "adds up its column", "digits summed above",
    "digits netted", "merged columns", "word over figures", "starts like a text", "larger", "ratio words",
    "like a total", "rows summed",
)  # fmt: skip


class Order:
    """The values of all pieces, sorted into the lines of one direction."""

    def __init__(self, values: Values, piece: Ints, axis: int) -> None:
        sample = values.sample
        along, across = (sample.row, sample.column)[axis], (sample.column, sample.row)[axis]
        key = keys(piece, along)
        self.values = key.argsort(kind="stable")  # The sample is in reading order, which this keeps.
        self.lines = Runs.of(key[self.values])
        self.across = across[self.values]
        self.first = self.values[self.lines.first]  # Each line's first value.
        self.position = along[self.first]
        self.pieces = Runs.of(piece[self.first])
        self.line = np.empty_like(self.values)  # The line of each value of the sample.
        self.line[self.values] = self.lines.owner

    def of_values(self, sorted_values: Numbers) -> Numbers:
        """Puts numbers that are in this order back into the sample's."""
        found = np.empty_like(sorted_values)
        found[..., self.values] = sorted_values
        return found

    def neighbour(self, step: int) -> Ints:
        """Returns the value that many places on from each in its line, or the value itself."""
        other = self.lines.neighbour(step)
        return self.of_values(np.where(other < 0, self.values, self.values[other]))


class Lines:
    """Pieces are numbered from 0 without a gap, and the lines come piece by piece."""

    def __init__(self, values: Values, order: Order, cross: Order, axis: int) -> None:
        self.values, self.order, self.cross, self.axis = values, order, cross, axis
        self.pieces = order.pieces
        self._before, self._after = cross.neighbour(-1), cross.neighbour(1)
        self._contrasts = self._find_contrasts()
        self.own = self._own_features()
        self.summary = self.own.only(_SUMMARY)
        self.is_full: Mask = self.own["lone"] == 0
        self.stretches = Runs((self.own["gap before"] > 0) | (self.pieces.place == 0))

    def __len__(self) -> int:
        return len(self.order.first)

    def mean(self, of_values: Numbers) -> Floats:
        return self.order.lines.mean(of_values.take(self.order.values, axis=-1))

    def least(self, of_values: Numbers) -> Numbers:
        return self.order.lines.min(of_values.take(self.order.values, axis=-1))

    def most(self, of_values: Numbers) -> Numbers:
        return self.order.lines.max(of_values.take(self.order.values, axis=-1))

    def _find_contrasts(self) -> Features:
        """Compares each value with the others of its cross line."""
        values, cross, own = self.values, self.cross, np.arange(len(self._after))
        compared = values.features.only(_COMPARED)
        means = cross.lines.around(compared.values.take(cross.values, axis=1), _NEAR)
        before, after = (Features(_COMPARED, cross.of_values(each)) for each in means)
        has_before, has_after = self._before != own, self._after != own
        top, size = cross.first[cross.line], cross.lines.size[cross.line]
        found: dict[str, Numbers] = {
            "first in its cross line": ~has_before,
            "last in its cross line": ~has_after,
            "word over figures": compared["word"] * (after["amount"] + after["period"]),
            "word under figures": compared["word"] * (before["amount"] + before["period"]),
            "period over amounts": compared["period"] * after["amount"],
            "word over words": compared["word"] * after["word"],
            "word that is repeated beside": compared["word"]
            * _is_repeated(self.order.line, values.likeness["value"]),
            "repeats the top": has_before & (values.likeness["value"] == values.likeness["value"][top]),
            "styled like the top": has_before & (values.likeness["style"] == values.likeness["style"][top]),
            "cross line's size": np.log2(size),
        }
        for name, numbers in values.likeness.items():
            found[f"same {name} as next"] = has_after & (numbers == numbers[self._after])
            found[f"same {name} as previous"] = has_before & (numbers == numbers[self._before])
            _, kind, counts = np.unique((cross.line << 32) + numbers, return_inverse=True, return_counts=True)
            found[f"share with its {name}"] = (counts[kind] - 1) / np.maximum(size - 1, 1)
            if name == "value":
                found["word that recurs"] = (counts[kind] > 1) * compared["word"]
                variety = np.bincount(cross.line, 1 / counts[kind])[cross.line] / size
                found["alone among repeats"] = (counts[kind] == 1) * (1 - variety)
        number, earlier = values.sample.number, self.order.neighbour(-1)
        is_pair = (earlier != own) * compared["magnitude"] > 0
        step = number - number[earlier]
        found["counts on"] = is_pair & (np.abs(step) == 1)
        found["steps evenly"] = is_pair & (step != 0) & (np.abs(step - step[earlier]) <= np.abs(step) / 9)
        found["rises"] = is_pair & (step > 0)
        found["same value as beside"] = (earlier != own) & (
            values.likeness["value"] == values.likeness["value"][earlier]
        )
        sizes = np.abs(values.amounts).clip(max=1e30)
        found["share of its cross line's sum"] = share = sizes / np.maximum(
            np.bincount(cross.line, sizes)[cross.line], 1e-30
        )
        # A total is half of its column's sum, or a third if there are subtotals too.
        found["half or a third of the sum"] = (size > 4) & (
            np.abs(share[:, None] - [1 / 2, 1 / 3]).min(axis=1) < 0.002
        )
        largest = cross.lines.max(compared["magnitude"][cross.values])[cross.line]
        found["largest in its cross line"] = (compared["magnitude"] == largest) & (largest > 0)
        return Features.joined(
            [
                Features.of(found),
                compared.renamed("over next", (compared.values - after.values) * has_after),
                compared.renamed("over previous", (compared.values - before.values) * has_before),
            ]
        )

    def _own_features(self) -> Features:
        order, lines, pieces, sample = self.order, self.order.lines, self.pieces, self.values.sample
        everything = Features.joined([self.values.features, self._contrasts])
        everything.values = everything.values.take(order.values, axis=1)
        extent = (sample.areas[:, 3 - self.axis] - sample.areas[:, 1 - self.axis])[order.values]
        start, end = order.across[lines.first], lines.max(order.across + extent)
        piece, own = pieces.owner, np.arange(len(self))
        width = (pieces.max(end) - pieces.min(start) + 1)[piece]
        gap = np.where(pieces.place > 0, np.diff(order.position, prepend=0) - 1, -1)
        holes = np.where(lines.place > 0, order.across - np.append([0], (order.across + extent)[:-1]) - 1, 0)
        texts = self.values.likeness["value"][order.values]
        distinct = np.bincount(np.unique((lines.owner << 32) + texts, return_index=True)[0] >> 32)
        words, figures = lines.sum(everything["word"]), lines.sum(everything["figure"])
        shape = {
            "values": np.log2(lines.size),
            "lone": (distinct == 1) & (words > 0),
            "distinct": distinct / lines.size,
            "word count": words,
            "figure count": figures,
            "gap before": gap,
            "gap after": np.append(gap[1:], [-1]),
            "has a gap": gap > 0,
            "offset": start - pieces.min(start)[piece],
            "short of the end": (pieces.max(end)[piece] - end) / width,
            "coverage": lines.sum(extent + 1) / width,
            "share of the fullest": lines.size / pieces.max(lines.size)[piece],
            "share of cross lines": lines.size / self.cross.pieces.size[piece],
            "values over the next's": np.log2(
                lines.size / lines.size[np.where(pieces.remaining > 0, own + 1, own)]
            ),
            "values over the previous": np.log2(
                lines.size / lines.size[np.where(pieces.place > 0, own - 1, own)]
            ),
            "values over the fullest near": np.log2(
                lines.size
                / np.max(
                    [lines.size[own + np.minimum(pieces.remaining, step)] for step in range(1, _NEAR)], axis=0
                )
            ),
            "widest hole": lines.max(holes),
            "holes": lines.sum(holes > 0),
            "piece's width": width,
            "piece's lines": pieces.size[piece],
            "lines before": pieces.place,
            "lines after": pieces.remaining,
            "on the sheet": order.position,
            "start on the sheet": start,
            "from the sheet's first": order.position - order.position.min(),
            "start from the sheet's first": start - start.min(),
            "piece's share of the sheet": (pieces.sum(lines.size) / len(sample))[piece],
        }
        amounts = np.maximum(lines.sum(everything["has an amount"]), 1)
        shape |= {f"of its amounts: {name}": lines.sum(everything[name]) / amounts for name in _OF_AMOUNTS}
        label = np.where(
            words > 0,
            lines.min(np.where(everything["word"] > 0, np.arange(len(sample)), len(sample))),
            lines.first,
        )
        brief, peaks = everything.only(_BRIEF), everything.only(_PEAKS)
        # A line is named by its first word, which may follow a code or a number.
        labels = everything.at(label, "first")
        labels.values[0] = everything["word"][lines.first]
        return Features.joined(
            [
                Features.of(shape),
                everything.renamed("", lines.mean(everything.values)),
                labels,
                brief.at(np.where(lines.size > 1, lines.first + 1, -1), "second"),
                brief.at(lines.last, "last"),
                peaks.renamed("most", lines.max(peaks.values)),
            ]
        )

    @cached_property
    def features(self) -> Features:
        """Holds each line's own features, with those of its neighbours and of its whole piece."""
        pieces, summary, overall = self.pieces, self.summary, self.own.only(_OVERALL)
        before, after = pieces.around(overall.values, _FAR)
        near_before, near_after = self.stretches.around(overall.values, _NEAR)
        has_amounts = self.own["amount"] > 0.2
        own = np.arange(len(self))
        counts = {
            "full lines before": self._count_before(self.is_full),
            "lines of amounts before": self._count_before(has_amounts),
            "lines to the next amounts": np.maximum(pieces.following(has_amounts) - own, -1),
            "lines to the next full one": np.maximum(pieces.following(self.is_full) - own, -1),
            "lines to the next lone one": np.maximum(pieces.following(~self.is_full) - own, -1),
            "place in its stretch": self.stretches.place,
            "left in its stretch": self.stretches.remaining,
        }
        return Features.joined(
            [
                self.own,
                Features.of(counts),
                summary.at(pieces.neighbour(-1), "previous"),
                summary.at(pieces.neighbour(1), "next"),
                overall.at(pieces.neighbour(2), "second next"),
                overall.at(pieces.previous(self.is_full), "previous full"),
                overall.at(pieces.following(self.is_full), "next full"),
                overall.renamed("all before", before),
                overall.renamed("all after", after),
                overall.renamed("stretch before", near_before),
                overall.renamed("stretch after", near_after),
            ]
        )

    def _count_before(self, marked: Mask | Ints) -> Ints:
        counts: Ints = marked.cumsum() - marked
        return counts - counts[self.pieces.first][self.pieces.owner]

    def crossing(self, guesses: Features) -> Features:
        """Returns what joins the two sides of the edge before each line. `guesses` are about the values."""
        values, order, pieces = self.values, self.order, self.pieces
        line, features = order.line, values.features
        later = np.flatnonzero(self._before != np.arange(len(line)))
        earlier = self._before[later]
        of_later, of_earlier = (
            Features.joined([features.only(_BRIEF), self._contrasts.only(_CONTRASTS), guesses]).at(each, name)
            for each, name in ((later, "beyond"), (earlier, "before"))
        )
        distance = order.position[line[later]] - order.position[line[earlier]]
        pairs = {
            **{
                f"pairs of one {name}": each[later] == each[earlier] for name, each in values.likeness.items()
            },
            "pairs of neighbours": line[later] - line[earlier] == 1,
            "pairs' distance": np.log2(distance),
            "pairs of word and figure": features["word"][earlier] * features["figure"][later],
            "pairs of figure and word": features["figure"][earlier] * features["word"][later],
            "pairs that repeat the top": self._contrasts["repeats the top"][later] * features["word"][later],
            "pairs of bold": features["bold"][later] == features["bold"][earlier],
            "pairs of fill": features["filled"][later] == features["filled"][earlier],
        }
        across = Features.joined([Features.of(pairs), of_later, of_earlier])
        count = self._spanning(line[earlier], line[later], np.ones((1, len(later))))[0]
        across.values = self._spanning(line[earlier], line[later], across.values) / np.maximum(count, 1)

        begun = np.bincount(line[self.cross.first], minlength=len(self))
        begun_before = self._count_before(begun)
        not_ended = self.cross.pieces.size[pieces.owner] - begun_before + count
        key = keys(pieces.owner, values.sample.areas[order.first, self.axis])
        first, last = (keys(pieces.owner[line], each) for each in values.reach[self.axis])
        spans = key.searchsorted(first), key.searchsorted(last, "right") - 1
        is_sum = features["adds up its column"] if self.axis == ROWS else features["sums"]
        read, summed = self._spanning(*spans, np.array([np.ones(len(line)), is_sum]))

        # The stretches of lines on each side, each as far as the next blank line.
        stretches, previous = self.stretches, np.maximum(np.arange(len(self)) - 1, 0)
        start = order.across[order.lines.first]
        end = order.across[order.lines.last]
        starts = -stretches.running_max(-start)[previous], stretches.remaining_min(start)
        ends = stretches.running_max(end)[previous], -stretches.remaining_min(-end)
        shared = np.minimum(*ends) - np.maximum(*starts) + 1
        sides = {
            "pairs": count,
            "share of the cross lines before": count / np.maximum(begun_before, 1),
            "share of the cross lines beyond": count / np.maximum(not_ended, 1),
            "formulas across": read,
            "sums across": summed,
            "shift of the start": starts[1] - starts[0],
            "shift of the end": ends[1] - ends[0],
            "shift of the line's start": start - start[previous],
            "shift of the line's end": end - end[previous],
            "overlap of the stretch before": shared / (ends[0] - starts[0] + 1),
            "overlap of the stretch beyond": shared / (ends[1] - starts[1] + 1),
            "extent of the stretch before": ends[0] - starts[0] + 1,
            "extent of the stretch beyond": ends[1] - starts[1] + 1,
            "lines of the stretch before": stretches.place[previous] + 1,
            "gaps in the piece": pieces.sum(self.own["has a gap"])[pieces.owner],
        }
        overall = self.own.only(_OVERALL)
        return Features.joined(
            [
                across,
                Features.of(sides),
                overall.renamed(
                    "whole stretch before", stretches.mean(overall.values)[:, stretches.owner[previous]]
                ),
                overall.at(stretches.first[stretches.owner[previous]], "head of the stretch before"),
                overall.at(pieces.neighbour(-2), "second previous"),
            ]
        )

    def _spanning(self, first: Ints, last: Ints, weights: Floats) -> Floats:
        """Adds up, for the edge before each line, the weights of the spans of lines that cross it."""
        size = len(self) + 1
        offsets = np.arange(len(weights))[:, None] * size + 1
        changes = np.bincount((first + offsets).ravel(), weights.ravel(), len(weights) * size)
        changes -= np.bincount((last + offsets).ravel(), weights.ravel(), len(weights) * size)
        return changes.reshape(-1, size).cumsum(axis=1)[:, :-1].round(4)


def _is_repeated(line: Ints, numbers: Ints) -> Mask:
    _, kind, counts = np.unique((line << 32) + numbers, return_inverse=True, return_counts=True)
    repeated: Mask = counts[kind] > 1
    return repeated


def lines_of(values: Values, piece: Ints) -> tuple[Lines, Lines]:
    """Returns the rows and the columns of the pieces that the values are in."""
    rows, columns = Order(values, piece, ROWS), Order(values, piece, COLUMNS)
    return Lines(values, rows, columns, ROWS), Lines(values, columns, rows, COLUMNS)
