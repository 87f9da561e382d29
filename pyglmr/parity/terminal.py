"""A comparison as text for a terminal, and as plain data for JSON."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pyglmr.parity.acceptances import name_result
from pyglmr.parity.compare.text import Printout, align_lines
from pyglmr.parity.outcomes import CellOutcome, Comparison, Finding, Verdict, weakest
from pyglmr.parity.wording import CAUSES, sentence, whole_digits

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
_QUIET = (Verdict.IDENTICAL, Verdict.NOT_COMPARED, Verdict.STILL_IN_R, Verdict.ACCEPTED)
CONCLUSION_STYLES = {"parity": "green", "partial parity": "yellow", "NO PARITY": "red"}
# A script's text must not drive the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _assemble_text(lines: list[tuple[str, str]]) -> Text:
    from rich.text import Text

    visible = ((_CONTROLS.sub(lambda m: repr(m[0])[1:-1], line), style) for line, style in lines)
    return Text("\n").join(Text(line, style) for line, style in visible)


def explain(comparison: Comparison) -> Text:
    """What was accepted, each cell that is not identical, what was not checked, and the verdict."""
    lines = [(text, STYLES[Verdict.ACCEPTED]) for text in describe_accepted(comparison)]
    lines += [("", "")] if lines else []
    for outcome in comparison.outcomes:
        if _is_worth_showing(comparison, outcome):
            lines += [*_cell(comparison, outcome), ("", "")]
    reordered = (
        f"{outcome.place}: {sentence(finding)}"
        for outcome in comparison.outcomes
        for finding in outcome.findings
        if finding.kind.startswith("reordered") and not _is_worth_showing(comparison, outcome)
    )
    lines += [(f"Note: {text}", "") for text in dict.fromkeys(reordered)]
    # A port that differs prints numbers that R has not, which is no news.
    # But one of them may be meant for a number of R's that was not found.
    firsts = (one for one in comparison.outcomes if one.follows is None)
    is_unfound = any(f.kind == "not printed" for one in firsts for f in one.findings)
    is_news = comparison.passed or not comparison.is_port or is_unfound
    in_r = (one for one in comparison.unchecked if one[1].verdict is Verdict.STILL_IN_R)
    lines += _list_some("Still in R", _describe_places(in_r), "cyan")
    others = (one for one in comparison.unchecked if one[1].verdict is not Verdict.STILL_IN_R)
    lines += _list_some("Not checked", _describe_places(others) if is_news else [], "yellow")
    style = f"bold {CONCLUSION_STYLES[comparison.conclusion]}"
    return _assemble_text([*lines, (headline(comparison), style), (_extent(comparison), "")])


def _list_some(title: str, texts: list[str], style: str) -> list[tuple[str, str]]:
    shown = texts[:MOST_UNCHECKED]
    if len(texts) > MOST_UNCHECKED:
        shown.append(f"{len(texts) - MOST_UNCHECKED} more; see --json")
    return [(f"{title}: {text}", style) for text in shown]


def _is_worth_showing(comparison: Comparison, outcome: CellOutcome) -> bool:
    if comparison.is_port:
        return outcome.verdict.fails and outcome.follows is None
    return outcome.verdict not in _QUIET


def describe_accepted(comparison: Comparison) -> list[str]:
    acceptances = dict.fromkeys(one for cell in comparison.outcomes for one in cell.acceptances)
    return [
        f"Accepted: {one.name}{f', within {one.tolerance:g}' if one.tolerance else ''}: "
        f"{one.reason} ({one.author}, {one.date})"
        for one in acceptances
    ]


def describe_unchecked(comparison: Comparison) -> list[str]:
    return _describe_places(comparison.unchecked)


def _describe_places(findings: Iterable[tuple[CellOutcome | None, Finding]]) -> list[str]:
    texts = (
        f"{outcome.place}: {sentence(finding)}" if outcome else sentence(finding)
        for outcome, finding in findings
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
    if comparison.is_port or comparison.case.tolerance:
        parts[0] += f", to a tolerance of {comparison.tolerance:.0e}".replace("e-0", "e-")
    if any(outcome.python.in_r for outcome in comparison.outcomes):
        ours, total = comparison.statements_in_python
        percent = int(100 * comparison.share_in_python)
        parts.append(f"In Python: {ours} of {total} statements ({percent}%)")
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
    told = (one for one in outcome.findings if one.kind not in ("paired", "printed"))
    failures_first = sorted(told, key=lambda finding: not finding.verdict.fails)
    for finding in failures_first[:MOST_FINDINGS]:
        agreed = "" if finding.digits is None else f" ({whole_digits(finding.digits)} digits)"
        lines.append((f"  * {sentence(finding)}{agreed}", ""))
    if len(failures_first) > MOST_FINDINGS:
        lines.append((f"  * and {len(failures_first) - MOST_FINDINGS} more", ""))
    for finding in (one for one in outcome.findings if one.cause):
        lines.append((f"  Cause ({finding.cause}): {CAUSES[finding.cause]}.", "bold"))
        lines.append((f"  To mend it, {finding.remedy}.", "bold"))
    if comparison.is_port:
        return lines + _advise(comparison, outcome)
    shown = outcome.strict if outcome.strict and outcome.strict.verdict.fails else outcome
    return lines if shown.verdict is Verdict.NOT_MIGRATED else lines + _differences(shown)


def _advise(comparison: Comparison, outcome: CellOutcome) -> list[tuple[str, str]]:
    """The results that differ because this one does, and how to accept it."""
    line, case = outcome.statements[0].line, comparison.case
    followers = [one for one in comparison.outcomes if one.follows == line and one.verdict.fails]
    lines = []
    if names := _name_results(followers):
        lines.append(f"  These follow from it: {', '.join(names)}.")
    if not any(finding.cause for finding in outcome.findings):
        results = [name.removeprefix("line ") for name in _name_results([outcome])]
        command = ["pyglmr", "accept", str(case.script), *results]
        command += ["--python", str(case.twin)] if case.twin else []
        if any(finding.kind == "R stops early" for finding in outcome.findings):
            largest = max(one.error for one in outcome.findings if one.verdict.fails)
            command += ["--tolerance", f"{2 * largest:.0e}"] if largest < 0.01 else []
        words = (f'"{word}"' if " " in word else word for word in command)
        lines.append(f'  If it is meant: {" ".join(words)} --reason "..."')
    return [(text, "") for text in lines]


def _name_results(outcomes: list[CellOutcome]) -> list[str]:
    failures = ((one, f) for one in outcomes for f in one.findings if f.verdict.fails)
    return list(dict.fromkeys(itertools.starmap(name_result, failures)))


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
        "port": comparison.is_port,
        "tolerance": comparison.tolerance,
        "accepted": describe_accepted(comparison),
        "passed": comparison.passed,
        "partial": bool(comparison.unchecked),
        "unchecked": describe_unchecked(comparison),
        "in_python": comparison.share_in_python,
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
        "follows": outcome.follows,
        "findings": [_finding_data(outcome, finding) for finding in outcome.findings],
    }
    if outcome.verdict is not Verdict.IDENTICAL:
        data |= {"r_text": outcome.r.text, "python_text": outcome.python.text}
    return data | ({"strict_r": _cell_data(outcome.strict)} if outcome.strict else {})


def _finding_data(outcome: CellOutcome, finding: Finding) -> dict[str, Any]:
    data = {"verdict": finding.verdict, "kind": finding.kind, "text": sentence(finding)}
    cause = {"cause": finding.cause, "remedy": finding.remedy} if finding.cause else {}
    return {**data, "digits": finding.digits, "result": name_result(outcome, finding), **cause}
