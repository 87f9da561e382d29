"""What `lag` means in a script that does not load dplyr."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import is_atomic, pack, unpack


@exported()
def lag_times(x: VectorLike, k: float = 1) -> Any:
    """The values of `x` unchanged, with their times (the attribute `tsp`) `k` steps earlier.

    This is what `lag` does in an R script that does not load dplyr. To shift values, use `lag`.
    """
    if not is_atomic(x) or (vector := unpack(x)).dim is not None or vector.levels is not None:
        raise Unsupported("stats::lag takes a plain vector: to shift values, load dplyr")
    start, end, frequency = vector.attributes.get("tsp", (1, len(vector), 1))
    shift = round(k) / frequency
    times = np.array([start - shift, end - shift, frequency], float)
    return pack(
        replace(
            vector, column=None, index=vector.names, attributes={**vector.attributes, "tsp": times}
        )
    )
