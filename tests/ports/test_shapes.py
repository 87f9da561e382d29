"""Results that Python holds in another shape than R, each beside a mistake in that shape."""

import pytest

from pyglmr.parity.terminal import explain

COUNTS = 'd.groupby(["relapse", "arm", "smoker"]).size()'
PAIRS = 'd.groupby(["smoker", "relapse"]).size()'
LIBERTIES = {
    "as it is": ("print(d)", "print(d)"),
    "the top of a long frame": ("print(d)", "print(d.head(3))"),
    "a pivot": (COUNTS, 'pd.crosstab([d["arm"], d["smoker"]], d["relapse"])'),
    "a column for each dimension": (COUNTS, f"{COUNTS}.reset_index()"),
    "dimensions in another order": (PAIRS, 'd.groupby(["relapse", "smoker"]).size()'),
}
# The change, and the line of R that fails first.
MISTAKES = {
    "other numbers in a long frame": ("print(d)", "print(d.assign(crp=d.crp * 1.0137))", 2),
    "a cell of three dimensions": (COUNTS, COUNTS.replace("d.group", "d[1:].group"), 4),
    "a cell left out": (COUNTS, f"{COUNTS}[1:]", 4),
    "two dimensions with each other's names": (
        PAIRS,
        f'{PAIRS}.rename_axis(["relapse", "smoker"])',
        6,
    ),
    "unnamed dimensions in another order": (
        PAIRS,
        'd.groupby(["relapse", "smoker"]).size().rename_axis([None, None])',
        6,
    ),
    "one fit of a long loop": ("range(40, 67)", "[*range(40, 60), *range(61, 67)]", 8),
    "a column that a function adds": ("// 10", "// 9", 10),
}


@pytest.mark.parametrize("name", LIBERTIES)
def test_another_shape_is_parity(altered, name):
    comparison = altered("shapes", *LIBERTIES[name])
    assert comparison.conclusion == "parity", explain(comparison).plain


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_in_another_shape_is_caught(altered, name):
    *change, line = MISTAKES[name]
    comparison = altered("shapes", *change)
    failing = [one.r.line for one in comparison.outcomes if one.verdict.fails]
    assert failing[:1] == [line], explain(comparison).plain
