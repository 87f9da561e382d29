"""Each path taken for speed gives what the plain way gives."""

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.base.vectors.keys import stable_order
from pyglmr.base.vectors.reductions import SEQUENTIAL_LIMIT

draw = np.random.default_rng(5)


@pytest.mark.parametrize(
    "keys",
    [
        draw.integers(-128, 128, 3000).astype(np.int8),
        draw.integers(-3, 3, 3000) * 10**6,
        draw.integers(-3, 3, 3000) * 2**60,
        draw.normal(size=3000),
        draw.normal(size=3000).round(1),
    ],
)
def test_ties_stay_in_order(keys):
    assert (stable_order(keys) == keys.argsort(kind="stable")).all()


def test_long_vectors_have_the_same_moments():
    x = draw.normal(1e6, 1, SEQUENTIAL_LIMIT + 1)
    exact = x.astype(np.longdouble)
    assert r.mean(x) == pytest.approx(float(exact.mean()), rel=1e-14)
    assert r.var(x) == pytest.approx(float(exact.var(ddof=1)), rel=1e-12)


@pytest.mark.parametrize("corner", [0.0, 1.0, np.nan])
def test_a_product_with_a_nearly_diagonal_matrix(corner):
    x, weights = draw.normal(size=(300, 3)), np.diag(draw.uniform(size=300))
    weights[299, 5] = corner
    np.testing.assert_allclose(r.matmul(x.T, weights), x.T @ weights)
    np.testing.assert_allclose(r.matmul(weights, x), weights @ x)


@pytest.mark.parametrize("function", [r.sum, r.mean, r.max, r.min])
@pytest.mark.parametrize("margin", [1, 2])
def test_apply_at_once(function, margin):
    m = draw.normal(size=(4, 5))
    m[1, 2] = np.nan
    np.testing.assert_allclose(
        r.apply(m, margin, function), r.apply(m, margin, lambda v: function(v))
    )


@pytest.mark.parametrize("dtype", ["str", "string"])
def test_columns_of_text(dtype):
    items = ["b", None, "é", "b", "1"]
    column = pd.Series(items, name="s", dtype=dtype)
    for call in (
        r.factor,
        r.unique,
        lambda x: r.equal(x, "b"),
        lambda x: r.not_equal(x, "b"),
        lambda x: r.is_in(x, [1, None]),
    ):
        assert r.identical(call(column), call(items))


@pytest.mark.parametrize("value", [2, 0.5, np.nan])
@pytest.mark.parametrize(
    "grid", [np.ones((2, 2)), r.matrix([0.5, None], 2, 2), r.data_frame(a=[0.5, None], b=0.5)]
)
def test_one_cell(grid, value):
    assert r.identical(r.set_at(grid, 2, 1, value=value), r.set_at(grid, [2], [1], value=[value]))
    assert r.identical(r.at(grid, 1, 2), r.at(grid, [1], [2]))
