"""A model as the list that R's own `glm`, `lm` or `glm.nb` returns, for `save_rds` and `save`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.io.save_rds import Serialized, serialize_fit, serialize_list
from pyglmr.base.io.saved_code import (
    GLOBAL_ENVIRONMENT,
    STATS_NAMESPACE,
    serialize_code,
    serialize_environment,
    serialize_expression,
    serialize_relay,
)
from pyglmr.base.vectors.coercion import coerce, label_vector
from pyglmr.core.catalogue import argument_name
from pyglmr.core.conditions import Unsupported
from pyglmr.core.lists import List
from pyglmr.core.times import TIME_CLASSES
from pyglmr.core.values import named, unpack
from pyglmr.core.vector import Integer, Vector
from pyglmr.fitting.family import Family
from pyglmr.formula.learning import LEARNS
from pyglmr.formula.newdata import UNKNOWN_CLASS
from pyglmr.formula.variables import Variable
from pyglmr.stats.model.classes import Model, is_partitioned
from pyglmr.stats.model.edited import EditedModel
from pyglmr.stats.saved.model import R_CLASSES, SavedModel
from pyglmr.stats.saved.parts import describe_family
from pyglmr.stats.saved.scorable import list_settings, name_function
from pyglmr.syntax import Argument, Call, Constant, Node, Symbol, call, deparse, parse_expression

_COUNTS = ("rank", "iter", "df.residual", "df.null")
_PACKAGES = {"tweedie": "statmod", "negative_binomial": "MASS", "glm.nb": "MASS"}


@serialize_fit.register
def _serialize_edited(value: EditedModel) -> bytes:
    return _serialize_model(value.unedited, value.r_names, value.changes)


@serialize_fit.register
def _serialize_fitted(value: Model) -> bytes:
    return _serialize_model(value, value.r_names, {})


def _serialize_model(model: Model, names: tuple[str, ...], changes: dict[str, Any]) -> bytes:
    if R_CLASSES.get(model.call.function) != model.r_class[0]:
        raise Unsupported(f"pyglmr cannot save for R a model of class {model.r_class[0]}")
    is_described = isinstance(model, SavedModel) and model.origin.names is None
    if is_described or is_partitioned(model.call.spec.data):
        raise Unsupported(
            "R's form of a model holds its rows, and this one lacks them: use write_model"
        )
    fields = [changes[name] if name in changes else _write_field(model, name) for name in names]
    return serialize_list(fields, {"names": list(names), "class": list(model.r_class)})


def _write_field(model: Model, name: str) -> Any:
    has_rows = not isinstance(model, SavedModel) or model.has_rows
    if name in ("model", "data", "x") and not has_rows:
        return None
    if name == "data":
        table = model.frame.table
        return GLOBAL_ENVIRONMENT if table.given is None else table.snapshot
    if name in _WRITERS:
        return _WRITERS[name](model)
    value = model.field(name)
    return Integer(value) if name in _COUNTS else value


def _write_list(items: dict[str, Any], **attributes: Any) -> Serialized:
    return Serialized(serialize_list(list(items.values()), {"names": list(items)} | attributes))


def _write_qr(model: Model) -> Serialized | None:
    if (held := model.field("qr")) is None:
        return None
    items = held.items() if isinstance(held, List) else ((n, held.field(n)) for n in held.r_fields)
    return _write_list(dict(items), **{"class": "qr"})


def _embed(value: Any) -> Constant:
    return Constant(value, "")


def _name_in_r(name: str) -> Node:
    return call("::", Symbol(_PACKAGES.get(name, "stats")), Symbol(name.replace("_", ".")))


def _make_family_call(family: Family) -> Call:
    described = describe_family(family)
    function, arguments = _name_in_r(described.pop("name")), []
    for name, value in described.items():
        node: Node = _embed(value)
        if name == "link" and not isinstance(value, str):
            node = Call(_name_in_r("power"), (Argument(node),))
        arguments.append(Argument(node, name.replace("_", ".")))
    return Call(function, tuple(arguments))


def _write_family(model: Model) -> Serialized:
    """Each function calls that of R's own family, beside the values under which R keeps it."""
    family, described = model.family, describe_family(model.family)
    made, renamed = _make_family_call(family), {"link": "lambda", "theta": ".Theta"}
    numbers = {key: one for key, one in described.items() if not isinstance(one, str)}
    home = serialize_environment(
        {renamed.get(key, key.replace("_", ".")): one for key, one in numbers.items()},
        STATS_NAMESPACE,
    )
    items: dict[str, Any] = {}
    for name in family.r_names:
        part = call("$", made, Symbol(name))
        if name in ("family", "link", "dispersion"):
            items[name] = family.field(name)
        elif name == "varfun":
            items[name] = described["variance"]
        elif name == "initialize":
            items[name] = serialize_expression(call("eval", part))
        else:
            items[name] = serialize_relay(part, home)
    return _write_list(items, **{"class": "family"})


