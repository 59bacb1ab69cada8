"""Shared and inline strings."""

from __future__ import annotations

import re
from typing import IO

from lxml import etree

from .markup import SAFE, refuse_doctype

_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")


def read_strings(stream: IO[bytes]) -> list[str]:
    """The text of each <si>, without phonetic hints."""
    strings: list[str] = []
    for _, item in etree.iterparse(stream, tag="{*}si", remove_comments=True, **SAFE):
        if not strings:
            refuse_doctype(item)
        if len(item) == 1 and not len(only := item[0]):
            text = only.text or ""
        else:
            etree.strip_elements(item, "{*}rPh")
            text = "".join(run.text or "" for run in item.iter("{*}t", "{*}v"))
        strings.append(_ESCAPED.sub(_character, text) if "_x" in text else text)
        item.clear()
    return strings


def _character(escape: re.Match[str]) -> str:
    code = int(escape[1], 16)
    return "" if code == 13 else chr(code) if code >= 9 and not 0xD800 <= code < 0xE000 else " "
