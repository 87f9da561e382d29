"""Made-up observations and predictions."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import frame, unpack
from pyglmr.stats.rng.draws import rbeta, rbinom
from pyglmr.stats.tests.checks import number, numbers


@mirrors("PresenceAbsence", "presence.absence.simulation")
def presence_absence_simulation(
    n: int,
    prevalence: float,
    N_models: int = 1,
    shape1_absent: VectorLike = None,
    shape2_absent: VectorLike = None,
    shape1_present: VectorLike = None,
    shape2_present: VectorLike = None,
) -> pd.DataFrame:
    """Simulate presences and absences, with predictions drawn from beta distributions.

    Parameters
    ----------
    n
        The number of rows.
    prevalence
        The chance that a row is a presence.
    N_models
        The number of columns of predictions.
    shape1_absent, shape2_absent, shape1_present, shape2_present
        The shapes of the beta distributions for absences and for presences: one value, or one for
        each model. All four are needed.

    Returns
    -------
    DataFrame
        `plotID`, `Observed`, then `Predicted1` and so on: the `DATA` that `cmx` takes.

    Examples
    --------
    >>> r.set_seed(1)
    >>> r.presence_absence_simulation(4, 0.5, 1, 1, 4, 4, 1)
       plotID  Observed  Predicted1
    1       1         0    0.490768
    2       2         0    0.102244
    3       3         1    0.985570
    4       4         1    0.871548
    """
    given = (shape1_absent, shape2_absent, shape1_present, shape2_present)
    shapes = [numbers(shape, "shape") for shape in given]
    if any(len(shape) not in (1, N_models) or not (shape > 0).all() for shape in shapes):
        raise PyglmrError("each of the four shapes must be positive, and of length 1 or 'N.models'")
    if not 0 <= number(prevalence, "prevalence") <= 1:
        raise PyglmrError("'prevalence' must be a single number between zero and one")
    observed = unpack(rbinom(n, 1, prevalence)).data
    columns = {"plotID": np.arange(1, len(observed) + 1), "Observed": observed}
    for model in range(int(N_models)):
        a, b, c, d = (shape[model % len(shape)] for shape in shapes)
        columns[f"Predicted{model + 1}"] = scores = np.empty(len(observed))
        for rows, first, second in ((observed == 1, c, d), (observed == 0, a, b)):
            scores[rows] = rbeta(int(rows.sum()), first, second)
    return frame(columns)
