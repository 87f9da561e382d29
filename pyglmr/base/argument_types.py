"""What the parameters of base's functions take, beyond the types of core/argument_types.py."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from types import EllipsisType

    import pandas as pd
    from numpy.typing import NDArray

    from pyglmr.base.vectors.containers import Named
    from pyglmr.core.argument_types import MatrixLike, RValue

# One text, or a vector of them.
TextLike: TypeAlias = "str | Sequence[str] | NDArray[Any] | pd.Series | pd.Index"
# Positions from 1, negated positions, logicals or names. `...` stands for one that is left out.
Subscript: TypeAlias = "MatrixLike | EllipsisType"
# One of R's `...`: a value, which `Named` may give a name.
Argument: TypeAlias = "RValue | Named"
PathLike: TypeAlias = str | os.PathLike[str]
PathsLike: TypeAlias = "PathLike | TextLike"
# A function of no arguments, which is called only if its value is needed.
Deferred: TypeAlias = Callable[[], Any]
# A function that is given the data, such as `lambda d: d["age"] > 30`.
OfData: TypeAlias = Callable[[Any], Any]
