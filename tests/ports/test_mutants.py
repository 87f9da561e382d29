"""A quick share of the mutation test. `python tests/ports/mutants.py` runs it whole."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest

mutants = runpy.run_path(str(Path(__file__).with_name("mutants.py")))
MUTANTS = list(mutants["make_mutants"](12, seed=1))


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda one: f"{one.script.parent.name}-{one.kind}")
def test_no_edit_that_changes_a_result_survives(mutant):
    assert mutants["fate"](mutant) != mutants["SURVIVED"], mutants["describe"](mutant)


@pytest.mark.parametrize(
    ("old", "new"), [("fit.aic", "fit.aic + 1"), ("fit.fittedvalues", "fit.fittedvalues * 1.001")]
)
def test_the_second_opinion_sees_what_a_blind_verify_lets_through(monkeypatch, old, new):
    port = mutants["CASES"] / "relapse_logistic" / "right.py"
    mutant = replace(MUTANTS[0], script=port, code=port.read_text("utf-8").replace(old, new))
    blind = type("Blind", (), {"passed": True, "unchecked": []})
    monkeypatch.setitem(mutants["fate"].__globals__, "judge", lambda *_: blind)
    assert mutants["fate"](mutant) == mutants["SURVIVED"]
