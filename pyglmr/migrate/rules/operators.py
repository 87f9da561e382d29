"""Operators: Python's own where the kinds prove that they mean what R's do, else the library's."""

from __future__ import annotations

import math
from dataclasses import replace

from pyglmr.migrate import kinds
from pyglmr.migrate.analysis import unwrapped
from pyglmr.migrate.code import Binding, Code, helper
from pyglmr.migrate.inference import elementwise
from pyglmr.migrate.kinds import NUMERIC, Kind, Mode, Shape
from pyglmr.migrate.rules.calls import library_call
from pyglmr.migrate.rules.functions import thunk
from pyglmr.migrate.rules.values import library_function
from pyglmr.migrate.translator import EXPRESSIONS, Translator, rule
from pyglmr.syntax import Call, Node

_ARITHMETIC = {
    "+": ("+", Binding.SUM),
    "-": ("-", Binding.SUM),
    "*": ("*", Binding.PRODUCT),
    "/": ("/", Binding.PRODUCT),
    "%%": ("%", Binding.PRODUCT),
    "%/%": ("//", Binding.PRODUCT),
    "^": ("**", Binding.POWER),
}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# Past it, Python may well overflow with an error, where R gives Inf.
_LARGEST_POWER = 16
_ARRAY_LIKE = kinds.ATOMIC | {Shape.ANY, Shape.VALUE}
_PLAIN_COLUMNS = NUMERIC | {Mode.READ}


def _infix(left: Code, symbol: str, right: Code, binding: Binding, kind: Kind) -> Code:
    """R and Python group alike, but for powers and for comparisons, which Python chains."""
    strict = binding in (Binding.POWER, Binding.COMPARISON)
    text = f"{left.within(binding + strict)} {symbol} {right.within(binding + 1)}"
    both_columns = Shape.SCALAR not in (left.kind.shape, right.kind.shape)
    stray = left.stray_names or right.stray_names or (both_columns and left.kind.frame is not None)
    return Code(text, kind, binding, stray_names=stray)


def _settled(code: Code) -> Code:
    return helper("unname", code, kind=code.kind) if code.stray_names else code


def _by_library(t: Translator, symbol: str, operands: list[Code], kind: Kind) -> Code:
    function = library_function(t, symbol).text.removeprefix("r.")
    return helper(function, *map(_settled, operands), kind=kind)


def _same_rows(a: Kind, b: Kind) -> bool:
    return a.frame is not None and a.frame == b.frame


def _is_double(code: Code) -> bool:
    return code.number is not None or (code.kind.is_number and code.kind.mode is Mode.DOUBLE)


def _is_plain(symbol: str, left: Code, right: Code) -> bool:
    """Whether Python's arithmetic is R's here, or else fails aloud on what R would refuse."""
    a, b = left.kind, right.kind
    if {a.shape, b.shape} - _ARRAY_LIKE or {a.mode, b.mode} & {Mode.OTHER, Mode.TEXT}:
        return False
    if symbol in ("^", "%%", "%/%"):
        # Python's powers of negative numbers are complex, and it refuses to divide by zero.
        largest = _LARGEST_POWER if symbol == "^" else math.inf
        return bool(right.number and right.number.is_integer() and 0 < right.number <= largest)
    if symbol == "/" and not (right.number or b.divisor or a.frame or b.frame):
        return False
    if a.is_number and b.is_number:
        return True
    if _same_rows(a, b):
        # pandas adds two columns of logicals as logicals.
        numbers = a.mode in NUMERIC or b.mode in NUMERIC or symbol == "/"
        return {a.mode, b.mode} <= _PLAIN_COLUMNS and numbers
    return any(
        _is_double(one)
        or (one.kind.is_number and (other.kind.mode is Mode.DOUBLE or symbol == "/"))
        for one, other in ((left, right), (right, left))
    )


def _arithmetic_mode(symbol: str, a: Kind, b: Kind) -> Mode:
    modes = {a.mode, b.mode}
    if Mode.OTHER in modes or (symbol in "+-" and Mode.UNKNOWN in modes):
        return Mode.OTHER if Mode.OTHER in modes else Mode.UNKNOWN  # It may be a date.
    if symbol == "/" or Mode.DOUBLE in modes:
        return Mode.DOUBLE
    if Mode.WHOLE in modes or symbol == "^":
        return Mode.NUMBER if {a.shape, b.shape} == {Shape.SCALAR} else Mode.DOUBLE
    return Mode.INTEGER if modes <= {Mode.INTEGER, Mode.LOGICAL} else Mode.NUMBER


@rule(EXPRESSIONS, *_ARITHMETIC)
def _arithmetic(t: Translator, node: Call) -> Code | None:
    symbol, operands = str(node.name), [t.operand(operand) for operand in node.operands]
    if len(operands) == 1 and symbol in "+-":
        return _signed(t, symbol, operands[0])
    if len(operands) != 2:
        return None
    left, right = operands
    if symbol == "+" and Shape.PLOT in (left.kind.shape, right.kind.shape):
        return _infix(left, "+", right, Binding.SUM, kinds.PLOT)
    a, b = left.kind, right.kind
    finite = all(one.number is None or math.isfinite(one.number) for one in operands)
    clean = (
        a.clean
        and b.clean
        and finite
        and (symbol in "+-*" or bool(right.number and right.number.is_integer()))
    )
    kind = replace(elementwise([a, b], _arithmetic_mode(symbol, a, b)), clean=clean)
    if not _is_plain(symbol, left, right):
        return _by_library(t, symbol, operands, kind)
    if not (a.is_number and b.is_number) and symbol != "/" and Mode.DOUBLE not in (a.mode, b.mode):
        # numpy keeps integers as integers, where R's 2 is a double.
        left, right = (replace(one, text=one.as_float) for one in operands)
    python, binding = _ARITHMETIC[symbol]
    return _infix(left, python, right, binding, kind)


