"""A script's dealings with its session: packages, data sets, other scripts, help and options."""

from __future__ import annotations

import warnings
from dataclasses import replace
from itertools import chain

from pyglmr.base.io.datasets import DATA_SETS
from pyglmr.base.io.read_rds import load
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.migrate import static_types
from pyglmr.migrate.code import Code, Untranslatable, comment, helper, string
from pyglmr.migrate.comments import Comments
from pyglmr.migrate.library import Matched, packages_with
from pyglmr.migrate.modules import SharedScript
from pyglmr.migrate.observed_values import observe_kind
from pyglmr.migrate.packages import loaded_packages, only_detaches
from pyglmr.migrate.rules.calls import library_call
from pyglmr.migrate.rules.functions import deliver, deliver_nothing
from pyglmr.migrate.rules.values import data_source
from pyglmr.migrate.static_types import Shape
from pyglmr.migrate.surroundings import MissingDataSet
from pyglmr.migrate.translator import (
    EXPRESSIONS,
    RETURNS,
    REWRITES,
    STATEMENTS,
    Sink,
    Translator,
    ValueUse,
    rule,
)
from pyglmr.syntax import (
    Argument,
    Call,
    Function,
    Node,
    Symbol,
    call,
    children,
    constant,
    parse_expression,
)
from pyglmr.syntax.queries import (
    argument,
    assigned_variables,
    function_name,
    is_call,
    label,
    package_of,
    words,
)

# Functions that show help, or describe R and its machine: the twin keeps them as comments.
_IDLE = words("? help vignette sessionInfo citation packageVersion gc search flush.console")


def as_comment(t: Translator, node: Node, sink: Sink) -> None:
    t.quote(node)
    if sink not in (ValueUse.SHOW, ValueUse.DISCARD):
        deliver_nothing(t, sink)


@rule(STATEMENTS, "library", "install.packages")
def _package(t: Translator, node: Call, sink: Sink) -> None:
    as_comment(t, node, sink)


@rule(STATEMENTS, "conflicts_prefer", "conflict_prefer")
def _prefer(t: Translator, node: Call, sink: Sink) -> bool:
    """Choosing the function that pyglmr has changes nothing, unless R too must be told."""
    if function_name(node) == "conflict_prefer":
        choices = [(label(node.operands[0]), label(node.operands[1]))] if node.operands[1:] else []
    else:
        names = (
            one if is_call(one, "::") else getattr(one, "function", one) for one in node.operands
        )
        choices = [
            (label(children(one)[-1]), package_of(one)) for one in names if is_call(one, "::")
        ]
    is_ours = (name and package in packages_with(name) for name, package in choices)
    if t.bridging or not choices or not all(is_ours):
        return False
    return _idle(t, node, sink)


@rule(EXPRESSIONS, "require", "requireNamespace")
def _available(t: Translator, node: Call) -> Code:
    t.surroundings.loaded_so_far.update(dict.fromkeys(reversed(loaded_packages([node]))))
    return Code("True", static_types.FLAG)


@rule(REWRITES, "sapply", "lapply")
def _all_available(t: Translator, node: Call) -> Node | None:
    """`sapply(packages, require)`, where its value is used."""
    if t.bridging or node.operands[1:2] != [Symbol("require")] or t.kind_of("require"):
        return None
    available = parse_expression("function(package) TRUE")
    return replace(node, arguments=(node.arguments[0], Argument(available)))


@rule(REWRITES, "<-", "=")
def _detacher(t: Translator, node: Call) -> Node | None:
    """A twin has no package to detach."""
    function = node.operands[-1]
    if t.bridging or not isinstance(function, Function) or not only_detaches(function):
        return None
    t.lines.append(comment("In R, this function detaches every package."))
    idle = replace(function, body=call("invisible"))
    return replace(node, arguments=(node.arguments[0], Argument(idle)))


@rule(STATEMENTS, *_IDLE)
def _idle(t: Translator, node: Call, sink: Sink) -> bool:
    if sink not in (ValueUse.SHOW, ValueUse.DISCARD):
        return False
    t.findings.comparable = False
    as_comment(t, node, sink)
    return True


@rule(EXPRESSIONS, "View")
def _not_compared(t: Translator, node: Call) -> None:
    """What it shows is ours, by design."""
    t.findings.comparable = False


@rule(REWRITES, "view")
def _tibble_view(t: Translator, node: Call) -> Node:
    return replace(node, function=Symbol("View"))


