"""A case as pytest sees it: one test for each cell. The twin runs once for them all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.cases import Case, PackageMissing, RMissing, record
from pyglmr.parity.outcomes import CellOutcome, Comparison, worst
from pyglmr.parity.pairing import pair_cells, twin_source
from pyglmr.parity.recording import load
from pyglmr.parity.terminal import describe_accepted, describe_unchecked, explain_cell
from pyglmr.parity.verification import verify
from pyglmr.twin.format import has_markers, read_twin

# The test of the code that stands for no R statement. It also fails when the case cannot run.
SET_UP = "set-up"


def _keeps_data(case: Case) -> bool:
    """Recording again keeps the data only where the recording was made with `--keep-data`."""
    try:
        recording = load(case.recording_path)
    except (PyglmrError, OSError):
        return False
    return recording.keeps_data and recording.version > 1


class CaseFile(pytest.File):
    case: Case
    result: Comparison | PyglmrError
    outcomes: dict[int, list[CellOutcome]]
    is_reported = False

    def collect(self) -> Iterator[CellTest]:
        is_near = self.path.is_relative_to(Path.cwd())
        case = self.case = Case(Path(os.path.relpath(self.path)) if is_near else self.path)
        self.add_marker("parity")
        if self.config.pluginmanager.hasplugin("xdist"):
            self.add_marker(pytest.mark.xdist_group(self.path.stem))
        yield CellTest.from_parent(self, name=SET_UP, line=0)
        try:
            source = twin_source(case.twin_path) if case.twin_path.exists() else ""
            # A port has a test for each statement, as has a script with no Python.
            twin = read_twin(source if has_markers(source) else "")
            named = [case.statements[span] for _, span in pair_cells(case, twin)]
        except PyglmrError:
            return
        for line in dict.fromkeys(statements[0].line for statements in named if statements):
            yield CellTest.from_parent(self, name=f"R{line}", line=line)

    def setup(self) -> None:
        options = self.config.option
        case = self.case if self.case.script.exists() else Case(self.path)
        try:
            if options.parity_record:
                record(case, keep_data=_keeps_data(case))
            self.result = verify(case, live=options.parity_live and not options.parity_record)
        except PackageMissing as error:
            pytest.skip(str(error))
        except PyglmrError as error:
            needs_no_r = case.recording_path.exists() and not options.parity_live
            if isinstance(error, RMissing) and needs_no_r and not options.parity_record:
                # The recording is there, so it is the twin that calls R, through the bridge.
                pytest.skip(str(error))
            self.result = error
            return
        self.outcomes = {}
        for outcome in self.result.outcomes:
            self.outcomes.setdefault(outcome.r.line, []).append(outcome)

    def teardown(self) -> None:
        vars(self).pop("result", None)
        vars(self).pop("outcomes", None)


class CellTest(pytest.Item):
    def __init__(self, *, line: int, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.line = line

    def runtest(self) -> None:
        file = self.parent
        assert isinstance(file, CaseFile)
        if isinstance(file.result, PyglmrError):
            if file.is_reported:
                pytest.skip("the case could not run")
            file.is_reported = True
            pytest.fail(str(file.result), pytrace=False)
        if outcomes := file.outcomes.get(self.line):
            self.user_properties.append(("verdict", worst(one.verdict for one in outcomes).value))
        if not file.is_reported:
            file.is_reported = True
            texts = describe_unchecked(file.result)
            accepted = [f"{file.case.script}: {text}" for text in describe_accepted(file.result)]
            self.user_properties.append(("accepted", accepted))
            self.user_properties.append(("unchecked", [f"{file.case.script}: {t}" for t in texts]))
        if failures := [outcome for outcome in outcomes or () if outcome.verdict.fails]:
            texts = [explain_cell(file.result, outcome).plain for outcome in failures]
            pytest.fail("\n\n".join(texts), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(self.line - 1, 0), f"{self.path.name} {self.name}"
