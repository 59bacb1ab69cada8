"""Parses a formula's skeleton into a tree. Any text gives a tree, as workbooks hold broken formulas too."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TypeAlias

from .syntax import BRACKETS, QUOTED, SLOT, STRING, unquoted

# Operators are calls too, under these names.
GROUP = "()"  # Parentheses, a union, an intersection or an array constant.
RANGE = ":"
CONCATENATION = "&"
ADDITION = "+"
NEGATION = "-"
CALCULATION = "*"  # Any other arithmetic, or a comparison.
CALL_OF_RESULT = "call"  # As in LAMBDA(x, x + 1)(2). The first argument is what is called.

_DEEPEST = 150  # Excel nests 64 functions, and each defined name within them adds more.
_TOKEN = re.compile(
    rf"{STRING}|{BRACKETS}|{QUOTED}|#(?:N/A|[A-Z/0]++[!?])|[\w.?]++\s*+\(|[\w.?]++|\S", re.IGNORECASE
)
_FILE_PREFIXES = re.compile(r"^(?:_XL(?:FN|WS)\.)+")  # Files store newer functions as _xlfn.NAME.
_COMPARISONS = frozenset("=<>")
_OPERATORS = frozenset("+-*/^%&") | _COMPARISONS
_SEPARATORS, _CLOSERS = frozenset(",;"), frozenset(")}")
_ENDS_OF_EXPRESSION = _SEPARATORS | _CLOSERS | {""}
_ENDS_OF_OPERAND = _ENDS_OF_EXPRESSION | _OPERATORS


class TooComplexError(Exception):
    """The formula is too deep or too long to follow."""


@dataclass(frozen=True, slots=True)
class Reference:
    ordinal: int  # Its place among the formula's references.


@dataclass(frozen=True, slots=True)
class Text:
    value: str


@dataclass(frozen=True, slots=True)
class Word:
    """A number, a name or an error, in upper case. It is empty for an argument that is left out."""

    value: str


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: list[Node]


Node: TypeAlias = Reference | Text | Word | Call
OMITTED = Word("")


def parse_formula(skeleton: str) -> Node:
    return _Parser(skeleton).formula()


class _Parser:
    def __init__(self, skeleton: str) -> None:
        self._tokens: list[str] = ["", *reversed(_TOKEN.findall(skeleton))]  # The next token is the last.
        self._references = 0

    def formula(self) -> Node:
        parts = self._arguments(0)
        while self._tokens[-1]:  # A bracket closed that never opened.
            parts += self._arguments(0)
        return _joined(GROUP, parts)

    def _arguments(self, depth: int) -> list[Node]:
        """Reads expressions up to and including the closing bracket."""
        if depth > _DEEPEST:
            raise TooComplexError
        arguments = [self._expression(depth)]
        while self._tokens[-1] and self._tokens.pop() in _SEPARATORS:
            arguments.append(self._expression(depth))
        return arguments

    def _expression(self, depth: int) -> Node:
        """Only `&` needs its precedence, because it builds addresses. Other operators give plain values."""
        operands = [self._operand(depth)]
        operators = []
        while self._tokens[-1] in _OPERATORS:
            operators.append(self._tokens.pop())
            operands.append(self._operand(depth))
        if not operators:
            return operands[0]
        if operators == ["-"] and operands[0] == OMITTED:
            return Call(NEGATION, operands[1:])
        if not _COMPARISONS.isdisjoint(operators):
            return Call(CALCULATION, operands)
        pieces, start = [], 0
        for end, operator in enumerate([*operators, "&"]):
            if operator == "&":
                name = ADDITION if set(operators[start:end]) == {"+"} else CALCULATION
                pieces.append(_joined(name, operands[start : end + 1]))
                start = end + 1
        return _joined(CONCATENATION, pieces)

    def _operand(self, depth: int) -> Node:
        """Reads terms that the reference operators join: a colon, or the space of an intersection."""
        terms, name, picks_one = [], GROUP, False
        while self._tokens[-1] not in _ENDS_OF_OPERAND:
            token = self._tokens.pop()
            if token == ":":
                name = RANGE
            elif token == "@":
                picks_one = True
            else:
                terms.append(self._term(token, depth))
        operand = _joined(name, terms or [OMITTED])
        return Call("SINGLE", [operand]) if picks_one else operand

    def _term(self, token: str, depth: int) -> Node:
        term: Node
        if token == SLOT:
            term = Reference(self._references)
            self._references += 1
        elif token in ("(", "{"):
            term = _joined(GROUP, self._arguments(depth + 1))
        elif token.endswith("("):
            term = Call(_FILE_PREFIXES.sub("", token[:-1].strip().upper()), self._arguments(depth + 1))
        else:
            term = Text(unquoted(token)) if token.startswith('"') else Word(token.upper())
        while self._tokens[-1] == "(" and isinstance(term, Call):
            self._tokens.pop()
            term = Call(CALL_OF_RESULT, [term, *self._arguments(depth := depth + 1)])
        if self._tokens[-1] == "#":
            self._tokens.pop()
            term = Call("ANCHORARRAY", [term])
        return term


def _joined(name: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Call(name, parts)
