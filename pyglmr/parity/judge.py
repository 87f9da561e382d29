"""Give each cell its verdict."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pyglmr.parity import tolerance
from pyglmr.parity.compare_text import Printout, holds_words, same_text, same_words
from pyglmr.parity.compare_values import ValueComparer
from pyglmr.parity.figures import base_graphics, ggplots
from pyglmr.parity.instability import Memory
from pyglmr.parity.outcomes import Finding, Outcome, Verdict, worst
from pyglmr.parity.recording import Step
from pyglmr.parity.values import Value
from pyglmr.syntax import variable_name

# Stands for R's random stream among the variables that a statement reads and writes.
_STREAM = ".Random.seed"
# And this for the current plot, to which `lines` or `legend` add.
_PLOT, _NO_PLOT = ".Plot", "plot.new has not been called yet"
# The tidyverse and S4 say where an error arose before they give its cause.
_CONTEXT = re.compile(r"(?s)\A.*(?:Caused by error.*\n! |\n✖ |method for function '[^']*': )")


def judge(outcomes: list[Outcome], final: dict[str, Value]) -> None:
    """Compare each cell. `final` holds the twin's variables as it left them."""
    memory = Memory()
    # The line of the statement, not migrated, that each variable depends on.
    gaps: dict[str, int] = {}
    # R's latest value of each variable that the twin had right.
    settled: dict[str, Value] = {}
    for outcome in outcomes:
        cause = _unmigrated_input(outcome, gaps)
        if _is_gap(outcome):
            reason = outcome.python.gap or ""
            kind = "gap" if outcome.cell else "no cell"
            outcome.findings = [Finding(Verdict.NOT_MIGRATED, kind, python=reason)]
        elif outcome.cell:
            _compare(outcome, memory)
        outcome.verdict = worst(finding.verdict for finding in outcome.findings)
        if outcome.verdict.fails and cause is not None:
            outcome.verdict, outcome.digits = Verdict.NOT_MIGRATED, None
            outcome.findings = [Finding(Verdict.NOT_MIGRATED, "depends", str(cause))]
        _track(outcome, gaps, cause)
        for name, value in outcome.r.assigned.items():
            settled.pop(name, None)
            if outcome.verdict in (Verdict.IDENTICAL, Verdict.EQUIVALENT) and name in final:
                settled[name] = value
        for statement in outcome.statements:
            if statement.calls & {"rm", "remove"}:
                removed = {*statement.symbols, *statement.strings}
                for name in set(settled) if "ls" in removed else removed:
                    settled.pop(name, None)
    for name, value in settled.items():
        _check_unchanged(outcomes[-1], name, value, final[name], memory)


def _is_gap(outcome: Outcome) -> bool:
    if outcome.cell is None:
        return not all(statement.is_housekeeping for statement in outcome.statements)
    return outcome.python.gap is not None


def _unmigrated_input(outcome: Outcome, gaps: dict[str, int]) -> int | None:
    read = {name for statement in outcome.statements for name in statement.symbols}
    if outcome.r.random and "set.seed" not in read:
        read.add(_STREAM)
    if (outcome.python.error or "").startswith(_NO_PLOT):
        read.add(_PLOT)
    return min((gaps[name] for name in read & gaps.keys()), default=None)


def _track(outcome: Outcome, gaps: dict[str, int], cause: int | None) -> None:
    if outcome.verdict is Verdict.NOT_MIGRATED:
        gaps[_PLOT] = cause or outcome.r.line
    for name in [*outcome.r.assigned, *[_STREAM] * outcome.r.random]:
        value = outcome.r.assigned.get(name)
        # A function is not compared, so one that reads a gap passes it on unseen.
        is_unseen = value is None or value.kind == "omitted"
        if outcome.verdict is Verdict.NOT_MIGRATED or (is_unseen and cause):
            gaps[name] = cause or outcome.r.line
        else:
            gaps.pop(name, None)


def _check_unchanged(last: Outcome, name: str, r: Value, python: Value, memory: Memory) -> None:
    """Python's `b = a; b["x"] = 0` changes `a` too, in a cell where R does not assign it."""
    values = ValueComparer(memory)
    values.compare(r, python, name)
    if failures := [finding for finding in values.findings if finding.verdict.fails]:
        last.findings += [Finding(Verdict.DIFFERENT, "changed", name), *failures]
        last.verdict = worst([last.verdict, Verdict.DIFFERENT])


def _compare(outcome: Outcome, memory: Memory) -> None:
    r, python = outcome.r, outcome.python
    spared = outcome.exemption
    has_spared = bool(spared.variables or (spared.text and (r.text or python.text)))
    kept = {name: value for name, value in r.assigned.items() if name not in spared.variables}
    r = replace(r, assigned=kept)
    if spared.text:
        r, python = replace(r, text="", printed=[], written=[]), replace(python, text="")
    values = ValueComparer(memory)
    findings = list(_conditions(outcome))
    if python.error is None or r.error is not None:
        for name, value in r.assigned.items():
            # R sets a loop's variable to NULL when there is nothing to loop over.
            if value.kind == "null" and _is_loop_variable(name, outcome):
                continue
            if name in python.assigned:
                values.compare(value, python.assigned[name], name)
            elif value.kind not in ("omitted", "null"):
                findings.append(Finding(Verdict.DIFFERENT, "variable", name))
        findings += _printed(r.printed, python.printed, values)
        if len(r.written) == len(python.written):
            for theirs, ours in zip(r.written, python.written, strict=True):
                values.compare(theirs, ours, "cat(...)")
        if outcome.has_figure_data:
            findings += base_graphics.compare(r.base_graphics, python.base_graphics, values)
            findings += ggplots.compare(r.ggplots, python.ggplots, values)
    findings += values.findings
    theirs_text, ours_text = Printout(r.text), Printout(python.text)
    if _shows_only_a_function(r):
        findings.append(Finding(Verdict.NOT_COMPARED, "function"))
    elif not same_text(theirs_text, ours_text):
        findings.append(_text(theirs_text, ours_text, values, python.printed))
    outcome.echoed_lines = len(theirs_text.echoed)
    outcome.lines = len(theirs_text.lines) - outcome.echoed_lines
    outcome.numbers, outcome.sampled = values.numbers, values.sampled
    outcome.digits = None if values.error is None else tolerance.digits(values.error)
    is_figure_alone = not (outcome.lines or outcome.numbers)
    if (r.figures or python.figures) and is_figure_alone and not outcome.has_figure_data:
        findings.append(Finding(Verdict.NOT_COMPARED, "figure"))
    outcome.findings = findings + [Finding(Verdict.NOT_COMPARED, "our own")] * has_spared


