"""Arithmetic: Python's own where the kinds prove that it is R's, else the library's."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from itertools import islice

from pyglmr.base.arithmetic.scalars import operate_on_numbers
from pyglmr.migrate import static_types
from pyglmr.migrate.code import Binding, Code, drop_stray_names, helper
from pyglmr.migrate.inference import elementwise
from pyglmr.migrate.inference.items import keep_labels, with_number
from pyglmr.migrate.rules.named_items import NamedItem, operate, without_name
from pyglmr.migrate.rules.values import library_function
from pyglmr.migrate.static_types import (
    CLASSED,
    NUMERIC,
    Kind,
    Mode,
    Shape,
    Sign,
    Size,
    count_seen,
    missing_as_read,
    were_as_long,
)
from pyglmr.migrate.translator import EXPRESSIONS, Translator, rule
from pyglmr.syntax import Call, Constant, walk
from pyglmr.syntax.queries import label, variables, words

_ARITHMETIC = {
    "+": ("+", Binding.SUM),
    "-": ("-", Binding.SUM),
    "*": ("*", Binding.PRODUCT),
    "/": ("/", Binding.PRODUCT),
    "%%": ("%", Binding.PRODUCT),
    "%/%": ("//", Binding.PRODUCT),
    "^": ("**", Binding.POWER),
}
# Past it, Python may well overflow with an error, where R gives Inf.
_LARGEST_POWER = 16
_ARRAY_LIKE = static_types.ATOMIC | {Shape.ANY, Shape.VALUE}
_ELEMENTWISE = words("( + - * / exp log sqrt")
_MOST_PARTS = 40
_COLUMN = re.compile(r'\w+\["[^"]*"\]')
_INTS = frozenset({Mode.INTEGER, Mode.WHOLE})


def infix(left: Code, symbol: str, right: Code, binding: Binding, kind: Kind) -> Code:
    """R and Python group alike, but for powers and for comparisons, which Python chains."""
    strict = binding in (Binding.POWER, Binding.COMPARISON)
    text = f"{left.within(binding + strict)} {symbol} {right.within(binding + 1)}"
    if kind.shape is not Shape.COLUMN:
        left, right = (replace(one, stray_names=False) for one in (left, right))
    are_columns = all(one.kind.shape is Shape.COLUMN for one in (left, right))
    stray = left.stray_names or right.stray_names or are_columns
    return Code(text, kind, binding, stray_names=stray)


def by_library(t: Translator, symbol: str, operands: list[Code], kind: Kind) -> Code:
    function = library_function(t, symbol).text.removeprefix("r.")
    return helper(function, *map(drop_stray_names, operands), kind=kind)


def same_rows(a: Kind, b: Kind) -> bool:
    return a.rows is not None and a.rows == b.rows


def line_up_operands(t: Translator, left: Code, right: Code) -> tuple[Code, Code]:
    """The two with the same rows, where Python stops if they turn out to differ in length."""
    left, right = t.readings.line_up_both(left, right)
    a, b = left.kind, right.kind
    if t.names.expects_error or same_rows(a, b) or not (a.is_flat and b.is_flat):
        return left, right
    if count_seen(a.rows) == count_seen(b.rows) > 1 and (a.named or b.named):
        left, right = _column_values(left), _column_values(right)
    if not were_as_long(left.kind, right.kind):
        return left, right
    if left.kind.bare:
        return replace(left, kind=replace(left.kind, rows=right.kind.rows), stored=None), right
    return left, replace(right, kind=replace(right.kind, rows=left.kind.rows), stored=None)


def _column_values(code: Code) -> Code:
    """A frame's column of numbers without its labels, so that the other side gives the names."""
    kind = code.kind
    if (
        kind.shape is not Shape.COLUMN
        or kind.mode not in NUMERIC
        or not _COLUMN.fullmatch(code.text)
    ):
        return code
    kind = replace(kind, shape=Shape.VECTOR, flat=True, bare=True, array=True)
    return Code(f"{code}.values", kind)


def _is_double(code: Code) -> bool:
    return code.number is not None or code.kind.mode is Mode.DOUBLE


