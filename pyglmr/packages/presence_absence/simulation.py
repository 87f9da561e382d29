"""Made-up observations and predictions."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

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
    shape1_absent: Any = None,
    shape2_absent: Any = None,
    shape1_present: Any = None,
    shape2_present: Any = None,
) -> pd.DataFrame:
    """`n` plots, with predictions from one beta law for absences and another for presences."""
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
