"""Separated, ordinal and multinomial fits, and what R shows of itself, in a port."""

import pytest

from pyglmr.parity import Verdict
from pyglmr.parity.terminal import explain

APART = 'smf.glm("event ~ sbp + spared", d, family=sm.families.Binomial()).fit()'
# The change, and the line of R that fails first.
MISTAKES = {
    "a finite estimate of a separated fit": (APART, APART.replace(", d,", ", d[1:],"), 6),
    "the same, on as many rows": (APART, APART.replace(", d,", ", d.eval('sbp = sbp * 1.01'),"), 6),
    "infinite with the other sign": (
        APART,
        APART.replace(", d,", ", d.eval('spared = -spared'),"),
        6,
    ),
    "other rows separated": ('d["age"] > 66', 'd["age"] > 67', 6),
    "another link in a separated fit": (
        APART,
        APART.replace("l()", "l(sm.families.links.Probit())"),
        6,
    ),
    "an ordinal probit": ('distr="logit"', 'distr="probit"', 9),
    "another reference level": ('MNLogit(d["band"]', 'MNLogit(2 - d["band"].cat.codes', 10),
    "the aliased column kept, and not the first": ('"sbp ~ age"', '"sbp ~ months"', 12),
    "the names of a table, which are data": ('print(sorted(d["arm"].unique()))', "", 14),
    "a wrong number under R's label, and the right one in a summary": (
        "{1 - apart.deviance /",
        "{1 - (apart.deviance + 6) /",
        17,
    ),
    "a wrong number beside a typed one that rounds to R's": ("ppf(0.5, 96)", "ppf(0.5, 99)", 18),
    "one wrong row in the printout of a fit that is right": (
        "plain.params.to_string()",
        "(plain.params * [1, 1, 1.2, 1]).to_string()",
        20,
    ),
    "a number left out, within the tolerance of another": (
        'print(d["age"].mean() + 0.002)',
        "",
        22,
    ),
    "the summary of other numbers": ('["len"]] * 100', '["len"]] * 100.2', 23),
    "a number of a table in LaTeX": ("max() + 0.25", "max() + 0.35", 24),
}


def test_only_the_infinite_estimate_and_what_r_shows_of_itself_are_set_apart(altered):
    comparison = altered("models", APART, APART)
    assert comparison.conclusion == "partial parity", explain(comparison).plain
    assert {finding.kind for _, finding in comparison.unchecked} == {"clock", "R's object"}
    findings = (one for outcome in comparison.outcomes for one in outcome.findings)
    unstable = {one.subject for one in findings if one.verdict is Verdict.UNSTABLE}
    assert unstable == {'apart$coefficients["spared"]'}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_cannot_hide_behind_them(altered, name):
    *change, line = MISTAKES[name]
    comparison = altered("models", *change)
    failing = [one.r.line for one in comparison.outcomes if one.verdict.fails]
    assert failing[:1] == [line], explain(comparison).plain
