"""A model's fields, which cannot be edited in place: its methods would not see the change."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

import pandas as pd

from pyglmr.core.conditions import PyglmrError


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
