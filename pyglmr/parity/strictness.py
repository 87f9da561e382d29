"""The verdict "R is wrong here", which only a second run under `strict_r` can give."""

from __future__ import annotations

from pyglmr.core.departures import DEPARTURES
from pyglmr.parity.outcomes import Outcome, Verdict


def needs_strict_run(outcomes: list[Outcome]) -> bool:
    """Whether a departure may explain a cell that does not agree."""
    has_departed = False
    for outcome in outcomes:
        has_departed = has_departed or bool(_departures(outcome))
        if has_departed and outcome.verdict in (Verdict.DIFFERENT, Verdict.UNSTABLE):
            return True
    return False


def _departures(outcome: Outcome) -> list[str]:
    return [name for name in outcome.python.departures if DEPARTURES[name].changes_result]


def reconcile(outcomes: list[Outcome], strict: list[Outcome]) -> None:
    """Where the twin agrees with R only under `strict_r`, a departure made the difference."""
    latest: list[str] = []
    # The departures that each variable's value owes something to.
    owed: dict[str, list[str]] = {}
    for outcome, second in zip(outcomes, strict, strict=True):
        read = sorted({name for one in outcome.statements for name in one.symbols} & owed.keys())
        names = _departures(outcome) or [name for one in read for name in owed[one]]
        owed |= {variable: list(dict.fromkeys(names)) for variable in outcome.r.assigned}
        latest = _departures(outcome) or latest
        if not latest or outcome.verdict not in (Verdict.DIFFERENT, Verdict.UNSTABLE):
            continue
        outcome.strict = second
        outcome.departures = list(dict.fromkeys(names or latest))
        is_settled = second.verdict is Verdict.UNSTABLE or second.verdict.fails
        outcome.verdict = second.verdict if is_settled else Verdict.R_IS_WRONG
        outcome.digits = second.digits
