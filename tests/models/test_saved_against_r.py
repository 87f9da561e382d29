"""Random fits that a running R fitted and saved, against R's predictions from them."""

import json
import os
import subprocess
import warnings
from fractions import Fraction

import numpy as np
import pytest

import pyglmr as r
from pyglmr.core.values import unpack

from .random_problems import random_problem, seeds

pytestmark = pytest.mark.live

COUNT = 300
TOLERANCE = 1e-10
# With a calendar year and its square, R's own standard errors of predictions are further than
# that from their exact values, as the last test shows. Those alone are held to this bound.
SQUARED_YEAR_TOLERANCE = 1e-9

# One fit in three is saved whole, one without its model frame, and one without any of its rows.
R_SAVE = r"""
keep <- function(seed, fit, d) {
  m <- tryCatch(suppressWarnings(fit), error = function(e) NULL)
  if (is.null(m)) return(invisible())
  rows <- head(rownames(m$model), 12)
  p <- suppressWarnings(lapply(c(link = "link", response = "response"), function(type)
    predict(m, d[rows, ], type = type, se.fit = TRUE)))
  values <- list(rows = as.numeric(rows), coef = coef(m),
    se = suppressWarnings(sqrt(diag(vcov(m)))),
    link = p$link$fit, link_se = p$link$se.fit, response = p$response$fit,
    response_se = p$response$se.fit, hat = rowSums(qr.Q(m$qr)[, seq_len(m$rank), drop = FALSE]^2))
  if (seed %% 3) m$model <- NULL
  if (seed %% 3 == 2) m[c("data", "y", "linear.predictors", "fitted.values", "effects")] <- NULL
  saveRDS(m, sprintf("%d.rds", seed), compress = FALSE)
  texts <- sapply(values, function(x) paste0('"', sprintf("%.17g", x), '"', collapse = ","))
  fields <- paste0('"', names(texts), '":[', texts, "]", collapse = ",")
  cat(sprintf('{"seed":%d,%s}\n', seed, fields))
}
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Each problem that R can fit, its file, and R's results."""
    folder = tmp_path_factory.mktemp("saved")
    problems = {seed: random_problem(seed, rows=(30, 60, 150)) for seed in seeds(COUNT + 40)}
    calls = [f"d <- {p.r_data()}\nkeep({seed}, {p.r_call()}, d)" for seed, p in problems.items()]
    (folder / "fits.R").write_text(R_SAVE + "\n".join(calls), encoding="utf-8")
    settings = os.environ | {"LANGUAGE": "en"}
    printed = subprocess.check_output(["Rscript", "fits.R"], cwd=folder, env=settings)
    found = []
    for line in printed.splitlines():
        results = json.loads(line)
        seed = results.pop("seed")
        numbers = {
            k: np.array([x.replace("NA", "nan") for x in v], float) for k, v in results.items()
        }
        found.append((problems[seed], folder / f"{seed}.rds", numbers))
    return found


def compute(model, new):
    results = {"coef": r.coef(model), "se": model.std_errors}
    for kind in ("link", "response"):
        results[kind], results[f"{kind}_se"], _ = r.predict(model, new, type=kind, se_fit=True)
    return {name: unpack(value).floats() for name, value in results.items()}


def measure_error(ours, theirs):
    """The largest gap, as a share of the largest value."""
    if not np.array_equal(np.isnan(ours), np.isnan(theirs)):
        return np.inf
    return np.nanmax(np.abs(ours - theirs), initial=0) / np.nanmax(np.abs(theirs), initial=1e-300)


def test_saved_fits_predict_as_in_r_before_and_after_the_model_file(saved, tmp_path):
    misses = {}
    for problem, file, theirs in saved:
        new = problem.data.loc[theirs["rows"].astype(int)]
        with warnings.catch_warnings(action="ignore"):
            model = r.read_rds(file)
            r.write_model(model, tmp_path / "model.json")
            before, after = compute(model, new), compute(r.read_model(tmp_path / "model.json"), new)
        for name, ours in before.items():
            error = max(measure_error(one, theirs[name]) for one in (ours, after[name]))
            if not error <= TOLERANCE:
                misses[problem.seed, name] = error
                assert "I(year^2)" in problem.formula, misses
                assert name.endswith("_se") and error <= SQUARED_YEAR_TOLERANCE, misses
    assert len(saved) - len({seed for seed, _ in misses}) >= COUNT


