"""Count the scripts that verify whole as `migrate` writes them, with the bridge and without.

usage: python tools/measure_scripts.py FOLDER... [--recordings DIR] [--twins DIR] [--explain]

Each folder under FOLDER that holds an analyse.R, .Rmd or .qmd is one script, with its data. It is
never changed: the work is done on temporary copies. A script that fails in R is not counted.
"""

from __future__ import annotations

import argparse
import shutil
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.migrate.writing import write_twin
from pyglmr.parity import Case, verify
from pyglmr.parity.cases import find_scripts, record, stored_recording
from pyglmr.parity.checked_migration import write_checked_twin
from pyglmr.parity.terminal import explain, tally

MODES = {
    "alone": "in Python alone",
    "bridge": "with the bridge",
    "check": "with the bridge and its check",
}


@dataclass(frozen=True)
class Outcome:
    passed: bool
    summary: str
    explanation: str


@contextmanager
def copy_case(script: Path, bridge: bool = False) -> Iterator[Case]:
    """The script in a copy of its folder, with no twin, recording or acceptance."""
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as folder:
        stored = shutil.ignore_patterns("analyse.py", "*.recording.json", "*.parity.toml")
        copy = Path(shutil.copytree(script.parent, Path(folder, "script"), ignore=stored))
        yield Case(copy / script.name, bridge=bridge)


def record_once(script: Path, kept: Path) -> None:
    """Leave a current recording at `kept`. Raises if R stops where it is not expected to."""
    with copy_case(script) as case:
        recording = None
        with suppress(FileNotFoundError, PyglmrError):
            shutil.copy(kept, case.recording_path)
            recording = stored_recording(case)
        if recording is None:
            recording = record(case)
            shutil.copy(case.recording_path, kept)
        for statement, step in zip(case.statements, recording.steps, strict=True):
            if step.error is not None and not statement.may_fail:
                raise PyglmrError(f"line {step.line}: {step.error}")


def measure(script: Path, recording: Path, mode: str, kept_twin: Path | None) -> Outcome:
    with copy_case(script, mode != "alone") as case:
        shutil.copy(recording, case.recording_path)
        try:
            write = partial(write_twin, bridge=case.bridge)
            if mode == "check":
                written, comparison = write_checked_twin(case, write)
            else:
                written, comparison = write(case.script), verify(case)
            if kept_twin:
                shutil.copy(written.path, kept_twin)
        except Exception as error:
            # A crash fails this script, and must not end the count.
            return Outcome(False, f"could not run: {error}", traceback.format_exc())
        gaps = "".join(f"{gap}\n" for gap in written.migration.gaps)
        ours, total = comparison.statements_in_python
        summary = f"{comparison.conclusion}: {tally(comparison)}; {ours} of {total} in Python"
        return Outcome(comparison.passed, summary, gaps + explain(comparison).plain)


def measure_all(
    scripts: Sequence[Path], modes: Sequence[str], store: Path, twins: Path | None, explains: bool
) -> None:
    passes, total = dict.fromkeys(modes, 0), 0
    for script in scripts:
        name = script.parent.name
        try:
            record_once(script, recording := store / f"{name}.recording.json")
        except PyglmrError as error:
            print(f"{name}  not counted, since it fails in R: {error}", flush=True)
            continue
        total += 1
        for mode in modes:
            outcome = measure(script, recording, mode, twins and twins / f"{name}_{mode}.py")
            passes[mode] += outcome.passed
            mark = "pass" if outcome.passed else "FAIL"
            print(f"{name}  {mode:6}  {mark}  {outcome.summary}", flush=True)
            if explains and not outcome.passed:
                print(outcome.explanation, flush=True)
    for mode, count in passes.items():
        print(f"{count} of {total} verify {MODES[mode]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--recordings", type=Path, help="keep R's recordings here, and reuse them")
    parser.add_argument("--twins", type=Path, help="keep the twins here")
    parser.add_argument("--only", choices=MODES, help="take one of the counts")
    parser.add_argument("--explain", action="store_true", help="say why each failure fails")
    given = parser.parse_args()
    found = (script for folder in given.folders for script in find_scripts(folder.resolve()))
    scripts = [script for script in found if script.stem == "analyse"]
    if not scripts:
        parser.error("no analyse.R, analyse.Rmd or analyse.qmd was found")
    for folder in filter(None, (given.recordings, given.twins)):
        folder.mkdir(parents=True, exist_ok=True)
    modes = [given.only] if given.only else list(MODES)
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as spare:
        measure_all(scripts, modes, given.recordings or Path(spare), given.twins, given.explain)


if __name__ == "__main__":
    main()
