"""Bad input is an error that says what is wrong, and good input comes in many containers."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyglmr as r

p = np.linspace(0.02, 0.98, 40)
y = 1.0 * (np.arange(40) % 3 == 0)
holed = np.where(np.arange(40) == 6, np.nan, p)

pytestmark = pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")


def survey(observed, scores):
    return {"id": np.arange(40), "seen": observed, "model": scores}


JUDGES = {
    "hoslem": r.hoslem_test,
    "logitgof": r.logitgof,
    "rocr": lambda y, p: r.prediction(p, y),
    "accuracy": lambda y, p: r.presence_absence_accuracy(survey(y, p)),
    "thresholds": lambda y, p: r.optimal_thresholds(survey(y, p), opt_methods=3),
    "roc": r.roc,
}


@pytest.mark.parametrize("name", JUDGES)
def test_one_class_only(name):
    with pytest.raises(r.PyglmrError, match=r"one class only|The labels have 1"):
        JUDGES[name](0 * y, p)


@pytest.mark.parametrize("name", sorted(set(JUDGES) - {"roc"}))
def test_a_missing_score(name):
    with pytest.raises(r.PyglmrError, match="is missing at position 7"):
        JUDGES[name](y, holed)


@pytest.mark.parametrize("name", sorted(set(JUDGES) - {"roc"}))
def test_a_missing_outcome(name):
    with pytest.raises(r.PyglmrError, match="is missing at position 7"):
        JUDGES[name](y + 0 * holed, p)


@pytest.mark.parametrize("name", sorted(set(JUDGES) - {"roc", "rocr"}))
def test_probabilities_outside_0_to_1(name):
    with pytest.raises(r.PyglmrError, match=r"outside 0 to 1 at 20 positions, the first being 1"):
        JUDGES[name](y, p - 0.5)


@pytest.mark.parametrize("name", JUDGES)
def test_lengths_that_differ(name):
    with pytest.raises(r.PyglmrError, match=r"39.*40|40.*39"):
        JUDGES[name](y, p[1:])


@pytest.mark.parametrize("name", JUDGES)
def test_scores_that_are_text(name):
    with pytest.raises(r.PyglmrError, match=r"text|character"):
        JUDGES[name](y, p.astype(str))


@pytest.mark.parametrize("test", [r.hoslem_test, r.logitgof])
@pytest.mark.parametrize("rows", [(y, 0 * p + 0.3), (y, 0.2 + 0.5 * y), (y[:6], p[:6])])
@pytest.mark.filterwarnings("ignore::pyglmr.RWarning")
def test_too_few_distinct_values(test, rows):
    with pytest.raises(r.PyglmrError, match="too few distinct values"):
        test(*rows)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.cmx(survey(y, p), which_model=0), "the first model is 1"),
        (lambda: r.cmx(survey(y, p), which_model="modle"), "did you mean 'model'"),
        (lambda: r.cmx({"seen": y, "model": p}), "column of identifiers"),
        (lambda: r.roc_plot_calculate(survey(y, p), 10**9), "at most 1,000,000 thresholds"),
        (lambda: r.hoslem_test(y, p, g=10**9), "at most 100,000 groups"),
        (lambda: r.performance(r.prediction(p, y), "aucc"), "did you mean 'auc'"),
        (lambda: r.roc(pd.DataFrame(survey(y, p)), "seen", "modl"), "did you mean 'model'"),
        (lambda: r.wilcox_test(np.arange(900), 0.5 + np.arange(900), exact=True), "too large"),
        (lambda: r.t_test(p, y, data=survey(y, p)), "need a formula"),
        (lambda: r.ci_auc(y, p, method="bootstrap", boot_n=0), "'boot.n' must be at least 2"),
    ],
)
def test_other_mistakes(call, message):
    with pytest.raises(r.PyglmrError, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.roc(y, p, smooth=True),
        lambda: r.roc_test(y, p, p**2, method="venkatraman"),
        lambda: r.coords(r.roc(y, p), 0.5, "fpr"),
        lambda: r.chisq_test(y, p > 0.5, simulate_p_value=True),
        lambda: r.fisher_test(np.arange(100, 125).reshape(5, 5)),
    ],
)
def test_what_pyglmr_lacks_is_refused(call):
    with pytest.raises(r.Unsupported):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.roc(y, p, directon="<"),
        lambda: r.roc(y, p, auc=False, colour=2),
        lambda: r.auc(y, p, partial=(1, 0.8)),
        lambda: r.ci_auc(r.roc(y, p), level=0.9),
        lambda: r.roc_test(r.roc(y, p), r.roc(y, p**2), sided="less"),
    ],
)
def test_an_unknown_option_is_refused(call):
    with pytest.raises(TypeError, match="unexpected keyword"):
        call()


@pytest.mark.parametrize("wrap", [list, pd.Series, pl.Series, pd.array])
def test_any_container_gives_the_same_figures(wrap):
    assert r.auc(wrap(y.tolist()), wrap(p.tolist())) == r.auc(y, p)
    assert r.hoslem_test(wrap(y.tolist()), wrap(p.tolist())).p_value == r.hoslem_test(y, p).p_value


def test_a_polars_frame_is_a_survey():
    expected = r.presence_absence_accuracy(survey(y, p))
    pd.testing.assert_frame_equal(r.presence_absence_accuracy(pl.DataFrame(survey(y, p))), expected)


def test_results_do_not_follow_later_changes_to_their_input():
    scores = p.copy()
    predicted, curve = r.prediction(scores, y), r.roc(y, scores)
    scores[:] = 0
    assert np.array_equal(predicted.predictions[0], p)
    assert np.array_equal(curve.predictor, p)


@pytest.mark.parametrize(
    "make",
    [
        lambda: r.hoslem_test(y, p),
        lambda: r.roc(y, p, ci=True),
        lambda: r.roc_test(y, p, p - y / 9),
        lambda: r.performance(r.prediction(p, y), "acc"),
    ],
)
def test_results_survive_pickling(make):
    result = make()
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_an_area_is_a_float():
    area = r.auc(y, p, direction="<")
    assert f"{area:.2f}" == f"{float(area):.2f}"
    assert str(area).startswith("Area under the curve: ")
    lower, middle, upper = r.ci_auc(area)
    assert lower < middle == area < upper
