"""R's d, p and q functions: the rules that they all share, applied to each `Distribution`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from inspect import Parameter, Signature
from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import cycle_array, either_mask
from pyglmr.core.catalogue import Hint, mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, blank_missing
from pyglmr.stats.distributions import densities
from pyglmr.stats.distributions.densities import REQUIRED, Distribution
from pyglmr.stats.distributions.docstrings import write_docstring

Function = Callable[..., Any]

# How far from a whole number a count may be, as in R.
_FUZZ = 1e-7


def _where(test: Any, value: Any, otherwise: Array) -> Array:
    return np.where(test, value, otherwise) if np.count_nonzero(test) else otherwise


def _evaluate_distinct_counts(
    distribution: Distribution, formula: Function, x: Array, given: list[Array]
) -> Array:
    """`formula` of `x`. A long vector of counts has few distinct values: each is computed once."""
    if distribution.inverse or len(x) < 1000 or any(len(values) > 1 for values in given):
        return formula(x)
    low, high = x.min(), x.max()
    if not (abs(low) < 2**52 and high - low < len(x) / 2):
        return formula(x)
    return formula(np.arange(low, high + 1)).take((x - low).astype(np.intp))


def _density(distribution: Distribution, x: Array, given: list[Array], log: bool) -> Array:
    low, high = distribution.support(*given)
    outside = (x < low) | (x > high) | np.isinf(x)
    if distribution.inverse is None:
        fractional = np.abs(x - np.round(x)) > _FUZZ * np.maximum(1, np.abs(x))
        for value in np.unique(x[fractional])[:50] if fractional.any() else ():
            warn(f"non-integer x = {value:f}")
        x, outside = np.round(x), outside | fractional
    logs = _where(
        outside,
        -np.inf,
        _evaluate_distinct_counts(
            distribution, lambda k: distribution.log_density(k, *given), x, given
        ),
    )
    return logs if log else np.exp(logs)


def _probability(
    distribution: Distribution, x: Array, given: list[Array], lower_tail: bool, log_p: bool
) -> Array:
    low, high = distribution.support(*given)
    x = x if distribution.inverse else np.floor(x + _FUZZ)
    none, whole = (-np.inf, 0) if log_p else (0, 1)
    tail = _evaluate_distinct_counts(
        distribution, lambda k: distribution.tail(k, lower_tail, log_p, *given), x, given
    )
    tail = _where(
        x <= low if distribution.inverse else x < low, none if lower_tail else whole, tail
    )
    return _where(x >= high, whole if lower_tail else none, tail)


def _quantile(
    distribution: Distribution, p: Array, given: list[Array], lower_tail: bool, log_p: bool
) -> Array:
    none, whole = (-np.inf, 0) if log_p else (0, 1)
    if distribution.inverse is None:
        x: Any = _bisect_quantile(distribution, p, given, lower_tail, log_p)
    elif not log_p:
        x = distribution.inverse(p, lower_tail, *given)
    elif distribution.log_inverse:
        x = distribution.log_inverse(p, lower_tail, *given)
    else:
        near_one = distribution.inverse(-np.expm1(p), not lower_tail, *given)
        far = distribution.inverse(np.exp(p), lower_tail, *given)
        x = np.where(p > -1, near_one, far)
    # scipy's inverses give up far in a tail.
    lost = (
        (p > none) & (p < whole) & (np.isnan(x) | ((p < -700) & (distribution.log_inverse is None)))
    )
    if lost.any():
        x = np.where(lost, _bisect_quantile(distribution, p, given, lower_tail, log_p), x)
    start, end = distribution.support(*given)[:: 1 if lower_tail else -1]
    return _where(
        (p < none) | (p > whole), np.nan, _where(p == none, start, _where(p == whole, end, x))
    )


def _bisect_quantile(
    distribution: Distribution, p: Array, given: list[Array], lower_tail: bool, log_p: bool
) -> Array:
    """The least value whose tail reaches p, by bisection."""
    side = 1 if lower_tail else -1
    # A p that was computed from a count must give that count back, despite rounding.
    target = side * p - 1e-14 * np.abs(p) * (np.abs(p) < 1 - 1e-13 if not log_p else 1)

    def reaches(x: Array) -> Array:
        return ~(side * _probability(distribution, x, given, lower_tail, log_p) < target)

    high = np.ones(np.broadcast(p, *given).shape)
    while (short := ~reaches(high) & np.isfinite(high)).any():
        high[short] *= 4
    low = -np.ones_like(high)
    while distribution.inverse and (far := reaches(low) & np.isfinite(low)).any():
        low[far] *= 4
    while True:
        middle = (low + high) / 2 if distribution.inverse else np.floor((low + high) / 2)
        if not (open_ := (low < middle) & (middle < high)).any():
            return high
        reached = reaches(middle)
        low, high = np.where(open_ & ~reached, middle, low), np.where(open_ & reached, middle, high)


def _apply_rule(
    rule: Function, distribution: Distribution, arguments: dict[str, Any], flags: list[bool]
) -> Any:
    """Recycle the arguments, spread NA, and keep the labels of the first longest one."""
    vectors = [unpack(value) for value in arguments.values()]
    for name, vector in zip(arguments, vectors, strict=True):
        if vector.kind in ("character", "factor") or arguments[name] is None:
            raise PyglmrError(f"Non-numeric argument to mathematical function: '{name}'")
    longest = max(vectors, key=len)
    if not all(map(len, vectors)):
        return np.zeros(0)

    def recycled(array: Array) -> Array:
        return array if len(array) in (1, len(longest)) else np.resize(array, len(longest))

    x, *given = numbers = [recycled(vector.floats()) for vector in vectors]
    with np.errstate(all="ignore"):
        for alias, converted in distribution.aliases:
            given[-1] = converted(*given) if alias in arguments else given[-1]
        values = _where(~distribution.valid(*given), np.nan, rule(distribution, x, given, *flags))
    missing, mask = np.zeros(len(values), bool), None
    for vector, array in zip(vectors, numbers, strict=True):
        missing |= np.isnan(array)
        mask = either_mask(mask, None if vector.na is None else cycle_array(vector.na, len(values)))
    if np.count_nonzero(np.isnan(values) > missing):
        warn("NaNs produced")
    values = blank_missing(_where(missing, np.nan, values), mask)
    return pack(replace(longest, data=values, na=mask, scalar=all(v.scalar for v in vectors)))


def _build_function(
    prefix: str, first: str, rule: Function, distribution: Distribution, **flags: bool
) -> Function:
    last, aliases = list(distribution.parameters)[-1], [alias for alias, _ in distribution.aliases]
    defaults = {first: REQUIRED} | distribution.parameters
    optional = dict.fromkeys([last, *aliases]) if aliases else {}
    # R's `ncp` comes before the flags, so they cannot be given by position here.
    central = distribution in (
        densities.BETA,
        densities.CHI_SQUARED,
        densities.FISHER,
        densities.STUDENT,
    )
    kinds = dict.fromkeys(flags if central else (), Parameter.KEYWORD_ONLY)
    signature = Signature(
        [
            Parameter(
                name,
                kinds.get(name, Parameter.POSITIONAL_OR_KEYWORD),
                default=Parameter.empty if default is REQUIRED else default,
                annotation="bool" if name in flags else "MatrixLike",
            )
            for name, default in (defaults | optional | flags).items()
        ]
    )

    def function(*args: Any, **kwargs: Any) -> Any:
        passed = signature.bind(*args, **kwargs).arguments
        names = list(defaults)
        if spelled := [name for name in optional if passed.get(name) is not None]:
            if len(spelled) > 1:
                raise PyglmrError(f"specify '{spelled[0]}' or '{spelled[1]}' but not both")
            names[-1] = spelled[0]
        arguments = {name: passed.get(name, defaults.get(name)) for name in names}
        if arguments[names[-1]] is REQUIRED:
            raise PyglmrError(f'argument "{last}" is missing, with no default')
        chosen = [bool(passed.get(name, default)) for name, default in flags.items()]
        return _apply_rule(rule, distribution, arguments, chosen)

    function.__name__ = function.__qualname__ = prefix + distribution.name
    function.__doc__ = write_docstring(prefix, distribution.name, distribution.inverse is None)
    function.__signature__ = signature  # type: ignore[attr-defined]
    hints: tuple[Hint, ...] = ("in order",)
    if function.__name__ == "plogis":
        # Scripts apply it to named predictions, whose names `migrate` must follow.
        hints += ("keeps names",)
    declare = mirrors(
        "stats", function.__name__, in_formula="rowwise", elementwise="double", hints=hints
    )
    return declare(function)


def _build_functions(distribution: Distribution) -> tuple[Function, Function, Function]:
    return (
        _build_function("d", "x", _density, distribution, log=False),
        _build_function("p", "q", _probability, distribution, lower_tail=True, log_p=False),
        _build_function("q", "p", _quantile, distribution, lower_tail=True, log_p=False),
    )


dbeta, pbeta, qbeta = _build_functions(densities.BETA)
dbinom, pbinom, qbinom = _build_functions(densities.BINOMIAL)
dcauchy, pcauchy, qcauchy = _build_functions(densities.CAUCHY)
dchisq, pchisq, qchisq = _build_functions(densities.CHI_SQUARED)
dexp, pexp, qexp = _build_functions(densities.EXPONENTIAL)
df, pf, qf = _build_functions(densities.FISHER)
dgamma, pgamma, qgamma = _build_functions(densities.GAMMA)
dgeom, pgeom, qgeom = _build_functions(densities.GEOMETRIC)
dlnorm, plnorm, qlnorm = _build_functions(densities.LOG_NORMAL)
dlogis, plogis, qlogis = _build_functions(densities.LOGISTIC)
dnbinom, pnbinom, qnbinom = _build_functions(densities.NEGATIVE_BINOMIAL)
dnorm, pnorm, qnorm = _build_functions(densities.NORMAL)
dpois, ppois, qpois = _build_functions(densities.POISSON)
dt, pt, qt = _build_functions(densities.STUDENT)
dunif, punif, qunif = _build_functions(densities.UNIFORM)
dweibull, pweibull, qweibull = _build_functions(densities.WEIBULL)
