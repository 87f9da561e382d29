"""The scale of a result that cancels, such as `sum(residuals(m))`: that of its operands.

A true zero says nothing of its own scale. So a statement is read as arithmetic on the sizes of the
variables that R recorded. What cannot be read in that way has size 0, and gives no floor.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from pyglmr.parity.compare import tolerance
from pyglmr.parity.compare.instability import VANISHING_FIELDS, infinite_in_r
from pyglmr.parity.recording import Step
from pyglmr.parity.statements import Statement, callee
from pyglmr.parity.values import Value
from pyglmr.syntax import Argument, Call, Constant, Node, Symbol, children
from pyglmr.syntax.queries import ASSIGNMENTS

_MOST_DEPTH = 30
# The size of a table of totals.
_MOST_COLUMNS, _MOST_ROWS = 15, 1000


@dataclass(frozen=True, slots=True)
class Operand:
    largest: float = 0.0
    count: int = 1
    signed: bool = False
    # The size of the numbers that cancelled in it.
    cancelled: float = 0.0
    # For deviance residuals, the root of the null deviance.
    root: float = 0.0
    # Whether it holds a p-value whose statistic may be a true zero.
    is_tail: bool = False
    # Whether it is a square, or a sum or a mean of squares.
    is_square: bool = False


_UNKNOWN = Operand()


def set_floors(statements: Iterable[Statement], steps: Iterable[Step]) -> None:
    """Give a `floor` to the values that each statement printed or assigned."""
    floors = Floors()
    for statement, step in zip(statements, steps, strict=True):
        zeros = floors.set_in(statement, step)
        for value in step.files.values():
            zeros.follow_file(value)


class Floors:
    """Sets the floors of one statement after another."""

    def __init__(self) -> None:
        self._reader, self._zeros = _Reader(), TrueZeros()

    def set_in(self, statement: Statement, step: Step) -> TrueZeros:
        """Returns the true zeros known so far, which may turn up in the step's files."""
        reader, zeros = self._reader, self._zeros
        result = reader.operand(statement.tree)
        reader.values |= step.assigned
        for name in step.assigned:
            reader.results[name] = result if name in statement.targets else _UNKNOWN
        if result.cancelled or result.is_tail:
            assigned = (step.assigned[name] for name in statement.targets & step.assigned.keys())
            for value in (*step.printed, *step.written, *assigned):
                _set_floor(value, result)
        for value in (*step.assigned.values(), *step.printed, *step.written):
            zeros.follow(value)
        return copy(zeros)


class TrueZeros:
    """A number that was given a floor keeps it wherever it turns up later, as in `coef(m)`."""

    def __init__(self) -> None:
        self._scales: dict[float, float] = {}
        self._largest = -1.0

    def _remember(self, scales: dict[float, float]) -> None:
        if not scales.items() <= self._scales.items():
            # A new dictionary, since copies share the old one.
            self._scales = self._scales | scales
        self._largest = max([self._largest, *map(abs, scales)])

    def follow(self, value: Value) -> None:
        for part in value.walk():
            if part.kind == "list":
                self._note_fit(part)
                _note_differences(part)
            elif part.kind == "double" and not part.abstract:
                self._follow_numbers(part)

    def follow_file(self, content: Value) -> None:
        """A file holds a number to 15 digits, or to 7 if `cat` wrote it."""
        scales = {f"{zero:.6e}": scale for zero, scale in self._scales.items() if zero}
        for part in content.walk() if scales else ():
            if part.kind == "double":
                with np.errstate(invalid="ignore"):
                    small = np.flatnonzero(np.abs(part.data) <= 2 * self._largest)
                floors = np.zeros(len(part.data))
                floors[small] = [scales.get(f"{one:.6e}", 0.0) for one in part.data[small]]
                part.floor = floors if floors.any() else part.floor

    def _note_fit(self, fit: Value) -> None:
        for name in VANISHING_FIELDS if infinite_in_r(fit).any() else ():
            if (field := fit.part(name)) is not None:
                field.floor = 1.0
        for name in ("coefficients", "deviance") if fit.classes else ():
            if (field := fit.part(name)) is not None and field.is_numeric:
                self._remember(tolerance.true_zeros(field, tolerance.scale(field, name, fit)))

    def _follow_numbers(self, value: Value) -> None:
        if np.any(value.floor):
            found = tolerance.true_zeros(value, np.broadcast_to(value.floor, value.data.shape))
            # An exact zero could be any other.
            self._remember({number: scale for number, scale in found.items() if number})
        if not self._scales:
            return
        with np.errstate(invalid="ignore"):
            small = np.flatnonzero(np.abs(value.data) <= self._largest)
        known = [self._scales.get(number, 0.0) for number in value.data[small].tolist()]
        if any(known):
            floors = np.zeros(len(value.data))
            floors[small] = known
            value.floor = np.fmax(value.floor, floors)


