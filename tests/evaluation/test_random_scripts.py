"""The group tests, splines, QR and aov on seeded random input, as scripts that must verify."""

import numpy as np
import pytest
from typer.testing import CliRunner

from pyglmr.cli import app

pytestmark = pytest.mark.live

SIDES = ["two.sided", "less", "greater"]


def c(values):
    return f"c({', '.join('NA' if value != value else f'{value:g}' for value in values)})"


def draw_calls(rng):
    side, level = f'alternative = "{rng.choice(SIDES)}"', rng.choice([0.8, 0.95, 0.99])
    options = f"{side}, conf.level = {level}"
    n = rng.integers(8, 25)
    x, g = rng.normal(size=n).round(rng.integers(0, 3)), rng.permutation(np.arange(n) % 3)
    x[rng.integers(n)] = np.nan
    yield f"kruskal.test({c(x)}, {c(g)})"
    yield f"ecdf({c(x * 10.0 ** rng.integers(-6, 7))})"
    for shape in [(2, 2, rng.integers(2, 5)), (*rng.integers(2, 4, 2), 2)]:
        counts = f"array({c(1 + rng.poisson(rng.choice([1, 30]), np.prod(shape)))}, {c(shape)})"
        yield f"mantelhaen.test({counts}, {options})"
        yield f"mantelhaen.test({counts}, {options}, exact = TRUE)"
    events, times = rng.poisson(rng.choice([1, 12, 400]), 2), rng.integers(1, 9, 2)
    rate = round(rng.uniform(0.5, 1.5) * (events[0] + 1) / times[0], 1)
    yield f"poisson.test({events[0]}, {times[0]}, {rate}, {options})"
    yield f"poisson.test({c(events + 1)}, {c(times)}, {rng.choice([0.5, 1])}, {options})"
    trials = rng.integers(10, 40, 4)
    yield f"prop.trend.test({c(rng.binomial(trials, 0.4))}, {c(trials)}, {c(rng.normal(size=4))})"
    p = (rng.uniform(size=rng.integers(2, 9)) ** 4).round(3)
    for method in ["holm", "hochberg", "hommel", "BH", "BY"]:
        yield f'p.adjust({c(p)}, "{method}", {len(p) + rng.choice([0, 3])})'
    points = ", ".join(map(c, rng.normal(size=(2, rng.integers(1, 8)))))
    for method in ["fmm", "natural"]:
        yield f'spline({points}, n = 7, method = "{method}", xmin = -3, xmax = 3)'
    shape = rng.integers(2, 6, 2)
    matrix = f"matrix({c(rng.normal(size=shape.prod()))}, {shape[0]})"
    yield from (f"qr({matrix})", f"qr.Q(qr({matrix}), complete = TRUE)")
    y = c(rng.normal(size=n) * 10.0 ** rng.integers(-2, 4))
    yield f"d <- data.frame(x = {c(x)}, g = factor({c(g)}), y = {y})"
    yield from ("m <- aov(y ~ g * x, d)", "m", "summary(m)")
    yield ".lm.fit(cbind(1, as.numeric(d$g)), d$y)[c(2, 3, 4, 5, 9)]"
    yield f"boot::glm.diag(glm(abs(y) ~ g, {rng.choice(['Gamma', 'gaussian', 'quasipoisson'])}, d))"


def test_random_calls_verify(tmp_path):
    rng, script = np.random.default_rng(17), tmp_path / "calls.R"
    script.write_text("\n\n".join(call for _ in range(12) for call in draw_calls(rng)))
    result = CliRunner().invoke(app, ["verify", str(script)])
    assert result.exit_code == 0, result.output
    assert "partial" not in result.output
