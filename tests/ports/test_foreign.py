"""Adapters, the assertion on one object, and other libraries in a twin's own cells."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import pyglmr as r
from pyglmr.parity import Case, Verdict, assert_matches, verify
from pyglmr.parity.accepting import accept
from pyglmr.parity.ports.names import term_key
from pyglmr.parity.terminal import explain

HERE = Path(__file__).parent
SCRIPT = HERE / "study" / "analyse.R"
FIXTURES = HERE.parents[1] / "fixtures" / "parity"
FORMULA = "event ~ arm + age + np.log(visits + 1)"


@pytest.fixture(scope="module")
def d():
    trial = pd.read_csv(HERE / "cases" / "data" / "clinical.csv")
    return trial.assign(event=(trial["relapse"] == "yes") * 1, logs=np.log1p(trial["visits"]))


def with_scikit_learn(d):
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    columns = make_column_transformer(
        (StandardScaler(), ["logs", "age"]), (OneHotEncoder(drop="first"), ["arm"])
    )
    return make_pipeline(columns, LogisticRegression(C=np.inf, tol=1e-10)).fit(d, d["event"])


def with_glum(d):
    from glum import GeneralizedLinearRegressor

    options = {"formula": "event ~ logs + arm + age", "drop_first": True, "gradient_tol": 1e-9}
    return GeneralizedLinearRegressor(family="binomial", **options).fit(d)


def on_arrays(d):
    x = pd.get_dummies(d[["logs", "arm", "age"]], drop_first=True).to_numpy(float)
    return sm.Logit(d["event"].to_numpy(), sm.add_constant(x, prepend=False)).fit(disp=0)


FITS = {
    "GLM": lambda d: smf.glm(FORMULA, d, family=sm.families.Binomial()).fit(),
    "Logit": lambda d: smf.logit(FORMULA, d).fit(disp=0),
    "arrays": on_arrays,
    "pipeline": with_scikit_learn,
    "glum": with_glum,
    "pyglmr": lambda d: r.glm("event ~ logs + age + arm", family="binomial", data=d),
}


@pytest.mark.parametrize("library", FITS)
def test_a_fit_of_each_library_matches_and_one_on_other_rows_does_not(d, library):
    assert_matches(FITS[library](d), SCRIPT, "fit")
    with pytest.raises(AssertionError, match=r"fit\$coefficients"):
        assert_matches(FITS[library](d[1:]), SCRIPT, "fit")


def test_a_frame_of_polars_matches(d):
    import polars as pl

    trial = pl.read_csv(HERE / "cases" / "data" / "clinical.csv")
    assert_matches(trial.group_by("sex", "arm").agg(pl.mean("age")), SCRIPT, "by.arm")
    with pytest.raises(AssertionError, match=r"by.arm\$age"):
        assert_matches(trial.group_by("sex", "arm").agg(pl.max("age")), SCRIPT, "by.arm")
    with pytest.raises(r.PyglmrError, match="has no variable 'by_arm'"):
        assert_matches(1, SCRIPT, "by_arm")


@pytest.mark.parametrize(
    "spellings",
    [
        ("fb", "f_b", "f[b]", "f[T.b]", "C(f)[T.b]", "factor(f)b", "C(f, Treatment('a'))[T.b]"),
        ("(Intercept)", "Intercept", "const"),
        ("x:fb", "C(f)[T.b]:x"),
        ("I(x^2)", "I(x ** 2)"),
        ("log(x)", "np.log(x)"),
        ("factor(rank)2", "C(rank)[T.2.0]"),
    ],
)
def test_a_term_has_one_key(spellings):
    assert len(set(map(term_key, spellings))) == 1


def test_other_terms_have_other_keys():
    terms = ("age<25", "age>25", "x-1", "x1", "x:fb", "xfb", "log(x)", "x", "I(x^2)")
    assert len(set(map(term_key, terms))) == len(terms)


ADAPTER = """
from pyglmr.parity import Fit, adapter

