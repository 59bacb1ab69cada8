"""Reads shared and inline strings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import IO, NamedTuple

from lxml import etree

from ..markup import SAFE, Element, local_name, refuse_doctype
from ..styles.model import Font
from ..styles.reader import read_font

_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_CARRIAGE_RETURN, _TAB = 13, 9
_SURROGATES = range(0xD800, 0xE000)
# The elements of a run's font that count, each with its name in a cell's font.
_FONT_ELEMENTS = {"rFont": "name"} | {name: name for name in "sz b i color u strike vertAlign".split()}

# The children of an <rPr> element, each with its attributes.
_Properties = tuple[tuple[str, tuple[tuple[str, str], ...]], ...]


class TextRun(NamedTuple):
    text: str
    font: Font


class RichText(str):
    """Text with runs in fonts of their own, which a cell's format does not reach."""

    pieces: tuple[tuple[str, _Properties | None], ...]

    def runs(self, cell_font: Font, palette: Sequence[str] = ()) -> list[TextRun]:
        """Returns the runs, whose texts add up to the whole. `palette` holds the theme's colours."""
        return [
            TextRun(text, cell_font if stated is None else _run_font(stated, cell_font, tuple(palette)))
            for text, stated in self.pieces
        ]


def read_strings(stream: IO[bytes]) -> list[str]:
    """Returns the text of each <si>, without phonetic hints. An <si> may also hold a cell's <is> or <v>."""
    strings: list[str] = []
    known: dict[_Properties, _Properties] = {}  # Runs that look alike share their properties.
    for _, item in etree.iterparse(stream, tag="{*}si", remove_comments=True, **SAFE):
        if not strings:
            refuse_doctype(item)
        holder = item[0] if len(item) == 1 and len(item[0]) and local_name(item[0]) == "is" else item
        if len(holder) == 1 and not len(only := holder[0]):
            text = only.text or ""
            strings.append(_unescaped(text) if "_x" in text else text)
        else:
            strings.append(_joined_runs(item, known))
        item.clear()
    return strings


def _joined_runs(item: Element, known: dict[_Properties, _Properties]) -> str:
    etree.strip_elements(item, "{*}rPh")
    pieces = []
    for node in item.iter("{*}t", "{*}v"):
        stated = next((_properties(each) for each in node.itersiblings("{*}rPr", preceding=True)), None)
        pieces.append((_unescaped(node.text or ""), stated and known.setdefault(stated, stated)))
    text = "".join(piece for piece, _ in pieces)
    if all(stated is None for _, stated in pieces):
        return text
    rich = RichText(text)
    rich.pieces = tuple(pieces)
    return rich


def _properties(node: Element) -> _Properties:
    return tuple((local_name(each), tuple(each.items())) for each in node.iterfind("*"))


@lru_cache(maxsize=1024)
def _run_font(stated: _Properties, cell_font: Font, palette: tuple[str, ...]) -> Font:
    """A run states its whole font, but some programs leave out the name and the size."""
    font = etree.Element("font")
    for name, attributes in stated:
        if name in _FONT_ELEMENTS:
            etree.SubElement(font, _FONT_ELEMENTS[name], dict(attributes))
    try:
        return read_font(font, list(palette), cell_font)._replace(nameless=False)
    except ValueError:  # A malformed font is no reason to refuse the workbook.
        return cell_font


def _unescaped(text: str) -> str:
    return _ESCAPED.sub(_character, text)


def _character(escape: re.Match[str]) -> str:
    code = int(escape[1], 16)
    if code == _CARRIAGE_RETURN:
        return ""
    return " " if code < _TAB or code in _SURROGATES else chr(code)
