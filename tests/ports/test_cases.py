"""Each folder of `cases` holds a script, a faithful port, and the same port with one slip."""

from pathlib import Path

import pytest

from pyglmr.parity import Case, verify
from pyglmr.parity.terminal import explain

FOLDERS = sorted(one.parent for one in Path(__file__).with_name("cases").glob("*/analyse.R"))
# R stops this fit further from the optimum than the tolerance allows. It has a test of its own.
UNCONVERGED = Path(__file__).with_name("cases") / "cout_moyen"
cases = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
sources = pytest.mark.parametrize("live", [False, pytest.param(True, marks=pytest.mark.live)])


@pytest.mark.parametrize("folder", sorted({*FOLDERS} - {UNCONVERGED}), ids=lambda one: one.name)
@sources
def test_the_faithful_port_passes(folder, live):
    comparison = verify(Case(folder / "analyse.R", folder / "right.py"), live=live)
    assert comparison.is_port
    assert comparison.passed, explain(comparison).plain


def test_a_difference_is_put_down_to_r_where_it_stops_short_of_the_optimum():
    comparison = verify(Case(UNCONVERGED / "analyse.R", UNCONVERGED / "right.py"))
    failing = [one for one in comparison.outcomes if one.verdict.fails]
    assert [[f.kind for f in one.findings] for one in failing] == [["number", "R stops early"]]
    assert "--tolerance 3e-04" in explain(comparison).plain


@cases
def test_the_slip_is_caught_and_no_other_cause_is_named(folder):
    comparison = verify(Case(folder / "analyse.R", folder / "wrong.py"))
    causes = {one.cause for outcome in comparison.outcomes for one in outcome.findings} - {""}
    expected = (folder / "cause.txt").read_text("utf-8").split()[0]
    assert not comparison.passed
    assert "short of the optimum" not in explain(comparison).plain
    assert causes == {expected} - {"other"}, explain(comparison).plain
