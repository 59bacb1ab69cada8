"""Reads and rewrites the <f> elements of many cells at once."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from itertools import islice

import numpy as np

from ...core.arrays import BATCH, Ints, portions, slices
from ..markup import parse, wrapped
from .contents import Contents
from .scanning import characters, gathered, interleaved, joined, numbered_stretches

_SEPARATOR = "\ufdd0"  # Unicode keeps this character for a program's own use, so no formula has it.
_PARSED_AT_ONCE = 2**20  # In bytes.


def formula_texts(contents: Contents, sources: Ints) -> Iterator[str]:
    """Yields the text of these cells' formulas. It is empty for a cell that shares another's formula."""
    starts, ends = contents.formula_stretches(sources)
    separator = _SEPARATOR.encode()
    for portion in portions(ends - contents.edges[sources], _PARSED_AT_ONCE) if len(sources) else ():
        # One call to the parser decodes many texts, with a separator before each.
        lengths = ends[portion] - starts[portion]
        separators = separator * len(lengths), np.full(len(lengths), len(separator))
        together = interleaved(*separators, gathered(contents.data, starts[portion], ends[portion]), lengths)
        texts = (parse(b"<f>%s</f>" % together).text or "").split(_SEPARATOR)[1:]
        if len(texts) != len(lengths):
            raise ValueError("a formula holds a character that is not allowed")
        yield from texts


def formula_attributes(contents: Contents, sources: Ints) -> tuple[list[dict[str, str]], Ints]:
    """Returns each distinct set of attributes of these cells' formulas, and each cell's place among them."""
    starts = contents.edges[sources] + len(b"<%sf" % contents.prefix)
    tags, places = numbered_stretches(contents.data, starts, contents.formula_stretches(sources)[0] - 1)
    empty_elements = (b"<f%s/>" % tag.removesuffix(b"/") for tag in tags)
    return [dict(node.items()) for node in parse(wrapped(empty_elements, contents.namespaces))], places


def with_formulas(contents: Contents, sources: Ints, texts: Iterable[str]) -> Contents:
    """Returns the contents with new text in these cells' formulas. The sources must be in order."""
    return _spliced(contents, *contents.formula_stretches(sources), texts)


def with_formula_attribute(contents: Contents, sources: Ints, name: str, values: Iterable[str]) -> Contents:
    """Returns the contents with a new value for one attribute of these cells' formulas."""
    pattern = re.compile(rb"""\s%s\s*=\s*(["'])(.*?)\1""" % name.encode(), re.DOTALL)
    matches = (pattern.search(contents.data, start) for start in contents.edges[sources].tolist())
    spans = np.array([match.span(2) for match in matches if match], np.int32).reshape(-1, 2)
    return _spliced(contents, spans[:, 0], spans[:, 1], values)


def _spliced(contents: Contents, starts: Ints, ends: Ints, texts: Iterable[str]) -> Contents:
    """Replaces each stretch of the contents' data with a text."""
    growth, data, done, unused = np.zeros(len(starts) + 1, np.int32), io.BytesIO(), 0, iter(texts)
    for batch in slices(len(starts), BATCH):
        written = escape("\0".join([*islice(unused, BATCH), ""]), quote=False)
        encoded = written.replace("\r", "&#13;").encode()
        lengths = np.diff(np.flatnonzero(characters(encoded) == 0), prepend=-1) - 1
        kept_starts, kept_ends = np.append([done], ends[batch][:-1]), starts[batch]
        kept = joined(contents.data, kept_starts, kept_ends)
        data.write(interleaved(kept, kept_ends - kept_starts, encoded.replace(b"\0", b""), lengths))
        growth[1:][batch], done = lengths - (ends[batch] - starts[batch]), int(ends[batch][-1])
    data.write(memoryview(contents.data)[done:])
    edges = contents.edges + growth.cumsum(dtype=np.int32)[starts.searchsorted(contents.edges)]
    return replace(contents, data=data.getvalue(), edges=edges)
