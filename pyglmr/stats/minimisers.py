"""Published minimisers, step for step: R stops early, and prints the iterate that it reached."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyglmr.core.vector import EPSILON, Array

Objective = Callable[[Any], float]
Gradient = Callable[[Array], Array]

_GOLDEN = (3 - math.sqrt(5)) / 2
# What stands for a value that is not finite in a simplex.
_BIG = 1e35


class Stop(NamedTuple):
    maxit: int
    abstol: float
    reltol: float

    def margin(self, value: float) -> float:
        return self.reltol * (abs(value) + self.reltol)


class Minimum(NamedTuple):
    point: Array
    value: float
    evaluations: int
    gradients: int | None
    convergence: int


def _sum_in_order(terms: Array) -> Any:
    """Sums from left to right along the last axis: another order soon takes another path."""
    return terms.cumsum(axis=-1).take(-1, axis=-1)


def nelder_mead(f: Objective, start: Array, value: float, stop: Stop) -> Minimum:
    """Nash (1990), Compact Numerical Methods for Computers, algorithm 19."""
    count, n, margin = 1, len(start), stop.margin(value)

    def height(point: Array) -> float:
        nonlocal count
        count += 1
        return found if math.isfinite(found := f(point)) else _BIG

    step = 0.1 * np.abs(start).max() or 0.1
    points = np.vstack([start, start + step * np.eye(n)])
    heights, low, size, stale = np.full(n + 1, value), 0, n * step, True
    while True:
        for j in range(n + 1) if stale else ():
            heights[j] = heights[j] if j == low else height(points[j])
        low, stale = low if heights[low] == heights.min() else int(heights.argmin()), False
        high = int(heights.argmax())
        if heights[high] <= heights[low] + margin or heights[low] <= stop.abstol:
            break
        centre = _sum_in_order(np.vstack([-points[high], points]).T) / n
        mirror = 2 * centre - points[high]
        reflected, worst = height(mirror), heights[high]
        if reflected < worst:
            points[high], heights[high] = mirror, reflected
        extending = reflected < heights[low]
        trial = 2 * mirror - centre if extending else (points[high] + centre) / 2
        if (tried := height(trial)) < heights[high]:
            points[high], heights[high] = trial, tried
        elif reflected >= worst:
            points, stale = (points - points[low]) / 2 + points[low], True
            size, before = np.abs(points - points[low]).sum(), size
            if size >= before:
                return Minimum(points[low], heights[low], count, None, 10)
        if count > stop.maxit:
            break
    return Minimum(points[low], heights[low], count, None, int(count > stop.maxit))


def variable_metric(
    f: Objective,
    gradient: Gradient,
    x: Array,
    value: float,
    stop: Stop,
    report: Callable[[int, float], None] | None = None,
) -> Minimum:
    """Nash (1990), algorithm 21: the BFGS update, with a search that backtracks.

    After each search, `report` is given the number of the iteration and the value reached.
    """
    slope, evaluations, gradients, reset = gradient(x), 1, 1, 1
    while True:
        if reset == gradients:
            inverse = np.eye(len(x))
        direction = -_sum_in_order(inverse * slope)
        descent, step, origin, trial, moved = _sum_in_order(direction * slope), 1.0, x, value, False
        while descent < 0 and (
            moved := (10 + (x := origin + step * direction) != 10 + origin).any()
        ):
            trial, evaluations = f(x), evaluations + 1
            if math.isfinite(trial) and trial <= value + descent * step * 1e-4:
                break
            step *= 0.2
        if not (trial > stop.abstol and abs(trial - value) > stop.margin(value)):
            moved, value = False, trial
        if moved:
            value, previous, slope, gradients = trial, slope, gradient(x), gradients + 1
            taken, change = step * direction, slope - previous
            if (curvature := _sum_in_order(taken * change)) > 0:
                inverse += _compute_bfgs_update(
                    _sum_in_order(inverse * change), taken, change, curvature
                )
            if not curvature > 0 or gradients - reset > 2 * len(x):
                reset = gradients
        if report:
            report(gradients, value)
        if gradients >= stop.maxit or (not moved and reset == gradients):
            return Minimum(x, value, evaluations, gradients, int(gradients >= stop.maxit))
        reset = reset if moved else gradients


def _compute_bfgs_update(mapped: Array, taken: Array, change: Array, curvature: float) -> Array:
    weight = 1 + _sum_in_order(mapped * change) / curvature
    lower = np.outer(weight * taken, taken) - np.outer(mapped, taken) - np.outer(taken, mapped)
    return (np.tril(lower) + np.tril(lower, -1).T) / curvature


def brent(f: Objective, low: float, high: float, tol: float) -> float:
    """Brent (1973), chapter 5: golden sections, and parabolas through the three best points."""
    x = low + _GOLDEN * (high - low)
    best = second = third = (x, f(x))
    step = earlier = 0.0
    while True:
        (x, fx), (w, fw), (v, fv) = best, second, third
        middle, least = (low + high) / 2, math.sqrt(EPSILON) * abs(x) + tol / 3
        if abs(x - middle) <= 2 * least - (high - low) / 2:
            return x
        p = q = limit = 0.0
        if abs(earlier) > least:
            a, b = (x - w) * (fx - fv), (x - v) * (fx - fw)
            p, q = ((x - v) * b - (x - w) * a) * (-1 if b > a else 1), 2 * abs(b - a)
            limit, earlier = earlier, step
        if abs(p) < abs(q * limit / 2) and q * (low - x) < p < q * (high - x):
            step = p / q
            if min(x + step - low, high - (x + step)) < 2 * least:
                step = least if x < middle else -least
        else:
            earlier = (high if x < middle else low) - x
            step = _GOLDEN * earlier
        u = x + (step if abs(step) >= least else least if step > 0 else -least)
        if (fu := f(u)) <= fx:
            low, high = (low, x) if u < x else (x, high)
            best, second, third = (u, fu), best, second
            continue
        low, high = (u, high) if u < x else (low, u)
        if fu <= fw or w == x:
            second, third = (u, fu), second
        elif fu <= fv or v in (x, w):
            third = (u, fu)
