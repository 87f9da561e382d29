"""The terms of a fit that R saved: its variables, their levels and what they learned."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.io import serialization as tags
from pyglmr.base.io.read_rds import read_items, read_quietly, read_vector
from pyglmr.base.io.saved_code import find_variable, read_code, read_parts
from pyglmr.base.io.serialization import SavedObject
from pyglmr.core.catalogue import argument_name
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.times import time_attributes
from pyglmr.core.vector import Vector
from pyglmr.formula.columns import Layout
from pyglmr.formula.learning import LEARNS, Learned
from pyglmr.formula.newdata import UNKNOWN_CLASS
from pyglmr.formula.notation import Formula, code, symbols
from pyglmr.formula.terms import Terms, expand
from pyglmr.formula.variables import Variable
from pyglmr.stats.model.call import ModelCall
from pyglmr.stats.saved.parts import lay_out
from pyglmr.stats.saved.rowless import RowlessFrame
from pyglmr.stats.saved.scorable import (
    list_inputs,
    mark_unlearned,
    name_function,
    pick_settings,
    require_known_functions,
    walk_evaluated,
)
from pyglmr.stats.saved.variables import make_columns
from pyglmr.syntax import Call, Node, Symbol, deparse, parse_expression

# The items of a saved list, by name.
Parts = Mapping[str, SavedObject]


def require_part(parts: Parts, name: str) -> SavedObject:
    if name not in parts or parts[name].type == tags.NULL:
        raise PyglmrError(f"it has no '{name}'")
    return parts[name]


def read_frame(parts: Parts, sources: Mapping[str, str]) -> tuple[RowlessFrame, Layout]:
    """The variables of a fit, with no row, and its columns. `sources` is the code of its call."""
    saved = require_part(parts, "terms")
    terms = expand(Formula(code(read_code(saved))))
    inputs = list_inputs(terms, sources.get("offset"))
    require_known_functions(inputs)
    held = _read_variables(parts, terms, saved.attributes)
    learned = Learned(arguments=_read_arguments(terms, saved.attributes))
    for i in terms.predictors:
        node = terms.variables[i]
        if isinstance(node, Call) and name_function(node) in ("relevel", "C") and node.operands:
            # These need levels that the new rows may lack.
            learned.kinds[node.operands[0]] = held[i].vector
    for node in walk_evaluated(inputs):
        if isinstance(node, Call) and node.name == "$":
            owner = deparse(node.operands[0])
            learned.frames[owner] = sources.get("data", owner) == owner
    mark_unlearned(learned, inputs)
    contrasts = {
        key.strip("`"): read_quietly(one) for key, one in read_parts(parts.get("contrasts")).items()
    }
    for i in held.keys() - terms.predictors:
        contrasts.pop(terms.names[i].strip("`"), None)
    try:
        columns = lay_out(terms, held, contrasts)
    except PyglmrError as error:
        raise Unsupported(f"factors that pyglmr cannot code ({error})") from None
    arguments = [name for name in ("weights", "offset") if name in sources]
    return RowlessFrame(terms, held, arguments, learned), columns


def _find_places(terms: Terms, attributes: Parts) -> list[int]:
    """Where R lists each of the variables."""
    listed = require_part(attributes, "variables").value[1:]
    places = {parse_expression(code(read_code(node))): i for i, (_, node) in enumerate(listed)}
    if places.keys() != set(terms.variables):
        raise Unsupported("terms whose variables are not those of their formula")
    return [places[node] for node in terms.variables]


def list_frame_names(parts: Parts) -> list[str]:
    """The names of the model frame's columns, which the terms keep even where it was removed."""
    classes = require_part(require_part(parts, "terms").attributes, "dataClasses")
    return list(read_items(require_part(classes.attributes, "names")).data)


def list_columns(parts: Parts, terms: Terms) -> list[SavedObject] | None:
    """The columns of the saved model frame, in the order of `terms.variables`."""
    frame = parts.get("model")
    if frame is None or frame.type != tags.LIST or len(frame.value) < len(terms.variables):
        return None
    return [frame.value[place] for place in _find_places(terms, parts["terms"].attributes)]


