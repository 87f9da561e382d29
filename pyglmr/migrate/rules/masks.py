"""Code that sees a frame's columns as variables: `with`, `within`, `subset`, `tibble`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Binding, Code, Passed, Untranslatable, call_text, helper, strings
from pyglmr.migrate.effects import Effect
from pyglmr.migrate.inference.frames import drop_columns, pick_columns
from pyglmr.migrate.lengths import as_many_as, some_of
from pyglmr.migrate.library import Matched, Signature, match
from pyglmr.migrate.rules.calls import library_call
from pyglmr.migrate.rules.conditions import row_filter
from pyglmr.migrate.rules.functions import as_value, call_function, translate_anonymous
from pyglmr.migrate.rules.selections import selection
from pyglmr.migrate.rules.values import IN_VIEW, library_function
from pyglmr.migrate.static_types import Kind, Shape
from pyglmr.migrate.translator import EXPRESSIONS, Translator, rule
from pyglmr.migrate.visibility import is_visible
from pyglmr.syntax import Argument, Call, Function, Node, Symbol, call, deparse
from pyglmr.syntax.queries import (
    argument,
    assigned_variables,
    is_call,
    is_expression,
    label,
    negated_operand,
    strip_brackets,
    variables,
)


def arguments_of(
    node: Call, *parameters: str, more: bool = False
) -> tuple[dict[str, Node], list[Argument]]:
    """The arguments of R's `parameters`, and those of its `...`."""
    matched = match(
        deparse(node.function), Signature(parameters, (), more, more), node.arguments, str
    )
    found = {one.parameter: one.value for one in matched if one.parameter}
    if parameters[0] not in found:
        raise Untranslatable(f"`{deparse(node.function)}` is given no `{parameters[0]}`")
    return found, [Argument(one.value, one.name) for one in matched if not one.parameter]


@dataclass(frozen=True, slots=True)
class OnOwnRows(Code):
    """A function of a frame that gives a column, under that frame's own row labels."""


def function_of(t: Translator, kind: Kind, body: Callable[[Code], Code], node: Node) -> Code:
    """A function of one frame, under a name that `node` does not use."""
    used = frozenset(map(t.names.spelling, variables(node)))
    used |= {scope.mask.text for scope in t.scope.chain() if scope.mask}
    name = "d" if "d" not in used else t.names.fresh("d", used)
    frame = Code(name, replace(kind, owned=False, rows=some_of(kind.rows)))
    with t.inside() as lines, t.masked(frame):
        value = body(frame)
    function = as_value(t, name, [*lines, f"return {value}"], "of_frame", static_types.VALUE)
    is_own = value.kind.shape is Shape.COLUMN and value.kind.rows is frame.kind.rows
    kind = replace(value.kind, rows=None, count=None, within=None)
    return (OnOwnRows if is_own else Code)(function.text, kind, function.binding)


def _in_view(t: Translator, data: Code, body: Callable[[Code], Code], node: Node) -> Code:
    """`body`, with the columns of `data` in view. `data` is computed once."""
    if data.text.isidentifier():
        with t.masked(data):
            return body(data)
    function = function_of(t, data.kind, body, node)
    if data.kind.shape is Shape.FRAME:
        return Code(f"{data.atom}.pipe({function})", function.kind)
    return replace(call_function(function, [data]), kind=function.kind)


@rule(EXPRESSIONS, "with")
def _with(t: Translator, node: Call) -> Code:
    found, _ = arguments_of(node, "data", "expr")
    expression = strip_brackets(found.get("expr", node.operands[0]), "{(")

    def body(frame: Code) -> Code:
        if is_expression(expression):
            return t.value(expression)
        marked = is_visible(t, node) is None
        return call_function(
            translate_anonymous(t, Function((), expression), deferred=False, marked=marked)
        )

    return _in_view(t, t.value(found["data"]), body, expression)


@rule(EXPRESSIONS, "plot", "lines", "points", "text")
def _drawn_from_data(t: Translator, node: Call) -> Code | None:
    """Given a formula and `data`, these look in `data` for all their arguments."""
    data, loose = argument(node, "data"), [one.value for one in node.arguments if not one.name]
    if data is None and len(loose) == 2 and is_call(loose[0], "~"):
        data = loose[1]
    if data is None or not any(is_call(one, "~") for one in node.operands):
        return None
    given = (Argument(IN_VIEW, "data") if one.value is data else one for one in node.arguments)
    inner = replace(node, arguments=tuple(given))
    return _in_view(t, t.value(data), lambda _: library_call(t, inner), inner)


@rule(EXPRESSIONS, "tibble")
def _tibble(t: Translator, node: Call) -> Code | None:
    """Each column sees those before it, which hide the script's variables of the same names."""
    earlier: dict[str, Kind] = {}
    # By the identity of its code, the columns in view of each that must wait for its turn.
    waiting: dict[int, Kind] = {}
    for one in node.arguments:
        reads_earlier = one.value and not earlier.keys().isdisjoint(variables(one.value))
        if one.value and (reads_earlier or (waiting and Effect.ACTS in t.effects_of(one.value))):
            waiting[id(one.value)] = Kind(Shape.LIST, columns=dict(earlier), complete=True)
        if one.name:
            earlier[one.name] = static_types.VALUE
    if not waiting:
        return None

    def translate(one: Matched) -> Code:
        if id(one.value) not in waiting:
            return t.value(one.value)
        if not one.name:
            raise Untranslatable("a column that is made from earlier ones has no name", "tibble")
        function = function_of(t, waiting[id(one.value)], lambda _: t.value(one.value), one.value)
        return Code(function.text, static_types.VALUE, Binding.LAMBDA)

    return library_call(t, node, {None: translate})


