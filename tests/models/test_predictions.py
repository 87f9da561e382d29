"""A row's prediction depends on that row alone, and lands on that row."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyglmr as r

CARS = r.data("mtcars")
pytestmark = pytest.mark.filterwarnings(
    "ignore::pyglmr.DepartureWarning", "ignore::pyglmr.RWarning"
)


def squashed(x):
    return np.tanh(x)


def centred(x):
    return x - x.mean()


def filled(x):
    return x.fillna(x.median())


def banded(x):
    return r.factor(r.ifelse(x > 0, "up", "down"))


OWN_ROW = [
    *("x", "f", "text", "o", "f:x", "log(u)", "poly(x, 2)", "poly(x, u, degree = 2)", "scale(u)"),
    *("poly(cbind(x, u), 2)", "ns(x, 3)", "bs(u, 4)", "I(x - mean(x))", "I(scale(x)^2)"),
    *("I(u > median(u))", "cut(u, 3)", "cut(u, 3, labels = FALSE)", "as.numeric(cut(x, 4))"),
    *("cut(x, quantile(x), include.lowest = TRUE)", "findInterval(x, quantile(x, 1:2 / 3))"),
    *("factor(k)", "as.numeric(factor(k))", "as.integer(as.factor(text))", "as.numeric(f)"),
    *("factor(k, labels = c('a', 'b', 'c'))", "factor(k, labels = 'g')", "factor(code)"),
    *("relevel(factor(k), '5')", "relevel(f, 2)", "C(factor(k), sum)", "C(text, base = 2)"),
    *("I(o > 'low')", "c(3, 1, 7)[f]", "as.numeric(interaction(f, k))", "I(text %in% c('a', 'b'))"),
    *("match(text, sort(unique(text)))", "as.numeric(reorder(text, x))", "day", "time"),
    *("as.numeric(fct_infreq(f))", "as.numeric(time)", "poly(time, 2)", "I(time - min(time))"),
    *("case_when(x > 0 ~ 'up', f == 'p' ~ 'p', .default = 'rest')", "as.numeric(time - time[2])"),
    *("ifelse(x > 0, 'up', k)", "ifelse(x > 0, TRUE, u)", "I(time - day)", "format(day, '%Y')"),
    *("squashed(x)", "banded(x)", "as.numeric(banded(x))", "nchar(text)", "paste(code)"),
]  # fmt: skip
OTHER_ROWS = [
    *("ntile(u, 4)", "rank(x)", "cumsum(u)", "rev(x)", "order(x)", "seq_along(x)", "cummax(x)"),
    *("duplicated(k)", "centred(x)", "I(rank(u) / length(u))", "sort(x)"),
]


def sample_rows(seed, count=60):
    rng = np.random.default_rng(seed)
    day = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 400, count), unit="D")
    columns = {
        "x": rng.normal(size=count),
        "u": rng.uniform(1, 9, count).round(1),
        "k": rng.choice([2, 5, 10], count),
        "code": rng.choice([100000, 110001, 3000000], count),
        "f": pd.Categorical(rng.choice(["p", "q", "r"], count), ["r", "p", "q"]),
        "o": pd.Categorical(
            rng.choice(["low", "mid", "high"], count), ["low", "mid", "high"], True
        ),
        "text": rng.choice(["a", "b", "cc", "ddd"], count),
        "day": day,
        "time": day + pd.to_timedelta(rng.choice([0, 0, 9], count), unit="h"),
        "y": rng.poisson(3, count),
    }
    return pd.DataFrame(columns)


def retyped(rows):
    """The same rows, as another file or query would give them."""
    rows = rows.astype({"f": str, "o": str, "code": float})
    return rows.astype({"f": "category", "o": "category", "text": "category"})


def assert_any_batch_agrees(model, rows, rng):
    expected = model.linear_predictors
    shuffled = rng.permutation(len(rows))
    for part in np.split(shuffled, [1, 2, 3, *np.sort(rng.integers(4, len(rows) - 1, 1))]):
        for batch in (rows.iloc[part], retyped(rows.iloc[part])):
            found = r.predict(model, batch)
            assert found.index.equals(batch.index)
            np.testing.assert_allclose(found, expected.iloc[part], rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize("term", OWN_ROW)
def test_each_term_keeps_what_it_learned(term):
    rows = sample_rows(0)
    assert_any_batch_agrees(r.glm(f"y ~ {term}", "poisson", rows), rows, np.random.default_rng(0))


@pytest.mark.parametrize("seed", range(25))
def test_any_split_or_order_of_new_rows_gives_the_same_predictions(seed):
    rng, rows = np.random.default_rng(seed), sample_rows(seed, 120)
    first, second, third = rng.choice(OWN_ROW, 3, replace=False)
    formula = f"y ~ {first} {rng.choice(['+', '+', '*'])} {second} + {third}"
    model = r.glm(formula, "gaussian", rows, offset="log(u)")
    assert_any_batch_agrees(model, rows, rng)


@pytest.mark.parametrize("term", OTHER_ROWS)
def test_a_term_that_needs_other_rows_predicts_only_the_training_rows(term):
    rows = sample_rows(1)
    model = r.glm(f"y ~ {term}", "poisson", rows)
    np.testing.assert_allclose(r.predict(model, rows.copy()), model.linear_predictors)
    for batch in (rows[7:8], rows[:30], rows[:0:-1]):
        with pytest.raises(r.PyglmrError, match="depends on the other rows"):
            r.predict(model, batch)
    with r.options(strict_r=True):
        assert len(r.predict(model, rows[:30])) == 30


def test_a_function_that_looks_across_rows_only_for_missing_values():
    rows = sample_rows(2)
    model = r.glm("y ~ filled(x)", "poisson", rows)
    np.testing.assert_allclose(r.predict(model, rows[:3]), model.linear_predictors[:3])
    with pytest.raises(r.PyglmrError, match=r"filled\(x\) depends on the other rows"):
        r.predict(model, pd.DataFrame({"x": [np.nan, 5.0]}))


@pytest.mark.parametrize("term", ["as.numeric(factor(k))", "factor(k, labels = 'g')"])
def test_a_level_without_a_code_is_named(term):
    with pytest.raises(r.PyglmrError, match="new level 3"):
        r.predict(r.glm(f"y ~ {term}", "poisson", sample_rows(0)), {"k": [2, 3]})


def test_a_table_longer_than_the_data_is_no_summary():
    rows, tariff = sample_rows(0, 20), np.sqrt(np.arange(50.0))  # noqa: F841
    model = r.glm("y ~ log(tariff[k])", "poisson", rows)
    np.testing.assert_allclose(r.predict(model, rows[::-1]), model.linear_predictors[::-1])


def test_a_variable_from_outside_does_not_follow_reordered_rows():
    rows = sample_rows(0)
    z = rows["u"].to_numpy()  # noqa: F841
    with pytest.raises(r.PyglmrError, match="'z' holds values for the training rows"):
        r.predict(r.glm("y ~ x + z", "poisson", rows), rows.sort_values("x"))


def test_a_date_keeps_its_unit_beside_a_time_of_day():
    model = r.glm("y ~ day + sqrt(as.numeric(day))", "poisson", sample_rows(0))
    times = pd.to_datetime(["2021-06-01 00:00", "2021-06-01 12:00", "2021-06-02 00:00"])
    first, noon, last = r.predict(model, {"day": times})
    assert [first, last] == pytest.approx(list(r.predict(model, {"day": times[[0, 2]]})))
    assert noon == pytest.approx((first + last) / 2, abs=1e-4)


def test_times_with_and_without_a_zone_are_not_mixed():
    rows = sample_rows(0)
    zoned = rows.assign(time=rows["time"].dt.tz_localize("Europe/Paris"))
    model = r.glm("y ~ time", "poisson", zoned)
    elsewhere = zoned.assign(time=zoned["time"].dt.tz_convert("Asia/Tokyo"))
    np.testing.assert_allclose(r.predict(model, elsewhere), model.linear_predictors)
    with pytest.raises(r.PyglmrError, match="zone Europe/Paris, and the others have none"):
        r.predict(model, rows)


@pytest.mark.parametrize("formula", ["y ~ a + b + c", "y ~ poly(a, 3) + ns(b, 3)"])
def test_equal_rows_get_equal_bits(formula):
    rng = np.random.default_rng(3)
    kinds = pd.DataFrame(rng.uniform(1, 9, (9, 3)), columns=list("abc"))
    for n in range(60, 80):
        d = kinds.iloc[rng.integers(0, 9, n)].reset_index(drop=True).assign(y=rng.integers(0, 2, n))
        model = r.glm(formula, "binomial", d)
        predicted = r.predict(model, d, type="response")
        assert predicted.nunique() <= 9
        assert r.fitted(model).nunique() <= 9
        assert r.predict(model, d[-1:], type="response").iloc[0] == predicted.iloc[-1]


@pytest.mark.parametrize("kind", [dict, pl.DataFrame, pl.LazyFrame])
def test_results_line_up_with_unlabelled_rows(kind):
    columns = {"wt": [2.0, 3.0, 4.0, 2.5], "mpg": [30.0, 20.0, 17.0, 22.0]}
    out = pd.DataFrame(columns)
    expected, model = r.fitted(r.lm("mpg ~ wt", out)), r.lm("mpg ~ wt", kind(columns))
    out["predicted"], out["fitted"] = r.predict(model, kind(columns)), r.fitted(model)
    np.testing.assert_allclose(out[["predicted", "fitted"]].T, [expected, expected])


def test_results_line_up_with_the_columns_of_a_frame():
    d = CARS.reset_index(drop=True)
    y, x = d["mpg"], d["wt"]  # noqa: F841
    assert r.fitted(r.lm("y ~ x")).index.equals(d.index)
    assert r.fitted(r.lm("mpg ~ wt", dict(CARS))).index.equals(CARS.index)


def test_predictions_go_into_polars():
    model, new = r.glm("am ~ wt", "binomial", CARS), pl.DataFrame({"wt": [2.0, None]})
    found = new.with_columns(p=r.predict(model, new))["p"]
    assert found.to_list() == [r.predict(model, {"wt": [2.0, 3.0]})[0], None]
    assert isinstance(r.predict(model, new.lazy(), se_fit=True).se_fit, pl.Series)
    bounds = r.predict(r.lm("mpg ~ wt", CARS), new, interval="confidence")
    assert isinstance(bounds, pl.DataFrame)
    assert bounds.columns == ["fit", "lwr", "upr"]
    added = r.augment(r.lm("mpg ~ wt", CARS), newdata=new, interval="confidence", se_fit=True)
    assert added[".lower"].iloc[0] == bounds["lwr"][0]
    assert r.augment(model, newdata=new)[".fitted"].iloc[0] == found[0]


def test_rows_labelled_twice_over_may_have_missing_values():
    d = r.data("airquality")
    fits = [r.glm("Ozone ~ Temp", "poisson", one) for one in (d, d.set_index(["Month", "Day"]))]
    np.testing.assert_array_equal(*map(r.fitted, fits))


def test_a_variable_that_changes_after_the_fit():
    limit = 3
    model = r.lm("mpg ~ I(wt > limit)", CARS)
    before = r.predict(model, {"wt": [2.5]})[0]
    limit = 2  # noqa: F841
    with pytest.warns(r.DepartureWarning, match="training-constants"):
        assert r.predict(model, {"wt": [2.5]})[0] == before


def test_breaks_that_are_edited_in_place_after_the_fit():
    limits = [2.5, 3.5]
    model = r.lm("mpg ~ findInterval(wt, limits)", CARS)
    limits[0] = 1.0
    np.testing.assert_allclose(r.predict(model, CARS), r.fitted(model))


def test_a_field_is_not_edited_in_place():
    model = r.glm("am ~ wt", "binomial", CARS)
    before = str(r.summary(model)), r.fitted(model).tolist()
    with pytest.raises(r.PyglmrError, match="'coefficients' cannot be changed in place"):
        model.coefficients["wt"] = 0.0
    for name in ("coefficients", "fitted_values", "null_deviance"):
        with pytest.raises(r.PyglmrError, match="cannot be changed in place"):
            setattr(model, name, 0)
    own = model.fitted_values
    own.iloc[0] = 9
    assert (str(r.summary(model)), r.fitted(model).tolist()) == before


def test_an_edited_model_predicts_with_its_coefficients_and_refuses_the_rest():
    model = r.glm("am ~ wt", "binomial", CARS)
    edited = model.with_field("coefficients", np.array([1.0, -2.0]))
    np.testing.assert_allclose(r.predict(edited, CARS), 1 - 2 * CARS["wt"])
    for method in (r.summary, r.predict, r.confint, r.residuals, r.update, r.step, str):
        with pytest.raises(r.Unsupported, match=r"fields were changed \(coefficients\)"):
            method(edited)
    with pytest.raises(r.Unsupported, match="xlevels"):
        r.predict(model.with_field("xlevels", None), CARS)
    noted = model.with_field("note", "checked")
    assert (r.field(noted, "note"), str(noted)) == ("checked", str(model))


def in_files(rows, folder, edges):
    for number, part in enumerate(np.split(np.arange(len(rows)), edges)):
        own = rows.iloc[part]
        own.assign(f=own["f"].cat.remove_unused_categories()).to_parquet(
            folder / f"{number}.parquet"
        )
    return dd.read_parquet(folder)


def test_dask_finds_the_order_of_levels_or_asks_for_it(tmp_path):
    rows = sample_rows(0).sort_values("f", ignore_index=True)
    edges = np.flatnonzero(np.diff(rows["f"].cat.codes)) + 1
    split = r.glm("y ~ f", "poisson", in_files(rows, tmp_path, edges + 3))
    pd.testing.assert_series_equal(r.coef(split), r.coef(r.glm("y ~ f", "poisson", rows)))
    with pytest.raises(r.PyglmrError, match="do not settle the order of the levels of 'f'"):
        r.glm("y ~ f", "poisson", in_files(rows, tmp_path, edges))


def test_a_dask_fit_learns_units_codes_and_breaks_from_all_partitions():
    rows = sample_rows(0)
    rows = rows.iloc[np.argsort(rows["time"].dt.hour, kind="stable")].reset_index(drop=True)
    formula = "y ~ time + as.numeric(factor(k)) + cut(u, 3, labels = FALSE)"
    expected = r.glm(formula, "poisson", rows).linear_predictors
    parts = dd.from_pandas(rows, 4)
    model = r.glm(formula, "poisson", parts)
    np.testing.assert_allclose(r.predict(model, parts).compute(), expected)
    np.testing.assert_allclose(r.predict(model, rows[:1]), expected[:1])
