"""What a notebook's own code changes in the way knitr runs the rest of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pyglmr.syntax.chunk_options import (
    Options,
    Unsettled,
    called_name,
    known_values,
    named_arguments,
)
from pyglmr.syntax.tree import Call, Constant, Function, Node, Symbol, walk

# The options that decide which code is run, and how.
RUN_OPTIONS = frozenset(
    ["eval", "error", "child", "file", "code", "ref.label", "engine", "R.options", "root.dir"]
)
_SETTERS = ("opts_chunk$set", "opts_knit$set", "opts_template$set", "knit_hooks$set")
_OUT_OF_REACH = (
    "opts_chunk$restore",
    "opts_knit$restore",
    "opts_hooks$set",
    "knit_code$set",
    "knit_patterns$set",
)
# knitr's hooks that only dress its output, and those that compute it.
_OUTPUT_HOOKS = {
    "source",
    "output",
    "warning",
    "message",
    "error",
    "plot",
    "chunk",
    "document",
    "text",
    "crop",
}
_VALUE_HOOKS = {"inline", "evaluate", "evaluate.inline"}
# They set up the session, and do no harm if they are called twice.
_SET_UP = ("options", "set.seed", "library", "require")
_READ_ONLY = ("source", "read_chunk", "readLines", "file.exists")


def read_setting(node: Node) -> tuple[str, Options] | None:
    """The name of the knitr function that a call sets something with, and what it sets."""
    name = called_name(node)
    if name in _OUT_OF_REACH:
        raise Unsettled(f"only R can tell how `{name}` changes the chunks that follow")
    if name not in _SETTERS or not isinstance(node, Call):
        return None
    if not named_arguments(node) and list(map(called_name, node.operands)) == ["list"]:
        node = node.operands[0]
    options = named_arguments(node)
    unnamed = _list_unnamed(node)
    if not all(_is_passed_over(one, is_alone=len(unnamed) + len(options) == 1) for one in unnamed):
        raise Unsettled(f"only R can tell which options `{name}` is given")
    if name == "opts_template$set":
        options = {k: v for given in options.values() for k, v in named_arguments(given).items()}
        if changed := sorted(options.keys() & RUN_OPTIONS):
            raise Unsettled(f"a template of options sets `{changed[0]}`")
    followed = {"inline"} if isinstance(options.get("inline"), Function) else set()
    if name == "knit_hooks$set" and (changed := sorted(options.keys() & _VALUE_HOOKS - followed)):
        raise Unsettled(f"the notebook replaces knitr's hook `{changed[0]}`")
    return name, options


def _list_unnamed(node: Node) -> list[Node]:
    arguments = node.arguments if isinstance(node, Call) else ()
    return [given.value for given in arguments if given.value and not given.name]


def _is_passed_over(node: Node, is_alone: bool) -> bool:
    """Whether an argument with no name surely sets no option, and does nothing unforeseen."""
    if called_name(node) in _SET_UP or known_values(node) is not None:
        return True
    return isinstance(node, Symbol) and not is_alone


def find_set_up(node: Node) -> list[Node]:
    """The calls that a setting makes on the side, as in `opts_chunk$set(options(digits = 3))`."""
    return [one for one in _list_unnamed(node) if called_name(one) in _SET_UP]


def refuse_conditional_settings(node: Node) -> None:
    """For a statement that may not run, or not all of it."""
    for part in walk(node):
        name, options = read_setting(part) or (called_name(part), {})
        if name == "read_chunk" or options.keys() & (RUN_OPTIONS | _VALUE_HOOKS):
            raise Unsettled(f"only R can tell whether `{name}` is called")


def chunk_hooks(options: Options) -> set[str]:
    """Those of the hooks being set that run around each chunk which has an option of their name."""
    return options.keys() - _OUTPUT_HOOKS - _VALUE_HOOKS


def find_exits(node: Node) -> Iterator[Node]:
    """The calls of `knit_exit` in a statement."""
    for part in walk(node):
        has_scope = isinstance(part, Function) or called_name(part) in ("local", "with", "within")
        if has_scope and any(called_name(inner) == "knit_exit" for inner in walk(part)):
            raise Unsettled("only R can tell when a function calls `knit_exit`")
        if called_name(part) == "knit_exit":
            yield part


def named_files(node: Node) -> set[str]:
    """The last part of each string that may name a file which the statement writes."""
    if called_name(node) in _READ_ONLY:
        return set()
    texts = (part.value for part in walk(node) if isinstance(part, Constant))
    return {PurePosixPath(text).name for text in texts if isinstance(text, str)}


@dataclass
class Leftover:
    """A change that knitr undoes when a chunk ends, such as that of the working directory."""

    # The functions that may make it, with those of the notebook that call them.
    functions: set[str] = field(default_factory=set)
    is_pending: bool = False

    def note(self, statement: Node, is_made: bool = False) -> None:
        """`is_made` says that the statement's code holds the change, by some other sign."""
        if not (is_made or any(called_name(part) in self.functions for part in walk(statement))):
            return
        is_assignment = isinstance(statement, Call) and statement.name in ("<-", "=")
        match statement.operands if isinstance(statement, Call) and is_assignment else ():
            case [Symbol(name), Function()]:
                self.functions.add(name)
            case _:
                self.is_pending = True

    def take(self) -> bool:
        is_pending, self.is_pending = self.is_pending, False
        return is_pending


def panel_setting(node: Node) -> list[object] | None:
    """The rows and columns that a call of `par` asks for: empty if it asks for none."""
    options = named_arguments(node) if called_name(node) == "par" else {}
    return known_values(options.get("mfrow") or options.get("mfcol"))
