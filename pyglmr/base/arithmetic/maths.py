"""Functions of each item, which keep names and shapes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.arithmetic.elementwise import label_result
from pyglmr.base.arithmetic.scalars import (
    DOUBLES,
    NUMBERS,
    is_plain_doubles,
    map_doubles,
    map_number,
)
from pyglmr.base.dates.arithmetic import refuse_undefined
from pyglmr.base.vectors.coercion import (
    coerce,
    common_kind,
    cycle_array,
    either_mask,
    numeric,
    recycle_vector,
)
from pyglmr.base.vectors.containers import map_columns
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.attributes import marked_classes
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.options import SETTINGS
from pyglmr.core.values import as_frame, is_atomic, is_frame, pack, unpack
from pyglmr.core.vector import Array, Vector, blank_missing
from pyglmr.printing.items import is_time
from pyglmr.printing.rounding import to_decimals, to_significant, zap_small
from pyglmr.printing.style import marked


def _operand(x: Any, name: str) -> Vector:
    if x is None:
        raise PyglmrError("non-numeric argument to mathematical function: it is None")
    refuse_undefined(name, vector := unpack(x))
    if vector.levels is not None:
        return numeric(vector, f"‘{name}’ not meaningful for factors")
    return numeric(vector, "non-numeric argument to mathematical function")


def _numeric_frame(x: Any) -> Any:
    table = as_frame(x)
    kinds = {str(name): unpack(column).kind for name, column in table.items()}
    if stray := [name for name, kind in kinds.items() if kind in ("character", "factor")]:
        raise PyglmrError(f"non-numeric-alike variable(s) in data frame: {', '.join(stray)}")
    return table


def _map_doubles(name: str, function: Callable[..., Array], x: Any, *others: Any) -> Any:
    """`function` of doubles, with a second argument recycled, and R's warning for new NaNs."""
    if type(x) in NUMBERS and not others and (number := map_number(name, x)) is not None:
        return number
    if is_plain_doubles(x) and not others and (mapped := map_doubles(function, x)) is not None:
        return mapped
    if is_frame(x):
        table = map_columns(
            _numeric_frame(x), lambda one: _map_doubles(name, function, one, *others)
        )
        # Unlike arithmetic, these functions keep a frame's class: an anova, a tibble.
        return marked(table, **x.attrs) if marked_classes(x) else table
    operands = [_operand(value, name) for value in (x, *others)]
    count = max(map(len, operands)) if all(map(len, operands)) else 0
    inputs = [
        v.floats() if len(v) == 1 and count else cycle_array(v.floats(), count) for v in operands
    ]
    with np.errstate(all="ignore"):
        data = function(*inputs)
    na = None
    if np.count_nonzero(undefined := np.isnan(data)):
        for operand in operands:
            undefined &= ~cycle_array(operand.missing, count)
            na = either_mask(na, recycle_vector(operand, count).na)
        if undefined.any():
            warn("NaNs produced")
    # The mask of NAs may be an operand's own.
    na = None if na is None else na.copy()
    return pack(label_result(blank_missing(data, na), na, operands[0], operands[-1]))


def _load_special(name: str) -> Callable[..., Array]:
    from scipy import special

    return getattr(special, name)


@mirrors("base", "exp", in_formula="rowwise", elementwise="double", hints=("keeps names",))
def exp(x: MatrixLike) -> Any:
    """The exponential of each item."""
    return _map_doubles("exp", np.exp, x)


@mirrors("base", "expm1", in_formula="rowwise", elementwise="double")
def expm1(x: MatrixLike) -> Any:
    """`exp(x) - 1` for each item, without the loss of digits near zero."""
    return _map_doubles("expm1", np.expm1, x)


def _log_in_base(x: Array, base: Array) -> Array:
    return np.select([base == 10, base == 2], [np.log10(x), np.log2(x)], np.log(x) / np.log(base))


@mirrors("base", "log", "logb", in_formula="rowwise", elementwise="double", hints=("keeps names",))
def log(x: MatrixLike, base: VectorLike = None) -> Any:
    """The logarithm of each item: the natural one, unless a `base` is given."""
    return (
        _map_doubles("log", np.log, x)
        if base is None
        else _map_doubles("log", _log_in_base, x, base)
    )


@mirrors("base", "log10", in_formula="rowwise", elementwise="double")
def log10(x: MatrixLike) -> Any:
    """The logarithm of each item in base 10."""
    return _map_doubles("log10", np.log10, x)


