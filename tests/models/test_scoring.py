"""`score`, the quick way for one row, and `rating_table`."""

import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyglmr as r
from pyglmr.stats.one_row import predict_one_row

from .random_problems import random_problem, seeds
from .test_saved_fits import POLICIES

MODEL = r.glm("claims ~ log(age) + zone + factor(fuel) + offset(log(years))", "poisson", POLICIES)
NEW = pd.DataFrame(
    {
        "age": [30, 40, 50, None, 60],
        "zone": ["sud", "Corse", "Nord", "sud", "Nord"],
        "fuel": ["diesel", "petrol", "wood", "petrol", "petrol"],
        "years": 1.0,
    },
    list("abcde"),
)
ROW = {"age": 30, "zone": "sud", "fuel": "diesel", "years": 1.0}


def test_by_default_an_error_names_the_rows():
    with pytest.raises(r.PyglmrError, match=r"level Corse, in row b; .* level wood, in row c\."):
        r.score(MODEL, NEW)
    with pytest.raises(r.PyglmrError, match="row d cannot be scored: a value is missing in 'age'"):
        r.score(MODEL, NEW, unseen="na")
    with pytest.raises(r.PyglmrError, match=r"has new level Corse.*\(row b\)"):
        r.predict(MODEL, NEW)
    with pytest.raises(r.PyglmrError, match=r"rows 0, 1, .*, 9 and 5 more"):
        r.score(MODEL, ROW | {"zone": ["Corse"] * 15})


@pytest.mark.filterwarnings("ignore::pyglmr.RWarning")
def test_a_value_outside_a_terms_domain_is_not_scored_in_silence():
    with pytest.raises(r.PyglmrError, match=r"outside the domain of log\(age\)"):
        r.score(MODEL, ROW | {"age": -1})


def test_na_is_for_those_rows_alone():
    found = r.score(MODEL, NEW, unseen="na", missing="na", se_fit=True)
    assert found.isna().all(axis=1).tolist() == [False, True, True, True, False]
    fit, errors, _ = r.predict(MODEL, NEW.loc[["a", "e"]], type="response", se_fit=True)
    np.testing.assert_array_equal(found.dropna().astype(float), np.column_stack([fit, errors]))
    assert r.score(MODEL, NEW.loc[["b"]], unseen="na").isna().all()


def test_polars_gives_polars():
    new = pl.DataFrame({name: column.tolist() for name, column in NEW.items()})
    expected = r.score(MODEL, NEW, unseen="na", missing="na")
    for given in (new, new.lazy(), new.with_columns(pl.col("zone").cast(pl.Categorical))):
        found = r.score(MODEL, given, unseen="na", missing="na")
        assert found.to_list() == [None if value is pd.NA else value for value in expected]
    assert r.score(MODEL, new.head(1), se_fit=True).columns == ["fit", "se_fit"]
    assert r.score(MODEL, new.head(0)).to_list() == []


@pytest.mark.parametrize("name", list(ROW))
@pytest.mark.parametrize("absent", [None, np.nan, pd.NA])
def test_one_row_with_a_missing_value(name, absent):
    assert np.isnan(r.score(MODEL, ROW | {name: absent}, missing="na"))
    with pytest.raises(r.PyglmrError, match=f"missing in '{name}'"):
        r.score(MODEL, ROW | {name: absent})


def test_a_missing_value_that_the_formula_handles_is_scored():
    model = r.lm("cost ~ ifelse(is.na(power), 0, power)", POLICIES)
    assert r.score(model, {"power": None}) == r.coef(model).iloc[0]


@pytest.mark.parametrize(
    ("term", "row"),
    [
        *(("age", {"age": "30"}), ("log(age)", {"age": "30"}), ("I(age > 40)", {"age": "100"})),
        *(("zone", {"zone": 1}), ("young", {"young": 1}), ("I(fuel == 'diesel')", {"fuel": 1})),
        *(("ns(age, 2)", {"age": "30"}), ("since", {"since": 3}), ("age", {"age": True})),
    ],
)
@pytest.mark.filterwarnings("ignore::pyglmr.RWarning")
def test_a_column_of_another_type_is_named(term, row, tmp_path):
    r.write_model(model := r.lm(f"cost ~ {term}", POLICIES), tmp_path / "m.json")
    for one in (model, r.read_model(tmp_path / "m.json")):
        with pytest.raises(r.PyglmrError, match=f"'{next(iter(row))}'"):
            r.score(one, row)


