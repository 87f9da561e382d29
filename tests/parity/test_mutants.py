"""A quick share of the mutation test. `python tests/parity/mutants.py 1200` runs it whole."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest

mutants = runpy.run_path(str(Path(__file__).with_name("mutants.py")))
MUTANTS = list(mutants["make_mutants"](40, seed=1))


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda one: f"{one.script.stem}-{one.kind}")
def test_no_edit_that_changes_a_result_survives(mutant):
    assert mutants["fate"](mutant) != mutants["SURVIVED"], str(mutant)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("r.coef(m))", "r.coef(m) * 1.01)"),
        ('hist(d["dose"]', 'hist(d["dose"] + 1'),
        ("r.set_seed(1)", 'r.write_lines("a", "a.txt")'),
    ],
)
def test_the_second_opinion_sees_what_a_blind_verify_lets_through(monkeypatch, old, new):
    script = mutants["FIXTURES"] / "parity" / "sample.R"
    code = script.with_suffix(".py").read_text("utf-8")
    mutant = replace(MUTANTS[0], script=script, code=code.replace(old, new))
    blind = type("Blind", (), {"passed": True})
    monkeypatch.setitem(mutants["fate"].__globals__, "verify", lambda _: blind)
    assert mutants["fate"](mutant) == mutants["SURVIVED"]
    assert mutants["fate"](replace(mutant, code=code)) == mutants["HARMLESS"]


@pytest.mark.parametrize(
    "call", ["Call:\nglm(maxit = {})", "logistf(formula = y ~ x,\n    n = {})"]
)
def test_the_second_opinion_passes_over_a_call_and_nothing_after_it(call):
    text = f"{call}\nDeviance: {{}}\n"
    assert mutants["same_values"](text.format(10, 1.5), text.format(25, 1.5))
    assert not mutants["same_values"](text.format(10, 1.5), text.format(10, 2.5))
