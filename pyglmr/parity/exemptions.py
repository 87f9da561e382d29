"""The statements whose results no twin could share: they describe the machine, the hour or R."""

from __future__ import annotations

from collections.abc import Iterable

from pyglmr.parity.statements import Statement

_CLOCKS = {"Sys.time", "Sys.Date", "date", "proc.time"}
_SESSION = {"getwd", "gc", "ls", "search", "warnings", "traceback"}
_OF_THE_MOMENT = _CLOCKS | _SESSION | {"sessionInfo", "citation", "packageVersion"}
# Whatever they are given, these show something else than R's text, or nothing.
_OUR_OWN = {"?", "help", "example", "vignette", "View", "system.time", "tbl_regression"}
_COMPOUND = frozenset({"for", "while", "repeat", "{"})


def exempt(statements: Iterable[Statement]) -> set[Statement]:
    """One that also reads the script's data stays compared, so that no result is lost."""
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
