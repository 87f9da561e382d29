"""Least squares on a design matrix, with no formula."""

from __future__ import annotations

import numpy as np
from scipy.linalg import solve_triangular

from pyglmr.base.arithmetic.qr import qr
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.values import pack, unpack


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
