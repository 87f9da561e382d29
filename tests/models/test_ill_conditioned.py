"""Raw powers of a calendar year: the one hard case on which `verify` reports a difference.

All that the script prints is identical. One working residual that it never prints agrees to 7
digits only, because R's own value does not hold 8.
"""

from pathlib import Path

import pytest

from pyglmr.parity import Case, Verdict, verify

SCRIPT = Path(__file__).with_name("unstable") / "17_raw_year_cubic.R"


@pytest.fixture(scope="module")
def findings():
    return [finding for outcome in verify(Case(SCRIPT)).outcomes for finding in outcome.findings]


def test_nothing_differs_but_the_eighth_digit_of_a_residual(findings):
    (finding,) = findings
    assert finding.verdict is Verdict.DIFFERENT
    assert finding.subject.startswith("raw$residuals")
    assert finding.digits > 6


@pytest.mark.live
def test_r_disagrees_with_itself_on_those_residuals(on_two_kernels):
    haswell, prescott = on_two_kernels(SCRIPT, "raw$residuals")
    pairs = zip(haswell.split(), prescott.split(), strict=True)
    assert max(abs(float(one) / float(other) - 1) for one, other in pairs) > 1e-8
