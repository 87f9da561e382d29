"""ResourceSelection's `hoslem.test`: Hosmer and Lemeshow's test for a binary model."""

from __future__ import annotations

import numpy as np

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.departures import HOSLEM_CODES
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import unpack
from pyglmr.stats.tests.checks import levels_of, numbers
from pyglmr.stats.tests.htest import HTest
from pyglmr.stats.tests.risk_groups import (
    as_xtabs,
    check_groups,
    chi_squared_fields,
    read_events,
    tabulate_binary,
)


@mirrors("ResourceSelection", "hoslem.test")
def hoslem_test(x: VectorLike, y: VectorLike, g: int = 10) -> HTest:
    """Test the fit of a binary model, by Hosmer and Lemeshow's groups of rising risk.

    Parameters
    ----------
    x
        The outcomes: 0 and 1, or a factor whose second level is the event.
    y
        The fitted probabilities.
    g
        The number of groups, which are cut at the quantiles of `y`.

    Returns
    -------
    HTest
        The chi-squared test, with each group's `observed` and `expected` counts. A small p-value is
        a sign of a poor fit.

    Examples
    --------
    >>> birthwt = r.data("birthwt")
    >>> m = r.glm("low ~ age + lwt", family="binomial", data=birthwt)
    >>> print(round(r.hoslem_test(birthwt["low"], r.fitted(m)).p_value, 4))
    0.6838
    """
    site, outcome = CallSite("x", "y"), unpack(x)
    refuse_reordered({"x": x, "y": y})
    check_groups(g)
    # R computes 1 - x on a factor, which is NA, and counts its codes from 1.
    lost = outcome.kind == "factor" and not HOSLEM_CODES.active
    if lost:
        warn("‘-’ not meaningful for factors")
    events = outcome.floats() + 1 if lost else read_events(outcome, "x", HOSLEM_CODES)
    if outcome.kind == "factor" and not lost:
        HOSLEM_CODES.announce(f"The event is the level '{levels_of(outcome)[1]}'; R gives NA")
    groups, observed, expected = tabulate_binary(events, numbers(y, "y"), g, ("x", "y"))
    if lost:
        observed[:, 0] = np.nan
    filled = int(np.count_nonzero(expected.sum(axis=1)))
    if filled < 2:
        raise PyglmrError(
            "The number of bins led to negative df. 'y' has too few distinct values for the groups."
        )
    if filled < g:
        warn("The data did not allow for the requested number of bins.")
    return HTest(
        **chi_squared_fields(observed, expected, filled - 2),
        method="Hosmer and Lemeshow goodness of fit (GOF) test",
        data_name=lambda: f"{site.source('x')}, {site.source('y')}",
        observed=lambda: as_xtabs(observed, groups, "y"),
        expected=lambda: as_xtabs(expected, groups, "yhat"),
    )
