"""Each liberty that a port may take, beside the mistake that must not hide behind it."""

import pytest

from pyglmr import PyglmrError
from pyglmr.parity import Verdict, verify
from pyglmr.parity.terminal import as_data, explain

FIT = 'fit = smf.glm("event ~ C(arm) + age + np.log1p(visits)", d, family=sm.families.Binomial())'
EXTREMES = 'print(f"Highest risk: {p.max():.4f}, lowest risk: {p.min():.4f}")'
ODDS = "odds = np.exp(fit.params)"
CROSSTAB = 'pd.crosstab(d["event"], p > 0.4).to_string()'
WRITE = 'risks.to_csv("risks.csv", index=False)'
LIBERTIES = {
    "as it is": [],
    "a fit of another name": [(FIT, f"fit = model = {FIT[6:]}")],
    "terms in another order": [("C(arm) + age", "age + arm")],
    "a variable of another name, printed": [(f"{ODDS}\nprint(odds)", "print(np.exp(fit.params))")],
    "a variable that is not printed": [("print(odds)\n", "")],
    "a variable rounded": [(ODDS, f"{ODDS}.round(3)")],
    "percentages": [(EXTREMES, 'print(f"top {p.max():.1%} bottom {p.min():.1%}")')],
    "decimal commas": [(EXTREMES, 'print(f"{p.max():.3f} ; {p.min():.3f}".replace(".", ","))')],
    "logging": [(EXTREMES, 'import logging; logging.warning("%.4f to %.4f", p.min(), p.max())')],
    "a bare array": [(CROSSTAB, 'pd.crosstab(d["event"], p > 0.4).to_numpy()')],
    "columns for an index": [('["age"].mean()', '["age"].mean().reset_index()')],
    "rows in another order": [(WRITE, 'risks[::-1].to_csv("risks.csv")')],
    "data in another order": [('clinical.csv")', 'clinical.csv").sort_values("age")')],
}
# The change, then the line of R and the kind of the first finding that fails.
MISTAKES = {
    "a coefficient, by a thousandth": (("+ age +", "+ I(age * 1.002) +"), 4, "no label"),
    "a term missing": ((" + age +", " +"), 4, "no label"),
    "a term more": ((" + age +", " + age + sex +"), 4, "extra label"),
    "robust errors": ((").fit()", ').fit(cov_type="HC0")'), 5, "number"),
    "a variable, by a thousandth": ((ODDS, f"{ODDS} * 1.001"), 6, "number"),
    "values under other labels": ((ODDS, f"{ODDS}.set_axis(fit.params.index[::-1])"), 6, "number"),
    "a variable rounded, and wrong": (
        (ODDS, "odds = (np.exp(fit.params) + 0.002).round(3)"),
        6,
        "number",
    ),
    "held right, printed wrong": (("print(odds)", "print(odds * 2)"), 7, "misprinted"),
    "a last printed digit": (("{p.max():.4f}", "{p.max() + 0.0002:.4f}"), 9, "number"),
    "two numbers swapped": (
        (EXTREMES, EXTREMES.replace("max", "MAX").replace("min", "max").replace("MAX", "min")),
        9,
        "number",
    ),
    "too few digits to tell": (
        (EXTREMES, 'print(f"from {p.min():.0f} to {p.max():.0f}")'),
        9,
        "not printed",
    ),
    "a number not printed": ((EXTREMES, "pass"), 9, "not printed"),
    "a table transposed": (
        (CROSSTAB, 'pd.crosstab(d["event"], p > 0.4).to_numpy().T'),
        10,
        "order",
    ),
    "another summary": (('["age"].mean()\n', '["age"].median()\n'), 11, "number"),
    "beyond R's rounding": (('d["event"].mean()', 'd["event"].mean() + 0.011'), 13, "number"),
    "a test the other way": (("(women, men,", "(men, women,"), 14, "not printed"),
    "another level": (('d["arm"].mode()[0]', '"none"'), 16, "no counterpart"),
    "no file": ((WRITE, "pass"), 17, "no counterpart"),
    "values under other keys": (
        ('"patient": d["patient"]', '"patient": d["patient"].to_numpy()[::-1]'),
        17,
        "number",
    ),
    "a row missing": ((WRITE, 'risks[1:].to_csv("risks.csv")'), 17, "shape"),
    "a column renamed": (('{"risk":', '{"score":'), 17, "no label"),
    "another separator": (("index=False", 'sep=";"'), 17, "value"),
    "every rounded item one unit up": (("p.round(4)", "p.round(4) + 0.0001"), 17, "number"),
}
# What passes, but is named as not checked.
UNCHECKED = {
    "extra number": (WRITE, f'{WRITE}\nprint("BIC", fit.bic_llf)'),
    "extra fit": (WRITE, f'{WRITE}\nother = smf.ols("age ~ sex", d).fit()'),
    "extra file": (WRITE, f'{WRITE}\nd.to_csv("all.csv")'),
    "extra column": ('{"risk":', '{"sex": d["sex"], "risk":'),
    "wording": ("share > 0.3", "share < 0.3"),
    "detail": ('print(f"Women {women.mean():.2f}, men {men.mean():.2f}")', "pass"),
    "namesake": ('clinical.csv")', 'clinical.csv").eval("sbp = sbp / 7.5")'),
}