@adapter("__main__.Homemade")
def read(model):
    return Fit(terms=list(model.params.index), estimates=model.params * {factor})
"""
HOMEMADE = """
class Homemade:
    params = getattr(smf.logit("event ~ arm + age + np.log1p(visits)", d), "fit")(disp=0).params

fit = Homemade()
"""


@pytest.mark.parametrize(("factor", "verdict"), [(1, Verdict.EQUIVALENT), (2, Verdict.DIFFERENT)])
def test_a_user_can_add_an_adapter(study, factor, verdict):
    case = study(toml='adapters = ["ours.py"]')
    (case.folder / "ours.py").write_text(ADAPTER.format(factor=factor))
    case.twin_path.write_text(case.twin_path.read_text().partition("fit = ")[0] + HOMEMADE)
    assert next(one for one in verify(case).outcomes if one.r.line == 4).verdict is verdict


TWIN = """import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
import pyglmr as r

# %% R 1
d = pd.read_csv("../cases/data/clinical.csv")
# %% R 2
m = smf.glm("visits ~ age + sex", d, family=sm.families.Poisson()).fit()
# %% R 3
print(m.summary())
# %% R 4
peak = m.fittedvalues.max()
# %% R 5
r.show(r.mean(d["age"]))
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("", "", None, ""),
        ('clinical.csv")', 'clinical.csv")[:-1]', 1, ""),
        ("Poisson()", "Gaussian()", 2, "family"),
        (".fit()", '.fit(scale="X2")', 3, "dispersion"),
        (".max()", ".max() * 1.001", 4, ""),
        ("peak =", "top =", 4, ""),
        # Only what comes from another library's fit has the wider tolerance.
        ('d["age"])', 'd["age"]) * 1.000001', 5, ""),
    ],
)
def test_a_twins_cell_may_use_another_library(study, old, new, line, cause):
    script = study().folder / "gaps.R"
    script.with_suffix(".py").write_text(TWIN.replace(old, new) if old else TWIN)
    comparison = verify(Case(script))
    failing = [one for one in comparison.outcomes if one.verdict.fails]
    assert (failing[0].r.line if failing else None) == line, explain(comparison).plain
    assert {f.cause for one in failing[:1] for f in one.findings} - {""} == {cause} - {""}


def test_markers_with_no_pyglmr_make_a_port_of_each_cell(study):
    script = study().folder / "gaps.R"
    plain = TWIN.replace("import pyglmr as r\n", "").replace('r.show(r.mean(d["age"]))', "{}")
    for code, passes in (("d.age.mean()", True), ("d.age.median()", False)):
        script.with_suffix(".py").write_text(plain.format(f"print('Mean age', {code})"))
        assert verify(Case(script)).passed is passes


def test_a_twin_takes_a_tolerance_and_an_acceptance(tmp_path):
    script = Path(shutil.copytree(FIXTURES, tmp_path / "case")) / "sample.R"
    twin = script.with_suffix(".py")
    code = twin.read_text()
    twin.write_text(code.replace("r.show(r.coef(m))", "r.show(r.coef(m) * 1.00001)"))
    assert not verify(Case(script, tolerance=1e-6)).passed
    assert verify(Case(script, tolerance=1e-4)).passed
    accept(Case(script), ["9"], "why", "who")
    assert verify(Case(script)).counts[Verdict.ACCEPTED] == 1
    twin.write_text(code.replace("r.show(r.coef(m))", "r.show(r.coef(m) * 1.0001)"))
    assert not verify(Case(script)).passed
    accept(Case(script), ["9"], "why", "who", tolerance=2e-4)
    assert verify(Case(script)).passed


def test_pytest_runs_a_port_as_any_case(study):
    case = study(("(fit.params)", "(fit.params) * 2"))
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-p",
        "no:cacheprovider",
        "--parity",
        ".",
        "analyse.R",
    ]
    run = subprocess.run(command, cwd=case.folder, capture_output=True, text=True)
    assert "2 failed, 15 passed" in run.stdout
    assert "analyse.R::R6" in run.stdout