def test_the_rows_are_found_where_the_file_has_them(saved):
    """Leverages need the design, and the working weights of R's last iteration."""
    misses = {}
    for problem, file, theirs in saved[:120]:
        model = r.read_rds(file)
        assert model.has_rows == (problem.seed % 3 < 2), problem.seed
        if model.has_rows and problem.na_action == "na.omit":
            with warnings.catch_warnings(action="ignore"):
                error = measure_error(unpack(r.hatvalues(model)).floats(), theirs["hat"])
            if not error <= 1e-8:
                misses[problem.seed] = error
    assert not misses


def test_with_a_squared_year_r_is_itself_beyond_the_tolerance(saved):
    """The exact errors come from R's own triangle, in rational arithmetic."""
    errors = []
    for problem, file, theirs in saved:
        if "I(year^2)" not in problem.formula or not (model := r.read_rds(file)).has_rows:
            continue
        design = r.model_matrix(model).loc[theirs["rows"].astype(int)].to_numpy()
        root, variances = model.fit.cholesky.root, []
        for row in design[:, ~model.aliased]:
            solved = []
            for k, value in enumerate(row):
                known = sum(Fraction(root[i, k]) * one for i, one in enumerate(solved))
                solved.append((Fraction(value) - known) / Fraction(root[k, k]))
            variances.append(float(sum(one * one for one in solved)) * model.dispersion)
        errors.append(measure_error(theirs["link_se"], np.sqrt(variances)))
    assert TOLERANCE < max(errors) < SQUARED_YEAR_TOLERANCE


R_USE = r"""
load("ours.RData")
theirs <- list(
  glm = glm(breaks ~ wool * tension, quasi(power(1 / 3), "mu"), warpbreaks),
  lm = lm(Ozone ~ poly(Temp, 2) + splines::ns(Wind, 3) + scale(Day) + factor(Month), airquality,
          weights = Temp, offset = log(Temp), na.action = na.exclude),
  nb = MASS::glm.nb(Days ~ Eth + Age, MASS::quine),
  tweedie = glm(count ~ spray, statmod::tweedie(1.5, 0), InsectSprays))
rows <- list(glm = warpbreaks, lm = airquality, nb = MASS::quine, tweedie = InsectSprays)
for (name in names(theirs)) {
  use <- function(m) list(coef(summary(m)), predict(m, rows[[name]][c(3, 30), ], se.fit = TRUE),
    predict(m, type = "response"), residuals(m), AIC(m), hatvalues(m), drop1(m)[1:2],
    model.matrix(m)[, ], as.data.frame(suppressWarnings(anova(m)))[1:2], coef(update(m, . ~ 1)))
  verdict <- all.equal(use(ours[[name]]), use(theirs[[name]]), tolerance = 1e-8)
  cat(name, verdict, "\n")
}
"""


def test_r_uses_the_fits_that_we_save(tmp_path):
    warpbreaks, airquality, quine = map(r.data, ("warpbreaks", "airquality", "quine"))
    InsectSprays = r.data("InsectSprays")
    ours = {
        "glm": r.glm("breaks ~ wool * tension", r.quasi(r.power(1 / 3), "mu"), warpbreaks),
        "lm": r.lm(
            "Ozone ~ poly(Temp, 2) + splines::ns(Wind, 3) + scale(Day) + factor(Month)",
            airquality,
            weights="Temp",
            offset="log(Temp)",
            na_action="exclude",
        ),
        "nb": r.glm_nb("Days ~ Eth + Age", quine),
        "tweedie": r.glm("count ~ spray", r.tweedie(1.5, 0), InsectSprays),
    }
    r.save(ours=ours, quine=quine, file=tmp_path / "ours.RData")
    (tmp_path / "use.R").write_text(R_USE)
    printed = subprocess.check_output(["Rscript", "use.R"], cwd=tmp_path, text=True)
    assert printed.split() == [word for name in ours for word in (name, "TRUE")]
