import warnings

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.packages.boot import folds

from ..models.random_problems import random_problem


@pytest.fixture
def cars():
    return r.data("mtcars")[["mpg", "wt", "hp", "carb"]]


def seeded(*arguments, **options):
    r.set_seed(3)
    return r.cv_glm(*arguments, **options)


def departures(run):
    with warnings.catch_warnings(record=True, action="always") as said:
        result = run()
    return result, [w.message.departure for w in said if w.category is r.DepartureWarning]


def test_predictions_come_from_the_other_folds(cars):
    cv = seeded(cars, r.glm("mpg ~ wt + hp", data=cars), K=4)
    assert cv.predictions.index.equals(cars.index)
    for fold in range(1, 5):
        out = cv.folds == fold
        expected = r.predict(r.glm("mpg ~ wt + hp", data=cars[~out]), cars[out])
        np.testing.assert_allclose(cv.predictions[out], expected)
    assert cv.delta[0] == pytest.approx(((cv.predictions - cars["mpg"]) ** 2).mean())


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(25))
def test_a_shared_design_gives_what_fresh_calls_give(seed, monkeypatch):
    problem = random_problem(seed, (150,))
    results = []
    for _ in range(2):
        try:
            results.append(seeded(problem.data, problem.fit(), K=5).delta)
        except r.PyglmrError:
            results.append([np.nan] * 2)
        monkeypatch.setattr(folds, "shares_design", lambda model: False)
    assert results[0] == pytest.approx(results[1], rel=1e-8, nan_ok=True)


def test_missing_rows_are_left_out_before_the_folds_are_drawn(cars):
    gaps = cars.assign(wt=cars["wt"].mask(cars["hp"] > 250))
    clean = gaps.dropna()
    for formula in ("mpg ~ wt", "mpg ~ splines::ns(wt, 2)"):
        model = r.glm(formula, data=gaps)
        cv, said = departures(lambda model=model: seeded(gaps, model, K=5))
        expected = seeded(clean, r.glm(formula, data=clean), K=5)
        assert said == ["cv-rows"]
        np.testing.assert_allclose(cv.predictions, expected.predictions)
        assert cv.predictions.index.equals(clean.index)
    with r.options(strict_r=True), pytest.warns(r.RWarning, match="longer object length"):
        assert pd.isna(seeded(gaps, model, K=4).delta).all()


def test_reordered_data_do_not_change_the_result(cars):
    model, shuffled = r.glm("mpg ~ wt", data=cars), cars.sort_values("hp")
    cv, said = departures(lambda: r.cv_glm(shuffled, model))
    assert said == ["cv-rows"]
    np.testing.assert_allclose(cv.delta, r.cv_glm(cars, model).delta)
    with r.options(strict_r=True):
        assert r.cv_glm(shuffled, model).delta[0] > 5 * cv.delta[0]


@pytest.mark.parametrize("term", ["{}", "splines::ns({}, 2)"])
def test_dollar_columns_and_arrays_follow_the_folds(cars, term):
    d = cars
    expected = seeded(
        d, r.glm("mpg ~ " + term.format("wt"), data=d, weights="carb", offset="log(hp)"), K=4
    )
    arrays = {"weights": d["carb"].to_numpy(), "offset": np.log(d["hp"])}
    for data in (d, None):
        model = r.glm("d$mpg ~ " + term.format("d$wt"), data=data, **arrays)
        cv, said = departures(lambda model=model: seeded(d, model, K=4))
        assert said == ["dollar-columns"]
        np.testing.assert_allclose(cv.delta, expected.delta)
    with r.options(strict_r=True), pytest.raises(r.PyglmrError, match="variable lengths differ"):
        r.cv_glm(d, r.glm("d$mpg ~ wt", data=d))


def test_nothing_is_announced_where_r_is_right(cars):
    mpg, wt = cars["mpg"], cars["wt"]  # noqa: F841  (the formula reads them)
    more = cars.assign(extra=1.0)
    for model in (r.glm("mpg ~ wt"), r.glm("mpg ~ wt", data=cars)):
        assert departures(lambda model=model: r.cv_glm(more, model))[1] == []


def test_a_level_in_one_fold_is_refused_before_any_cost(cars):
    def cost(y, mu):
        raise AssertionError("the long work started")

    with pytest.raises(r.PyglmrError, match=r"factor\(carb\) has new level [68].*in fold"):
        r.cv_glm(cars, r.glm("mpg ~ factor(carb)", data=cars), cost)


def test_a_cost_may_overwrite_its_arguments(cars):
    def cost(y, mu):
        y -= mu
        return np.mean(y**2)

    model = r.glm("mpg ~ wt", data=cars)
    np.testing.assert_allclose(r.cv_glm(cars, model, cost).delta, r.cv_glm(cars, model).delta)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((10,), "write K=10"), ((lambda y, mu: y - mu,), "one number"), ((None, 33), "32 rows")],
)
def test_bad_arguments_are_named(cars, arguments, message):
    with pytest.raises(r.PyglmrError, match=message):
        r.cv_glm(cars, r.glm("mpg ~ wt", data=cars), *arguments)