@rule(EXPRESSIONS, "within")
def _within(t: Translator, node: Call) -> Code:
    found, _ = arguments_of(node, "data", "expr")
    block = found.get("expr", call("{"))
    statements = block.operands if isinstance(block, Call) and block.name == "{" else [block]
    # R adds the new columns last first.
    changes = [Argument(Symbol(name), name) for name in reversed(assigned_variables(block))]
    result = Call(call("::", Symbol("base"), Symbol("transform")), (Argument(IN_VIEW), *changes))
    function = Function((), replace(call("{", *statements, result), span=block.span))

    def body(frame: Code) -> Code:
        return replace(
            call_function(
                translate_anonymous(t, function, deferred=False, stem="with_new_columns")
            ),
            kind=static_types.FRAME,
        )

    return _in_view(t, t.value(found["data"]), body, block)


def _call_transform(t: Translator, frame: Code, changes: list[Argument]) -> Code:
    kind, passed = (
        frame.kind.with_some_rows() if frame.kind.shape is Shape.FRAME else static_types.FRAME,
        [],
    )
    for change in changes:
        if not change.name or not change.value:
            raise Untranslatable("`transform` is given a column with no name", "transform")
        code = t.operand(change.value)
        passed.append((change.name, code))
        kind = kind.with_column(change.name, code.kind)
    kind = kind if all(code.text != "None" for _, code in passed) else static_types.FRAME
    return Code(call_text(library_function(t, "transform").text, [(None, frame), *passed]), kind)


@rule(EXPRESSIONS, "transform")
def _transform(t: Translator, node: Call) -> Code:
    if node.operands[:1] == [IN_VIEW]:
        # The end of a `within`, where the block's variables hide the columns of like name.
        return _call_transform(t, t.value(IN_VIEW), list(node.arguments[1:]))
    found, changes = arguments_of(node, "_data", more=True)
    return _in_view(
        t,
        t.value(found["_data"]),
        lambda frame: _call_transform(t, frame, changes),
        call("c", *node.operands[1:]),
    )


@rule(EXPRESSIONS, "subset")
def _subset(t: Translator, node: Call) -> Code:
    found, _ = arguments_of(node, "x", "subset", "select", "drop")
    data = t.value(found["x"])

    def body(frame: Code) -> Code:
        passed: list[Passed] = [(None, frame)]
        rows = as_many_as(frame.kind.rows) if "subset" not in found else None
        if "subset" in found:
            passed.append((None, condition := row_filter(t, found["subset"])))
            rows = static_types.rows_kept_by(condition.kind)
        if "select" in found:
            passed.append(("select", _selection(t, frame, found["select"])))
        if "drop" in found:
            passed.append(("drop", t.value(found["drop"])))
        kind = frame.kind
        if kind.shape is Shape.FRAME:
            kind = select_columns(replace(kind.with_some_rows(), rows=rows), found.get("select"))
        is_frame = kind.shape is Shape.FRAME and "drop" not in found
        return Code(
            call_text(library_function(t, "subset").text, passed),
            kind if is_frame else static_types.VALUE,
        )

    if data.kind.shape in static_types.ATOMIC:
        return body(data)
    return _in_view(t, data, body, call("c", *(found[name] for name in found if name != "x")))


def select_columns(frame: Kind, node: Node | None) -> Kind:
    """The frame of the columns that `c(a, b)` or `-c(a, b)` selects, where they are bare names."""
    if node is None:
        return frame
    items = node.operands if isinstance(node, Call) and node.name == "c" else [node]
    left_out = [inner for inner in map(negated_operand, items) if inner]
    if len(left_out) == len(items) == 1 and isinstance(inner := left_out[0], Call):
        items = left_out = inner.operands if inner.name == "c" else left_out
    chosen = left_out if len(left_out) == len(items) else items
    names = [name for one in chosen for name in _spanned_columns(frame, one)]
    if not names or len(set(names)) < len(names) or not set(names) <= frame.columns.keys():
        return frame.with_other_columns()
    return drop_columns(frame, names) if left_out else pick_columns(frame, names)


def _spanned_columns(frame: Kind, node: Node) -> list[str]:
    """The name of one column, or those that `first:last` goes through."""
    if not (isinstance(node, Call) and node.name == ":" and frame.complete):
        return [label(node) or ""]
    names, ends = list(frame.columns), [label(one) or "" for one in node.operands]
    if not set(ends) <= set(names):
        return [""]
    return names[names.index(ends[0]) : names.index(ends[-1]) + 1] or [""]


def _selection(t: Translator, frame: Code, node: Node) -> Code:
    """`select=`, where a column's name stands for its position."""
    names = list(variables(node))
    columns = [name for name in names if name in frame.kind.columns or not t.kind_of(name)]
    if not columns:
        return t.value(node)
    items = node.operands if isinstance(node, Call) and node.name == "c" else [node]
    if len(columns) == len(names) == len(items) and all(isinstance(one, Symbol) for one in items):
        return Code(strings(names))
    return helper("which_columns", frame, selection(t, frame.kind, node))
