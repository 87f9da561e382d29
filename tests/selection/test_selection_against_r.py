"""Seeded random searches and cross-validations, against a running R."""

import json
import os
import subprocess
import warnings
from contextlib import suppress

import numpy as np
import pytest

import pyglmr as r
from pyglmr.stats.step import candidates

from .random_searches import random_searches

pytestmark = pytest.mark.live

COUNT = int(os.environ.get("PYGLMR_PROBLEMS", "66"))
SEARCHES = list(random_searches(COUNT, (60, 150, 400)))

R_REPORT = r"""
listed <- function(x) paste0("[", paste(encodeString(x, quote = '"'), collapse = ","), "]")
attempt <- function(x) listed(tryCatch(suppressWarnings(x), error = function(e) character()))
report <- function(fit, search, seed) {
  m <<- tryCatch(suppressWarnings(fit), error = function(e) NULL)
  s <- NULL
  text <- attempt(capture.output(s <- search))
  set.seed(seed)
  delta <- attempt(sprintf("%.17g", boot::cv.glm(d, m, K = 5)$delta))
  cat("[", text, ",", attempt(sprintf("%.17g", s$anova$AIC)), ",", delta, "]\n")
}
"""


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    script = tmp_path_factory.mktemp("selection") / "searches.R"
    calls = [
        f"d <- {s.problem.r_data()}\nreport({s.problem.r_call()}, {s.r_call()}, {s.problem.seed})"
        for s in SEARCHES
    ]
    script.write_text(R_REPORT + "\n".join(calls), encoding="utf-8")
    run = subprocess.run(["Rscript", script], capture_output=True, check=True)
    return dict(zip(map(id, SEARCHES), map(json.loads, run.stdout.splitlines()), strict=True))


def numbers(texts):
    return np.array([float(text.replace("NA", "nan")) for text in texts])


def each_search(test):
    return pytest.mark.parametrize("search", SEARCHES, ids=lambda s: s.problem.seed)(test)


@each_search
def test_the_search_takes_rs_path(search, answers, monkeypatch):
    text, path, _ = answers[id(search)]
    with warnings.catch_warnings(record=True, action="always") as said, suppress(r.PyglmrError):
        r.step(search.problem.fit(), search.scope, 0, search.direction, 0, k=search.k)
    if any(getattr(warning.message, "departure", "") == "divergence" for warning in said):
        pytest.skip("R's own digits are unstable in a diverged fit")
    with r.options(strict_r=True):
        if not text:
            with pytest.raises(r.PyglmrError):
                search.run(trace=1)
            return
        traced, printed = search.run(trace=1)
        monkeypatch.setattr(candidates, "_SMALL", 0)
        silent, _ = search.run()
    for found in (traced, silent):
        np.testing.assert_allclose(found.anova["AIC"], numbers(path), rtol=1e-8)
    # Between two terms that give the same model, R's order is that of its rounding errors.
    if not {"twice", "total"} & set(r.all_vars(search.problem.formula)):
        assert printed.splitlines() == text


@each_search
def test_cross_validation_gives_rs_deltas(search, answers):
    problem, (_, _, delta) = search.problem, answers[id(search)]
    with r.options(strict_r=True), warnings.catch_warnings(action="ignore"):
        r.set_seed(problem.seed, sample_kind="Rejection")
        if not delta:
            with pytest.raises(r.PyglmrError):
                r.cv_glm(problem.data, problem.fit(), K=5)
            return
        ours = r.cv_glm(problem.data, problem.fit(), K=5).delta
    np.testing.assert_allclose(np.asarray(ours, float), numbers(delta), rtol=1e-8)