def _note_differences(frame: Value) -> None:
    """Give a floor to a summary's column that is, to the last bit, one column less another."""
    if "data.frame" not in frame.classes or frame.length > _MOST_COLUMNS:
        return
    columns = [one for one in frame.parts if one.is_numeric and 0 < len(one.data) <= _MOST_ROWS]
    for first, second, gap in itertools.permutations(columns, 3):
        if gap.kind == "double" and len(first.data) == len(second.data) == len(gap.data):
            with np.errstate(all="ignore"):
                if gap.data.any() and np.array_equal(first.floats() - second.floats(), gap.data):
                    gap.floor = tolerance.OPERAND_SHARE * np.abs(first.floats())


def _set_floor(value: Value, result: Operand) -> None:
    value.floor = tolerance.OPERAND_SHARE * result.cancelled
    if value.is_numeric:
        numbers = value.floats()
        if result.is_square:
            value.floor = np.fmin(value.floor, tolerance.square_of_zero(numbers, result.cancelled))
        if result.root:
            value.floor = np.fmax(value.floor, tolerance.root_of_zero(numbers, result.root))
        if result.is_tail:
            value.floor = np.fmax(value.floor, tolerance.root_of_zero(1 - numbers, 1))
    for part in value.parts if "data.frame" in value.classes else ():
        _set_floor(part, result)


def _together(*operands: Operand) -> Operand:
    return Operand(
        max(one.largest for one in operands),
        max(one.count for one in operands),
        any(one.signed for one in operands),
        max(one.cancelled for one in operands),
        max(one.root for one in operands),
        any(one.is_tail for one in operands),
    )


def _first(first: Operand, *_: Operand) -> Operand:
    return first


def _difference(*operands: Operand) -> Operand:
    whole = replace(_together(*operands), signed=True)
    return replace(whole, cancelled=max(whole.cancelled, whole.largest * (len(operands) > 1)))


def _product(a: Operand, b: Operand | None = None, *_: Operand) -> Operand:
    b = b or a
    cancelled = max(a.cancelled * b.largest, b.cancelled * a.largest)
    return replace(_together(a, b), largest=a.largest * b.largest, cancelled=cancelled)


def _quotient(a: Operand, b: Operand = _UNKNOWN) -> Operand:
    return _product(a, Operand(1 / b.largest if b.largest else 0.0, signed=b.signed))


def _mean(a: Operand, *_: Operand) -> Operand:
    return replace(a, count=1, root=0.0, cancelled=max(a.cancelled, a.largest * a.signed))


def _sum(a: Operand, *_: Operand) -> Operand:
    return replace(_product(_mean(a), Operand(a.count)), is_square=a.is_square)


def _tail(statistic: Operand, *_: Operand) -> Operand:
    return Operand(is_tail=bool(statistic.cancelled))


def _standardise(a: Operand, *_: Operand) -> Operand:
    return Operand(1.0, a.count, signed=True, cancelled=1.0)


