"""What rounding noise excuses, and what it does not."""

from pathlib import Path

import pytest

from pyglmr.parity import Verdict, verify

RUNAWAY = Path(__file__).parents[2] / "fixtures" / "parity" / "runaway.R"
SUM = 'r.sum(r.residuals(cars, type="response"))'
TAIL = "r.pchisq(statistic, 1, lower_tail=False)"
MISTAKES = {
    "a sum that is small, not zero": ("zeros", SUM, f"{SUM} + 1e-8"),
    "a deviance that is small": ("zeros", "gap = full.deviance", "gap = full.deviance + 1e-6"),
    "a zero that is not squared": ("zeros", 'type="pearson") ** 2', 'type="pearson") * 2'),
    "a p-value near 1": ("zeros", TAIL, f"{TAIL} - 1e-5"),
    "a small residual": (
        "zeros",
        "show(r.residuals(partial))",
        "show(r.residuals(partial) + 1e-7)",
    ),
    "a tail that does not cancel": (
        "zeros",
        "r.dbinom(r.colon(45, 50)",
        "r.dbinom(r.colon(44, 50)",
    ),
    "a later error that is lost": ("console", "2), 3, 1)", "2), 2, 1)"),
    "a statement after an error": ("console", "third = 2", "third = 3"),
    "a coefficient beside a runaway theta": ("runaway", '"y ~ x", d', '"y ~ I(x * 1.000001)", d'),
    "a theta of no fit": ("runaway", "r.show(m.theta)", "r.show(m.theta + 0.01)"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_not_taken_for_noise(altered, mistake):
    name, old, new = MISTAKES[mistake]
    assert verify(altered((old, new), name=name)).counts[Verdict.DIFFERENT]


@pytest.mark.live
def test_r_disagrees_with_itself_on_a_runaway_theta(on_two_kernels):
    haswell, prescott = on_two_kernels(RUNAWAY, "m$theta")
    assert abs(float(haswell) / float(prescott) - 1) > 1e-8
