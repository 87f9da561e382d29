"""The modules that the Python side imports, read from its code."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

from pyglmr.parity.outcomes import Comparison


def find_imports(comparison: Comparison) -> dict[str, Path | None]:
    """By each module's name, its file if it is the user's own, and else None."""
    folder = comparison.case.twin_path.parent
    found: dict[str, Path | None] = {}
    pending = [(comparison.twin_source, "")]
    while pending:
        for name in _read_imports(*pending.pop()):
            stem = folder.joinpath(*name.split("."))
            files = (stem / "__init__.py", stem.with_name(f"{stem.name}.py"))
            if name not in found and (path := next(filter(Path.is_file, files), None)):
                package = ".".join(path.parent.relative_to(folder).parts)
                pending.append((path.read_text("utf-8", "replace"), package))
                found[name] = path
            found.setdefault(name, None)
    return found


def _read_imports(source: str, package: str) -> Iterator[str]:
    """Each name that may be an imported module's, after those of its packages."""
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, ImportError):
        for statement in ast.walk(ast.parse(source)):
            if isinstance(statement, ast.Import | ast.ImportFrom):
                start = []
                if isinstance(statement, ast.ImportFrom):
                    relative = "." * statement.level + (statement.module or "")
                    start = resolve_name(relative, package).split(".")
                for alias in statement.names:
                    parts = [*start, *alias.name.split(".")]
                    yield from (".".join(parts[: at + 1]) for at in range(len(parts)))
