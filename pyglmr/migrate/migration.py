"""`migrate`: an R script to its Python twin."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.safe_writes import replace_atomically
from pyglmr.migrate import cells, rules  # noqa: F401
from pyglmr.migrate.advice import Gap
from pyglmr.migrate.callers import MAX_PASSES, Callers
from pyglmr.migrate.code import string
from pyglmr.migrate.naming import Names
from pyglmr.migrate.packages import loaded_packages
from pyglmr.migrate.surroundings import DataSet, Surroundings, mapped
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import NOTEBOOK_SUFFIXES, Call, Node, Program, Script, Symbol, read_script, walk
from pyglmr.syntax.blocks import FOLDER, ROOT
from pyglmr.syntax.queries import is_call, text_of


@dataclass(frozen=True, slots=True)
class Migration:
    """A twin, not yet written, and what it leaves out."""

    code: str
    # How many top-level statements the script has, and how many of them hold no gap.
    statements: int
    migrated: int
    gaps: list[Gap]
    # The lines of the statements that are translated, but use the result of a gap.
    dependent: set[int]
    # The lines of those whose output is not R's by design.
    not_compared: set[int]
    data_sets: list[DataSet]

    def export_data(self, folder: str | Path) -> None:
        """Write the packages' data sets that the twin reads, from the local R."""
        for data_set in self.data_sets:
            data_set.export(Path(folder))

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write the twin, and its data sets beside it."""
        path = Path(path)
        if path.suffix != ".py":
            raise PyglmrError(f"a twin's name must end in .py, unlike '{path}'")
        if path.exists() and not overwrite:
            raise PyglmrError(f"'{path}' exists already: pass --force to replace it")
        with replace_atomically(path) as draft:
            draft.write_text(self.code, encoding="utf-8")
        self.export_data(path.parent)


def migrate(
    path: str | Path,
    *,
    strict_r: bool = False,
    sample_kind: str | None = None,
    maps: Mapping[str, str] | None = None,
) -> Migration:
    """Translate a script or a notebook. Nothing is written, and none of its code is run.

    `maps` replaces the start of strings, such as another machine's paths. `sample_kind`
    "Rounding" gives the draws of R before 3.6.
    """
    script = read_script(path, partial(mapped, maps=maps or {}))
    surroundings = Surroundings(script.path.parent, maps or {})
    surroundings.sourced = _read_sourced_scripts(script, surroundings)
    statements = [
        one for part in (script, *surroundings.sourced.values()) for one in part.statements
    ]
    surroundings.packages = loaded_packages(statements)
    callers = Callers(statements)
    for _ in range(MAX_PASSES):
        around = replace(surroundings, loaded_so_far={}, setup={}, data_sets={}, attached=[])
        translator = Translator(Program("", (), ()), Names(statements), around, callers)
        body, done = cells.body(translator, script)
        if not callers.settle():
            break
    settings = ["r.options(strict_r=True)"] if strict_r else []
    if sample_kind:
        kind = match_arg(sample_kind, ("Rounding", "Rejection"), "sample_kind")
        settings.append(f"r.rngkind(sample_kind={string(kind)})")
    return Migration(
        cells.format_twin(translator, [cells.setup(translator, script, done, settings), *body]),
        statements=len(done),
        migrated=sum(not one.findings.gaps for one in done),
        gaps=[gap for one in done for gap in one.findings.gaps],
        dependent={
            one.instruction.line for one in done if one.findings.needs_gap and not one.findings.gaps
        },
        not_compared={one.instruction.line for one in done if not one.findings.comparable},
        data_sets=list(around.data_sets.values()),
    )


def _read_sourced_scripts(script: Script, surroundings: Surroundings) -> dict[str, Script]:
    """The scripts that `source` names, and those that they name in turn.

    A name that stands for two files, in two working directories, is left out.
    """
    found: dict[str, dict[Path, Script]] = {}
    around = replace(surroundings)

    def search(part: Script) -> None:
        for node in (node for statement in part.statements for node in walk(statement)):
            if not (isinstance(node, Call) and is_call(node, "source", "setwd") and node.operands):
                continue
            given = node.operands[0]
            name = mapped(text_of(given) or "", around.maps)
            if given == Symbol(FOLDER):
                around.folder = surroundings.folder
            elif is_call(node, "setwd"):
                around.folder = _folder_after(given, name, around.folder)
            elif (path := around.file(name)) and path.suffix.lower() not in NOTEBOOK_SUFFIXES:
                files = found.setdefault(name, {})
                if path.resolve() not in files:
                    files[path.resolve()] = read_script(path)
                    search(files[path.resolve()])

    search(script)
    return {name: one for name, files in found.items() if len(files) == 1 for one in files.values()}


def _folder_after(given: Node, name: str, folder: Path) -> Path:
    """Where `setwd(given)` leads. A folder of another machine is taken for the present one."""
    if isinstance(given, Symbol) and given.name.startswith(ROOT):
        # Only R can tell, so no file is to be found there.
        return Path(os.devnull)
    return folder / name if os.path.isdir(folder / name) else folder  # noqa: PTH112
