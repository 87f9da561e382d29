"""What the translator knows of a value before the script runs.

Plain Python is written only where this knowledge proves that it means what R means.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.values import is_frame, unpack
from pyglmr.syntax import Function


class Shape(Enum):
    ANY = auto()  # It may even be a function.
    VALUE = auto()
    SCALAR = auto()  # One Python scalar, with no name.
    VECTOR = auto()  # Any atomic value: a scalar, an array, a Series or a matrix.
    COLUMN = auto()  # A vector with no names and no attributes, never a scalar.
    TABLE = auto()  # The counts of `table`, whose every dimension has names.
    FRAME = auto()
    LIST = auto()
    RESULT = auto()
    FUNCTION = auto()
    PLOT = auto()
    GAP = auto()  # The result of code that was not migrated, or what was computed from it.


class Mode(Enum):
    UNKNOWN = auto()
    DOUBLE = auto()
    INTEGER = auto()
    WHOLE = auto()  # A Python int that stands for R's double.
    NUMBER = auto()  # Any of those three.
    LOGICAL = auto()
    TEXT = auto()
    READ = auto()  # Numbers, logicals or text, as a file gives them: no factor and no date.
    OTHER = auto()  # A factor, a date, NULL: Python's operators do not apply.


NUMERIC = frozenset({Mode.DOUBLE, Mode.INTEGER, Mode.WHOLE, Mode.NUMBER})
PLAIN = NUMERIC | {Mode.LOGICAL, Mode.TEXT, Mode.READ}
ATOMIC = frozenset({Shape.SCALAR, Shape.VECTOR, Shape.COLUMN, Shape.TABLE})


@dataclass(frozen=True, slots=True)
class Kind:
    shape: Shape = Shape.VALUE
    # For a frame, the mode of the columns that `columns` does not list.
    mode: Mode = Mode.UNKNOWN
    # It holds no NaN, and a scalar is not NA either: Python's comparisons are R's.
    clean: bool = False
    # A number that is zero only if there is no data, such as a count of rows.
    divisor: bool = False
    # A vector that is surely no matrix.
    flat: bool = False
    # For a column within one expression: the variable whose rows it follows.
    frame: str | None = None
    columns: Mapping[str, Kind] = field(default_factory=dict)
    # `columns` lists them all.
    complete: bool = False
    # Names that its columns had, before some were picked or renamed.
    former: frozenset[str] = frozenset()
    # No other variable holds this frame, so it may be changed in place.
    owned: bool = False
    result: type | None = None
    definition: Function | None = field(default=None, repr=False)
    # Whether R prints what the function returns; None if that depends on the call.
    visible: bool | None = True
    # The value of a string, such as a path.
    text: str | None = None

    @property
    def is_number(self) -> bool:
        return self.shape is Shape.SCALAR and self.mode in NUMERIC

    @property
    def is_flag(self) -> bool:
        """Whether it is surely Python's True or False."""
        return self.shape is Shape.SCALAR and self.mode is Mode.LOGICAL and self.clean

    @property
    def is_flat(self) -> bool:
        return self.flat or self.shape in (Shape.SCALAR, Shape.COLUMN)

    def column(self, name: str) -> Kind:
        if name in self.columns:
            return self.columns[name]
        return Kind(Shape.COLUMN, self.mode) if self.mode is Mode.READ else VALUE

    def with_column(self, name: str, kind: Kind) -> Kind:
        return replace(self, columns={**self.columns, name: replace(kind, frame=None)})

    def with_other_rows(self) -> Kind:
        """The same frame once rows were picked, which may have added rows of NA."""
        columns = {name: replace(kind, clean=False) for name, kind in self.columns.items()}
        return replace(self, columns=columns, owned=False)

    def with_other_columns(self) -> Kind:
        """A frame of some of these columns, perhaps under other names."""
        is_read = self.mode is Mode.READ and all(k.mode in PLAIN for k in self.columns.values())
        mode = Mode.READ if is_read else Mode.UNKNOWN
        return Kind(Shape.FRAME, mode, former=self.former.union(self.columns))

    def with_other_values(self) -> Kind:
        """The same frame once cells were replaced, which may have added columns."""
        return Kind(Shape.FRAME, columns=dict.fromkeys(self.columns, VALUE), former=self.former)

    def may_lack(self, name: str) -> bool:
        """Whether `name` is likely to be no column of the frame, or only the start of one."""
        known = self.former.union(self.columns)
        return name not in self.columns and (
            self.complete or (name not in known and any(one.startswith(name) for one in known))
        )


ANY = Kind(Shape.ANY)
VALUE = Kind()
GAP = Kind(Shape.GAP)
FRAME = Kind(Shape.FRAME)
PLOT = Kind(Shape.PLOT)
NULL = Kind(mode=Mode.OTHER)
FLAG = Kind(Shape.SCALAR, Mode.LOGICAL, clean=True)
COUNT = Kind(Shape.SCALAR, Mode.INTEGER, clean=True)
SIZE = replace(COUNT, divisor=True)
STRING = Kind(Shape.SCALAR, Mode.TEXT, clean=True)
REAL = Kind(Shape.SCALAR, Mode.DOUBLE)

_MODES = {
    "double": Mode.DOUBLE,
    "integer": Mode.INTEGER,
    "logical": Mode.LOGICAL,
    "character": Mode.TEXT,
    "factor": Mode.OTHER,
}


def join(a: Kind, b: Kind) -> Kind:
    """What holds of a value that is of either kind."""
    if a is b or a == b:
        return a
    shapes, modes = {a.shape, b.shape}, {a.mode, b.mode}
    if Shape.GAP in shapes:
        return GAP
    if shapes & {Shape.ANY, Shape.FUNCTION}:
        return ANY
    mode = a.mode if len(modes) == 1 else Mode.NUMBER if modes <= NUMERIC else Mode.UNKNOWN
    if shapes == {Shape.FRAME}:
        columns = {
            name: join(a.column(name), b.column(name)) for name in {**a.columns, **b.columns}
        }
        complete = a.complete and b.complete and a.columns.keys() == b.columns.keys()
        return Kind(a.shape, mode, columns=columns, complete=complete, owned=a.owned and b.owned)
    if shapes <= ATOMIC:
        same = len(shapes) == 1
        return Kind(a.shape if same else Shape.VECTOR, mode, same and a.clean and b.clean)
    return NULL if Mode.OTHER in modes or Shape.RESULT in shapes else VALUE


def as_column(kind: Kind) -> Kind:
    """The kind of the column that a value becomes in a frame."""
    if kind.shape not in ATOMIC:
        return VALUE
    return Kind(Shape.COLUMN, Mode.DOUBLE if kind.mode is Mode.WHOLE else kind.mode, kind.clean)


def observed(value: Any) -> Kind:
    """The kind of a value that can never change, such as a shipped data set."""
    if not is_frame(value):
        return VALUE
    columns = {str(name): _observed_column(column) for name, column in value.items()}
    return Kind(Shape.FRAME, columns=columns, complete=True, owned=True)


def _observed_column(column: pd.Series) -> Kind:
    vector = unpack(column)
    mode = Mode.OTHER if vector.attributes else _MODES[vector.kind]
    return Kind(Shape.COLUMN, mode, clean=not np.any(vector.missing))
