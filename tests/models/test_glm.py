"""What a Python caller relies on, beyond R's numbers."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
from threadpoolctl import threadpool_info

import pyglmr as r

CARS = r.data("mtcars")
BREAKS = r.data("warpbreaks")


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("mpg ~ Wt", {}, "object 'Wt' not found; did you mean 'wt'"),
        ("mpg ~ zzz", {}, "the data's columns are mpg, cyl"),
        ("mpg ~ wt +* hp", {}, r"mpg ~ wt \+\* hp\n +\^"),
        ("mpg + wt", {}, "needs a '~'"),
        ("~ wt", {}, "no response"),
        ("mpg ~ wt + 2", {}, "invalid term 2"),
        ("mpg ~ wt^0.5", {}, r"invalid power in formula: wt\^0.5"),
        ("gear ~ wt", {"family": "binomial"}, "0 <= y <= 1: gear is 4 in row Mazda RX4"),
        ("am ~ wt", {"family": "Gamma"}, "non-positive values .* am is 0 in row Hornet 4 Drive"),
        ("factor(am) ~ wt", {}, 'use family="binomial"'),
        ("as.character(am) ~ wt", {"family": "binomial"}, "holds text"),
        ("cbind(am, vs) ~ wt", {}, "has 2 columns"),
        ("mpg ~ log(vs)", {}, r"log\(vs\) is not finite in row Mazda RX4"),
        ("mpg ~ wt", {"weights": "vs - 1"}, "negative weights .* -1 in row Mazda RX4"),
        ("mpg ~ wt", {"weights": "0 * vs"}, "every weight is zero"),
        ("mpg ~ wt", {"weights": [1, 2]}, r"lengths differ \(found for '\(weights\)'\): it has 2"),
        ("mpg ~ wt", {"subset": "wt > 9"}, "'subset' keeps no row"),
        ("mpg ~ wt", {"data": CARS[:0]}, "the data have no rows"),
        ("mpg ~ wt", {"data": CARS.assign(wt=np.nan)}, "most often in 'wt'"),
        ("mpg ~ factor(am)", {"subset": "am == 1"}, r"2 or more levels: factor\(am\) has only '1'"),
        ("mpg ~ wt", {"family": "binomal"}, "did you mean 'binomial'"),
        ("mpg ~ wt", {"control": {"maxiter": 3}}, "did you mean 'maxit'"),
        ("mpg ~ wt", {"data": CARS.to_numpy()}, "not a matrix"),
        ("mpg ~ wt", {"contrasts": {"wt": "contr.sum"}}, "'wt' holds numbers"),
    ],
)
def test_bad_input_names_its_cause(formula, options, message):
    with pytest.raises(r.PyglmrError, match=message):
        r.glm(formula, **{"data": CARS} | options)


def test_an_identifier_is_refused_by_name():
    d = pd.DataFrame({"id": [f"case {i}" for i in range(12_000)], "y": 1.0})
    with pytest.raises(r.PyglmrError, match="the term 'id' alone gives 12000"):
        r.glm("y ~ .", data=d)


def test_a_formula_that_explodes_is_refused():
    d = pd.DataFrame(np.ones((2, 41))).add_prefix("x")
    with pytest.raises(r.PyglmrError, match="more than 10000 terms"):
        r.glm("x0 ~ .^20", data=d)


@pytest.mark.parametrize(
    "term",
    [
        "write.csv(wt, '{}')",
        "sapply(wt, 'write.csv', '{}')",
        "do.call('write.csv', list(wt, '{}'))",
        "run(c('touch', '{}'))",
        "open('{}', 'w')",
    ],
)
def test_a_formula_cannot_write_files_or_call_what_was_imported(term, tmp_path):
    from subprocess import run  # noqa: F401

    r.write_csv  # noqa: B018 (loaded, and so in the catalogue)
    with pytest.raises((r.Unsupported, r.PyglmrError)):
        r.glm(f"mpg ~ {term.format((tmp_path / 'made').as_posix())}", data=CARS)
    assert not list(tmp_path.iterdir())


def test_python_habits_in_a_formula_get_a_hint():
    with pytest.raises(r.Unsupported, match="a formula is R code: write log"):
        r.glm("mpg ~ np.log(wt)", data=CARS)


def test_variables_come_from_the_data_then_from_enclosing_functions():
    wt, unit = None, 1000  # noqa: F841

    def fit():
        return r.glm("mpg ~ I(wt * unit)", data=CARS)

    slope = r.glm("mpg ~ wt", data=CARS).coefficients.iloc[1]
    assert fit().coefficients.iloc[1] == pytest.approx(slope / 1000)


def test_results_keep_the_index_and_ignore_later_changes_to_the_data():
    d = CARS.set_axis(pd.date_range("2020-01-01", periods=32)).copy()
    d.iloc[3, 0] = np.nan
    before = d.copy()
    model = r.glm("mpg ~ wt", data=d)
    pd.testing.assert_frame_equal(d, before)
    d.loc[:, "wt"] = 0.0
    assert r.fitted(model).index.equals(d.index.delete(3))
    np.testing.assert_array_equal(model.model["wt"], before["wt"].drop(d.index[3]))
    np.testing.assert_allclose(r.fitted(model), r.predict(model, before.dropna()))


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        lambda d: pl.from_pandas(d.astype({"wool": str})),
        lambda d: d.astype({"wool": object}),
        lambda d: d.convert_dtypes(),
        lambda d: d.astype({"wool": str}).convert_dtypes(dtype_backend="pyarrow"),
        lambda d: {name: list(column) for name, column in d.items()},
    ],
)
def test_any_frame_gives_the_same_fit(convert):
    d = BREAKS[["breaks", "wool"]].assign(x=np.r_[np.nan, np.arange(53.0)])
    expected = r.glm("breaks ~ wool * x", "poisson", d).coefficients
    pd.testing.assert_series_equal(
        r.glm("breaks ~ wool * x", "poisson", convert(d)).coefficients, expected
    )


def test_a_model_predicts_in_another_process(tmp_path):
    shift = 2  # noqa: F841
    model = r.glm(
        "mpg ~ poly(wt, 2) + log(hp + shift) + factor(cyl)", r.quasi(r.power(0.5), "mu"), CARS
    )
    (tmp_path / "model").write_bytes(pickle.dumps(model))
    code = (
        "import pickle, pyglmr as r; m = pickle.load(open('model', 'rb'));"
        "print(r.summary(m)); print(r.predict(m, r.data('mtcars')[:3]).tolist())"
    )
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=True
    )
    expected = f"{r.summary(model)}\n{r.predict(model, CARS[:3]).tolist()}\n"
    assert run.stdout.decode().replace("\r", "") == expected


def test_a_formula_of_thousands_of_terms_is_fitted_printed_and_updated():
    d = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 1501))).add_prefix("x")
    model = pickle.loads(pickle.dumps(r.lm("x0 ~ .", d)))
    assert str(r.formula(model)).count("+") == 1499
    assert len(r.update(model, ". ~ . - x7").coefficients) == 1500


def test_fits_from_several_threads_agree_to_the_bit():
    rng = np.random.default_rng(1)
    d = pd.DataFrame({"x": rng.normal(size=90_000), "f": rng.choice(list("abcdef"), 90_000)})
    d["y"] = rng.poisson(np.exp(d["x"] / 2))

    def fit(_):
        return r.glm("y ~ x + f", "poisson", d).coefficients.tolist()

    before, alone = threadpool_info(), fit(0)
    with ThreadPoolExecutor(4) as pool:
        others = pool.map(fit, range(4))
        assert [fit(0), *others] == [alone] * 5
    assert all(pool in threadpool_info() for pool in before)


def test_fitting_loads_no_heavy_library():
    code = (
        "import sys, pyglmr as r; print(r.summary(r.glm('am ~ wt', 'binomial', r.data('mtcars'))));"
        "dir(r); assert not {'matplotlib', 'rpy2', 'statsmodels', 'dask'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
