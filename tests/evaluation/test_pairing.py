"""Series that hold the same rows in different orders are never paired by position."""

import numpy as np
import pytest

import pyglmr as r

ROWS = r.data("infert")
Y, P = ROWS["case"], r.fitted(r.glm("case ~ spontaneous + age", "binomial", ROWS))


def classes(values):
    return r.factor(1 * (values > 0.4))


@pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning", "ignore::pyglmr.RWarning")
@pytest.mark.parametrize(
    "pair",
    [
        lambda p: r.roc(Y, p, quiet=True),
        lambda p: r.auc(Y, p, quiet=True),
        lambda p: r.roc("case ~ p", ROWS, quiet=True),
        lambda p: r.roc_test(Y, P**2 + ROWS["age"], p, quiet=True),
        lambda p: r.roc_test(
            r.roc(Y, P**2 + ROWS["age"], quiet=True), r.roc(Y.loc[p.index], p, quiet=True)
        ),
        lambda p: r.prediction(p, Y),
        lambda p: r.hoslem_test(Y, p),
        lambda p: r.logitgof(Y, p),
        lambda p: r.confusion_matrix(classes(p), classes(Y)),
        lambda p: r.sensitivity(classes(p), classes(Y)),
        lambda p: r.cor_test(Y, p),
        lambda p: r.t_test(Y, p, paired=True),
        lambda p: r.wilcox_test(Y, p, paired=True),
        lambda p: r.chisq_test(Y, classes(p)),
        lambda p: r.fisher_test(Y, classes(p)),
        lambda p: r.mcnemar_test(Y, classes(p)),
        lambda p: r.theta_ml(ROWS["parity"], p),
        lambda p: r.glm_fit(ROWS[["age"]], p),
        lambda p: r.lm("age ~ parity", ROWS, weights=p),
        lambda p: r.lm("age ~ parity", ROWS, subset=p > 0.3),
        lambda p: r.lm("Y ~ p"),
        lambda p: r.lm("y ~ x", {"y": Y, "x": p}),
        lambda p: r.augment(r.lm("age ~ parity", ROWS), ROWS.loc[p.index]),
    ],
)
def test_reordered_rows_are_refused(pair):
    pair(P)
    with pytest.raises(r.PyglmrError, match="in another order"):
        pair(P.sort_values())
    with r.options(strict_r=True):
        pair(P.sort_values())


def test_unpaired_samples_and_plain_arrays_may_come_in_any_order():
    assert r.t_test(Y, P.sort_values()).p_value == pytest.approx(r.t_test(Y, P).p_value)
    order = np.argsort(P.to_numpy())
    assert r.auc(Y.to_numpy()[order], P.iloc[order], quiet=True) == r.auc(Y, P, quiet=True)
