"""A checklist: each figure that a published French tutorial prints for Spambase.

All are asserted on the variables of reports/spam.py, but for these:

- The cross-validated errors, 0.07433975 and 0.07332895, were drawn with no seed. The report seeds
  its own, and `parity_tests` compares them with R's.
- The plots have no published numbers. The report draws each of them beside R's.
"""

import numpy as np
import pytest

import pyglmr as r
from pyglmr.parity.cases import Case, stored_recording

FIGURES = {
    "rows and columns": (lambda t: t.courriels.shape, "4601 58"),
    "missing values": (lambda t: t.courriels.isna().sum().sum(), "0"),
    "kinds of column": (
        lambda t: [t.courriels.columns.str.startswith(x).sum() for x in ("wf", "cf", "capital")],
        "48 6 3",
    ),
    "classes": (lambda t: [t.effectifs, t.part], "2788 1813  60.6 39.4"),
    "degrees of freedom": (lambda t: [t.modele.df_null, t.modele.df_residual], "4600 4543"),
    "deviances and AIC": (
        lambda t: [t.modele.null_deviance, t.modele.deviance, t.modele.aic],
        "6170 1816 1932",
    ),
    "intercept": (lambda t: r.coef(r.summary(t.modele)).iloc[0, :3], "-1.569 1.420e-01 -11.044"),
    "its p-value is below 2e-16": (lambda t: r.coef(r.summary(t.modele)).iloc[0, 3] < 2e-16, "1"),
    "first words": (
        lambda t: r.coef(r.summary(t.modele)).iloc[1:8],
        """-3.895e-01 2.315e-01 -1.683 0.092388
           -1.458e-01 6.928e-02 -2.104 0.035362
            1.141e-01 1.103e-01  1.035 0.300759
            2.252e+00 1.507e+00  1.494 0.135168
            5.624e-01 1.018e-01  5.524 3.31e-08
            8.830e-01 2.498e-01  3.534 0.000409
            2.279e+00 3.328e-01  6.846 7.57e-12""",
    ),
    "first coefficients": (
        lambda t: t.modele.coefficients.head(4),
        "-1.5686144 -0.3895185 -0.1457768 0.1141402",
    ),
    "fitted values": (
        lambda t: t.proba.head(8),
        "0.6189824 0.9880333 0.9999977 0.7786119 0.7785570 0.6686157 0.7612542 0.6663679",
    ),
    "McFadden": (lambda t: 1 - t.modele.deviance / t.modele.null_deviance, "0.7057179"),
    "expected counts": (
        lambda t: t.hosmer.expected,
        """4.610000e+02 2.051634e-12   4.599993e+02 6.872967e-04   4.595866e+02 4.134381e-01
           4.512903e+02 8.709656e+00   4.069927e+02 5.300730e+01   3.373832e+02 1.226168e+02
           1.654905e+02 2.945095e+02   4.140189e+01 4.185981e+02   4.725877e+00 4.552741e+02
           1.296203e-01 4.598704e+02""",
    ),
    "confusion matrix": (lambda t: t.confusion, "2666 122  194 1619"),
    "error, sensitivity, specificity, precision": (
        lambda t: t.indicateurs,
        "0.06868072 0.892995 0.956241 0.9299253",
    ),
    "AUC": (lambda t: r.performance(t.classement, "auc").y_values[0], "0.977"),
    "Wald's p-values, by hand and by summary": (
        lambda t: t.p_valeurs[["khi2", "normale", "summary"]].T,
        """0.09238803 0.03536189 0.30075971
           0.09238803 0.03536189 0.30075971
           0.09238799 0.03536157 0.30075945""",
    ),
    "Cook's threshold, and the rows above it": (lambda t: t.bilan, "58 0.0008804755 209 0.045"),
}


@pytest.fixture(scope="module")
def twin(run_twin):
    return run_twin("spam", until="r.rngkind(")


@pytest.mark.parametrize("name", FIGURES)
def test_figure(twin, assert_rounds_to, name):
    compute, published = FIGURES[name]
    assert_rounds_to(compute(twin), published)


def test_both_hosmer_lemeshow_tests(twin):
    with pytest.warns(r.RWarning, match="expected frequencies table is < 1"):
        general = r.logitgof(twin.classe, twin.proba, g=10)
    for test in (twin.hosmer, general):
        assert "X-squared = 1725.7, df = 8, p-value < 2.2e-16" in str(test)


def test_the_bounds_of_their_groups(twin):
    bounds = [label[1:-1].split(",") for label in twin.hosmer.expected.index]
    lowest, highest = np.array(bounds, float).T
    published = [2.22e-16, 2.45e-13, 1.42e-05, 0.00373, 0.0456, 0.18, 0.408, 0.83, 0.969, 0.999, 1]
    assert [lowest[0], *highest] == published


def test_wilcoxon(twin):
    """R printed five significant digits at the time."""
    test = r.wilcox_test("p ~ y", {"p": twin.proba, "y": twin.classe})
    assert round(float(test.statistic), -1) == 114390
    assert test.p_value < 2.2e-16


@pytest.fixture(scope="module")
def recorded(reports):
    """What each statement printed. `parity_tests` runs the slow experiments against this."""
    case = Case(reports / "spam.qmd")
    lines = case.script.read_text("utf-8").split("\n")
    return {lines[step.line - 1]: step.text for step in stored_recording(case).steps}


def test_the_hundred_splits(recorded):
    """The published gain of 0.47 is the difference between these two means."""
    rows = recorded["summary(erreurs)"].splitlines()[1:]
    complete, pruned = zip(
        *([x.split()[0] for x in row.split(":")[1:]] for row in rows), strict=True
    )
    assert " ".join(complete) == "6.128 7.236 7.627 7.599 7.953 9.387 1"
    assert " ".join(pruned) == "5.867 6.747 7.203 7.129 7.432 8.540 30"


def test_the_ten_stepwise_splits(recorded):
    figures = recorded["summary(selection)"].splitlines()[1].split()
    assert " ".join(figures) == "6.714 7.040 7.301 7.613 7.888 9.322 1"


@pytest.fixture
def old_sampler():
    with pytest.warns(r.RWarning, match="Rounding"):
        r.rngkind(sample_kind="Rounding")
    yield
    r.rngkind(sample_kind="Rejection")


@pytest.mark.filterwarnings("ignore::pyglmr.RWarning", "ignore::pyglmr.DepartureWarning")
def test_the_gain_that_the_report_claims_where_r_diverges(twin, recorded, old_sampler):
    """Parity only shows that the default departs from R here, not that it does better."""
    fits = []
    for row in recorded["reprises"].splitlines()[1:]:
        r.set_seed(1423 + int(row.split()[1]))
        rows = r.sample(4601, 3067)
        model = r.glm("spam ~ .", "binomial", r.rows(twin.courriels, rows))
        model = model if model.diverged else r.without_influential(model)
        test = r.drop_rows(twin.courriels, rows)
        wrong = (r.predict(model, test) > 0) != (test["spam"] == "spam")
        fits.append((model.deviance, 100 * wrong.mean()))
    deviance, error = np.median(fits, axis=0)
    assert (len(fits), round(deviance, -1), round(error, 1)) == (30, 340, 7.4)
