"""The translation of what knitr adds to R: inline code, conditions on chunks, and gaps."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from pathlib import Path

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Code, Untranslatable, helper
from pyglmr.migrate.static_types import Mode
from pyglmr.migrate.translator import (
    EXPRESSIONS,
    REWRITES,
    STATEMENTS,
    Sink,
    Translator,
    ValueUse,
    rule,
)
from pyglmr.migrate.visibility import is_visible
from pyglmr.syntax import Argument, Call, Instruction, Node, Role, Symbol, call, children
from pyglmr.syntax.blocks import CHUNK_EVAL, FOLDER, GOES_ON, ROOT, RUN, UNSETTLED
from pyglmr.syntax.queries import ASSIGNMENTS, is_call, strip_brackets, tails, text_of, variables

_INLINE, _KNITR, _RETURN = ".inline", ".knitr", ".return_to_folder"


def statement_of(instruction: Instruction) -> Node:
    """R code that does what the instruction does, for the translator."""
    node = instruction.node
    if node == call("setwd", Symbol(FOLDER)):
        return call(_RETURN)
    if instruction.role is Role.KNITR:
        return _around(_KNITR, node)
    if instruction.role is Role.INLINE:
        node = _around(_INLINE, node)
    if instruction.guards:
        flags: list[Node] = [Symbol(name) for name in instruction.guards]
        condition = reduce(lambda left, right: call("&&", left, right), flags)
        return replace(call("if", condition, node), span=node.span)
    return node


def _around(function: str, node: Node) -> Call:
    return replace(call(function, node), span=node.span)


def restore_knitr_state(t: Translator, node: Node, folder: Path) -> None:
    """Before a statement: what knitr remembers outlasts the script's `rm` and `setwd`."""
    if is_call(node, _RETURN):
        t.surroundings.folder = folder
    first = node.operands[:1] if isinstance(node, Call) and node.name in ("if", "setwd") else []
    for name in (name for operand in first for name in variables(operand)):
        if name.startswith((RUN, GOES_ON, ROOT)):
            t.bind(name, static_types.VALUE if name.startswith(ROOT) else static_types.FLAG)


@rule(STATEMENTS, _RETURN)
def _return_to_folder(t: Translator, node: Call, sink: Sink) -> None:
    t.surroundings.setup[t.names[FOLDER]] = "r.getwd()"
    t.lines.append(helper("setwd", t.names[FOLDER]).text)


@rule(STATEMENTS, _KNITR)
def _knitr_setting(t: Translator, node: Call, sink: Sink) -> None:
    t.findings.comparable = False
    t.quote(node.operands[0])


@rule(STATEMENTS, UNSETTLED)
def _refuse_unsettled(t: Translator, node: Call, sink: Sink) -> None:
    raise Untranslatable(text_of(node.operands[0]) or "")


@rule(EXPRESSIONS, CHUNK_EVAL)
def _chunk_eval(t: Translator, node: Call) -> Code:
    value = t.value(node.operands[0])
    if value.kind.mode in (Mode.DOUBLE, Mode.INTEGER, Mode.WHOLE, Mode.NUMBER):
        raise Untranslatable("a chunk's computed `eval` is a number, which picks some of its lines")
    return helper("chunk_eval", value, kind=static_types.FLAG)


@rule(REWRITES, _INLINE)
def _inline_in_branches(t: Translator, node: Call) -> Node | None:
    """knitr writes only a visible value, and each branch may differ in that."""
    code = node.operands[0]
    # `(x <- 2)` assigns, and then shows the variable.
    inner = strip_brackets(code)
    is_assignment = inner is not code and isinstance(inner, Call) and inner.name in ASSIGNMENTS
    if is_assignment and isinstance(target := children(inner)[1], Symbol):
        return replace(call("{", inner, _around(_INLINE, target)), span=code.span)
    if not isinstance(code, Call) or code.name not in ("{", "if") or not code.operands:
        return None
    kept = 1 if code.name == "if" else len(code.operands) - 1
    written = (Argument(_around(_INLINE, tail)) for tail in code.operands[kept:])
    return replace(code, arguments=(*code.arguments[:kept], *written))


@rule(STATEMENTS, _INLINE)
def _inline(t: Translator, node: Call, sink: Sink) -> None:
    code = node.operands[0]
    if is_visible(t, code) is False:
        t.emit(code, ValueUse.DISCARD)
    elif all(tail is None or is_visible(t, tail) for tail in tails(code)):
        t.lines.append(helper("inline", t.value(code)).text)
    else:
        raise Untranslatable("only running it can tell whether knitr writes this value")
