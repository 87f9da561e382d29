"""The four reports that ship with pyglmr."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import joblib

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.departures import DEPARTURES
from pyglmr.parity.cases import Case, find_cases
from pyglmr.parity.outcomes import Comparison, conclude
from pyglmr.parity.verification import verify
from pyglmr.report import pieces
from pyglmr.report.coverage import coverage_document
from pyglmr.report.quarto import check_destination, render
from pyglmr.report.tree import Block, Document, Heading, Markdown, node
from pyglmr.report.words import words
from pyglmr.report.writing import tutorial_document

FOLDERS = ("fixtures", "reports")
# The cases lie beside the package: in a folder of their own when installed from the wheel.
_PACKAGED = Path(__file__).parents[2] / "pyglmr_cases"
CASES = _PACKAGED if _PACKAGED.is_dir() else _PACKAGED.parent
_PORT = "statsmodels"
# The name under which the code reads the file given with `--data`.
_OWN_DATA = "donnees"


class Shipped:
    """Writes shipped reports from a copy of the cases, each of which runs only once."""

    def __init__(self, root: Path, language: str, progress: Callable[[str], None]) -> None:
        self.root, self.language, self.progress = root, language, progress
        self._comparisons: dict[Path, Comparison] = {}

    def write(self, name: str, path: Path, data: Path | None = None) -> str:
        """Write one report, and return its conclusion."""
        check_destination(path)
        if name == "parite":
            comparisons = self._all()
            document = coverage_document(comparisons, self.root, words(self.language))
        else:
            self.progress(f"{name}: comparing with R")
            script = self.root / "reports" / f"{name}.qmd"
            comparisons = [
                self._on(data, script) if data else self._compare_case(Case(script), True)
            ]
            document = self._tutorial(comparisons[0], path.suffix)
            document = replace(document, hidden=["shipped-data" if data else "own-data"])
        self.progress(f"{name}: rendering")
        render(document, path)
        return conclude(comparisons)

    def _compare_case(self, case: Case, figures: bool = False) -> Comparison:
        if figures or case.script not in self._comparisons:
            self._comparisons[case.script] = verify(case, figures=figures)
        return self._comparisons[case.script]

    def _all(self) -> list[Comparison]:
        cases = [case for folder in FOLDERS for case in find_cases(self.root / folder)]
        comparisons: list[Comparison] = []
        with ThreadPoolExecutor(min(joblib.cpu_count(), 8)) as pool:
            for comparison in pool.map(self._compare_case, cases):
                comparisons.append(comparison)
                self.progress(f"parite: {len(comparisons)} of {len(cases)} cases compared")
        return comparisons

    def _tutorial(self, comparison: Comparison, suffix: str) -> Document:
        case = comparison.case
        twin = case.script.with_suffix(f".{_PORT}.py")
        if not twin.exists():
            return tutorial_document(comparison, suffix, self.language)
        port = verify(replace(case, twin=twin), figures=True)
        errors = (outcome.python.error or "" for outcome in port.outcomes)
        if any(f"No module named '{_PORT}" in error for error in errors):
            raise PyglmrError(f"this report needs {_PORT}: `pip install {_PORT}`")
        appendix = self._departures()
        return tutorial_document(comparison, suffix, self.language, (_PORT, port), appendix)

    def _departures(self) -> list[Block]:
        say = words(self.language)
        rows = [
            [node("mono", name)]
            + [
                node("span", *pieces.split_backticks(pieces.capitalise(text)))
                for text in say.departure(name)
            ]
            for name in DEPARTURES
        ]
        table = pieces.table(map(say, ("name", "in_r", "here")), rows, "departures")
        return [Heading(say("departures")), Markdown(say("departures_intro")), table]

    def _on(self, data: Path, script: Path) -> Comparison:
        """Run a tutorial live, on the user's file in place of the one that it ships with."""
        shipped = Case(script).settings.get("data")
        if not shipped:
            raise PyglmrError(f"the report '{script.stem}' takes no --data")
        own = Path(shipped).with_stem(_OWN_DATA).name
        shutil.copyfile(data, script.with_name(own))
        for path in (script, script.with_suffix(".py")):
            path.write_text(path.read_text("utf-8").replace(shipped, own), "utf-8")
        return verify(Case(script), live=True, figures=True)


@contextmanager
def shipped(language: str, progress: Callable[[str], None]) -> Iterator[Shipped]:
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as name:
        for folder in FOLDERS:
            shutil.copytree(CASES / folder, Path(name, folder))
        yield Shipped(Path(name), language, progress)
