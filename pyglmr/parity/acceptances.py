"""`analyse.parity.toml`: the names that pair, and the differences that a person has accepted."""

from __future__ import annotations

import hashlib
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.safe_writes import write_text
from pyglmr.parity.compare.tolerance import check_tolerance, largest
from pyglmr.parity.outcomes import Acceptance, CellOutcome, Comparison, Finding, Verdict
from pyglmr.parity.recorder.concealing import conceal
from pyglmr.parity.recording import Step
from pyglmr.parity.values import Value

_KEYS: dict[str, type] = {"python": str, "adapters": list, "pairs": dict, "accepted": list}
# A digest keeps this many digits, so that another machine's last bits leave it as it is.
_DIGITS = 6
_NOISE = 1e-11


@dataclass(frozen=True, slots=True)
class Decisions:
    # The Python file that they are about, if it is not the one beside the script.
    python: Path | None = None
    # Python files that register adapters.
    adapters: tuple[Path, ...] = ()
    # Python's name for each of R's variables or files.
    pairs: Mapping[str, str] = field(default_factory=dict)
    accepted: tuple[Acceptance, ...] = ()


def read_decisions(path: Path) -> Decisions:
    if not path.exists():
        return Decisions()
    try:
        content = tomllib.loads(path.read_text("utf-8-sig"))
        _check_table(content, _KEYS, ())
        accepted = tuple(map(_read_acceptance, content.get("accepted", ())))
        pairs, adapters = content.get("pairs", {}), content.get("adapters", ())
        if stray := [key for key, name in pairs.items() if not isinstance(name, str)]:
            raise ValueError(
                f'under [pairs], put quotes around both names: "{stray[0]}..." = "..."'
            )
        names = [one.name for one in accepted]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"'{twice[0]}' is accepted twice")
    except (ValueError, PyglmrError) as error:
        raise PyglmrError(f"{path}: {error}") from None
    python = path.parent / content["python"] if "python" in content else None
    return Decisions(
        python, tuple(path.parent.absolute() / str(one) for one in adapters), pairs, accepted
    )


def _check_table(table: object, kinds: Mapping[str, Any], required: Iterable[str]) -> None:
    if not isinstance(table, dict):
        raise ValueError("each acceptance is a table, under [[accepted]]")
    for key, value in table.items():
        if key not in kinds:
            near = "".join(f"; did you mean '{one}'?" for one in get_close_matches(key, kinds, 1))
            raise ValueError(f"unknown key '{key}'{near}")
        if not isinstance(value, kinds[key]):
            raise ValueError(f"'{key}' cannot be {value!r}")
    if absent := [key for key in required if not str(table.get(key, "")).strip()]:
        raise ValueError(f"the acceptance of '{table.get('name', '')}' has no {absent[0]}")


def _read_acceptance(table: Any) -> Acceptance:
    kinds = {one.name: str for one in fields(Acceptance)} | {"tolerance": float, "date": object}
    _check_table(table, kinds, (one.name for one in fields(Acceptance) if one.default is MISSING))
    if "tolerance" in table:
        check_tolerance(table["tolerance"])
    elif not (table.get("r") and table.get("python")):
        raise ValueError(f"'{table['name']}' needs a tolerance, or the digests of `pyglmr accept`")
    return Acceptance(**table | {"date": str(table["date"])})


def write_acceptances(path: Path, acceptances: Iterable[Acceptance], python: Path | None) -> None:
    """Add them to the file, or replace those of the same names. Its comments stay."""
    import tomlkit

    document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
    if python:
        document["python"] = python.as_posix()
    entries = document.setdefault("accepted", tomlkit.aot())
    for acceptance in acceptances:
        entry = {key: held for key, held in asdict(acceptance).items() if held}
        names = [one["name"] for one in entries]
        if acceptance.name in names:
            entries[names.index(acceptance.name)] = entry
        else:
            entries.append(entry)
    write_text(tomlkit.dumps(document), path)