@mirrors("base", "log2", in_formula="rowwise", elementwise="double")
def log2(x: MatrixLike) -> Any:
    """The logarithm of each item in base 2."""
    return _map_doubles("log2", np.log2, x)


@mirrors("base", "log1p", in_formula="rowwise", elementwise="double")
def log1p(x: MatrixLike) -> Any:
    """`log(1 + x)` for each item, without the loss of digits near zero."""
    return _map_doubles("log1p", np.log1p, x)


@mirrors("base", "sqrt", in_formula="rowwise", elementwise="double", hints=("keeps names",))
def sqrt(x: MatrixLike) -> Any:
    """The square root of each item. A negative one gives NaN, with a warning."""
    return _map_doubles("sqrt", np.sqrt, x)


@mirrors("base", "sin", in_formula="rowwise", elementwise="double")
def sin(x: MatrixLike) -> Any:
    """The sine of each angle, given in radians."""
    return _map_doubles("sin", np.sin, x)


@mirrors("base", "cos", in_formula="rowwise", elementwise="double")
def cos(x: MatrixLike) -> Any:
    """The cosine of each angle, given in radians."""
    return _map_doubles("cos", np.cos, x)


@mirrors("base", "tan", in_formula="rowwise", elementwise="double")
def tan(x: MatrixLike) -> Any:
    """The tangent of each angle, given in radians."""
    return _map_doubles("tan", np.tan, x)


@mirrors("base", "asin", in_formula=True)
def asin(x: MatrixLike) -> Any:
    """The angle, in radians, whose sine is each item."""
    return _map_doubles("asin", np.arcsin, x)


@mirrors("base", "acos", in_formula=True)
def acos(x: MatrixLike) -> Any:
    """The angle, in radians, whose cosine is each item."""
    return _map_doubles("acos", np.arccos, x)


@mirrors("base", "atan", in_formula=True)
def atan(x: MatrixLike) -> Any:
    """The angle, in radians, whose tangent is each item."""
    return _map_doubles("atan", np.arctan, x)


@mirrors("base", "sinh", in_formula=True)
def sinh(x: MatrixLike) -> Any:
    """The hyperbolic sine of each item."""
    return _map_doubles("sinh", np.sinh, x)


@mirrors("base", "cosh", in_formula=True)
def cosh(x: MatrixLike) -> Any:
    """The hyperbolic cosine of each item."""
    return _map_doubles("cosh", np.cosh, x)


@mirrors("base", "asinh", in_formula=True)
def asinh(x: MatrixLike) -> Any:
    """The inverse hyperbolic sine of each item, which is like a logarithm that takes zero."""
    return _map_doubles("asinh", np.arcsinh, x)


@mirrors("base", "tanh", in_formula=True)
def tanh(x: MatrixLike) -> Any:
    """The hyperbolic tangent of each item."""
    return _map_doubles("tanh", np.tanh, x)


@mirrors("base", "atanh", in_formula=True)
def atanh(x: MatrixLike) -> Any:
    """The inverse hyperbolic tangent of each item, which is Fisher's z of a correlation."""
    return _map_doubles("atanh", np.arctanh, x)


@mirrors("base", "sign", in_formula="rowwise", elementwise="number")
def sign(x: MatrixLike) -> Any:
    """-1, 0 or 1, as each item is negative, zero or positive."""
    return _map_doubles("sign", np.sign, x)


@mirrors("base", "floor", in_formula="rowwise", elementwise="number")
def floor(x: MatrixLike) -> Any:
    """Each item rounded down to a whole number."""
    return _map_doubles("floor", np.floor, x)


@mirrors("base", "ceiling", in_formula="rowwise", elementwise="number")
def ceiling(x: MatrixLike) -> Any:
    """Each item rounded up to a whole number."""
    return _map_doubles("ceiling", np.ceil, x)


@mirrors("base", "trunc", in_formula="rowwise", elementwise="number")
def trunc(x: MatrixLike) -> Any:
    """Each item without its fraction, which rounds it toward zero."""
    is_date = is_atomic(x) and is_time(unpack(x))
    return _map_doubles("trunc", np.floor if is_date else np.trunc, x)


@mirrors("base", "abs", in_formula="rowwise", elementwise="number", hints=("keeps names",))
def abs_(x: MatrixLike) -> Any:
    """The absolute value of each item. Integers stay integers."""
    if type(x) in DOUBLES:
        return abs(float(x))  # type: ignore[arg-type]
    if is_frame(x):
        return map_columns(_numeric_frame(x), abs_)
    vector = _operand(x, "abs")
    vector = coerce(vector, common_kind(vector, Vector(np.zeros(0, np.int64))))
    return pack(replace(vector, data=np.abs(vector.data)))


