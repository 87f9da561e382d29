"""A model's fields, which cannot be edited in place: its methods would not see the change."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Any, ClassVar, NoReturn, Self

import pandas as pd

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import Result


def refuse_edit(field: str) -> NoReturn:
    raise PyglmrError(
        f"a fitted model's '{field}' cannot be changed in place: edit a copy, such as coef(m), "
        f'and give it to set_field(m, "{field}", value)'
    )


class Coefficients(pd.Series):
    """What pandas derives from it is a plain Series."""

    def __setitem__(self, key: Any, value: Any) -> None:
        refuse_edit("coefficients")


def series_field(compute: Callable[[Any], Any]) -> Any:
    """A field that is computed once, and read as a lazy copy: an edit never reaches the model."""
    key = f"_{compute.__name__}"

    def read(model: object) -> Any:
        if key not in vars(model):
            vars(model)[key] = compute(model)
        return vars(model)[key].copy(deep=False)

    return property(read, doc=compute.__doc__)


class ReadOnlyResult(Result):
    """A result whose computed fields cannot be set, so that a copy can share all its parts."""

    # The names of the fields that `with_field` has added.
    added: ClassVar[tuple[str, ...]] = ()

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(getattr(type(self), name, None), property | cached_property):
            refuse_edit(name)
        vars(self)[name] = value

    def __copy__(self) -> Self:
        model = object.__new__(type(self))
        vars(model).update(vars(self))
        return model

    def __deepcopy__(self, memo: object) -> Self:
        return copy(self)