def _signed(t: Translator, symbol: str, operand: Code) -> Code:
    if operand.kind.mode not in NUMERIC or operand.kind.shape is Shape.FRAME:
        mode = Mode.OTHER if operand.kind.mode is Mode.OTHER else Mode.NUMBER
        return _by_library(t, symbol, [operand], elementwise([operand.kind], mode))
    if symbol == "+":
        return operand
    number = None if operand.number is None else -operand.number
    return replace(
        operand, text=f"-{operand.within(Binding.UNARY)}", binding=Binding.UNARY, number=number
    )


@rule(EXPRESSIONS, *_COMPARISONS)
def _comparison(t: Translator, node: Call) -> Code | None:
    if len(node.operands) != 2:
        return None
    return _compared(t, str(node.name), *map(t.operand, node.operands))


def _compared(t: Translator, symbol: str, left: Code, right: Code) -> Code:
    a, b = left.kind, right.kind
    numbers = {a.mode, b.mode} <= NUMERIC
    texts = a.mode is b.mode is Mode.TEXT and symbol in ("==", "!=")
    lined_up = Shape.SCALAR in (a.shape, b.shape) or _same_rows(a, b)
    clean = a.clean and b.clean and (numbers or texts) and {a.shape, b.shape} <= kinds.ATOMIC
    kind = elementwise([a, b], Mode.LOGICAL)
    kind = replace(kind, clean=clean or kind.clean)
    if clean and lined_up and Shape.TABLE not in (a.shape, b.shape):
        return _infix(left, symbol, right, Binding.COMPARISON, kind)
    return _by_library(t, symbol, [left, right], kind)


@rule(EXPRESSIONS, "&", "|")
def _logic(t: Translator, node: Call) -> Code | None:
    if len(node.operands) != 2:
        return None
    return _combined(t, str(node.name), *map(t.operand, node.operands))


def row_filter(t: Translator, node: Node) -> Code:
    """A condition that keeps rows, where NA counts as FALSE: pandas' comparisons then serve."""
    node = unwrapped(node)
    if not isinstance(node, Call) or len(node.operands) != 2:
        return t.operand(node)
    if (symbol := t.builtin(node)) in ("&", "|"):
        return _combined(t, symbol, *(row_filter(t, side) for side in node.operands))
    if symbol not in _COMPARISONS:
        return t.operand(node)
    left, right = map(t.operand, node.operands)
    if left.kind.shape in (Shape.COLUMN, Shape.VECTOR) and _keeps_same_rows(
        symbol, left.kind, right.kind
    ):
        kind = elementwise([left.kind, right.kind], Mode.LOGICAL)
        return _infix(left, symbol, right, Binding.COMPARISON, kind)
    return _compared(t, symbol, left, right)


@rule(EXPRESSIONS, "which")
def _which(t: Translator, node: Call) -> Code:
    return library_call(t, node, {"x": lambda one: _settled(row_filter(t, one.value))})


def _keeps_same_rows(symbol: str, column: Kind, value: Kind) -> bool:
    if symbol == "==" and value.text is not None and column.frame:
        # R would find "1" equal to the number 1, and "TRUE" to the logical.
        return value.text[:1].isalpha() and value.text not in ("TRUE", "FALSE", "Inf", "NaN")
    modes = NUMERIC if symbol == "==" else _PLAIN_COLUMNS
    return symbol != "!=" and value.is_number and column.mode in modes


def _combined(t: Translator, symbol: str, left: Code, right: Code) -> Code:
    a, b = left.kind, right.kind
    kind = kinds.FLAG if a.is_flag and b.is_flag else elementwise([a, b], Mode.LOGICAL)
    if (a.is_flag and b.is_flag) or (_same_rows(a, b) and a.mode is b.mode is Mode.LOGICAL):
        return _infix(
            left, symbol, right, Binding.BIT_AND if symbol == "&" else Binding.BIT_OR, kind
        )
    return _by_library(t, symbol, [left, right], kind)


@rule(EXPRESSIONS, "!")
def _not(t: Translator, node: Call) -> Code | None:
    if len(node.operands) != 1:
        return None
    operand = t.operand(node.operands[0])
    if operand.kind.is_flag:
        return Code(f"not {operand.within(Binding.NOT)}", kinds.FLAG, Binding.NOT)
    if operand.kind.frame and operand.kind.mode is Mode.LOGICAL:
        return replace(operand, text=f"~{operand.within(Binding.UNARY)}", binding=Binding.UNARY)
    return _by_library(t, "!", [operand], elementwise([operand.kind], Mode.LOGICAL))


@rule(EXPRESSIONS, "&&", "||")
def _short_circuit(t: Translator, node: Call) -> Code | None:
    if len(node.operands) != 2:
        return None
    left = t.value(node.operands[0])
    restart = t.checkpoint()
    if left.kind.is_flag and (right := t.value(node.operands[1])).kind.is_flag:
        word, binding = ("and", Binding.AND) if node.name == "&&" else ("or", Binding.OR)
        return _infix(left, word, right, binding, kinds.FLAG)
    restart()
    kind = Kind(Shape.SCALAR, Mode.LOGICAL)
    return _by_library(t, str(node.name), [left, thunk(t, node.operands[1])], kind)