def _can_divide(a: Kind, right: Code) -> bool:
    """Python's own numbers refuse to be divided by zero. numpy's and R's integers do not."""
    b = right.kind
    are_counts = a.mode in _INTS and b.mode in _INTS and Mode.INTEGER in (a.mode, b.mode)
    is_numpy = any(one.is_array or one.surely_numpy for one in (a, b))
    return b.sign is Sign.POSITIVE or _is_nonzero(b) or is_numpy or are_counts


def _is_nonzero(kind: Kind) -> bool:
    is_one = kind.is_single or kind.lone
    return bool(kind.number) or (is_one and (kind.nonzero or kind.sign is Sign.POSITIVE))


def _is_defined(symbol: str, left: Code, right: Code) -> bool:
    """Whether the operator gives no NaN for finite numbers."""
    a, b = left.kind, right.kind
    if not all(one.number is None or math.isfinite(one.number) for one in (a, b)):
        return False
    if symbol == "/":
        return b.sign is Sign.POSITIVE or _is_nonzero(b)
    is_whole = bool(right.number and right.number.is_integer())
    return symbol in "+-*" or is_whole or (symbol == "^" and (left.number or 0) > 1)


def _gives_no_nan(symbol: str, left: Code, right: Code) -> bool:
    a, b = left.kind, right.kind
    # Both sides of `exp(x) / (1 + exp(x))` may overflow, and a spread may be zero after all.
    is_bounded = symbol != "/" or right.number or (b.sign is Sign.POSITIVE and left.number)
    is_bounded = is_bounded or b.number or (b.mode in _INTS and b.sign is Sign.POSITIVE)
    return bool(a.is_clean and b.is_clean and is_bounded and _is_defined(symbol, left, right))


def _is_tame(symbol: str, left: Code, right: Code) -> bool:
    return left.kind.is_tame and right.kind.is_tame and _is_defined(symbol, left, right)


def _may_lose_nan(symbol: str, left: Code, right: Code, have_same_gaps: bool = False) -> bool:
    """Where an array holds NA, pandas' arithmetic makes NA of NaN too.

    An array that holds both already is a `MixedDoubles`, which keeps them apart.
    """
    if not _may_hold_na(left, right) or _is_tame(symbol, left, right):
        return False
    a, b = left.kind, right.kind
    if not {a.mode, b.mode} <= NUMERIC | {Mode.READ, Mode.LOGICAL}:
        return True
    if symbol == "/" and have_same_gaps and b.sign is Sign.POSITIVE:
        return False
    # The vector may hold an infinity, which gives NaN beside zero, and has no remainder.
    numbers = [one for one in (a, b) if one.is_number and one.is_tame]
    if not numbers or not math.isfinite(numbers[0].number or 0):
        return True
    if symbol == "^":
        return not _is_defined(symbol, left, right)
    return not (symbol in "+-" or (symbol in "*/" and _is_nonzero(numbers[0])))


def _have_same_gaps(t: Translator, node: Call) -> bool:
    """Whether both sides are NA where one variable is, as in `exp(x) / (1 + exp(x))`."""
    parts = list(islice(walk(node), _MOST_PARTS))
    calls = {t.builtin(part) for part in parts if isinstance(part, Call)}
    constants = {type(part.value) for part in parts if isinstance(part, Constant)}
    is_elementwise = len(parts) < _MOST_PARTS and calls <= _ELEMENTWISE and constants <= {float}
    return is_elementwise and len(set(variables(node))) == 1


def _may_hold_na(left: Code, right: Code) -> bool:
    return any(
        not (one.kind.is_single or one.kind.lone or one.kind.present) for one in (left, right)
    )


def _may_be_integers(left: Code, right: Code) -> bool:
    return not any(_is_double(one) or one.kind.mode is Mode.WHOLE for one in (left, right))


def _may_overflow(symbol: str, left: Code, right: Code) -> bool:
    """Whether both may be R's integers, with a result past 2^31 - 1. R then gives NA."""
    a, b = left.kind, right.kind
    if symbol not in "+-*" or not _may_be_integers(left, right):
        return False
    if symbol == "*":
        return Mode.LOGICAL not in (a.mode, b.mode) and min(a.size, b.size) < Size.SMALL
    is_difference = symbol == "-" and min(a.sign, b.sign) > Sign.ANY
    return not is_difference and _size(a, b) is Size.ANY


