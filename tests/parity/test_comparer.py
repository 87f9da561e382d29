"""The comparer can fail: each test alters a twin that has parity."""

import pytest

from pyglmr import PyglmrError
from pyglmr.parity import Case, Verdict, assert_parity, verify

COEF = "r.show(r.coef(m))"
GRID = "grid = r.matrix(r.colon(1, 60000) / 7, 300)"
LAST = 'r.show("done")'
SEVEN = 'r.show(r.as_numeric("seven"))'
STOP = 'r.stop("the end is near")'
# What is altered: the twin's code before and after, the R line at fault, and the finding.
ALTERATIONS = {
    "seventh digit never printed": ("1.234567891", "1.234568891", 2, "number"),
    "ninth digit, printed to seven": (COEF, "r.show(r.coef(m) * (1 + 9e-8))", 9, "number"),
    "digit inside a loop": ("r.show(total / 3)", "r.show(total / 3 + 1e-8)", 11, "number"),
    "digit given to cat": ('"]) / 7', '"]) / 7.0000002', 16, "number"),
    "tail probability": ("1e-20", "0", 17, "number"),
    "name": ("low=", "Low=", 2, "value"),
    "lost names": (
        "r.c(low=1.234567891, high=98765.4321)",
        "[1.234567891, 98765.4321]",
        2,
        "value",
    ),
    "level": ('r.c("b", "a", r.NA', 'r.c("b", "A", r.NA', 2, "value"),
    "dimension's name": ("table(group=", "table(arm=", 17, "value"),
    "row labels": ("d.copy()", "d.set_axis(d.index + 100)", 17, "value"),
    "missing value moved": ("1.5, r.NA, 3", "1.5, 3, r.NA", 2, "number"),
    "missing label filled": ('"a", r.NA, "b"', '"a", "a", "b"', 2, "value"),
    "text for a factor": ("f = r.factor(", "f = (", 2, "type"),
    "shape": ("/ 7, 300)", "/ 7, 200)", 17, "shape"),
    "item of a list": ('name="x"', 'name="y"', 17, "value"),
    "item of a long vector": (GRID, f"{GRID}\ngrid[7, 0] += 1e-3", 17, "number"),
    "gap in a long vector": (GRID, f"{GRID}\ngrid[7, 0] = float('nan')", 17, "number"),
    "another fit": ('family="binomial"', 'family=r.binomial("probit")', 2, "number"),
    "lost variable": ("gaps = ", "holes = ", 2, "variable"),
    "variable changed later": (LAST, f'{LAST}\nd.loc[1, "dose"] = 0.0', 26, "changed"),
    "lost warning": (SEVEN, "r.show(r.NA)", 10, "lost warning"),
    "extra warning": (COEF, f'{COEF}\nr.as_numeric("x")', 9, "extra warning"),
    "lost error": (STOP, "pass", 24, "lost error"),
    "another error": (STOP, 'r.stop("all is well")', 24, "other error"),
    "extra line": (COEF, f'{COEF}\nprint("extra")', 9, "text"),
    "lost line": (LAST, "", 26, "text"),
    "output in the set-up": (
        "import pyglmr as r\n",
        'import pyglmr as r\nprint("hi")\n',
        0,
        "text",
    ),
    "text with no value": (COEF, "print(r.coef(m).to_string())", 9, "unshown"),
    "missing cell": (f"# %% R 9\n{COEF}", "", 9, "no cell"),
    "crash": (COEF, "1 / 0", 9, "crash"),
    "syntax error": (COEF, "r.show(", 9, "crash"),
    "exit": (LAST, "raise SystemExit(0)", 26, "crash"),
    "dead process": (LAST, "import os; os._exit(0)", 26, "crash"),
    "extra message": (COEF, f'{COEF}\nr.message("note")', 9, "message"),
    "extra file": (COEF, f'{COEF}\nr.write_csv(d, "d.csv")', 9, "file extra"),
    "fewer fields": (
        "# %% R 8\n",
        "from pyglmr.core.result import Result\n"
        'm = type("Glm", (Result,), {"r_class": ("glm", "lm")})()\n# %% R 8\n',
        2,
        "no field",
    ),
    "another seed": ("set_seed(1)", "set_seed(2)", 26, "number"),
}