def _write_call(model: Model) -> Serialized:
    """An argument that was given as a value is named after its variable, or else after itself."""
    arguments = []
    for name, value in model.call.arguments.items():
        source = model.call.source(name) or ""
        node: Node = Symbol(source if source.isidentifier() else name)
        if name == "formula":
            node = value.tree
        elif name == "family":
            node = _make_family_call(model.family)
        elif name == "link":
            node = Symbol(model.family.link)
        elif name == "na_action" and value is not None:
            node = Symbol(f"na.{model.frame.na_action}")
        elif name == "contrasts":
            node = _embed(value)
        elif name == "control":
            node = _embed(model.field("control"))
        elif isinstance(value, str) and name != "method":
            node = parse_expression(value)
        elif isinstance(value, str | int | float):
            node = _embed(value)
        arguments.append(Argument(node, name.replace("_", ".")))
    function = model.call.function
    head = _name_in_r(function) if function in _PACKAGES else Symbol(function)
    return serialize_code(Call(head, tuple(arguments)))


def _write_home(model: Model) -> Serialized:
    """The formula's environment, which holds the settings that it read, such as breaks."""
    return serialize_environment(list_settings(model), GLOBAL_ENVIRONMENT)


def _write_formula(model: Model) -> Serialized:
    attributes = {"class": "formula", ".Environment": _write_home(model)}
    return serialize_code(model.formula.tree, attributes)


def _write_terms(model: Model) -> Serialized:
    terms, frame = model.terms, model.frame
    variables = [frame.factors.get(i) or frame.held[i] for i in range(len(terms.variables))]
    variables += frame.extras.values()
    predicting = (_add_learned(node, frame.learned.arguments.get(node)) for node in terms.variables)
    attributes = {
        "variables": serialize_code(call("list", *terms.variables)),
        "offset": np.array(terms.offsets, np.int64) + 1,
        "factors": terms.factors,
        "term.labels": np.array(terms.term_labels, object),
        "order": terms.order,
        "intercept": terms.intercept,
        "response": terms.response,
        "class": ["terms", "formula"],
        ".Environment": _write_home(model),
        "predvars": serialize_code(call("list", *predicting)),
        "dataClasses": named(
            [_name_type(one) for one in variables],
            _name_columns(model),
        ),
    }
    if not terms.offsets:
        del attributes["offset"]
    return serialize_code(terms.formula.tree, attributes)


def _name_type(variable: Variable) -> str:
    is_other = variable.vector.attributes.get("class") in (*TIME_CLASSES, UNKNOWN_CLASS)
    return UNKNOWN_CLASS if is_other else variable.type


def _name_columns(model: Model) -> list[str]:
    return [*map(deparse, model.terms.variables), *(f"({name})" for name in model.frame.extras)]


def _add_learned(node: Node, learned: dict[str, Any] | None) -> Node:
    """The call with which R's `predict` rebuilds a basis."""
    if not learned or not isinstance(node, Call):
        return node
    name = name_function(node)
    labels = {argument_name(label): label for label in LEARNS[name].values()}
    values = {labels[key]: value for key, value in learned.items()}
    if name == "poly":
        kept = [one for one in node.arguments if one.name not in values]
    else:
        kept = [next((one for one in node.arguments if one.name == "x"), node.arguments[0])]
        values = {"center": False, "scale": False} | values if name == "scale" else values
    return Call(node.function, (*kept, *(Argument(_embed(v), key) for key, v in values.items())))


def _write_model_frame(model: Model) -> Serialized:
    frame = model.frame
    variables = [
        *map(frame.variable, frame.held),
        *(v.take(frame.rows) for v in frame.extras.values()),
    ]
    labels = unpack(frame.index) if frame.index.dtype.kind == "i" else label_vector(frame.index)
    attributes = {
        "names": _name_columns(model),
        "terms": _write_terms(model),
        "row.names": labels,
        "class": "data.frame",
        "na.action": model.na_action,
    }
    return Serialized(serialize_list(list(map(_write_column, variables)), attributes))


def _write_column(variable: Variable) -> Vector:
    vector = coerce(variable.vector, "character") if variable.text else variable.vector
    return replace(vector, index=None, scalar=False)


_WRITERS = {
    "qr": _write_qr,
    "family": _write_family,
    "call": _write_call,
    "formula": _write_formula,
    "terms": _write_terms,
    "model": _write_model_frame,
}
