"""What an adapter gives, and the registry that finds one for a value."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from numpy.typing import ArrayLike

Adapter = TypeVar("Adapter", bound=Callable[[Any], object])
INTERCEPT = "(Intercept)"
_ADAPTERS: dict[str, Callable[[Any], object]] = {}
# The module of this folder that holds the adapters for each library.
_BUILT_IN = {
    "statsmodels": "statsmodels_results",
    "sklearn": "estimators",
    "glum": "estimators",
    "scipy": "scipy_tests",
    "pyglmr": "own_models",
}


@dataclass(frozen=True, kw_only=True)
class Fit:
    """A fitted model. Give what the library knows, and leave out the rest.

    `terms` names the coefficients in the library's own spelling, with "" for an unknown name.
    `family` and `link` are in R's spelling. `measures` holds lone numbers under R's names:
    "deviance", "df.residual", "nobs", "aic", "dispersion" and any that its summary shows.
    """

    terms: Sequence[str]
    estimates: ArrayLike
    standard_errors: ArrayLike | None = None
    p_values: ArrayLike | None = None
    fitted: ArrayLike | None = None
    family: str = ""
    link: str = ""
    measures: Mapping[str, float] = field(default_factory=dict)
    # What is added to half the deviance for each coefficient b, its intercept apart:
    # l1 |b| + l2 b^2 / 2. It is multiplied by the sum of the weights if `is_penalty_per_row`.
    l1: float = 0.0
    l2: float = 0.0
    is_penalty_per_row: bool = False
    # Whether the penalty applies to the coefficients of standardised columns.
    is_standardised: bool = False


@dataclass(frozen=True, kw_only=True)
class HypothesisTest:
    """A test's result. `interval` is at 95%."""

    p_value: float
    statistic: float | None = None
    df: float | None = None
    estimate: float | None = None
    interval: tuple[float, float] | None = None


def adapter(*class_names: str) -> Callable[[Adapter], Adapter]:
    """Register a function that reads objects of these classes, or of classes derived from them.

    A class is named by its top-level package and its own name, as in "pygam.LogisticGAM", so that
    nothing need be imported. The function returns a `Fit`, a `HypothesisTest`, a plain value
    (a number, an array, a frame, a dict), or None for an object that holds no result yet.
    """

    def register(function: Adapter) -> Adapter:
        _ADAPTERS.update(dict.fromkeys(class_names, function))
        _find_adapter_of_class.cache_clear()
        return function

    return register


def find_adapter(value: object) -> Callable[[Any], object] | None:
    kind: type = type(value)
    return _find_adapter_of_class(kind)


@cache
def _find_adapter_of_class(kind: type) -> Callable[[Any], object] | None:
    for base in kind.__mro__:
        library = (base.__module__ or "").partition(".")[0]
        if library in _BUILT_IN:
            importlib.import_module(f"{__package__}.{_BUILT_IN[library]}")
        if found := _ADAPTERS.get(f"{library}.{base.__name__}"):
            return found
    return None
