"""Python's operators and eager arguments, where the translator writes them, against a running R."""

import pytest

from pyglmr.parity import Case, Verdict, verify

from .random_programs import write_program


@pytest.mark.live
@pytest.mark.parametrize("seed", range(2))
def test_plain_python_means_what_r_means(tmp_path, seed):
    write_program(script := tmp_path / "random.R", seed, 650)
    comparison = verify(Case(script), live=True)
    assert [outcome.cell.code for outcome in comparison.outcomes if outcome.verdict.fails] == []
    assert comparison.counts[Verdict.IDENTICAL] > 620
    # The plain forms must be there to be tested.
    assert all(comparison.twin_source.count(f" {sign} ") > 10 for sign in ("==", ">", "/", "&"))
    assert comparison.twin_source.count("r.Promise") > 10