@pytest.mark.parametrize("name", LIBERTIES)
def test_a_liberty_is_parity(study, name):
    comparison = verify(study(*LIBERTIES[name]))
    assert comparison.conclusion == "parity", explain(comparison).plain


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_caught(study, name):
    change, line, kind = MISTAKES[name]
    comparison = verify(study(change))
    assert not comparison.passed
    first = next(outcome for outcome in comparison.outcomes if outcome.verdict.fails)
    kinds = [finding.kind for finding in first.findings if finding.verdict.fails]
    assert (first.r.line, kind in kinds) == (line, True), explain(comparison).plain


@pytest.mark.parametrize("kind", UNCHECKED)
def test_what_cannot_be_checked_is_named(study, kind):
    comparison = verify(study(UNCHECKED[kind]))
    assert comparison.conclusion == "partial parity", explain(comparison).plain
    assert {finding.kind for _, finding in comparison.unchecked} == {kind}


def test_a_number_that_is_typed_in_the_port_is_no_counterpart(study):
    printed = next(one.r.text for one in verify(study()).outcomes if one.r.line == 9)
    assert not verify(study((EXTREMES, f"print({printed!r})"))).passed


def test_rows_in_another_order_are_said_to_be_so(study):
    text = explain(verify(study(*LIBERTIES["rows in another order"]))).plain
    assert "the rows of risks.csv are in another order, and were paired by patient" in text


def test_a_port_may_keep_its_results_inside_functions(study):
    case = study()
    code = case.twin_path.read_text("utf-8").replace("\n", "\n    ")
    case.twin_path.write_text(f"def main():\n    {code}\nraise SystemExit(main())\n", "utf-8")
    assert verify(case).conclusion == "parity"


def test_the_first_difference_is_shown_and_those_that_follow_are_folded(study):
    comparison = verify(study(("Binomial()", "Binomial(sm.families.links.Probit())")))
    text, cells = explain(comparison).plain, as_data(comparison)["cells"]
    assert text.count("\ndifferent") == 0
    assert "These follow from it: line 5, odds, line 9, risks.csv" in text
    assert "To mend it, pass family=sm.families.Binomial(sm.families.links.Logit())." in text
    first = next(cell for cell in cells if cell["verdict"] == Verdict.DIFFERENT)
    assert first["findings"][0]["cause"] == "link"


def test_the_tolerance_can_be_changed(study):
    change = (ODDS, f"{ODDS} * 1.0005")
    assert verify(study(change, ("print(odds)\n", ""), tolerance=1e-3)).passed
    assert not verify(study(tolerance=1e-14)).passed
    with pytest.raises(PyglmrError, match=r"a tolerance is from 1e-15 to 0\.1, not 0\.5"):
        verify(study(tolerance=0.5))


def test_the_port_leaves_the_folder_as_it_was(study):
    case = study()
    before = set(case.folder.iterdir())
    comparison = verify(case)
    assert set(case.folder.iterdir()) == before
    assert [path.name for path in comparison.python_inputs] == ["clinical.csv"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = 1\nx['a']", "line 2: the port stops on TypeError: 'int' object is not"),
        ("def f(:\n", "line 1: the port stops on SyntaxError"),
        ("import sys\nsys.exit(3)", "line 2: the port stops on SystemExit: 3"),
        ("import os\nos._exit(0)", "the port stopped dead"),
        ("", "nothing pairs with analyse.R"),
        ("unrelated = 2\nprint('done')", "nothing pairs with analyse.R"),
        ("while True:\n    pass", "the port did not end within 3 s"),
    ],
)
def test_a_port_that_cannot_be_judged_gets_one_line(study, code, cause):
    case = study(seconds=3 if "while" in code else None)
    case.twin_path.write_text(code, "utf-8")
    with pytest.raises(PyglmrError, match=cause) as error:
        verify(case)
    assert "\n" not in str(error.value)
