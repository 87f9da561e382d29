"""The time of each statement of the parity cases, in R and in its twin.

Each script runs whole a few times on each side, and a statement keeps its least time. Printing is
timed apart from computing. Statements that fail or warn in R are left out, as R is slow at both.
"""

from __future__ import annotations

import ast
import contextlib
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

import pyglmr as r
from pyglmr.core.options import Options
from pyglmr.parity import Case, find_cases
from pyglmr.parity.pairing import pair_cells, twin_source
from pyglmr.parity.recorder import in_r
from pyglmr.parity.recording import SEED
from pyglmr.parity.statements import Statement
from pyglmr.twin.format import read_twin

FIXTURES = Path(__file__).parents[1] / "fixtures"
PASSES = 3


@dataclass(frozen=True)
class Timing:
    """Python code and the R statements that it stands for, or the printing of their value."""

    code: list[ast.stmt]
    statements: list[Statement]
    ours: float
    theirs: float
    # The R class of the value, when it is its printing that was timed.
    printed: str | None = None


class _Piece:
    """Python statements that stand for the R statements at `positions`."""

    def __init__(self, code: list[ast.stmt], positions: list[int], path: Path) -> None:
        self.code, self.positions, self.shows = code, positions, False
        match code:
            case [*first, ast.Expr(ast.Call(ast.Attribute(attr="show"), [value], []))]:
                kept = ast.Assign([ast.Name("_shown", ast.Store())], value)
                self.code, self.shows = [*first, ast.copy_location(kept, value)], True
        module = ast.fix_missing_locations(ast.Module(self.code, []))
        self.compiled = compile(module, path, "exec", dont_inherit=True)
        self.least, self.printed = np.full(2, np.inf), ""

    def run(self, namespace: dict[str, Any]) -> None:
        with contextlib.suppress(Exception):
            start = perf_counter()
            exec(self.compiled, namespace)
            middle = perf_counter()
            if self.shows:
                r.show(namespace["_shown"])
            self.least = np.minimum(self.least, (middle - start, perf_counter() - middle))
            if self.shows:
                self.printed = _class_name(namespace["_shown"])


def _class_name(value: Any) -> str:
    return str(np.ravel(r.class_(value))[0])


def _pieces(case: Case) -> Iterator[_Piece]:
    """One for each statement, or for a whole cell whose two sides differ in their number."""
    twin = read_twin(twin_source(case.twin_path))
    spans = {cell.line: span for cell, span in pair_cells(case, twin) if cell}
    for cell in twin.cells:
        code = ast.increment_lineno(ast.parse(cell.code), cell.line - 1).body
        every = range(len(case.statements))[spans.get(cell.line, slice(0))]
        positions = [at for at in every if not case.statements[at].is_housekeeping]
        if len(code) == len(positions):
            for one, at in zip(code, positions, strict=True):
                yield _Piece([one], [at], case.twin_path)
        else:
            yield _Piece(code, positions, case.twin_path)


def _run_twin(case: Case) -> list[_Piece]:
    import matplotlib.pyplot as plt

    pieces = list(_pieces(case))
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        contextlib.redirect_stdout(nowhere),
        contextlib.redirect_stderr(nowhere),
        contextlib.chdir(case.folder),
        warnings.catch_warnings(action="ignore"),
    ):
        for _ in range(PASSES):
            namespace = {"__name__": "__main__"}
            r.set_seed(SEED, sample_kind="Rejection")
            for piece in pieces:
                piece.run(namespace)
            r.graphics_off()
            plt.close("all")
            r.options(asdict(Options()))
    return pieces


def times_in_r(cases: list[Case]) -> list[np.ndarray]:
    """For each case, one row for each statement: the time to run it, and to print its value."""
    scripts = [case.script.with_suffix(".timed") for case in cases]
    for case, script in zip(cases, scripts, strict=True):
        script.write_text("\n".join(one.code for one in case.statements), encoding="utf-8")
    command = ["Rscript", Path(__file__).with_suffix(".R"), str(PASSES), str(SEED), *scripts]
    subprocess.run(command, env=os.environ | in_r.PINNED, capture_output=True, check=True)
    return [np.genfromtxt(f"{script}.times", ndmin=2) for script in scripts]


def case_timings(case: Case, in_r: np.ndarray) -> Iterator[Timing]:
    for piece in _run_twin(case):
        theirs = in_r[piece.positions]
        if not len(theirs) or not np.isfinite([*theirs.ravel(), *piece.least]).all():
            continue
        statements = [case.statements[at] for at in piece.positions]
        printing = theirs[-1, 1] * piece.shows
        yield Timing(piece.code, statements, piece.least[0], theirs.sum() - printing)
        if piece.shows:
            yield Timing([], [], piece.least[1], printing, piece.printed)


def timings() -> list[Timing]:
    with tempfile.TemporaryDirectory() as folder:
        # Some cases write files beside themselves.
        cases = find_cases(Path(shutil.copytree(FIXTURES, Path(folder, "fixtures"))))
        pairs = zip(cases, times_in_r(cases), strict=True)
        return [timing for case, times in pairs for timing in case_timings(case, times)]
