"""Measures a sheet's values as they are displayed, each once for each font and number format."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, Objects, batches, distinct, groups, numbered, objects
from ...text import lines
from ...text.fonts import Face, digit_pixels, face_of, substitute_for
from ...text.numbers import displayed, is_date, is_general, shapes
from ...xlsx.cells.contents import Kind
from ...xlsx.sheet import Sheet
from ...xlsx.styles.model import Font, Style

_WORDS_AROUND_TEXT = re.compile(r'"@|@"')
_GIVES_TEXT = re.compile(r"(_xlfn\.)?(CONCAT\w*|TEXT\w*|LEFT|RIGHT|MID|UPPER|LOWER|PROPER|TRIM|SUBSTITUTE)\(")
_A_WIDE_DATE = 46_386.9375  # Wednesday 30 December 2026, 22:30


def digit_width(font: Font) -> int:
    return max(round(digit_pixels(*font[:3])), 1)


def _substitute(font: Font) -> tuple[Face, float]:
    """With room to spare, as a currency sign may come from yet another font."""
    name = substitute_for(font.name)
    return face_of(name, font.size * (1 if name == font.name else 1.08), font.bold)


def likely_text(text: str) -> str:
    """A stand-in for the result of a formula that looks as if it gives text; else empty."""
    words = re.findall(r'"((?:[^"]|"")*)"', text)
    if not _GIVES_TEXT.match(text) and "&" not in re.sub(r'"[^"]*"|\(.*\)', "", text):
        return max(words, key=len, default="") if text.startswith(("IF", "_xlfn.IFS", "CHOOSE")) else ""
    return ("".join(words) + "0" * 10 * max(text.count("&") + 1 - len(words), 1))[:48]


class Sizes(NamedTuple):
    """By the cell's place in its contents, which no move changes. They are those of the latest measuring."""

    least: Floats
    safe: Floats
    full: Floats
    characters: Ints


class Ruler:
    def __init__(self, sheet: Sheet, styles: Sequence[Style]) -> None:
        self._contents = contents = sheet.cells.contents
        kind, number, *_ = contents.values
        self.unknown = contents.unknown
        # Columns are counted in whole-pixel digits, which may be narrower or wider than the true ones.
        name, size, bold, *_ = styles[0].font
        self._rounding = sheet.digit / digit_pixels(name, size, bold)
        self._substituted = sheet.digit / digit_pixels(substitute_for(name), size, bold)
        self._looks: dict[tuple[object, ...], int] = {}
        self._measured_as = np.full(len(kind), -1, np.int32)
        least, safe, full = np.zeros((3, len(kind)), np.float32)
        self._sizes = Sizes(least, safe, full, np.zeros(len(kind), np.int16))
        # A total is seldom more than ten times the largest number that was typed.
        dated = np.array([is_date(style.number_format) for style in styles]) if self.unknown.any() else None
        typed = np.zeros(0) if dated is None else number[sheet.cells.source[~dated[sheet.cells.style]]]
        self._likely_total = round(min(np.fmax.reduce(np.abs(typed), initial=100) * 10, 1e10))

    def measure(self, cells: Ints, style: Ints, styles: Sequence[Style]) -> Sizes:
        look = np.zeros(style.max(initial=0) + 1, np.int32)
        for each in distinct(style).tolist():
            key = styles[each].font[:3], styles[each].number_format
            look[each] = self._looks.setdefault(key, len(self._looks))
        values = self._contents.values
        stale = np.flatnonzero(self._measured_as[cells] != look[style])
        for part in batches(stale):
            self._measured_as[cells[part]] = look[style[part]]
            worded = values.kind[cells[part]] >= Kind.TEXT
            texts = values.strings[values.text[cells[part[worded]]]]
            self._measure_texts(cells[part[worded]], texts, style[part[worded]], styles)
            self._measure_numbers(cells[part[~worded]], style[part[~worded]], styles)
            if len(unknown := part[self.unknown[cells[part]]]):
                texts = objects([likely_text(each) for each in self._contents.formula_texts(cells[unknown])])
                guessed = texts.astype(bool)
                self._measure_texts(cells[unknown[guessed]], texts[guessed], style[unknown[guessed]], styles)
        return self._sizes

    def by_face(
        self, style: Ints, styles: Sequence[Style], substituted: bool = False
    ) -> Iterator[tuple[Face, Ints, Floats]]:
        """Each face, with the places in `style` that use it and the pixels in their ems."""
        used = distinct(style)
        fonts = (styles[each].font for each in used.tolist())
        faces = [_substitute(font) if substituted else face_of(*font[:3]) for font in fonts]
        unlike, number = numbered([face for face, _ in faces])
        ems = np.array([em for _, em in faces]) * (
            self._substituted if substituted else max(self._rounding, 1)
        )
        own = used.searchsorted(style)
        for face, part in groups(number[own]):
            yield unlike[face], part, ems[own[part]]

    def _measure_texts(self, cells: Ints, texts: Objects, style: Ints, styles: Sequence[Style]) -> None:
        sizes = self._sizes
        for number, part in groups(style):
            if _WORDS_AROUND_TEXT.search(code := styles[number].number_format):
                texts[part] = objects([displayed(text, code) for text in texts[part]])
        for face, part, ems in self.by_face(style, styles):
            unlike, which = numbered(texts[part].tolist())
            own = cells[part]
            sizes.least[own] = sizes.safe[own] = sizes.full[own] = lines.widths(unlike, face)[which] * ems
            sizes.characters[own] = np.fromiter(map(len, unlike), int, len(unlike)).clip(max=32_767)[which]

    def _measure_numbers(self, cells: Ints, style: Ints, styles: Sequence[Style]) -> None:
        used = distinct(style)
        codes, code_of = numbered([styles[each].number_format for each in used.tolist()])
        full: list[str] = []
        least: list[str] = []
        sample = np.zeros(len(cells), np.int64)
        for code, part in ((codes[n], part) for n, part in groups(code_of[used.searchsorted(style)])):
            guess = _A_WIDE_DATE if is_date(code) else 1 if "%" in code else self._likely_total
            values = np.where(self.unknown[cells[part]], guess, self._contents.values.number[cells[part]])
            widest, which = _one_of_each_shape(values, code)
            sample[part] = which + len(full)
            texts = [displayed(value, code, self._contents.date1904) for value in widest.tolist()]
            full += texts
            least += [
                text if "E" in text or not is_general(code) else text.partition(".")[0] for text in texts
            ]
        sizes, scale = self._sizes, min(self._rounding, 1)
        sizes.characters[cells] = np.array([len(text) for text in full])[sample]
        for target, texts, substituted in (
            (sizes.least, least, False),
            (sizes.full, full, False),
            (sizes.safe, least, True),
        ):
            for face, part, ems in self.by_face(style, styles, substituted):
                needed, table = distinct(sample[part]), np.zeros(len(texts))
                table[needed] = lines.widths(objects(texts)[needed].tolist(), face)
                target[cells[part]] = table[sample[part]] * ems * (1 if substituted else scale)
        sizes.safe[cells] = np.maximum(sizes.safe[cells], sizes.least[cells])


def _one_of_each_shape(values: Floats, number_format: str) -> tuple[Floats, Ints]:
    """The largest of each, since that one may round up to another digit, and each value's shape."""
    shape = shapes(values, number_format)
    present = np.bincount(shape) > 0
    which = (np.cumsum(present) - 1)[shape]
    largest = np.zeros(present.sum())
    np.maximum.at(largest, which, np.nan_to_num(np.abs(values)))
    largest[which[values < 0]] *= -1
    return largest, which
