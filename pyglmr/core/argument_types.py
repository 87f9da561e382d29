"""What the library's parameters take. docs/values.md says which of R's values each stands for."""

from __future__ import annotations

import datetime
import os
from collections.abc import Callable, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    import polars as pl
    from numpy.typing import NDArray
    from pandas.api.extensions import ExtensionArray

    from pyglmr.core.result import Result
    from pyglmr.core.vector import Vector
    from pyglmr.formula.notation import Formula

# One item of a vector.
Scalar: TypeAlias = "bool | int | float | str | np.generic | datetime.date | datetime.timedelta"
# An R vector or factor. A lone item is a vector of one, and None is NULL.
VectorLike: TypeAlias = (
    "Scalar | Sequence[Any] | NDArray[Any] | pd.Series | pd.Index | ExtensionArray | pl.Series"
    " | Vector | None"
)
MatrixLike: TypeAlias = "VectorLike | pd.DataFrame"
FrameLike: TypeAlias = "pd.DataFrame | pl.DataFrame | pl.LazyFrame | Mapping[str, Any]"
ListLike: TypeAlias = "Sequence[Any] | Mapping[str, Any]"
# Any of R's values: a vector, a matrix, a frame, a list, or an object such as a fit.
RValue: TypeAlias = "MatrixLike | FrameLike | ListLike | Result"
# A formula's text, such as "y ~ x", or the result of `as_formula`.
FormulaLike: TypeAlias = "str | Formula"
# A function, or R's name for one of the library's.
FunctionLike: TypeAlias = Callable[..., Any] | str
# A path, an address or an open file.
FileLike: TypeAlias = str | os.PathLike[str] | IO[Any]
