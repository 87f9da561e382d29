"""The results that no twin could share: they describe the machine, the hour or a figure."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyglmr.parity.recording import Step
from pyglmr.parity.statements import Statement

_CLOCKS = {"Sys.time", "Sys.Date", "date", "proc.time"}
_SESSION = {"getwd", "gc", "ls", "search", "warnings", "traceback"}
_OF_THE_MOMENT = _CLOCKS | _SESSION | {"sessionInfo", "citation", "packageVersion"}
# Whatever they are given, these show something else than R's text, or nothing.
_OUR_OWN = {"?", "help", "example", "vignette", "View", "system.time", "tbl_regression"}
_COMPOUND = frozenset({"for", "while", "repeat", "{"})


@dataclass(frozen=True, slots=True)
class Exemption:
    """What is not compared in one cell."""

    variables: frozenset[str]
    text: bool
    # Those of R's statements whose only result is a figure.
    warnings: frozenset[str]


def exemption(cell: Sequence[tuple[Statement, Step]], exempted: set[Statement]) -> Exemption:
    # A twin's text cannot be cut by statement, so it is exempt only if all of R's is.
    speakers = [
        _shows_a_call(statement, step) or (statement in exempted and not statement.targets)
        for statement, step in cell
        if step.text or len(cell) == 1
    ]
    return Exemption(
        frozenset(name for one, _ in cell if one in exempted for name in one.targets),
        bool(speakers) and all(speakers),
        frozenset(
            warning
            for statement, step in cell
            if (step.figures or "plot" in statement.calls) and not (step.text or step.assigned)
            for warning in step.warnings
        ),
    )


def _shows_a_call(statement: Statement, step: Step) -> bool:
    """Whether it is the like of `m$call`, which echoes code."""
    is_call = [(value.kind, value.text) for value in step.printed] == [("omitted", "language")]
    is_simple = not statement.calls & {*_COMPOUND, "cat"}
    return is_call and is_simple and bool(statement.symbols & {"call", "getCall"})


def exempt(statements: Iterable[Statement]) -> set[Statement]:
    """The statements about the machine or the hour.

    One that also reads the script's data stays compared, so that no result is lost.
    """
    found: set[Statement] = set()
    data: set[str] = set()
    moments: set[str] = set()
    for statement in statements:
        is_timed = statement.calls & _OF_THE_MOMENT or statement.symbols & moments
        is_ours = statement.calls & _OUR_OWN and not statement.calls & _COMPOUND
        if (is_timed and not statement.symbols & data) or is_ours:
            found.add(statement)
            moments |= statement.targets
        else:
            moments -= statement.targets
            data |= statement.targets
    return found