def verdicts(comparison):
    return {outcome.r.line: outcome.verdict for outcome in comparison.outcomes}


def test_the_unaltered_twin_is_identical(altered):
    comparison = assert_parity(altered().script)
    assert set(verdicts(comparison).values()) == {Verdict.IDENTICAL}
    assert comparison.digits > 10
    assert (comparison.total("figures"), comparison.total("echoed_lines")) == (1, 1)


@pytest.mark.parametrize("name", ALTERATIONS)
def test_an_alteration_is_caught(altered, name):
    old, new, line, kind = ALTERATIONS[name]
    comparison = verify(altered((old, new)))
    first = next(outcome for outcome in comparison.outcomes if outcome.verdict.fails)
    assert not comparison.passed
    assert first.r.line == line
    assert kind in [finding.kind for finding in first.findings]


def test_assert_parity_shows_the_line_both_outputs_and_the_digits(altered):
    case = altered((COEF, "r.show(r.coef(m) * 1.00002)"))
    pattern = r"(?s)different, 4 digits agree: \S*sample\.R:9.*- R .*\+ Python "
    with pytest.raises(AssertionError, match=pattern):
        assert_parity(case.script, case.twin_path)


def test_fewer_printed_digits_are_equivalent(altered):
    comparison = verify(altered((COEF, "r.print(r.coef(m), digits=4)")))
    assert verdicts(comparison)[9] is Verdict.EQUIVALENT
    assert comparison.passed


def test_a_printed_number_that_no_value_explains_is_different(altered):
    comparison = verify(altered(('r.mean(d["dose"]) / 7', '"0.7142858"')))
    assert verdicts(comparison)[16] is Verdict.DIFFERENT


def test_what_depends_on_a_gap_is_marked_and_the_rest_checked(altered):
    gap = ('r.glm("alive ~ dose", family="binomial", data=d)', 'r.not_migrated("glm(...)")')
    comparison = verify(altered(gap, ("r.set_seed(1)", 'r.not_migrated("set.seed(1)")')))
    marked = [line for line, found in verdicts(comparison).items() if found.fails]
    assert {2, 8, 9, 25, 26} == set(marked)
    assert {verdicts(comparison)[line] for line in marked} == {Verdict.NOT_MIGRATED}


def test_a_mistake_is_not_blamed_on_a_departure(altered):
    comparison = verify(altered(("alive ~ dose", "alive ~ Dose")))
    assert not comparison.passed
    assert not any(outcome.strict for outcome in comparison.outcomes)


def test_markers_out_of_order_are_refused(altered):
    with pytest.raises(PyglmrError, match="R line 8, out of turn"):
        verify(altered(("# %% R 9\n", "# %% R 8-9\n")))


@pytest.mark.parametrize(
    ("code", "cause"),
    [("while True: pass", "did not end within 1 s"), ("while True: print('x' * 10**6)", "100 MB")],
)
def test_a_twin_that_never_ends_is_stopped(altered, code, cause):
    script = altered(("import pyglmr as r\n", f"{code}\n")).script
    with pytest.raises(PyglmrError, match=f"cell at line 1: the twin .*{cause}"):
        verify(Case(script, seconds=1 if "pass" in code else 60))


