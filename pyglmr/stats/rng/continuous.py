"""Continuous deviates, by the published methods that R uses. Each is a `chain.Method`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import inv_boxcox, xlogy

from pyglmr.core.vector import Array, Mask
from pyglmr.stats.rng.chain import Drawn, choose_method, repeat_until_accepted, take_parameters

# fmt: off
# Wichura (1988), algorithm AS 241: numerators and denominators, highest power first.
_CENTRE = (
    (2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987,
     13731.69376550946, 1971.5909503065513, 133.14166789178438, 3.3871328727963665),
    (5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597,
     5394.196021424751, 687.1870074920579, 42.31333070160091, 1.0),
)
_TAIL = (
    (0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684,
     3.6478483247632045, 5.769497221460691, 4.630337846156546, 1.4234371107496835),
    (1.0507500716444169e-09, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008,
     0.6897673349851, 1.6763848301838038, 2.053191626637759, 1.0),
)
_FAR_TAIL = (
    (2.0103343992922881e-07, 2.7115555687434876e-05, 0.0012426609473880784, 0.026532189526576124,
     0.29656057182850487, 1.7848265399172913, 5.463784911164114, 6.657904643501103),
    (2.0442631033899397e-15, 1.421511758316446e-07, 1.8463183175100548e-05, 0.0007868691311456133,
     0.014875361290850615, 0.1369298809227358, 0.599832206555888, 1.0),
)
# Ahrens and Dieter (1982), algorithm GD.
_GAMMA_Q = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669, 0)
_GAMMA_A = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333, 0)
# fmt: on

_LN2 = math.log(2)
_LN2_MULTIPLES = np.r_[0, np.cumsum(np.full(34, _LN2))]
LN2_SERIES = np.cumsum([_LN2**k / math.factorial(k) for k in range(1, 17)])


def log(x: Array) -> Array:
    """The C library's logarithm, as in R: numpy's own can differ in the last bit."""
    return xlogy(1, x)


def exp(x: Array) -> Array:
    """The C library's exponential, for the same reason."""
    return inv_boxcox(x, 0)


def polynomial(coefficients: Sequence[Any], x: Any) -> Any:
    value = coefficients[0] * x
    for coefficient in coefficients[1:-1]:
        value += coefficient
        value *= x
    value += coefficients[-1]
    return value


def _ratio(pair: Sequence[Sequence[float]], x: Any, factor: Array) -> Array:
    return factor * polynomial(pair[0], x) / polynomial(pair[1], x)


def normal_quantile(p: Array) -> Array:
    q = p - 0.5
    z = _ratio(_CENTRE, 0.180625 - q * q, q)
    if len(tail := (np.abs(q) > 0.425).nonzero()[0]):
        outer = p[tail]
        r, sign = np.sqrt(-log(np.minimum(outer, 1 - outer))), np.sign(q[tail])
        z[tail] = _ratio(_TAIL, r - 1.6, sign)
        if np.count_nonzero(far := r > 5):
            z[tail[far]] = _ratio(_FAR_TAIL, r[far] - 5, sign[far])
    return z


def normal_from(first: Array, second: Array) -> Array:
    """Inversion of a uniform that takes 27 bits from one draw and the rest from the next."""
    return normal_quantile((np.floor(first * 2**27) + second) * 2.0**-27)


def normal(u: Array, start: Array) -> Drawn:
    return normal_from(u.take(start), u[1:].take(start)), start + 2


def exponential(u: Array, start: Array) -> Drawn:
    """Ahrens and Dieter (1972), algorithm SA."""
    first = u.take(start)
    # Doubling until it passes 1 is a change of exponent. A power of two takes one more doubling.
    doublings = 1022 - ((first.view(np.int64) - 1) >> 52)
    fraction = (first.view(np.int64) + ((doublings + 1) << 52)).view(np.float64) - 1
    end = start + 1
    slow = np.flatnonzero(fraction > _LN2)
    level, place = fraction.take(slow), end.take(slow)
    least, place = np.minimum(u.take(place), u[1:].take(place)), place + 2
    more = np.flatnonzero(level > LN2_SERIES[1])
    for threshold in LN2_SERIES[2:]:
        if not len(more):
            break
        least[more] = np.minimum(least[more], u.take(place[more]))
        place[more] += 1
        more = more[level[more] > threshold]
    fraction[slow], end[slow] = least * _LN2, place
    return _LN2_MULTIPLES.take(doublings) + fraction, end


def laplace(u: Array, start: Array) -> tuple[Array, Array, Array]:
    """An exponential deviate, then a uniform on (-1, 1) that gives it a sign, and their end."""
    size, end = exponential(u, start)
    return size, 2 * u.take(end) - 1, end + 1


def gamma(u: Array, start: Array, shape: Any, scale: Any) -> Drawn:
    roots, end = gamma_root(u, start, shape)
    return scaled_gamma(roots, shape, scale), end


