"""The spam experiment. The figures are those that R 4.5.3 gives."""

from functools import partial

import pytest

import pyglmr as r

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def spam():
    return r.data("spam")


@pytest.fixture
def full(spam):
    r.rngkind(sample_kind="Rounding")
    yield r.glm("spam ~ .", "binomial", spam)
    r.rngkind(sample_kind="Rejection")


def test_the_search_ends_where_rs_does(full):
    found = r.step_aic(full, trace=False)
    assert round(found.aic, 3) == 1912.876
    assert [change[0] for change in found.anova["Step"][1:]] == ["-"] * 14


def test_strict_r_loses_the_fits_that_r_loses(spam, full):
    with r.options(strict_r=True):
        errors = r.holdout(spam, {"all": full, "Cook": (full, r.without_influential)}, seed=1423)
    assert (100 * errors.mean()).round(3).tolist() == [7.599, 7.129]
    assert errors.isna().sum().tolist() == [1, 30]


def test_by_default_no_fit_diverges(spam, full):
    def sound(model):
        assert model.deviance < model.null_deviance / 2
        return model

    errors = r.holdout(spam, (full, sound, r.without_influential, sound), seed=1423)
    assert errors["error"].notna().all()


@pytest.mark.live
def test_ten_stepwise_splits(spam, full):
    """It needs no R, but under `strict_r` it is too slow for every run."""
    search = partial(r.step_aic, direction="both", trace=False)
    with r.options(strict_r=True):
        errors = r.holdout(spam, (full, search), 10, seed=1423)["error"]
    assert (round(100 * errors.mean(), 3), errors.isna().sum()) == (7.613, 1)
