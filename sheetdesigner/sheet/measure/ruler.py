"""Measures a sheet's values as they are displayed, each once for each font and number format."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.arrays import (
    Floats,
    Ints,
    Mask,
    Objects,
    batches,
    distinct,
    groups,
    numbered,
    objects,
    ranked,
)
from ...core.threads import for_each_in_threads
from ...text import lines
from ...text.fonts import Face, digit_pixels, face_of, line_pixels, substitute_for
from ...text.lines import MixedText, Span
from ...text.number_shapes import one_of_each_shape
from ...text.numbers import displayed, is_general, widest_form
from ...xlsx.areas import Locator
from ...xlsx.cells.strings import RichText
from ...xlsx.cells.values import Kind
from ...xlsx.sheet import Sheet
from ...xlsx.styles.model import Font, Look, Style
from .guesses import Guesses
from .traits import Trait, traits_of

_ICON = 20  # The pixels that an icon set takes from a cell.
_SUBSTITUTE_SLACK = 1.08  # Where a font is missing, a currency sign may come from yet another one.
_LONGEST_TEXT = 32_767  # characters
_ANY_TEXT = "\0"


class Sizes(NamedTuple):
    """Widths in pixels, and lengths in characters."""

    least: Floats  # The width that shows the value on one line; a General number drops its decimals.
    safe: Floats  # The same under any conditional format, and for a number in a substitute font too.
    full: Floats  # The width that looks best: a number with all its decimals, or a text's longest line.
    characters: Ints

    @classmethod
    def zeros(cls, count: int) -> Sizes:
        least, safe, full = np.zeros((3, count), np.float32)
        return cls(least, safe, full, np.zeros(count, np.int16))

    def take(self, which: Ints) -> Sizes:
        return Sizes._make(each.take(which) for each in self)


def digit_width(font: Font) -> int:
    """Returns the pixels in one unit of column width, in a workbook whose Normal style has this font."""
    return max(round(digit_pixels(font.name, font.size, font.bold)), 1)


class Ruler:
    """A cell is given by its source: its place in the sheet's contents, which no move changes."""

    def __init__(self, sheet: Sheet, styles: Sequence[Style]) -> None:
        self._sheet, self._contents = sheet, sheet.cells.contents
        self._guesses = Guesses(sheet.cells, styles)
        # Columns are counted in whole-pixel digits, which may be narrower or wider than the true ones.
        name, size, bold, *_ = styles[0].font
        self._rounding = sheet.digit / digit_pixels(name, size, bold)
        self._substitute_rounding = sheet.digit / digit_pixels(substitute_for(name), size, bold)
        self._looks: dict[tuple[object, ...], int] = {}  # Each font and number format gets a number.
        self._measured_as = np.full(len(self._contents.filled), -1, np.int32)
        self._sizes = Sizes.zeros(len(self._measured_as))

    def measure(self, sources: Ints, style: Ints, styles: Sequence[Style]) -> Sizes:
        """Returns arrays by source. They are reused, so they hold each cell's latest measuring."""
        look_of_style = np.zeros(style.max(initial=0) + 1, np.int32)
        for each in distinct(style).tolist():
            font = styles[each].font
            key = font.name, font.size, font.bold, styles[each].number_format
            look_of_style[each] = self._looks.setdefault(key, len(self._looks))

        def measure_batch(part: Ints) -> None:
            own_sources, own_style = sources.take(part).astype(np.intp), style.take(part)
            self._measured_as[own_sources] = look_of_style.take(own_style)
            sizes = self._sizes_under_any_rule(own_sources, own_style, styles)
            for stored, new in zip(self._sizes, sizes, strict=True):
                stored[own_sources] = new

        changed = np.flatnonzero(self._measured_as.take(sources) != look_of_style.take(style))
        for_each_in_threads(measure_batch, batches(changed))
        return self._sizes

    def have(self, trait: Trait, sources: Ints) -> Mask:
        """Returns which of these cells hold a text with the trait."""
        if not trait.value & self._traits_in_use:
            return np.zeros(len(sources), bool)
        return (self._traits.take(self._contents.values.text.take(sources)) & trait.value).astype(bool)

    def texts(self, sources: Ints, style: Ints, styles: Sequence[Style]) -> Objects:
        """Returns the cells' texts as displayed, with rich text as `MixedText`."""
        values = self._contents.values
        texts = values.strings[values.text[sources]]
        rich = self.have(Trait.RICH, sources)
        for place in np.flatnonzero(rich).tolist():
            texts[place] = _mixed(texts[place], styles[style[place]].font)
        for number in distinct(style).tolist():
            template = displayed(_ANY_TEXT, styles[number].number_format)
            if template.strip() != _ANY_TEXT:  # The format adds words, or hides the text.
                worded = (style == number) & ~(rich & bool(template))
                texts[worded] = objects([template.replace(_ANY_TEXT, text) for text in texts[worded]])
        return texts

    def by_face(self, style: Ints, styles: Sequence[Style]) -> Iterator[tuple[Face, Ints, Floats]]:
        """Yields each face, with the places in `style` that use it and the pixels in their ems."""
        return _by_face(style, styles, max(self._rounding, 1), substituted=False)

    @cached_property
    def recoloured(self) -> Mask:
        """The cells, by source, to which a conditional format or a table's style may give other colours."""
        rules = (
            rule for rule in self._sheet.rules if rule.look.colour or rule.look.fill or "Scale" in rule.kind
        )
        tables = (np.array([table.area]) for table in self._sheet.tables)
        return self._within([*(rule.areas for rule in rules), *tables])

    @cached_property
    def _traits(self) -> Ints:
        """Holds the traits of each of the sheet's strings."""
        return traits_of(self._contents.values.strings.tolist())

    @cached_property
    def _traits_in_use(self) -> int:
        return int(np.bitwise_or.reduce(self._traits))

    @cached_property
    def _widening_rules(self) -> list[tuple[Look | None, Mask]]:
        """Holds each look that can widen a cell, or None for icons, with the sources that it may reach."""
        areas: dict[Look | None, list[Ints]] = {}
        for rule in self._sheet.rules:
            if rule.kind == "iconSet":
                areas.setdefault(None, []).append(rule.areas)
            elif rule.look.bold or rule.look.number_format:
                look = Look(bold=rule.look.bold, number_format=rule.look.number_format)
                areas.setdefault(look, []).append(rule.areas)
        for table in self._sheet.tables:  # Table styles make the first and last rows bold.
            if table.styled:
                top, left, bottom, right = table.area
                ends = np.array([[top, left, top, right], [bottom, left, bottom, right]])
                areas.setdefault(Look(bold=True), []).append(ends)
        return [(look, self._within(each)) for look, each in areas.items()]

    def _within(self, areas: list[Ints]) -> Mask:
        cells, within = self._sheet.cells, np.zeros(len(self._measured_as), bool)
        if areas:
            within[cells.source] = Locator(np.concatenate(areas)).find(cells.row, cells.column) >= 0
        return within

    def _sizes_under_any_rule(self, sources: Ints, style: Ints, styles: Sequence[Style]) -> Sizes:
        sizes = self._sizes_as_styled(sources, style, styles)
        icon = np.zeros(len(sources), np.float32)
        for look, reached in self._widening_rules:
            part = np.flatnonzero(reached[sources])
            if look is None:
                icon[part] = _ICON * (self._contents.values.kind[sources[part]] == Kind.NUMBER)
            elif len(part):
                used, own = ranked(style[part])
                ruled = [styles[each].with_look(look) for each in used.tolist()]
                other = self._sizes_as_styled(sources[part], own, ruled)
                sizes.safe[part] = np.maximum(sizes.safe[part], other.safe)
                sizes.full[part] = np.maximum(sizes.full[part], other.full)
        return sizes._replace(safe=sizes.safe + icon, full=sizes.full + icon)

    def _sizes_as_styled(self, sources: Ints, style: Ints, styles: Sequence[Style]) -> Sizes:
        sizes = Sizes.zeros(len(sources))

        def put(places: Ints, measured: Sizes) -> None:
            for whole, part in zip(sizes, measured, strict=True):
                whole[places] = part

        worded = self._contents.values.kind[sources] >= Kind.TEXT
        if len(numbers := np.flatnonzero(~worded)):
            put(numbers, self._number_sizes(sources[numbers], style[numbers], styles))
        if len(words := np.flatnonzero(worded)):
            texts = self.texts(sources[words], style[words], styles)
            put(words, self._text_sizes(texts, sources[words], style[words], styles))
        unknown = np.flatnonzero(self._contents.unknown[sources])
        if len(unknown) and (guessed := (texts := self._guesses.texts(sources[unknown])).astype(bool)).any():
            words = unknown[guessed]
            put(words, self._text_sizes(texts[guessed], sources[words], style[words], styles))
        return sizes

    def _text_sizes(self, texts: Objects, sources: Ints, style: Ints, styles: Sequence[Style]) -> Sizes:
        width, full = np.zeros((2, len(texts)), np.float32)
        characters = np.zeros(len(texts), np.int16)
        # Equal texts are measured once. Rich ones may be equal and yet differ in their fonts.
        special = self.have(Trait.RICH | Trait.LINE_FEED, sources)
        for face, part, ems in self.by_face(style, styles):
            unlike, which = numbered(texts[part].tolist())
            width[part] = full[part] = lines.widths(unlike, face)[which] * ems
            characters[part] = np.fromiter(map(len, unlike), int, len(unlike)).clip(max=_LONGEST_TEXT)[which]
            if len(own := part[special[part]]):
                width[own] = lines.widths(texts[own].tolist(), face) * ems[special[part]]
                full[own] = lines.longest_lines(texts[own].tolist(), face) * ems[special[part]]
        return Sizes(width, width, full, characters)

    def _number_sizes(self, sources: Ints, style: Ints, styles: Sequence[Style]) -> Sizes:
        full, least, sample_of_cell = self._number_samples(sources, style, styles)
        # Each sample is measured once for each style that it occurs in.
        used, own = ranked(style)
        cases, case_of_cell = ranked(sample_of_cell * len(used) + own)
        sample, case_style = cases // len(used), used[cases % len(used)]

        def widths(texts: list[str], scale: float, substituted: bool = False) -> Floats:
            pixels, shown = np.zeros(len(cases), np.float32), objects(texts)[sample]
            for face, part, ems in _by_face(case_style, styles, scale, substituted):
                pixels[part] = lines.widths(shown[part].tolist(), face) * ems
            return pixels

        shown = widths(least, self._rounding)
        safe = shown
        names = {styles[each].font.name for each in used.tolist()}
        if self._substitute_rounding != self._rounding or any(substitute_for(name) != name for name in names):
            safe = np.maximum(shown, widths(least, self._substitute_rounding, substituted=True))
        characters = np.array(list(map(len, full)))[sample]
        in_full = shown if full == least else widths(full, self._rounding)
        return Sizes(shown, safe, in_full, characters).take(case_of_cell)

    def _number_samples(
        self, sources: Ints, style: Ints, styles: Sequence[Style]
    ) -> tuple[list[str], list[str], Ints]:
        """Returns one number of each shape, in full and at its shortest, and the one for each cell."""
        used, own = ranked(style)
        codes, code_of = numbered([widest_form(styles[each].number_format) for each in used.tolist()])
        full: list[str] = []
        least: list[str] = []
        sample = np.zeros(len(sources), np.int64)
        for number, part in groups(code_of.take(own)):
            code, values = codes[number], self._contents.values.number[sources[part]]
            if (unknown := self._contents.unknown[sources[part]]).any():
                values[unknown] = self._guesses.numbers(sources[part[unknown]], code)
            widest, which = one_of_each_shape(values, code)
            sample[part] = which + len(full)
            texts = [displayed(value, code, self._contents.date1904) for value in widest.tolist()]
            full += texts
            least += [
                text.partition(".")[0] if is_general(code) and "E" not in text else text for text in texts
            ]
        return full, least, sample


def _by_face(
    style: Ints, styles: Sequence[Style], scale: float, substituted: bool
) -> Iterator[tuple[Face, Ints, Floats]]:
    used, own = ranked(style)
    faces = [_face(styles[each].font, substituted) for each in used.tolist()]
    unlike, number = numbered([face for face, _ in faces])
    ems = np.array([em for _, em in faces]) * scale
    for face, part in groups(number[own]):
        yield unlike[face], part, ems[own[part]]


def _face(font: Font, substituted: bool = False) -> tuple[Face, float]:
    name = substitute_for(font.name) if substituted else font.name
    return face_of(name, font.size * (1 if name == font.name else _SUBSTITUTE_SLACK), font.bold)


def _mixed(text: RichText, cell_font: Font) -> MixedText:
    """Returns rich text in the form that line breaking takes, with line heights in pixels."""
    spans = []
    for run in text.runs(cell_font):
        face, em = _face(run.font)
        spans.append(Span(len(run.text), face, em / _face(cell_font)[1], line_pixels(*run.font[:2])))
    return MixedText.of(text, spans)
