"""An adapter's `Fit` or `HypothesisTest` as a `Value`, whose parts have R's names."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from pyglmr.parity.foreign.adapters import Fit, HypothesisTest
from pyglmr.parity.values import Value, atomic, labels, listed

FOREIGN_FIT, FOREIGN_TEST = "foreign fit", "foreign test"
# The parts of a fit that hold one number for each term.
ESTIMATES, ERRORS, P_VALUES = "coefficients", "std.error", "p.value"


def fit_value(fit: Fit) -> Value:
    numbers: dict[str, ArrayLike | None] = {
        ESTIMATES: fit.estimates,
        ERRORS: fit.standard_errors,
        P_VALUES: fit.p_values,
        "fitted.values": fit.fitted,
        "penalty": [fit.l1, fit.l2, fit.is_penalty_per_row, fit.is_standardised],
    }
    parts = _as_parts({**fit.measures, **numbers})
    parts[ESTIMATES].attributes["names"] = atomic("character", np.array(fit.terms, object))
    parts["family"] = listed([labels([fit.family]), labels([fit.link])], ["family", "link"])
    return listed(parts.values(), parts, classes=(FOREIGN_FIT,))


def hypothesis_test_value(test: HypothesisTest) -> Value:
    numbers = {"statistic": test.statistic, "parameter": test.df, P_VALUES: test.p_value}
    parts = _as_parts({**numbers, "estimate": test.estimate, "conf.int": test.interval})
    return listed(parts.values(), parts, classes=(FOREIGN_TEST,))


def _as_parts(numbers: dict[str, ArrayLike | None]) -> dict[str, Value]:
    return {
        name: atomic("double", np.asarray(held, float).ravel())
        for name, held in numbers.items()
        if held is not None
    }
