"""Random fits against a running R. PYGLMR_PROBLEMS sets how many (the default is a quick share).

A miss is excused only where R disagrees with itself: on another BLAS kernel, or with the rows in
the opposite order, which changes nothing but the rounding.
"""

import json
import os
import re
import subprocess
import warnings

import numpy as np
import pytest

import pyglmr as r
from pyglmr.core.values import unpack

from .random_problems import random_problem

pytestmark = pytest.mark.live

COUNT = int(os.environ.get("PYGLMR_PROBLEMS", "150"))
TOLERANCE = 1e-8

R_REPORT = r"""
quoted <- function(x) paste0("[", paste(encodeString(x, quote = '"'), collapse = ","), "]")
report <- function(fit, d) {
  said <- character()
  out <- withCallingHandlers(tryCatch({
    m <- fit
    s <- summary(m)
    p <- predict(m, d[rownames(m$model)[1:5], ], type = "response", se.fit = TRUE)
    values <- list(coef = coef(m), se = sqrt(diag(vcov(m))), deviance = m$deviance,
                   null = m$null.deviance, aic = m$aic, iter = m$iter, fitted = fitted(m),
                   pearson = residuals(m, "pearson"), fit = p$fit, se_fit = p$se.fit)
    c(lapply(values, sprintf, fmt = "%.17g"), list(text = capture.output(s, m)))
  }, error = function(e) list(error = conditionMessage(e))),
  warning = function(w) { said <<- c(said, conditionMessage(w)); invokeRestart("muffleWarning") })
  out$warnings <- unique(said)
  cat("{", paste0('"', names(out), '":', sapply(out, quoted), collapse = ","), "}\n")
}
"""


def in_r(problems, folder, kernel=None, reverse=False):
    script = folder / "problems.R"
    turned = "; d <- d[nrow(d):1, ]" * reverse
    calls = [f"d <- {p.r_data()}{turned}\nreport({p.r_call()}, d)" for p in problems]
    script.write_text(R_REPORT + "\n".join(calls), encoding="utf-8")
    settings = {"LANGUAGE": "en"} | ({"OPENBLAS_CORETYPE": kernel} if kernel else {})
    run = subprocess.run(
        ["Rscript", script], capture_output=True, check=True, env=os.environ | settings
    )
    return [json.loads(line) for line in run.stdout.splitlines()]


def in_python(problem):
    with warnings.catch_warnings(record=True, action="always") as said, r.options(strict_r=True):
        try:
            m = problem.fit()
            s = r.summary(m)
            p = r.predict(m, problem.data.loc[m.y.index[:5]], type="response", se_fit=True)
            values = {
                **{"coef": r.coef(m), "se": m.std_errors, "deviance": m.deviance, "aic": m.aic},
                **{"null": m.null_deviance, "iter": m.iter, "fitted": r.fitted(m)},
                **{"pearson": r.residuals(m, "pearson"), "fit": p.fit, "se_fit": p.se_fit},
            }
            result = {name: unpack(value).floats() for name, value in values.items()}
            result["text"] = f"{s}\n{m}".split("\n")
        except r.PyglmrError as error:
            result = {"error": [str(error)]}
    return result | {"warnings": [str(warning.message) for warning in said]}


def numbers(values):
    return np.array([np.nan if value == "NA" else float(value) for value in values])


def body(lines):
    return re.sub(r"Call:.*?\n\n", "", "\n".join(lines), flags=re.S)


def agree(expected, actual, floor):
    if len(expected) != len(actual):
        return False
    scale = np.nan_to_num(np.fmax(np.abs(expected), 1e-3 * floor), posinf=0)
    return np.isclose(actual, expected, rtol=0, atol=TOLERANCE * scale, equal_nan=True).all()


def differences(want, got, names=None):
    """The parts of two reports that differ; `names` limits them to some numbers."""
    if "error" in want or "error" in got:
        same = want.get("error", ["?"])[0].strip() in got.get("error", [""])[0]
        return [] if same else [f"error: {want.get('error')} against {got.get('error')}"]
    # The floors for true zeros, each on its value's own scale.
    floors = {
        "coef": numbers(want["se"]),
        "deviance": numbers(want["null"]),
        "pearson": np.nanmax(np.abs(numbers(want["pearson"]))),
    }
    found = [
        name
        for name in names or sorted(want.keys() - {"text", "warnings"})
        if not agree(numbers(want[name]), numbers(got[name]), floors.get(name, 0))
    ]
    if not names and body(want["text"]) != body(got["text"]):
        found.append("text")
    if not names and set(want["warnings"]) != set(got["warnings"]):
        found.append(f"warnings: {set(want['warnings']) ^ set(got['warnings'])}")
    return found


def test_random_fits_give_r_s_numbers_and_text(tmp_path):
    problems = [random_problem(seed) for seed in range(COUNT)]
    reports = zip(problems, in_r(problems, tmp_path), strict=True)
    compared = [(p, want, differences(want, in_python(p))) for p, want in reports]
    missed = [entry for entry in compared if entry[2]]
    again = [p for p, _, _ in missed]
    kernels = [in_r(again, tmp_path, kernel) for kernel in ("Prescott", "Sandybridge")]
    reversed_rows = in_r(again, tmp_path, reverse=True)
    by_kernel, by_order, wrong = 0, 0, []
    for (p, want, found), turned, *others in zip(missed, reversed_rows, *kernels, strict=True):
        if any(differences(want, other) for other in others):
            by_kernel += 1
        elif "1:5" not in p.r_call() and differences(want, turned, ["coef", "se", "iter"]):
            by_order += 1
        else:
            wrong.append(f"{p.seed}: {p.r_call()}: {found}")
    refused = sum("error" in want for _, want, found in compared if not found)
    print(
        f"{COUNT} problems: {COUNT - len(missed)} as in R ({refused} refused by both), "
        f"{by_kernel} where R changes with its BLAS kernel, {by_order} with the order of rows"
    )
    assert not wrong, "\n".join(wrong)
    assert len(missed) < COUNT / 10
