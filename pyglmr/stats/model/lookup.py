"""The classes and families that a stored model names, found without importing `packages`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from pyglmr.core.catalogue import find_mirror
from pyglmr.core.conditions import PyglmrError
from pyglmr.fitting.family import Family
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.model.call import Specification

T = TypeVar("T")


def is_ours(value: Any) -> bool:
    return value.__module__.startswith("pyglmr.")


def find_classes(
    function: str | type, r_class: str | type
) -> tuple[type[Specification], type[FittedModel]]:
    """Those of the call and of the model, from their names in R. A class stands for itself."""
    if isinstance(function, str):
        find_mirror(function)  # This imports the module that defines the two classes.
    return (
        _find_class(Specification, function, lambda kind: getattr(kind, "function", None)),
        _find_class(FittedModel, r_class, lambda kind: getattr(kind, "r_class", " ")[0]),
    )


def _find_class(base: type[T], wanted: Any, r_name: Callable[[type], object]) -> type[T]:
    if not isinstance(wanted, str):
        return wanted
    kinds = [base]
    for kind in kinds:
        if is_ours(kind) and r_name(kind) == wanted:
            return kind
        kinds += kind.__subclasses__()
    raise PyglmrError(f"the pickle holds a '{wanted}' model, which this pyglmr lacks: update it")


def name_maker(family: Family) -> str:
    """The public function that makes the family from `family.arguments`."""
    if family.family.startswith("Negative Binomial"):
        return "negative_binomial"
    return family.recipe[0].__name__
