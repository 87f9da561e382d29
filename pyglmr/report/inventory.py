"""The files and the libraries on which a comparison rests."""

from __future__ import annotations

import datetime
import hashlib
import platform
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import metadata
from pathlib import Path

import pyglmr
from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.files.view import path_from
from pyglmr.parity.outcomes import Comparison
from pyglmr.parity.pairing import twin_source
from pyglmr.parity.recording import file_digest
from pyglmr.report.chapters import NotRun, Project
from pyglmr.report.imports import find_imports
from pyglmr.syntax import SCRIPT_SUFFIXES

# Those that compute pyglmr's own results.
_LIBRARIES = ("numpy", "scipy", "pandas")


@dataclass(frozen=True, slots=True)
class File:
    name: str
    # A key of the table `roles`, in the report's words.
    role: str
    size: int
    modified: datetime.datetime
    # Of its very bytes, as `sha256sum` gives it. A recording's digests read CRLF as LF.
    digest: str


def list_files(project: Project, root: Path) -> list[File]:
    """Each file once, named from `root`."""
    roles: dict[Path, str] = {}
    for part in project.parts:
        for path, role in (
            _find_given(part) if isinstance(part, NotRun) else _find_used(part.comparison)
        ):
            # A file that Python alone reads for one script may be R's input for another.
            if roles.get(path.resolve(), "python_input") == "python_input":
                roles[path.resolve()] = role
    files = []
    for path, role in roles.items():
        with path.open("rb") as content:
            digest = hashlib.file_digest(content, "sha256").hexdigest()
        name = path_from(root.resolve(), path)
        modified = datetime.datetime.fromtimestamp(path.stat().st_mtime).astimezone()
        files.append(File(name, role, path.stat().st_size, modified, digest))
    return files


def find_versions(comparison: Comparison) -> dict[str, str]:
    """Of Python, of pyglmr, and of each library that the Python code imports."""
    versions = {"Python": platform.python_version(), "pyglmr": pyglmr.__version__}
    imported = (name for name, path in find_imports(comparison).items() if path is None)
    libraries = (library for name in imported for library in _libraries().get(name, ()))
    bridge = ["rpy2"] if any(outcome.python.in_r for outcome in comparison.outcomes) else []
    for library in (*_LIBRARIES, *bridge, *sorted(libraries)):
        versions.setdefault(library, metadata.version(library))
    return versions


@cache
def _libraries() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _find_given(part: NotRun) -> Iterator[tuple[Path, str]]:
    case = part.case
    given = {case.script: "script", part.python: "python", case.recording_path: "recording"}
    given[case.acceptances_path] = "acceptances"
    return ((path, role) for path, role in given.items() if path and path.is_file())


def _find_used(comparison: Comparison) -> Iterator[tuple[Path, str]]:
    case, recording = comparison.case, comparison.recording
    # A copy of the case reads the script again, whose comments may be newer than the recording.
    is_recorded = file_digest(case.script) == recording.script
    _check_unchanged(case.script, is_recorded or replace(case).statements == case.statements)
    yield case.script, "script"
    if not comparison.in_memory:
        _check_unchanged(case.twin_path, twin_source(case.twin_path) == comparison.twin_source)
        yield case.twin_path, "python"
    yield from ((path, "module") for path in find_imports(comparison).values() if path)
    if not comparison.live:
        yield case.recording_path, "recording"
    if case.acceptances_path.is_file():
        yield case.acceptances_path, "acceptances"
    for name, digest in recording.inputs.items():
        _check_unchanged(path := case.folder / name, file_digest(path) == digest)
        yield path, "sourced" if name.lower().endswith(SCRIPT_SUFFIXES) else "input"
    yield from ((case.folder / path, "python_input") for path in comparison.python_inputs)


def _check_unchanged(path: Path, is_same: bool) -> None:
    """A report would otherwise vouch for a file that was never compared."""
    if not is_same:
        raise PyglmrError(f"'{path}' changed while it was being checked; run the check again")
