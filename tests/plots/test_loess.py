import subprocess

import numpy as np
import pytest

from pyglmr.core.conditions import PyglmrError
from pyglmr.stats.loess import fit_loess

DESIGNS = """
set.seed(1)
for (i in 1:150) {
  n <- sample(8:250, 1)
  x <- switch(i %% 3 + 1, rexp(n), sample(18:60, n, TRUE), sample(6, n, TRUE))
  y <- rnorm(n)
  w <- if (i %% 2) rep(1, n) else runif(n)
  span <- sample(c(0.6, 0.75, 1, 2), 1)
  at <- seq(min(x), max(x), length.out = 7)
  fit <- suppressWarnings(loess(y ~ x, span = span, weights = w))
  p <- suppressWarnings(predict(fit, data.frame(x = at), se = TRUE))
  for (v in list(x, y, w, span, at, p$fit, p$se.fit, p$df)) cat(sprintf("%.17g", v), "\\n")
}
"""


@pytest.mark.live
def test_loess_is_rs_on_random_designs_with_ties_and_weights():
    output = subprocess.check_output(["Rscript", "-"], input=DESIGNS, text=True)
    rows = [np.array(line.split(), float) for line in output.splitlines()]
    assert len(rows) == 150 * 8
    for first in range(0, len(rows), 8):
        x, y, weights, (span,), at, fit, errors, (df,) = rows[first : first + 8]
        curve = fit_loess(x, y, weights, span, at)
        np.testing.assert_allclose(curve.fit, fit, rtol=1e-9, atol=1e-10)
        np.testing.assert_allclose(curve.standard_errors, errors, rtol=1e-9)
        assert curve.df == pytest.approx(df, rel=1e-9)


def test_a_parabola_is_kept_and_not_extended():
    x = np.linspace(0, 3, 30)
    curve = fit_loess(x, x**2, np.ones(30), 0.5, np.array([0.25, 2.9, 3.5]))
    np.testing.assert_allclose(curve.fit, [0.25**2, 2.9**2, np.nan])


def test_a_neighbourhood_of_equal_values_is_refused():
    x = np.r_[np.ones(16), 2, 3, 4, 5]
    with pytest.raises(PyglmrError, match="zero-width neighborhood"):
        fit_loess(x, np.arange(20.0), np.ones(20), 0.75, x)
