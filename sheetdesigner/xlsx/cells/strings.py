"""Shared and inline strings."""

from __future__ import annotations

import re
from typing import IO

from lxml import etree

from ..markup import SAFE, refuse_doctype

_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")


class RichText(str):
    """Text with runs in fonts of their own, which a cell's format does not reach."""


def read_strings(stream: IO[bytes]) -> list[str]:
    """The text of each <si>, without phonetic hints."""
    strings: list[str] = []
    for _, item in etree.iterparse(stream, tag="{*}si", remove_comments=True, **SAFE):
        if not strings:
            refuse_doctype(item)
        if len(item) == 1 and not len(only := item[0]):
            text, rich = only.text or "", False
        else:
            etree.strip_elements(item, "{*}rPh")
            rich = item.find("{*}r/{*}rPr") is not None
            text = "".join(run.text or "" for run in item.iter("{*}t", "{*}v"))
        text = _ESCAPED.sub(_character, text) if "_x" in text else text
        strings.append(RichText(text) if rich else text)
        item.clear()
    return strings


def _character(escape: re.Match[str]) -> str:
    code = int(escape[1], 16)
    return "" if code == 13 else chr(code) if code >= 9 and not 0xD800 <= code < 0xE000 else " "
