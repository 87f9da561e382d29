import numpy as np
import pytest

import pyglmr as r


@pytest.fixture
def cars():
    return r.data("mtcars")


def test_models_and_functions_agree(cars):
    d = cars
    ways = {
        "model": r.lm("mpg ~ wt", cars, weights="carb"),
        "function": lambda train: r.lm("mpg ~ wt", train, weights=train["carb"]),
        "outside": r.lm("d$mpg ~ d$wt", d, weights=d["carb"]),
        "dollar": lambda train: r.lm("train$mpg ~ wt", train, weights="carb"),
    }
    errors = r.holdout(cars, ways, 3, seed=1)
    for name in ways:
        np.testing.assert_allclose(errors[name], errors["model"])


def test_the_stream_is_left_alone_or_gives_the_seed(cars):
    model = r.lm("mpg ~ wt", cars)
    r.set_seed(1)
    expected = r.runif(1)
    r.set_seed(1)
    r.holdout(cars, model, 2, seed=5)
    assert r.runif(1) == expected
    errors = r.holdout(cars, model, 2)
    assert errors.equals(r.holdout(cars, model, 2, seed=errors.attrs["seed"]))


def test_all_ways_are_judged_on_the_rows_that_all_can_predict():
    air = r.data("airquality")
    ways = {"wind": r.lm("Ozone ~ Wind", air), "sun": r.lm("Ozone ~ Solar.R", air)}
    counts = r.holdout(air, ways, 4, 0.5, seed=1, cost=lambda y, mu: len(y))
    assert counts["wind"].equals(counts["sun"])
    r.set_seed(2)
    assert counts["wind"][1] == len(r.drop_rows(air, r.sample(153, 76)).dropna())


def test_a_factor_response_is_coded_as_in_training(cars):
    cars["box"] = r.factor(cars["am"], labels=["manual", "automatic"])
    ways = {y: r.glm(f"{y} ~ mpg", "binomial", cars) for y in ("am", "box", "cbind(am, 1 - am)")}
    errors = r.holdout(cars, ways, 3, seed=1, cost=lambda y, mu: np.mean(np.abs(y - mu)))
    np.testing.assert_allclose(errors, errors[["am"] * 3])


def test_a_way_may_give_no_model(cars):
    errors = r.holdout(cars, {"none": lambda train: None, "lm": r.lm("mpg ~ wt", cars)}, 2, seed=1)
    assert errors.isna().sum().tolist() == [2, 0]
    labels = [label.get_text() for label in r.plot(errors).get_xticklabels()]
    assert labels == ["none\n(2 missing)", "lm"]
    r.graphics_off()


def test_a_level_only_in_test_rows_is_refused_before_any_split_is_fitted(cars):
    def later(model):
        raise AssertionError("the long work started")

    with pytest.raises(r.PyglmrError, match=r"factor\(carb\) has new level . in the test rows"):
        r.holdout(cars, (r.lm("mpg ~ factor(carb)", cars), later), seed=1)
    with pytest.raises(r.PyglmrError, match=r"in split \d+, for 'f'.*factor\(carb\) has new level"):
        r.holdout(cars, {"f": lambda train: r.lm("mpg ~ factor(carb)", train)}, seed=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fits": "mpg ~ wt"}, "'fits' must map"),
        ({"fits": lambda train: train}, "needs a fitted model"),
        ({"train": 32}, "32 of the 32 rows"),
        ({"times": 0}, "'times' must be"),
        ({"cost": "mse"}, "'cost' must be a function"),
    ],
)
def test_bad_arguments_are_named(cars, options, message):
    with pytest.raises(r.PyglmrError, match=message):
        r.holdout(cars, **{"fits": r.lm("mpg ~ wt", cars)} | options)


def test_influential_rows_are_found_by_position(cars):
    twice = cars.set_axis([1, 2] * 16)
    twice["w"] = (twice["carb"] < 8).astype(float)
    kept = [
        r.without_influential(r.lm("mpg ~ wt", d, weights="w"))
        for d in (twice, twice.reset_index())
    ]
    assert 20 < r.nobs(kept[0]) < 31
    assert kept[0].coefficients.equals(kept[1].coefficients)