class TestVerdicts:
    FIT = 'separated = r.glm("y ~ x", family="binomial", data=apart)'
    # Stands for another BLAS: the same separated fit, stopped at another point of its path.
    SHAKEN = FIT.replace("data=apart", "data=apart, start=[-4.5, 1.0]")

    def test_a_departure_is_proved_by_a_strict_run(self, altered):
        comparison = verify(altered(name="verdicts"))
        (outcome,) = [one for one in comparison.outcomes if one.verdict is Verdict.R_IS_WRONG]
        assert outcome.departures == ["training-constants"]
        assert outcome.python.text != outcome.strict.python.text == outcome.r.text
        assert comparison.passed

    @pytest.mark.parametrize(
        ("change", "line"), [(("150, 300", "150, 301"), 11), (("r.nrow(", "r.ncol("), 13)]
    )
    def test_a_departure_excuses_nothing_else(self, altered, change, line):
        assert verdicts(verify(altered(change, name="verdicts")))[line] is Verdict.DIFFERENT

    def test_true_zeros_agree_but_small_errors_do_not(self, altered):
        shown = "r.show(r.coef(zeros))"
        for shift, passes in (("1e-12", True), ("1e-7", False)):
            change = (shown, f"r.show(r.coef(zeros) + {shift})")
            assert verify(altered(change, name="verdicts")).passed is passes

    def test_a_separated_fit_is_counted_apart(self, altered):
        comparison = verify(altered((self.FIT, self.SHAKEN), name="verdicts"))
        assert [verdicts(comparison)[line] for line in (6, 8, 9, 15)] == [Verdict.UNSTABLE] * 4
        assert comparison.passed

    @pytest.mark.parametrize(
        ("shown", "verdict"),
        [
            ("r.round(r.coef(separated), 2)", Verdict.UNSTABLE),
            ("r.round(r.coef(separated), 1)", Verdict.DIFFERENT),
            ("r.round(r.coef(separated), 2) + 0.01", Verdict.DIFFERENT),
            ("r.round(-r.coef(separated), 2)", Verdict.DIFFERENT),
        ],
    )
    def test_an_unstable_estimate_may_be_rounded_alike(self, altered, shown, verdict):
        changes = (self.FIT, self.SHAKEN), ("r.round(r.coef(separated), 2)", shown)
        assert verdicts(verify(altered(*changes, name="verdicts")))[17] is verdict

    def test_instability_excuses_nothing_else(self, altered):
        changes = (self.FIT, self.SHAKEN), ("show(r.coef(separated)", "show(2 * r.coef(separated)")
        assert verdicts(verify(altered(*changes, name="verdicts")))[9] is Verdict.DIFFERENT
        other_data = ("[0, 0, 0, 0, 1,", "[0, 0, 0, 1, 1,")
        assert verdicts(verify(altered(other_data, name="verdicts")))[8] is Verdict.DIFFERENT

    @pytest.mark.parametrize("x", ['apart["x"] * 1.1', '-apart["x"]', 'apart["x"] + 0.001'])
    def test_an_infinite_estimate_is_free_only_on_the_same_design(self, altered, x):
        change = (self.FIT, self.FIT.replace("data=apart", f"data=apart.assign(x={x})"))
        assert verdicts(verify(altered(change, name="verdicts")))[6] is Verdict.DIFFERENT

    def test_a_departure_hides_no_mistake_of_the_default_run(self, altered, kinds):
        mistake = "p = p if r.options()['strict_r'] else p * 2\nr.show(p)"
        comparison = verify(altered(("r.show(p)", mistake), name="verdicts"))
        assert kinds(comparison) == {"not the translation"}

    def test_a_mistake_that_undoes_a_departure_is_caught(self, altered):
        undone = "r.show(r.nrow(apart) + r.options()['strict_r'])"
        comparison = verify(altered(("r.show(r.nrow(apart))", undone), name="verdicts"))
        assert verdicts(comparison)[13] is Verdict.DIFFERENT

    def test_a_departure_that_cannot_be_checked_is_partial(self, altered, monkeypatch):
        def refuse(*_, **__):
            raise PyglmrError("cannot export the data set")

        monkeypatch.setattr("pyglmr.migrate.migration.migrate", refuse)
        comparison = verify(altered(name="verdicts"))
        assert verdicts(comparison)[11] is Verdict.NOT_COMPARED
        assert "no translation" in [finding.kind for _, finding in comparison.unchecked]

    def test_a_twin_that_stops_by_default_has_no_parity(self, altered, kinds):
        stop = "r.show(p)\nassert r.options()['strict_r']"
        assert kinds(verify(altered(("r.show(p)", stop), name="verdicts"))) == {"refused"}

    def test_a_sound_fit_is_never_unstable(self, altered):
        change = ('family="poisson"', 'family="poisson", epsilon=0.1')
        assert verdicts(verify(altered(change, name="verdicts")))[2] is Verdict.DIFFERENT


@pytest.mark.live
def test_a_byte_that_is_no_text_is_compared_as_that_byte(case):
    script = r"x <- rawToChar(as.raw(c(100, 146)))"
    assert verify(case(script, '# %% R 1\nx = r"d\\x92"\n')).passed
    assert not verify(case(script, '# %% R 1\nx = r"d\\x93"\n')).passed