_Rule = Callable[..., Operand]
_SPELLED: dict[str, _Rule] = {
    "( [ [[ abs as.numeric as.vector head print round signif sort summary t tail unname": _first,
    "+ c cat cbind data.frame max min paste paste0 range rbind sprintf": _together,
    "-": _difference,
    "*": _product,
    "/": _quotient,
    "mean colMeans tapply weighted.mean": _mean,
    "sum colSums cumsum": _sum,
    "%*% crossprod": lambda *operands: _sum(_product(*operands)),
    "cov": lambda *operands: _mean(_product(*operands)),
    "cor scale": _standardise,
    "hatvalues": lambda *_: Operand(1.0),
    "pchisq pf": _tail,
}
_RULES = {name: rule for names, rule in _SPELLED.items() for name in names.split()}
_RESIDUALS = ("residuals", "resid", "rstandard")
# The fields of a fit that give the size of each function of it, and whether that is a difference.
_OF_A_FIT = {
    **dict.fromkeys(_RESIDUALS, (("residuals", "fitted.values"), True)),
    **dict.fromkeys(("fitted", "fitted.values", "predict"), (("fitted.values",), False)),
    **dict.fromkeys(("coef", "coefficients"), (("coefficients",), False)),
    **dict.fromkeys(("AIC", "BIC"), (("aic",), False)),
    "logLik": (("aic", "null.deviance"), True),
    "deviance": (("null.deviance",), True),
}


class _Reader:
    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        # How each variable was computed.
        self.results: dict[str, Operand] = {}

    def operand(self, node: Node, depth: int = 0) -> Operand:
        if isinstance(node, Constant):
            return Operand(abs(node.value)) if isinstance(node.value, float) else _UNKNOWN
        if isinstance(node, Symbol):
            return _together(_held(self._value(node)), self.results.get(node.name, _UNKNOWN))
        if not isinstance(node, Call) or not node.operands or depth > _MOST_DEPTH:
            return _UNKNOWN
        name, (first, *rest) = callee(node), node.operands
        if name in ASSIGNMENTS:
            return self.operand(node.operands[-1], depth + 1)
        if name == "^" and [getattr(one, "value", None) for one in rest] == [2]:
            base = self.operand(first, depth + 1)
            # A deviance residual is itself a root, so its square has all of the noise.
            return replace(_product(base), signed=False, root=0.0, is_square=not base.root)
        if name in _RULES:
            return _RULES[name](*(self.operand(one, depth + 1) for one in node.operands))
        holder = self._value(first)
        field = _field_name(node)
        if not (holder and "lm" in holder.classes and (field or name) in _OF_A_FIT):
            return _held(self._value(node))
        result = _of_fit(holder, *_OF_A_FIT[field or str(name)])
        if name in _RESIDUALS and all(_is_deviance(one) for one in rest):
            return replace(result, root=math.sqrt(_held(holder.part("null.deviance")).largest))
        return result

    def _value(self, node: Node) -> Value | None:
        """That of `x` or `x$name`."""
        if isinstance(node, Symbol):
            return self.values.get(node.name)
        name = _field_name(node)
        holder = self._value(children(node)[1]) if name else None
        return holder and holder.part(name)


def _field_name(node: Node) -> str:
    """The `name` of `x$name`."""
    match node:
        case Call(Symbol("$"), (Argument(Symbol()), Argument(Symbol(name)))):
            return name
    return ""


def _is_deviance(kind: Node) -> bool:
    return isinstance(kind, Constant) and "deviance".startswith(str(kind.value))


def _held(value: Value | None) -> Operand:
    if value is None or not value.is_numeric:
        return _UNKNOWN
    numbers = value.floats()
    return Operand(tolerance.largest(numbers), value.length, bool((numbers < 0).any()))


def _of_fit(fit: Value, fields: Sequence[str], cancels: bool) -> Operand:
    whole = _together(*(_held(fit.part(name)) for name in fields))
    # The means that a separated fit sends to their bound are true zeros.
    cancels = cancels or ("fitted.values" in fields and bool(infinite_in_r(fit).any()))
    return replace(whole, cancelled=whole.largest * cancels)
