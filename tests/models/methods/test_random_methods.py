"""Each method on random models, against a running R. PYGLMR_PROBLEMS sets how many.

A miss is counted apart where R's own answer to that call changes with its BLAS kernel, and for
the few causes that `known_cause` names.
"""

import json
import os
import subprocess
import warnings
from collections import Counter, namedtuple

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.core.values import unpack

from ..random_problems import random_problem

pytestmark = pytest.mark.live

COUNT = int(os.environ.get("PYGLMR_PROBLEMS", "15"))
TOLERANCE = 1e-8
MORE = "~ . + k + b + t"

Trial = namedtuple("Trial", "problem call model question got")


def smaller(m):
    return r.update(m, ". ~ . - " + r.terms(m).term_labels[-1])


FOR_BOTH = {
    "influence.measures(m)$infmat": lambda m: r.influence_measures(m).infmat,
    "dfbeta(m)": r.dfbeta,
    "rstandard(m)": r.rstandard,
    "rstudent(m)": r.rstudent,
    "dffits(m)": r.dffits,
    "covratio(m)": r.covratio,
    "anova(m)": r.anova,
    'anova(smaller(m), m, test = "Cp")': lambda m: r.anova(smaller(m), m, test="Cp"),
    'drop1(m, test = "Chisq")': lambda m: r.drop1(m, test="Chisq"),
    'drop1(m, . ~ ., test = "F")': lambda m: r.drop1(m, ". ~ .", test="F"),
    f'add1(m, {MORE}, test = "F")': lambda m: r.add1(m, MORE, test="F"),
    "confint(m)": r.confint,
    "confint.default(m)": r.confint_default,
    "car::Anova(m)": r.Anova,
    "car::Anova(m, type = 3)": lambda m: r.Anova(m, type=3),
    "car::vif(m)": r.vif,
}
FOR_GLM = {
    'anova(m, test = "Rao")': lambda m: r.anova(m, test="Rao"),
    'anova(smaller(m), m, test = "Rao")': lambda m: r.anova(smaller(m), m, test="Rao"),
    'drop1(m, test = "Rao")': lambda m: r.drop1(m, test="Rao"),
    f'add1(m, {MORE}, test = "Rao")': lambda m: r.add1(m, MORE, test="Rao"),
    'confint(m, 1, 0.9, test = "Rao")': lambda m: r.confint(m, 1, 0.9, test="Rao"),
    'car::Anova(m, test.statistic = "F")': lambda m: r.Anova(m, test_statistic="F"),
    'car::Anova(m, 3, "Wald")': lambda m: r.Anova(m, 3, "Wald"),
}
FOR_NEGBIN = {
    "c(m$theta, m$SE.theta, m$aic, m$deviance, m$null.deviance, m$iter)": lambda m: [
        *(m.theta, m.se_theta, m.aic, m.deviance, m.null_deviance, m.iter)
    ],
    "coef(summary(m))[, 1:2]": lambda m: r.summary(m).coefficients.iloc[:, :2],
}

R_REPORT = r"""
quoted <- function(x) paste0("[", paste(encodeString(x, quote = '"'), collapse = ","), "]")
smaller <- function(m) update(m, paste(". ~ . -", tail(attr(terms(m), "term.labels"), 1)))
report <- function(answer) {
  said <- character()
  out <- withCallingHandlers(tryCatch({
    value <- suppressMessages(answer)
    list(numbers = sprintf("%.17g", as.numeric(as.matrix(value))), columns = format(NCOL(value)),
         text = if (inherits(value, "anova")) capture.output(value) else character())
  }, error = function(e) list(error = conditionMessage(e))),
  warning = function(w) { said <<- c(said, conditionMessage(w)); invokeRestart("muffleWarning") })
  out$warnings <- unique(said)
  cat("{", paste0('"', names(out), '":', sapply(out, quoted), collapse = ","), "}\n")
}
"""


def models(seed):
    """Each as its problem, R's call, our fit and the methods to try."""
    p = random_problem(seed, rows=(40, 80, 200))
    yield p, p.r_call(), p.fit, FOR_BOTH | FOR_GLM
    more = "".join(f", {name} = {code}" for name, code in p.arguments.items())
    rest = f"{p.formula}, d{more}, na.action = {p.na_action})"
    options = p.arguments | {"na_action": p.na_action}
    if p.family in ("gaussian", "Gamma"):
        yield p, f"lm({rest}", lambda: r.lm(p.formula, p.data, **options), FOR_BOTH
    if "poisson" in p.family and "offset" not in options:
        q = random_problem(seed, rows=(40, 80, 200))
        q.data["y"] = (q.data["y"] * np.random.default_rng(seed).gamma(2, 0.5, len(q.data))).round()
        yield q, f"MASS::glm.nb({rest}", lambda: r.glm_nb(q.formula, q.data, **options), FOR_NEGBIN


