"""Has lxml rewrite a worksheet that the scanner cannot read, in a spelling that it can.

That spelling is UTF-8 with double quotes, and without comments or CDATA sections.
"""

from __future__ import annotations

import re
from typing import IO, cast

from lxml import etree

from ..markup import SAFE, Element, around_content, refuse_doctype
from ..package.archive import CHUNK

_ODD_ADDRESS = re.compile(rb'(<(?:[\w.-]++:)?c\b[^>]*? r=)"(?![A-Z]++\d++")([^"]*)"')


def respell(stream: IO[bytes]) -> list[bytes]:
    """Returns the worksheet in chunks."""
    chunks, declarations = [bytearray()], None
    events = etree.iterparse(stream, tag="{*}row", remove_comments=True, remove_pis=True, **SAFE)
    for _, row in events:
        parent = row.getparent()
        if not parent.tag.endswith("sheetData"):
            continue  # It is the row of a control's anchor.
        declarations = declarations or _declarations(parent)
        if len(chunks[-1]) > CHUNK:
            chunks.append(bytearray())
        # Written on its own, a row repeats each namespace that is in scope.
        opening, end, content = etree.tostring(row, encoding="UTF-8", with_tail=False).partition(b">")
        chunks[-1] += declarations.sub(b"", opening) + end + content
        row.clear()
    root = cast(Element, events.root)
    refuse_doctype(root)
    if (data := root.find("{*}sheetData")) is None:
        raise ValueError("it has no cell data")
    data.clear()
    head, tail = around_content(data)
    return [head, *(_ODD_ADDRESS.sub(_plain_address, chunk) for chunk in chunks if chunk), tail]


def _declarations(node: Element) -> re.Pattern[bytes]:
    texts = (f' xmlns{":" + prefix if prefix else ""}="{uri}"' for prefix, uri in node.nsmap.items())
    return re.compile("|".join(map(re.escape, texts)).encode())


def _plain_address(cell: re.Match[bytes]) -> bytes:
    """Turns $a$1 into A1, and drops an empty address."""
    address = cell[2].strip().upper().replace(b"$", b"")
    return cell[1] + b'"%s"' % address if address else cell[1].removesuffix(b" r=")
