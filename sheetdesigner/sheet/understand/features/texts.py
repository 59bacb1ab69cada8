"""How each text is written, and which words it holds.

The texts are joined into one, so that each pattern runs once for a whole sheet.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ....core.arrays import Ints, Mask, numbered
from ....text.words import Words
from .. import words
from .arrays import Features, Numbers
from .lexicon import Lexicon

_OPENING, _CLOSING = 56, 8  # The characters that are read at each end of a long text.
_BREAK = "\n"

_PATTERNS = {
    name: re.compile(pattern, re.MULTILINE)
    for name, pattern in {
        "typed number": r"^[-+−–/(\[<>≤≥~±$€£¥ ]*\.?\d[\d.,'/:\-–+±%Ee ]*[%)\]€x*†]*(?: ?\(.*\d%?\))?$",
        "typed year": r"^(?:19|20)\d\d(?:[-/–]\d\d(?:\d\d)?)?(?: ?\\\d+| ?\(\w\)| ?[a-zA-Z*])?$",
        "typed date": r"^(?:\d\d?[-./]\d\d?[-./]\d\d|\d{4}[-./]\d\d?[-./]\d)",
        "placeholder": r"^(?:[-–—.…*_/:+?✓ ]+|\(?(?i:n[/.]?[amd]\.?|nan|null|none|tb[acd]|[xzsd])\)?|\\\d+)$",
        "number with a unit": r"^[-+<>~$€£¥]?\d[\d.,]* ?[^\W\d]{1,4}\b.{0,6}$",
        "yes or no": r"^(?i:yes|no|y|n|true|false|ja|nein|oui|non|si|sí|是|否)$",
        "starts small": r"^[a-zà-ÿа-я]",
        "starts with a digit": r"^\d",
        "starts with a bracket": r"^[(\[（]",
        "starts with a mark": r"^(?:[-*†‡※•·¹²³#]|\\\d|\(?[0-9a-z][)/]|\d [A-Z])",
        "points": r"^(?:<-|<=|\^|[←↑↓⇐])|(?:->|=>|[→⇒])$",
        "asks a numbered question": r"^(?i:q(?:uestion)?) ?\d+\w?[.:)] ",
        "numbered": r"^(?:\d\d?(?:\.\d+)*[.)、] ?[^\d\n]|[IVX]+[.)] |[A-Z][.)] "
        r"|[（(]?[一二三四五六七八九十]+[、)）])",
        "names a table": r"^(?i:(?:suppl\w*\.? )?(?:tab(?:le|la|ela|elle|leau)?|fig\w*|cuadro|quadro"
        r"|exhibit|chart|panel|annex\w*|appendix|таблица|表|图)\b)",
        "ends with a colon": r"[:：=]$",
        "ends like a sentence": r"[.!?;。；]$",
        "ends with a bracket": r"[)\]）]$",
        "colon within": r": \S|：.",
        "has a digit": r"\d.*",
        "has a percent sign": r"%",
        "has a slash or sum sign": r"[/=+]",
        "is an address": r"://|www\.|\w@\w",
        "is an identifier": r"^[^\W\d]\w*?(?:_|[a-z][A-Z]|\.[a-z])[\w.]*$",
    }.items()
}
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|_")
_SPACE_IN_UNSPACED = r"(?<=[\u2e80-\uffff]) (?=[\u2e80-\uffff])"  # It is slow to compile, and seldom needed.
_WORDS = {
    "total": words.TOTAL,
    "result": words.RESULT,
    "statistic": words.STATISTIC,
    "period": words.PERIOD,
    "ratio": words.RATIO_OR_CHECK,
}
_SHAPES = [(re.compile(r"[a-z]+"), "a"), (re.compile(r"[A-Z]+"), "A"), (re.compile(r"\d+"), "9")]
_MANY_WORDS = re.compile(r"[Aa]+(?: [Aa]+)+|[^\x00-\x7f]+")


class _Joined:
    """Many texts as the lines of one."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lengths = np.fromiter(map(len, text.split(_BREAK)), np.int64)
        self.starts = np.cumsum(self.lengths + 1) - self.lengths - 1

    def lines_at(self, positions: Sequence[int] | Ints) -> Ints:
        return self.starts.searchsorted(positions, "right") - 1

    def matching(self, positions: Sequence[int] | Ints) -> Mask:
        found = np.zeros(len(self.starts), bool)
        if len(positions):
            found[self.lines_at(positions)] = True
        return found


def _shortened(texts: Iterable[str]) -> list[str]:
    ends = (
        text if len(text) <= _OPENING + _CLOSING else text[:_OPENING] + text[-_CLOSING:] for text in texts
    )
    return [" ".join(text.split()) for text in ends]


def _normalised(text: str) -> _Joined:
    text = _CAMEL_HUMP.sub(" ", text).lower()
    return _Joined(text if max(text, default="") < "\u2e80" else re.sub(_SPACE_IN_UNSPACED, "", text))


def normalised(texts: Sequence[str]) -> str:
    """Returns the texts as the lines of one, in the form in which words are looked for."""
    return _normalised(_BREAK.join(_shortened(texts))).text


def mentions(vocabulary: Words, texts: Sequence[str]) -> Mask:
    """Returns which of the texts hold one of the words."""
    joined = _Joined(normalised(texts))
    return joined.matching([start for start, _ in vocabulary.spans(joined.text)])


def text_features(texts: Sequence[str], lexicon: Lexicon) -> tuple[Features, Ints]:
    """Returns the features of each text, and a number that texts of one shape share, as "AB-12" and "C-7"."""
    short = _shortened(texts)
    joined = _Joined(_BREAK.join(short))
    found: dict[str, Numbers | Sequence[float]] = {
        name: joined.matching([match.start() for match in pattern.finditer(joined.text)])
        for name, pattern in _PATTERNS.items()
    }
    found["length"] = np.log2([len(text.strip()) + 1 for text in texts])
    found["words"] = [text.count(" ") + bool(text) for text in short]
    found["capitals"] = [text.isupper() for text in short]
    found["title case"] = [text.istitle() for text in short]
    found["east asian"] = [text[:1] >= "\u2e80" for text in short]
    found["line breaks"] = ["\n" in text for text in texts]
    found["leading spaces"] = [len(text) - len(text.lstrip(" .\xa0\u3000")) for text in texts]

    plain = _normalised(joined.text)
    for name, vocabulary in _WORDS.items():
        starts, ends = np.array(vocabulary.spans(plain.text), np.int64).reshape(-1, 2).T
        lines = plain.lines_at(starts)
        covered = np.bincount(lines, ends - starts, len(texts))
        found[f"{name} words"] = covered / np.maximum(plain.lengths, 1)
        if name in ("total", "result", "ratio"):
            found[f"starts with a {name} word"] = plain.matching(starts[starts == plain.starts[lines]])
        if name in ("total", "ratio"):
            is_last = ends + 1 >= (plain.starts + plain.lengths)[lines]
            found[f"ends with a {name} word"] = plain.matching(starts[is_last])

    shapes = joined.text
    for pattern, sign in _SHAPES:
        shapes = pattern.sub(sign, shapes)
    features = Features.joined([Features.of(found), lexicon.features(plain.text, len(texts))])
    return features, numbered(_MANY_WORDS.sub("w", shapes).split(_BREAK))[1]
