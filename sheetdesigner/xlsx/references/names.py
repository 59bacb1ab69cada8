"""Writes out defined names and table references, so that analysis sees only plain references."""

from __future__ import annotations

import re
from functools import cache

import numpy as np

from ...core.arrays import Ints
from ..workbook import Workbook
from .index import Entries
from .syntax import BRACKETS, QUOTED, SHEET_PREFIX, STRING, References, sheet_names, sheet_prefix

# Made-up functions that mark what a name stood for.
RELATIVE_NAME, TOO_DEEP = "?RELATIVE", "?DEEP"
_LONGEST = 50_000  # names within names can double at each level
_DEEPEST = 40
_WORD = re.compile(
    rf"(?<![\w.$#])({SHEET_PREFIX})?((?:[^\W\d]|\\)[\w.\\?]*+)({BRACKETS})?(\(?)|{STRING}|{BRACKETS}|{QUOTED}"
)


def written_out(entries: Entries) -> tuple[Ints, Entries]:
    """Which entries use a name, and those entries with each name replaced by what it stands for."""
    book, references = entries.book, entries.references
    names = _Names(book)
    uses = [
        bool(names.known) and any(word[1].lower() in names.known for word in _WORD.findall(skeleton))
        for skeleton in references.skeletons
    ]
    which = np.flatnonzero(np.array(uses, bool)[references.skeleton])
    homes = [*book.sheets, ""]
    texts = [names.expand(entries.texts[each], homes[entries.home[each]]) for each in which.tolist()]
    return which, entries.with_texts(which, texts)


class _Names:
    def __init__(self, book: Workbook) -> None:
        self._defined = {((n.scope or "").lower(), n.name.lower()): n.node.text or "" for n in book.names}
        self._tables = {
            table.name.lower(): sheet_prefix(sheet.name) + table.area.absolute
            for sheet in book.sheets.values()
            for table in sheet.tables
            if table.kind != "pivot"
        }
        self.known = {name for _, name in self._defined} | set(self._tables)
        self._open: list[tuple[str, str]] = []
        self._meaning = cache(self._find_meaning)

    def expand(self, formula: str, home: str) -> str:
        def replace(word: re.Match[str]) -> str:
            prefix, name, columns, call = word[1], (word[2] or "").lower(), word[3] or "", word[4]
            if not name or name not in self.known or (prefix and "[" in prefix and "[0]" not in prefix):
                return word[0]
            if name in self._tables and not call:
                this_row = "@" in columns or "#this row" in columns.lower()
                return f"SINGLE({self._tables[name]})" if this_row else self._tables[name]
            scope = sheet_names(prefix)[0] if prefix else home.lower()
            key = (scope, name) if (scope, name) in self._defined else ("", name)
            if key not in self._defined or key in self._open:
                return word[0]
            return self._meaning(key, home) + (call and "+" + word[2] + call)

        return _WORD.sub(replace, formula)

    def _find_meaning(self, key: tuple[str, str], home: str) -> str:
        self._open.append(key)
        text = self.expand(self._defined[key], key[0] or home) if len(self._open) < _DEEPEST else None
        self._open.pop()
        if text is None or len(text) > _LONGEST:
            return f"{TOO_DEEP}()"
        relative = References([self._defined[key]]).ends[1].any()
        return f"{RELATIVE_NAME}({text})" if relative else f"({text})"
