"""Each method on random models, against a running R. PYGLMR_PROBLEMS sets how many.

A model that we refuse must be one that R refuses, in the same words. judging.py has the excuses.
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
from .judging import difference, excuse

pytestmark = pytest.mark.live

COUNT = int(os.environ.get("PYGLMR_PROBLEMS", "15"))
KERNELS = ("Prescott", "Sandybridge")
MORE = "~ . + k + b + t"
# By seed: the cause, and how the calls that miss begin.
KNOWN_MISSES = {
    14: ("separated: R's own profile bounds move in the third digit", ("confint(m)",)),
    126: ("both sides refuse this glm.nb, in other words", ("suppressWarnings(MASS::glm.nb",)),
    144: (
        "separated under the cauchit link: R's own covariances keep two digits",
        (
            *("influence.measures", "dfbeta", "confint", "car::vif", 'car::Anova(m, 3, "Wald")'),
            *('drop1(m, test = "Rao")', f'add1(m, {MORE}, test = "Rao")'),
        ),
    ),
}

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
type_two <- function(m) {
  x <- model.matrix(m)
  inside <- attr(terms(m), "factors") > 0
  without <- function(terms) {
    fit <- lm.wfit(x[, !attr(x, "assign") %in% terms, drop = FALSE],
                   model.response(m$model) - if (is.null(m$offset)) 0 else m$offset,
                   if (is.null(m$weights)) rep(1, nrow(x)) else m$weights)
    c(sum(fit$weights * fit$residuals^2), fit$df.residual)
  }
  rows <- sapply(seq_len(ncol(inside)), function(j) {
    holding <- which(colSums(inside[inside[, j], , drop = FALSE]) == sum(inside[, j]))
    change <- without(holding) - without(setdiff(holding, j))
    if (change[2] > 0) change else c(NA, 0)
  })
  rbind(t(rows), without(NULL))
}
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


def circumstances(trial):
    model = trial.model
    if "error" in trial.got:
        return {}
    found = {"equal_fits": "smaller" in trial.question and smaller(model).rank == model.rank}
    if model.family.is_binomial:
        found["least_probability"] = min(*model.fitted_values, *(1 - model.fitted_values))
    return found


def trials_of(problem, call, fit, methods):
    try:
        model = fit()
    except r.PyglmrError as error:
        return [Trial(problem, call, None, f"suppressWarnings({call})", {"error": [str(error)]})]
    if model.r_class[0] == "lm" and model.aliased.any():
        # car loses the offset of such a model, so R works the table out from its definition.
        methods = methods | {"type_two(m)": lambda m: r.Anova(m).iloc[:, :2].astype(float).values}
        del methods["car::Anova(m)"]
    return [Trial(problem, call, model, q, in_python(f, model)) for q, f in methods.items()]


def judge(seeds, folder):
    """The number of calls, the count of each excuse, and the misses by seed and question."""
    with r.options(strict_r=True), warnings.catch_warnings(action="ignore"):
        trials = [one for seed in seeds for m in models(seed) for one in trials_of(*m)]
        answered = zip(trials, in_r(trials, folder), strict=True)
        missed = [(trial, want) for trial, want in answered if difference(want, trial.got)]
        again = [in_r([trial for trial, _ in missed], folder, kernel) for kernel in KERNELS]
        tally, wrong = Counter(), []
        for (trial, want), *others in zip(missed, *again, strict=True):
            if cause := excuse(want, trial.got, others, **circumstances(trial)):
                tally[cause] += 1
            else:
                found = f"{difference(want, trial.got)} | {trial.call}"
                wrong.append((trial.problem.seed, trial.question, found))
    return len(trials), tally, wrong


def is_known(seed, question):
    return seed in KNOWN_MISSES and question.startswith(KNOWN_MISSES[seed][1])


def test_methods_give_r_s_numbers_on_random_models(tmp_path):
    count, tally, wrong = judge(range(COUNT), tmp_path)
    print(f"{count} calls: {count - tally.total() - len(wrong)} as in R, {dict(tally)}")
    assert not [miss for miss in wrong if not is_known(*miss[:2])]
    assert tally.total() <= count / 100


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(seed, marks=pytest.mark.xfail(reason=reason, raises=AssertionError))
        for seed, (reason, _) in KNOWN_MISSES.items()
        if seed < COUNT
    ],
)
def test_known_misses(seed, tmp_path):
    assert not judge([seed], tmp_path)[2]
