"""The comparer's rules, one by one."""

import numpy as np
import pytest

from pyglmr import PyglmrError
from pyglmr.core.result import Result
from pyglmr.parity import Case, Verdict
from pyglmr.parity.compare.exemptions import find_clock_readings
from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.compare.text import Printout, align_lines, same_text, same_words
from pyglmr.parity.compare.values import ValueComparer
from pyglmr.parity.recorder.capture import capture


def findings(r, python):
    comparer = ValueComparer(Memory())
    comparer.compare(capture(r), capture(python), "x")
    return [(finding.verdict, finding.kind) for finding in comparer.findings]


@pytest.mark.parametrize(
    ("r", "python", "agree"),
    [
        (1.0, 1 + 9e-9, True),
        (1.0, 1 + 2e-8, False),
        (np.array([1, 2]), [1.0, 2.0], True),
        (np.array([200000001]), [200000002.0], False),
        (np.array([3]), [3.0000000001], False),
        (2e14, 2e14 + 1, False),
        (2e15, 2e15 + 1, True),
        (True, 1, False),
        ("1", 1, False),
        (np.inf, -np.inf, False),
        (np.inf, 1e308, False),
        (np.nan, 0.0, False),
        (None, [], False),
        (1e-15, 2e-15, False),
        (3e-316, 0.0, True),
        (3e-300, 0.0, False),
        ([3.0, -0.4, 1.011e-15], [3.0, -0.4, 1.189e-15], True),
        ([3e-20, -4e-20], [3e-20, -5e-20], False),
        ([1e15, 1.0], [1e15, 1.000001], False),
        ([1e4, 1e-3], [1e4, 1.000001e-3], False),
        ([0.5, 0.0], [0.5, 2e-17], True),
        ([0.5, 2e-17], [0.5, 0.0], False),
    ],
)
def test_values(r, python, agree):
    assert (findings(r, python) == []) is agree


def test_numbers_written_as_text_may_differ_in_their_last_digits():
    text = "0.00188677745186654"
    assert findings(text, "0.00188677745186651") == [(Verdict.EQUIVALENT, "decimals")]
    assert findings(text, "0.00188677845186654") == [(Verdict.DIFFERENT, "value")]
    assert findings("1234567890123", "1234567890124") == [(Verdict.DIFFERENT, "value")]
    within = "AIC: 31921.3812362677."
    assert findings(within, "AIC: 31921.3812358854.") == [(Verdict.EQUIVALENT, "decimals")]
    for other in ("BIC: 31921.3812358854.", "AIC: 31921.3822358854.", "AIC: 31921.38."):
        assert findings(within, other) == [(Verdict.DIFFERENT, "value")]


def test_a_tiny_residual_among_many_has_half_its_digits():
    many = list(np.linspace(-1, 1, 200))
    assert findings([*many, -4.8789e-07], [*many, -4.8766e-07]) == []
    assert findings([*many, -4.8789e-07], [*many, -5.8e-07])
    assert findings([*many, 0.01234567], [*many, 0.01234568])
    assert findings([1, -1, -4.8789e-07], [1, -1, -4.8766e-07])


class Fit(Result):
    r_class = ("fit",)
    r_fields = ("log.lik", "offset")
    log_lik, offset = -3.0, None


def test_every_field_of_either_side_is_compared():
    assert findings({"log.lik": -3.0}, Fit()) == []
    assert findings({"log.lik": -3.0, "other": 1}, Fit()) == [(Verdict.DIFFERENT, "no field")]
    assert findings({"log.lik": -3.1}, Fit()) == [(Verdict.DIFFERENT, "number")]
    assert findings({}, Fit()) == [(Verdict.DIFFERENT, "field")]
    assert findings({"log.lik": -3.0, "offset": 1}, Fit()) == [(Verdict.DIFFERENT, "type")]


