"""Each departure both ways. The parity cases and the live tests tie `strict_r` to R itself."""

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.packages.presence_absence.accuracy import calibration_bins
from pyglmr.packages.presence_absence.data import read_models

rng = np.random.default_rng(3)
p = rng.random(200).round(3)
y = 1.0 * (rng.random(200) < p)
outcome = r.factor(y, labels=["control", "case"])
survey = pd.DataFrame({"id": range(200), "y": y, "good": p, "flipped": 1 - p})

pytestmark = pytest.mark.filterwarnings("error")


def departs(name):
    return pytest.warns(r.DepartureWarning, match=rf"\[{name}\]")


def measure(scores, labels, name="auc"):
    return r.performance(r.prediction(scores, labels), name).y_values[0]


def pairs_in_order(scores):
    gaps = scores[y == 1, None] - scores[y == 0]
    return np.mean((gaps > 0) + (gaps == 0) / 2)


def test_hoslem_codes_a_factor_as_glm_does():
    with departs("hoslem-codes"):
        assert r.hoslem_test(outcome, p).p_value == r.hoslem_test(y, p).p_value
    with r.options(strict_r=True), pytest.warns(r.RWarning, match="not meaningful for factors"):
        assert r.hoslem_test(outcome, p).p_value is pd.NA


def test_hoslem_refuses_other_codes():
    with departs("hoslem-codes"), pytest.raises(r.PyglmrError, match=r"must hold 0 and 1.*\(2\)"):
        r.hoslem_test(y + 1, p)
    with r.options(strict_r=True):
        assert r.hoslem_test(y + 1, p).p_value == 0


def test_the_positive_label_is_the_second_level():
    with departs("positive-label"):
        assert measure(p, outcome) == pytest.approx(pairs_in_order(p))
    with r.options(strict_r=True):
        assert measure(p, outcome) == pytest.approx(1 - pairs_in_order(p))


def test_levels_in_alphabetical_order_need_no_departure():
    assert measure(p, r.factor(y, labels=["no", "yes"])) == pytest.approx(pairs_in_order(p))


def test_an_auc_below_a_half_stays():
    with departs("folded-auc"):
        assert r.auc(survey, False, "flipped") == pytest.approx(pairs_in_order(1 - p))
    with departs("folded-auc"):
        assert r.presence_absence_accuracy(survey)["AUC"].sum() == pytest.approx(1)
    with r.options(strict_r=True):
        assert r.auc(survey, False, "flipped") == pytest.approx(pairs_in_order(p))


def test_precision_and_recall_cross_between_two_cutoffs():
    scores, labels = [0.9, 0.8, 0.7, 0.7, 0.7, 0.1], [1, 0, 1, 1, 0, 0]
    # Precision runs from 1/2 to 3/5 while recall runs from 1/3 to 1.
    share = (1 / 2 - 1 / 3) / ((1 - 1 / 3) - (3 / 5 - 1 / 2))
    with departs("break-even"):
        assert measure(scores, labels, "prbe") == pytest.approx(1 / 2 + share / 10)
    with r.options(strict_r=True):
        assert measure(scores, labels, "prbe") == 0


def test_tied_precisions_are_joined_in_order():
    scores, labels = np.repeat([0.9, 0.5, 0.9, 0.5], [3, 3, 1, 2]), np.repeat([1, 0], [6, 3])
    found, wrong = np.arange(1, 7), np.array([1, 2, 3, 5, 7, 9]) / 3
    expected = np.trapezoid([1, *(found / (found + wrong))], dx=1 / 6)
    with departs("tied-precision"):
        assert measure(scores, labels, "aucpr") == pytest.approx(expected)
    with r.options(strict_r=True):
        assert measure(scores, labels, "aucpr") < expected - 1e-4


def test_unnamed_columns_follow_the_levels():
    both = np.column_stack([1 - p, p])
    with departs("outcome-columns"):
        assert r.logitgof(outcome, both, 5).p_value == pytest.approx(r.logitgof(y, p, 5).p_value)
    with r.options(strict_r=True):
        assert r.logitgof(outcome, both, 5).p_value < 1e-10


def test_strict_r_lets_unusable_input_through():
    with r.options(strict_r=True):
        assert r.cmx(survey.assign(good=np.nan)) is pd.NA
        assert np.isnan(r.auc(survey.assign(y=1), st_dev=False))
        assert r.cmx(survey.assign(good=p + 1)).loc["1"].sum() == len(p)


def test_scores_on_an_edge_count_as_in_the_confusion_matrix():
    edged = r.data_frame(id=range(5), y=[0, 0, 1, 0, 1], score=[0, 0.2, 0.5, 0.5, 0.9])
    with departs("edge-scores"):
        assert r.predicted_prevalence(edged)["score"].iloc[0] == r.cmx(edged).loc["1"].sum() / 5
    model = read_models(edged, 1, False)[0]
    with departs("edge-scores"):
        assert calibration_bins(model, 2, 0.05)["BinPred"].tolist() == pytest.approx([0.3, 0.9])
    with r.options(strict_r=True):
        assert r.predicted_prevalence(edged)["score"].iloc[0] == 3 / 5
        assert calibration_bins(model, 2, 0.05)["NBin"].sum() == 4


def test_an_infinite_score_is_not_dropped():
    with departs("unusable-input"), pytest.raises(r.PyglmrError, match="infinite at position 1"):
        r.prediction([np.inf, 0.3, 0.5], [1, 0, 1])
