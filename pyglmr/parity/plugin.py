"""The pytest plugin. Every pytest run loads this file, so it imports nothing until it is used."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any

import pytest

_MOST_UNCHECKED = 20
_FOLDERS = pytest.StashKey[list[Path]]()
_SCRIPT_SUFFIXES = (".r", ".rmd", ".qmd")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("parity", "parity of R scripts and their Python twins")
    group.addoption(
        "--parity", action="append", default=[], metavar="DIR", help="test each case under DIR"
    )
    group.addoption("--parity-live", action="store_true", help="run R, not its recordings")
    group.addoption("--parity-record", action="store_true", help="record each case again first")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "parity: a cell of a twin, checked against its R script")
    start = config.invocation_params.dir
    folders = config.stash[_FOLDERS] = [(start / name).resolve() for name in config.option.parity]
    for folder in folders:
        from pyglmr.parity.cases import find_cases

        if not find_cases(folder):
            raise pytest.UsageError(f"--parity: no R script with a twin or recording in {folder}")
        named = [(start / argument.partition("::")[0]).resolve() for argument in config.args]
        # Naming a case, or a folder around the cases, already says what to collect.
        is_inside = config.args_source is config.ArgsSource.ARGS and any(
            path.is_relative_to(folder) for path in named
        )
        if not is_inside and not any(map(folder.is_relative_to, named)):
            config.args.append(str(folder))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not any(map(file_path.resolve().is_relative_to, parent.config.stash[_FOLDERS])):
        return None
    from pyglmr.parity.cases import is_case
    from pyglmr.parity.collectors import CaseFile

    return CaseFile.from_parent(parent, path=file_path) if is_case(file_path) else None


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: Any) -> Any:
    """A test module lists folders of cases, from its own, in a variable `parity_folders`."""
    if name != "parity_folders":
        return None
    from pyglmr.parity.cases import find_cases
    from pyglmr.parity.collectors import CaseFile

    folders = [(collector.path.parent / folder).resolve() for folder in obj]
    if absent := [folder for folder in folders if not folder.is_dir()]:
        raise collector.CollectError(f"parity_folders: {absent[0]} is not a folder")
    cases = (case for folder in folders for case in find_cases(folder))
    return [CaseFile.from_parent(collector, path=case.script) for case in cases]


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = (one for kind in ("passed", "failed") for one in terminalreporter.stats.get(kind, ()))
    # Another project's tests may record a property called "verdict" too.
    cells = [report for report in reports if report.fspath.lower().endswith(_SCRIPT_SUFFIXES)]
    properties = [dict(report.user_properties) for report in cells]
    if verdicts := Counter(one["verdict"] for one in properties if "verdict" in one):
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        for text in (text for one in properties for text in one.get("accepted", ())):
            terminalreporter.write_line(text)
        unchecked = [text for one in properties for text in one.get("unchecked", ())]
        for text in unchecked[:_MOST_UNCHECKED]:
            terminalreporter.write_line(f"not checked: {text}")
        if len(unchecked) > _MOST_UNCHECKED:
            terminalreporter.write_line(f"not checked: {len(unchecked) - _MOST_UNCHECKED} more")
        has_failed = any(report.failed for report in cells)
        conclusion = "NO PARITY" if has_failed else "partial parity" if unchecked else "parity"
        terminalreporter.write_line(f"{conclusion}: {counts}")
