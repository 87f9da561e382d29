"""Fits that R saved. fixtures/saved compares their results with R's; here are the edges."""

import io
import lzma
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyglmr as r

from .test_pickles import names_in

FIXTURES = Path(__file__).parents[2] / "fixtures" / "saved"
FAULTS = Path(__file__).with_name("saved") / "faults.RData"
FITS = r.load(FIXTURES / "fits.RData")
POLICIES = FITS["policies"]
MODELS = FITS.names[1:]
pytestmark = pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")


@pytest.fixture(scope="module")
def faults():
    """The fits that can be read, and the warning that names the others."""
    with pytest.warns(UserWarning, match="left out") as said:
        return r.load(FAULTS), str(said[0].message)


@pytest.mark.parametrize(
    "reason",
    [
        "own_function (a model with a formula that calls double()",
        "own_link (a model with the link 'halved'",
        "disguised (a model with a link that is named 'logit', but is not",
        "unknown contrasts 'contr.mine'",
        "several (of class mlm)",
        "multinomial (of class multinom)",
    ],
)
def test_what_is_not_known_is_refused_by_name(faults, reason):
    assert reason in faults[1]


def test_reading_takes_nothing_from_the_caller():
    def mean(x):
        raise AssertionError("the file called the reader's own function")

    assert r.load(FIXTURES / "fits.RData")["centred"].has_rows


def test_a_mean_is_learned_from_the_data_in_the_file():
    model, rows = FITS["centred"], POLICIES.head(3)
    np.testing.assert_allclose(r.score(model, rows), r.fitted(model).head(3), rtol=1e-12)


def test_a_mean_that_was_not_saved_is_not_taken_from_the_new_rows(faults):
    model = faults[0]["unlearned"]
    for one in (model, pickle.loads(pickle.dumps(model))):
        with pytest.raises(r.PyglmrError, match=r"mean\(age\) depends on the training rows"):
            r.predict(one, POLICIES.head(3))
    with r.options(strict_r=True):
        np.testing.assert_allclose(r.predict(model, POLICIES), r.fitted(model), rtol=1e-12)


def test_data_that_are_not_those_of_the_fit_are_not_used(faults):
    model = faults[0]["shuffled"]
    assert not model.has_rows
    np.testing.assert_allclose(r.fitted(model), r.score(model, POLICIES), rtol=1e-12)


def test_a_fit_without_its_decomposition_predicts_and_has_no_errors(faults):
    model = faults[0]["rowless"]
    assert r.score(model, {"age": 10}) == pytest.approx(r.coef(model) @ [1, 10])
    assert "(Intercept)" in repr(model)
    for method in (r.summary, r.vcov, r.deviance):
        with pytest.raises(r.PyglmrError, match="was saved without"):
            method(model)


@pytest.mark.parametrize(
    "name",
    """residuals fitted predict hatvalues cooks_distance rstandard influence anova drop1 step
    confint model_frame model_matrix weights simulate effects augment vcov_hc""".split(),  # noqa: SIM905
)
def test_a_method_that_needs_rows_says_so(name):
    with pytest.raises(r.PyglmrError, match="was saved without"):
        getattr(r, name)(FITS["stripped"])


def test_a_stripped_fit_has_the_errors_of_a_whole_one_and_fits_again_on_given_data():
    whole = r.update(FITS["stripped"], data=POLICIES)
    np.testing.assert_allclose(r.vcov(FITS["stripped"]), r.vcov(whole), rtol=1e-9)
    assert r.aic(FITS["stripped"]) == pytest.approx(r.aic(whole), rel=1e-12)


@pytest.mark.parametrize("name", MODELS)
def test_a_loaded_fit_pickles_and_is_saved_again(name, tmp_path):
    model, content = FITS[name], pickle.dumps(FITS[name])
    assert names_in(content) == {"pyglmr.stats.pickles.restore"}
    assert b"Confidential" not in content
    r.save_rds(model, tmp_path / "again.rds")
    expected = r.score(model, POLICIES, se_fit=True, missing="na").astype(float)
    for again in (pickle.loads(content), r.read_rds(tmp_path / "again.rds")):
        found = r.score(again, POLICIES, se_fit=True, missing="na").astype(float)
        np.testing.assert_allclose(found, expected, rtol=1e-10)


def test_a_formula_of_many_terms_is_saved_and_read(tmp_path):
    numbers = np.random.default_rng(0).normal(size=(1200, 1100))
    model = r.lm("x0 ~ .", d := pd.DataFrame(numbers).add_prefix("x"))
    r.save_rds(model, tmp_path / "m.rds", compress=False)
    np.testing.assert_allclose(r.score(r.read_rds(tmp_path / "m.rds"), d), r.fitted(model))


def test_other_models_are_not_saved_for_r(tmp_path):
    with pytest.raises(r.Unsupported, match="not a polr object"):
        r.save_rds(r.polr("band ~ age", POLICIES), tmp_path / "m.rds")
    assert not (tmp_path / "m.rds").exists()


@pytest.mark.parametrize("rows", [True, False])
def test_a_damaged_fit_is_refused_or_read_and_never_crashes(rows, tmp_path):
    # Our own file has none of R's bytecode, where most changes would fall to no effect.
    model = r.read_rds(FIXTURES / "frequency.rds") if rows else FITS["stripped"]
    r.save_rds(model, tmp_path / "m.rds", compress=False)
    whole, generator, refused = (tmp_path / "m.rds").read_bytes(), np.random.default_rng(0), 0
    places = np.flatnonzero(np.frombuffer(whole, np.uint8))
    for _ in range(150):
        damaged = bytearray(whole)
        for place in generator.choice(places, generator.integers(1, 4)):
            damaged[place] = generator.choice([0, 1, 2, 13, 14, 16, 19, 97, 254, 255])
        try:
            with warnings.catch_warnings(action="ignore"):
                read = r.read_rds(io.BytesIO(damaged))
                repr(read), r.predict(read, POLICIES.head(3), se_fit=True)
        except (r.PyglmrError, r.Unsupported):
            refused += 1
    assert 20 < refused < 150


def test_a_fit_that_is_cut_short_is_refused():
    whole = lzma.decompress((FIXTURES / "frequency.rds").read_bytes())
    for end in np.random.default_rng(0).integers(20, len(whole), 20):
        with pytest.raises(r.PyglmrError, match="is damaged"):
            r.read_rds(io.BytesIO(whole[:end]))
