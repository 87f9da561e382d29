"""Python's operators, where the translator writes them, against a running R."""

import pytest

from pyglmr.parity import Case, Verdict, verify

from .random_programs import TABLE, program


def is_silently_wrong(outcome):
    """In an array that holds NA, pandas makes NA of a NaN: docs/migrate.md says so."""
    theirs, ours = (side.text.replace("NaN", "NA").split() for side in (outcome.r, outcome.python))
    return theirs != ours or any(finding.kind != "text" for finding in outcome.findings)


def comparable(outcomes):
    """pandas may refuse arithmetic on a column that is all NA, as docs/migrate.md says too.

    If that leaves a variable unassigned, the two programs part there.
    """
    for outcome in outcomes:
        errors = [finding.python for finding in outcome.findings if finding.kind == "crash"]
        if not any("bool dtypes" in error or "boolean subtract" in error for error in errors):
            yield outcome
        elif outcome.r.assigned:
            return


@pytest.mark.live
@pytest.mark.parametrize("seed", range(2))
def test_plain_python_means_what_r_means(tmp_path, seed):
    (tmp_path / "table.csv").write_text(TABLE)
    (script := tmp_path / "random.R").write_text(program(seed, 300))
    comparison = verify(Case(script), live=True)
    outcomes = list(comparable(comparison.outcomes))
    assert len(outcomes) > 100
    failing = [outcome for outcome in outcomes if outcome.verdict.fails]
    assert [outcome.cell.code for outcome in failing if is_silently_wrong(outcome)] == []
    assert comparison.counts[Verdict.IDENTICAL] > 285
    # The plain forms must be there to be tested.
    assert all(comparison.twin_source.count(f" {sign} ") > 10 for sign in ("==", ">", "/", "&"))
