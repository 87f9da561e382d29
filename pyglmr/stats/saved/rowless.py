"""Stand-ins for the parts of a model that a file lacks. Each refuses what it cannot answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NoReturn, TypeVar

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array
from pyglmr.fitting.family import Family
from pyglmr.fitting.problem import Block
from pyglmr.fitting.solve import Cholesky
from pyglmr.formula.data import Table
from pyglmr.formula.learning import Learned
from pyglmr.formula.model_frame import ModelFrame
from pyglmr.formula.terms import Terms
from pyglmr.formula.variables import Variable

T = TypeVar("T")

NO_ROWS = "this needs the rows of the fit, and the model was saved without them"


class NotSaved(PyglmrError):
    """What was asked needs a part of the model that its file did not hold."""


def if_saved(compute: Callable[[], T]) -> T | None:
    """The result of `compute`, or None if it needs what was not saved."""
    try:
        return compute()
    except NotSaved:
        return None


class _Partial:
    """`known` holds what the file had, and `lack` says why the rest is refused."""

    known: dict[str, Any]
    lack: str

    def recall(self, name: str) -> Any:
        if name not in self.known:
            raise NotSaved(self.lack)
        return self.known[name]


def _recalled(name: str) -> Any:
    return property(lambda self: self.recall(name))


class RowlessFrame(_Partial, ModelFrame):
    """Its variables have a type, levels and columns, and no item."""

    index = _recalled("index")
    # Whether `predict` refuses a column of another type even where R's would take it.
    checks_types = False

    def __init__(
        self, terms: Terms, held: Mapping[int, Variable], arguments: list[str], learned: Learned
    ) -> None:
        """`arguments` names those of `weights` and `offset` that the call had."""
        self.terms, self.held, self.learned = terms, dict(held), learned
        self.factors = {i: one for i, one in held.items() if one.vector.levels is not None}
        self.extras = {name: Variable.of(f"({name})", np.empty(0)) for name in arguments}
        self.table, self.infinite = Table(None), []
        self.known, self.lack = {}, NO_ROWS

    def variable(self, position: int) -> NoReturn:
        raise NotSaved(self.lack)

    def numbers(self, argument: str) -> Array | None:
        return self.recall(argument) if argument in self.extras else None

    def offset(self) -> Array | None:
        return self.recall("offset") if self.terms.offsets or "offset" in self.extras else None


class RowlessBlock(_Partial, Block):
    """Rows without their design. R's fit may have kept their responses and linear predictors."""

    y, weights = _recalled("y"), _recalled("weights")

    def __init__(self, family: Family, beta: Array, lack: str) -> None:
        self.family, self.width, self._is_small = family, len(beta), True
        self.known, self.lack = {}, lack
        self.design: Any = _KnownProduct(self, beta)


class _KnownProduct:
    """A design of which nothing is known but, perhaps, its product with the estimates."""

    def __init__(self, block: RowlessBlock, beta: Array) -> None:
        self._block, self._beta = block, beta

    def times(self, beta: Array) -> Array:
        if not np.array_equal(beta, self._beta):
            raise NotSaved(self._block.lack)
        return self._block.recall("product").copy()

    times_by_row = times

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise NotSaved(self._block.lack)


class UnknownCholesky(_Partial, Cholesky):
    """It tells which columns are aliased, and gives no covariance."""

    root = _recalled("root")

    def __init__(self, kept: Array, aliases: Array | None, lack: str) -> None:
        self.kept, self.aliases = None if kept.all() else kept, aliases
        self.known, self.lack = {"rank": int(kept.sum())}, lack

    rank = _recalled("rank")
