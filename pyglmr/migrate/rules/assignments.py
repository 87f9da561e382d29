"""Assignments. R copies on change, so a frame is changed in place only if no one else holds it."""

from __future__ import annotations

from dataclasses import replace

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Code, Untranslatable, string
from pyglmr.migrate.effects import Effect
from pyglmr.migrate.inference.frames import drop_columns
from pyglmr.migrate.library import traits
from pyglmr.migrate.rules.functions import call_function, define, deliver, thunk
from pyglmr.migrate.static_types import Mode, Shape
from pyglmr.migrate.translator import (
    EXPRESSIONS,
    REWRITES,
    STATEMENTS,
    Sink,
    Translator,
    ValueUse,
    rule,
)
from pyglmr.syntax import Argument, Call, Constant, Function, Node, Symbol, call
from pyglmr.syntax.queries import (
    ASSIGNMENTS,
    function_name,
    is_call,
    label,
    root,
    strip_brackets,
    text_of,
    variables,
)

# A value of these shapes cannot be, or hold, one of the script's frames.
_SEPARATE = static_types.ATOMIC | {Shape.RESULT, Shape.PLOT}


@rule(STATEMENTS, *ASSIGNMENTS)
def _assignment(t: Translator, node: Call, sink: Sink) -> None:
    if len(node.operands) != 2 or not (name := root(node.operands[0])):
        raise Untranslatable("the left side of this assignment is not a variable")
    target, value = node.operands
    if isinstance(target, Call):
        if is_call(value, *ASSIGNMENTS):
            value = _write_chain(t, value)
        elif sink not in (ValueUse.SHOW, ValueUse.DISCARD) or _comes_first(t, target, value):
            value = _held(t, value)
        _replace_part(t, node, name, target, value)
    elif node.name == "<<-":
        code = t.value(value)
        t.lines.append(f"{t.bind(name, code.kind, t.outer_owner(name))} = {code}")
    else:
        _assign(t, name, value)
    if sink not in (ValueUse.SHOW, ValueUse.DISCARD):
        result = (
            t.value(value)
            if isinstance(target, Call)
            else Code(t.names[name], t.kind_of(name) or static_types.ANY)
        )
        release(t, Symbol(name))
        deliver(t, replace(result, kind=replace(result.kind, owned=False)), sink, visible=False)


def _assign(t: Translator, name: str, value: Node) -> None:
    value = t.rewritten(strip_brackets(value))
    if isinstance(value, Function):
        define(t, name, value)
    elif isinstance(value, Symbol) and (code := t.value(value)).kind.shape is Shape.FRAME:
        deliver(t, Code(f"{code}.copy()", replace(code.kind, owned=True)), name)
    else:
        t.emit(value, name)
        kind = t.home.variables.get(name, static_types.ANY)
        if isinstance(value, Call) and t.builtin(value) == "with" and value.operands:
            value = value.operands[-1] if is_call(value.operands[-1], "data.frame") else value
        is_new = isinstance(value, Call) and "new frame" in traits(t.builtin(value)).hints
        if kind.shape is Shape.FRAME and is_new:
            t.bind(name, replace(kind, owned=True))
        elif kind.shape not in _SEPARATE:
            release(t, value)
            t.home.set(name, replace(kind, owned=False))


def release(t: Translator, node: Node) -> None:
    """Note that the frames which `node` mentions may now be held by something else too."""
    for name in set(variables(node)):
        if (kind := t.home.variables.get(name)) and kind.owned:
            t.home.set(name, replace(kind, owned=False), certain=False)


def _comes_first(t: Translator, target: Node, value: Node) -> bool:
    """Whether it shows that R computes the value before it reads the target and its subscripts."""
    right, left = t.effects_of(value), t.effects_of(target)
    return Effect.CHANGES in right | left or Effect.ACTS in right & left


def _write_chain(t: Translator, inner: Node) -> Node:
    """Write the assignments on the right of a chain, last first, and give their value."""
    chain = []
    while isinstance(inner, Call) and inner.name in ASSIGNMENTS and len(inner.operands) == 2:
        chain.append(inner)
        inner = inner.operands[1]
    value = _held(t, inner)
    for link in reversed(chain):
        t.emit(call(str(link.name), link.operands[0], value), ValueUse.DISCARD)
    return value


