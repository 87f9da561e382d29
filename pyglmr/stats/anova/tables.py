"""What the tables of tests share: their assembly, and their p-values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
from scipy.special import chdtrc, fdtrc

from pyglmr.core.mixed_doubles import masked_doubles
from pyglmr.core.vector import Array
from pyglmr.printing.coefficients import anova_table
from pyglmr.stats.generics import FittedModel
from pyglmr.syntax import deparse


def tests_table(
    columns: Mapping[str, Any], rows: Sequence[str], heading: Sequence[str]
) -> pd.DataFrame:
    """A frame of R's class `anova`. A NaN in a numpy column stands for NA, which prints blank."""
    arrays = {name: _with_na(values) for name, values in columns.items()}
    return anova_table(pd.DataFrame(arrays, pd.Index(rows, dtype=object), copy=False), heading)


def whole(values: Any) -> Any:
    """A column of R's integers, from numbers that may hold NaN."""
    numbers = np.asarray(values, float)
    missing = np.isnan(numbers)
    integers = np.where(missing, 0, numbers).astype(np.int64)
    return pd.arrays.IntegerArray(integers, missing) if missing.any() else integers


def number_rows(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def response_name(model: FittedModel) -> str:
    return deparse(model.terms.variables[0])


def list_models(texts: Sequence[str]) -> str:
    """The lines that say which formula each row stands for."""
    width = len(str(len(texts)))
    return "\n".join(f"Model {number:{width}}: {text}" for number, text in enumerate(texts, 1))


def formula_text(model: FittedModel) -> str:
    return "\n".join(model.terms.formula.deparsed())


def _with_na(values: Any) -> Any:
    if isinstance(values, ExtensionArray) or np.asarray(values).dtype.kind == "i":
        return values
    numbers = np.asarray(values, float)
    missing = np.isnan(numbers)
    return masked_doubles(numbers, missing) if missing.any() else numbers


def after_blank(values: Any) -> Array:
    """A column that says nothing of the first row."""
    return np.concatenate([[np.nan], values])


def chisq_tail(statistic: Any, df: Any) -> Array:
    """NaN where there is no degree of freedom."""
    return np.where(np.greater(df, 0), chdtrc(df, np.maximum(statistic, 0)), np.nan)


def f_tail(statistic: Any, df: Any, df_residual: Any) -> Array:
    """NaN where there is no degree of freedom. `df_residual` may be infinite."""
    if np.all(np.isinf(df_residual)):
        return chisq_tail(np.multiply(statistic, df), df)
    return np.where(np.greater(df, 0), fdtrc(df, df_residual, np.maximum(statistic, 0)), np.nan)
