"""How a formula uses each of its references, read from its skeleton. It finds what depends on position."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import IntFlag

from .names import RELATIVE_NAME, TOO_DEEP
from .syntax import BRACKETS, QUOTED, SLOT, STRING

INTERNAL_LINK = re.compile(r"#|\[[^\]]*\](?=.*!)")
UNKNOWN, SAME = 2**30, 0  # for OFFSET: a computed argument; a size that is left out


class Use(IntFlag):
    ROW = 1  # its row number shows in the result
    COLUMN = 2
    INTERSECTED = 4  # as a range, it yields the cell in line with the formula
    AS_VALUE = 8  # the same, unless this is an array formula
    SLIDES = 16  # as a whole column or row, it does not matter where along it the cells are
    JOINED = 32  # an end of a range that is built with the colon operator
    ANYWHERE = 64  # it counts from the cell that uses it
    MATCHED = 128  # its cells are matched, one by one, with those of another range


@dataclass
class Usage:
    uses: list[int] = field(default_factory=list)  # for each reference
    through_variables: int = 0  # a Use of them all
    links: bool = False  # HYPERLINK leads where a cell says
    host: int = 0  # the formula's own position, as a Use
    reaches: dict[int, tuple[int, int, int, int]] = field(default_factory=dict)  # OFFSET's four distances
    shaped_like: dict[int, int] = field(default_factory=dict)  # SUMIF reads a range of another's shape
    spelled: list[tuple[str, bool]] = field(default_factory=list)  # an address as text; is it complete?


@dataclass
class _Argument:
    first: int  # its references, nested ones included, start here
    tokens: list[str] = field(default_factory=list)
    bare: list[int] = field(default_factory=list)  # the references that are its value
    computed: bool = False


@dataclass
class _Call:
    name: str
    arguments: list[_Argument]
    as_values: list[int] = field(default_factory=list)


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ALL = range(256)
_ORDER_FREE = _names(
    """SUM COUNT COUNTA AVERAGE AVERAGEA MAX MAXA MIN MINA MEDIAN PRODUCT SUBTOTAL STDEV STDEVP STDEV.S
    STDEV.P VAR VARP VAR.S VAR.P SUMSQ LARGE SMALL SUMIF SUMIFS COUNTIF COUNTIFS AVERAGEIF AVERAGEIFS MAXIFS
    MINIFS"""
)
_WHOLLY = _names(
    """AND OR XOR CONCAT TEXTJOIN COUNTBLANK ROWS COLUMNS ROW COLUMN AREAS ISREF MODE MODE.SNGL GEOMEAN
    HARMEAN AVEDEV DEVSQ SKEW KURT STDEVA VARA CORREL COVAR COVARIANCE.P COVARIANCE.S PEARSON RSQ SLOPE
    INTERCEPT STEYX DSUM DCOUNT DCOUNTA DAVERAGE DMAX DMIN DGET GETPIVOTDATA CELL ANCHORARRAY TTEST T.TEST
    FTEST F.TEST"""
)
_FIRST = _names(
    """LARGE SMALL PERCENTILE PERCENTILE.INC PERCENTILE.EXC QUARTILE QUARTILE.INC QUARTILE.EXC PERCENTRANK
    PERCENTRANK.INC PERCENTRANK.EXC TRIMMEAN IRR MIRR INDEX"""
)
# The arguments that take a range as it is. To be safe, any other is assumed to intersect it.
_RANGE_ARGUMENTS: dict[str, range | tuple[int, ...]] = {
    **dict.fromkeys(_ORDER_FREE | _WHOLLY, _ALL),
    **dict.fromkeys(_FIRST, (0,)),
    **dict.fromkeys(_names("VLOOKUP HLOOKUP MATCH XMATCH RANK RANK.EQ RANK.AVG"), (1,)),
    **dict.fromkeys(_names("XLOOKUP FORECAST FORECAST.LINEAR XNPV"), (1, 2)),
    **dict.fromkeys(_names("SUMIF AVERAGEIF COUNTIF COUNTIFS"), _ALL[::2]),
    **dict.fromkeys(_names("SUMIFS AVERAGEIFS MAXIFS MINIFS"), (0, *_ALL[1::2])),
    **dict.fromkeys(_names("NETWORKDAYS WORKDAY NETWORKDAYS.INTL WORKDAY.INTL"), (2, 3)),
    "NPV": _ALL[1:],
    "XIRR": (0, 1),
}
_ARRAY_FUNCTIONS = _names(
    """SUMPRODUCT LOOKUP MMULT MINVERSE MDETERM FREQUENCY LINEST LOGEST TREND GROWTH AGGREGATE SUMXMY2
    SUMX2MY2 SUMX2PY2 FILTER SORT SORTBY UNIQUE"""
)
_MATCHING = _names("SUMIF SUMIFS AVERAGEIF AVERAGEIFS COUNTIFS MAXIFS MINIFS XLOOKUP")
_PASSED_ON = {"": _ALL, RELATIVE_NAME: _ALL, "IF": _ALL[1:], "CHOOSE": _ALL[1:], "OFFSET": (0,)}
_POSITIONS = {
    "ROW": Use.ROW,
    "COLUMN": Use.COLUMN,
    "CELL": Use.ROW | Use.COLUMN,
    RELATIVE_NAME: Use.ANYWHERE,
    "SINGLE": Use.INTERSECTED,
}
_TOKEN = re.compile(rf"{STRING}|{BRACKETS}|{QUOTED}|\{{(?:{STRING}|[^{{}}\"])*+\}}|[\w.?]*+\(|[\w.?]++|\S")
_OPERATORS = frozenset("+-*/^&=<>%")
_FUTURE_PREFIX = re.compile(r"^(?:_XL\w\w\.)+|\($")


def read_usage(skeleton: str) -> Usage:
    usage = Usage()
    stack = [_Call("", [_Argument(0)])]
    joins = False
    for token in _TOKEN.findall(skeleton):
        call = stack[-1]
        argument = call.arguments[-1]
        if token == ",":
            call.arguments.append(_Argument(len(usage.uses)))
        elif token == ")" and len(stack) > 1:
            _close(stack.pop(), stack[-1], usage)
        else:
            argument.tokens.append(token)
            argument.computed |= token in _OPERATORS
            joins |= token == ":"
            if token == SLOT:
                argument.bare.append(len(usage.uses))
                usage.uses.append(0)
            elif token == "@":
                usage.host |= Use.INTERSECTED
            elif token.endswith("("):
                stack.append(_Call(_FUTURE_PREFIX.sub("", token.upper()), [_Argument(len(usage.uses))]))
    for call in stack:
        for reference in call.as_values + [each for argument in call.arguments for each in argument.bare]:
            usage.uses[reference] |= Use.AS_VALUE
    everywhere = Use.JOINED * joins | usage.host & Use.INTERSECTED | usage.through_variables
    usage.uses = [use | everywhere for use in usage.uses] + [0] * (skeleton.count(SLOT) - len(usage.uses))
    return usage


def _close(call: _Call, caller: _Call, usage: Usage) -> None:
    name, uses, whole_line_use = call.name, usage.uses, _whole_line_use(call)
    for place, argument in enumerate(call.arguments):
        if not argument.computed and place in _PASSED_ON.get(name, ()):
            caller.arguments[-1].bare += argument.bare
        elif argument.computed or place not in _RANGE_ARGUMENTS.get(name, ()):
            call.as_values += argument.bare
        elif argument.tokens == [SLOT]:  # one that IF or CHOOSE passes on is matched with their conditions
            uses[argument.bare[0]] |= whole_line_use
    if name == "IF":  # it intersects even inside SUMPRODUCT
        for reference in call.as_values:
            uses[reference] |= Use.AS_VALUE
    elif name not in _ARRAY_FUNCTIONS:
        caller.as_values += call.as_values
    _note_position(call, usage)


def _whole_line_use(call: _Call) -> int:
    """A range that is matched with a computed one must keep its rows, as nothing would make that follow."""
    if call.name in _MATCHING:
        ranges = (each for n, each in enumerate(call.arguments) if n in _RANGE_ARGUMENTS[call.name])
        return Use.SLIDES | Use.MATCHED if all(each.tokens == [SLOT] for each in ranges) else 0
    return Use.SLIDES if call.name in _ORDER_FREE or call.name == "VLOOKUP" else 0


def _note_position(call: _Call, usage: Usage) -> None:
    name, first, uses = call.name, call.arguments[0], usage.uses
    inside = range(first.first, len(uses))
    variable = any(token.lower().startswith("_xlpm.") for token in first.tokens)
    if variable and name in (*_POSITIONS, "OFFSET"):  # of LET or LAMBDA, which may stand for any reference
        usage.through_variables |= _POSITIONS.get(name, Use.ANYWHERE)
    elif name in _POSITIONS and [token.lower() for token in first.tokens] != ['"filename"']:
        for reference in inside:
            uses[reference] |= _POSITIONS[name]
        if name == RELATIVE_NAME:
            usage.host |= Use.ROW | Use.COLUMN
        elif not inside and name != "SINGLE":
            usage.host |= _POSITIONS[name]
    elif name == "OFFSET" and len(call.arguments) > 2:
        down, across, height, width, *_ = (*map(_whole_number, call.arguments[1:]), SAME, SAME)
        for reference in range(first.first, call.arguments[1].first):
            plain = first.bare == [reference] and reference not in usage.reaches
            usage.reaches[reference] = (down, across, height, width) if plain else (UNKNOWN,) * 4
    elif name in ("SUMIF", "AVERAGEIF") and len(call.arguments) > 2 and first.bare:
        usage.shaped_like.update(dict.fromkeys(call.arguments[2].bare, first.bare[0]))
    elif name in ("INDIRECT", "HYPERLINK"):
        text = (
            first.tokens[0][1:-1].replace('""', '"') if first.tokens[:1] and first.tokens[0][0] == '"' else ""
        )
        link = INTERNAL_LINK.match(text) if name == "HYPERLINK" else None
        if link or name == "INDIRECT":
            text = text[link.end() :] if link else text * (len(call.arguments) == 1)  # it may be R1C1
            usage.spelled.append((text, len(first.tokens) == 1 and bool(text)))
        elif any("#" in token for token in first.tokens if token[0] == '"') and "//" not in text:
            usage.spelled.append(("", False))
        elif not text:
            usage.links = True
    elif name in ("FORMULATEXT", "EVALUATE", "GET.CELL", TOO_DEEP):
        usage.spelled.append(("", False))


def _whole_number(argument: _Argument) -> int:
    text = "".join(argument.tokens)
    return int(text or 0) if re.fullmatch(r"(-?[0-9]{1,7})?", text) else UNKNOWN
