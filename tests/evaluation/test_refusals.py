"""What would give a silently wrong result is refused by name."""

import pickle

import pytest

import pyglmr as r

CARS = r.data("mtcars")
FIT = r.lm("mpg ~ poly(wt, 2)", CARS)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.rstudent(FIT, r.influence(r.lm("hp ~ poly(wt, 2)", CARS))), "its 'sigma'"),
        (lambda: r.delete_response(r.terms(FIT)), r"what poly\(wt, 2\) learned"),
        (lambda: r.model_response(CARS), "no terms"),
        (lambda: r.fitted(FIT, type="link"), "use predict"),
        (lambda: r.aov("mpg ~ wt + Error(cyl)", CARS), "strata"),
        (lambda: r.spline([1, 2, 3], [1, 2, 1], method="periodic"), "periodic"),
        (lambda: r.binomial({"name": "mine"}), "your own functions"),
    ],
)
def test_what_we_lack_is_named(call, words):
    with pytest.raises(r.Unsupported, match=words):
        call()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.kruskal_test([1, 2, 3], [1, 1, 1]), "same group"),
        (lambda: r.kruskal_test([1, 2, 3], [1, 2]), "'x' has 3 and 'g' has 2"),
        (lambda: r.mantelhaen_test(r.matrix([1, 2, 3, 4], 2)), "3-dimensional"),
        (lambda: r.poisson_test(1.5), "integer"),
        (lambda: r.prop_trend_test([5, 9], [4, 10]), "between 0 and 'n'"),
        (lambda: r.p_adjust([0.1, 0.2], n=1), "'n' is 1 for 2"),
        (lambda: r.ecdf([float("nan")]), "non-missing"),
        (lambda: r.qr([1.0, float("inf")]), "Inf"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(r.PyglmrError, match=words):
        call()


def test_a_model_frame_that_lost_its_response_has_none_to_give():
    rows = r.model_frame(FIT).copy()
    assert r.model_response(rows).tolist() == CARS["mpg"].tolist()
    del rows["mpg"]
    with pytest.raises(r.Unsupported, match="no terms"):
        r.model_response(rows)


def test_an_analysis_of_variance_is_still_one_after_pickling():
    fit = r.aov("mpg ~ factor(cyl)", CARS)
    assert repr(r.summary(pickle.loads(pickle.dumps(fit)))) == repr(r.summary(fit))


def test_a_model_frame_is_saved_as_plain_data(tmp_path):
    rows = r.model_frame("mpg ~ wt", CARS)
    r.save_rds(rows, tmp_path / "rows.rds")
    assert r.identical(r.read_rds(tmp_path / "rows.rds"), rows)
