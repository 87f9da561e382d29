"""The four reports that ship with pyglmr."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

import joblib
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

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
_COVERAGE = "parite"
_PORT = "statsmodels"
# The name under which the code reads the file given with `--data`.
_OWN_DATA = "donnees"
_MOST_AT_ONCE = 8

# A script, and its Python if that is not the twin beside it.
_Pair = tuple[Path, Path | None]


def write_shipped(
    paths: Mapping[str, Path], language: str, data: Path | None = None
) -> dict[str, str]:
    """Write each named report to its path, and return its conclusion.

    The cases of all the reports run side by side, each only once, and a report is rendered as soon
    as its own have ended. With `data`, a tutorial runs in a live R, on that file.
    """
    for path in paths.values():
        check_destination(path)
    with _copy_cases() as root:
        needs = {name: _find_pairs(name, root) for name in paths}
        tutorials = [pair for name in paths if name != _COVERAGE for pair in needs[name]]
        # The tutorials take longest, so they start first.
        pairs = list(dict.fromkeys([*tutorials, *needs.get(_COVERAGE, ())]))
        if data:
            _substitute_data(data, tutorials[0][0])

        def compare(pair: _Pair) -> tuple[_Pair, Comparison]:
            return pair, verify(Case(*pair), live=data is not None, figures=pair in tutorials)

        done: dict[_Pair, Comparison] = {}
        conclusions: dict[str, str] = {}
        # Unlike an executor's, this pool's threads do not delay an exit on Ctrl-C.
        pool = ThreadPool(min(joblib.cpu_count(), _MOST_AT_ONCE))
        with pool, _show_progress(len(pairs) + len(paths)) as advance:
            for pair, comparison in pool.imap_unordered(compare, pairs):
                done[pair] = comparison
                advance()
                for name in [one for one in needs if done.keys() >= set(needs[one])]:
                    found = [done[one] for one in needs.pop(name)]
                    document = _build(name, found, root, paths[name].suffix, language)
                    hidden = ["shipped-data" if data else "own-data"]
                    render(replace(document, hidden=hidden), paths[name])
                    conclusions[name] = conclude([one for one in found if not one.case.twin])
                    advance()
    return {name: conclusions[name] for name in paths}


@contextmanager
def _copy_cases() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as name:
        for folder in FOLDERS:
            shutil.copytree(CASES / folder, Path(name, folder))
        yield Path(name)


@contextmanager
def _show_progress(total: int) -> Iterator[Callable[[], None]]:
    """One bar on a terminal, and nothing in a log."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Comparing with R", total=total)
        yield lambda: bar.advance(task)


def _find_pairs(name: str, root: Path) -> list[_Pair]:
    if name == _COVERAGE:
        return [(case.script, None) for folder in FOLDERS for case in find_cases(root / folder)]
    script = root / "reports" / f"{name}.qmd"
    port = script.with_suffix(f".{_PORT}.py")
    return [(script, None), (script, port)] if port.exists() else [(script, None)]


def _build(
    name: str, comparisons: list[Comparison], root: Path, suffix: str, language: str
) -> Document:
    if name == _COVERAGE:
        return coverage_document(comparisons, root, words(language))
    if len(comparisons) == 1:
        return tutorial_document(comparisons[0], suffix, language)
    comparison, port = comparisons
    if any("No module named" in (outcome.python.error or "") for outcome in port.outcomes):
        raise PyglmrError(f"this report needs two libraries: `pip install {_PORT} scikit-learn`")
    return tutorial_document(comparison, suffix, language, ("Python", port), _departures(language))


def _departures(language: str) -> list[Block]:
    say = words(language)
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


def _substitute_data(data: Path, script: Path) -> None:
    """Make the copy of a tutorial read the user's file, in place of the one that it ships with."""
    shipped = Case(script).settings.get("data")
    if not shipped:
        raise PyglmrError(f"the report '{script.stem}' takes no --data")
    own = Path(shipped).with_stem(_OWN_DATA).name
    shutil.copyfile(data, script.with_name(own))
    for path in (script, script.with_suffix(".py")):
        path.write_text(path.read_text("utf-8").replace(shipped, own), "utf-8")
