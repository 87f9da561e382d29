"""When `source("helpers.R")` can become an import of one module, which every twin shares.

R runs the sourced file among the script's own variables, and Python in a namespace apart. The two
agree if neither side reads or changes what the other does later, and if the file, translated on
its own and for any caller, gives the very code that it gives in place.
"""

from __future__ import annotations

import ast
import builtins
import os
import re
import symtable
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.migrate.callers import Callers
from pyglmr.migrate.static_types import Kind
from pyglmr.syntax import Call, Constant, Function, Node, Script, Symbol, variable_name, walk
from pyglmr.syntax.queries import (
    assigned_variables,
    is_call,
    label,
    target_of,
    text_of,
    variables,
    words,
)
from pyglmr.twin.case_files import is_module
from pyglmr.twin.documents import read_twin_text
from pyglmr.twin.format import read_twin

# These reach the script's variables by other ways than their names.
_REACHING = words(
    """source rm remove ls objects get get0 mget exists assign eval evalq attach detach load
    save.image list2env globalenv parent.frame .GlobalEnv"""
)
_PARSING = words("as.formula formula reformulate")
_READING_MARK = re.compile("\ue000[0-9]+")


@dataclass(frozen=True, slots=True)
class SharedScript(Script):
    """A sourced script that the twin imports."""

    # The module's file, from the twin's folder.
    module: Path = Path()
    # Its translation in each place where it is sourced.
    in_place: list[list[str]] = field(default_factory=list)

    @property
    def module_name(self) -> str:
        return ".".join(self.module.with_suffix("").parts)


class OpenCallers(Callers):
    """Learns nothing of the parameters of a module's functions, which any script may call."""

    def __init__(self, statements: Sequence[Node], modules: Sequence[Script]) -> None:
        super().__init__(statements)
        nodes = (node for script in modules for one in script.statements for node in walk(one))
        self._open = {id(node) for node in nodes if isinstance(node, Function)}

    def note(self, definition: Function, mention: Node, arguments: Mapping[str, Kind]) -> None:
        if id(definition) not in self._open:
            super().note(definition, mention, arguments)


def find_shared_scripts(
    script: Script, sourced: Mapping[str, Script], home: Path
) -> dict[str, SharedScript]:
    """The sourced scripts that keep to their own variables. `home` is the twin's folder."""
    found = {}
    for name, helper in sourced.items():
        parts = [script, *(one for one in sourced.values() if one is not helper)]
        others = [statement for part in parts for statement in part.statements]
        path = _place_module(helper.path, script.path.parent, home)
        if path and _is_self_contained(helper.statements, others, name):
            found[name] = SharedScript(helper.path, helper.blocks, module=path)
    paths = [one.module for one in found.values()]
    return {name: one for name, one in found.items() if paths.count(one.module) == 1}


def _place_module(helper: Path, folder: Path, home: Path) -> Path | None:
    """The module's path from `home`, unless Python cannot import it or another file is there."""
    helper, folder = (Path(os.path.normpath(path.absolute())) for path in (helper, folder))
    if not helper.is_relative_to(folder):
        return None
    *folders, _ = helper.relative_to(folder).parts
    if not all(name == variable_name(name) and not is_module(name) for name in folders):
        return None
    stem = variable_name(helper.stem)
    path = Path(*folders, f"{stem}_r.py" if is_module(stem) else f"{stem}.py")
    if not (home / path).exists():
        return None if (home / path.with_suffix("") / "__init__.py").exists() else path
    try:
        twin = read_twin(read_twin_text(home / path))
    except PyglmrError as error:
        raise PyglmrError(f"{home / path}: {error}") from None
    # A twin with no stamp may hold edits that cannot be told from its translation.
    return path if twin.origin == helper.name and twin.cells[0].code_stamp else None


