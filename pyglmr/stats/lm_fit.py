"""Least squares on a design matrix, with no formula."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve_triangular

from pyglmr.base.arithmetic.qr import MatrixQr, qr
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.values import named, nullable, pack, unpack
from pyglmr.core.vector import Integer


@dataclass(repr=False, eq=False)
class FitQr(MatrixQr):
    tol: float

    r_fields = ("qr", "rank", "qraux", "pivot", "tol")


@mirrors("stats", ".lm.fit", returns="list")
def bare_lm_fit(x: MatrixLike, y: VectorLike, tol: float = 1e-7) -> List:
    """Regress `y` on the columns of the matrix `x` by QR, as R's `.lm.fit` does.

    The result has `coefficients`, `residuals`, `effects` and the parts of `qr`. The coefficients
    are in the order of `pivot`, with zeros for the columns that depend on the others.
    """
    design, response = unpack(x), unpack(y)
    if len(design.dim or ()) != 2:
        raise PyglmrError("'x' is not a matrix")
    height, width = design.grid().shape
    if len(response) != height:
        kind = Unsupported if len(response.dim or ()) == 2 else PyglmrError
        raise kind(f"dimensions of 'x' ({height},{width}) and 'y' ({len(response)}) do not match")
    for name, vector in {"x": design, "y": response}.items():
        if not np.isfinite(vector.floats()).all():
            raise PyglmrError(f"NA/NaN/Inf in '{name}'")
    parts = qr(design, tol)
    rank, compact = parts.rank, unpack(parts.qr)
    effects, coefficients = parts.rotate(response.floats()), np.zeros(width)
    coefficients[:rank] = solve_triangular(compact.grid()[:rank, :rank], effects[:rank])
    residuals = parts.rotate(np.where(np.arange(height) < rank, 0, effects), back=True)
    return List(
        {
            "qr": pack(design.like(compact.data)),
            "coefficients": coefficients,
            "residuals": pack(response.like(residuals)),
            "effects": pack(response.like(effects)),
            "rank": rank,
            "pivot": parts.pivot,
            "qraux": parts.qraux,
            "tol": tol,
            "pivoted": bool((np.diff(parts.pivot) < 0).any()),
        }
    )


@mirrors("stats", "lm.wfit", returns="list")
def lm_wfit(x: MatrixLike, y: VectorLike, w: VectorLike, *, tol: float = 1e-7) -> List:
    """Regress `y` on the columns of the matrix `x`, with the positive weights `w`.

    The result has `coefficients`, `residuals`, `fitted.values`, `effects`, `rank` and `qr`. A
    column that depends on the others has NA for its coefficient.
    """
    design, response, weights = unpack(x), unpack(y), unpack(w).floats()
    if len(design.dim or ()) != 2:
        raise PyglmrError("'x' must be a matrix")
    height, width = design.grid().shape
    if len(response) != height and len(response.dim or ()) == 2:
        raise Unsupported("least squares for several responses at once")
    if len(response) != height or len(weights) != height:
        raise PyglmrError("incompatible dimensions")
    if not (weights >= 0).all():
        raise PyglmrError("missing or negative weights not allowed")
    if not weights.all():
        raise Unsupported("lm_wfit with weights of zero: use lm")
    roots = np.sqrt(weights)
    scaled = design.like((design.grid() * roots[:, None]).ravel("F"))
    fit = bare_lm_fit(pack(scaled), response.floats() * roots, tol)
    rank, pivot = Integer(fit["rank"]), fit["pivot"]
    given = design.dimnames[1] if design.dimnames else None
    labels = np.array([f"x{j + 1}" for j in range(width)] if given is None else given, object)
    estimates = np.full(width, np.nan)
    estimates[pivot[:rank] - 1] = fit["coefficients"][:rank]
    residuals = fit["residuals"] / roots
    rows = replace(response, dim=None, dimnames=None, attributes={}, column=None)
    rows.index = response.dimnames[0] if response.dimnames else response.names
    parts = qr(scaled, tol)
    return List(
        {
            "coefficients": named(nullable(estimates), labels),
            "residuals": pack(rows.like(residuals)),
            "fitted.values": pack(rows.like(response.floats() - residuals)),
            "effects": named(fit["effects"], [*labels[pivot[:rank] - 1], *[""] * (height - rank)]),
            "weights": w,
            "rank": rank,
            "assign": design.attributes.get("assign"),
            "qr": FitQr(parts.qr, rank, parts.qraux, pivot, tol),
            "df.residual": Integer(height - rank),
        }
    )


@mirrors("stats", "lm.fit", returns="list")
def lm_fit(x: MatrixLike, y: VectorLike, *, tol: float = 1e-7) -> List:
    """Regress `y` on the columns of the matrix `x`. The result is as for `lm_wfit`."""
    fit = lm_wfit(x, y, np.ones((unpack(x).dim or (0,))[0]), tol=tol)
    fields = "coefficients residuals effects rank fitted.values assign qr df.residual"
    return List({name: fit[name] for name in fields.split()})
