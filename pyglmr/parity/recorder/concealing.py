"""Make a recording safe to commit: keep what the script showed, and fingerprint the rest."""

from __future__ import annotations

import bisect
import re
import weakref
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.packages.boot.cv_glm import CrossValidation
from pyglmr.parity.compare import tolerance
from pyglmr.parity.compare.fingerprints import take_fingerprint
from pyglmr.parity.compare.instability import ESTIMATE_FIELDS, is_suspect
from pyglmr.parity.compare.kept_printouts import as_comparable
from pyglmr.parity.compare.text import half_unit
from pyglmr.parity.recording import Step
from pyglmr.parity.values import DTYPES, Fingerprint, Value

_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?")
# They say how to read a value, and hold none of its data.
_LAYOUT_ATTRIBUTES = ("dim",)


class Text:
    """What a statement printed, asked whether it shows a vector."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(_WORD.findall(self.text))

    @cached_property
    def _numbers(self) -> dict[float, list[float]]:
        """The printed numbers in order, by how far their rounding reaches, the finest first."""
        found: dict[float, list[float]] = {}
        for text in _NUMBER.findall(self.text):
            found.setdefault(half_unit(text), []).append(float(text))
        return {reach: sorted(found[reach]) for reach in sorted(found)}

    def shows(self, value: Value) -> bool:
        """Whether each item has a place of its own in the text."""
        if value.length > len(self.text):
            return False
        if value.is_numeric:
            numbers = value.floats()
            return self._shows_numbers(np.sort(numbers[np.isfinite(numbers)]))
        items = value.data if value.na is None else value.data[~value.na]
        if value.has("levels"):
            items = np.array(["", *value.attributes["levels"].texts()], object).take(
                items, mode="clip"
            )
        texts = (str(item).upper() if value.kind == "logical" else str(item) for item in items)
        words = Counter(_WORD.findall(" ".join(texts)))
        return all(count <= self._words[word] for word, count in words.items())

    def _shows_numbers(self, numbers: Array) -> bool:
        # For each reach, the first printed number that no item has taken yet.
        free = dict.fromkeys(self._numbers, 0)
        for number in numbers.tolist():
            for reach, printed in self._numbers.items():
                at = bisect.bisect_left(printed, number - reach, free[reach])
                if at < len(printed) and printed[at] <= number + reach:
                    free[reach] = at + 1
                    break
            else:
                return False
        return True


_NOTHING = Text("")


def conceal(steps: Iterable[Step], script_text: str) -> list[Step]:
    """The steps, with fingerprints for what they did not show. Their floors must be set."""
    return list(map(Concealer(script_text).step, steps))


class Concealer:
    def __init__(self, script_text: str) -> None:
        self.script_words = frozenset(_WORD.findall(script_text))
        # A long column that no statement changes is one array in every step.
        self._taken: dict[int, dict[tuple[str, bytes, bytes], Fingerprint]] = {}

    def step(self, step: Step) -> Step:
        text = Text(step.text)
        return replace(
            step,
            printed=[self.value(value, text) for value in step.printed],
            written=[self.value(value, text) for value in step.written],
            assigned={name: self.value(one) for name, one in step.assigned.items()},
            files={name: self.value(one) for name, one in step.files.items()},
        )

    def value(
        self,
        value: Value,
        text: Text = _NOTHING,
        name: str = "",
        owner: Value | None = None,
        is_kept: bool = False,
    ) -> Value:
        kept = ESTIMATE_FIELDS if is_suspect(value) else frozenset()
        if "condition" in value.classes:
            # An error's words are looked for in the twin's, which no fingerprint allows.
            kept = frozenset({"message"})
        names = value.names or [""] * len(value.parts)
        result = replace(
            value,
            parts=[
                self.value(part, text, field, value, is_kept or field in kept)
                for field, part in zip(names, value.parts, strict=False)
            ],
            attributes={
                key: held
                if self._is_layout(value, key)
                else self.value(held, text, key, value, key in kept)
                for key, held in value.attributes.items()
            },
        )
        if value.kind not in DTYPES or not value.length:
            return result
        if is_kept or text.shows(value):
            if value.kind == "double":
                # What the scale is taken from may be hidden from now on.
                result.floor = tolerance.blur_scales(tolerance.scale(value, name, owner))
            elif np.any(value.floor):
                result.floor = tolerance.blur_scales(np.asarray(value.floor))
            return result
        fingerprint = self._fingerprint(value, name, owner)
        nothing = np.zeros(0, value.data.dtype)
        return replace(result, data=nothing, na=None, fingerprint=fingerprint, floor=0.0)

    def _is_layout(self, value: Value, attribute: str) -> bool:
        """Columns and fields keep their names. A plain list's may be data, as after `split`."""
        if attribute == "names" and value.kind == "list":
            # R gives this result no class, and its fields are found by their names.
            if tuple(value.names) == CrossValidation.r_fields:
                return True
            words = _WORD.findall(" ".join(value.names))
            return bool(value.classes) or self.script_words.issuperset(words)
        return attribute in _LAYOUT_ATTRIBUTES

    def _fingerprint(self, value: Value, name: str, owner: Value | None) -> Fingerprint:
        if (address := id(value.data)) not in self._taken:
            self._taken[address] = {}
            # Once the array is gone, another may take its address.
            weakref.finalize(value.data, self._taken.pop, address)
        taken = self._taken[address]
        gaps = b"" if value.na is None else np.packbits(value.na).tobytes()
        if (key := (name, gaps, np.max(value.floor).tobytes())) not in taken:
            is_double = value.kind == "double"
            scales = tolerance.zero_scale(value, name, owner) if is_double else value.floor
            taken[key] = take_fingerprint(as_comparable(value, owner), scales)
        return taken[key]
