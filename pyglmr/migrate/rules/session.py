"""A script's dealings with its session: packages, data sets, other scripts, help and options."""

from __future__ import annotations

import warnings
from dataclasses import replace

from pyglmr.base.files.datasets import DATA_SETS
from pyglmr.base.files.saved import load
from pyglmr.core.catalogue import argument_name
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.settings import Settings
from pyglmr.migrate import kinds
from pyglmr.migrate.analysis import (
    argument,
    function_name,
    is_call,
    is_false,
    label,
    text_of,
    words,
)
from pyglmr.migrate.code import Binding, Code, Untranslatable, helper, string
from pyglmr.migrate.comments import Comments
from pyglmr.migrate.kinds import Shape
from pyglmr.migrate.library import Matched
from pyglmr.migrate.rules.calls import library_call
from pyglmr.migrate.rules.functions import deliver, deliver_nothing
from pyglmr.migrate.rules.values import data_source
from pyglmr.migrate.surroundings import Attachment
from pyglmr.migrate.translator import EXPRESSIONS, REWRITES, STATEMENTS, Sink, Translator, Use, rule
from pyglmr.syntax import Argument, Call, Node, Symbol, constant

# They concern R's console, its memory or knitr, and change no result.
_IDLE = (
    "?",
    "help",
    "example",
    "vignette",
    "sessionInfo",
    "citation",
    "packageVersion",
    "gc",
    "ls",
    "search",
    "flush.console",
    "traceback",
    "warnings",
)
_IDLE_OPTIONS = words("warn repos timeout error encoding mc.cores Ncpus keep.source useFancyQuotes")


def as_comment(t: Translator, node: Node, sink: Sink) -> None:
    t.quote(node)
    if sink not in (Use.SHOW, Use.DISCARD):
        deliver_nothing(t, sink)


@rule(STATEMENTS, "library", "install.packages")
def _package(t: Translator, node: Call, sink: Sink) -> None:
    as_comment(t, node, sink)


@rule(EXPRESSIONS, "require", "requireNamespace")
def _available(t: Translator, node: Call) -> Code:
    return Code("True", kinds.FLAG)


@rule(STATEMENTS, *_IDLE)
def _idle(t: Translator, node: Call, sink: Sink) -> bool:
    if sink not in (Use.SHOW, Use.DISCARD):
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


@rule(STATEMENTS, "options")
def _options(t: Translator, node: Call, sink: Sink) -> bool:
    def matters(given: Argument) -> bool:
        name = given.name or ""
        is_default = name == "stringsAsFactors" and is_false(given.value)
        return not (
            is_default or name in _IDLE_OPTIONS or name.startswith(("knitr.", "repr.", "dplyr."))
        )

    kept = tuple(filter(matters, node.arguments))
    if unknown := [
        one.name for one in kept if one.name and argument_name(one.name) not in Settings.__slots__
    ]:
        raise Untranslatable(f"pyglmr has no option `{unknown[0]}`", "options")
    if node.arguments and not kept:
        as_comment(t, node, sink)
    else:
        deliver(t, library_call(t, replace(node, arguments=kept)), sink, visible=not kept)
    return True


@rule(STATEMENTS, "rm", "remove")
def _remove(t: Translator, node: Call, sink: Sink) -> None:
    """Python frees values by itself. What matters is that the names now mean something else."""
    listed = argument(node, "list")
    names = [label(one.value) for one in node.arguments if not one.name]
    if is_call(listed, "c"):
        names += map(text_of, listed.operands)  # type: ignore[union-attr]
    elif is_call(listed, "ls") and not argument(listed, "pattern"):  # type: ignore[arg-type]
        names += t.home.variables
    as_comment(t, node, sink)
    for name in filter(None, names):
        if t.home is t.top and name in t.top.variables and not t.context.loop_depth:
            t.top.forget(name)
            _detach_column(t, name)
            if name in DATA_SETS and (source := data_source(t, name)):
                deliver(t, source, name)


def _detach_column(t: Translator, name: str) -> None:
    """The Python variable no longer holds the attached column, if it ever did."""
    for attachment in t.surroundings.attached:
        if name in attachment.kind.columns:
            t.lines.append(f"{t.names[name]} = {attachment.data}[{string(name)}]")


