"""`pyglmr accept`: record a person's decision on a difference that `verify` finds."""

from __future__ import annotations

import datetime
import os
from collections.abc import Sequence
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity import acceptances
from pyglmr.parity.cases import Case
from pyglmr.parity.compare.tolerance import check_tolerance
from pyglmr.parity.outcomes import Acceptance
from pyglmr.parity.verification import compare_sides
from pyglmr.twin.case_files import find_twin


def accept(
    case: Case, names: Sequence[str], reason: str, author: str, tolerance: float | None = None
) -> None:
    """Accept how these results differ now or, with `tolerance`, any difference within it.

    A result is named by its variable, its file, or the line of its statement.
    """
    if not reason.strip() or not author.strip():
        raise PyglmrError("an acceptance needs a reason and an author")
    if tolerance is not None:
        check_tolerance(tolerance)
    stated = acceptances.read_decisions(case.acceptances_path).python
    if stated and stated.resolve() != case.twin_path.resolve():
        raise PyglmrError(f"{case.acceptances_path} is about {stated}, not {case.twin_path}")
    comparison = compare_sides(case)
    differences, made = acceptances.find_differences(comparison), []
    for name in (f"line {one}" if one.isdigit() else one for one in names):
        if name not in differences:
            raise PyglmrError(
                f"cannot accept '{name}': {acceptances.describe_differing(differences)}"
            )
        places = differences[name]
        error = max(outcome.findings[at].error for outcome, at in places)
        if tolerance is not None and error > tolerance:
            size = f"by {error:.2g}" if error < float("inf") else "by more than its numbers' digits"
            raise PyglmrError(
                f"'{name}' differs {size}, which a tolerance of {tolerance:g} cannot cover"
            )
        outcomes = list({id(outcome): outcome for outcome, _ in places}.values())
        digests = ("", "") if tolerance else acceptances.take_digests(comparison, name, outcomes)
        today = datetime.date.today().isoformat()
        made.append(Acceptance(name, reason.strip(), author.strip(), today, tolerance, *digests))
    is_beside = case.twin_path.resolve() == find_twin(case.script).resolve()
    python = None if is_beside else Path(os.path.relpath(case.twin_path, case.folder))
    acceptances.write_acceptances(case.acceptances_path, made, python)
