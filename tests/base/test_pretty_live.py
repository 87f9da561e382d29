"""`pretty` and an axis's ticks give R's values on seeded ranges of every shape."""

import numpy as np
import pytest

from pyglmr.base.pretty import pretty, ticks

pytestmark = pytest.mark.live

COUNT = 1000


@pytest.fixture(scope="module")
def in_r():
    from rpy2 import robjects

    def call(function, *columns):
        vectors = [robjects.FloatVector(column) for column in columns]
        return [np.array(one) for one in robjects.r["Map"](robjects.r(function), *vectors)]

    return call


def draw_ranges(shape, random):
    scale = 10.0 ** random.integers(-9, 10, COUNT)
    a, b = random.normal(size=(2, COUNT))
    ends = {
        "any": (a, b),
        "round": (np.round(10 * a), np.round(10 * b)),
        "from zero": (0 * a, np.round(b, 1)),
        "narrow": (a, a + b * 10.0 ** random.integers(-9, 0, COUNT)),
        "one value": (a, a),
        "one round value": (np.round(3 * a), np.round(3 * a)),
        "rounding noise": (a, np.nextafter(a, b)),
    }[shape]
    return np.sort(np.array(ends) * scale, axis=0)


def find_mismatches(ours, theirs, cases):
    return [
        (case, a.tolist(), b.tolist())
        for a, b, case in zip(ours, theirs, cases, strict=True)
        if a.shape != b.shape or not np.allclose(a, b, rtol=1e-13, atol=0)
    ]


@pytest.mark.parametrize(
    "shape",
    ["any", "round", "from zero", "narrow", "one value", "one round value", "rounding noise"],
)
def test_pretty_gives_the_values_of_r(in_r, shape):
    random = np.random.default_rng(1)
    low, high = draw_ranges(shape, random)
    n = random.choice([0, 1, 2, 3, 5, 5, 5, 7, 10, 12, 20, 50], COUNT)
    min_n = np.where(random.random(COUNT) < 0.5, n // 3, random.integers(0, n + 1))
    cases = np.column_stack([low, high, n, min_n]).tolist()
    theirs = in_r("function(a, b, n, m) pretty(c(a, b), n, m)", low, high, n, min_n)
    ours = [pretty([a, b], count, least) for a, b, count, least in cases]
    assert find_mismatches(ours, theirs, cases) == []


@pytest.mark.parametrize("shape", ["any", "round", "from zero", "narrow"])
def test_ticks_are_those_of_r(in_r, shape):
    low, high = draw_ranges(shape, np.random.default_rng(2))
    low, high = low[low < high], high[low < high]
    cases = np.column_stack([low, high]).tolist()
    theirs = in_r("function(a, b) axisTicks(c(a, b), log = FALSE)", low, high)
    # R's ticks keep the rounding noise around zero, which its labels then drop.
    theirs = [np.where(np.abs(one) < 1e-14 * np.ptp(one), 0, one) for one in theirs]
    assert find_mismatches([ticks(*case) for case in cases], theirs, cases) == []