@pytest.mark.parametrize(
    ("r", "python", "same"),
    [
        ("Call:\n   aov(a)\n\nx\n", "Call:\n   aov(b)\n\nx\n", True),
        ("Call:\n   aov(a)\nx 1\n", "Call:\n   aov(a)\nx 2\n", False),
        ("Call:\n   f(1)\n", "Call:\n   f(2)\n", False),
        ("Call:\nglm(a,\n    b)\n\nx\n", "Call:\nglm(c)\n\nx\n", True),
        ("Call:  glm(a)\nx\n", "Call:  glm(b)\ny\n", False),
        ("logistf(formula = a,\n    b)\nx 1\n", "logistf(formula = c)\nx 1\n", True),
        ("logistf(formula = a)\nx 1\n", "logistf(formula = a)\nx 2\n", False),
        ("CALL : \nci(a)\n", "CALL : \nci(b)\n", True),
        ("$call\ncv(a)\n\n$K\n", "$call\ncv(b)\n\n$K\n", True),
        ("$call\n[1] 1\n", "$call\n[1] 2\n", False),
        ("<simpleError in f(x): bad>\n", "<simpleError: bad>\n", True),
        ("<simpleError in f(x): bad>\n", "<simpleError: odd>\n", False),
        ("Call: 12\n", "Call: 13\n", False),
        ("\tA test\n\ndata:  d$x\n", "\tA test\n\ndata:  d['x']\n", True),
        ("data:  12\n", "data:  13\n", False),
        (
            "Data: p in 5 controls (y 0) < 7 cases (y 1).\n",
            "Data: q in 5 controls (z 0) < 7 cases (z 1).\n",
            True,
        ),
        (
            "Data: p in 5 controls (y 0) < 7 cases (y 1).\n",
            "Data: p in 6 controls (y 0) < 7 cases (y 1).\n",
            False,
        ),
    ],
)
def test_only_lines_that_echo_code_are_exempt(r, python, same):
    assert same_text(Printout(r), Printout(python)) is same


@pytest.mark.parametrize(
    ("r", "python", "pair", "same"),
    [
        ("a  0.50", "a 5e-01", None, True),
        ("a 0.12", "a 0.13", None, False),
        ("a 0.12", "a 0.13", (0.1249999999999, 0.1250000000001), True),
        ("a 0.12", "a 0.14", (0.1249999999999, 0.1250000000001), False),
        ("n 1000000001", "n 1000000002", None, False),
        ("x1 2", "x2 2", None, False),
        ("a 1 b", "a b 1", None, False),
        ("mean: 0.5", "0.5 mean:", (0.5, 0.5), False),
        ("a -1", "a 1", (-1.0, -1.0), False),
    ],
)
def test_a_digit_differs_only_as_values_explain(r, python, pair, same):
    pairs = [tuple(np.array([side]) for side in pair)] if pair else []
    assert same_words(Printout(r), Printout(python), pairs) is same


def test_long_outputs_are_aligned_too():
    lines = [f"line {n}" for n in range(100_000)]
    r, python = Printout("\n".join(lines)), Printout("\n".join([*lines[:9], "x", *lines[9:]]))
    assert list(align_lines(r, python)) == [(None, 9)]


def test_a_notebook_may_set_its_time_limit(tmp_path):
    notebook = tmp_path / "slow.qmd"
    notebook.write_text("---\npyglmr: {timeout: 3600}\n---\n")
    assert (Case(notebook).time_limit, Case(notebook, seconds=5).time_limit) == (3600, 5)
    notebook.write_text("---\npyglmr: {timeout: long}\n---\n")
    with pytest.raises(PyglmrError, match="not 'long'"):
        _ = Case(notebook).time_limit


def test_an_unrecorded_clock_exempts_no_result_of_the_data(tmp_path):
    script = tmp_path / "timed.R"
    script.write_text(
        "d <- mtcars\nbegan <- Sys.time()\ntook <- Sys.time() - began\nprint(took)\n"
        "d$age <- Sys.Date() - d$born\ncat(took, mean(d$mpg))\nfor (i in 1:2) { gc(); print(d) }\n"
        'file <- paste0(Sys.Date(), ".csv")\nd <- read.csv(file)\nd\n'
    )
    assert sorted(one.line for one in find_clock_readings(Case(script).statements)) == [2, 3, 4, 8]


@pytest.mark.parametrize(
    ("python", "same"),
    [
        ("y ~ x\n", True),
        ("y ~ x\n<environment: 0x7f00aa11bb22>\n", True),
        ("y ~ z\n", False),
        ("y ~ x\n<environment: 0x7f00aa11bb22> 0.5\n", False),
        ("y ~ x\n<environment: base>\n", False),
    ],
)
def test_only_a_bare_memory_address_is_passed_over(python, same):
    r = Printout("y ~ x\n<environment: 0x555c8f09e1a8>\n")
    assert same_text(r, Printout(python)) is same
