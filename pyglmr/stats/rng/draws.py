"""R's `runif`, `rnorm` and their kin."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pyglmr.base.arithmetic.scalars import NUMBERS
from pyglmr.base.vectors.coercion import cycle_array
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.stats.rng import continuous, count_positions, counts, single
from pyglmr.stats.rng.chain import Method, draw, draw_from_pairs, take_parameters
from pyglmr.stats.rng.continuous import exp, log
from pyglmr.stats.rng.stream import STREAM

_BLOCK = 2**14
_LARGEST_INTEGER = 2**31 - 1
# Parameters for which R gives a fixed value and draws nothing: pairs of a mask and that value.
# Where several masks hold, the first one counts.
Special = list[tuple[Any, Any]]


def read_arguments(n: Any, **parameters: Any) -> tuple[Any, ...]:
    """How many to draw, then each parameter as one number or as one for each draw."""
    count = n
    if type(n) not in NUMBERS:
        asked = unpack(n)
        is_text = asked.kind == "character"
        count = len(asked) if len(asked) != 1 else np.nan if is_text else asked.floats()[0]
    if not 0 <= count <= 2**52:
        raise PyglmrError(f"invalid arguments: n must be a count, not {n!r}")
    recycled: list[Any] = []
    for name, value in parameters.items():
        if type(value) in NUMBERS:
            recycled.append(np.float64(value))
            continue
        vector = unpack(value)
        if vector.kind in ("character", "factor") or value is None:
            raise PyglmrError(f"invalid arguments: '{name}' must be numeric")
        numbers = vector.floats() if len(vector) else np.array([np.nan])
        constant = len(numbers) == 1 or (numbers == numbers[0]).all()
        recycled.append(numbers[0] if constant else cycle_array(numbers, int(count)))
    return int(count), *recycled


def _draw_deviates(
    count: int, sampler: Callable[..., Array], special: Special, *parameters: Any
) -> Array:
    if not any(np.count_nonzero(test) for test, _ in special):
        return sampler(count, *parameters)
    values, ordinary = np.empty(count), np.ones(count, bool)
    for test, value in reversed(special):
        np.copyto(values, value, where=test)
        ordinary &= ~test
    values[ordinary] = sampler(int(ordinary.sum()), *take_parameters(parameters, ordinary))
    if np.isnan(values).any():
        warn("NAs produced")
    return values


def _pack_doubles(values: Array) -> Any:
    return pack(Vector(values, scalar=True)) if len(values) == 1 else values


def _pack_counts(values: Array) -> Any:
    if values.max(initial=0) <= _LARGEST_INTEGER:
        return _pack_doubles(values.astype(np.int64))
    na = np.isnan(values)
    if not (values > _LARGEST_INTEGER).any():
        values = np.where(na, 0, values).astype(np.int64)
    return pack(Vector(values, na, scalar=len(values) == 1))


def _build_inversion_sampler(
    transform: Callable[..., Array], words: int = 1
) -> Callable[..., Array]:
    """A sampler that uses `words` uniforms for each deviate, in blocks that fit the cache."""

    def sampler(count: int, *parameters: Any) -> Array:
        values = np.empty(count)
        for first in range(0, count, _BLOCK):
            block = slice(first, min(first + _BLOCK, count))
            uniforms = STREAM.uniforms(words * (block.stop - first))
            values[block] = transform(uniforms, *take_parameters(parameters, block))
        return values

    return sampler


def _draw_normals(n: Any, **given: Any) -> Array:
    count, location, scale = read_arguments(n, **given)
    invalid = np.isnan(location) | ~np.isfinite(scale) | (scale < 0)
    special = [(invalid, np.nan), ((scale == 0) | np.isinf(location), location)]
    return _draw_deviates(count, _normal, special, location, scale)


_uniform = _build_inversion_sampler(lambda u, low, high: low + (high - low) * u)
_normal = _build_inversion_sampler(
    lambda u, mean, sd: mean + sd * continuous.normal_from(u[::2], u[1::2]), 2
)
_logistic = _build_inversion_sampler(lambda u, location, scale: location + scale * log(u / (1 - u)))
_weibull = _build_inversion_sampler(
    lambda u, shape, scale: scale * np.float_power(-log(u), 1 / shape)
)


def _build_sampler(method: Method, **options: Any) -> Callable[..., Array]:
    return partial(draw, method, **options)


def _gamma(count: int, shape: Any, scale: Any) -> Array:
    return continuous.scaled_gamma(draw(continuous.gamma_root, count, shape, words=2), shape, scale)


def _mixed_poisson(mixing: Method, count: int, scale: Any) -> Array:
    """Poisson counts whose means are drawn by `mixing`, whose one parameter is its scale."""
    forecast = partial(count_positions.mixed_poisson, mixing)
    return draw(partial(counts.mixed_poisson, mixing), count, scale, forecast=forecast)


def _negative_binomial(count: int, size: Any, scale: Any) -> Array:
    if isinstance(size, np.ndarray):
        return draw(partial(counts.mixed_poisson, continuous.gamma), count, size, scale)
    return _mixed_poisson(lambda u, start, by: continuous.gamma(u, start, size, by), count, scale)


@mirrors("stats", "runif", in_formula=True, effect="random", hints=("in order",))
def runif(n: VectorLike, min: VectorLike = 0, max: VectorLike = 1) -> Any:
    """Draw `n` numbers uniformly between `min` and `max`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    if (deviate := single.draw_uniform(n, min, max)) is not None:
        return deviate
    count, low, high = read_arguments(n, min=min, max=max)
    invalid = ~(np.isfinite(low) & np.isfinite(high) & (low <= high))
    return _pack_doubles(
        _draw_deviates(count, _uniform, [(invalid, np.nan), (low == high, low)], low, high)
    )


