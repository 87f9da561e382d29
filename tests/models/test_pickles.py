"""A pickle holds what the model used and nothing else; those of version 0.1 still open."""

import copy
import json
import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import pyglmr as r

PICKLED = Path(__file__).with_name("pickled")
SECRET = "Confidential name"
CARS = r.data("mtcars").assign(owner=[f"{SECRET} {i}" for i in range(32)])
pytestmark = pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")


@pytest.mark.parametrize("name", ["glm", "lm", "glm_nb"])
def test_earlier_pickles_open_predict_and_pickle_again(name):
    expected = json.loads((PICKLED / "expected.json").read_text())[name]
    model = pickle.loads((PICKLED / f"{name}.pickle").read_bytes())
    rows = r.data(expected["data"]).head(3)
    for held in (model, pickle.loads(pickle.dumps(model))):
        np.testing.assert_allclose(r.predict(held, rows), expected["predictions"], rtol=1e-12)
        assert r.aic(held) == pytest.approx(expected["aic"], rel=1e-12)
        assert len(r.drop1(held)) > 1


@pytest.mark.parametrize(
    "fit",
    [
        lambda: r.glm("am ~ wt", "binomial", CARS),
        lambda: r.glm("am ~ wt", "binomial", CARS.assign(owner="Confidential name")),
        lambda: r.glm("am ~ wt", "binomial", pl.from_pandas(CARS)),
        lambda: r.glm("am ~ wt", "binomial", dict(CARS)),
        lambda: r.lm("mpg ~ . - owner", CARS),
        lambda: r.lm("CARS$mpg ~ CARS$wt"),
        lambda: r.lm("CARS$mpg ~ CARS[['wt']] + hp", CARS),
        lambda: r.lm("mpg ~ scale(wt)", CARS, weights="gear", subset="cyl > 4", offset="log(hp)"),
        lambda: r.update(r.lm("mpg ~ wt + nchar(owner)", CARS), ". ~ wt"),
        lambda: r.step(r.lm("mpg ~ wt + drat", CARS), trace=0),
        lambda: r.glm_nb("hp ~ wt", CARS),
    ],
)
def test_a_pickle_holds_no_unused_column_and_still_works(fit):
    model = fit()
    assert SECRET.encode() not in pickle.dumps([model, r.summary(model)])
    again = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(r.predict(again, CARS), r.predict(model, CARS))
    assert str(r.anova(again)) == str(r.anova(model))


def test_a_pickled_model_is_refitted_on_its_own_columns():
    model = r.lm("mpg ~ wt + hp", CARS.copy(), weights="gear")
    again = pickle.loads(pickle.dumps(model))
    assert str(r.coef(r.update(again, ". ~ wt"))) == str(r.coef(r.update(model, ". ~ wt")))
    with pytest.raises(r.PyglmrError, match="object 'drat' not found"):
        r.update(again, ". ~ . + drat")
    assert r.update(copy.deepcopy(model), ". ~ . + drat").rank == 4