def _read_variables(parts: Parts, terms: Terms, attributes: Parts) -> dict[int, Variable]:
    classes = read_items(require_part(attributes, "dataClasses")).data
    levels, columns = read_parts(parts.get("xlevels")), list_columns(parts, terms)
    labels = list_frame_names(parts)
    estimates = read_vector(require_part(parts, "coefficients")).names
    held = {}
    for i, place in enumerate(_find_places(terms, attributes)):
        name, kind, vector = terms.names[i], classes[place], Vector(np.empty(0))
        if i not in (*terms.predictors, *terms.offsets):
            kind = "numeric"
        elif kind in ("factor", "ordered", "character"):
            vector = _make_factor(name, levels.get(labels[place]), kind == "ordered")
        elif kind == "logical":
            vector = Vector(np.empty(0, bool))
        elif kind.startswith("nmatrix."):
            count = int(kind.removeprefix("nmatrix."))
            vector = make_columns(_find_suffixes(name, count, estimates, terms))
        elif kind == UNKNOWN_CLASS:
            known = time_attributes(read_vector(columns[i])) if columns else None
            vector.attributes = known or {"class": UNKNOWN_CLASS}
        held[i] = Variable(name, vector, text=kind == "character")
    return held


def _make_factor(name: str, saved: SavedObject | None, ordered: bool) -> Vector:
    if saved is None:
        raise PyglmrError(f"its 'xlevels' lacks the levels of {name}")
    levels = read_items(saved)
    if levels.na is not None:
        raise Unsupported(f"a factor, {name}, that has NA as a level")
    labels = pd.Index(levels.data, dtype=object)
    if levels.kind != "character" or labels.has_duplicates:
        raise PyglmrError(f"its 'xlevels' does not give distinct labels for {name}")
    return Vector(np.empty(0, np.int64), levels=labels, ordered=ordered)


def _find_suffixes(name: str, count: int, estimates: pd.Index | None, terms: Terms) -> list[str]:
    """The labels of a matrix's columns, which only the names of the coefficients still hold."""
    if count == 1:
        return [""]
    found: dict[str, None] = {}
    for label in () if estimates is None else map(":{}".format, estimates):
        _, marker, suffix = label.partition(f":{name}")
        for other in terms.names if marker else ():
            suffix = suffix.partition(f":{other}")[0]
        if marker:
            found[suffix] = None
    return list(found)[:count]


def _read_arguments(terms: Terms, attributes: Parts) -> dict[Node, dict[str, Any]]:
    """R's "predvars" repeats each variable, with the values that it learned among its arguments."""
    if "predvars" not in attributes:
        return {}
    learned: dict[Node, dict[str, Any]] = {}
    calls = attributes["predvars"].value[1:]
    for node, place in zip(terms.variables, _find_places(terms, attributes), strict=True):
        if not isinstance(node, Call) or (name := name_function(node)) not in LEARNS:
            continue
        learned[node] = {
            argument_name(label): read_quietly(given)
            for label, given in calls[place][1].value[1:]
            if label in LEARNS[name].values() and given.type not in (tags.SYMBOL, tags.CALL)
        }
        # R does not learn for `base::scale`, whose call then stays as it was written.
        if name == "scale" and node.name is None:
            learned[node] = {}
    return learned


def read_settings(parts: Parts, frame: RowlessFrame, call: ModelCall, rows: int) -> dict[str, Any]:
    """The values, such as breaks, that the formula reads from the function which fitted it."""
    terms, home = frame.terms, parts["terms"].attributes.get(".Environment")
    columns = {*read_parts(parts.get("data")), *map(deparse, terms.variables)}
    offset: Any = call.spec.offset
    found = {}
    for node in walk_evaluated(list_inputs(terms, offset)):
        if not isinstance(node, Symbol) or node.name in columns:
            continue
        if held := find_variable(home, node.name):
            with suppress(Unsupported):
                found[node.name] = read_quietly(held)
    # A `subset` that repeats rows makes more of them than the response has.
    responses = (find_variable(home, name) for name in symbols(terms.given.left))
    sizes = [len(read_items(one)) for one in responses if one and one.type in tags.ATOMIC]
    return pick_settings(found, min([rows, *(size for size in sizes if size > 1)]))
