"""A checklist: each figure that a published French tutorial prints for UCLA's admissions file.

All are asserted on the variables of reports/admissions.py, run on the file that `PYGLMR_UCLA_CSV`
names. The plots have no published numbers: the report draws each of them beside R's.
"""

import os
import shutil

import numpy as np
import pytest

import pyglmr as r
from pyglmr.parity import assert_parity

UCLA = os.environ.get("PYGLMR_UCLA_CSV")
SIMULATED = "admissions_simulees.csv"
MEASURES = ["threshold", "PCC", "sensitivity", "specificity", "Kappa"]
DEVIATIONS = ["PCC.sd", "sensitivity.sd", "specificity.sd", "Kappa.sd"]

pytestmark = pytest.mark.skipif(not UCLA, reason="PYGLMR_UCLA_CSV does not name UCLA's file")


def by_threshold(twin, model):
    return r.presence_absence_accuracy(twin.scores, 10, which_model=model)


def quartiles_and_means(twin):
    return [r.summary(column) for _, column in twin.candidats.astype(float).items()]


FIGURES = {
    "first rows": (
        lambda t: t.candidats.head(6),
        "0 380 3.61 3  1 660 3.67 3  1 800 4.00 1  1 640 3.19 4  0 520 2.93 4  1 760 3.00 2",
    ),
    "summary of the columns": (
        quartiles_and_means,
        """0.0000 0.0000 0.0000 0.3175 1.0000 1.0000
           220.0  520.0  580.0  587.7  660.0  800.0
           2.260  3.130  3.395  3.390  3.670  4.000
           1.000  2.000  2.000  2.485  3.000  4.000""",
    ),
    "admissions by rank": (
        lambda t: r.xtabs("~ admit + rank", data=t.candidats),
        "28 97 93 55  33 54 28 12",
    ),
    "deviance residuals": (
        lambda t: r.quantile(r.residuals(t.modele)),
        "-1.6268 -0.8662 -0.6388 1.1490 2.0790",
    ),
    "table of coefficients": (
        lambda t: r.coef(r.summary(t.modele)),
        """-3.989979 1.139951 -3.500 0.000465
            0.002264 0.001094  2.070 0.038465
            0.804038 0.331819  2.423 0.015388
           -0.675443 0.316490 -2.134 0.032829
           -1.340204 0.345306 -3.881 0.000104
           -1.551464 0.417832 -3.713 0.000205""",
    ),
    "coefficients": (
        lambda t: t.b,
        "-3.989979073 0.002264426 0.804037549 -0.675442928 -1.340203916 -1.551463677",
    ),
    "null model": (lambda t: [t.modele.null_deviance, t.modele.df_null], "499.98 399"),
    "deviance": (lambda t: [t.modele.deviance, t.modele.df_residual], "458.52 394"),
    "dispersion, AIC, iterations": (
        lambda t: [t.modele.dispersion, t.modele.aic, t.modele.iter],
        "1 470.52 4",
    ),
    "profile intervals": (
        lambda t: r.confint(t.modele),
        """-6.2716202334 -1.792547080    0.0001375921  0.004435874    0.1602959439  1.464142727
           -1.3008888002 -0.056745722   -2.0276713127 -0.670372346   -2.4000265384 -0.753542605""",
    ),
    "Wald's intervals": (
        lambda t: r.confint_default(t.modele),
        """-6.2242418514 -1.755716295    0.0001202298  0.004408622    0.1536836760  1.454391423
           -1.2957512650 -0.055134591   -2.0169920597 -0.663415773   -2.3703986294 -0.732528724""",
    ),
    "odds ratios": (
        lambda t: t.rapports,
        """0.0185001 0.001889165 0.1665354   1.0022670 1.000137602 1.0044457
           2.2345448 1.173858216 4.3238349   0.5089310 0.272289674 0.9448343
           0.2617923 0.131641717 0.5115181   0.2119375 0.090715546 0.4706961""",
    ),
    "predictions": (
        lambda t: t.profils,
        """587.7 3.3899 1  0.06643085 0.5166016   587.7 3.3899 2 -0.60901208 0.3522846
           587.7 3.3899 3 -1.27377307 0.2186120   587.7 3.3899 4 -1.48503283 0.1846684""",
    ),
    "predictions by hand": (
        lambda t: [t.eta.head(3), 1 / (1 + np.exp(-t.eta.head(3)))],
        "0.06643085 -0.6090121 -1.273773  0.5166016 0.3522846 0.218612",
    ),
    "confusion matrix": (lambda t: t.confusion, "252 21  98 29"),
    "its margins": (lambda t: r.row_sums(t.confusion), "273 127"),
    "its measures by hand": (lambda t: t.indicateurs.head(3), "0.7025 0.2283465 0.9230769"),
    "pcc": (lambda t: r.pcc(t.confusion), "0.7025 0.02288654"),
    "accuracy": (
        lambda t: r.presence_absence_accuracy(t.scores).iloc[:, 1:],
        """0.5 0.7025 0.2283465 0.9230769 0.1807229 0.6654841
           0.02288654 0.03739582 0.01615708 0.04739614 0.02936373
           0.5 0.7100 0.2362205 0.9304029 0.1993650 0.6928413
           0.02271652 0.03784056 0.01542931 0.04745029 0.02829281""",
    ),
    "leave-one-out, by threshold": (
        lambda t: by_threshold(t, "croisee")[MEASURES],
        """0.0000000 0.3175 1.00000000 0.00000000 0.00000000
           0.1111111 0.3450 0.98425197 0.04761905 0.02065228
           0.2222222 0.5050 0.80314961 0.36630037 0.12919186
           0.3333333 0.6325 0.59055118 0.65201465 0.22242793
           0.4444444 0.6875 0.30708661 0.86446886 0.19219336
           0.5555556 0.7000 0.15748031 0.95238095 0.13697005
           0.6666667 0.6875 0.05511811 0.98168498 0.04856142
           0.7777778 0.6825 0.00000000 1.00000000 0.00000000
           0.8888889 0.6825 0.00000000 1.00000000 0.00000000
           1.0000000 0.6825 0.00000000 1.00000000 0.00000000""",
    ),
    "leave-one-out, deviations": (
        lambda t: by_threshold(t, "croisee")[DEVIATIONS],
        """0.02330434 0.00000000 0.000000000 0.00000000
           0.02379818 0.01109126 0.012912527 0.01114689
           0.02503006 0.03542265 0.029212986 0.03591733
           0.02413640 0.04380698 0.028881830 0.04839847
           0.02320464 0.04109459 0.020754380 0.05056271
           0.02294157 0.03245024 0.012912527 0.04259904
           0.02320464 0.02033062 0.008130276 0.02861126
           0.02330434 0.00000000 0.000000000 0.00000000
           0.02330434 0.00000000 0.000000000 0.00000000
           0.02330434 0.00000000 0.000000000 0.00000000""",
    ),
    "leave-one-out, AUC on each row": (
        lambda t: by_threshold(t, "croisee")[["AUC", "AUC.sd"]],
        "0.6654841 0.02936373 " * 10,
    ),
    "resubstitution, by threshold": (
        lambda t: by_threshold(t, "resubst")[MEASURES],
        """0.0000000 0.3175 1.00000000 0.00000000 0.00000000
           0.1111111 0.3500 1.00000000 0.04761905 0.03077296
           0.2222222 0.5175 0.81102362 0.38095238 0.14707442
           0.3333333 0.6425 0.59842520 0.66300366 0.24065421
           0.4444444 0.6950 0.32283465 0.86813187 0.21343606
           0.5555556 0.7050 0.17322835 0.95238095 0.15578608
           0.6666667 0.6900 0.05511811 0.98534799 0.05354349
           0.7777778 0.6825 0.00000000 1.00000000 0.00000000
           0.8888889 0.6825 0.00000000 1.00000000 0.00000000
           1.0000000 0.6825 0.00000000 1.00000000 0.00000000""",
    ),
    "resubstitution, deviations": (
        lambda t: by_threshold(t, "resubst")[DEVIATIONS],
        """0.02330434 0.00000000 0.000000000 0.000000000
           0.02387835 0.00000000 0.012912527 0.008753977
           0.02501597 0.03487669 0.029445092 0.036146840
           0.02399320 0.04367198 0.028660654 0.048407426
           0.02304920 0.04165356 0.020515321 0.050717125
           0.02283069 0.03371452 0.012912527 0.043647108
           0.02315362 0.02033062 0.007285495 0.028254764
           0.02330434 0.00000000 0.000000000 0.000000000
           0.02330434 0.00000000 0.000000000 0.000000000
           0.02330434 0.00000000 0.000000000 0.000000000""",
    ),
    "resubstitution, AUC on each row": (
        lambda t: by_threshold(t, "resubst")[["AUC", "AUC.sd"]],
        "0.6928413 0.02829281 " * 10,
    ),
    "optimal thresholds": (
        lambda t: r.optimal_thresholds(t.scores, req_sens=0.9, req_spec=0.9, FPC=1, FNC=1).T[1:],
        """0.5000 0.3200 0.3600 0.3600 0.4800 0.3700 0.3175 0.3174214 0.3200 0.1700 0.4800 0.4800
           0.5000 0.3200 0.3600 0.3600 0.4900 0.3700 0.3175 0.3175 0.3100 0.1800 0.4700 0.4900""",
    ),
    "mean predictions": (lambda t: t.scores[["croisee", "resubst"]].mean(), "0.3174214 0.3175"),
}


@pytest.fixture(scope="module")
def twin(run_twin):
    return run_twin("admissions", files={SIMULATED: UCLA})


@pytest.mark.parametrize("name", FIGURES)
def test_figure(twin, assert_rounds_to, name):
    compute, published = FIGURES[name]
    assert_rounds_to(compute(twin), published)


def test_walds_tests(twin):
    rank = r.wald_test(b=twin.b, Sigma=twin.Sigma, Terms=[4, 5, 6])
    contrast = r.wald_test(b=twin.b, Sigma=twin.Sigma, L=twin.L)
    assert "X2 = 20.9, df = 3, P(> X2) = 0.00011" in str(rank)
    assert "X2 = 5.5, df = 1, P(> X2) = 0.019" in str(contrast)


@pytest.mark.live
def test_the_report_agrees_with_r_on_the_real_file(reports, tmp_path):
    for name in ("admissions.qmd", "admissions.py"):
        shutil.copy(reports / name, tmp_path)
    shutil.copyfile(UCLA, tmp_path / SIMULATED)
    assert_parity(tmp_path / "admissions.qmd", live=True)
