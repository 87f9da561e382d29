"""The spam experiment. Its figures under `strict_r` are checked by the spam tutorial's case."""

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


def test_by_default_no_fit_diverges(spam, full):
    def sound(model):
        assert model.deviance < model.null_deviance / 2
        return model

    errors = r.holdout(spam, (full, sound, r.without_influential, sound), seed=1423)
    assert errors["error"].notna().all()
