"""Finds the blocks that line up on purpose."""

from __future__ import annotations

from collections.abc import Sequence

from ...xlsx.references.dependencies import Reads
from ..model import Component, Link
from .content import Content


def find_links(content: Content, components: Sequence[Component], reads: Reads) -> list[Link]:
    return []
