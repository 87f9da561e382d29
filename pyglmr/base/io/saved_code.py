"""The calls, functions and environments of R's saved objects, to syntax trees and back."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pyglmr.base.io import serialization as tags
from pyglmr.base.io.read_rds import read_classes, read_items
from pyglmr.base.io.save_rds import (
    Serialized,
    pack_integers,
    serialize,
    serialize_object,
    serialize_pairs,
    serialize_text,
)
from pyglmr.base.io.serialization import SavedObject
from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import item
from pyglmr.syntax import Argument, Call, Constant, Function, Node, Symbol, call, constant

GLOBAL_ENVIRONMENT = Serialized(pack_integers(tags.GLOBAL_ENVIRONMENT))
STATS_NAMESPACE = Serialized(pack_integers(tags.NAMESPACE, 0, 1) + serialize_text("stats"))

_END, _MISSING = pack_integers(tags.NULL), pack_integers(tags.MISSING_ARGUMENT)
# `do.call` leaves whole columns inside a call. A vector longer than this is taken for one.
_MOST_ITEMS = 200
# A damaged file may make an environment its own parent.
_MOST_PARENTS = 100


def read_code(node: SavedObject) -> Node:
    """The tree of a saved name, constant or call."""
    # A sum leans to the left, one level for each term: follow that side in a loop.
    spine = []
    while node.type == tags.CALL and len(node.value) > 1 and node.value[1][1].type == tags.CALL:
        spine.append(node)
        node = node.value[1][1]
    tree = _read_call(node) if node.type == tags.CALL else _read_leaf(node)
    for outer in reversed(spine):
        tree = _read_call(outer, tree)
    return tree


def _read_leaf(node: SavedObject) -> Node:
    if node.type == tags.SYMBOL:
        return Symbol(str(node.value))
    if node.type == tags.NULL:
        return constant(None)
    if node.type in tags.ATOMIC and not read_classes(node):
        return _read_constants(node)
    raise Unsupported("a value inside its code")


def _read_call(node: SavedObject, first: Node | None = None) -> Call:
    """`first` is its first argument, if that has been read."""
    (_, head), *cells = node.value
    if head.type == tags.SYMBOL and head.value == "function":
        raise Unsupported("a function defined inside its code")
    arguments = [] if first is None else [Argument(first, cells.pop(0)[0] or None)]
    for name, cell in cells:
        value = None if cell.type == tags.MISSING_ARGUMENT else read_code(cell)
        arguments.append(Argument(value, name or None))
    return Call(read_code(head), tuple(arguments))


def _read_constants(node: SavedObject) -> Node:
    vector = read_items(node)
    if len(vector) > _MOST_ITEMS:
        raise Unsupported("a column's values inside its code")
    items = [_write_in_full(item(vector, position)) for position in range(len(vector))]
    return items[0] if len(items) == 1 else call("c", *items)


def _write_in_full(value: Any) -> Constant:
    """A constant whose text reads back as the same number, which 15 digits may not."""
    node = constant(value)
    if isinstance(value, float) and math.isfinite(value) and float(node.text) != value:
        return Constant(value, repr(value))
    return node


def read_parts(node: SavedObject | None) -> dict[str, SavedObject]:
    """The items of a saved list by name. As in R, the first of a name is the one that counts."""
    if node is None or node.type != tags.LIST or "names" not in node.attributes:
        return {}
    parts: dict[str, SavedObject] = {}
    for name, part in zip(read_items(node.attributes["names"]).data, node.value, strict=True):
        parts.setdefault(str(name), part)
    return parts


def _list_environments(start: SavedObject | None) -> list[SavedObject]:
    """An environment and its parents, up to the first that R saves by its name alone."""
    chain = [] if start is None else [start]
    while chain and chain[-1].type == tags.ENVIRONMENT and len(chain) < _MOST_PARENTS:
        chain.append(chain[-1].value[0])
    return chain


def find_variable(environment: SavedObject | None, name: str) -> SavedObject | None:
    """What a saved environment holds under `name`. R never saves the global variables."""
    for one in _list_environments(environment)[:-1]:
        _, variables, table, _ = one.value
        for bucket in (variables, *(table.value or ())):
            for label, held in bucket.value or ():
                if label == name:
                    return held.value[0][1] if held.type == tags.PROMISE else held
    return None


def find_package(function: SavedObject) -> str | None:
    """The package in whose code a saved function was made, if it was made in one."""
    chain = _list_environments(function.environment)
    return str(chain[-1].value[0]) if chain and chain[-1].type == tags.NAMESPACE else None


def serialize_code(node: Node, attributes: Mapping[str, Any] | None = None) -> Serialized:
    """A tree as R's language object. The value of a `Constant` may be any data."""
    pieces: list[bytes] = []
    waiting: list[Node | bytes] = [node]
    while waiting:
        if isinstance(part := waiting.pop(), bytes):
            pieces.append(part)
        elif isinstance(part, Symbol):
            pieces.append(_serialize_symbol(part.name))
        elif isinstance(part, Constant):
            pieces.append(serialize(part.value))
        elif isinstance(part, Function):
            raise Unsupported("pyglmr cannot save a function that is defined inside a formula")
        else:
            start = pack_integers(tags.CALL)
            if attributes and part is node:
                start = pack_integers(tags.CALL | tags.HAS_ATTRIBUTES | tags.HAS_CLASS)
                start += serialize_pairs(dict(attributes))
            waiting += reversed([start, part.function, *_list_cells(part.arguments), _END])
    return Serialized(b"".join(pieces))


def _serialize_symbol(name: str) -> bytes:
    return pack_integers(tags.SYMBOL) + serialize_text(name)


def _start_cell(name: str | None) -> bytes:
    if name:
        return pack_integers(tags.PAIRLIST | tags.HAS_TAG) + _serialize_symbol(name)
    return pack_integers(tags.PAIRLIST)


def _list_cells(arguments: Iterable[Argument]) -> Iterator[Node | bytes]:
    for argument in arguments:
        yield _start_cell(argument.name)
        yield _MISSING if argument.value is None else argument.value


def serialize_expression(node: Node) -> Serialized:
    """R's `expression(node)`."""
    return Serialized(serialize_object(tags.EXPRESSION, 1, serialize_code(node).data, {}))


def serialize_environment(variables: dict[str, Any], parent: Serialized) -> Serialized:
    """An environment that holds `variables`, or just `parent` if there are none."""
    if not variables:
        return parent
    start = pack_integers(tags.ENVIRONMENT, 0)
    return Serialized(start + parent.data + serialize_pairs(variables) + _END + _END)


def serialize_relay(target: Node, environment: Serialized) -> Serialized:
    """R's `function(...) target(...)`."""
    start = pack_integers(tags.FUNCTION | tags.HAS_TAG) + environment.data
    body = serialize_code(Call(target, (Argument(Symbol("...")),)))
    return Serialized(start + _start_cell("...") + _MISSING + _END + body.data)
