"""Each path taken for speed gives what the plain way gives."""

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.base.arithmetic.reductions import SEQUENTIAL_LIMIT
from pyglmr.base.vectors.coercion import MANY
from pyglmr.base.vectors.keys import stable_order

draw = np.random.default_rng(5)


@pytest.mark.parametrize(
    "keys",
    [
        draw.integers(-128, 128, 3000).astype(np.int8),
        draw.integers(-3, 3, 3000) * 10**6,
        draw.integers(-3, 3, 3000) * 2**60,
        draw.normal(size=3000),
        draw.normal(size=3000).round(1),
        1 + draw.integers(-9, 9, 3000) * 2.0**-52,
        draw.choice([-np.inf, np.inf, -0.0, 0.0, 5e-324, -5e-324], 3000),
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
    items = ["b", None, "é", "b", "1"] * MANY
    column = pd.Series(items, name="s", dtype=dtype)
    for call in (
        r.factor,
        r.unique,
        lambda x: r.equal(x, "b"),
        lambda x: r.not_equal(x, "b"),
        lambda x: r.is_in(x, [1, None]),
    ):
        assert r.identical(call(column), call(items))


@pytest.mark.parametrize(
    ("call", "items"),
    [
        (lambda x: r.match(x, [2, np.nan, None, 2, -0.0, 7]), [0, 7, None, np.nan, 2, 3]),
        (lambda x: r.match(x, ["b", "", None, "b", "a"]), ["a", None, "", "c", "b"]),
        (lambda x: r.equal(r.factor(np.resize(["a", "b"], len(x))), x), ["a", None, "b", "c"]),
        (lambda x: r.dbinom(x, 5, 0.3), [-1, 0, 2, 5, 6]),
        (lambda x: r.ppois(x, 3, log_p=True), [-1, 0.5, 2, 40]),
        (lambda x: r.dpois(x, 3), [1, None, np.inf, 2]),
    ],
)
def test_many_items_give_what_a_few_give(call, items):
    assert r.identical(call(items * MANY), r.rep(call(items), MANY))


def test_labels_that_are_used_again_are_not_shared():
    first = r.data_frame(a=1, b=2)
    first.columns.name, first["c"], first.iloc[0, 0] = "mine", 3, 9
    vector = r.c(a=1, b=2)
    vector.index.name = "mine"
    assert r.c(a=1, b=2).index.name is None
    second = r.data_frame(a=1, b=2)
    assert (second.columns.name, second.to_dict("list")) == (None, {"a": [1], "b": [2]})


def test_a_result_shares_no_memory_with_its_operands():
    x = pd.Series([1.0, None], name="x", dtype="Float64")
    for result in (r.add(x, 0), r.data_frame(x=x)):
        result.iloc[0], result.iloc[1] = None, 5
    assert r.identical(x, [1.0, None])


@pytest.mark.parametrize("value", [2, 0.5, np.nan])
@pytest.mark.parametrize(
    "grid", [np.ones((2, 2)), r.matrix([0.5, None], 2, 2), r.data_frame(a=[0.5, None], b=0.5)]
)
def test_one_cell(grid, value):
    assert r.identical(r.set_at(grid, 2, 1, value=value), r.set_at(grid, [2], [1], value=[value]))
    assert r.identical(r.at(grid, 1, 2), r.at(grid, [1], [2]))
