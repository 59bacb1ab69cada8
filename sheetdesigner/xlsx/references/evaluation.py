"""Follows a formula to find every cell that it could read, and what in it depends on position.

The formula is not calculated. Each expression yields a Result: the ranges, texts and LAMBDAs that it could
stand for. A function either is listed as safe in functions.py, has a rule here, or pins what it is given.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import product

from . import expression, functions
from .expression import OMITTED, Call, Node, Reference, Text, TooComplexError, Word, ordinals, parse_formula
from .names import RELATIVE_NAME, SPELLED_FORMULA, TOO_DEEP
from .results import (
    ANY_RANGE,
    ANY_VALUE,
    AS_WRITTEN,
    POSITIVE_NUMBER,
    Lambda,
    Range,
    Result,
    Variables,
    addition,
    any_of,
    concatenation,
    constant,
    parts_of,
)
from .syntax import BRACKETS, QUOTED, SLOT, STRING, is_address, is_one_cell
from .usage import ANY_DISTANCE, ANY_TEXT, Margins, ReferenceUsage, Shape, Spelled, Stretch, Usage, Use

_MOST_STEPS = 100_000  # LET and LAMBDA can double the work with each variable.
_POSITION = Use.ROW | Use.COLUMN
# Without these, all that matters of a number is whether it is 0, and of a text whether it names cells.
_NEEDS_CONSTANTS = re.compile(r"OFFSET|INDIRECT|CELL|CONCAT|&", re.IGNORECASE)
_CONSTANT = re.compile(
    rf"{STRING}|{QUOTED}|{BRACKETS}|(?<![\w.])(?:(?P<fraction>\d+\.\d+)|(?P<whole>[1-9]\d*))"
)
_ADDRESS_MARKS = frozenset("!#")
_CELL_FACTS_WITHOUT_POSITION = {"filename", "contents", "type"}


def read_usages(skeletons: Sequence[str]) -> list[Usage]:
    """Formulas that a script writes often differ only in their constants, and are then followed once."""
    usage = cache(read_usage)
    return [
        usage(each if _NEEDS_CONSTANTS.search(each) else _CONSTANT.sub(_plain_constant, each))
        for each in skeletons
    ]


def _plain_constant(constant: re.Match[str]) -> str:
    if constant["whole"]:
        return "1"
    if constant["fraction"]:
        return "0.5"
    may_name_cells = not _ADDRESS_MARKS.isdisjoint(constant[0]) or is_address(constant[0][1:-1])
    return constant[0] if may_name_cells or not constant[0].startswith('"') else '"text"'


def read_usage(skeleton: str) -> Usage:
    usage = Usage([ReferenceUsage() for _ in range(skeleton.count(SLOT))])
    try:
        evaluator = _Evaluator(usage)
        evaluator.take_as_value(evaluator.evaluate(parse_formula(skeleton), {}, in_array=False))
    except (TooComplexError, RecursionError):
        usage.spelled.add(ANY_TEXT)
    return usage


class _Evaluator:
    """Each method notes in `usage` what it learns of the references."""

    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self._steps = 0
        self._groups = 0

    def evaluate(self, node: Node, variables: Variables, in_array: bool) -> Result:
        """`in_array` is true within a function such as SUMPRODUCT, where ranges are calculated whole."""
        if isinstance(node, Reference):
            return Result(frozenset([Range(node.ordinal)]))
        if isinstance(node, Text):
            return Result(texts=frozenset([Spelled(node.value, complete=True)]))
        if isinstance(node, Word):
            return variables.get(node.value) or constant(node.value)
        result = self._call(node, variables, in_array)
        self._steps += len(node.arguments) + len(result.ranges) + len(result.lambdas)
        if self._steps > _MOST_STEPS:
            raise TooComplexError
        return result

    def take_as_value(self, result: Result) -> None:
        """Where one value is wanted, a range of several cells yields the one in line with the formula."""
        for each in result.ranges:
            if isinstance(each.source, int):
                picked = sum(1 << shape for shape in Shape if each.shapes[shape])
                self.usage.references[each.source].picked_shapes |= picked
            elif each.shapes[_spelled_shape(each.source)]:
                self.usage.host |= Use.AS_VALUE

    def _call(self, call: Call, variables: Variables, in_array: bool) -> Result:
        name = call.name
        if name == "LET":
            return self._let(call.arguments, variables, in_array)
        if name == "LAMBDA":
            return Result(lambdas=(Lambda(call.arguments[:-1], call.arguments[-1], variables),))
        in_array = name in functions.TAKE_ARRAYS or (in_array and name not in functions.IGNORE_ARRAYS)
        given = [self.evaluate(argument, variables, in_array) for argument in call.arguments]
        if name in variables:
            return self._apply(variables[name], given, call)
        if name in _OPERATORS:
            for operand in () if in_array else given:
                self.take_as_value(operand)
            return _OPERATORS[name](given)
        if name in functions.RANGE_ARGUMENTS:
            self._take_arguments(call, given, in_array)
        elif name not in _RULES:
            return self._unknown_function(given, call)
        if rule := _RULES.get(name):
            # Padding saves each rule from checking for arguments that a broken formula lacks.
            return rule(self, [*given, Result(), Result()], call)
        return POSITIVE_NUMBER if name in functions.NEVER_ZERO else ANY_VALUE

    def _take_arguments(self, call: Call, given: Sequence[Result], in_array: bool) -> None:
        whole_ranges = []
        for place, (argument, result) in enumerate(zip(call.arguments, given, strict=True)):
            if place in functions.RANGE_ARGUMENTS[call.name]:
                whole_ranges.append(argument)
            elif not in_array:
                self.take_as_value(result)
        # Only a reference that is written in the call itself is sure to have no other use.
        written = [
            self.usage.references[each.ordinal] for each in whole_ranges if isinstance(each, Reference)
        ]
        for reference in written:
            if call.name in functions.ORDER_FREE:
                reference.use |= Use.SLIDES
            elif call.name in functions.MATCHING and len(written) == len(whole_ranges):
                reference.use |= Use.SLIDES | Use.MATCHED

    def _mark(self, ranges: Iterable[Range], use: Use) -> None:
        for each in ranges:
            if isinstance(each.source, int):
                self.usage.references[each.source].use |= use
            elif use & _POSITION:
                self.usage.spelled.add(each.source)

    def _widen(self, base: Range, extra: Margins) -> Range:
        """Notes that the formula reads beyond the range, and returns the wider range."""
        if isinstance(base.source, Spelled):
            self.usage.spelled.add(base.source._replace(reaches_beyond=True))
            return base
        if base.spills:
            extra = extra._replace(below=ANY_DISTANCE, right=ANY_DISTANCE)
        margins = Margins(*(min(a + b, ANY_DISTANCE) for a, b in zip(base.margins, extra, strict=True)))
        reference = self.usage.references[base.source]
        reference.margins = Margins(*map(max, reference.margins, margins))
        return base._replace(margins=margins)

    # Variables and functions that the formula defines.

    def _let(self, arguments: Sequence[Node], variables: Variables, in_array: bool) -> Result:
        for name, value in zip(arguments[:-1:2], arguments[1::2], strict=False):
            variables = {**variables, _variable(name): self.evaluate(value, variables, in_array)}
        return self.evaluate(arguments[-1], variables, in_array)

    def _apply(self, callee: Result, given: Sequence[Result], call: Call) -> Result:
        if not callee.lambdas:
            return self._unknown_function([callee, *given], call)
        results = []
        for parameters, body, variables in callee.lambdas:
            bound = dict(zip(map(_variable, parameters), given, strict=False))
            results.append(self.evaluate(body, {**variables, **bound}, in_array=False))
        return any_of(results)

    def call_of_result(self, given: Sequence[Result], call: Call) -> Result:
        return self._apply(given[0], given[1:], call)

    def higher_order(self, given: Sequence[Result], call: Call) -> Result:
        """MAP and its kin give a LAMBDA any part of their ranges."""
        either = any_of([*given, ANY_VALUE])
        parts = Result(parts_of(either.ranges), either.texts)
        results = []
        for each in either.lambdas:
            result = self._apply(Result(lambdas=(each,)), [parts] * len(each.parameters), call)
            if call.name in ("REDUCE", "SCAN"):
                # The result goes in again, so a step that leads beyond its range is repeated without end.
                fed_back = any_of([parts, result._replace(lambdas=())])
                again = self._apply(Result(lambdas=(each,)), [fed_back] * len(each.parameters), call)
                if not _reaches(again) <= _reaches(fed_back):
                    self._widen_without_limit(again.ranges)
                result = any_of([fed_back, again])
            results.append(result)
        return any_of(results) if call.name == "REDUCE" else ANY_VALUE

    def _widen_without_limit(self, ranges: Iterable[Range]) -> None:
        for each in ranges:
            self._widen(each, Margins(*[ANY_DISTANCE] * 4))

    def _unknown_function(self, given: Sequence[Result], call: Call) -> Result:
        """It may tell where its cell and its ranges are, read an address in text, and return any range."""
        either = any_of(given)
        self.usage.host |= Use.OPAQUE
        self._mark(either.ranges, Use.OPAQUE)
        self.usage.spelled |= {each for each in either.texts if each.complete and is_address(each.text)}
        if either.lambdas:
            self.usage.spelled.add(ANY_TEXT)
        return ANY_RANGE

    # Functions and operators that return a range.

    def one_of(self, given: Sequence[Result], call: Call) -> Result:
        return any_of(given[: len(call.arguments)])

    def one_of_the_rest(self, given: Sequence[Result], call: Call) -> Result:
        """IF and CHOOSE return one of the arguments after their first. IF may return FALSE instead."""
        lacks_else = call.name == "IF" and len(call.arguments) < 3
        return any_of(given[1 : len(call.arguments) + lacks_else])

    def index(self, given: Sequence[Result], call: Call) -> Result:
        """An index that may be 0 leaves all of the rows, or all of the columns."""
        table, row, column = given[:3]
        one_index = len(call.arguments) == 2
        if one_index and row.never_zero:
            ranges = [each.reshaped(_picked_by_one_index) for each in table.ranges]
        else:
            kept = (0 if row.never_zero else Shape.TALL) | (0 if column.never_zero else Shape.WIDE)
            ranges = [each.reshaped(lambda shape: shape & kept) for each in table.ranges]
        return Result(frozenset(ranges), table.texts)

    def xlookup(self, given: Sequence[Result], call: Call) -> Result:
        found = Result(frozenset(each.reshaped(_picked_by_one_index) for each in given[2].ranges))
        return any_of([found, Result(texts=given[2].texts), *given[3:4]])

    def part_of_first(self, given: Sequence[Result], call: Call) -> Result:
        return Result(parts_of(given[0].ranges), given[0].texts)

    def single(self, given: Sequence[Result], call: Call) -> Result:
        self.take_as_value(given[0])
        self._mark(given[0].ranges, Use.INTERSECTED)
        if any(isinstance(each.source, Spelled) for each in given[0].ranges):
            self.usage.host |= _POSITION
        cells = frozenset(each.reshaped(lambda _: Shape.CELL) for each in given[0].ranges)
        return given[0]._replace(ranges=cells)

    def spill(self, given: Sequence[Result], call: Call) -> Result:
        spills = (each.reshaped(lambda _: Shape.BLOCK)._replace(spills=True) for each in given[0].ranges)
        return Result(frozenset(spills))

    def offset(self, given: Sequence[Result], call: Call) -> Result:
        down, across, height, width = [*call.arguments[1:], *[OMITTED] * 4][:4]
        (above, below), (left, right) = _offset_reach(down, height), _offset_reach(across, width)

        def resized(shape: int) -> int:
            for size, several in ((height, Shape.TALL), (width, Shape.WIDE)):
                if size != OMITTED:
                    shape = shape & ~several if _whole_number(size) == 1 else shape | several
            return shape

        margins = Margins(above, left, below, right)
        return Result(frozenset(self._widen(each, margins).reshaped(resized) for each in given[0].ranges))

    def range_between(self, given: Sequence[Result], call: Call) -> Result:
        """The colon operator returns the smallest range around its operands."""
        ends = any_of(given).ranges
        if any(isinstance(each.source, Spelled) for each in ends):
            self._widen_without_limit(ends)
        ends = frozenset(self._widen(each, Margins()) for each in ends)
        joined = [self.usage.references[each.source] for each in ends if isinstance(each.source, int)]
        earlier_groups = {reference.joined for reference in joined} - {0}
        self._groups += 1
        for reference in joined + [each for each in self.usage.references if each.joined in earlier_groups]:
            reference.joined = self._groups
        # The shape of a joined reference is measured on the whole range.
        written = (
            each._replace(shapes=AS_WRITTEN, whole=False) for each in ends if isinstance(each.source, int)
        )
        spelled = (each.reshaped(lambda _: Shape.BLOCK) for each in ends if isinstance(each.source, Spelled))
        return Result(frozenset([*written, *spelled]))

    def indirect(self, given: Sequence[Result], call: Call) -> Result:
        addresses = given[0].as_texts
        if call.arguments[1:] not in ([], [Word("TRUE")], [Word("1")]):
            # It may be in R1C1 style, which can count from the formula's own cell.
            self.usage.host |= _POSITION
            addresses = frozenset(each._replace(reaches_beyond=True) for each in addresses)
        self.usage.spelled |= addresses
        return Result(frozenset(map(Range, addresses)))

    # Functions that read more than the range that they are given.

    def conditional_sum(self, given: Sequence[Result], call: Call) -> Result:
        self._stretch(given[2], given[0], either_way=False)
        return ANY_VALUE

    def lookup(self, given: Sequence[Result], call: Call) -> Result:
        self._stretch(given[2], given[1], either_way=True)
        return ANY_VALUE

    def _stretch(self, stretched: Result, models: Result, either_way: bool) -> None:
        for each, model in product(stretched.ranges, models.ranges):
            if isinstance(each.source, int) and isinstance(model.source, int) and not model.spills:
                self.usage.stretches.add(Stretch(each.source, model.source, not each.whole, either_way))
            elif not (each.spills and model.spills):  # Two spills that are paired are of one size.
                self._widen(each, Margins(below=ANY_DISTANCE, right=ANY_DISTANCE))

    # Functions whose result depends on position.

    def row_or_column(self, given: Sequence[Result], call: Call) -> Result:
        use = Use.ROW if call.name == "ROW" else Use.COLUMN
        self._mark(given[0].ranges, use)
        if call.arguments == [OMITTED]:
            self.usage.host |= use
        return POSITIVE_NUMBER

    def cell(self, given: Sequence[Result], call: Call) -> Result:
        facts = {each.text.lower() if each.complete else "" for each in given[0].as_texts}
        if not facts <= _CELL_FACTS_WITHOUT_POSITION:
            self._mark(given[1].ranges, _POSITION)
            if not given[1].ranges:
                self.usage.host |= _POSITION
        return ANY_VALUE

    def relative_name(self, given: Sequence[Result], call: Call) -> Result:
        self.usage.host |= _POSITION
        self._mark(map(Range, ordinals(call)), Use.RELATIVE)
        return given[0]

    def spelled_formula(self, given: Sequence[Result], call: Call) -> Result:
        self._mark(map(Range, ordinals(call)), Use.SPELLED)
        self.take_as_value(given[0])
        return ANY_VALUE

    def read_anything(self, given: Sequence[Result], call: Call) -> Result:
        self.usage.spelled.add(ANY_TEXT)
        return ANY_RANGE

    def hyperlink(self, given: Sequence[Result], call: Call) -> Result:
        self.usage.links |= given[0].texts
        for each in given[0].ranges:
            if isinstance(each.source, int):
                self.usage.references[each.source].use |= Use.LINK_TARGET
            else:
                self.usage.links.add(ANY_TEXT)
        return ANY_VALUE

    def concatenate(self, given: Sequence[Result], call: Call) -> Result:
        return concatenation(given[: len(call.arguments)])


def _variable(node: Node) -> str:
    """An optional parameter is declared as _xlop.NAME and used as _xlpm.NAME."""
    if not isinstance(node, Word):
        raise TooComplexError
    return node.value.strip("[]").replace("_XLOP.", "_XLPM.")


def _reaches(result: Result) -> set[tuple[int | Spelled, Margins]]:
    return {(each.source, each.margins) for each in result.ranges}


def _picked_by_one_index(shape: int) -> int:
    """One index picks a cell from a single row or column, and a whole line from a block."""
    return shape if shape == Shape.BLOCK else Shape.CELL


def _spelled_shape(address: Spelled) -> Shape:
    return Shape.CELL if address.complete and is_one_cell(address.text) else Shape.BLOCK


def _offset_reach(step: Node, size: Node) -> tuple[int, int]:
    """Returns how far before and after its base OFFSET may read along one axis.

    A negative size counts backwards.
    """
    distance, length = _whole_number(step), _whole_number(size)
    if distance is None or length is None:
        return ANY_DISTANCE, ANY_DISTANCE
    return max(-distance - min(length, 0), 0), max(distance + max(length - 1, 0), 0)


def _whole_number(node: Node) -> int | None:
    """Returns a literal such as 3 or -3 as a number: 0 if it is left out, and None if it is computed."""
    match node:
        case Word(digits) if not digits or (digits.isascii() and digits.isdigit() and len(digits) < 8):
            return int(digits or 0)
        case Call(expression.NEGATION, [Word() as number]) if (value := _whole_number(number)) is not None:
            return -value
    return None


# These take each operand as a value.
_OPERATORS: dict[str, Callable[[Sequence[Result]], Result]] = {
    expression.CONCATENATION: concatenation,
    expression.ADDITION: addition,
    **dict.fromkeys(expression.CALCULATIONS, lambda _: ANY_VALUE),
}
_RULES: dict[str, Callable[[_Evaluator, Sequence[Result], Call], Result]] = {
    **dict.fromkeys([expression.GROUP, "IFERROR", "IFNA", "IFS", "SWITCH"], _Evaluator.one_of),
    **dict.fromkeys(["IF", "CHOOSE"], _Evaluator.one_of_the_rest),
    **dict.fromkeys(["TAKE", "DROP", "TRIMRANGE"], _Evaluator.part_of_first),
    **dict.fromkeys(["_TRO_ALL", "_TRO_LEADING", "_TRO_TRAILING"], _Evaluator.part_of_first),
    **dict.fromkeys(["SUMIF", "AVERAGEIF"], _Evaluator.conditional_sum),
    **dict.fromkeys(["ROW", "COLUMN"], _Evaluator.row_or_column),
    **dict.fromkeys(["CONCATENATE", "CONCAT"], _Evaluator.concatenate),
    **dict.fromkeys(functions.CALL_A_LAMBDA, _Evaluator.higher_order),
    **dict.fromkeys([*functions.READ_ANYTHING, TOO_DEEP], _Evaluator.read_anything),
    expression.RANGE: _Evaluator.range_between,
    expression.CALL_OF_RESULT: _Evaluator.call_of_result,
    "INDEX": _Evaluator.index,
    "XLOOKUP": _Evaluator.xlookup,
    "OFFSET": _Evaluator.offset,
    "INDIRECT": _Evaluator.indirect,
    "SINGLE": _Evaluator.single,
    "ANCHORARRAY": _Evaluator.spill,
    "LOOKUP": _Evaluator.lookup,
    "CELL": _Evaluator.cell,
    "HYPERLINK": _Evaluator.hyperlink,
    RELATIVE_NAME: _Evaluator.relative_name,
    SPELLED_FORMULA: _Evaluator.spelled_formula,
}