@rule(EXPRESSIONS, "exists")
def _exists(t: Translator, node: Call) -> Code:
    name = text_of(node.operands[0]) if len(node.operands) == 1 else None
    if name and name in t.top.certain:
        return Code("True", kinds.FLAG)
    if name and name in t.names.assignments and t.home is t.top:
        return Code(f"{string(t.names[name])} in globals()", kinds.FLAG, Binding.COMPARISON)
    raise Untranslatable("`exists` is asked of what the script does not assign", "exists")


@rule(STATEMENTS, "data")
def _data(t: Translator, node: Call, sink: Sink) -> bool:
    names = [label(one.value) for one in node.arguments if not one.name]
    package = label(argument(node, "package"))
    if sink not in (Use.SHOW, Use.DISCARD) or not all(names):
        raise Untranslatable("`data` is used for more than loading a data set by its name", "data")
    if not names:
        return _idle(t, node, sink)
    for name in filter(None, names):
        if not (source := data_source(t, name, package)):
            reason = f"the data set `{name}` is neither in pyglmr nor in a package of the local R"
            t.refuse(node, name, Untranslatable(reason, "data"))
        else:
            deliver(t, source, name)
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
        code, seen = Code(f"{saved}[{string(name)}]"), kinds.observed(values[name])
        deliver(t, t.readings.learnt(code, seen) if seen.shape is Shape.FRAME else code, name)


@rule(EXPRESSIONS, "save")
def _save(t: Translator, node: Call) -> Code:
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


@rule(
    EXPRESSIONS,
    "write.csv",
    "write.csv2",
    "write.table",
    "write_csv",
    "writeLines",
    "saveRDS",
    "download.file",
)
def _writes(t: Translator, node: Call) -> None:
    t.surroundings.files_changed = True


@rule(STATEMENTS, "source")
def _source(t: Translator, node: Call, sink: Sink) -> None:
    """The other script's statements are translated in place. As in R, none prints by itself."""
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
    try:
        for statement in script.statements:
            t.statement(statement, Use.DISCARD)
        t.lines += t.comments.before(len(script.program.text))
    finally:
        t.program, t.comments = saved
        t.surroundings.sourcing.pop()
    t.findings.gaps[first_gap:] = [
        replace(
            gap, line=node.span.line, reason=f"{script.path.name}, line {gap.line}: {gap.reason}"
        )
        for gap in t.findings.gaps[first_gap:]
    ]


@rule(REWRITES, "suppressMessages")
def _quiet_attach(t: Translator, node: Call) -> Node | None:
    inner = node.operands[0] if len(node.operands) == 1 else None
    if not isinstance(inner, Call) or not is_call(inner, "attach"):
        return None
    quiet = Argument(constant(False), "warn.conflicts")
    return replace(inner, arguments=(*inner.arguments, quiet))


@rule(STATEMENTS, "attach")
def _attach(t: Translator, node: Call, sink: Sink) -> None:
    if not node.operands or t.home is not t.top or t.lines is not t.cell:
        raise Untranslatable("`attach` is migrated only at the top level", "attach")
    data = t.value(node.operands[0])
    as_comment(t, node, sink)
    if not data.text.isidentifier():
        t.lines.append(f"{(name := t.temporary('attached'))} = {data}")
        data = Code(name, data.kind)
    kind = data.kind.kept() if data.kind.shape is not Shape.ANY else kinds.VALUE
    t.surroundings.attached.append(Attachment(data.text, kind, t.cell))


@rule(STATEMENTS, "detach")
def _detach(t: Translator, node: Call, sink: Sink) -> None:
    name = label(node.operands[0]) if node.operands else None
    attached = t.surroundings.attached
    places = [
        n
        for n, one in enumerate(attached)
        if not node.operands or one.data == t.names.spelling(name or "")
    ]
    as_comment(t, node, sink)
    if places:
        gone = attached.pop(places[-1])
        # Columns that it hid are in view again, and are assigned here when they are used.
        for position, attachment in enumerate(attached):
            if attachment.columns & gone.columns:
                attached[position] = replace(
                    attachment, lines=t.cell, columns=attachment.columns - gone.columns
                )