@mirrors("stats", "rnorm", in_formula=True, effect="random", hints=("in order",))
def rnorm(n: VectorLike, mean: VectorLike = 0, sd: VectorLike = 1) -> Any:
    """Draw `n` normal numbers with that `mean` and standard deviation `sd`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    if (deviate := single.draw_normal(n, mean, sd)) is not None:
        return deviate
    return _pack_doubles(_draw_normals(n, mean=mean, sd=sd))


@mirrors("stats", "rlnorm", in_formula=True, effect="random", hints=("in order",))
def rlnorm(n: VectorLike, meanlog: VectorLike = 0, sdlog: VectorLike = 1) -> Any:
    """Draw `n` numbers whose logarithms are normal, with mean `meanlog` and deviation `sdlog`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    return _pack_doubles(exp(_draw_normals(n, meanlog=meanlog, sdlog=sdlog)))


@mirrors("stats", "rlogis", in_formula=True, effect="random", hints=("in order",))
def rlogis(n: VectorLike, location: VectorLike = 0, scale: VectorLike = 1) -> Any:
    """Draw `n` numbers from the logistic distribution with that `location` and `scale`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    count, location, scale = read_arguments(n, location=location, scale=scale)
    special = [
        (np.isnan(location) | ~np.isfinite(scale), np.nan),
        ((scale == 0) | np.isinf(location), location),
    ]
    return _pack_doubles(_draw_deviates(count, _logistic, special, location, scale))


@mirrors("stats", "rweibull", in_formula=True, effect="random", hints=("in order",))
def rweibull(n: VectorLike, shape: VectorLike, scale: VectorLike = 1) -> Any:
    """Draw `n` numbers from the Weibull distribution with that `shape` and `scale`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    count, shape, scale = read_arguments(n, shape=shape, scale=scale)
    special = [(scale == 0, 0), (~(_is_positive(shape) & _is_positive(scale)), np.nan)]
    return _pack_doubles(_draw_deviates(count, _weibull, special, shape, scale))


def _is_positive(x: Any) -> Any:
    return (x > 0) & (x < np.inf)


@mirrors("stats", "rexp", in_formula=True, effect="random", hints=("in order",))
def rexp(n: VectorLike, rate: VectorLike = 1) -> Any:
    """Draw `n` numbers from the exponential distribution whose mean is 1 / `rate`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    if (deviate := single.draw_exponential(n, rate)) is not None:
        return deviate
    count, rate = read_arguments(n, rate=rate)

    def sampler(count: int, rate: Any) -> Array:
        return draw(continuous.exponential, count) * (1 / rate)

    return _pack_doubles(
        _draw_deviates(count, sampler, [(np.isinf(rate), 0), (~(rate > 0), np.nan)], rate)
    )


@mirrors("stats", "rgamma", in_formula=True, effect="random", hints=("in order",))
def rgamma(
    n: VectorLike, shape: VectorLike, rate: VectorLike = None, scale: VectorLike = None
) -> Any:
    """Draw `n` gamma numbers with mean `shape * scale`. Give `scale` or its inverse `rate`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    if rate is not None and scale is not None:
        raise PyglmrError("specify 'rate' or 'scale' but not both")
    count, shape, spread = read_arguments(n, shape=shape, scale=_first_given(scale, rate, 1))
    with np.errstate(divide="ignore"):
        scale = spread if rate is None else 1 / spread
    special = [
        (np.isnan(shape) | np.isnan(scale), np.nan),
        ((shape == 0) | (scale == 0), 0),
        ((shape < 0) | (scale < 0), np.nan),
        (np.isinf(shape) | np.isinf(scale), np.inf),
    ]
    return _pack_doubles(_draw_deviates(count, _gamma, special, shape, scale))


def _first_given(*values: Any) -> Any:
    return next(value for value in values if value is not None)


@mirrors("stats", "rchisq", in_formula=True, effect="random", hints=("in order",))
def rchisq(n: VectorLike, df: VectorLike) -> Any:
    """Draw `n` chi-squared numbers with `df` degrees of freedom.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    count, df = read_arguments(n, df=df)
    special = [(df == 0, 0), (~_is_positive(df), np.nan)]
    return _pack_doubles(_draw_deviates(count, _gamma, special, df / 2, 2.0))


@mirrors("stats", "rt", in_formula=True, effect="random", hints=("in order",))
def rt(n: VectorLike, df: VectorLike) -> Any:
    """Draw `n` numbers from Student's t distribution with `df` degrees of freedom.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    count, df = read_arguments(n, df=df)
    return _pack_doubles(
        _draw_deviates(
            count, _build_sampler(continuous.student, words=2), [(~(df > 0), np.nan)], df
        )
    )


