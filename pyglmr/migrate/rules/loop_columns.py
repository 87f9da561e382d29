"""A loop over a frame's cells works on arrays: pandas takes twenty times as long for each cell."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from pyglmr.migrate.code import helper
from pyglmr.migrate.rules.assignments import column_name
from pyglmr.migrate.static_types import PLAIN, Kind, Mode, Shape
from pyglmr.migrate.translator import Translator, ValueUse
from pyglmr.syntax import Call, Function, Node, Symbol, call, walk
from pyglmr.syntax.queries import is_call, label, root, target_of, variables, words

# A loop made of these alone shows nothing, and runs no code that could look at the frame.
_SELF_CONTAINED = words(
    """{ ( if for while repeat break next <- = [ [[ $ : + - * / ^ %% %/% == != < <= > >= & | && || !
    %in% c is.na ifelse abs sqrt log exp round floor ceiling plogis min max sum mean median length
    nrow seq_len seq_along paste paste0 substr nchar toupper tolower grepl as.numeric as.integer
    as.character runif rnorm rexp rbinom rpois sample"""
)


@contextmanager
def columns_as_arrays(t: Translator, loop: Call) -> Iterator[Call]:
    """The loop with an array for each column that it indexes. Those that change go back after."""
    body = loop.operands[-1]
    columns = _find_indexed_columns(t, loop) if _is_self_contained(t, loop) else []
    arrays = {column: _take_out(t, column) for column in columns}
    body = _substitute(body, arrays)
    yield replace(loop, arguments=(*loop.arguments[:-1], replace(loop.arguments[-1], value=body)))
    changed = set(map(target_of, walk(body)))
    for column, array in arrays.items():
        if array != column and array.name in changed:
            t.emit(call("<-", column, array), ValueUse.DISCARD)


def _is_self_contained(t: Translator, loop: Call) -> bool:
    """After an error that the script survives, the frame would lack the changes made so far."""
    if t.bridging or t.context.loop_depth or t.scope.mask or t.promises or t.names.expects_error:
        return False
    return all(
        isinstance(part, Call) and t.builtin(part) in _SELF_CONTAINED
        for part in walk(loop.operands[-1])
        if isinstance(part, Call | Function)
    ) and not (t.context.exits or t.context.thunk is not None)


def _find_indexed_columns(t: Translator, loop: Call) -> list[Node]:
    """Each `d$x` of a `d$x[i]`, and each variable that holds a column and is indexed so."""
    body = loop.operands[-1]
    calls = [part for part in walk(body) if isinstance(part, Call)]
    indexed = dict.fromkeys(
        one.operands[0] for one in calls if one.name in ("[", "[[") and len(one.operands) == 2
    )
    columns = [one for one in indexed if _is_column(t, one)]
    # Whatever else is done with a frame that changes would miss the changes.
    sizes = [one for one in calls if is_call(one, "nrow") and all(map(label, one.operands))]
    others = set(variables(_substitute(body, dict.fromkeys(columns + sizes, Symbol("")))))
    assigned = {one.operands[0]: target_of(one) for one in calls if target_of(one)}
    unfit = {name for target, name in assigned.items() if name in others or target in columns}
    return [one for one in columns if root(one) not in {*unfit, target_of(loop)}]


def _is_column(t: Translator, node: Node) -> bool:
    holder = node.operands[0] if isinstance(node, Call) and node.name == "$" else node
    if not isinstance(holder, Symbol) or holder.name not in t.home.certain:
        return False
    kind = t.home.variables[holder.name]
    if isinstance(node, Call):
        return kind.shape is Shape.FRAME and kind.has(column_name(node) or "")
    is_private = t.home is not t.top or holder.name not in t.names.read_by_functions
    return kind.shape is Shape.COLUMN and kind.mode in PLAIN and is_private


def _take_out(t: Translator, column: Node) -> Symbol:
    code = t.value(column)
    if isinstance(column, Call):
        name = t.temporary("_".join(t.names.spelling(label(one) or "") for one in column.operands))
    else:
        name = label(column) or ""
    is_plain = code.kind.mode in PLAIN - {Mode.READ}
    kind: Kind = replace(code.kind, private=True, indexed=False)
    kind = replace(kind, shape=Shape.VECTOR, flat=True, bare=True, array=True) if is_plain else kind
    t.lines.append(f"{t.bind(name, kind)} = {helper('to_array', code)}")
    return Symbol(name)


def _substitute(node: Node, others: Mapping[Node, Symbol]) -> Node:
    if not others or not isinstance(node, Call):
        return others.get(node, node)
    if node in others:
        return others[node]
    arguments = (
        replace(one, value=one.value and _substitute(one.value, others)) for one in node.arguments
    )
    return node if node.name == "$" else replace(node, arguments=tuple(arguments))
