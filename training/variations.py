"""Makes further examples from the labelled ones, in shapes that are too rare among them to learn.

Blocks touch or stand side by side, tables lose their headers or most of their rows, and records hold words
in place of figures. The labels follow from the originals'.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from examples import FOLDS, Example

from sheetdesigner.core.arrays import Ints, Mask, numbered
from sheetdesigner.sheet.understand.facts import DATA, FORM, TEXT, UNKNOWN
from sheetdesigner.sheet.understand.features.lexicon import ROLES
from sheetdesigner.sheet.understand.features.texts import mentions
from sheetdesigner.sheet.understand.formulas import Formulas
from sheetdesigner.sheet.understand.sample import Sample
from sheetdesigner.text.numbers import is_date
from sheetdesigner.text.words import Words
from sheetdesigner.xlsx.cells.values import Kind

Random = np.random.Generator
# What people type where a figure is missing.
_EXCUSES = [
    *(["n/a"], ["NA"], ["-"], [":"], [".."], ["x"], ["TBC"], ["ND"], ["NO", "NE"], ["pending"], ["closed"]),
    *(["absent", "ill"], ["not reported"], ["missing", "no data"], ["sick", "leave", "off"], ["withheld"]),
    *(["cancelled", "n/a"], ["exempt", "absent", "late"], ["nil", "none"], ["broken", "not run", "failed"]),
]  # fmt: skip
_NAMESAKES = ["Total", "Total", "TOTAL", "Total Fitness", "Total Care Ltd", "Summa", "Net Works", "Max"]
_TITLE_WORDS = Words(
    "report review summary dashboard budget overview statement analysis tracker schedule plan"
)
_LARGEST = 400  # values
_VARIATIONS_OF_A_CASE = 3


def variations(examples: Sequence[Example]) -> Iterator[Example]:
    """Each varies one example, and joins only examples of one fold."""
    random = np.random.default_rng(0)
    for fold in range(FOLDS):
        own = [
            each
            for each in examples
            if each.fold == fold and not each.is_statistics and len(each.sample) < _LARGEST
        ]
        clear = [each for each in own if (each.truth != UNKNOWN).mean() > 0.95]
        plain = [
            each
            for each in clear
            if not any(style.font.bold or style.visible for style in each.sample.styles)
        ]
        for example in clear + [each for each in clear if each.is_a_case] * _VARIATIONS_OF_A_CASE:
            partners = plain if any(example is each for each in plain) else clear
            varied = _varied(example, random)
            if random.random() < 0.25:
                forms = [each for each in partners if FORM in each.truth]
                varied = _with_fields(varied, forms[random.integers(len(forms))], random)
            elif random.random() < 0.65:
                varied = _joined(varied, _varied(partners[random.integers(len(partners))], random), random)
            if random.random() < 0.25:
                for axis, furthest in enumerate((15, 8)):
                    varied = _shifted(varied, axis, np.zeros(1, np.int64), random.integers(furthest, size=1))
            yield replace(varied, variant="varied", tables=[])


def _varied(example: Example, random: Random) -> Example:
    changes: list[tuple[float, Callable[[Example, Random], Example]]] = [
        (0.6, _shortened),
        (0.15, _without_headers),
        (0.2, _without_title),
        (0.3, _without_formulas),
        (0.15, _without_merges),
        (0.2, _with_excuses),
        (0.15, _with_a_namesake),
        (0.7, _respaced),
        (0.3, _with_a_line_astray),
        (0.12, _with_a_stray_figure),
        (0.06, _with_figures_as_text),
    ]
    for chance, change in changes:
        if random.random() < chance:
            example = change(example, random)
    return example


def _shortened(example: Example, random: Random) -> Example:
    """Keeps the first few of each run of records that no total adds up."""
    rows = example.sample.areas[:, 0]
    is_a_record = example.has("data") & (example.table >= 0) & (example.sample.areas[:, 2] == rows)
    is_a_record &= ~np.isin(example.table, example.table[example.has("total")])
    records, most = np.setdiff1d(rows[is_a_record], rows[~is_a_record]), random.integers(2, 10)
    return _without_rows(example, records[np.isin(records - most, records) & np.isin(records - 1, records)])


def _without_headers(example: Example, _: Random) -> Example:
    rows = example.sample.areas[:, 0]
    heads = example.has("header") & (example.table >= 0)
    return _without_rows(example, np.setdiff1d(rows[heads], rows[~heads & (example.truth != UNKNOWN)]))


def _without_title(example: Example, _: Random) -> Example:
    rows = example.sample.areas[:, 0]
    return _without_rows(
        example, np.arange(1, rows[~example.has("title", "caption", "text")].min(initial=rows.max()))
    )


def _without_formulas(example: Example, _: Random) -> Example:
    sample, none = example.sample, np.zeros(0, np.int64)
    formulas = Formulas([""], np.zeros(len(sample), np.int64), none, none.reshape(0, 4), none.astype(bool))
    return replace(example, sample=replace(sample, formulas=formulas))


def _without_merges(example: Example, _: Random) -> Example:
    return replace(example, sample=replace(example.sample, areas=np.tile(example.sample.areas[:, :2], 2)))


def _with_excuses(example: Example, random: Random) -> Example:
    """One record, and often the first, has words in place of its figures."""
    sample = example.sample
    is_figure = example.has("data") & (example.table >= 0) & (sample.kind == Kind.NUMBER)
    is_figure &= (np.diff(sample.row, prepend=0) == 0) & (sample.formulas.skeleton == 0)
    rows = np.unique(sample.row[is_figure])
    if len(rows) < 4:
        return example
    chosen = is_figure & (sample.row == rows[random.integers(len(rows)) * (random.random() < 0.6)])
    words = _EXCUSES[random.integers(len(_EXCUSES))]
    text = np.where(chosen, len(sample.texts) + random.integers(len(words), size=len(sample)), sample.text)
    kind = np.where(chosen, Kind.TEXT, sample.kind)
    return replace(
        example,
        sample=replace(
            sample, texts=sample.texts + words, text=text, kind=kind, number=sample.number * ~chosen
        ),
    )


def _with_a_namesake(example: Example, random: Random) -> Example:
    """One record amid others is named like a total, as a firm or a product may be."""
    sample = example.sample
    firsts = np.flatnonzero(np.diff(sample.row, prepend=0))
    is_a_record = (
        example.has("data")[firsts] & (example.table[firsts] == 0) & (sample.kind[firsts] == Kind.TEXT)
    )
    is_a_record &= np.add.reduceat(sample.kind == Kind.NUMBER, firsts) > 0
    amid = np.flatnonzero(np.convolve(is_a_record, np.ones(5))[2:-2] == 5) if len(firsts) > 4 else ()
    if not len(amid) or example.has("total", "section").any():
        return example
    text = sample.text.copy()
    text[firsts[random.choice(amid)]] = len(sample.texts)
    return replace(
        example, sample=replace(sample, texts=[*sample.texts, str(random.choice(_NAMESAKES))], text=text)
    )


def _with_a_line_astray(example: Example, random: Random) -> Example:
    """Moves a note, or a title that is plainly one, away from the rest, as on a messy sheet."""
    sample = example.sample
    is_large = np.array([style.font.size >= 14 for style in sample.styles])[sample.style]
    is_named = mentions(_TITLE_WORDS, sample.texts)[sample.text]
    is_alone = np.bincount(sample.row)[sample.row] == 1
    lines = np.flatnonzero(is_alone & (example.has("title") & (is_large | is_named) | example.has("text")))
    if not len(lines) or not example.has("header").any():
        return example
    line = lines[0] if random.random() < 0.7 else random.choice(lines)
    rest = _taken(example, np.delete(np.arange(len(sample)), line))
    bottom, right = rest.sample.areas[:, 2:].max(axis=0)
    is_below = random.random() < 0.5
    top = bottom + random.integers(3, 14) if is_below else random.integers(1, bottom + 3)
    left = random.integers(1, right + 8) if is_below else right + random.integers(3, 9)
    placed = _placed(rest, _without_merges(_taken(example, np.array([line])), random), top, left)
    return example if placed is rest else placed


def _with_a_stray_figure(example: Example, random: Random) -> Example:
    """Copies one figure to the right of everything, and often to the first row, as a scratch sum is put."""
    sample = example.sample
    if not len(figures := np.flatnonzero(example.has("data") & (sample.kind == Kind.NUMBER))):
        return example
    stray = _without_merges(_taken(example, random.choice(figures, 1)), random)
    none = np.full(1, -1)
    top = sample.areas[0, 0] if random.random() < 0.5 else random.choice(sample.areas[:, 0])
    left = sample.areas[:, 3].max() + random.integers(2, 6)
    return _placed(example, replace(stray, truth=np.full(1, TEXT), group=none, table=none), top, left)


def _with_figures_as_text(example: Example, _: Random) -> Example:
    """Stores the records' typed figures as text, as many exports do."""
    sample = example.sample
    is_dated = np.array([is_date(style.number_format) for style in sample.styles])[sample.style]
    chosen = example.has("data") & (sample.kind == Kind.NUMBER) & (sample.formulas.skeleton == 0) & ~is_dated
    typed = [f"{number:.10g}" for number in sample.number[chosen].tolist()]
    texts, text = numbered(sample.texts + typed)
    own = text[sample.text]
    own[chosen] = text[len(sample.texts) :]
    kind, number = np.where(chosen, Kind.TEXT, sample.kind), sample.number * ~chosen
    return replace(example, sample=replace(sample, texts=texts, text=own, kind=kind, number=number))