def _is_self_contained(own: Sequence[Node], others: Sequence[Node], name: str) -> bool:
    nodes, other_nodes = ([node for one in side for node in walk(one)] for side in (own, others))
    symbols = {node.name for node in nodes if isinstance(node, Symbol)}
    defined = {variable for one in own for variable in assigned_variables(one)}
    theirs = {variable for one in others for variable in assigned_variables(one)}
    theirs |= _find_superassigned(other_nodes)
    for node in other_nodes:
        if isinstance(node, Call) and is_call(node, "data", "assign"):
            theirs.update(filter(None, map(label, node.operands)))
    if not defined or symbols & _REACHING:
        return False
    mentioned = {node.name for node in other_nodes if isinstance(node, Symbol)}
    if _find_superassigned(nodes) & (defined | mentioned):
        return False
    if theirs & set(_find_outer_names(own, defined)):
        return False
    if theirs & set(_find_names_in_formulas(other_nodes, bool(symbols & _PARSING))):
        return False
    # An import runs the file once, however often the script sources it.
    sources = [node for node in other_nodes if isinstance(node, Call) and is_call(node, "source")]
    in_loops = {id(part) for node in other_nodes if _is_loop(node) for part in walk(node)}
    calls = [node for node in sources if name in map(text_of, node.operands)]
    is_run_once = len(calls) == 1 and id(calls[0]) not in in_loops
    return is_run_once or all(map(_only_defines, own))


def _is_loop(node: Node) -> bool:
    return is_call(node, "for", "while", "repeat")


def _only_defines(statement: Node) -> bool:
    is_assignment = isinstance(statement, Call) and statement.name in ("<-", "=")
    value = statement.operands[-1] if isinstance(statement, Call) and is_assignment else None
    return isinstance(value, Function | Constant) or is_call(statement, "library")


def _find_superassigned(nodes: Sequence[Node]) -> set[str]:
    return {name for node in nodes if (name := target_of(node, ("<<-",)))}


def _find_outer_names(statements: Sequence[Node], defined: set[str]) -> Iterator[str]:
    """The names that a file looks up at the top level, but for those that it has just assigned."""
    assigned: set[str] = set()
    for statement in statements:
        functions = [node for node in walk(statement) if isinstance(node, Function)]
        local = {str(one.name) for function in functions for one in function.parameters}
        local.update(*(assigned_variables(function.body) for function in functions))
        for node in [*functions, statement]:
            called = {part.name for part in walk(node) if isinstance(part, Call) and part.name}
            names = called | set(variables(node))
            if isinstance(node, Function):
                yield from names - local
            else:
                yield from names - local - assigned - (defined - _find_inputs(statement))
        assigned.update(assigned_variables(statement))


def _find_inputs(statement: Node) -> set[str]:
    """The variables that a statement reads, such as the `d` of `d$x <- 1`."""
    if isinstance(statement, Call) and statement.name in ("<-", "=", "for"):
        target, *values = statement.operands
        if isinstance(target, Symbol):
            return {name for one in values for name in variables(one)} - (
                {target.name} if statement.name == "for" else set()
            )
    return set(variables(statement))


def _find_names_in_formulas(nodes: Sequence[Node], with_strings: bool) -> Iterator[str]:
    """A formula that is handed to a module's function would miss the script's variables."""
    for node in nodes:
        if is_call(node, "~"):
            yield from variables(node)
        elif with_strings:
            yield from re.findall(r"[\w.]+", text_of(node) or "")


def is_same_code(shared: SharedScript, set_up: Sequence[str], alone: Sequence[str]) -> bool:
    """Whether a script's translation on its own, `alone`, is the one that it has in place."""
    plain = {
        ast.dump(ast.parse(_READING_MARK.sub("", "\n".join(lines))))
        for lines in (alone, *shared.in_place)
    }
    module = "\n".join([*set_up, *alone])
    return bool(shared.in_place) and len(plain) == 1 and not _find_unbound_names(module)


def _find_unbound_names(code: str) -> set[str]:
    tables = [top := symtable.symtable(code, "module", "exec")]
    for table in tables:
        tables += table.get_children()
    bound = {one.get_name() for one in top.get_symbols() if one.is_assigned() or one.is_imported()}
    read = {one.get_name() for table in tables for one in table.get_symbols() if one.is_global()}
    return read - bound - vars(builtins).keys()
