"""Each folder of `cases` holds a script, a faithful port, and the same port with one slip."""

from pathlib import Path

import pytest

from pyglmr.parity import Case, verify
from pyglmr.parity.terminal import explain

FOLDERS = sorted(one.parent for one in Path(__file__).with_name("cases").glob("*/analyse.R"))
cases = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
sources = pytest.mark.parametrize("live", [False, pytest.param(True, marks=pytest.mark.live)])


@cases
@sources
def test_the_faithful_port_passes(folder, live):
    comparison = verify(Case(folder / "analyse.R", folder / "right.py"), live=live)
    assert comparison.is_port
    assert comparison.passed, explain(comparison).plain


@cases
def test_the_slip_is_caught_and_no_other_cause_is_named(folder):
    comparison = verify(Case(folder / "analyse.R", folder / "wrong.py"))
    causes = {one.cause for outcome in comparison.outcomes for one in outcome.findings} - {""}
    expected = (folder / "cause.txt").read_text("utf-8").split()[0]
    assert not comparison.passed
    assert causes == {expected} - {"other"}, explain(comparison).plain
