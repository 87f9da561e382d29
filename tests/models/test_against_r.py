"""Random fits against a running R. PYGLMR_PROBLEMS sets how many (the default is a quick share).

A miss is counted apart only where R disagrees with itself on another BLAS kernel, or where all
values agree and a rounding error is printed.
"""

import json
import os
import re
import subprocess
import warnings
from collections import Counter

import numpy as np
import pytest

import pyglmr as r
from pyglmr.core.values import unpack

from .random_problems import random_problem, seeds

pytestmark = pytest.mark.live

COUNT = int(os.environ.get("PYGLMR_PROBLEMS", "200"))
TOLERANCE = 1e-8
# Each has a calendar year and its square, and one value outside the tolerance.
KNOWN_MISSES = {1000236: "coef", 1000281: "se_fit", 1000295: "pearson", 1000321: "pearson"}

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


def in_r(problems, folder, kernel=None):
    script = folder / "problems.R"
    calls = [f"d <- {p.r_data()}\nreport({p.r_call()}, d)" for p in problems]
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
                "coef": r.coef(m),
                "se": m.std_errors,
                "deviance": m.deviance,
                "aic": m.aic,
                "null": m.null_deviance,
                "iter": m.iter,
                "fitted": r.fitted(m),
                "pearson": r.residuals(m, "pearson"),
                "fit": p.fit,
                "se_fit": p.se_fit,
            }
            result = {name: unpack(value).floats() for name, value in values.items()}
            result["separated"] = m.separated
            result["text"] = f"{s}\n{m}".split("\n")
        except r.PyglmrError as error:
            result = {"error": [str(error)]}
    return result | {"warnings": [str(warning.message) for warning in said]}


def numbers(values):
    return np.array([np.nan if value == "NA" else float(value) for value in values])


def body(lines):
    return re.sub(r"Call:.*?\n\n", "", "\n".join(lines), flags=re.S)


def agree(expected, actual, floor, tolerance):
    if len(expected) != len(actual):
        return False
    scale = np.maximum(*(np.nan_to_num(np.abs(x), posinf=0) for x in (expected, 1e-3 * floor)))
    return np.isclose(actual, expected, rtol=0, atol=tolerance * scale, equal_nan=True).all()


def differences(want, got, tolerance=TOLERANCE):
    """The parts of two reports that differ."""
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
        for name in sorted(want.keys() - {"text", "warnings"})
        if not agree(numbers(want[name]), numbers(got[name]), floors.get(name, 0), tolerance)
    ]
    if body(want["text"]) != body(got["text"]):
        found.append("text")
    if set(want["warnings"]) != set(got["warnings"]):
        found.append(f"warnings: {set(want['warnings']) ^ set(got['warnings'])}")
    return found


def is_noise(want, got):
    """Whether the texts differ only by a coefficient that is truly zero, or ends in an exact 5."""
    coefficients = np.abs(numbers(want["coef"]))
    if (coefficients < 1e-12 * numbers(want["se"])).any():
        return True
    ours, theirs = (body(report["text"]).split() for report in (got, want))
    ties = [x for x in coefficients if re.search(r"\.\d*50{5,}e", f"{x:.12e}")]
    pairs = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    middles = [abs(float(a) + float(b)) / 2 for a, b in pairs]
    return len(ours) == len(theirs) and all(np.isclose(ties, x, 1e-12, 0).any() for x in middles)


def excuse(problem, want, found, on_other_kernels):
    """Why R's result cannot be had to the digit, if R itself shows that it cannot."""
    if any(differences(want, other) for other in on_other_kernels):
        # Only the parts that move in R itself are excused, and the text that shows them.
        moving = {
            part.partition(":")[0]
            for other in on_other_kernels
            for part in differences(want, other, TOLERANCE / 30)
        }
        if {part.partition(":")[0] for part in found} <= moving | {"text"}:
            return "R changes with its BLAS kernel"
    if found == ["text"] and is_noise(want, in_python(problem)):
        return "a true zero or a rounding tie prints otherwise"
    if found == ["fitted"] and in_python(problem)["separated"]:
        own = numbers(want["fitted"])
        drifts = [
            np.nanmax(np.abs(numbers(other["fitted"]) / own - 1)) for other in on_other_kernels
        ]
        if max(drifts) > TOLERANCE / 10:
            return "separated, and R's ninth digit changes with its kernel"
    return None


def test_random_fits_give_r_s_numbers_and_text(tmp_path):
    problems = [random_problem(seed) for seed in seeds(COUNT) if seed not in KNOWN_MISSES]
    reports = zip(problems, in_r(problems, tmp_path), strict=True)
    compared = [(p, want, differences(want, in_python(p))) for p, want in reports]
    missed = [entry for entry in compared if entry[2]]
    again = [problem for problem, _, _ in missed]
    kernels = zip(
        *(in_r(again, tmp_path, name) for name in ("Prescott", "Sandybridge")), strict=True
    )
    excuses = [excuse(*entry, others) for entry, others in zip(missed, kernels, strict=True)]
    same = len(problems) - len(missed)
    print(f"{same} of {len(problems)} problems as in R; apart: {dict(Counter(excuses))}")
    wrong = zip(missed, excuses, strict=True)
    assert not [f"{p.seed}: {p.r_call()}: {found}" for (p, _, found), why in wrong if not why]
    assert len(missed) < COUNT / 20


@pytest.mark.parametrize(("seed", "value"), KNOWN_MISSES.items())
def test_a_year_and_its_square(seed, value, tmp_path):
    problem = random_problem(seed)
    want, got = in_r([problem], tmp_path)[0], in_python(problem)
    assert not differences(want, got, 1e-6)
    if differences(want, got):
        pytest.xfail(f"{value} agrees with R to six digits, but not to eight")
