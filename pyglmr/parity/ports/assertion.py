"""Check one Python object against a value that R recorded."""

from __future__ import annotations

import os
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.cases import Case, run_r, stored_recording
from pyglmr.parity.compare.tolerance import check_tolerance
from pyglmr.parity.ports.analysis import Analysis, Version
from pyglmr.parity.ports.names import term_key
from pyglmr.parity.ports.numbers import PORT_TOLERANCE
from pyglmr.parity.ports.objects import compare_objects, is_fit, read_estimates
from pyglmr.parity.ports.observed import Observed
from pyglmr.parity.ports.tables import GridComparer
from pyglmr.parity.ports.variables import Variables
from pyglmr.parity.ports.verification import reveal_steps
from pyglmr.parity.recorder.capture import capture
from pyglmr.parity.wording import sentence


def assert_matches(
    value: object,
    r_script: str | os.PathLike[str],
    name: str,
    *,
    tolerance: float = PORT_TOLERANCE,
) -> None:
    """Fail, with the differences, unless `value` agrees with R's variable `name`.

    The variable is taken as the script leaves it, from its recording or else from R. `value` is
    compared as a port's variable is: it may be a fit, a test, a frame, an array or a number.
    """
    __tracebackhide__ = True
    check_tolerance(tolerance)
    case = Case(Path(r_script))
    recording = stored_recording(case) if case.recording_path.exists() else run_r(case)
    analysis = Analysis(case.statements, reveal_steps(case, recording))
    position = analysis.last.get(name)
    if position is None or name not in analysis.steps[position].assigned:
        raise PyglmrError(f"{case.script} has no variable '{name}'")
    variables = Variables(analysis, Observed(), {}, tolerance)
    for fit in filter(is_fit, (one for step in analysis.steps for one in step.assigned.values())):
        estimates = read_estimates(fit)
        variables.lessons.terms.update(map(term_key, estimates.labels if estimates else ()))
    comparer = GridComparer(variables.gauge(position, name), variables.lessons, name)
    theirs, ours = analysis.value(Version(position, name)), capture(value, as_foreign=True)
    if failures := compare_objects(theirs, ours, comparer).failures:
        raise AssertionError("\n".join(map(sentence, failures)))