@mirrors("stats", "rbinom", in_formula=True, effect="random", hints=("in order",))
def rbinom(n: VectorLike, size: VectorLike, prob: VectorLike) -> Any:
    """Draw `n` counts of successes in `size` trials that each succeed with probability `prob`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    if (deviate := single.draw_binomial(n, size, prob)) is not None:
        return deviate
    count, size, prob = read_arguments(n, size=size, prob=prob)
    valid = np.isfinite(size) & (size >= 0) & (size == np.floor(size)) & (prob >= 0) & (prob <= 1)
    special = [(~valid, np.nan), ((size == 0) | (prob == 0), 0), (prob == 1, size)]
    return _pack_counts(_draw_deviates(count, _binomial, special, size, prob))


def _binomial(count: int, size: Any, prob: Any) -> Array:
    # Past this variance an integer overflows in R, whose draws are then no longer binomial.
    if count and np.any((size >= _LARGEST_INTEGER) | (size * prob * (1 - prob) > 2.5e7)):
        raise Unsupported("rbinom takes a size below 2^31 and a variance up to 2.5e7")
    p = np.minimum(prob, 1 - prob)
    if np.ndim(size * p) == 0 and size * p >= 30:
        rarer = draw_from_pairs(counts.btpe, count, size, p)
    else:
        rarer = draw(counts.binomial, count, size, p, forecast=count_positions.binomial)
    return np.abs(size * (prob > 0.5) - rarer) if np.any(prob > 0.5) else rarer


@mirrors("stats", "rpois", in_formula=True, effect="random", hints=("in order",))
def rpois(n: VectorLike, lambda_: VectorLike) -> Any:
    """Draw `n` Poisson counts with mean `lambda_`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    if (deviate := single.draw_poisson(n, lambda_)) is not None:
        return deviate
    count, mu = read_arguments(n, lambda_=lambda_)
    special = [(mu == 0, 0), (~_is_positive(mu), np.nan)]
    return _pack_counts(
        _draw_deviates(
            count, _build_sampler(counts.poisson, forecast=count_positions.poisson), special, mu
        )
    )


@mirrors("stats", "rgeom", in_formula=True, effect="random", hints=("in order",))
def rgeom(n: VectorLike, prob: VectorLike) -> Any:
    """Draw `n` counts of the failures before a first success, whose probability is `prob`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """

    def mixing(u: Array, start: Array, odds: Any) -> tuple[Array, Array]:
        wait, end = continuous.exponential(u, start)
        return wait * odds, end

    def sampler(count: int, p: Any) -> Array:
        return _mixed_poisson(mixing, count, (1 - p) / p)

    count, prob = read_arguments(n, prob=prob)
    return _pack_counts(
        _draw_deviates(count, sampler, [(~((prob > 0) & (prob <= 1)), np.nan)], prob)
    )


@mirrors("stats", "rnbinom", in_formula=True, effect="random", hints=("in order",))
def rnbinom(n: VectorLike, size: VectorLike, prob: VectorLike = None, mu: VectorLike = None) -> Any:
    """Draw `n` negative binomial counts, given `size` and either `prob` or the mean `mu`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    if (prob is None) == (mu is None):
        raise PyglmrError("'prob' and 'mu' both specified, or neither: give one")
    count, size, other = read_arguments(n, size=size, mu=_first_given(prob, mu))
    size = np.minimum(size, np.finfo(float).max / 2)
    with np.errstate(all="ignore"):
        scale = (1 - other) / other if mu is None else other / size
    special = [(~((size > 0) & (scale >= 0) & (scale < np.inf)), np.nan), (scale == 0, 0)]
    values = _draw_deviates(count, _negative_binomial, special, size, scale)
    return _pack_counts(values) if mu is None else _pack_doubles(values)


@mirrors("stats", "rbeta", in_formula=True, effect="random", hints=("in order",))
def rbeta(n: VectorLike, shape1: VectorLike, shape2: VectorLike) -> Any:
    """Draw `n` numbers from the beta distribution with shapes `shape1` and `shape2`.

    Parameters may be vectors, which are recycled. After `set_seed`, the draws are R's.
    """
    count, a, b = read_arguments(n, shape1=shape1, shape2=shape2)
    if np.any((a == 0) & (b == 0)):
        raise Unsupported("rbeta needs one of its shapes above 0")
    special = [
        (~((a >= 0) & (b >= 0)), np.nan),
        (np.isinf(a) & np.isinf(b), 0.5),
        (np.isinf(a) | (b == 0), 1),
        (np.isinf(b) | (a == 0), 0),
    ]
    return _pack_doubles(
        _draw_deviates(count, partial(draw_from_pairs, continuous.beta), special, a, b)
    )
