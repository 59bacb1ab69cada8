"""Reads and rewrites the <f> elements of many cells at once."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple

import numpy as np

from ...core.arrays import BATCH, Ints, portions
from ..markup import parse, wrapped
from .contents import Contents
from .scanning import characters, gathered, interleaved, joined, numbered_stretches, opening_tag_ends

_SEPARATOR = "\ufdd0"  # Unicode keeps this character for a program's own use, so no formula has it.
_PARSED_AT_ONCE = 2**20  # In bytes.


class FormulaElements(NamedTuple):
    texts: list[str]  # It is empty for a cell that shares another's formula.
    attribute_sets: list[dict[str, str]]  # Each distinct set of attributes, once.
    attribute_set: Ints


def read_formulas(contents: Contents, sources: Ints) -> FormulaElements:
    """`sources` are the places in `contents` of cells that have a formula."""
    data, starts = contents.data, contents.edges[sources]
    text_starts, text_ends = _text_stretches(contents, sources)
    texts: list[str] = []
    for portion in portions(text_ends - starts, _PARSED_AT_ONCE) if len(sources) else ():
        # One call to the parser decodes many texts, with a separator before each.
        first, lengths = text_starts[portion], text_ends[portion] - text_starts[portion]
        separators = _SEPARATOR.encode() * len(first), np.full(len(first), len(_SEPARATOR.encode()))
        together = interleaved(*separators, gathered(data, first, first + lengths), lengths)
        texts += (parse(b"<f>%s</f>" % together).text or "").split(_SEPARATOR)[1:]
    if len(texts) != len(sources):
        raise ValueError("a formula holds a character that is not allowed")
    tags, places = numbered_stretches(data, starts + len(b"<f") + len(contents.prefix), text_starts - 1)
    empty_elements = (b"<f%s/>" % tag.removesuffix(b"/") for tag in tags)
    nodes = parse(wrapped(empty_elements, contents.namespaces))
    return FormulaElements(texts, [dict(node.items()) for node in nodes], places)


def with_formulas(contents: Contents, sources: Ints, texts: Sequence[str]) -> Contents:
    """The contents with new text in these cells' formulas."""
    return _spliced(contents, *_text_stretches(contents, sources), texts)


def with_formula_attribute(contents: Contents, sources: Ints, name: str, values: Sequence[str]) -> Contents:
    """The contents with a new value for one attribute of these cells' formulas."""
    pattern = re.compile(rb"""\s%s\s*=\s*(["'])(.*?)\1""" % name.encode(), re.DOTALL)
    matches = (pattern.search(contents.data, start) for start in contents.edges[sources].tolist())
    spans = np.array([match.span(2) for match in matches if match], np.int32).reshape(-1, 2)
    return _spliced(contents, spans[:, 0], spans[:, 1], values)


def _text_stretches(contents: Contents, sources: Ints) -> tuple[Ints, Ints]:
    """Where the text of each cell's formula starts and ends. One that closes itself has an empty text."""
    name = contents.prefix + b"f"
    starts = opening_tag_ends(contents.data, contents.edges[sources], name)
    return starts, np.maximum(starts, contents.results[sources] - len(b"</%s>" % name))


def _spliced(contents: Contents, starts: Ints, ends: Ints, texts: Sequence[str]) -> Contents:
    """Replaces each stretch of the contents' data with a text."""
    order = np.argsort(starts, kind="stable")
    starts, ends, growth = starts[order], ends[order], np.zeros(len(order) + 1, np.int32)
    data, done = io.BytesIO(), 0
    for first in range(0, len(order), BATCH):
        batch = slice(first, first + BATCH)
        written = escape("".join([texts[each] + "\0" for each in order[batch].tolist()]), quote=False)
        encoded = written.replace("\r", "&#13;").encode()
        lengths = np.diff(np.flatnonzero(characters(encoded) == 0), prepend=-1) - 1
        kept_starts, kept_ends = np.append(done, ends[batch][:-1]), starts[batch]
        kept = joined(contents.data, kept_starts, kept_ends)
        data.write(interleaved(kept, kept_ends - kept_starts, encoded.replace(b"\0", b""), lengths))
        growth[1:][batch], done = lengths - (ends[batch] - starts[batch]), int(ends[batch][-1])
    data.write(memoryview(contents.data)[done:])
    edges = contents.edges + growth.cumsum(dtype=np.int32)[starts.searchsorted(contents.edges)]
    return replace(contents, data=data.getvalue(), edges=edges)
