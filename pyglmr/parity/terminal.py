"""A comparison as text for a terminal, and as plain data for JSON."""

from __future__ import annotations

import itertools
import re
from typing import TYPE_CHECKING, Any

from pyglmr.parity.compare.text import Printout, align_lines
from pyglmr.parity.outcomes import CellOutcome, Comparison, Verdict, weakest
from pyglmr.parity.wording import sentence, whole_digits

if TYPE_CHECKING:
    from rich.text import Text

MOST_FINDINGS = 8
MOST_LINES = 12
MOST_CODE = 6
MOST_UNCHECKED = 12
STYLES = {
    Verdict.IDENTICAL: "green",
    Verdict.EQUIVALENT: "green",
    Verdict.R_IS_WRONG: "blue",
    Verdict.UNSTABLE: "yellow",
    Verdict.NOT_COMPARED: "dim",
    Verdict.STILL_IN_R: "cyan",
    Verdict.ACCEPTED: "yellow",
    Verdict.R_FAILS: "red",
    Verdict.DIFFERENT: "red",
    Verdict.NOT_MIGRATED: "magenta",
}
CONCLUSION_STYLES = {"parity": "green", "partial parity": "yellow", "NO PARITY": "red"}
# A script's text must not drive the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _assemble_text(lines: list[tuple[str, str]]) -> Text:
    from rich.text import Text

    visible = ((_CONTROLS.sub(lambda m: repr(m[0])[1:-1], line), style) for line, style in lines)
    return Text("\n").join(Text(line, style) for line, style in visible)


def explain(comparison: Comparison) -> Text:
    """Each cell that is not identical, then all that was not checked, then the verdict."""
    quiet = (Verdict.IDENTICAL, Verdict.NOT_COMPARED)
    lines = []
    for outcome in comparison.outcomes:
        if outcome.verdict not in quiet:
            lines += [*_cell(comparison, outcome), ("", "")]
    unchecked = describe_unchecked(comparison)
    lines += [(f"Not checked: {text}", "yellow") for text in unchecked[:MOST_UNCHECKED]]
    if len(unchecked) > MOST_UNCHECKED:
        lines.append((f"Not checked: {len(unchecked) - MOST_UNCHECKED} more; see --json", "yellow"))
    style = f"bold {CONCLUSION_STYLES[comparison.conclusion]}"
    return _assemble_text([*lines, (headline(comparison), style), (_extent(comparison), "")])


def describe_unchecked(comparison: Comparison) -> list[str]:
    texts = (
        f"{outcome.place}: {sentence(finding)}" if outcome else sentence(finding)
        for outcome, finding in comparison.unchecked
    )
    return list(dict.fromkeys(texts))


def explain_cell(comparison: Comparison, outcome: CellOutcome) -> Text:
    return _assemble_text(_cell(comparison, outcome))


def tally(comparison: Comparison) -> str:
    return ", ".join(f"{n} {verdict}" for verdict, n in comparison.counts.items() if n) or "no cell"


def headline(comparison: Comparison) -> str:
    return f"{comparison.case.script}: {comparison.conclusion}: {tally(comparison)}"


def _extent(comparison: Comparison) -> str:
    source = "a live" if comparison.live else "the recording of"
    version = comparison.recording.versions["R"]
    counts = {
        "printed lines": comparison.total("lines"),
        "numbers": comparison.total("numbers"),
        "written files": comparison.total("files"),
        "figures": comparison.total("figures") if comparison.recording.version > 1 else 0,
    }
    extent = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    parts = [f"Compared {extent or 'nothing'} with {source} R {version}"]
    if cell := weakest(comparison.outcomes):
        parts.append(f"Lowest agreement: {whole_digits(cell.digits)} digits ({cell.place})")
    if echoed := comparison.total("echoed_lines"):
        parts.append(f"{echoed} line(s) that echo code, such as `Call:`, are not results")
    if failed := [one.place for one in comparison.outcomes if one.r.error and not one.r_failures]:
        parts.append(f"R fails as expected in {len(failed)} cell(s), first at {failed[0]}")
    return ". ".join(parts) + "."


