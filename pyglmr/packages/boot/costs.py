"""What a prediction costs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import is_atomic, unpack
from pyglmr.core.vector import Array

Cost = Callable[[Any, Any], Any]


def squared_error(y: Array, mu: Array) -> Any:
    return np.mean((y - mu) ** 2)


def misclassification(y: Array, mu: Array) -> Any:
    return np.mean((mu > 0.5) != y)


def require_function(cost: Any, hint: str = "") -> None:
    if cost is not None and not callable(cost):
        raise PyglmrError(
            f"'cost' must be a function of responses and predictions, not {cost!r}{hint}"
        )


def measure_cost(cost: Cost, y: Any, mu: Any) -> float:
    """The caller's function gets arrays of its own, which it may well overwrite."""
    value = cost(y.copy(), mu.copy())
    if isinstance(value, float):
        return value
    if not is_atomic(value) or len(vector := unpack(value)) != 1 or vector.kind == "character":
        raise PyglmrError("'cost' must give one number, such as a mean over the rows")
    return float(vector.floats()[0])
