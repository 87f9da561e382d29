"""The dose that gives a response with some probability (Venables and Ripley 2002, 7.2)."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.attributes import as_attrs
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import lines
from pyglmr.core.values import matrix, named, unpack
from pyglmr.printing.numbers import format_numbers
from pyglmr.printing.style import marked
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.confint.confint import positions_among
from pyglmr.stats.model.classes import Model
from pyglmr.stats.summary_glm import estimated_dispersion


@mirrors("MASS", "dose.p", in_formula=True)
def dose_p(obj: Model, cf: VectorLike = (1, 2), p: VectorLike = 0.5) -> pd.Series:
    """Find the doses at which a model's mean takes given values, such as the LD50.

    Parameters
    ----------
    obj
        A glm.
    cf
        The intercept and the slope, by name or by position from 1.
    p
        The means, or probabilities, to reach.

    Returns
    -------
    Series
        The doses. Their standard errors, by the delta method, are `attr(result, "SE")`.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.dose_p(m, p=[0.5, 0.9]).round(3).tolist()
    [2.992, 2.446]
    """
    model = fitted_model(obj, "dose_p")
    chosen, chances = positions_among(model.column_names, cf, "cf"), unpack(p).floats()
    if len(chosen) != 2 or model.aliased[chosen].any():
        raise PyglmrError("'cf' must give an intercept and a slope, neither of them aliased")
    intercept, slope = model.fit.beta[chosen]
    with np.errstate(all="ignore"):
        doses = (model.family.link_function.forward(chances) - intercept) / slope
    gradient = np.column_stack([np.ones(len(doses)), doses]) / slope
    roots = gradient @ model.fit.cholesky.inverse_root[chosen]
    errors = np.sqrt(estimated_dispersion(model)) * np.linalg.norm(roots, axis=1, keepdims=True)
    names = [f"p = {text}:" for text in format_numbers(chances)]
    attributes = as_attrs({"SE": matrix(errors, names), "p": chances, "class": "glm.dose"})
    return marked(named(doses, names), **attributes)


@lines.register("glm.dose")
def _dose_lines(doses: pd.Series, **options: Any) -> list[str]:
    vector = unpack(doses)
    both = np.column_stack([vector.data, vector.attributes["SE"]])
    return lines(matrix(both, doses.index, ["Dose", "SE"]), **options)