def in_r(trials, folder, kernel=None):
    code, last = [R_REPORT], None
    for problem, call, _, question, _ in trials:
        if (problem.seed, call) != last:
            code.append(f"d <- {problem.r_data()}\nm <- try(suppressWarnings({call}), TRUE)")
        last = problem.seed, call
        code.append(f"report({question})")
    script = folder / "methods.R"
    script.write_text("\n".join(code), encoding="utf-8")
    settings = {"LANGUAGE": "en"} | ({"OPENBLAS_CORETYPE": kernel} if kernel else {})
    run = subprocess.run(
        ["Rscript", script], capture_output=True, check=True, env=os.environ | settings
    )
    return [json.loads(line) for line in run.stdout.splitlines()]


def in_python(method, model):
    with warnings.catch_warnings(record=True, action="always") as said:
        try:
            value = method(model)
        except (r.PyglmrError, r.Unsupported) as error:
            return {"error": [str(error)]}
    columns = [c for _, c in value.items()] if isinstance(value, pd.DataFrame) else [value]
    is_anova = getattr(value, "attrs", {}).get("r_class") == "anova"
    return {
        "numbers": np.concatenate([unpack(column).floats() for column in columns]),
        "text": repr(value).split("\n") if is_anova else [],
        "warnings": [str(warning.message) for warning in said],
    }


def numbers(report):
    return np.array([np.nan if x == "NA" else float(x) for x in report["numbers"]])


def difference(want, got):
    if "error" in want or "error" in got:
        same = "error" in want and "error" in got
        return None if same else f"error: {want.get('error')} against {got.get('error')}"
    expected, actual = numbers(want), numbers(got)
    if len(expected) != len(actual):
        return f"{len(expected)} numbers against {len(actual)}"
    # The floor for true zeros is a thousandth of their column's scale, or 1e-5 of the table's.
    sizes = np.nan_to_num(np.abs(expected), posinf=0).reshape(int(want["columns"][0]), -1)
    scale = np.fmax(sizes, 1e-3 * sizes.max(axis=1, keepdims=True)).ravel().clip(1e-5 * sizes.max())
    close = np.isclose(actual, expected, rtol=0, atol=TOLERANCE * scale, equal_nan=True)
    if not close.all():
        return f"number {close.argmin()}: {expected[close.argmin()]} and {actual[close.argmin()]}"
    if want["text"] != got["text"]:
        return "text"
    strays = set(want["warnings"]) ^ set(got["warnings"])
    return f"warnings: {strays}" if strays else None


def known_cause(trial, want, found):
    model = trial.model
    if model.r_class[0] == "lm" and model.aliased.any() and trial.question == "car::Anova(m)":
        return "car refits an aliased lm as a glm, without its offset or its backticks"
    if found == "text" and "smaller" in trial.question and smaller(model).rank == model.rank:
        return "the numbers agree, and the text shows the rounding between two equal fits"
    if model.separated and "warn" not in found:
        return "the data are separated"
    if model.family.is_binomial and "warn" not in found:
        # There 1 - mu keeps under seven digits, on both sides.
        mu = model.fitted_values
        return (
            "a fitted probability is within 1e-9 of 0 or 1" if min(*mu, *(1 - mu)) < 1e-9 else None
        )
    return None


def test_methods_give_r_s_numbers_on_random_models(tmp_path):
    trials = []
    with r.options(strict_r=True), warnings.catch_warnings(action="ignore"):
        for problem, call, fit, methods in (m for seed in range(COUNT) for m in models(seed)):
            try:
                model = fit()
            except r.PyglmrError:
                continue
            trials += [
                Trial(problem, call, model, q, in_python(f, model)) for q, f in methods.items()
            ]
    answered = zip(trials, in_r(trials, tmp_path), strict=True)
    missed = [(trial, want) for trial, want in answered if difference(want, trial.got)]
    again = [in_r([trial for trial, _ in missed], tmp_path, k) for k in ("Prescott", "Sandybridge")]
    tally, wrong = Counter(), []
    for (trial, want), *others in zip(missed, *again, strict=True):
        found = difference(want, trial.got)
        unstable = any(difference(want, other) for other in others)
        if (
            cause := "R changes with its BLAS kernel"
            if unstable
            else known_cause(trial, want, found)
        ):
            tally[cause] += 1
        else:
            wrong.append(f"{trial.problem.seed}: {trial.question}: {found} | {trial.call}")
    print(f"{len(trials)} calls: {len(trials) - len(missed)} as in R, {dict(tally)}")
    assert not wrong, "\n".join(wrong)
    assert len(missed) < len(trials) / 10