def _gamma(x: Array) -> Array:
    return np.where(x == 0, np.nan, _load_special("gamma")(x))


@mirrors("base", "gamma", in_formula=True, elementwise="double")
def gamma(x: MatrixLike) -> Any:
    """The gamma function of each item. For the family of models, see `Gamma`."""
    return _map_doubles("gamma", _gamma, x)


@mirrors("base", "lgamma", in_formula=True, elementwise="double")
def lgamma(x: MatrixLike) -> Any:
    """The logarithm of the absolute value of the gamma function, for each item."""
    return _map_doubles("lgamma", _load_special("gammaln"), x)


@mirrors("base", "digamma", in_formula=True, elementwise="double")
def digamma(x: MatrixLike) -> Any:
    """The derivative of `lgamma`, for each item."""
    return _map_doubles("digamma", lambda z: np.where(z == 0, np.nan, _load_special("psi")(z)), x)


@mirrors("base", "trigamma", in_formula=True, elementwise="double")
def trigamma(x: MatrixLike) -> Any:
    """The second derivative of `lgamma`, for each item."""
    return _map_doubles("trigamma", lambda z: _load_special("polygamma")(1, z), x)


def _log_beta(a: Array, b: Array) -> Array:
    return np.where((a < 0) | (b < 0), np.nan, _load_special("betaln")(a, b))


@mirrors("base", "beta", in_formula=True)
def beta(a: MatrixLike, b: VectorLike) -> Any:
    """The beta function, `gamma(a) * gamma(b) / gamma(a + b)`, item by item."""
    return _map_doubles("beta", lambda u, v: np.exp(_log_beta(u, v)), a, b)


@mirrors("base", "lbeta", in_formula=True)
def lbeta(a: MatrixLike, b: VectorLike) -> Any:
    """The logarithm of the beta function, item by item."""
    return _map_doubles("lbeta", _log_beta, a, b)


@mirrors("base", "factorial", in_formula=True)
def factorial(x: MatrixLike) -> Any:
    """`x!` for each item, which is `gamma(x + 1)`."""
    return _map_doubles("factorial", lambda n: _gamma(n + 1), x)


@mirrors("base", "lfactorial", in_formula=True)
def lfactorial(x: MatrixLike) -> Any:
    """The logarithm of `x!` for each item, which stays finite where `factorial` overflows."""
    return _map_doubles("lfactorial", lambda n: _load_special("gammaln")(n + 1), x)


def _choose(n: Array, k: Array) -> Array:
    k = np.rint(k)
    # For a negative n, the upper negation of the binomial coefficient.
    ways = np.where(n < 0, (-1) ** k, 1) * _load_special("binom")(np.where(n < 0, k - n - 1, n), k)
    return np.where(k < 0, 0, np.where(n == np.rint(n), np.rint(ways), ways))


@mirrors("base", "choose", in_formula=True)
def choose(n: MatrixLike, k: VectorLike) -> Any:
    """The number of ways to choose `k` among `n`, item by item."""
    return _map_doubles("choose", _choose, n, k)


def _log_choose(n: Array, k: Array) -> Array:
    logs = -np.log1p(n) - _load_special("betaln")(n - k + 1, k + 1)
    return np.select([(k < 0) | (k > n), (k == 0) | (k == n)], [-np.inf, 0], logs)


@mirrors("base", "lchoose", in_formula=True)
def lchoose(n: MatrixLike, k: VectorLike) -> Any:
    """The logarithm of the number of ways to choose `k` among `n`, item by item."""
    return _map_doubles("lchoose", _log_choose, n, k)


@mirrors(
    "base", "round", in_formula="rowwise", elementwise="number", hints=("in order", "keeps names")
)
def round_(x: MatrixLike, digits: VectorLike = 0) -> Any:
    """Each item rounded to `digits` decimals. An exact half goes to the even digit."""
    return _map_doubles("round", to_decimals, x, digits)


@mirrors("base", "signif", in_formula="rowwise", elementwise="number")
def signif(x: MatrixLike, digits: VectorLike = 6) -> Any:
    """Each item rounded to `digits` significant digits."""
    return _map_doubles("signif", to_significant, x, digits)


@mirrors("base", "zapsmall", in_formula=True)
def zapsmall(x: MatrixLike, digits: int | None = None) -> Any:
    """The items rounded so that those which are tiny beside the largest become zero."""
    return _map_doubles("zapsmall", lambda data: zap_small(data, digits or SETTINGS.digits), x)
