"""Run R's statements through pyglmr's own translation, with no R.

That gives back the values of which a recording holds only fingerprints, and tries out slips.
"""

from __future__ import annotations

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.cases import Case
from pyglmr.parity.compare import fingerprints
from pyglmr.parity.compare.fields import fields_by_class
from pyglmr.parity.compare.instability import ERRORS
from pyglmr.parity.files.contents import file_value
from pyglmr.parity.pairing import pair_cells
from pyglmr.parity.recorder.in_python import Closing
from pyglmr.parity.recording import CellStep, Recording, Step
from pyglmr.parity.twin_run import run_plan, translate_in_memory
from pyglmr.parity.values import DTYPES, Value
from pyglmr.syntax import deparse
from pyglmr.twin.format import read_twin


def replay(
    case: Case, recording: Recording, codes: Mapping[int, str], strict_r: bool = True
) -> dict[int, Step]:
    """What each piece of R code does, in place of the statement at its position.

    A piece that fails, or that cannot be translated, is left out.
    """
    positions = list(codes)
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as name:
        replayed = Case(Path(name, "replay.R"))
        replayed.script.write_text("\n\n".join(codes.values()), "utf-8")
        try:
            plan = translate_in_memory(replace(case, bridge=False), recording, Path(name), replayed)
            twin = read_twin(plan.source)
            spans = [(cell, positions[span]) for cell, span in pair_cells(replayed, twin) if cell]
        except PyglmrError:
            return {}
        cells = [
            (cell, {r: twin.variable(r) for at in span for r in recording.steps[at].assigned})
            for cell, span in spans
        ]
        fields = fields_by_class(recording.steps)
        fields |= {kind: [*fields.get(kind, ()), ERRORS] for kind in ("glm", "lm", "negbin")}
        plan = replace(plan, cells=cells, strict_r=strict_r, fields=fields, found=recording.found)
        results = run_plan(case, plan, may_draw=False).results
    steps = [one for one in results if isinstance(one, CellStep)]
    changes = [change for one in results if isinstance(one, Closing) for change in one.changes]
    for change in changes:
        steps[change.position].files[change.name] = file_value(change)
    ran = zip(spans, steps, strict=False)
    return {span[-1]: step for (_, span), step in ran if span and not (step.error or step.gap)}


def list_codes(case: Case, steps: Sequence[Step], positions: Sequence[int]) -> dict[int, str]:
    """The code of these statements, but for those that only draw."""
    return {at: deparse(case.statements[at].tree) for at in positions if not _only_draws(steps[at])}


def _only_draws(step: Step) -> bool:
    draws = step.figures or step.base_graphics or step.ggplots
    return bool(draws) and not (step.assigned or step.text or step.random)


def reveal(case: Case, recording: Recording) -> list[Step]:
    """R's steps, with whole values wherever the translation's match the recorded fingerprints."""
    if recording.keeps_data:
        return recording.steps
    codes = list_codes(case, recording.steps, range(len(recording.steps)))
    own = replay(case, recording, codes)
    files = {name: value for step in own.values() for name, value in step.files.items()}
    revealed = []
    for at, step in enumerate(recording.steps):
        ours = own.get(at, Step())
        printed = ours.printed if len(ours.printed) == len(step.printed) else step.printed
        revealed.append(
            replace(
                step,
                printed=list(map(_fill_in, step.printed, printed)),
                assigned={k: _fill_in(v, ours.assigned.get(k)) for k, v in step.assigned.items()},
                files={name: _fill_in(one, files.get(name)) for name, one in step.files.items()},
            )
        )
    return revealed


def _fill_in(r: Value, own: Value | None) -> Value:
    if own is None or not any(part.fingerprint for part in r.walk()):
        return r
    if own.is_result and "value" not in r.names and (whole := own.part("value")) is not None:
        # It stands for a vector or a frame to which R gives a class.
        own = whole
    # An object of pyglmr's has fields, where R's may have attributes or slots.
    find = own.part if own.is_result else own.attributes.get
    attributes = {key: _fill_in(one, find(key)) for key, one in r.attributes.items()}
    partners = [own.part(name) for name in r.names] if own.is_result else [*own.parts]
    parts = list(map(_fill_in, r.parts, partners)) if len(partners) == len(r.parts) else r.parts
    filled = replace(r, parts=parts, attributes=attributes)
    is_alike = own.kind in DTYPES and (own.kind == "character") == (r.kind == "character")
    if not (r.fingerprint and is_alike and own.length == r.length and not own.fingerprint):
        return filled
    if fingerprints.match(r.fingerprint, own).block:
        return filled
    if r.kind == "double":
        return replace(filled, data=own.floats(), fingerprint=None)
    return replace(filled, kind=own.kind, data=own.data, na=own.na, fingerprint=None)
