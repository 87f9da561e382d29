"""R's `qr`, `R` and `effects` of a fit. The iterations need none, so they are built on demand."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import matrix, named, pack, unpack
from pyglmr.core.vector import Integer
from pyglmr.fitting.problem import Block
from pyglmr.stats.lm_fit import FitQr

if TYPE_CHECKING:
    from pyglmr.stats.model.classes import Model


@dataclass(repr=False, eq=False)
class Qr(FitQr):
    """The decomposition of the last iteration's weighted design."""

    # Q' times the weighted working response.
    effects: pd.Series
    triangle: pd.DataFrame


def decompose_model(model: Model) -> Qr:
    block, fit = model.problem, model.fit
    if not isinstance(block, Block):
        raise Unsupported("a Dask fit has no 'qr', 'R' or 'effects'")
    is_glm = "glm" in model.r_class
    roots, z = block.working(fit.weights_at)
    if fit.weights_at is not None:
        z = z + block.design.times(fit.weights_at)
    used, order = roots != 0, np.argsort(model.aliased, kind="stable")
    roots = np.abs(roots[used])
    packed, factors = lapack.dgeqrf(block.design.expanded()[used][:, order] * roots[:, None])[:2]
    turned = (z[used] * roots)[:, None]
    if rank := fit.rank:
        turned = lapack.dormqr("L", "T", packed[:, :rank], factors[:rank], turned, 64)[0]
    factors = np.pad(factors, (0, block.width - len(factors)))
    triangle = np.eye(block.width)
    triangle[: len(packed)] = np.triu(packed[: block.width])
    # LINPACK scales each reflection by the factor that LAPACK keeps apart.
    compact = np.triu(packed) + np.tril(packed, -1) * factors
    names = model.column_names[order]
    qr = matrix(compact, model.frame.index[used], names)
    if not is_glm:
        qr = pack(replace(unpack(qr), attributes=unpack(model.x).attributes))
    labels: list[Any] = [*names[:rank], *[""] * (len(turned) - rank)]
    return Qr(
        qr,
        Integer(rank),
        factors,
        order + 1,
        model.settings.tolerance,
        named(turned[:, 0], labels),
        matrix(triangle, names, names),
    )
