"""Parses a formula's skeleton into a tree. Any text gives a tree, as workbooks hold broken formulas too."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from .syntax import BRACKETS, QUOTED, SLOT, STRING, unquoted

# Operators are calls too, under these names.
GROUP = "()"  # Parentheses, a union, an intersection or an array constant.
RANGE = ":"
CONCATENATION = "&"
COMPARISON = "="  # Any of the six.
ADDITION = "+"  # A term that is subtracted is a NEGATION within it.
NEGATION = "-"
MULTIPLICATION = "*"  # A divisor is an INVERSE within it.
INVERSE = "/"
POWER = "^"
PERCENT = "%"
CALCULATIONS = COMPARISON, NEGATION, MULTIPLICATION, INVERSE, POWER, PERCENT
CALL_OF_RESULT = "call"  # As in LAMBDA(x, x + 1)(2). The first argument is what is called.

_DEEPEST = 150  # Excel nests 64 functions, and each defined name within them adds more.
_TOKEN = re.compile(
    rf"{STRING}|{BRACKETS}|{QUOTED}|#(?:N/A|[A-Z/0]++[!?])|[\d.]++E[+-]\d++|[\w.?]++\s*+\(|[\w.?]++|[<>]=|<>|\S",
    re.IGNORECASE,
)
_FILE_PREFIXES = re.compile(r"^(?:_XL(?:FN|WS)\.)+")  # Files store newer functions as _xlfn.NAME.
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:E[+-]?\d+)?", re.ASCII)
# The binary operators, from the loosest binding to the tightest.
_LEVELS = (
    (COMPARISON, {"=", "<", ">", "<=", ">=", "<>"}),
    (CONCATENATION, {"&"}),
    (ADDITION, {"+", "-"}),
    (MULTIPLICATION, {"*", "/"}),
    (POWER, {"^"}),
)
_BINARY = frozenset(sign for _, signs in _LEVELS for sign in signs)
_SEPARATORS, _CLOSERS = frozenset(",;"), frozenset(")}")
_ENDS_OF_EXPRESSION = _SEPARATORS | _CLOSERS | {""}
_ENDS_OF_OPERAND = _ENDS_OF_EXPRESSION | _BINARY | {PERCENT}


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

    @property
    def number(self) -> float | None:
        return float(self.value) if _NUMBER.fullmatch(self.value) else None


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: list[Node]


Node: TypeAlias = Reference | Text | Word | Call
OMITTED = Word("")


def parse_formula(skeleton: str) -> Node:
    return _Parser(skeleton).formula()


def ordinals(node: Node) -> list[int]:
    """Lists the places of all the references within an expression."""
    if isinstance(node, Call):
        return [ordinal for argument in node.arguments for ordinal in ordinals(argument)]
    return [node.ordinal] if isinstance(node, Reference) else []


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
        operands, operators = [self._signed_operand(depth)], []
        while self._tokens[-1] in _BINARY:
            operators.append(self._tokens.pop())
            operands.append(self._signed_operand(depth))
        return _by_precedence(operands, operators)

    def _signed_operand(self, depth: int) -> Node:
        """A leading plus changes nothing. Two minus signs do, as they turn a truth value into a number."""
        minus_signs = 0
        while self._tokens[-1] in (ADDITION, NEGATION):
            minus_signs += self._tokens.pop() == NEGATION
        operand = self._operand(depth)
        for _ in range(minus_signs and 2 - minus_signs % 2):
            operand = Call(NEGATION, [operand])
        while self._tokens[-1] == PERCENT:
            if (depth := depth + 1) > _DEEPEST:
                raise TooComplexError
            operand = Call(self._tokens.pop(), [operand])
        return operand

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


def _by_precedence(operands: list[Node], operators: list[str]) -> Node:
    """A chain of operators of one level is one call, so a long sum gives no deep tree."""
    if not operators:
        return operands[0]
    name, signs = next(level for level in _LEVELS if not level[1].isdisjoint(operators))
    cuts = [place + 1 for place, operator in enumerate(operators) if operator in signs]
    parts = []
    for start, end in pairwise([0, *cuts, len(operands)]):
        part, before = _by_precedence(operands[start:end], operators[start : end - 1]), operators[start - 1]
        parts.append(Call(before, [part]) if start and before in (NEGATION, INVERSE) else part)
    return Call(name, parts)


def _joined(name: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Call(name, parts)