def _may_be_too_exact(symbol: str, left: Code, right: Code) -> bool:
    """Whether Python's integers may pass 2^53, past which R's doubles round."""
    a, b = left.kind, right.kind
    if symbol not in "*^" or not (a.is_single and b.is_single and {a.mode, b.mode} <= _INTS):
        return False
    if symbol == "^":
        return a.size is Size.ANY or (right.number or 0) > 2
    return Size.ANY in (a.size, b.size) and not any(
        0 < (one.number or 0) <= 100 for one in (left, right)
    )


def _size(a: Kind, b: Kind) -> Size:
    """That of a sum or a difference."""
    return min(Size.SUM, *(Size.COUNT if one.mode is Mode.LOGICAL else one.size for one in (a, b)))


def _is_plain(symbol: str, left: Code, right: Code) -> bool:
    """Whether Python's arithmetic is R's here, or else fails aloud on what R would refuse."""
    a, b = left.kind, right.kind
    modes = {a.mode, b.mode}
    if {a.shape, b.shape} - _ARRAY_LIKE or modes & {*CLASSED, Mode.TEXT}:
        return False
    if any(one.may_be_logical and not one.is_single for one in (a, b)):
        return False
    if symbol == "^" and (left.number or 0) > 1 and b.is_array and b.mode in NUMERIC:
        return True
    if symbol == "^" and a.mode is Mode.DOUBLE and a.sign > Sign.ANY and 0 < (b.number or 0) < 1:
        # Its root is real.
        return True
    if symbol in ("^", "%%", "%/%"):
        # Python's powers of negative numbers are complex, and it refuses to divide by zero.
        largest = _LARGEST_POWER if symbol == "^" else math.inf
        return bool(right.number and right.number.is_integer() and 0 < right.number <= largest)
    if symbol == "/" and (modes == {Mode.LOGICAL} or not _can_divide(a, right)):
        return False
    if not (a.is_number or b.is_number or same_rows(a, b)):
        return False
    if symbol == "/" or _is_double(left) or _is_double(right) or (a.is_number and b.is_number):
        return True
    # numpy adds two logicals as logicals, and takes a plain int for an integer.
    may_be_int = any(one.is_single and one.mode in (Mode.WHOLE, Mode.NUMBER) for one in (a, b))
    others = modes - NUMERIC
    is_safe = others <= {Mode.LOGICAL} or (others == {Mode.READ} and symbol != "*")
    return bool(modes & NUMERIC) and is_safe and not may_be_int


def _mode(symbol: str, a: Kind, b: Kind) -> Mode:
    modes = {a.mode, b.mode}
    if modes & CLASSED or (symbol in "+-" and Mode.UNKNOWN in modes):
        return Mode.OTHER if modes & CLASSED else Mode.UNKNOWN  # It may be a date.
    if symbol == "/" or Mode.DOUBLE in modes:
        return Mode.DOUBLE
    if Mode.WHOLE in modes or symbol == "^":
        if not (a.is_single and b.is_single):
            return Mode.DOUBLE
        stays_int = modes <= _INTS and symbol in "+-*" and Shape.ITEM not in (a.shape, b.shape)
        return Mode.WHOLE if stays_int else Mode.NUMBER
    return Mode.INTEGER if modes <= {Mode.INTEGER, Mode.LOGICAL} else Mode.NUMBER