def _respaced(example: Example, random: Random) -> Example:
    """Closes gaps between rows, or opens some where people do: at a change of role, and after the labels."""
    sample = example.sample
    firsts = np.flatnonzero(np.diff(sample.row, prepend=0))
    rows, gaps = sample.areas[firsts, 0], np.diff(sample.row[firsts], prepend=0) - 1
    is_free = np.append(0, np.maximum.accumulate(sample.areas[:, 2]))[firsts] == rows - gaps - 1
    roles = example.truth[firsts]
    if random.random() < 0.6:
        changes = (
            -gaps
            * (random.random(len(rows)) < 0.8)
            * ((roles != DATA) | (np.diff(example.table[firsts], prepend=-1) == 0))
        )
    else:
        changes = (roles != np.roll(roles, 1)) * (gaps == 0) * (random.random(len(rows)) < 0.4)
    example = _shifted(example, 0, rows, changes * is_free)
    if random.random() < 0.15 and example.table.max() == 0:
        example = _shifted(
            example, 1, sample.areas[example.table == 0, 1].min(keepdims=True) + 1, random.integers(1, 4, 1)
        )
    return example


def _joined(first: Example, second: Example, random: Random) -> Example:
    """Puts the second far from the first, under it or beside it."""
    ours = first.sample
    way, (top, left), (bottom, right) = (
        random.random(),
        ours.areas[:, :2].min(axis=0),
        ours.areas[:, 2:].max(axis=0),
    )
    if way < 0.15:
        top, left = max(bottom + random.integers(-3, 12), 1), right + random.integers(3, 10)
    elif way < 0.72 and second.has("header", "form", "title", "caption", "text")[0] and bottom < 60:
        top = bottom + 1 + random.choice([0, 0, 0, 1, 1, 1, 1, 2, 2, 4, 7])
    elif way >= 0.72 and second.has("header", "form").any():
        top, left = top + random.choice([0, 0, 1, 3]), right + random.choice([1, 2, 2, 2, 2, 3, 4])
    else:
        return first
    return _placed(first, second, top, left)