def _cell(comparison: Comparison, outcome: CellOutcome) -> list[tuple[str, str]]:
    case = comparison.case
    where = [f"{case.script}:{outcome.statements[0].line}"] if outcome.statements else []
    if outcome.cell and not (comparison.in_memory and where):
        where.append(f"{case.twin_path}:{outcome.cell.line}")
    digits = "" if outcome.digits is None else f", {whole_digits(outcome.digits)} digits agree"
    lines = [(f"{outcome.verdict}{digits}: {', '.join(where)}", f"bold {STYLES[outcome.verdict]}")]
    lines += _code("R", "\n".join(statement.source for statement in outcome.statements))
    lines += _code("Python", cell_code(outcome))
    if outcome.strict:
        names = ", ".join(outcome.departures)
        lines.append((f"  Departure: {names}. Under strict_r: {outcome.strict.verdict}.", ""))
    failures_first = sorted(outcome.findings, key=lambda finding: not finding.verdict.fails)
    for finding in failures_first[:MOST_FINDINGS]:
        agreed = "" if finding.digits is None else f" ({whole_digits(finding.digits)} digits)"
        lines.append((f"  * {sentence(finding)}{agreed}", ""))
    if len(outcome.findings) > MOST_FINDINGS:
        lines.append((f"  * and {len(outcome.findings) - MOST_FINDINGS} more", ""))
    shown = outcome.strict if outcome.strict and outcome.strict.verdict.fails else outcome
    return lines if shown.verdict is Verdict.NOT_MIGRATED else lines + _differences(shown)


def cell_code(outcome: CellOutcome) -> str:
    """A cell's Python, without its marker."""
    code = outcome.cell.code if outcome.cell else ""
    return re.sub(r"\A# ?%%.*\n?", "", code).strip("\n")


def _code(side: str, code: str) -> list[tuple[str, str]]:
    lines = [line for line in code.split("\n") if line.strip() and not line.startswith("#")]
    if len(lines) > MOST_CODE:
        lines[MOST_CODE:] = ["..."]
    return [(f"  {'' if at else side:<6} | {line}", "dim") for at, line in enumerate(lines)]


def _differences(outcome: CellOutcome) -> list[tuple[str, str]]:
    r, python = Printout(outcome.r.text), Printout(outcome.python.text)
    pairs = align_lines(r, python)
    lines = []
    for theirs, ours in itertools.islice(pairs, MOST_LINES):
        if theirs is not None:
            lines.append((f"  - R      {theirs + 1:>3} | {r.lines[theirs]}", "red"))
        if ours is not None:
            lines.append((f"  + Python {ours + 1:>3} | {python.lines[ours]}", "green"))
    if rest := sum(1 for _ in pairs):
        lines.append((f"  and {rest:,} more lines differ", ""))
    return lines


def as_data(comparison: Comparison) -> dict[str, Any]:
    """What `verify --json` prints."""
    return {
        "script": str(comparison.case.script),
        "twin": None if comparison.in_memory else str(comparison.case.twin_path),
        "passed": comparison.passed,
        "partial": bool(comparison.unchecked),
        "unchecked": describe_unchecked(comparison),
        "live": comparison.live,
        "versions": comparison.recording.versions,
        "counts": comparison.counts,
        "digits": comparison.digits,
        "lines": comparison.total("lines"),
        "numbers": comparison.total("numbers"),
        "files": comparison.total("files"),
        "not_compared": {
            "figures": comparison.total("figures") if comparison.recording.version == 1 else 0,
            "lines": comparison.total("echoed_lines"),
        },
        "cells": [_cell_data(outcome) for outcome in comparison.outcomes],
    }


def _cell_data(outcome: CellOutcome) -> dict[str, Any]:
    data: dict[str, Any] = {
        "r_lines": [statement.line for statement in outcome.statements],
        "twin_line": outcome.cell and outcome.cell.line,
        "verdict": outcome.verdict,
        "digits": outcome.digits,
        "departures": outcome.departures,
        "sampled": outcome.sampled,
        "findings": [
            {"verdict": one.verdict, "kind": one.kind, "text": sentence(one), "digits": one.digits}
            for one in outcome.findings
        ],
    }
    if outcome.verdict is not Verdict.IDENTICAL:
        data |= {"r_text": outcome.r.text, "python_text": outcome.python.text}
    return data | ({"strict_r": _cell_data(outcome.strict)} if outcome.strict else {})