def _kind(symbol: str, left: Code, right: Code) -> Kind:
    a, b = left.kind, right.kind
    kind = elementwise([a, b], _mode(symbol, a, b))
    if kind.shape in (Shape.GAP, Shape.FRAME) or kind.mode is Mode.OTHER:
        return kind
    is_whole = bool(right.number and right.number.is_integer())
    # An array and a lone NA give an array of objects.
    is_spread = not kind.is_single and any(one.is_single and not one.present for one in (a, b))
    makes_na = _may_overflow(symbol, left, right) or (symbol[0] == "%" and not is_whole)
    low, high = sorted((a.sign, b.sign))
    signs = {"+": high if low else Sign.ANY, "*": low, "/": low, "^": a.sign}
    if (left.number or 0) > (math.inf if right.number is None else right.number):
        signs["-"] = Sign.POSITIVE
    if is_whole and b.sign is Sign.POSITIVE and kind.is_single:
        signs["%%"] = Sign.NOT_NEGATIVE
    if symbol == "^" and right.number == 2:
        signs["^"] = max(a.sign, Sign.NOT_NEGATIVE)
    is_clean = _gives_no_nan(symbol, left, right) and not is_spread
    kind = replace(
        keep_labels(kind, [a, b]),
        clean=is_clean,
        tame=not is_clean and _is_tame(symbol, left, right),
        nonzero=_stays_nonzero(symbol, left, right),
        as_read=frozenset() if makes_na else missing_as_read([a, b]),
        surely_numpy=kind.shape is Shape.SCALAR and (a.surely_numpy or b.surely_numpy),
        present=a.present and b.present and not makes_na,
        size=_size(a, b) if symbol in "+-" else Size.ANY,
        array=kind.array or (kind.is_single and (a.array or b.array)),
        sign=signs.get(symbol, Sign.ANY),
        limits=_limits(symbol, a, b) if kind.mode in _INTS else None,
        share=_share(symbol, left, right) if kind.is_single else None,
    )
    if kind.is_single and a.number is not None and b.number is not None and not makes_na:
        number = operate_on_numbers(symbol, a.number, b.number)
        return kind if number is None else with_number(kind, number)
    return kind


def _stays_nonzero(symbol: str, left: Code, right: Code) -> bool:
    a, b = left.kind, right.kind
    if symbol == "^":
        # A sum of squares is zero only for a perfect fit, or a constant.
        return right.number == 2 and (a.nonzero or not a.is_single)
    if symbol == "-":
        # So are the degrees of freedom that some parameters leave to the rows.
        return bool(a.share and a.share[1] == 1 and b.mode in _INTS and not b.share)
    return symbol in "*/" and _is_nonzero(a) and _is_nonzero(b)


def _limits(symbol: str, a: Kind, b: Kind) -> tuple[int, int] | None:
    if symbol not in "+-" or not (a.is_single and b.is_single and a.bounds and b.bounds):
        return None
    low, high = b.bounds if symbol == "+" else (-b.bounds[1], -b.bounds[0])
    return a.bounds[0] + low, a.bounds[1] + high


def _share(symbol: str, left: Code, right: Code) -> tuple[Hashable, float] | None:
    """`0.7 * nrow(d)` is a share of the rows of `d`."""
    whole, factor = (right, left) if symbol == "*" and left.number else (left, right)
    if symbol not in "*/" or not whole.kind.share or not 0 < (factor.number or 0) < math.inf:
        return None
    rows, share = whole.kind.share
    number = factor.number or 1
    return rows, share * number if symbol == "*" else share / number


@rule(EXPRESSIONS, *_ARITHMETIC)
def _arithmetic(t: Translator, node: Call) -> Code | None:
    symbol, operands = str(node.name), [t.operand(operand) for operand in node.operands]
    if len(operands) == 1 and symbol in "+-":
        return _apply_sign(t, symbol, operands[0])
    if len(operands) != 2:
        return None
    left, right = operands
    if symbol in "+/" and Shape.PLOT in (left.kind.shape, right.kind.shape):
        binding = Binding.SUM if symbol == "+" else Binding.PRODUCT
        return infix(left, symbol, right, binding, static_types.PLOT)
    return operate(t, left, right, partial(_write_arithmetic, t, node))


