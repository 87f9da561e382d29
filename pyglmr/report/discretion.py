"""A report shows no value or label that the script did not show, even inside an error's text."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from pyglmr.parity.outcomes import Comparison
from pyglmr.parity.values import Value

HIDDEN = "…"
_WORD = re.compile(r"\d+\.\d+|\w+")
_QUOTED_OR_DECIMAL = re.compile(r"""(?<!\w)(['"]).*?\1(?!\w)|(?<![\w.])\d+\.\d+(?![\w.])""")


class Discretion:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    def mask(self, text: str) -> str:
        """The text, without the decimals and the words of the data that the script did not show."""
        return _WORD.sub(lambda word: HIDDEN if self._is_secret(word[0]) else word[0], text)

    def mask_labels(self, text: str) -> str:
        """For a text whose numbers are pyglmr's own, such as a library's version."""
        return _WORD.sub(lambda word: HIDDEN if self._is_label(word[0]) else word[0], text)

    def _is_secret(self, word: str) -> bool:
        return word not in self._shown if "." in word else self._is_label(word)

    def _is_label(self, word: str) -> bool:
        return word not in self._shown and word in self._words_of_data

    @cached_property
    def _shown(self) -> set[str]:
        comparison = self._comparison
        texts = [comparison.twin_source, *(one.code for one in comparison.case.statements)]
        texts += (outcome.python.text for outcome in comparison.outcomes)
        for step in comparison.recording.steps:
            texts += [step.text, step.messages, step.error or "", *step.warnings, *step.tried]
        return set(_WORD.findall("\n".join(texts)))

    @cached_property
    def _words_of_data(self) -> set[str]:
        steps = [step for one in self._comparison.outcomes for step in (one.r, one.python)]
        arrays = {
            id(text.data): text.data
            for step in steps
            for value in (*step.printed, *step.assigned.values(), *step.files.values())
            for text in _texts(value)
        }
        return {word for data in arrays.values() for word in _WORD.findall(" ".join(set(data)))}


def mask_message(message: str, code: Iterable[Path]) -> str:
    """The message of an error that stopped a case, whose data are therefore unknown.

    Python quotes the values that it names, so what is quoted stays only if the code holds it.
    """
    shown: set[str] = set()
    for path in code:
        shown.update(_WORD.findall(str(path.absolute())))
        with contextlib.suppress(OSError):
            shown.update(_WORD.findall(path.read_text("utf-8", "replace")))

    def mask(found: re.Match[str]) -> str:
        return _WORD.sub(lambda word: word[0] if word[0] in shown else HIDDEN, found[0])

    return _QUOTED_OR_DECIMAL.sub(mask, message)


def _texts(value: Value) -> Iterator[Value]:
    """Its vectors of text and its labels, but for the names of columns and of fields."""
    if value.kind == "character":
        yield value
    for name, attribute in value.attributes.items():
        if name != "names" or not (value.kind == "list" and value.classes):
            yield from _texts(attribute)
    for part in value.parts:
        yield from _texts(part)