@rule(STATEMENTS, "data")
def _data(t: Translator, node: Call, sink: Sink) -> bool:
    names = [label(one.value) for one in node.arguments if not one.name]
    package = label(argument(node, "package"))
    if sink in RETURNS or not all(names) or (isinstance(sink, str) and not names):
        raise Untranslatable("`data` is used for more than loading a data set by its name", "data")
    if not names:
        return _idle(t, node, sink)
    made = (
        [name] if name in DATA_SETS else t.surroundings.loaded_by(name, package)
        for name in filter(None, names)
    )
    for name in chain.from_iterable(made):
        if not (source := data_source(t, name, package)):
            reason = f"the data set `{name}` is neither in pyglmr nor in a package of the local R"
            t.refuse(node, name, MissingDataSet(reason, "data"))
        else:
            deliver(t, source, name)
    if isinstance(sink, str):
        # Its value is the names that it was given, and not the data.
        deliver(t, t.value(call("c", *map(constant, names))), sink)
    return True


@rule(EXPRESSIONS, "data", "load", "source", "attach", "detach")
def _only_a_statement(t: Translator, node: Call) -> Code:
    raise Untranslatable(f"the value of `{function_name(node)}` is used", function_name(node) or "")


@rule(STATEMENTS, "load")
def _load(t: Translator, node: Call, sink: Sink) -> None:
    file = t.value(node.operands[0]) if len(node.operands) == 1 else Code("")
    if (
        isinstance(sink, str)
        or not file.kind.text
        or not (path := t.surroundings.file(file.kind.text))
    ):
        reason = "the names of the saved objects are unknown, as the file is not here (see --map)"
        raise Untranslatable(reason, "load")
    try:
        with warnings.catch_warnings(action="ignore"):
            values = load(path)
    except (PyglmrError, Unsupported) as error:
        raise Untranslatable(str(error), "load") from None
    saved, names = helper("load", file).text, values.names or []
    if len(names) > 1:
        t.lines.append(f"{(held := t.temporary('saved'))} = {saved}")
        saved = held
    for name in names:
        seen = observe_kind(values[name])
        code = Code(
            f"{saved}[{string(name)}]", seen if seen.shape is Shape.LIST else static_types.VALUE
        )
        deliver(t, t.readings.learnt(code, seen) if seen.shape is Shape.FRAME else code, name)


@rule(EXPRESSIONS, "save")
def _save(t: Translator, node: Call) -> Code:
    t.surroundings.files_changed = True
    arguments = (
        Argument(Symbol(name), name) if (name := label(one.value)) and not one.name else one
        for one in node.arguments
    )
    return library_call(t, replace(node, arguments=tuple(arguments)))


@rule(EXPRESSIONS, "setwd")
def _change_folder(t: Translator, node: Call) -> Code:
    def folder(one: Matched) -> Code:
        code = t.value(one.value)
        if code.kind.text is None or t.home is not t.top:
            t.surroundings.files_changed = True
        else:
            t.surroundings.folder /= code.kind.text
        return code

    return library_call(t, node, {"dir": folder})


@rule(STATEMENTS, "source")
def _source(t: Translator, node: Call, sink: Sink) -> None:
    """The other script is translated in place, or imported. As in R, nothing prints by itself."""
    name = t.value(node.operands[0]).kind.text if node.operands else None
    script = t.surroundings.sourced.get(name or "")
    if (
        any(one.name not in (None, "file", "encoding") for one in node.arguments)
        or t.home is not t.top
    ):
        raise Untranslatable("`source` is migrated at the top level, with no option", "source")
    if script is None or script.path in t.surroundings.sourcing:
        reason = "the script is not here (see --map)" if script is None else "it sources itself"
        raise Untranslatable(reason, "source")
    as_comment(t, node, sink)
    saved, first_gap = (t.program, t.comments), len(t.findings.gaps)
    t.program, t.comments = script.program, Comments(script.comments)
    t.surroundings.sourcing.append(script.path)
    first_line, first_reading, temporaries = len(t.lines), len(t.readings.frames), t.temporaries
    try:
        for statement in script.statements:
            t.statement(statement, ValueUse.DISCARD)
            t.temporaries = temporaries
        t.lines += t.comments.before(len(script.program.text))
    finally:
        t.program, t.comments = saved
        t.surroundings.sourcing.pop()
    if isinstance(script, SharedScript):
        script.in_place.append(t.lines[first_line:])
        t.lines[first_line:] = [_import(t, script, len(t.readings.frames) > first_reading)]
    t.findings.gaps[first_gap:] = [
        replace(
            gap, line=node.span.line, reason=f"{script.path.name}, line {gap.line}: {gap.reason}"
        )
        for gap in t.findings.gaps[first_gap:]
    ]


def _import(t: Translator, script: SharedScript, has_read_data: bool) -> str:
    names = dict.fromkeys(name for one in script.statements for name in assigned_variables(one))
    if not names.keys() <= t.top.certain:
        # An import fails for a name that a branch has not assigned.
        script.in_place.append(["pass"])
    for name in names:
        kind = t.kind_of(name)
        # The module checks only the columns whose type its own code relies on.
        if has_read_data and kind and kind.shape is not Shape.FUNCTION:
            t.bind(name, static_types.FRAME if kind.shape is Shape.FRAME else static_types.VALUE)
    return f"from {script.module_name} import {', '.join(t.names[name] for name in names)}"
