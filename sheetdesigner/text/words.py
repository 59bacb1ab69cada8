"""Lists of words to look for in labels, in spaced scripts and in East Asian ones.

An entry is a regular expression, in lower case and with `~` for a space. In a spaced script it matches
whole words, and in Chinese, Japanese and Korean it matches anywhere.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

_FIRST_UNSPACED = "\u2e80"  # the first character of the East Asian scripts
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
# These parts of an entry need not be in a match: groups, classes, escapes and optional letters.
_OPTIONAL = re.compile(r"\(\S*\)|\[\S*\]|\\\S|\S?\{\S*\}|[^\s)\]][?*]")
_SIGNS = re.compile(r"[|?*+.~]")
_NOTHING = "(?!)"
_MOST_PATTERNS = 12  # After so many partial patterns of one list, the whole one is cheaper.
_LONGEST_LABEL = 200  # characters that are searched


@lru_cache(maxsize=8192)
def normalised(label: str) -> str:
    """Undoes the ways in which people and programs write a label: `net_revenue`, `OrderID`, `合  计`."""
    spaced = _CAMEL_HUMP.sub(" ", label[:_LONGEST_LABEL]).replace("_", " ")
    text = ""
    for word in spaced.lower().replace("％", "%").split():
        is_one_word = not text or min(text[-1], word[0]) >= _FIRST_UNSPACED
        text += word if is_one_word else " " + word
    return text


class Words:
    def __init__(self, entries: str) -> None:
        self._entries = entries.split()
        self._patterns: dict[tuple[str, ...], re.Pattern[str]] = {}

    @cached_property
    def _anchors(self) -> list[tuple[str, str]]:
        """Pairs each entry with letters that any match must hold."""
        sure = _OPTIONAL.sub("|", " ".join(self._entries)).split(" ")
        pairs = zip(sure, self._entries, strict=True)
        return [(max(_SIGNS.split(letters), key=len), entry) for letters, entry in pairs]

    def _pattern(self, label: str) -> re.Pattern[str]:
        """Compiling a whole list costs more than a small sheet's searches, so only likely entries are."""
        if len(self._patterns) < _MOST_PATTERNS:
            text = normalised(label)
            entries = tuple(entry for anchor, entry in self._anchors if anchor in text)
        else:
            entries = tuple(self._entries)
        if entries not in self._patterns:
            self._patterns[entries] = _compiled(entries)
        return self._patterns[entries]

    def occur_in(self, label: str) -> bool:
        return bool(self._pattern(label).search(normalised(label)))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Returns where the words start and end in a text that is already normalised."""
        return [match.span() for match in self._pattern(text).finditer(text)]

    def begin(self, label: str) -> bool:
        return bool(self._pattern(label).match(normalised(label)))

    def end(self, label: str) -> bool:
        """A unit in brackets, or punctuation, may follow."""
        bare = re.sub(r"\s*[(（\[].*|[\s.:：]+$", "", normalised(label))
        return any(match.end() == len(bare) for match in self._pattern(label).finditer(bare))

    def make_up(self, label: str) -> bool:
        """Returns whether the label holds nothing else but punctuation."""
        return self.occur_in(label) and not re.search(r"\w", self._pattern(label).sub("", normalised(label)))


def _compiled(entries: Sequence[str]) -> re.Pattern[str]:
    entries = [entry.replace("~", " ") for entry in entries]
    spaced = "|".join(entry for entry in entries if max(entry) < _FIRST_UNSPACED) or _NOTHING
    unspaced = (entry for entry in entries if max(entry) >= _FIRST_UNSPACED)
    return re.compile("|".join([rf"(?<![^\W\d])(?:{spaced})(?![^\W\d])", *unspaced]))