def gamma_root(u: Array, start: Array, shape: Any) -> Drawn:
    """Unscaled draws for `scaled_gamma`. The scale does not change how many uniforms are used."""
    return choose_method(shape < 1, _small_gamma, _large_gamma, u, start, shape)


def scaled_gamma(x: Array, shape: Any, scale: Any) -> Array:
    # A negative x marks a draw from the rejection envelope. R multiplies those in another order,
    # which shows in the last bit.
    return np.where(shape < 1, scale * x, np.where(x < 0, scale * x * x, scale * (x * x)))


def _small_gamma(u: Array, start: Array, shape: Any) -> Drawn:
    """Ahrens and Dieter (1974), algorithm GS."""

    def attempt(u: Array, start: Array, shape: Any) -> tuple[Array, Array, Mask]:
        top = 1 + math.exp(-1) * shape
        p = top * u.take(start)
        x = np.where(p >= 1, -log((top - p) / shape), exp(log(p) / shape))
        bar, end = exponential(u, start + 1)
        return x, end, bar >= np.where(p >= 1, (1 - shape) * np.log(x), x)

    return repeat_until_accepted(attempt, u, start, shape)


def _large_gamma(u: Array, start: Array, shape: Any) -> Drawn:
    """Ahrens and Dieter (1982), algorithm GD: a corrected normal, negated if from the hat."""
    s = np.sqrt(shape - 0.5)
    t, end = normal(u, start)
    uniform, negative = u.take(end), t < 0
    end += negative
    unsure = np.flatnonzero(negative & ((5.656854 - 12 * s) * uniform > t * t * t))
    a, root = take_parameters((shape, s), unsure)
    fits = (root + t[unsure] / 2 > 0) & (np.log(1 - uniform[unsure]) <= _quotient(t[unsure], a))
    if len(hat := unsure[~fits]):
        t[hat], end[hat] = repeat_until_accepted(
            _gamma_hat, u, end[hat], *take_parameters((shape,), hat)
        )
    x = s + 0.5 * t
    x[hat] *= -1
    return x, end


def _quotient(t: Array, shape: Any) -> Array:
    """The logarithm of the ratio of the wanted density to the normal one."""
    s = np.sqrt(shape - 0.5)
    v = t / (2 * s)
    near = 0.5 * t * t * polynomial(_GAMMA_A, v)
    far = -s * t + 0.25 * t * t + (2 * shape - 1) * np.log1p(np.maximum(v, -1 + 1e-15))
    return polynomial(_GAMMA_Q, 1 / shape) + np.where(np.abs(v) <= 0.25, near, far)


def _gamma_hat(u: Array, start: Array, shape: Any) -> tuple[Array, Array, Mask]:
    s2 = shape - 0.5
    s = np.sqrt(s2)

    def by_shape(small: Any, middle: Any, large: Any) -> Array:
        return np.where(shape <= 3.686, small, np.where(shape <= 13.022, middle, large))

    centre = by_shape(0.463 + s + 0.178 * s2, 1.654 + 0.0076 * s2, 1.77)
    spread = by_shape(1.235, 1.68 / s + 0.275, 0.75)
    height = by_shape(0.195 / s - 0.079 + 0.16 * s, 0.062 / s + 0.024, 0.1515 / s)
    size, side, end = laplace(u, start)
    t = centre + np.copysign(spread * size, side)
    q = _quotient(t, shape)
    under = height * np.abs(side) <= np.expm1(q) * np.exp(size - 0.5 * t * t)
    return t, end, (t >= -0.71874483771719) & (q > 0) & under


def student(u: Array, start: Array, df: Any) -> Drawn:
    def finite(u: Array, start: Array, df: Any) -> Drawn:
        z, end = normal(u, start)
        squares, end = gamma(u, end, df / 2, 2.0)
        return z / np.sqrt(squares / df), end

    return choose_method(np.isinf(df), lambda u, start, _: normal(u, start), finite, u, start, df)


def beta(u: Array, start: Array, shape1: Any, shape2: Any) -> tuple[Array, Array, Mask]:
    """One round of Cheng's (1978) algorithm BB, or of BC if a shape is 1 or less."""
    a, b = np.minimum(shape1, shape2), np.maximum(shape1, shape2)
    total, small, u1, u2 = a + b, a <= 1, u.take(start), u[1:].take(start)
    spread = np.where(small, 1 / a, np.sqrt((total - 2) / (2 * a * b - total)))
    own, other = np.where(small, b, a), np.where(small, a, b)
    v = spread * log(u1 / (1 - u1))
    w = np.minimum(own * exp(v), np.finfo(float).max)
    bar = total * np.log(total / (other + w)) + (own + 1 / spread) * v - 1.3862944
    first = np.where(small, shape1 != a, shape1 == a)
    return np.where(first, w, other) / (other + w), start + 2, bar >= np.log(u1 * u1 * u2)
