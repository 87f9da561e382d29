"""Checks that the tests and the accuracy measures share."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.departures import UNUSABLE_INPUT, Departure
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Mask, Vector


def numbers(value: Any, argument: str) -> Array:
    """Numbers or logicals as floats, with NaN where they are missing."""
    vector = unpack(value)
    if vector.kind in ("factor", "character"):
        what = "a factor" if vector.kind == "factor" else "text"
        raise PyglmrError(f"'{argument}' must be numeric, not {what}")
    return vector.floats()


def number(value: Any, argument: str) -> float:
    values = numbers(value, argument)
    if len(values) != 1 or np.isnan(values[0]):
        raise PyglmrError(f"'{argument}' must be a single number")
    return float(values[0])


def confidence_level(value: Any) -> float:
    values = numbers(value, "conf.level")
    if len(values) != 1 or not 0 <= values[0] <= 1:
        raise PyglmrError(f"'conf.level' must be a single number between 0 and 1, not {value}")
    return float(values[0])


def levels_of(vector: Vector) -> list[str]:
    return [] if vector.levels is None else vector.levels.tolist()


def quote_labels(labels: Any, most: int = 5) -> str:
    shown = ", ".join(f"'{label}'" for label in labels[:most])
    return shown + (", ..." if len(labels) > most else "")


def describe_positions(faulty: Mask) -> str:
    """How many rows are at fault, and the first of them, counted from 1."""
    count, first = int(faulty.sum()), int(faulty.argmax()) + 1
    return (
        f"at position {first}" if count == 1 else f"at {count} positions, the first being {first}"
    )


def check_same_length(problem: str, **lengths: int) -> None:
    if len(set(lengths.values())) > 1:
        counts = " and ".join(f"'{name}' has {length}" for name, length in lengths.items())
        raise PyglmrError(f"{problem} ({counts})")


def refuse(problem: str, departure: Departure = UNUSABLE_INPUT) -> None:
    """Stop on input to which R gives a meaningless answer. Under `strict_r`, carry on."""
    if departure.active:
        departure.refuse(problem)


def check_probabilities(values: Array, name: str) -> None:
    if len(values) and (values.min() < 0 or values.max() > 1):
        outside = (values < 0) | (values > 1)
        refuse(
            f"{name} must hold probabilities, but is outside 0 to 1 {describe_positions(outside)} "
            f"({values[outside][0]:g}); use predict(..., type='response')"
        )