def _with_fields(example: Example, other: Example, random: Random) -> Example:
    """Puts a row or a few of the other's form right over the example's first header, or under its end."""
    heads, rows = np.flatnonzero(example.has("header")), np.unique(other.sample.row[other.has("form")])
    if not len(heads) or not len(rows):
        return example
    rows = rows[random.integers(len(rows)) :][: random.choice([1, 1, 2, 4])]
    fields = _taken(
        other, np.flatnonzero(other.has("form") & np.isin(other.sample.row, rows[rows < rows[0] + 5]))
    )
    areas, own = example.sample.areas, fields.sample.areas
    gap, left = random.choice([0, 0, 1]), areas[:, 1].min()
    if random.random() < 0.3:
        return _placed(example, fields, areas[:, 2].max() + 2 + gap, left)
    top, height = areas[heads[0], 0], own[:, 2].max() - own[0, 0] + 1
    if (areas[areas[:, 0] < top, 2] >= top).any():
        return example
    return _placed(_shifted(example, 0, np.array([top]), np.array([height + gap])), fields, top, left)


def _placed(first: Example, second: Example, top: int, left: int) -> Example:
    """Adds the second to the first, with its corner at this row and column."""
    ours, theirs = first.sample, second.sample
    down, across = np.array([top, left]) - theirs.areas[:, :2].min(axis=0)
    # Rows and columns that were left out of a sample would not line up with the other's.
    if any(
        (each.row != each.areas[:, 0]).any() or (each.column != each.areas[:, 1]).any()
        for each in (ours, theirs)
    ):
        return first
    for axis, step in enumerate((down, across)):
        second = _shifted(second, axis, np.zeros(1, np.int64), np.array([step]))
    theirs = second.sample
    texts, text = numbered(ours.texts + theirs.texts)
    styles, style = numbered(ours.styles + theirs.styles)
    skeletons, skeleton = numbered(ours.formulas.skeletons + theirs.formulas.skeletons)

    def both(name: str) -> np.ndarray:
        return np.concatenate([getattr(ours, name), getattr(theirs, name)])

    a, b = ours.formulas, theirs.formulas
    formulas = Formulas(
        skeletons,
        skeleton[np.append(a.skeleton, b.skeleton + len(a.skeletons))].astype(np.int64),
        np.append(a.owner, b.owner + len(ours)),
        np.vstack([a.areas, b.areas]),
        np.append(a.is_local, b.is_local),
    )
    sample = Sample(
        *map(both, ("row", "column", "areas", "kind", "number")),
        texts,
        text[np.append(ours.text, theirs.text + len(ours.texts))],
        styles,
        style[np.append(ours.style, theirs.style + len(ours.styles))],
        formulas,
        {name: np.append(marks, theirs.places[name]) for name, marks in ours.places.items()},
    )
    truth = np.append(
        first.truth,
        np.where(second.has("title") & (len(second.sample) > 1), ROLES.index("caption"), second.truth),
    )
    group, table = (
        np.append(own, np.where(other < 0, -1, other + own.max() + 1))
        for own, other in ((first.group, second.group), (first.table, second.table))
    )
    joined = replace(first, sample=sample, truth=truth, group=group, table=table)
    return _taken(joined, np.lexsort((sample.column, sample.row)))