def test_a_variable_of_the_callers_never_stands_in_for_a_column():
    age = 30
    with pytest.raises(r.PyglmrError, match="no column 'age'; did you mean 'Age'"):
        r.score(MODEL, {"Age": age, "zone": "sud", "fuel": "diesel", "years": 1.0})


def test_one_row_is_scored_as_in_a_frame():
    quick = 0
    for seed in seeds(120):
        problem = random_problem(seed, rows=(60,))
        with warnings.catch_warnings(action="ignore"):
            try:
                model = problem.fit()
            except r.PyglmrError:
                continue
            rows = problem.data.loc[model.y.index[:6]]
            expected = r.predict(model, rows).to_numpy()
        size = np.abs(r.model_matrix(model).to_numpy() * model.fit.beta).sum(axis=1).max()
        for row, value in zip(rows.to_dict("records"), expected, strict=True):
            if (found := predict_one_row(model, row, "link")) is not None:
                quick += 1
                assert abs(found.item() - value) <= 1e-13 * size, problem.formula
    assert quick > 300


@pytest.mark.parametrize("options", ["", ", right = FALSE", ", include.lowest = TRUE"])
@pytest.mark.parametrize("age", [10, 18, 18.5, 40, 40.5, 80, 99])
def test_one_row_at_the_breaks_of_cut(options, age):
    model = r.lm(f"cost ~ cut(age, c(18, 40, 80){options})", POLICIES)
    expected = r.predict(model, {"age": [age, 30]}).astype(float)[0]
    np.testing.assert_equal(r.score(model, {"age": age}, missing="na"), expected)


@pytest.mark.parametrize("row", [ROW, {name: [value] for name, value in ROW.items()}])
def test_predict_labels_one_row_alike_both_ways(row):
    general = r.predict(MODEL, row, na_action="omit")
    pd.testing.assert_series_equal(r.predict(MODEL, row), general, rtol=1e-14)


@pytest.mark.parametrize("contrasts", ["contr.treatment", "contr.sum"])
def test_relativities_multiply_to_the_prediction(contrasts):
    formula = "claims ~ zone * fuel + young + age + zone:age + offset(log(years))"
    model = r.glm(formula, "poisson", POLICIES, contrasts={"zone": contrasts})
    table = r.rating_table(model).set_index(["term", "level"])
    factors = table["relativity"]
    for row in POLICIES.head(10).to_dict("records"):
        zone, fuel, young = row["zone"], row["fuel"], str(row["young"]).upper()
        product = factors["(Intercept)", ""] * factors["zone", zone] * factors["fuel", fuel]
        product *= factors["zone:fuel", f"{zone}:{fuel}"] * factors["young", young]
        product *= (factors["age", ""] * factors["zone:age", zone]) ** row["age"]
        assert product * row["years"] == pytest.approx(r.score(model, row), rel=1e-12)
    years = POLICIES.groupby(["zone", "fuel"], observed=True)["years"].sum()
    np.testing.assert_allclose(table.loc["zone:fuel", "exposure"], years)


def test_the_exposure_of_a_model_without_rows(tmp_path):
    r.write_model(MODEL, tmp_path / "m.json")
    model = r.read_model(tmp_path / "m.json")
    assert r.rating_table(model)["exposure"].isna().all()
    pd.testing.assert_frame_equal(r.rating_table(model, POLICIES), r.rating_table(MODEL))
    assert r.rating_table(model, POLICIES, "claims")["exposure"][1] == POLICIES["claims"].sum()
    with pytest.raises(r.PyglmrError, match="'exposure' is missing or negative in row 4"):
        r.rating_table(MODEL, exposure="power")
    with pytest.raises(r.PyglmrError, match="need a log or a logit link"):
        r.rating_table(r.lm("cost ~ zone", POLICIES))
