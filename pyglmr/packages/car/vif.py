"""car's `vif`: variance inflation factors (Fox and Monette 1992)."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, inform, match_arg, warn
from pyglmr.core.values import matrix, named
from pyglmr.core.vector import Array
from pyglmr.packages.car.anova import refuse_aliased
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Model
from pyglmr.stats.summary_glm import estimated_dispersion


@mirrors("car", "vif", in_formula=True)
def vif(mod: Model, type: str = "terms") -> Any:
    """Measure how much collinearity inflates the variance of each term's coefficients.

    Parameters
    ----------
    mod
        A fitted model with two terms or more, and no aliased coefficient.
    type
        Only "terms" is supported.

    Returns
    -------
    Series or DataFrame
        Each term's variance inflation factor. If some term has several columns, a matrix of
        generalized factors, with their degrees of freedom.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> r.vif(r.lm("mpg ~ wt + hp + disp", data=mtcars))
    wt      4.844618
    hp      2.736633
    disp    7.324517
    dtype: float64
    """
    model = fitted_model(mod, "vif")
    if match_arg(type, ("terms", "predictor"), "type") == "predictor":
        raise Unsupported('vif gives factors for terms only, not type="predictor"')
    terms = model.terms
    if any(len(term) > 1 for term in terms.terms):
        inform(
            "there are higher-order terms (interactions) in this model\n"
            "consider setting type = 'predictor'; see ?vif"
        )
    estimated_dispersion(model)  # It cancels out, but R warns of zero weights on the way.
    if model.aliased.any():
        refuse_aliased(model, "Drop them.")
    if len(terms.terms) < 2:
        raise PyglmrError("model contains fewer than 2 terms, so nothing can be collinear")
    if not terms.intercept:
        warn("No intercept: vifs may not be sensible.")
    values, df = inflation_factors(model), np.array(model.layout.widths, float)
    if (df == 1).all():
        return named(values, terms.term_labels)
    table = np.column_stack([values, df, values ** (1 / (2 * df))])
    return matrix(table, list(terms.term_labels), ["GVIF", "Df", "GVIF^(1/(2*Df))"])


def inflation_factors(model: Model) -> Array:
    """Each term's generalized variance inflation factor."""
    terms, factor = model.terms, model.fit.cholesky
    # Below its first row, R is the root of the information of the centred columns.
    root = factor.root[terms.intercept :]
    values = np.empty(len(terms.terms))
    for term in range(len(values)):
        own = model.assign == term + 1
        columns, spread = root[:, own], factor.inverse_root[own]
        logs = np.linalg.slogdet([columns.T @ columns, spread @ spread.T]).logabsdet
        values[term] = np.exp(logs.sum())
    return values