def name_result(outcome: CellOutcome, finding: Finding) -> str:
    """The variable or the file that a finding is about, or else the line of its statement."""
    if finding.result:
        return finding.result
    path = finding.subject
    for start in ("names(", "row.names(", "levels(", "dimnames(", "attr("):
        path = path.removeprefix(start)
    owners = (name for name in (*outcome.r.assigned, *outcome.r.files) if path.startswith(name))
    whole = [name for name in owners if path[len(name) : len(name) + 1] in ("", *"$[),")]
    line = outcome.statements[0].line if outcome.statements else 0
    return max(whole, key=len, default=f"line {line}")


def find_differences(comparison: Comparison) -> dict[str, list[tuple[CellOutcome, int]]]:
    """By result, the place of each finding that fails."""
    found: dict[str, list[tuple[CellOutcome, int]]] = {}
    for outcome in comparison.outcomes:
        for at, finding in enumerate(outcome.findings if outcome.statements else ()):
            if finding.verdict.fails:
                found.setdefault(name_result(outcome, finding), []).append((outcome, at))
    return found


def apply_acceptances(comparison: Comparison, accepted: Iterable[Acceptance]) -> None:
    differences = find_differences(comparison)
    for acceptance in accepted:
        places = differences.get(acceptance.name)
        if places is None:
            raise PyglmrError(
                f"{comparison.case.acceptances_path}: the acceptance of '{acceptance.name}' is "
                f"unused, as {describe_differing(differences)}; correct it or remove it"
            )
        outcomes = list({id(outcome): outcome for outcome, _ in places}.values())
        if acceptance.tolerance is not None:
            holds = all(one.findings[at].error <= acceptance.tolerance for one, at in places)
        else:
            digests = take_digests(comparison, acceptance.name, outcomes)
            sides = zip(("R", "Python"), digests, (acceptance.r, acceptance.python), strict=True)
            changed = " and ".join(side for side, now, then in sides if now != then)
            holds = not changed
            if changed:
                lapsed = Finding(Verdict.DIFFERENT, "lapsed", acceptance.name, python=changed)
                outcomes[0].findings.append(replace(lapsed, result=acceptance.name))
        for outcome, at in places if holds else ():
            outcome.findings[at] = replace(outcome.findings[at], verdict=Verdict.ACCEPTED)
        for outcome in outcomes if holds else ():
            outcome.acceptances.append(acceptance)
    failing = {
        one.statements[0].line
        for one in comparison.outcomes
        if one.statements and one.verdict.fails
    }
    for outcome in comparison.outcomes:
        # What follows from an accepted difference needs an acceptance of its own.
        outcome.follows = outcome.follows if outcome.follows in failing else None


def describe_differing(names: Iterable[str]) -> str:
    listed = ", ".join(f"'{name}'" for name in names)
    return f"the results that differ are {listed}" if listed else "no result differs"


def take_digests(comparison: Comparison, name: str, outcomes: list[CellOutcome]) -> tuple[str, str]:
    """Of R's result and of Python's. R's is the same from a live run and from any recording."""
    theirs = [outcome.r for outcome in outcomes]
    if comparison.recording.keeps_data:
        theirs = conceal(theirs, "\n".join(one.code for one in comparison.case.statements))
    ours = [outcome.python for outcome in outcomes]
    first, second = (
        hashlib.sha256(repr([list(_describe(step, name)) for step in side]).encode()).hexdigest()[
            :16
        ]
        for side in (theirs, ours)
    )
    return first, second


def _describe(step: Step, name: str) -> Iterator[object]:
    if not name.startswith("line "):
        values = [held[name] for held in (step.assigned, step.files) if name in held]
    else:
        values = [*step.printed, *step.written, *step.base_graphics, *step.ggplots]
        yield step.text, step.messages, step.error, step.warnings
    for part in (part for value in values for part in value.walk()):
        yield _describe_items(part)


def _describe_items(value: Value) -> object:
    if held := value.fingerprint:
        return held.digests.tolist(), (np.round(held.sums, _DIGITS) + 0.0).tolist()
    if value.kind != "double":
        return value.text, value.data.tolist(), None if value.na is None else value.na.tolist()
    with np.errstate(invalid="ignore"):
        is_noise = np.abs(value.data) < _NOISE * max(largest(value.data), 1e-3)
    return [f"{number:.{_DIGITS}g}" for number in np.where(is_noise, 0.0, value.data).tolist()]
