"""`glm.fit`: a fit from a design matrix."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import ListLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, frame, is_frame, pack, unpack
from pyglmr.core.vector import Vector
from pyglmr.fitting.null_model import null_deviance
from pyglmr.stats.glm import glm
from pyglmr.stats.model.call import FamilyLike
from pyglmr.stats.model.classes import FIT_NAMES, Glm

_PER_ROW = ("residuals", "fitted.values", "linear.predictors", "weights", "prior.weights", "y")


@mirrors("stats", "glm.fit", in_formula=True, returns="list")
def glm_fit(
    x: MatrixLike,
    y: MatrixLike,
    weights: VectorLike = None,
    start: VectorLike = None,
    etastart: VectorLike = None,
    mustart: VectorLike = None,
    offset: VectorLike = None,
    family: FamilyLike | None = None,
    control: ListLike | None = None,
    intercept: bool = True,
    singular_ok: bool = True,
) -> List:
    """Fit a generalized linear model to a design matrix, with no formula.

    Parameters
    ----------
    x
        The design, to which no column of ones is added.
    y
        The response: a vector, or two columns of successes and failures.
    weights, offset, etastart, mustart
        One value for each row.
    start, family, control, singular_ok
        As for `glm`.
    intercept
        Whether the null model has an intercept.

    Returns
    -------
    List
        The fields of a glm, such as `coefficients`, `deviance` and `converged`.

    Examples
    --------
    >>> cars = r.data("mtcars")
    >>> fit = r.glm_fit(r.cbind(1, cars["wt"]), cars["am"], family="binomial")
    >>> round(fit.deviance, 3)
    19.176
    """
    refuse_reordered({"x": x, "y": y, "weights": weights, "offset": offset})
    design, response = unpack(x) if not is_frame(x) else _as_matrix(x), unpack(y)
    columns = _split_columns(design, "x")
    outcomes = _split_columns(response, "y") if response.dim else {"y": response}
    if len(next(iter(outcomes.values()))) != len(next(iter(columns.values()), ())):
        raise PyglmrError("'x' and 'y' must have the same number of rows, and 'x' a column")
    left = "y" if response.dim is None else f"cbind({', '.join(outcomes)})"
    rows = response.dimnames[0] if response.dimnames else response.names
    model = glm(
        f"{left} ~ 0 + {' + '.join(columns)}",
        family,
        frame(columns | outcomes),
        _drop_labels(weights),
        na_action="fail",
        start=start,
        etastart=_drop_labels(etastart),
        mustart=_drop_labels(mustart),
        offset=_drop_labels(offset),
        control=control,
        singular_ok=singular_ok,
    )
    design_rows, names = design.dimnames if design.dim and design.dimnames else (None, None)
    return _list_fields(model, intercept, rows, design_rows, names)


def _drop_labels(values: Any) -> Any:
    """The frame that is fitted has labels of its own, which mean nothing to these."""
    return None if values is None else unpack(values).floats()


def _as_matrix(table: Any) -> Vector:
    grid = as_frame(table).astype(float)
    grid.attrs = {"class": "matrix"}
    return unpack(grid)


def _split_columns(vector: Vector, prefix: str) -> dict[str, Any]:
    grid = vector.floats().reshape((vector.dim or (len(vector),))[0], -1, order="F")
    return {f"{prefix}{number}": column for number, column in enumerate(grid.T, 1)}


def _list_fields(model: Glm, intercept: bool, rows: Any, design_rows: Any, names: Any) -> List:
    """The model's own labels are made up, so those of `x` and `y` take their place."""
    qr = model.qr
    pivoted = None if names is None else names[qr.pivot - 1]
    blanks = [""] * (len(qr.effects) - qr.rank)
    effects = [*blanks, *[None] * qr.rank] if pivoted is None else [*pivoted[: qr.rank], *blanks]
    own = {
        "coefficients": _label_value(model.coefficients, names),
        "effects": _label_value(qr.effects, pd.Index(effects, dtype=object)),
        "R": _label_value(qr.triangle, pivoted, pivoted),
        "qr": replace(qr, qr=_label_value(qr.qr, design_rows, pivoted)),
        # Unlike `glm`, it leaves the offset out of a null model that has an intercept.
        "null.deviance": null_deviance(model.problem, intercept),
        "df.null": model.census.used - intercept,
        **{name: _label_value(model.field(name), rows) for name in _PER_ROW},
    }
    return List(
        {name: own[name] if name in own else model.field(name) for name in FIT_NAMES.split()}
    )


def _label_value(value: Any, *axes: pd.Index | None) -> Any:
    vector = unpack(value)
    if vector.dim is None:
        return pack(replace(vector, index=axes[0]))
    fitting = (
        axis if axis is not None and len(axis) == size else None
        for axis, size in zip(axes, np.shape(value), strict=True)
    )
    return pack(replace(vector, dimnames=tuple(fitting)))
