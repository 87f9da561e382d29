"""One variable of a model frame: its type, its rows and its levels."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import make_factor, recode_levels
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.departures import STRAY_TEXT
from pyglmr.core.values import as_array, is_atomic, is_frame, unpack
from pyglmr.core.vector import Array, Mask, Vector
from pyglmr.formula.design import LONGEST_DOT

_PLAIN_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
_WRITTEN_NUMBER = re.compile(r"\s*[-+]?\d[\d\s.,]*")
# Digits and capitals, as in 2A or V45. An I or an O among digits is more likely a slip of the hand.
_CODE = re.compile(r"(?=.*\d)[\dA-HJ-NP-Z]+|2[ab]\d*")
# Fewer distinct numbers than this may well be codes, as in "1", "2", "3+".
_LEAST_NUMBERS = 10


class NewLevels(PyglmrError):
    """A factor has levels that the model was fitted without. `rows` marks where."""

    rows: Mask


@dataclass(slots=True)
class Variable:
    """Text is held as a factor, and `text` says that it was one."""

    name: str
    vector: Vector
    text: bool = False

    @classmethod
    def of(cls, name: str, value: Any) -> Variable:
        if type(value) not in (np.ndarray, pd.Categorical):
            if isinstance(getattr(value, "dtype", None), pd.StringDtype):
                return cls(name, make_factor(value), text=True)
            if type(getattr(value, "dtype", None)).__module__.startswith("polars."):
                if (coded := _code_polars_text(value)) is not None:
                    return cls(name, coded, text=True)
            elif not is_atomic(value):
                kind = "list" if is_frame(value) else type(value).__name__
                raise PyglmrError(
                    f"invalid type ({'NULL' if value is None else kind}) for variable '{name}'"
                )
        vector = unpack(value)
        if vector.data.dtype.kind == "O":
            return cls(name, make_factor(vector), text=True)
        return cls(name, vector)

    @property
    def height(self) -> int:
        return self.vector.dim[0] if self.vector.dim else len(self.vector.data)

    @property
    def type(self) -> str:
        """R's name for the type, as `predict` checks it."""
        vector = self.vector
        if vector.levels is not None:
            return "character" if self.text else "ordered" if vector.ordered else "factor"
        if vector.data.dtype.kind == "b":
            return "logical"
        return f"nmatrix.{vector.dim[1]}" if vector.dim and len(vector.dim) == 2 else "numeric"

    def values(self) -> Any:
        """The items as users had them: text is text again."""
        array = as_array(self.vector)
        return array.astype("string") if self.text else array

    def unusable(self) -> tuple[Mask | None, Mask | None]:
        """The rows that are missing, and those that are infinite; None where there is none."""
        data = self.vector.data
        if data.dtype.kind != "f":
            return self.by_row(self.vector.na), None
        # A long dot product would wake BLAS's threads.
        total = np.vdot(data, data) if len(data) < LONGEST_DOT else np.einsum("i->", data)
        if math.isfinite(total):
            return None, None
        return self.by_row(np.isnan(data)), self.by_row(np.isinf(data))

    def by_row(self, mask: Mask | None) -> Any:
        if mask is None or not mask.any():
            return None
        return mask.reshape(-1, self.height).any(axis=0)

    def take(self, rows: Array | None) -> Variable:
        """Some rows, by their positions from 0; None for all."""
        vector = self.vector
        if rows is None:
            return self

        def picked(held: Array) -> Array:
            return held.reshape(-1, max(self.height, 1)).take(rows, axis=1).ravel()

        na = None if vector.na is None else picked(vector.na)
        taken = replace(vector, data=picked(vector.data), na=na, index=None)
        if vector.dim:
            taken.dim = (len(rows), *vector.dim[1:])
            taken.dimnames = vector.dimnames and (None, *vector.dimnames[1:])
        return replace(self, vector=taken)

    def with_levels(self, levels: pd.Index) -> Variable:
        """The same labels under a model's levels."""
        vector = self.vector
        assert vector.levels is not None
        if vector.levels.equals(levels):
            return self
        places = levels.get_indexer(vector.levels)
        unknown = [level for level in np.flatnonzero(places < 0) if (vector.data == level).any()]
        if unknown:
            new = ", ".join(vector.levels[unknown[:20]])
            error = NewLevels(
                f"factor {self.name} has new {'levels' if len(unknown) > 1 else 'level'} {new}",
                detail="the model was fitted without it",
            )
            error.rows = np.isin(vector.data, unknown)
            raise error
        return replace(self, vector=recode_levels(vector, places, levels))

    def refuse_stray_text(self) -> None:
        """Refuse numbers read as text because of one stray word: each would become a level."""
        levels = self.vector.levels
        if (
            not self.text
            or levels is None
            or len(levels) <= _LEAST_NUMBERS
            or not STRAY_TEXT.active
        ):
            return
        if _are_codes(levels.tolist()):
            return
        odd = [level for level in levels.tolist() if not _PLAIN_NUMBER.fullmatch(level)]
        words = [level for level in odd if not _WRITTEN_NUMBER.fullmatch(level)]
        if odd and len(levels) - len(words) >= max(_LEAST_NUMBERS, 4 * len(words)):
            STRAY_TEXT.refuse(
                f"'{self.name}' holds numbers, but {(words or odd)[0]!r} makes it text, and so a "
                f"factor with {len(levels)} levels: correct that value or list it in na_strings "
                f"when reading; if levels are meant, write factor({self.name})"
            )


def _code_polars_text(column: Any) -> Vector | None:
    """A column of text as a factor, without making a Python string for each row."""
    import polars

    if column.dtype != polars.String or column.null_count() == len(column):
        return None
    levels = make_factor(column.drop_nulls().unique()).levels
    assert levels is not None
    return unpack(column.cast(polars.Enum(levels.tolist())))


def _are_codes(levels: list[str]) -> bool:
    """Whether the digits name things, as 01, 2A and 75 do, and measure nothing."""
    texts = [level.strip() for level in levels]
    whole = [text for text in texts if text.isdigit()]
    others = [text for text in texts if text and not text.isdigit()]
    if any(map(_WRITTEN_NUMBER.fullmatch, others)):
        return False
    if any(len(text) > 1 and text.startswith("0") for text in whole):
        return True
    widths = set(map(len, whole))
    return bool(others) and all(_CODE.fullmatch(text) and len(text) in widths for text in others)
