"""The figures that two French tutorials publish for the spam and the admissions data."""

import os

import numpy as np
import pytest
from matplotlib.figure import Figure

import pyglmr as r

pytestmark = pytest.mark.filterwarnings(
    "ignore::pyglmr.RWarning", "ignore::pyglmr.DepartureWarning"
)


@pytest.fixture(scope="module")
def spam():
    return r.glm("spam ~ .", family="binomial", data=r.data("spam"))


def test_spam_hosmer_lemeshow(spam):
    for test in (r.hoslem_test, r.logitgof):
        assert "X-squared = 1725.7, df = 8, p-value < 2.2e-16" in str(
            test(spam.y, spam.fitted_values)
        )


def test_spam_auc_and_ranks(spam):
    area = r.performance(r.prediction(spam.fitted_values, spam.y), "auc").y_values[0]
    assert round(area, 3) == 0.977
    ranks = r.wilcox_test("p ~ y", {"p": spam.fitted_values, "y": spam.y})
    assert r.signif(float(ranks.statistic), 5) == 114390


def test_spam_rows_past_cooks_threshold(spam):
    assert r.plot_cooks_distance(spam, ax=Figure().subplots()).get_title().startswith("209 rows")


@pytest.fixture(scope="module")
def admissions():
    if "PYGLMR_UCLA_CSV" not in os.environ:
        pytest.skip("PYGLMR_UCLA_CSV does not name UCLA's admissions file")
    d = r.read_csv(os.environ["PYGLMR_UCLA_CSV"])

    def predicted(train, test):
        model = r.glm("admit ~ gre + gpa + factor(rank)", family="binomial", data=train)
        return r.predict(model, test, type="response").to_numpy()

    left_out = [predicted(d.drop(index=row), d.loc[[row]])[0] for row in d.index]
    return {"ID": d.index, "OBSERVED": d["admit"], "LOO": left_out, "SUB": predicted(d, d)}


def rounds_to(found, published):
    """Whether each figure, rounded as its published twin is, equals it."""
    figures = published.split()
    pairs = zip(np.asarray(found, float).ravel(), figures, strict=True)
    return [f"{x:.{len(figure.partition('.')[2])}f}" for x, figure in pairs] == figures


def test_admissions_accuracy(admissions):
    assert rounds_to(
        r.presence_absence_accuracy(admissions).iloc[:, 2:],
        """0.7025 0.2283465 0.9230769 0.1807229 0.6654841
        0.02288654 0.03739582 0.01615708 0.04739614 0.02936373
        0.7100 0.2362205 0.9304029 0.1993650 0.6928413
        0.02271652 0.03784056 0.01542931 0.04745029 0.02829281""",
    )
    assert rounds_to(r.pcc(r.cmx(admissions)), "0.7025 0.02288654")


@pytest.mark.parametrize(
    ("model", "correct", "kappas", "deviations"),
    [
        (
            "LOO",
            "0.3175 0.3450 0.5050 0.6325 0.6875 0.7000 0.6875 0.6825 0.6825 0.6825",
            "0.0 0.02065228 0.12919186 0.22242793 0.19219336 0.13697005 0.04856142 0.0 0.0 0.0",
            "0.0 0.01114689 0.03591733 0.04839847 0.05056271 0.04259904 0.02861126 0.0 0.0 0.0",
        ),
        (
            "SUB",
            "0.3175 0.3500 0.5175 0.6425 0.6950 0.7050 0.6900 0.6825 0.6825 0.6825",
            "0.0 0.03077296 0.14707442 0.24065421 0.21343606 0.15578608 0.05354349 0.0 0.0 0.0",
            "0.0 0.008753977 0.03614684 0.048407426 0.050717125 0.043647108 "
            "0.028254764 0.0 0.0 0.0",
        ),
    ],
)
def test_admissions_accuracy_by_threshold(admissions, model, correct, kappas, deviations):
    table = r.presence_absence_accuracy(admissions, which_model=model, threshold=10)
    assert rounds_to(table[["PCC", "Kappa", "Kappa.sd"]].T, f"{correct} {kappas} {deviations}")


def test_admissions_optimal_thresholds(admissions):
    assert rounds_to(
        r.optimal_thresholds(admissions, req_sens=0.9, req_spec=0.9)[["LOO", "SUB"]].T,
        """0.5000 0.3200 0.3600 0.3600 0.4800 0.3700 0.3175 0.3174214 0.3200 0.1700 0.4800 0.4800
        0.5000 0.3200 0.3600 0.3600 0.4900 0.3700 0.3175 0.3175 0.3100 0.1800 0.4700 0.4900""",
    )


@pytest.mark.live
@pytest.mark.parametrize("model", [1, 2])
def test_admissions_tables_print_as_in_r(admissions, model, capsys):
    from rpy2 import robjects

    in_r = robjects.r("""function(model, ...) capture.output(print(
      PresenceAbsence::presence.absence.accuracy(data.frame(...), 10, which.model = model)))""")
    columns = {name: robjects.FloatVector(list(values)) for name, values in admissions.items()}
    r.show(r.presence_absence_accuracy(admissions, 10, which_model=model))
    assert capsys.readouterr().out.splitlines() == list(in_r(model, **columns))
