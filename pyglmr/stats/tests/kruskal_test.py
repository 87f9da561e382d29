"""Kruskal and Wallis's rank sum test."""

from __future__ import annotations

import numpy as np
from scipy.special import chdtrc

from pyglmr.base.factors import make_factor
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.base.vectors.ordering import rank
from pyglmr.core.argument_types import FormulaLike, FrameLike, ListLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Integer
from pyglmr.stats.tests.checks import check_same_length, numbers
from pyglmr.stats.tests.formula_variables import is_formula, variables
from pyglmr.stats.tests.htest import HTest
from pyglmr.stats.tests.samples import Name, refuse_formula_options


@mirrors("stats", "kruskal.test", in_data=("subset",))
def kruskal_test(
    x: VectorLike | ListLike | FormulaLike,
    g: VectorLike | FrameLike = None,
    *,
    data: FrameLike | None = None,
    subset: VectorLike = None,
) -> HTest:
    """Test by ranks whether several groups come from one distribution.

    Parameters
    ----------
    x
        The values, a list with one sample for each group, or a formula such as "score ~ group".
    g
        The group of each value.
    data, subset
        For a formula: where its variables are, and the rows to use.

    Returns
    -------
    HTest
        Its fields include `statistic`, which is corrected for ties, `parameter` and `p_value`.

    Examples
    --------
    >>> round(r.kruskal_test("breaks ~ tension", r.data("warpbreaks")).p_value, 6)
    0.004496
    """
    site = CallSite("x", "g")
    name: Name
    if is_formula(x):
        columns = variables(x, g if data is None else data, subset)
        if len(columns) != 2:
            raise PyglmrError("'formula' should be of the form response ~ group")
        (values, groups), name = _pair_with_groups(*columns.values()), lambda: " by ".join(columns)
    elif is_recursive(x):
        refuse_formula_options(data, subset)
        if g is not None:
            warn("'x' is a list, so ignoring argument 'g'")
        (values, groups), name = _stack_samples(entries(x)), lambda: site.source("x")
    else:
        refuse_formula_options(data, subset)
        refuse_reordered({"x": x, "g": g})
        values, groups = _pair_with_groups(x, g)
        name = lambda: f"{site.source('x')} and {site.source('g')}"  # noqa: E731
    sizes = np.bincount(groups)
    if (count := np.count_nonzero(sizes)) < 2:
        raise PyglmrError("all observations are in the same group")
    # The share of the ranks' variance that lies between the groups allows for ties by itself.
    ranks = unpack(rank(values)).floats() - (len(values) + 1) / 2
    between = (np.bincount(groups, ranks)[sizes > 0] ** 2 / sizes[sizes > 0]).sum()
    with np.errstate(invalid="ignore"):
        statistic = (len(values) - 1) * between / (ranks @ ranks)
    return HTest(
        statistic={"Kruskal-Wallis chi-squared": statistic},
        parameter={"df": Integer(count - 1)},
        p_value=chdtrc(count - 1, statistic),
        method="Kruskal-Wallis rank sum test",
        data_name=name,
    )


def _pair_with_groups(x: VectorLike, g: VectorLike) -> tuple[Array, Array]:
    """The values and their groups' codes, where both are known. A factor ranks by its levels."""
    vector, groups = unpack(x), make_factor(g)
    values = numbers(vector, "x") if vector.levels is None else vector.floats()
    check_same_length("'x' and 'g' must have the same length", x=len(values), g=len(groups))
    known = ~(np.isnan(values) | groups.missing)
    return values[known], groups.data[known]


def _stack_samples(x: list[VectorLike]) -> tuple[Array, Array]:
    samples = [numbers(sample, "x") for sample in x]
    samples = [sample[~np.isnan(sample)] for sample in samples]
    if len(samples) < 2:
        raise PyglmrError("'x' must be a list with at least 2 elements")
    if not all(sizes := [len(sample) for sample in samples]):
        raise PyglmrError("all groups must contain data")
    return np.concatenate(samples), np.repeat(np.arange(len(samples)), sizes)
