"""The power variances, beyond what fixtures/models/tweedie.R shows."""

import subprocess

import numpy as np
import pytest

import pyglmr as r

SPRAYS = r.data("InsectSprays")


@pytest.mark.parametrize("power", [0.5, 1.5, 1.9])
def test_quasi_with_a_power_is_the_tweedie_fit(power):
    quasi = r.glm("count ~ spray", r.quasi("log", f"mu^{power}"), SPRAYS)
    tweedie = r.glm("count ~ spray", r.tweedie(power, 0), SPRAYS)
    assert quasi.deviance == tweedie.deviance
    assert r.vcov(quasi).equals(r.vcov(tweedie))


@pytest.mark.parametrize(
    ("formula", "power", "complaint"),
    [("count ~ spray", 2.5, "count is 0 in row 25"), ("I(count - 1) ~ spray", 1.5, "is -1 in row")],
)
def test_a_response_of_infinite_deviance_is_named(formula, power, complaint):
    with pytest.raises(r.PyglmrError, match=complaint):
        r.glm(formula, r.tweedie(power, 0), SPRAYS)


@pytest.mark.parametrize("power", ["sqrt", np.nan, [1, 2]])
def test_a_power_is_one_number(power):
    with pytest.raises(r.PyglmrError, match="should be a number"):
        r.tweedie(1.5, power)


@pytest.mark.live
def test_random_fits_are_rs(tmp_path):
    rng, calls, ours = np.random.default_rng(5), [], []
    for i in range(40):
        power, link = rng.choice([0, 1, 1.1, 1.5, 1.85, 2, 2.6, 3]), rng.choice([0, 0, -0.25, 0.5])
        x, w = rng.uniform(size=80), rng.uniform(0.5, 2, 80)
        claims = rng.poisson(3 * np.exp(x)) + (power >= 2)
        data = r.data_frame(x=x, w=w, y=rng.gamma(3 * claims, 2))
        data.to_csv(path := tmp_path / f"{i}.csv", index=False)
        calls.append(f"show(glm(y ~ x, tweedie({power}, {link}), read.csv('{path.name}'), w))")
        m = r.glm("y ~ x", r.tweedie(power, link), data, "w")
        ours.append([*r.coef(m), *m.std_errors, m.deviance, m.null_deviance, m.iter])
    show = "show <- function(m) cat(sprintf('%.17g', c(coef(summary(m))[, 1:2], m$deviance,"
    script = ["library(statmod)", show, "m$null.deviance, m$iter)), '\\n')", *calls]
    (tmp_path / "fits.R").write_text("\n".join(script))
    printed = subprocess.check_output(["Rscript", "fits.R"], cwd=tmp_path, text=True)
    np.testing.assert_allclose(ours, np.loadtxt(printed.splitlines()), rtol=1e-8)
