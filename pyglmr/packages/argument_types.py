"""What the parameters of these packages take, beyond the types of `core.argument_types`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas as pd
    from pandas.api.typing import NAType
    from plotnine import ggplot
    from plotnine.composition import Compose

    from pyglmr.core.argument_types import (
        FormulaLike,
        FrameLike,
        MatrixLike,
        VectorLike,
    )
    from pyglmr.packages.proc.curve import Auc, Roc
    from pyglmr.packages.tidyselect import Cols, Quoted

# Columns by name, by position from 1, by a selection such as `-Cols("b")`, or by a test of each.
ColumnsLike: TypeAlias = "VectorLike | Cols | Quoted | Callable[[pd.Series], Any]"
# A column's values, or a function that computes them from a group's rows.
ColumnCode: TypeAlias = "VectorLike | NAType | Callable[[pd.DataFrame], Any]"
# The keys of a join: shared names, or a dict from the names in `x` to those in `y`.
KeysLike: TypeAlias = "str | Sequence[str] | Mapping[str, str] | pd.Series | None"
# The coefficients' covariance matrix, or a function that gives it from a model.
CovarianceLike: TypeAlias = "MatrixLike | Callable[..., MatrixLike]"
# A ROC curve or its area, or one of the things that `roc` builds a curve from.
CurveInput: TypeAlias = "Roc | Auc | FormulaLike | MatrixLike | FrameLike"
PlotLike: TypeAlias = "ggplot | Compose"
