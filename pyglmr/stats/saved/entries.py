"""Checked reading of a description. An error names the field, as in `family.link`."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.vector import Array

# JSON has no notation for these numbers, so they are written as R's words.
_WORDS = {"Inf": math.inf, "-Inf": -math.inf, "NaN": math.nan}


class DamagedField(PyglmrError):
    """A field of a description is missing, or does not hold what it should."""


def write_number(number: float) -> float | str:
    if math.isfinite(number):
        return float(number)
    return "NaN" if math.isnan(number) else "Inf" if number > 0 else "-Inf"


@dataclass(frozen=True)
class Entry:
    """A value that came from JSON, and where it lies in the whole."""

    value: Any
    path: str = ""

    def refuse(self, complaint: str) -> NoReturn:
        raise DamagedField(f"the field '{self.path}' {complaint}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Lay at this field's door any error that using its value gives."""
        try:
            yield
        except DamagedField:
            raise
        except (ValueError, TypeError, LookupError, Unsupported, RecursionError) as error:
            self.refuse(f"cannot be used: {error}")

    def _expect(self, kind: type | tuple[type, ...], what: str) -> Any:
        if not isinstance(self.value, kind) or (isinstance(self.value, bool) and kind is not bool):
            self.refuse("is missing" if self.value is None else f"must be {what}")
        return self.value

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> Entry:
        """A field of this object, which is false if it, or the object, is absent or null."""
        path = f"{self.path}.{key}" if self.path else key
        return Entry(self._expect(dict, "an object").get(key) if self else None, path)

    def fields(self) -> dict[str, Entry]:
        """Those of an object. An absent object has none."""
        return {key: self[key] for key in self._expect(dict, "an object")} if self else {}

    def items(self, count: int | None = None) -> list[Entry]:
        items = self._expect(list, "a list")
        if count not in (None, len(items)):
            self.refuse(f"must have {count} items, not {len(items)}")
        return [Entry(item, f"{self.path}[{i}]") for i, item in enumerate(items, 1)]

    def text(self) -> str:
        return self._expect(str, "text")

    def texts(self) -> list[str]:
        return [item.text() for item in self.items()]

    def choice(self, choices: Collection[str]) -> str:
        if self.text() not in choices:
            self.refuse(f"is {self.value!r}, and must be one of {', '.join(choices)}")
        return self.value

    def flag(self) -> bool:
        return self._expect(bool, "true or false")

    def count(self) -> int:
        if not 0 <= self._expect(int, "a whole number") < 2**53:
            self.refuse("must be a count")
        return self.value

    def any_number(self) -> float:
        """One that may be infinite, or NaN."""
        if isinstance(self.value, str) and self.value in _WORDS:
            return _WORDS[self.value]
        return self.number()

    def number(self) -> float:
        if not abs(self._expect((int, float), "a number")) <= np.finfo(float).max.item():
            self.refuse("must be a finite number")
        return float(self.value)

    def numbers(self, count: int | None = None) -> Array:
        return np.array([item.number() for item in self.items(count)], float)

    def matrix(self, height: int, width: int) -> Array:
        return np.reshape([row.numbers(width) for row in self.items(height)], (height, width))
