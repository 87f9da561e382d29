"""Write a script's twin and the modules that it imports, or bring them up to date."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.safe_writes import replace_atomically
from pyglmr.migrate.migration import Form, Migration, migrate
from pyglmr.migrate.updating import Merger, Update
from pyglmr.syntax import Call, read_script, walk
from pyglmr.syntax.queries import is_call, text_of
from pyglmr.twin.case_files import find_twin, is_recorded_as_it_is, twin_path
from pyglmr.twin.documents import (
    MARKDOWN,
    is_document,
    is_twin_document,
    read_twin_text,
    write_notebook,
)
from pyglmr.twin.format import PERCENT
from pyglmr.twin.path_maps import mapped
from pyglmr.twin.set_up import is_whole_twin, read_options, write_options


@dataclass(slots=True)
class WrittenTwin:
    path: Path
    migration: Migration
    # What became of its cells, if it was there before.
    update: Update | None = None
    modules: list[WrittenTwin] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.update.text if self.update else self.migration.code

    @property
    def needs_work(self) -> bool:
        """Whether it, or a module, has a gap or shows two versions of a cell."""
        has_conflicts = bool(self.update and self.update.conflicts)
        return has_conflicts or bool(self.migration.gaps) or any(m.needs_work for m in self.modules)

    @property
    def notes(self) -> list[str]:
        return [*self.migration.notes, *(self.update.notes if self.update else ())]

    @property
    def summary(self) -> str:
        text = f"{self.migration.migrated} of {self.migration.statements} statements migrated"
        if update := self.update:
            text += f"; {update.rewritten} cell(s) rewritten, {update.kept} kept as edited"
            if update.conflicts:
                text += f", {update.conflicts} changed on both sides: choose at each <<<<<<<"
        return text


def write_twin(
    script: Path,
    twin: Path | None = None,
    *,
    force: bool = False,
    update: bool = False,
    done: dict[Path, WrittenTwin] | None = None,
    check: Callable[[Mapping[str, Any]], Mapping[int, str]] | None = None,
    **options: Any,
) -> WrittenTwin:
    """Migrate a script to a file: a `.py`, a `.qmd` or an `.ipynb`. `options` go to `migrate`.

    `force` replaces the twin, and `update` keeps its hand edits. A module always keeps its own.
    `done` gathers the modules that were written, by their script, for the scripts of one folder.
    `check` is given the options, and gives the lines that must stay in R.
    """
    if force and update:
        raise PyglmrError("--update keeps hand edits and --force erases them: give only one")
    done = {} if done is None else done
    if script.resolve() in done:
        return done[script.resolve()]
    path = twin or (find_twin(script) if update else twin_path(script))
    _check_destination(script, path, may_exist=force or update)
    is_module = path.exists() and not is_whole_twin(path)
    form = Form(is_document=is_document(path), home=path.parent, is_module=is_module)
    written = _translate(script, path, form, options, update and path.exists(), check)
    for shared in written.migration.modules:
        place = path.parent / shared.module
        of_module = Form(is_module=True, folder=script.parent)
        given = {"maps": options.get("maps")}
        written.modules.append(_translate(shared.path, place, of_module, given, place.exists()))
    _save([written, *written.modules], path.parent)
    for shared, module in zip(written.migration.modules, written.modules, strict=True):
        done[shared.path.resolve()] = module
    return written


def find_parts(scripts: Iterable[Path]) -> set[Path]:
    """Those of these scripts that another of them sources."""
    by_place, parts = {script.resolve(): script for script in scripts}, set[Path]()
    for script in by_place.values():
        with suppress(PyglmrError):
            nodes = (node for one in read_script(script).statements for node in walk(one))
            calls = (node for node in nodes if isinstance(node, Call) and is_call(node, "source"))
            names = filter(None, (text_of(one) for call in calls for one in call.operands[:1]))
            parts.update((script.parent / name).resolve() for name in names if "\0" not in name)
    return {by_place[place] for place in parts & by_place.keys()}


def _check_destination(script: Path, path: Path, may_exist: bool) -> None:
    if is_twin_document(script):
        raise PyglmrError(f"'{script}' is a twin: name the R notebook that it comes from")
    if path.suffix != ".py" and not is_document(path):
        raise PyglmrError(f"a twin's name must end in .py, .qmd or .ipynb, unlike '{path}'")
    if not path.exists():
        return
    if path.suffix.lower() == ".qmd" and not is_twin_document(path):
        raise PyglmrError(f"'{path}' is not a twin, and is left as it is: choose another name")
    if not may_exist:
        raise PyglmrError(
            f"'{path}' exists already: pass --update to follow the script and keep your edits, "
            "or --force to replace it"
        )


def _translate(
    script: Path,
    path: Path,
    form: Form,
    options: Mapping[str, Any],
    is_update: bool,
    check: Callable[[Mapping[str, Any]], Mapping[int, str]] | None = None,
) -> WrittenTwin:
    merger = None
    if is_update:
        parsed = read_script(script, partial(mapped, maps=options.get("maps") or {}))
        notation = MARKDOWN if form.is_document else PERCENT
        is_in_step = is_recorded_as_it_is(script)
        merger = Merger(read_twin_text(path), path, parsed.instructions, notation, is_in_step)
        if merger.twin.origin not in (None, script.name) and not merger.knows_script:
            raise PyglmrError(f"'{path}' is the twin of {merger.twin.origin}, not of {script.name}")
        former = read_options(merger.twin.cells[0].code)
        form = replace(form, kept=merger.kept)
        if "check" in former and not check:
            raise PyglmrError(f"'{path}' was written with --bridge --check: give both again")
        # A module's options would bind every twin that imports it.
        options = options if form.is_module else _recall_options(former, options, path)
    form = replace(form, differing=check(options) if check else {})
    comments = write_options({**options, "module": form.is_module, "check": form.differing})
    migration = migrate(script, form=replace(form, comments=comments), **options)
    return WrittenTwin(path, migration, merger.merge(migration.code) if merger else None)


def _recall_options(
    former: Mapping[str, str | bool], given: Mapping[str, Any], path: Path
) -> dict[str, Any]:
    """An update keeps the options with which the twin was written."""
    if "maps" in former and not given.get("maps"):
        raise PyglmrError(f"'{path}' was written with --map: give it again")
    known = inspect.signature(migrate).parameters.keys() - {"path", "form", "maps"}
    recalled = {name: value for name, value in former.items() if name in known}
    return recalled | {name: value for name, value in given.items() if value}


def _save(twins: list[WrittenTwin], home: Path) -> None:
    """No file takes its place until all of them are written."""
    for module in twins[1:] if home.is_dir() else ():
        module.path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for twin in twins:
            text, path = twin.text, twin.path
            if path.suffix.lower() == ".ipynb":
                text = write_notebook(text, path if twin.update else None)
            newline = None
            if twin.update:
                newline = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
            stack.enter_context(replace_atomically(path)).write_text(text, "utf-8", newline=newline)
    for twin in twins:
        twin.migration.export_data(home)
