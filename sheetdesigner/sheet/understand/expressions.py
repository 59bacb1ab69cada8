"""A formula's skeleton as a small tree, for asking what it does. Nothing here calculates."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...xlsx.references.syntax import BRACKETS, SLOT, STRING

_TOKEN = re.compile(
    rf"{SLOT}|{STRING}|\d+\.?\d*(?:E[+-]?\d+)?|\.\d+|(?:[^\W\d][\w.]*|(?=\[))(?:{BRACKETS})?\(?|<>|<=|>=|\S",
    re.I,
)
_BINDING = {"=": 1, "<": 1, ">": 1, "<=": 1, ">=": 1, "<>": 1, "&": 2, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5}
_LONGEST = 400  # characters; a longer formula says nothing plain about its cell
# These pass their first argument on, as far as its meaning goes.
_TRANSPARENT = {"IFERROR", "IFNA", "ROUND", "ROUNDUP", "ROUNDDOWN", "ABS", "N", "SINGLE"}

REFERENCE, NUMBER, TEXT, NAME = "reference", "number", "text", "name"


class Node(NamedTuple):
    """`kind` is one of the four above, an operator, "%" or a function's name in capitals."""

    kind: str
    operands: tuple[Node, ...] = ()
    value: float = 0  # a number's own, or a reference's place in its formula

    def is_number(self, value: float) -> bool:
        return self.kind == NUMBER and self.value == value

    def slots(self) -> Iterator[int]:
        """The places of all the references in it."""
        if self.kind == REFERENCE:
            yield int(self.value)
        for operand in self.operands:
            yield from operand.slots()


OPAQUE = Node(NAME)


@lru_cache(maxsize=4096)
def parse(skeleton: str) -> Node:
    """Guards against errors, blanks and rounding are left out. What cannot be read is `OPAQUE`."""
    if len(skeleton) > _LONGEST:
        return OPAQUE
    parser = _Parser([token for token in _TOKEN.findall(skeleton) if token])
    try:
        tree = parser.expression(0)
    except IndexError:  # the formula ended too soon
        return OPAQUE
    return OPAQUE if parser.tokens else tree


def terms(node: Node) -> list[int] | None:
    """The references that a formula adds or subtracts, or None if it does anything else."""
    if node.kind == REFERENCE:
        return [int(node.value)]
    if node.kind == NUMBER:
        return []
    if node.kind not in ("+", "-", "SUM", "SUBTOTAL"):
        return None
    found = [terms(operand) for operand in node.operands]
    return None if None in found else [slot for each in found for slot in each or ()]


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens[::-1]
        self._references = 0

    def expression(self, binding: int) -> Node:
        left = self._operand()
        while self.tokens and _BINDING.get(self.tokens[-1], 0) > binding:
            operator = self.tokens.pop()
            left = Node(operator, (left, self.expression(_BINDING[operator])))
        return left

    def _operand(self) -> Node:
        token = self.tokens.pop()
        if token in ("+", "-"):  # a sign changes no meaning
            return self._operand()
        if token == "(":
            node = self.expression(0)
            self.tokens.pop()
        elif token.endswith("("):
            node = self._call(token[:-1].upper().rpartition("_XLFN.")[2])
        elif token == SLOT:
            node = Node(REFERENCE, value=self._references)
            self._references += 1
        elif token[0] in "0123456789." and token != ".":
            node = Node(NUMBER, value=float(token))
        else:
            node = Node(TEXT) if token.startswith('"') else OPAQUE
        if self.tokens[-1:] == ["%"]:
            return Node(self.tokens.pop(), (node,))
        return node

    def _call(self, name: str) -> Node:
        arguments = []
        while self.tokens[-1] != ")":
            if self.tokens[-1] == ",":
                self.tokens.pop()
            else:
                arguments.append(self.expression(0))
        self.tokens.pop()
        if name == "IF":
            branches = [each for each in arguments[1:] if each.kind not in (NUMBER, TEXT, "NA")]
            return branches[0] if len(branches) == 1 else Node(name, tuple(branches))
        return arguments[0] if name in _TRANSPARENT and arguments else Node(name, tuple(arguments))
