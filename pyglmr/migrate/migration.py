"""`migrate`: an R script to its Python twin."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.safe_writes import replace_atomically
from pyglmr.migrate import cells, rules  # noqa: F401
from pyglmr.migrate.advice import Gap
from pyglmr.migrate.bridging import Bridging
from pyglmr.migrate.callers import MAX_PASSES
from pyglmr.migrate.code import string
from pyglmr.migrate.documents import DocumentWriter
from pyglmr.migrate.modules import OpenCallers, SharedScript, find_shared_scripts, is_same_code
from pyglmr.migrate.naming import Names
from pyglmr.migrate.packages import loaded_packages
from pyglmr.migrate.surroundings import DataSet, Surroundings
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import NOTEBOOK_SUFFIXES, Call, Node, Program, Script, Symbol, read_script, walk
from pyglmr.syntax.blocks import FOLDER, ROOT
from pyglmr.syntax.queries import is_call, text_of
from pyglmr.twin.format import seal
from pyglmr.twin.path_maps import mapped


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
    # With the bridge, the pieces that stay in R.
    in_r: list[Gap] = field(default_factory=list)
    # The sourced scripts that it imports, which `write_twin` writes too.
    modules: list[SharedScript] = field(default_factory=list)
    # What a document cannot show as R's did.
    notes: list[str] = field(default_factory=list)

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


@dataclass(frozen=True, slots=True)
class Form:
    """The kind of twin that is wanted. By default, one Python script that stands alone."""

    is_document: bool = False
    # The twin's folder, if it may import the scripts that it sources.
    home: Path | None = None
    # Whether other twins import it, and then the folder in which they run.
    is_module: bool = False
    folder: Path | None = None
    # The runs of statements that must each make one cell, and comments for its set-up.
    kept: Sequence[range] = ()
    comments: Sequence[str] = ()
    # With the bridge: the lines whose statements stay in R, whole, each with the reason.
    differing: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Translation:
    translator: Translator
    blocks: list[cells.TranslatedBlock]

    @property
    def statements(self) -> list[cells.TranslatedStatement]:
        return [one for block in self.blocks for one in block.statements]

    @property
    def shared(self) -> dict[str, SharedScript]:
        sourced = self.translator.surroundings.sourced
        return {name: one for name, one in sourced.items() if isinstance(one, SharedScript)}


def migrate(
    path: str | Path,
    *,
    strict_r: bool = False,
    sample_kind: str | None = None,
    maps: Mapping[str, str] | None = None,
    bridge: bool = False,
    form: Form | None = None,
) -> Migration:
    """Translate a script or a notebook. Nothing is written, and none of its code is run.

    `maps` replaces the start of strings, such as another machine's paths. `sample_kind`
    "Rounding" gives the draws of R before 3.6. With `bridge`, what cannot be translated stays in
    R, as `r.in_r(...)`.
    """
    form, script = form or Form(), read_script(path, partial(mapped, maps=maps or {}))
    surroundings = Surroundings(form.folder or script.path.parent, maps or {})
    surroundings.sourced = _read_sourced_scripts(script, surroundings)
    translation = _translate_with_modules(script, surroundings, form, bridge)
    translator, done = translation.translator, translation.statements
    settings = list(form.comments)
    if translator.bridging:
        settings.append(translator.bridging.setup(translator))
    if strict_r:
        settings.append("r.options(strict_r=True)")
    if sample_kind:
        kind = match_arg(sample_kind, ("Rounding", "Rejection"), "sample_kind")
        settings.append(f"r.rngkind(sample_kind={string(kind)})")
    set_up, writer = (
        cells.setup(translator, script, done, settings),
        DocumentWriter(translator, script),
    )
    if form.is_document:
        code = writer.write(set_up, translation.blocks)
    else:
        code = seal(
            cells.format_code(translator, [set_up, *cells.body(translation.blocks, form.kept)])
        )
    after_gaps = (one for one in done if one.findings.needs_gap and not one.findings.gaps)
    return Migration(
        code,
        statements=len(done),
        migrated=sum(not one.findings.gaps and not one.findings.in_r for one in done),
        gaps=[gap for one in done for gap in one.findings.gaps],
        dependent=set() if bridge else {one.instruction.line for one in after_gaps},
        not_compared={one.instruction.line for one in done if not one.findings.comparable},
        data_sets=list(translator.surroundings.data_sets.values()),
        in_r=list(dict.fromkeys(gap for one in done for gap in one.findings.in_r)),
        modules=list(translation.shared.values()),
        notes=writer.notes,
    )


def _translate_with_modules(
    script: Script, surroundings: Surroundings, form: Form, bridge: bool
) -> _Translation:
    """Each sourced script is imported, unless the translation shows that it cannot be."""
    shared = find_shared_scripts(script, surroundings.sourced, form.home) if form.home else {}
    alone = {name: _translate_module(one, surroundings) for name, one in shared.items()}
    while True:
        around = replace(surroundings, sourced=surroundings.sourced | shared)
        translation = _translate(script, around, form, bridge)
        faithful = {name: one for name, one in shared.items() if is_same_code(one, *alone[name])}
        if len(faithful) == len(shared):
            return translation
        shared = faithful


def _translate_module(script: Script, surroundings: Surroundings) -> tuple[list[str], list[str]]:
    """The set-up and the other lines of a sourced script that is translated on its own."""
    translation = _translate(script, replace(surroundings, sourced={}), Form(is_module=True), False)
    done = translation.statements
    set_up = cells.setup(translation.translator, script, done, ())
    return set_up, [line for one in done for line in one.lines]


def _translate(
    script: Script, surroundings: Surroundings, form: Form, bridge: bool
) -> _Translation:
    sourced = list(surroundings.sourced.values())
    statements = [one for part in (script, *sourced) for one in part.statements]
    surroundings.packages = loaded_packages(statements)
    shared = [one for one in sourced if isinstance(one, SharedScript)]
    bridging = Bridging(statements, surroundings, form.differing) if bridge else None
    while True:
        callers = OpenCallers(statements, [script] if form.is_module else shared)
        for _ in range(MAX_PASSES):
            for one in shared:
                one.in_place.clear()
            around = replace(surroundings, loaded_so_far={}, setup={}, data_sets={}, attached=[])
            t = Translator(Program("", (), ()), Names(statements), around, callers, bridging)
            blocks = cells.translate_blocks(t, script)
            if not callers.settle():
                break
        if not (bridging and bridging.settle(t)):
            return _Translation(t, blocks)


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