def _shows_only_a_function(r: Step) -> bool:
    closures = [value.kind == "omitted" and value.text == "closure" for value in r.printed]
    return closures == [True] and r.text.startswith("function")


def _is_loop_variable(name: str, outcome: Outcome) -> bool:
    loops = any("for" in statement.calls for statement in outcome.statements)
    return loops and not any(name in statement.targets for statement in outcome.statements)


def _text(r: Printout, python: Printout, values: ValueComparer, shown: list[Value]) -> Finding:
    if any(finding.verdict.fails for finding in values.findings):
        return Finding(Verdict.DIFFERENT, "text")
    if same_words(r, python, values.pairs):
        return Finding(Verdict.EQUIVALENT, "layout")
    renamed = python.text
    for theirs, ours in values.memory.families:
        renamed = renamed.replace(ours, theirs)
    if renamed != python.text and same_words(r, Printout(renamed), values.pairs):
        return Finding(Verdict.UNSTABLE, "text")
    is_excused = any(finding.verdict is Verdict.UNSTABLE for finding in values.findings)
    only_fits = bool(shown) and all(value.unstable for value in shown)
    if is_excused and only_fits and same_words(r, python, values.pairs, unstable=True):
        return Finding(Verdict.UNSTABLE, "text")
    return Finding(Verdict.DIFFERENT, "text")


def _printed(theirs: list[Value], ours: list[Value], values: ValueComparer) -> list[Finding]:
    if len(theirs) != len(ours):
        # Text and NULL say all that they hold, so a twin may print them as it likes.
        mute = ("character", "omitted", "null")
        theirs, ours = ([x for x in side if x.kind not in mute] for side in (theirs, ours))
    if len(theirs) > len(ours):
        return [Finding(Verdict.DIFFERENT, "unshown", r=str(len(theirs)), python=str(len(ours)))]
    spare, candidates = len(ours) - len(theirs), iter(ours)
    for position, value in enumerate(theirs, 1):
        candidate = next(candidates)
        # R has other ways to print than `print`, so the twin may show more values.
        while spare and not _agree(value, candidate, values.memory):
            spare, candidate = spare - 1, next(candidates)
        values.compare(
            value, candidate, "printed" if len(theirs) == 1 else f"printed[[{position}]]"
        )
    return []


def _agree(r: Value, python: Value, memory: Memory) -> bool:
    trial = ValueComparer(memory)
    trial.compare(r, python, "")
    return not any(finding.verdict.fails for finding in trial.findings)


def _is_same_error(r: str, python: str) -> bool:
    cause = _CONTEXT.sub("", r)
    if absent := re.fullmatch(r"object '(.*)' not found", cause):
        unnamed = f"NameError: name '{variable_name(absent[1])}' is not defined"
        if python in (unnamed, f"KeyError: {absent[1]!r}"):
            return True
    return holds_words(python, cause.removesuffix("."))


def _shown_by_r(warnings: Iterable[str]) -> Iterator[str]:
    """A Poisson fit warns of each fractional count, and a console keeps only the first."""
    fractional = 0
    for text in warnings:
        is_fractional = text.startswith("non-integer x = ")
        fractional += is_fractional
        if not is_fractional or fractional == 1:
            yield text


def _conditions(outcome: Outcome) -> Iterator[Finding]:
    r, python = outcome.r, outcome.python
    if python.error is None and r.error is not None:
        yield Finding(Verdict.DIFFERENT, "lost error", r=r.error)
    elif python.error is not None and r.error is None:
        yield Finding(Verdict.DIFFERENT, "crash", python=python.error)
    elif python.error is not None and not _is_same_error(r.error or "", python.error):
        yield Finding(Verdict.DIFFERENT, "other error", r=r.error or "", python=python.error)
    else:
        for text in r.later_errors:
            if not any(_is_same_error(text, one) for one in python.later_errors):
                yield Finding(Verdict.DIFFERENT, "lost error", r=text)
    theirs, ours = dict.fromkeys(r.warnings), dict.fromkeys(python.warnings)
    for text in _shown_by_r(theirs):
        if text not in ours and not any(holds_words(one, text) for one in ours):
            if text in outcome.exemption.warnings:
                yield Finding(Verdict.NOT_COMPARED, "figure warning", r=text)
            else:
                yield Finding(Verdict.DIFFERENT, "lost warning", r=text)
    for text in dict.fromkeys(python.r_warnings):
        if text not in theirs and not any(holds_words(text, one) for one in theirs):
            yield Finding(Verdict.DIFFERENT, "extra warning", python=text)
