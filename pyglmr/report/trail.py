"""What lets an auditor check a report: its method, environment, commands, files and signatures."""

from __future__ import annotations

import datetime
import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyglmr.core.safe_writes import is_windows
from pyglmr.parity.compare import tolerance
from pyglmr.parity.outcomes import Verdict
from pyglmr.parity.ports.numbers import PORT_TOLERANCE
from pyglmr.parity.recording import SEED, describe_system
from pyglmr.report import pieces
from pyglmr.report.chapters import Chapter, NotRun, Project, is_foreign
from pyglmr.report.inventory import find_versions, list_files
from pyglmr.report.tree import Block, Child, Heading, node


def write_method(project: Project) -> Iterator[Block]:
    words, comparisons = project.words, project.comparisons
    cells = (cell for one in comparisons if not one.is_port for cell in one.outcomes)
    has_foreign = any(map(is_foreign, cells))
    applies = {
        "run": True,
        "twin": not all(one.is_port for one in comparisons),
        "port": has_foreign or any(one.is_port for one in comparisons),
        "foreign": has_foreign,
        "tolerance": bool(comparisons),
        "unstable": project.counts[Verdict.UNSTABLE] > 0,
        "fingerprints": not all(one.recording.keeps_data for one in comparisons),
        "origin": True,
        "accepted": any(outcome.acceptances for outcome in project.outcomes),
        "conclusion": True,
        "discretion": True,
    }
    fields = {
        "port_tolerance": words.share(PORT_TOLERANCE),
        "tolerances": _describe_tolerances(project),
        "tolerance": words.share(tolerance.UNSTABLE_TOLERANCE),
    }
    yield Heading(words("method.title"))
    for key in filter(applies.get, applies):
        yield node("paragraph", words(f"method.{key}", **fields))


def write_environment(project: Project) -> Iterator[Block]:
    words, system = project.words, describe_system()
    scripts: dict[tuple[str, str, str], list[Child]] = {}
    for chapter in project.chapters:
        comparison = chapter.comparison
        r_system = comparison.recording.system or words("trail.not_recorded")
        for side, versions, where in (
            ("R", comparison.recording.versions, r_system),
            ("Python", find_versions(comparison), system),
        ):
            software = ", ".join(f"{name} {number}" for name, number in versions.items())
            scripts.setdefault((side, software, where), []).append(chapter.link())
    rows: list[list[Child]] = [
        [*key, words("trail.all") if len(links) == len(project.parts) else pieces.commas(links)]
        for key, links in sorted(scripts.items(), key=lambda item: item[0][0] != "R")
    ]
    headers = (words(f"trail.{key}") for key in ("side", "software", "system", "scripts"))
    yield Heading(words("trail.environment"))
    yield node("paragraph", words("trail.settings", seed=SEED), style="facts")
    yield pieces.table(headers, rows, "environment")


def write_commands(
    project: Project, command: Sequence[str], now: datetime.datetime
) -> Iterator[Block]:
    words = project.words
    facts: list[list[Child]] = [[words("trail.made"), words.moment(now)]]
    if command:
        facts.append([words("trail.command"), node("mono", _join_command(command))])
        facts.append([words("trail.folder"), node("mono", Path.cwd().name)])
    rows: list[list[Child]] = [
        [part.link(), _date_r(part), node("mono", _join_command(_repeat(part)))]
        for part in project.parts
    ]
    yield Heading(words("trail.commands"))
    yield pieces.table((), facts, "facts")
    headers = map(words, ("overview.script", "trail.r_ran", "trail.again"))
    yield pieces.table(headers, rows, "commands")


def write_files(project: Project, root: Path) -> Iterator[Block]:
    words = project.words
    rows: list[list[Child]] = [
        [
            file.name,
            words(f"roles.{file.role}"),
            words.number(file.size),
            f"{file.modified:%Y-%m-%d %H:%M}",
            node("mono", file.digest),
        ]
        for file in list_files(project, root)
    ]
    headers = (words(f"trail.{key}") for key in ("file", "role", "size", "modified", "hash"))
    yield Heading(words("trail.files"))
    yield node("paragraph", *pieces.split_backticks(words("trail.files_intro")), style="facts")
    yield pieces.table(headers, rows, "files")


def write_signatures(project: Project) -> Iterator[Block]:
    words = project.words
    conclusion = words(pieces.CONCLUSIONS[project.conclusion][0]).lower()
    headers = (words(f"trail.{key}") for key in ("capacity", "signer", "signed", "signature"))
    rows = ([words(f"trail.{key}"), "", "", ""] for key in ("author", "reviewer"))
    yield Heading(words("trail.signatures"))
    yield node(
        "together",
        node("paragraph", words("trail.signatures_intro", conclusion=conclusion)),
        pieces.table(headers, rows, "signatures"),
    )


def _describe_tolerances(project: Project) -> str:
    words = project.words
    *others, last = map(words.share, sorted({one.tolerance for one in project.comparisons} or {0}))
    return words("method.tolerances", others=", ".join(others), last=last) if others else last


def _date_r(part: Chapter | NotRun) -> str:
    if isinstance(part, NotRun):
        return part.words("trail.unused")
    words, comparison = part.words, part.comparison
    if comparison.live:
        return words("trail.live")
    if not comparison.recording.date:
        return words("trail.undated")
    date = datetime.datetime.fromisoformat(comparison.recording.date).astimezone()
    return words("trail.recorded", date=words.moment(date))


def _repeat(part: Chapter | NotRun) -> Iterator[str]:
    """The command that checks this script alone, in the same way."""
    case = part.case if isinstance(part, NotRun) else part.comparison.case
    yield from ("pyglmr", "verify", os.fspath(case.script))
    if case.twin:
        yield os.fspath(case.twin)
    if isinstance(part, Chapter) and part.comparison.live:
        yield "--live"
    for old, new in case.maps.items():
        yield from ("--map", f"{old}={new}")
    if case.sample_kind:
        yield from ("--sample-kind", case.sample_kind)
    if case.bridge:
        yield "--bridge"
    if case.tolerance:
        yield from ("--tolerance", f"{case.tolerance:g}")
    if case.seconds:
        yield from ("--timeout", f"{case.seconds:g}")


def _join_command(arguments: Sequence[str] | Iterator[str]) -> str:
    return subprocess.list2cmdline(arguments) if is_windows() else shlex.join(arguments)