def _write_arithmetic(t: Translator, node: Call, *given: Code) -> Code:
    symbol, have_same_gaps = str(node.name), _have_same_gaps(t, node)
    is_growing = symbol in "*^" and any(label(one) in t.context.growing for one in node.operands)
    left, right = operands = list(line_up_operands(t, *given))
    if _may_lose_nan(symbol, left, right, have_same_gaps) and _is_plain(symbol, left, right):
        kinds = [one.kind for one in operands]
        if all(one.is_single or one.present or one.as_read for one in kinds):
            left, right = operands = [t.readings.as_complete(one) for one in operands]
    if symbol != "/" and any(_may_stay_integer(one.kind) for one in operands):
        left, right = operands = [_as_double(one) for one in operands]
    a, b, kind = left.kind, right.kind, _kind(symbol, left, right)
    # numpy's integer stays one beside Python's, which stands for a double.
    is_mistyped = symbol != "/" and any(
        _may_stay_integer(one) and other.mode in (Mode.WHOLE, Mode.NUMBER)
        for one, other in ((a, b), (b, a))
    )
    if symbol in "+-*" and _may_be_integers(left, right) and not _may_overflow(symbol, left, right):
        t.readings.rely_on_sizes(operands)
    if symbol == "^" and right.number == 2 and _is_difference(t, left):
        return infix(left, "**", replace(right, text=right.as_float), Binding.POWER, kind)
    if (
        _may_lose_nan(symbol, left, right, have_same_gaps)
        or _may_overflow(symbol, left, right)
        or _may_be_too_exact(symbol, left, right)
        or (is_growing and kind.is_single and kind.mode is not Mode.DOUBLE)
        or is_mistyped
        or not _is_plain(symbol, left, right)
    ):
        mode = Mode.DOUBLE if kind.mode is Mode.WHOLE else kind.mode
        kind = replace(kind, mode=mode, numpy=False, surely_numpy=False)
        return by_library(t, symbol, operands, kind)
    needs_types = symbol != "/" and not (_is_double(left) or _is_double(right))
    if needs_types or _may_hold_na(left, right):
        t.readings.rely_on(operands)
    if not (a.is_number and b.is_number) and symbol != "/" and Mode.DOUBLE not in (a.mode, b.mode):
        # numpy keeps integers as integers, where R's 2 is a double.
        left, right = (replace(one, text=one.as_float) for one in operands)
    if kind.shape is not Shape.COLUMN and not same_rows(a, b):
        left, right = drop_stray_names(left), drop_stray_names(right)
    python, binding = _ARITHMETIC[symbol]
    return infix(left, python, right, binding, kind)


def _is_difference(t: Translator, code: Code) -> bool:
    """Whether the library subtracted values of unknown types. R squares numbers, and no dates."""
    is_unknown = code.kind.mode is Mode.UNKNOWN and code.kind.shape in (Shape.VALUE, Shape.GAP)
    is_call = code.binding is Binding.ATOM and code.text.startswith("r.subtract(")
    return is_unknown and is_call and not (t.bridging or t.names.expects_error)


def _may_stay_integer(kind: Kind) -> bool:
    return kind.numpy and kind.is_single and kind.mode is not Mode.DOUBLE


def _as_double(code: Code) -> Code:
    if code.number is None:
        return code
    return replace(code, text=code.as_float, kind=replace(code.kind, mode=Mode.DOUBLE))


def _apply_sign(t: Translator, symbol: str, operand: Code) -> Code:
    kind = operand.kind
    if kind.mode not in NUMERIC or kind.shape is Shape.FRAME or kind.may_be_logical:
        mode = Mode.OTHER if kind.mode in CLASSED else Mode.NUMBER
        return by_library(t, symbol, [operand], elementwise([kind], mode))
    if symbol == "+":
        return operand
    t.readings.rely_on([operand])
    if operand.number == 0:
        # Python's integers have no negative zero, whose inverse is -Inf.
        operand = _as_double(operand)
        kind = operand.kind
    kind = replace(kind, sign=Sign.ANY, count=None, within=None, limits=None, share=None, tally=())
    code = Code(
        f"-{operand.within(Binding.UNARY)}",
        replace(kind, number=kind.number and -kind.number),
        Binding.UNARY,
        number=None if operand.number is None else -operand.number,
        stray_names=operand.stray_names,
    )
    if not kind.lone:
        return code
    alone = _apply_sign(t, symbol, without_name(operand))
    return NamedItem(code.text, code.kind, code.binding, alone=alone)