def _without_rows(example: Example, rows: Ints) -> Example:
    is_kept: Mask = ~np.isin(example.sample.areas[:, 0], rows)
    if not is_kept.any():
        return example
    return _shifted(_taken(example, np.flatnonzero(is_kept)), 0, rows + 1, np.full(len(rows), -1))


def _shifted(example: Example, axis: int, starts: Ints, steps: Ints) -> Example:
    """Moves the rows or columns from each of the starts on by its step."""
    sample, totals = example.sample, np.append(0, np.cumsum(steps))

    def moved(areas: Ints) -> Ints:
        areas = areas.copy()
        first, last = areas[:, axis], areas[:, axis + 2]
        last += totals[starts.searchsorted(last, "right")]
        first += totals[starts.searchsorted(first, "right")]
        areas[:, axis + 2] = np.maximum(first, last)
        return areas

    name, areas = ("row", "column")[axis], moved(sample.areas)
    position = getattr(sample, name) + areas[:, axis] - sample.areas[:, axis]
    formulas = sample.formulas._replace(areas=moved(sample.formulas.areas))
    return replace(example, sample=replace(sample, areas=areas, formulas=formulas, **{name: position}))


def _taken(example: Example, which: Ints) -> Example:
    sample, formulas = example.sample, example.sample.formulas
    place = np.full(len(sample), -1)
    place[which] = np.arange(len(which))
    kept = place[formulas.owner] >= 0
    formulas = Formulas(
        formulas.skeletons,
        formulas.skeleton[which],
        place[formulas.owner[kept]],
        formulas.areas[kept],
        formulas.is_local[kept],
    )
    arrays = {
        name: getattr(sample, name)[which]
        for name in ("row", "column", "areas", "kind", "number", "text", "style")
    }
    places = {name: marks[which] for name, marks in sample.places.items()}
    sample = replace(sample, formulas=formulas, places=places, **arrays)
    return replace(
        example,
        sample=sample,
        truth=example.truth[which],
        group=example.group[which],
        table=example.table[which],
    )
