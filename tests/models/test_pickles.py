"""A pickle holds what the model used and nothing else, and none of our classes."""

import copy
import io
import json
import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import pyglmr as r
from pyglmr.stats import pickles

PICKLED = Path(__file__).with_name("pickled")
SECRET = "Confidential name"
CARS = r.data("mtcars").assign(owner=[f"{SECRET} {i}" for i in range(32)])
pytestmark = pytest.mark.filterwarnings(
    "ignore::pyglmr.DepartureWarning", "ignore::pyglmr.RWarning"
)


def names_in(content: bytes) -> set[str]:
    """The package's classes and functions that a pickle names."""
    found = set()

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("pyglmr"):
                found.add(f"{module}.{name}")
            return super().find_class(module, name)

    Reader(io.BytesIO(content)).load()
    return found


@pytest.mark.parametrize("name", ["glm", "lm", "glm_nb"])
def test_pickles_of_format_1_open(name):
    expected = json.loads((PICKLED / "version_0_1" / "expected.json").read_text())[name]
    model = pickle.loads((PICKLED / "format_1" / f"{name}.pickle").read_bytes())
    rows = r.data(expected["data"]).head(3)
    np.testing.assert_allclose(r.predict(model, rows), expected["predictions"], rtol=1e-12)
    assert r.aic(model) == pytest.approx(expected["aic"], rel=1e-12)
    assert len(r.drop1(model)) > 1


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pickles, "FORMAT", 2)
        content = pickle.dumps(r.lm("mpg ~ wt", CARS))
    with pytest.raises(r.PyglmrError, match=r"format 2.*install a newer pyglmr"):
        pickle.loads(content)


def test_a_tweedie_fit_keeps_both_powers():
    model = r.glm("carb ~ wt", r.tweedie(1.5, -0.25), CARS)
    again = pickle.loads(pickle.dumps(model))
    assert again.family.arguments == {"var_power": 1.5, "link_power": -0.25}
    assert r.residuals(again).equals(r.residuals(model))


def test_an_edited_model_keeps_its_edit():
    model = r.set_field(r.lm("mpg ~ wt", CARS), "coefficients", r.c(1, 2))
    content = pickle.dumps(model)
    assert names_in(content) == {"pyglmr.stats.pickles.restore"}
    np.testing.assert_allclose(r.predict(pickle.loads(content), CARS), 1 + 2 * CARS["wt"])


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
        lambda: r.glm("carb ~ ns(wt, 2) + cut(hp, 3L)", r.quasi(r.power(0.4), "mu"), CARS),
        lambda: r.glm("carb ~ poly(wt, 2)", r.negative_binomial(2), CARS, na_action=r.na_omit),
        lambda: r.glm("am ~ wt", r.binomial, CARS, control=r.glm_control(maxit=50)),
        lambda: r.glm("mpg ~ wt", data=CARS, start=r.lm("mpg ~ wt", CARS).coefficients),
        lambda: r.lm("mpg ~ C(factor(cyl), contr.sum) + I(wt - mean(wt)) + wt", CARS),
        lambda: r.lm("mpg ~ factor(cyl)", CARS, contrasts={"factor(cyl)": r.contr_sum}),
    ],
)
def test_a_pickle_holds_no_unused_column_and_still_works(fit):
    model = fit()
    assert SECRET.encode() not in pickle.dumps([model, r.summary(model)])
    again = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(r.predict(again, CARS), r.predict(model, CARS))
    assert str(r.anova(again, test="Chisq")) == str(r.anova(model, test="Chisq"))
    assert str(r.summary(again)).split("Coeff")[1] == str(r.summary(model)).split("Coeff")[1]
    assert names_in(pickle.dumps(model)) == {"pyglmr.stats.pickles.restore"}


def test_a_pickled_model_is_refitted_on_its_own_columns():
    model = r.lm("mpg ~ wt + hp", CARS.copy(), weights="gear")
    again = pickle.loads(pickle.dumps(model))
    assert str(r.coef(r.update(again, ". ~ wt"))) == str(r.coef(r.update(model, ". ~ wt")))
    with pytest.raises(r.PyglmrError, match="object 'drat' not found"):
        r.update(again, ". ~ . + drat")
    assert r.update(copy.deepcopy(model), ". ~ . + drat").rank == 4


@pytest.mark.parametrize("prepare", [lambda d: d, lambda d: d[d["carb"] < 6].assign(z=1)])
def test_a_dask_fit_leaves_out_the_other_columns_of_its_frame(prepare):
    dd = pytest.importorskip("dask.dataframe")
    rows = prepare(dd.from_pandas(CARS.reset_index(drop=True), 3))
    model = r.glm("mpg ~ wt + factor(cyl)", "Gamma", rows, weights="gear")
    content = pickle.dumps(model)
    assert SECRET.encode() not in content
    again = pickle.loads(content)
    del rows  # Or `update` would find the frame by its name.
    assert str(r.summary(again)) == str(r.summary(model))
    np.testing.assert_array_equal(r.predict(again, CARS), r.predict(model, CARS))
    smaller = [r.coef(r.update(one, ". ~ . - wt")) for one in (again, model)]
    np.testing.assert_allclose(*smaller, rtol=1e-12)
