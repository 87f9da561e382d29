"""The part of a description that says what the formula's variables are, and what they learned."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import argument_name
from pyglmr.core.conditions import Unsupported
from pyglmr.core.lists import List
from pyglmr.core.times import TIME_CLASSES, UNITS, time_attributes
from pyglmr.core.values import as_list, is_atomic, is_list, matrix, pack, unpack
from pyglmr.core.vector import Vector, blank_missing
from pyglmr.formula.columns import column_suffixes
from pyglmr.formula.contrasts import as_logical_factor, coding
from pyglmr.formula.learning import LEARNS, Learned, makes_levels
from pyglmr.formula.newdata import UNKNOWN_CLASS
from pyglmr.formula.predictor import READ_CODES
from pyglmr.formula.variables import Variable
from pyglmr.stats.saved.entries import Entry, write_number
from pyglmr.stats.saved.scorable import mark_unlearned, name_function, walk_evaluated
from pyglmr.syntax import Call, Node, Symbol, deparse

Json = dict[str, Any]

_DTYPES = {"logical": bool, "integer": np.int64, "double": np.float64, "character": object}
_CLASSES = (*TIME_CLASSES, UNKNOWN_CLASS)
_TYPES = (*_DTYPES, "factor", "ordered")
_NEED_LEVELS = READ_CODES | {"interaction", "droplevels", "reorder", "recode", "if_else"}
_MOST_DEGREE = 100


def _describe_type(vector: Vector) -> Json:
    if vector.levels is not None:
        return {"type": "ordered" if vector.ordered else "factor", "levels": list(vector.levels)}
    if vector.attributes.get("class") == UNKNOWN_CLASS:
        return {"type": vector.kind, "class": UNKNOWN_CLASS}
    times = {key: str(held) for key, held in time_attributes(vector).items() if held}
    return {"type": vector.kind} | times


def _read_type(entry: Entry) -> Vector:
    """A vector of that type with no item."""
    kind = entry["type"].choice(_TYPES)
    if kind not in _DTYPES or entry["levels"]:
        levels = pd.Index(entry["levels"].texts(), dtype=object)
        if levels.has_duplicates:
            entry["levels"].refuse(f"repeats {levels[levels.duplicated()][0]!r}")
        return Vector(np.empty(0, np.int64), levels=levels, ordered=kind == "ordered")
    times = {"class": entry["class"].choice(_CLASSES)} if entry["class"] else {}
    if times.get("class") == "difftime":
        times["units"] = entry["units"].choice(UNITS)
    if entry["tzone"]:
        times["tzone"] = entry["tzone"].text()
    return Vector(np.empty(0, _DTYPES[kind]), attributes=times)


def describe_value(value: Any) -> Any:
    """Finite numbers and flags are written as they are, and anything else with its type."""
    if is_list(value):
        held = as_list(value)
        items = list(map(describe_value, held))
        return {"list": items if held.names is None else dict(zip(held.names, items, strict=True))}
    vector = unpack(value)
    items = vector.data.tolist()
    if vector.kind == "double":
        if not time_attributes(vector) and np.isfinite(vector.data).all():
            return items[0] if vector.scalar else items
        items = list(map(write_number, items))
    elif vector.kind == "logical" and vector.scalar and vector.na is None:
        return items[0]
    if vector.na is not None:
        items = [None if absent else item for item, absent in zip(items, vector.na, strict=True)]
    return _describe_type(vector) | {"items": items}


def read_value(entry: Entry) -> Any:
    if isinstance(entry.value, bool):
        return entry.value
    if not isinstance(entry.value, dict):
        return entry.numbers() if isinstance(entry.value, list) else entry.number()
    if held := entry["list"]:
        if isinstance(held.value, list):
            return List(map(read_value, held.items()))
        return List({name: read_value(item) for name, item in held.fields().items()})
    empty, items = _read_type(entry), entry["items"].items()
    read = {"b": Entry.flag, "f": Entry.any_number, "O": Entry.text, "i": Entry.number}
    values = [read[empty.data.dtype.kind](item) if item else 0 for item in items]
    na = np.array([not item for item in items], bool)
    with entry["items"].blamed():
        data = blank_missing(np.array(values, empty.data.dtype), na)
        return pack(replace(empty, data=data, na=na, scalar=len(data) == 1))


def describe_variable(variable: Variable, contrasts: Any) -> Json:
    """Its type and levels or columns, and its `contrasts` if it has any."""
    vector = variable.vector
    described = _describe_type(vector)
    if variable.text:
        described["type"] = "character"
    if vector.dim and len(vector.dim) == 2:
        described["columns"] = list(column_suffixes(vector))
    if isinstance(contrasts, str):
        described["contrasts"] = contrasts
    elif contrasts is not None:
        chosen = coding(list(as_logical_factor(vector).levels), contrasts)  # type: ignore[arg-type]
        rows = chosen.values().tolist()
        described["contrasts"] = {"columns": list(chosen.suffixes), "rows": rows}
    return described


def make_columns(suffixes: list[str]) -> Vector:
    """A matrix of numbers with no row."""
    labels = pd.Index(suffixes, dtype=object)
    return Vector(np.empty(0), dim=(0, len(labels)), dimnames=(None, labels))


def read_variable(name: str, entry: Entry) -> tuple[Variable, Any]:
    """The variable with no row, and its contrasts or None."""
    vector = _read_type(entry)
    if vector.kind == "character":
        entry["levels"].refuse("is missing")
    if entry["columns"]:
        vector = make_columns(entry["columns"].texts())
    variable = Variable(name, vector, text=entry["type"].value == "character")
    if (levels := as_logical_factor(vector).levels) is None or not (chosen := entry["contrasts"]):
        return variable, None
    contrasts = chosen.value
    if not isinstance(contrasts, str):
        suffixes = chosen["columns"].texts()
        contrasts = matrix(chosen["rows"].matrix(len(levels), len(suffixes)), levels, suffixes)
    with chosen.blamed():
        coding(list(levels), contrasts, name)
    return variable, contrasts


def describe_learned(learned: Learned, inputs: list[Node], settings: Mapping[str, Any]) -> Json:
    """What the `inputs` learned in training, by their code. `examples` are rows, and stay out."""
    parts = list(dict.fromkeys(walk_evaluated(inputs, learned.constants)))

    def pick(held: Mapping[Node, Any]) -> dict[str, Any]:
        return {deparse(node): held[node] for node in parts if node in held}

    names = [node.name for node in parts if isinstance(node, Symbol)]
    described: Json = {
        "arguments": {
            code: {name: describe_value(value) for name, value in arguments.items()}
            for code, arguments in pick(learned.arguments).items()
        },
        "constants": {code: describe_value(one) for code, one in pick(learned.constants).items()},
        "anchors": {code: describe_value(one) for code, one in pick(learned.anchors).items()},
        "settings": {name: describe_value(settings[name]) for name in names if name in settings},
        "types": _describe_operands(learned, parts),
        "frames": [name for name in names if learned.frames.get(name)],
    }
    return {key: held for key, held in described.items() if held}


def _describe_operands(learned: Learned, parts: list[Node]) -> Json:
    """The types of the calls' arguments. Levels, which are data, are given only where needed."""
    types: Json = {}
    for node in parts:
        if not isinstance(node, Call) or node in learned.constants:
            continue
        name = name_function(node)
        needs_levels = name in _NEED_LEVELS or name.startswith("fct_") or makes_levels(name)
        for operand in node.operands:
            if (vector := learned.kinds.get(operand)) is None:
                continue
            if vector.levels is not None and not (needs_levels or vector.ordered):
                types.setdefault(deparse(operand), {"type": "character"})
            elif isinstance(operand, Symbol) or vector.levels is not None or vector.attributes:
                types[deparse(operand)] = _describe_type(vector)
            elif makes_levels(name):
                types[deparse(operand)] = {"type": vector.kind}
    return types


