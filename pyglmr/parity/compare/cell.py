"""Compare all that one cell did with what its R statements did."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from pyglmr.parity.compare import tolerance
from pyglmr.parity.compare.conditions import compare_errors, compare_messages, compare_warnings
from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.compare.text import Printout, same_text, same_words
from pyglmr.parity.compare.values import ValueComparer, agree
from pyglmr.parity.figures import base_graphics, ggplots
from pyglmr.parity.files.compare import compare_files
from pyglmr.parity.outcomes import CellOutcome, Finding, Verdict
from pyglmr.parity.recording import Recording, Step
from pyglmr.parity.values import Value


def compare_cell(outcome: CellOutcome, recording: Recording, memory: Memory) -> None:
    """Fill in the outcome's findings, and its measures of what was compared."""
    r, python, spared = outcome.r, outcome.python, outcome.exemption
    findings = [Finding(Verdict.NOT_COMPARED, kind) for kind in spared.reasons]
    kept = {name: value for name, value in r.assigned.items() if name not in spared.variables}
    r = replace(r, assigned=kept)
    if spared.text:
        r = replace(r, text="", printed=[], written=[])
        python = replace(python, text="", printed=[], written=[])
    values = ValueComparer(memory)
    findings += compare_errors(r, python)
    findings += compare_warnings(r, python, spared.warnings)
    if python.error is None or r.error is not None:
        findings += _compare_variables(outcome, r, values)
        findings += _compare_printed(r.printed, python.printed, values)
        if len(r.written) == len(python.written):
            for theirs, ours in zip(r.written, python.written, strict=True):
                values.compare(theirs, ours, "cat(...)")
        if recording.version > 1:
            findings += compare_messages(r, python)
            findings += compare_files(r.files, python.files, values, recording.has_drawn)
            findings += base_graphics.compare(r.base_graphics, python.base_graphics, values)
            findings += ggplots.compare(r.ggplots, python.ggplots, values)
        elif r.figures or python.figures:
            findings.append(Finding(Verdict.NOT_COMPARED, "figure"))
    findings += values.findings
    theirs_text, ours_text = Printout(r.text), Printout(python.text)
    if _shows_only_a_function(r):
        findings.append(Finding(Verdict.NOT_COMPARED, "function"))
    elif not same_text(theirs_text, ours_text):
        findings.append(_judge_text(theirs_text, ours_text, values))
    outcome.echoed_lines = len(theirs_text.echoed)
    outcome.lines = len(theirs_text.lines) - outcome.echoed_lines
    outcome.numbers, outcome.sampled = values.numbers, values.sampled
    outcome.digits = None if values.error is None else tolerance.digits(values.error)
    outcome.findings = findings


def _compare_variables(outcome: CellOutcome, r: Step, values: ValueComparer) -> Iterator[Finding]:
    for name, value in r.assigned.items():
        # R sets a loop's variable to NULL when there is nothing to loop over.
        if value.kind == "null" and _is_loop_variable(name, outcome):
            continue
        if name in outcome.python.assigned:
            values.compare(value, outcome.python.assigned[name], name)
        elif value.kind not in ("omitted", "null"):
            yield Finding(Verdict.DIFFERENT, "variable", name)


def _is_function(value: Value) -> bool:
    return value.kind == "omitted" and value.text == "closure"


def _shows_only_a_function(r: Step) -> bool:
    return list(map(_is_function, r.printed)) == [True] and r.text.startswith("function")


def _is_loop_variable(name: str, outcome: CellOutcome) -> bool:
    loops = any("for" in statement.calls for statement in outcome.statements)
    return loops and not any(name in statement.targets for statement in outcome.statements)


def _judge_text(r: Printout, python: Printout, values: ValueComparer) -> Finding:
    verdicts = {finding.verdict for finding in values.findings}
    if any(verdict.fails for verdict in verdicts):
        # Where the numbers account for the text, a tolerance that covers them covers it too.
        is_explained = same_words(r, python, values.pairs)
        return Finding(Verdict.DIFFERENT, "text", error=0.0 if is_explained else math.inf)
    if same_words(r, python, values.pairs):
        return Finding(Verdict.EQUIVALENT, "layout")
    renamed = python.text
    for theirs, ours in values.memory.families:
        renamed = renamed.replace(ours, theirs)
    is_unstable = Verdict.UNSTABLE in verdicts
    if same_words(r, Printout(renamed), values.pairs, ignore_stars=is_unstable):
        return Finding(Verdict.UNSTABLE, "text")
    return Finding(Verdict.DIFFERENT, "text")


def _compare_printed(r: list[Value], python: list[Value], values: ValueComparer) -> list[Finding]:
    if len(r) != len(python):
        # Text and NULL say all that they hold, so a twin may print them as it likes.
        mute = ("character", "omitted", "null")
        r, python = ([x for x in side if x.kind not in mute] for side in (r, python))
    if len(r) > len(python):
        return [Finding(Verdict.DIFFERENT, "unshown", r=str(len(r)), python=str(len(python)))]
    spare, candidates = len(python) - len(r), iter(python)
    for position, value in enumerate(r, 1):
        candidate = next(candidates)
        # R has other ways to print than `print`, so the twin may show more values.
        while spare and not agree(value, candidate, values.memory):
            spare, candidate = spare - 1, next(candidates)
        values.compare(value, candidate, "printed" if len(r) == 1 else f"printed[[{position}]]")
    return []
