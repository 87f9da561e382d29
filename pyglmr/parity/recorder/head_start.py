"""Workers load their libraries while a command loads its own. Nothing here imports numpy."""

from __future__ import annotations

import ast
from pathlib import Path

from pyglmr.parity.recorder.processes import start_worker

# A worker keeps these imported from one port to the next. None of them starts a thread.
_SLOW_TO_IMPORT = ("scipy", "sklearn", "statsmodels")
_FOR_A_TWIN = ("pyglmr.parity.recorder.in_python", "pyglmr.stats.glm", "pyglmr.syntax.grammar")


def start_workers(python: Path) -> None:
    """One for a twin. A port has its own, beside the one that runs R's script as translated."""
    is_code = python.suffix == ".py" and python.is_file()
    # A wrong guess at what is a port costs only time.
    if is_code and "# %% R " not in (source := python.read_text("utf-8-sig", "replace")):
        start_worker("pyglmr.parity.ports.observing", *find_slow_imports(source))
    start_worker(*_FOR_A_TWIN)


def start_recorder() -> None:
    start_worker("pyglmr.parity.recorder.in_r")


def find_slow_imports(source: str) -> tuple[str, ...]:
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return ()
    modules = [one.module or "" for one in statements if isinstance(one, ast.ImportFrom)]
    modules += [
        name.name for one in statements if isinstance(one, ast.Import) for name in one.names
    ]
    return tuple(name for name in modules if name.partition(".")[0] in _SLOW_TO_IMPORT)
