"""Faithful twins of everyday scripts pass against fingerprints, and their wrong variants do not."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import pyglmr as r
from pyglmr.parity import Case, record, verify
from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.compare.kept_printouts import comparable_lines
from pyglmr.parity.compare.values import agree
from pyglmr.parity.outcomes import Verdict
from pyglmr.parity.recorder.capture import capture
from pyglmr.parity.recorder.concealing import conceal
from pyglmr.parity.recording import Step

SUMMARY = """
Call:
glm(formula = y ~ x, family = poisson, data = d)

Coefficients:
              Estimate Std. Error z value Pr(>|z|)
(Intercept)  3.045e+00  1.709e-01  17.815   <2e-16 ***
x           -3.242e-17  2.000e-01   0.000   1.0000

    Null deviance: 1.0581e+01  on 8  degrees of freedom
Residual deviance: 4.4409e-15  on 0  degrees of freedom
"""
EDITS = [
    ("data = d)", "\n    data = data)", True),
    ("-3.242e-17", " 1.338e-15", True),
    ("4.4409e-15", "-1.3323e-15", True),
    ("-3.242e-17", "-3.242e-08", False),
    ("4.4409e-15", "4.4409e-06", False),
    ("2.000e-01", "2.001e-01", False),
    ("3.045e+00", "3.046e+00", False),
    ("on 0", "on 1", False),
    ("x    ", "z    ", False),
]


def lines_of(text):
    return np.array(text.split("\n"), object)


@pytest.mark.parametrize(("old", "new", "passes"), EDITS)
def test_a_kept_summary_may_differ_only_by_its_call_and_its_true_zeros(old, new, passes):
    edited = SUMMARY.replace(old, new)
    assert (comparable_lines(edited) == comparable_lines(SUMMARY)) is passes
    kept = capture(lines_of(SUMMARY))
    (step,) = conceal([Step(assigned={"text": kept})], "")
    for recorded in (kept, step.assigned["text"]):
        assert agree(recorded, capture(lines_of(edited)), Memory()) is passes


def test_data_that_look_like_a_call_are_compared():
    first, second = (lines_of(f"Call: help({who})") for who in "ab")
    assert not agree(capture(first), capture(second), Memory())
    first, second = (r.data_frame(note=lines_of(f"\nCall: help({who})")) for who in "ab")
    assert not agree(capture(first), capture(second), Memory())


SEPARATED = 'm <- glm(Species == "setosa" ~ Petal.Length + Sepal.Width, binomial, iris)\n'
FAILING = [
    "glm(mpg ~ wt, binomial, mtcars)",
    "glm(-mpg ~ wt, poisson, mtcars)",
    "glm(vs ~ factor(am), binomial, mtcars[mtcars$am == 1, ])",
    "glm(vs ~ log(am), binomial, mtcars)",
    "glm(vs ~ c(1, 2), binomial, mtcars)",
    "predict(glm(vs ~ factor(am), binomial, mtcars), data.frame(am = 5))",
]
SCRIPTS = {
    "cross-validation": "cv <- boot::cv.glm(cars, glm(dist ~ speed, data = cars), K = 2)",
    "captured": "s <- capture.output(summary(glm(am ~ wt, binomial, mtcars)))",
    "odds of a separated fit": f"{SEPARATED}odds <- exp(coef(m))",
    "missing names": 'n <- table(c(1, NA), c("a", NA), useNA = "ifany")\nwrite.csv2(n, na = "-")',
    "leverage near one": "d <- as.data.frame(UCBAdmissions)\n"
    "plot(glm(Freq ~ Dept * (Gender + Admit), poisson, d), which = 5)",
    "leverage of one": "plot(glm(mpg ~ wt + factor(carb), data = mtcars), which = 5)",
    "no valid start": 'try(glm(c(9, 1, 0, 0, 3) ~ c(1, 2, 3, 4, 2.5), poisson("identity")))',
    "missing file": 'd <- tryCatch(read.csv("absent.csv"), error = function(e) NULL)',
    "caught errors": "\n".join(
        f"tryCatch({code}, error = function(e) message(conditionMessage(e)))" for code in FAILING
    ),
}


@pytest.mark.live
@pytest.mark.parametrize("name", SCRIPTS)
def test_a_faithful_twin_has_parity(case, name):
    script = case(SCRIPTS[name])
    record(script)
    assert verify(script).conclusion == "parity"


@pytest.mark.live
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("odds of a separated fit", "coef(m)", "coef(m) * 1.001"), ("cross-validation", "= 2", "= 5")],
)
def test_a_wrong_twin_has_none(case, name, old, new):
    from pyglmr.migrate import migrate

    wrong = migrate(case(SCRIPTS[name].replace(old, new)).script).code
    script = case(SCRIPTS[name])
    script.twin_path.write_text(wrong, "utf-8")
    record(script)
    assert [one.verdict for one in verify(script).outcomes if one.verdict.fails] == ["different"]


def test_an_error_keeps_its_detail_outside_a_migrated_handler():
    def fit():
        return r.glm("mpg ~ wt", "binomial", r.data("mtcars"))

    with pytest.raises(r.PyglmrError, match="<= 1: mpg is 21 in row Mazda RX4"):
        fit()
    assert r.try_catch(fit, error=r.condition_message).endswith("<= 1")


def test_ftable_refuses_a_formula():
    with pytest.raises(r.Unsupported, match="formula"):
        r.ftable(r.as_formula("am ~ vs"), data=r.data("mtcars"))


def test_an_edited_twin_goes_on_past_the_refusals_that_its_script_expects(tmp_path):
    for path in (Path(__file__).parents[2] / "fixtures" / "evaluation").glob("rocr.*"):
        shutil.copy(path, tmp_path)
    case = Case(tmp_path / "rocr.R")
    code = case.twin_path.read_text("utf-8")
    case.twin_path.write_text(f"{code}unused = 1\n", "utf-8")
    comparison = verify(case)
    assert comparison.passed
    assert comparison.counts[Verdict.R_IS_WRONG]