def read_learned(entry: Entry, inputs: list[Node]) -> tuple[Learned, dict[str, Any]]:
    """What the `inputs` learned, and the settings that they read."""
    nodes = {deparse(node): node for node in walk_evaluated(inputs)}

    def by_node(section: str) -> dict[Node, Entry]:
        held = entry[section].fields()
        for code in held.keys() - nodes.keys():
            held[code].refuse("is not part of the formula")
        return {nodes[code]: one for code, one in held.items()}

    def read_vector(held: Entry) -> Vector:
        with held.blamed():
            return unpack(read_value(held))

    learned = Learned(
        arguments={node: _read_arguments(node, one) for node, one in by_node("arguments").items()},
        constants={node: read_value(one) for node, one in by_node("constants").items()},
        anchors={node: read_vector(one) for node, one in by_node("anchors").items()},
        kinds={node: _read_type(one) for node, one in by_node("types").items()},
        frames=dict.fromkeys(entry["frames"].texts() if entry["frames"] else (), True),
    )
    mark_unlearned(learned, inputs)
    return learned, {deparse(node): read_value(one) for node, one in by_node("settings").items()}


def _read_arguments(node: Node, entry: Entry) -> dict[str, Any]:
    """What a basis learned. With a part missing, it would learn again from the new rows."""
    function = name_function(node) if isinstance(node, Call) else ""
    names, given = list(map(argument_name, LEARNS.get(function, {}).values())), entry.fields()
    for name in given.keys() - set(names):
        given[name].refuse(f"is not an argument that {deparse(node)} learns")
    if given and function in ("ns", "bs"):
        for name in set(names) - given.keys():
            entry[name].refuse("is missing")
    arguments = {name: read_value(one) for name, one in given.items()}
    for name, value in arguments.items():
        with given[name].blamed():
            if not _is_valid_argument(name, value):
                given[name].refuse(f"is not a value that {function}() takes")
    return arguments


def _is_valid_argument(name: str, value: Any) -> bool:
    if name == "coefs":
        each = [value] if as_list(value).names else value
        sizes = [[len(unpack(one[key]).floats()) for key in ("alpha", "norm2")] for one in each]
        return bool(sizes) and all(norms == alphas + 2 for alphas, norms in sizes)
    numbers = unpack(value).floats()
    if name == "degree":
        return len(numbers) == 1 and 1 <= numbers[0] <= _MOST_DEGREE
    if name == "Boundary_knots":
        return len(numbers) == 2 and numbers[0] != numbers[1]
    if name == "intercept":
        return numbers.tolist() in ([0], [1])
    return name == "knots" or len(numbers) > 0


def require_storable(inputs: list[Node], learned: Learned, remembered: Mapping[str, Any]) -> None:
    """Refuse a formula that reads a function or an object of the caller's."""
    for node in walk_evaluated(inputs, learned.constants):
        if isinstance(node, Call) and f"{(name := name_function(node))}()" in remembered:
            raise Unsupported(
                f"a formula that calls {name}(), your own function: compute that term as a column "
                "before fitting"
            )
        if isinstance(node, Symbol) and node.name in remembered:
            is_data = learned.frames.get(node.name)
            if not is_data and not is_atomic(remembered[node.name]):
                raise Unsupported(f"a formula that reads '{node.name}', which is not a vector")
