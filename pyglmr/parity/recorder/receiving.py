"""Finish each of R's steps as it arrives, so that the old states of a frame need not be held."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pyglmr.parity.compare.operands import Floors, TrueZeros
from pyglmr.parity.recorder.concealing import Concealer
from pyglmr.parity.recording import Step
from pyglmr.parity.statements import Statement
from pyglmr.parity.values import Value

# The kind that recorder.R gives to a long column, or to row names, that a statement left alone.
_UNCHANGED = "unchanged"


class Receiver:
    """Completes the values of R's steps, sets their floors, and conceals them if asked to."""

    def __init__(self, statements: Sequence[Statement], keep_data: bool) -> None:
        self._statements = statements
        script_text = "\n".join(statement.code for statement in statements)
        self._concealer = None if keep_data else Concealer(script_text)
        self._floors = Floors()
        self._variables: dict[str, Value] = {}
        # For each step, the true zeros that were known once it had run.
        self._zeros: list[TrueZeros] = []

    def receive(self, result: object) -> object:
        """The next result of `in_r.run_script`, as the recording will hold it."""
        if not isinstance(result, Step):
            return result
        for name, value in result.assigned.items():
            if name in self._variables:
                _restore_unchanged(value, self._variables[name])
        self._variables |= result.assigned
        self._zeros.append(self._floors.set_in(self._statements[len(self._zeros)], result))
        return self._concealer.step(result) if self._concealer else result

    def receive_file(self, position: int, content: Value) -> Value:
        """The same for a file, which the statement at `position` was the last to write."""
        self._zeros[position].follow_file(content)
        return self._concealer.value(content) if self._concealer else content


def _restore_unchanged(frame: Value, before: Value) -> None:
    for place, column in enumerate(frame.parts):
        if column.kind == _UNCHANGED:
            frame.parts[place] = _without_floors(before.parts[int(column.text) - 1])
    if frame.has("row.names") and frame.attributes["row.names"].kind == _UNCHANGED:
        frame.attributes["row.names"] = _without_floors(before.attributes["row.names"])


def _without_floors(vector: Value) -> Value:
    """A copy that shares the vector's items. A floor belongs to the statement that set it."""
    attributes = {name: _without_floors(held) for name, held in vector.attributes.items()}
    parts = [_without_floors(part) for part in vector.parts]
    return replace(vector, parts=parts, attributes=attributes, floor=0.0)
