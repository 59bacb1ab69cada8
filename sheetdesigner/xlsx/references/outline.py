"""Tells what a formula does in the main, without its guards against errors, blanks and fractions."""

from __future__ import annotations

from functools import lru_cache

from .expression import (
    ADDITION,
    NEGATION,
    OMITTED,
    Call,
    Node,
    Reference,
    Text,
    TooComplexError,
    Word,
    parse_formula,
)

_LONGEST = 1000  # In characters. A longer formula says nothing plain about its cell.
# The result of each of these stands for the same thing as its first argument.
_GUARDS = frozenset("IFERROR IFNA ROUND ROUNDUP ROUNDDOWN MROUND ABS N SINGLE".split())


@lru_cache(maxsize=4096)
def outline_of(skeleton: str) -> Node:
    """Returns the formula's tree without its guards. One that is too long to read gives OMITTED."""
    try:
        return _unguarded(parse_formula(skeleton)) if len(skeleton) <= _LONGEST else OMITTED
    except (TooComplexError, RecursionError):
        return OMITTED


def function_of(node: Node) -> str:
    """Returns the name of the outermost function or operator, or an empty one."""
    return node.name if isinstance(node, Call) else ""


def added_references(node: Node) -> list[int] | None:
    """Lists the references that a formula adds or subtracts, or returns None if it does anything else."""
    match node:
        case Reference(ordinal):
            return [ordinal]
        case Word() if node.number is not None:
            return []
        case Call(name, arguments) if name in (ADDITION, NEGATION, "SUM", "SUBTOTAL"):
            found = [added_references(argument) for argument in arguments]
            return None if None in found else [ordinal for each in found for ordinal in each or ()]
    return None


def _unguarded(node: Node) -> Node:
    if not isinstance(node, Call):
        return node
    if node.name in _GUARDS:
        return _unguarded(node.arguments[0])
    arguments = [_unguarded(argument) for argument in node.arguments]
    if node.name == "IF":
        branches = [each for each in arguments[1:] if not _is_a_filler(each)]
        if len(branches) == 1:
            return branches[0]
    return Call(node.name, arguments)


def _is_a_filler(node: Node) -> bool:
    """A constant or #N/A stands in where a formula has no result to give."""
    return isinstance(node, Text | Word) or function_of(node) == "NA"
