"""R's `optim` and `optimize`."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from pyglmr.base.apply.lapply import bind_arguments
from pyglmr.base.vectors.coercion import numeric
from pyglmr.base.vectors.containers import entries
from pyglmr.core.argument_types import FunctionLike, ListLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, warn
from pyglmr.core.lists import List
from pyglmr.core.values import matrix, named, pack, unpack
from pyglmr.core.vector import EPSILON, Array, Integer, Vector
from pyglmr.stats.minimisers import Minimum, Stop, brent, nelder_mead, variable_metric

_METHODS = ("Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN", "Brent")
_CONTROL = {"fnscale": 1, "parscale": 1, "ndeps": 1e-3, "abstol": -np.inf, "reltol": EPSILON**0.5}


def _read_numbers(value: Any, what: str, count: int | None = None) -> Array:
    numbers = numeric(value, f"{what} must be numeric").floats()
    if count not in (None, len(numbers)):
        raise PyglmrError(f"{what} evaluates to length {len(numbers)} not {count}")
    return numbers


def _differentiate(f: Callable[[Array], Any], x: Array, steps: Array) -> Array:
    found = [(f(x + d) - f(x - d)) / (2 * h) for h, d in zip(steps, np.diag(steps), strict=True)]
    if not np.isfinite(found).all():
        raise PyglmrError("non-finite finite-difference value: rescale, or give the gradient 'gr'")
    return np.array(found)


def _read_control(control: Any, maxit: int, size: int) -> tuple[Stop, float, Array, Array]:
    given = dict(entries(control).items()) if control else {}
    if others := given.keys() - {"maxit", *_CONTROL}:
        raise Unsupported(f"optim's control has no '{min(others)}' in pyglmr")
    fnscale, parscale, ndeps, abstol, reltol, most = (
        np.resize(_read_numbers(value, f"'{name}'"), size)
        for name, value in (_CONTROL | {"maxit": maxit} | given).items()
    )
    return Stop(int(most[0]), abstol[0], reltol[0]), fnscale[0], parscale, ndeps


@mirrors("stats", "optim", in_formula=True, returns="list")
def optim(
    par: VectorLike,
    fn: FunctionLike,
    gr: FunctionLike | None = None,
    *args: Any,
    method: str = "Nelder-Mead",
    lower: VectorLike = -math.inf,
    upper: VectorLike = math.inf,
    control: ListLike | None = None,
    hessian: bool = False,
    **kwargs: Any,
) -> List:
    """Minimise `fn` from the starting values `par`, by the method "Nelder-Mead" or "BFGS".

    `gr` is the gradient, found by finite differences if it is not given. Further arguments go to
    both functions. `control` may set `maxit`, `abstol`, `reltol`, `ndeps`, `parscale` and `fnscale`
    (-1 to maximise). Finite bounds are refused. The result lists `par`, `value`, `counts`,
    `convergence` (0 on success), `message` and, if asked for, `hessian`.
    """
    method, start = match_arg(method, _METHODS, "method"), _read_numbers(par, "'par'")
    if method not in _METHODS[:2] or any(
        np.isfinite(_read_numbers(x, "a bound")).any() for x in (lower, upper)
    ):
        raise Unsupported("optim has the methods 'Nelder-Mead' and 'BFGS', without bounds")
    if not len(start) or not np.isfinite(start).all():
        raise PyglmrError("non-finite value supplied by optim: 'par' must hold finite numbers")
    simplex, names = method == "Nelder-Mead", unpack(par).names
    stop, fnscale, parscale, ndeps = _read_control(control, 500 if simplex else 100, len(start))
    if simplex and len(start) == 1:
        warn(
            "one-dimensional optimization by Nelder-Mead is unreliable:\n"
            'use "Brent" or optimize() directly'
        )
    objective, derivative = (
        bind_arguments(fn, args, kwargs),
        None if gr is None else bind_arguments(gr, args, kwargs),
    )

    def unscaled(x: Array) -> Any:
        return pack(Vector(x * parscale, index=names, scalar=len(x) == 1))

    def f(x: Array) -> float:
        return _read_numbers(objective(unscaled(x)), "objective function in optim", 1)[0] / fnscale

    def gradient(x: Array) -> Array:
        if derivative is None:
            return _differentiate(f, x, ndeps)
        return (
            _read_numbers(derivative(unscaled(x)), "gradient in optim", len(x)) * parscale / fnscale
        )

    with np.errstate(all="ignore"):
        if not math.isfinite(value := f(x := start / parscale)):
            raise PyglmrError(
                "function cannot be evaluated at initial parameters"
                if simplex
                else "initial value in 'vmmin' is not finite"
            )
        if stop.maxit < 1:
            raise Unsupported("optim needs a 'maxit' of 1 or more")
        found = (
            nelder_mead(f, x, value, stop)
            if simplex
            else variable_metric(f, gradient, x, value, stop)
        )
        result = _build_result(found, unscaled(found.point), fnscale)
        if hessian:
            second = fnscale * _differentiate(gradient, found.point, ndeps / parscale)
            second /= np.outer(parscale, parscale)
            result["hessian"] = matrix((second + second.T) / 2, names, names)
    return List(result)


def _build_result(found: Minimum, par: Any, fnscale: float) -> dict[str, Any]:
    counts = [count and Integer(count) for count in (found.evaluations, found.gradients)]
    return {
        "par": par,
        "value": float(found.value * fnscale),
        "counts": named(counts, ["function", "gradient"]),
        "convergence": Integer(found.convergence),
        "message": None,
    }


@mirrors("stats", "optimize", "optimise", in_formula=True, returns="list")
def optimize(
    f: FunctionLike,
    interval: VectorLike = None,
    *args: Any,
    lower: VectorLike = None,
    upper: VectorLike = None,
    maximum: bool = False,
    tol: float = EPSILON**0.25,
    **kwargs: Any,
) -> List:
    """Find a minimum of a function of one number, within `interval` or from `lower` to `upper`.

    The result lists the place, as `minimum` (or `maximum`, if that was asked for), and the
    function's value there, as `objective`. Further arguments go to `f`.
    """
    function, ends = bind_arguments(f, args, kwargs), _read_numbers(interval, "'interval'").tolist()
    low = (
        min(ends, default=math.nan) if lower is None else _read_numbers(lower, "'lower'", 1).item()
    )
    high = (
        max(ends, default=math.nan) if upper is None else _read_numbers(upper, "'upper'", 1).item()
    )
    if not -math.inf < low < high < math.inf:
        raise PyglmrError(f"'xmin' not less than 'xmax', or not finite: {low} and {high}")
    if not 0 < tol < math.inf:
        raise PyglmrError(f"invalid 'tol' value: {tol}")

    def height(x: float) -> float:
        value = _read_numbers(function(x), "function value in 'optimize'", 1).item()
        value = -value if maximum else value
        if math.isfinite(value):
            return value
        what = "NA/NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
        warn(
            f"{what} replaced by {'maximally negative' if value < 0 else 'maximum positive'} value"
        )
        return -sys.float_info.max if value < 0 else sys.float_info.max

    best = brent(height, low, high, tol)
    return List({"maximum" if maximum else "minimum": best, "objective": function(best)})
