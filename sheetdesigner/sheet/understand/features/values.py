"""The features of each value by itself: its sort, its text, its format and its formula."""

from __future__ import annotations

import re

import numpy as np

from ....core.arrays import Floats, Ints, median
from ....text.numbers import is_date, is_general
from ....xlsx.cells.values import Kind
from ....xlsx.styles.model import BLACK, Style
from ..sample import Sample
from .arrays import Features
from .lexicon import Lexicon
from .sums import formula_features, formula_kinds, typed_sum_features
from .texts import text_features

_PLAIN_NUMBER = re.compile(r"([-(−]?)[$€£¥]?(\d[\d,]{0,20}(?:\.\d*)?)\)?")


class Values:
    """`likeness` numbers the values in several ways, so that like ones have the same number."""

    def __init__(self, sample: Sample, lexicon: Lexicon) -> None:
        self.sample = sample
        of_texts, shapes = text_features(sample.texts, lexicon)
        texts = of_texts.at(sample.text)
        styles = _style_features(sample).at(sample.style)
        number, is_number = sample.number, sample.kind == Kind.NUMBER
        is_whole = is_number & (number % 1 == 0)
        is_dated = is_number & (styles["date format"] > 0) | (texts["typed date"] > 0)
        is_year = is_whole & (number >= 1900) & (number <= 2100) | (texts["typed year"] > 0)
        is_figure = is_number | (texts["typed number"] > 0) | is_dated | is_year
        is_blank = ~is_number & ((texts["length"] == 0) | (texts["placeholder"] > 0))
        is_word = (sample.kind == Kind.TEXT) & ~is_figure & ~is_blank
        is_amount = is_figure & ~is_dated & ~is_year
        typed = np.array(
            [
                _typed_number(*each)
                for each in zip(sample.texts, of_texts["typed number"].tolist(), strict=True)
            ]
        )
        self.amounts: Floats = (number + typed[sample.text]) * ~is_dated  # Of numbers, even if typed as text.
        top, left, bottom, right = sample.areas.T
        own = {
            "word": is_word,
            "figure": is_figure,
            "amount": is_amount,
            "date": is_dated,
            "year": is_year,
            "period": is_dated | is_year | (texts["period words"] > 0.5),
            "error or flag": sample.kind == Kind.CONSTANT,
            "whole": is_whole,
            "zero": is_number & (number == 0),
            "negative": number < 0,
            "fraction": is_number & ~is_whole & (np.abs(number) < 1),
            "magnitude": np.log10(np.abs(number + typed[sample.text]) + 1),
            "indent": texts["leading spaces"] + 2 * styles["indent steps"],
            "merged columns": np.log2(right - left + 1),
            "merged rows": bottom > top,
            **sample.places,
        }
        sums = formula_features(sample), typed_sum_features(sample, self.amounts)
        self.features = Features.joined([Features.of(own), texts, styles, *sums])
        sort = is_word + 2 * is_amount + 3 * is_dated + 7 * is_year
        numbers = np.unique(number, return_inverse=True)[1] + len(sample.texts)
        self.likeness: dict[str, Ints] = {
            "sort": sort,
            "shape": np.where(is_number, sort + 11 * is_whole, 32 + shapes[sample.text]),
            "value": np.where(is_number, numbers, sample.text),
            "style": sample.style,
            "formula": formula_kinds(sample),
        }
        self.reach = _reach(sample)


def _typed_number(text: str, looks_like_one: float) -> float:
    plain = _PLAIN_NUMBER.fullmatch(text.strip()) if looks_like_one else None
    return float(plain[2].replace(",", "")) * (-1 if plain[1] else 1) if plain else 0


def _style_features(sample: Sample) -> Features:
    sizes = np.array([style.font.size for style in sample.styles])
    usual = median(sizes[sample.style])
    named = [_of_style(style, usual) for style in sample.styles]
    return Features(list(named[0]), np.array([list(each.values()) for each in named], np.float32).T)


def _of_style(style: Style, usual_size: float) -> dict[str, float]:
    font, (left, right, top, bottom) = style.font, style.borders
    return {
        "bold": font.bold,
        "italic": font.italic,
        "underlined": font.has("u"),
        "larger": max(font.size - usual_size, -8),
        "coloured text": font.colour != BLACK,
        "filled": style.is_coloured,
        "reversed": style.is_reversed,
        "line above": top.pixels if top else 0,
        "line below": bottom.pixels if bottom else 0,
        "line left": left is not None,
        "line right": right is not None,
        "centred": style.horizontal.startswith("center"),
        "set right": style.horizontal == "right",
        "wrapped": style.wrap or style.rotation > 0,
        "indent steps": style.indent,
        "number format": not is_general(style.number_format),
        "date format": is_date(style.number_format),
        "percent format": "%" in style.number_format,
    }


def _reach(sample: Sample) -> list[tuple[Ints, Ints]]:
    """Returns the first and last row that each formula reads in its column, then the same for its row."""
    formulas, found = sample.formulas, []
    for axis in (0, 1):
        own, across = sample.areas[:, axis], sample.areas[formulas.owner, 1 - axis]
        areas = formulas.areas
        in_line = formulas.is_local & (areas[:, 1 - axis] <= across) & (across <= areas[:, 3 - axis])
        first, last = own.copy(), own.copy()
        np.minimum.at(first, formulas.owner[in_line], areas[in_line, axis])
        np.maximum.at(last, formulas.owner[in_line], areas[in_line, axis + 2])
        found.append((first, last))
    return found
