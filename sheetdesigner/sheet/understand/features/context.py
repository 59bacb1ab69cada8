"""The features of the second round of trees, which see the first guesses about the rows around."""

from __future__ import annotations

import numpy as np

from ....core.arrays import Floats, Ints
from ....xlsx.areas import keys
from .arrays import MISSING, Features
from .lines import ROWS, Lines

_STRESSED = 3  # The first roles, which are those of a table's rows.
_PRIME = 1009
_NEAR, _FAR = 3, 10_000
# What is said of the pieces around a row's own.
_OF_A_PIECE = (
    "values", "lone", "word", "amount", "length", "bold", "filled", "larger", "piece's lines",
    "piece's width", "piece's share of the sheet", "first: capitals", "first: ends with a colon",
)  # fmt: skip
_OF_A_SHEET_ROW = (
    "values",
    "gap before",
    "gap after",
    "lines before",
    "lines after",
    "amount",
    "offset",
    "coverage",
)


def guesses_around(lines: Lines, guesses: Features) -> Features:
    """Returns the guesses about each line, about its neighbours, and about the rest of its piece."""
    pieces = lines.pieces
    near, far = pieces.around(guesses.values, _NEAR), pieces.around(guesses.values, _FAR)
    heads = guesses["header"] > 0.5
    own = np.arange(len(lines))
    last_header, next_header = pieces.previous(heads), pieces.following(heads)
    distances = {
        "lines from a header": np.where(last_header < 0, -1, own - last_header),
        "lines to a header": np.where(next_header < 0, -1, next_header - own),
        "values over the last header's": np.where(
            last_header < 0, 0, lines.own["values"] - lines.own["values"][last_header]
        ),
        "offset over the last header's": np.where(
            last_header < 0, 0, lines.own["offset"] - lines.own["offset"][last_header]
        ),
    }
    return Features.joined(
        [
            guesses.renamed("guess", guesses.values),
            Features.of(distances),
            *(_guesses_of_twins(guesses, *each) for each in _twins(lines).items() if lines.axis == ROWS),
            *(guesses.at(pieces.neighbour(step), f"guess {step:+}") for step in (-2, -1, 1, 2)),
            guesses.at(pieces.previous(lines.is_full), "guess, previous full"),
            guesses.at(pieces.following(lines.is_full), "guess, next full"),
            guesses.renamed("guess, just before", near[0]),
            guesses.renamed("guess, just after", near[1]),
            guesses.renamed("guess, all before", far[0]),
            guesses.renamed("guess, all after", far[1]),
        ]
    )


def _twins(lines: Lines) -> dict[str, Ints]:
    """Numbers the rows in two ways, so that those which should be read alike have the same number."""
    likeness, first, own = lines.values.likeness, lines.order.first, lines.own
    build = [
        lines.pieces.owner,
        likeness["style"][first],
        own["offset"],
        own["lone"],
        own["first: indent"],
        own["first: capitals"],
        own["first: ends with a colon"],
        own["adds up its column"] > 0,
        own["amount"] > 0,
        own["most: total words"] > 0,
    ]
    weights = _PRIME ** np.arange(len(build))
    return {
        "built alike": weights @ np.array(build, np.int64),
        "named alike": likeness["value"][first] * 2 + (own["lone"] > 0),
    }


def _guesses_of_twins(guesses: Features, name: str, numbers: Ints) -> Features:
    _, kind, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    others = counts[kind] - 1
    sums = (
        np.array([np.bincount(kind, each)[kind] for each in guesses.values[:_STRESSED]])
        - guesses.values[:_STRESSED]
    )
    means = np.where(others > 0, sums / np.maximum(others, 1), MISSING)
    return Features(
        [f"{name}: {each}" for each in (*guesses.names[:_STRESSED], "rows")], np.vstack([means, others])
    )


def cut_features(lines: Lines, rows: Lines, guesses: Features) -> Features:
    """Returns the features of the edge before each line. `guesses` are about the `rows`."""
    of_values = guesses.at(rows.order.line)
    of_lines = guesses if lines.axis == ROWS else guesses.renamed("", lines.mean(of_values.values))
    return Features.joined([lines.features, lines.crossing(of_values), guesses_around(lines, of_lines)])


def role_features(
    rows: Lines,
    guesses: Features,
    whole_rows: Lines,
    whole_guesses: Features,
    cuts: Floats,
    column_cuts: Floats,
) -> Features:
    """Returns the features of the rows of the final pieces. The `whole` ones are those of the uncut sheet.

    `cuts` are the probabilities of a cut above each row, and `column_cuts` the highest of each piece's.
    """
    sample, pieces, order = rows.values.sample, rows.pieces, rows.order
    whole = Features.joined([whole_rows.own.only(_OF_A_SHEET_ROW), whole_guesses])
    of_piece = Features.joined([rows.own.only(_OF_A_PIECE), guesses])
    top, bottom = order.position[pieces.first], order.position[pieces.last]
    left = pieces.min(sample.column[order.first])
    right = pieces.max(sample.column[order.values[order.lines.last]])
    key, numbers = keys(sample.row, sample.column), whole_rows.order.position

    def nearest_in(row_numbers: Ints) -> Ints:
        """Returns the first value from the piece's left edge on in each of these rows, or else the last."""
        found = np.minimum(
            key.searchsorted(keys(row_numbers, left)), key.searchsorted(keys(row_numbers + 1, left * 0)) - 1
        )
        return np.where(row_numbers > 0, found, -1)

    padded = np.append(numbers, [0])
    above = nearest_in(padded[numbers.searchsorted(top) - 1])
    below = nearest_in(padded[numbers.searchsorted(bottom, "right")])
    first, after = order.first[pieces.first], order.values[order.lines.last[pieces.first]] + 1
    on_left = np.where(np.append(sample.row, [0])[first - 1] == top, first - 1, -1)
    on_right = np.where(np.append(sample.row, [0])[after] == top, after, -1)
    parts = [
        rows.features,
        guesses_around(rows, guesses),
        whole.at(whole_rows.order.line[order.first], "sheet row"),
    ]
    for name, value in (("above", above), ("below", below), ("left", on_left), ("right", on_right)):
        line = np.where(value < 0, -1, order.line[value])
        other = pieces.owner[line]
        place = {
            "rows apart": np.maximum(top[other] - bottom, top - bottom[other]),
            "columns apart": np.maximum(left[other] - right, left - right[other]),
            "shift of the left edge": (left[other] - left).clip(-8),
            "shift of the right edge": (right[other] - right).clip(-8),
            "lines before": pieces.place[line],
        }
        about = Features.joined([of_piece.at(line), Features.of(place)])
        parts.append(about.at(np.where(value < 0, -1, np.arange(len(value)))[pieces.owner], f"piece {name}"))
    titles = guesses["title"]
    rank = {
        "chance of a cut above": cuts,
        "chance of a cut below": np.append(cuts[1:], [0]),
        "chance of a cut a row further": np.append(cuts, [0, 0])[2:] * (pieces.remaining > 1),
        "chance of a cut in the piece": pieces.max(cuts)[pieces.owner],
        "chance of a cut between columns": column_cuts[pieces.owner],
        "title's lead": titles - titles.max(),
        "size under the largest": rows.own["larger"].max() - rows.own["larger"],
        "pieces": np.full(len(rows), len(top)),
        "pieces before": np.sort(key[first]).searchsorted(key[first])[pieces.owner],
    }
    return Features.joined([*parts, Features.of(rank)])