def _held(t: Translator, value: Node) -> Node:
    """A variable of ours that holds the value, so that it is computed once, and now."""
    if isinstance(value, Constant):
        return value
    name = t.temporary("value")
    t.emit(value, name)
    return Symbol(name)


def _replace_part(t: Translator, node: Call, name: str, target: Call, value: Node) -> None:
    """`names(x)[2] <- v` is `x <- "names<-"(x, value = "[<-"(names(x), 2, value = v))`."""
    place: Node = target
    while isinstance(place, Call):
        subject, *others = place.arguments
        if subject.value is None:
            raise Untranslatable("the left side of this assignment is not a variable")
        place = subject.value if isinstance(subject.value, Call) else Symbol(name)
        if node.name != "<<-" and _set_column(t, place, target, value):
            return
        setter = Symbol(f"{function_name(target)}<-")
        value = Call(setter, (Argument(place), *others, Argument(value, "value")))
        target = place if isinstance(place, Call) else target
    code = t.value(value)
    if code.kind.shape not in _SEPARATE | {Shape.FRAME}:
        release(t, node.operands[1])
    owner = t.outer_owner(name) if node.name == "<<-" else None
    t.lines.append(f"{t.bind(name, replace(code.kind, owned=True), owner)} = {code}")


def column_name(node: Call) -> str | None:
    """The `x` of `d$x` or `d[["x"]]`."""
    if len(node.arguments) != 2 or node.name not in ("$", "[[", "$<-", "[[<-"):
        return None
    return (label if node.name.startswith("$") else text_of)(node.arguments[1].value)


def _set_column(t: Translator, subject: Node, target: Call, value: Node) -> bool:
    """`d["x"] = value`, where pandas would line the value up with the rows just as R does."""
    if not isinstance(subject, Symbol) or not (name := column_name(target)):
        return False
    restart = t.checkpoint()
    frame = t.value(subject)
    if frame.kind.shape is not Shape.FRAME or frame.text != t.names[subject.name]:
        return False
    code = t.operand(value)
    if code.text == "None" and frame.kind.has(name):
        spelled = t.bind(subject.name, replace(drop_columns(frame.kind, [name]), owned=True))
        t.lines.append(f"{spelled} = {spelled}.drop(columns={string(name)})")
        return True
    kind, text = code.kind, code.as_float
    is_typed = code.number is not None or kind.mode not in (Mode.WHOLE, Mode.NUMBER)
    is_constant = kind.shape is Shape.SCALAR and kind.present and is_typed
    is_lined_up = (
        kind.shape in static_types.ATOMIC and kind.is_flat and kind.rows == frame.kind.rows
    )
    # A tibble keeps the names of what it is given.
    is_lined_up &= not frame.kind.tibble or kind.bare or kind.shape is Shape.COLUMN
    if not (is_lined_up or is_constant):
        restart()
        return False
    spelled = t.bind(subject.name, replace(frame.kind.with_column(name, kind), owned=True))
    if not frame.kind.owned:
        t.lines.append(f"{spelled} = {spelled}.copy()")
    t.lines.append(f"{spelled}[{string(name)}] = {text}")
    return True


@rule(EXPRESSIONS, *ASSIGNMENTS)
def _assignment_value(t: Translator, node: Call) -> Code:
    return call_function(thunk(t, node))


@rule(STATEMENTS, "(")
def _shown_assignment(t: Translator, node: Call, sink: Sink) -> bool:
    inner = strip_brackets(node)
    if not isinstance(inner, Call) or inner.name not in ASSIGNMENTS or not inner.operands:
        return False
    if isinstance(inner.operands[0], Call):
        return False
    t.emit(inner, ValueUse.DISCARD)
    t.emit(Symbol(root(inner.operands[0]) or ""), sink)
    return True


@rule(REWRITES, "assign")
def _assign_by_name(t: Translator, node: Call) -> Node | None:
    name = text_of(node.operands[0]) if len(node.operands) == 2 else None
    return call("<-", Symbol(name), node.operands[1]) if name else None


@rule(REWRITES, "get")
def _get_by_name(t: Translator, node: Call) -> Node | None:
    name = text_of(node.operands[0]) if len(node.operands) == 1 else None
    return Symbol(name) if name else None
