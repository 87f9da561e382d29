"""A model without its rows, as plain values: what a model file and such a model's pickle hold.

Users' files have these keys. To change them, raise `VERSION` in extras/model_file.py, and go on
reading the old ones. docs/saved-models.md gives the format.
"""

from __future__ import annotations

from dataclasses import asdict, fields, replace
from typing import Any

import numpy as np

from pyglmr.base.strings.make_names import unique_names
from pyglmr.core.conditions import Unsupported
from pyglmr.core.vector import Array
from pyglmr.fitting.family import Family
from pyglmr.fitting.solve import Cholesky
from pyglmr.formula.columns import Layout
from pyglmr.formula.notation import Formula
from pyglmr.formula.terms import Terms, expand
from pyglmr.formula.variables import Variable
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.saved.entries import Entry, write_number
from pyglmr.stats.saved.model import (
    OVERRIDDEN,
    R_CLASSES,
    Origin,
    Override,
    SavedModel,
    Statistics,
    assemble_model,
)
from pyglmr.stats.saved.parts import FAMILIES, build_call, build_family, describe_family, lay_out
from pyglmr.stats.saved.rowless import RowlessFrame, UnknownCholesky, if_saved
from pyglmr.stats.saved.scorable import (
    find_offset,
    list_inputs,
    list_settings,
    require_known_functions,
)
from pyglmr.stats.saved.variables import (
    Json,
    describe_learned,
    describe_variable,
    read_learned,
    read_variable,
    require_storable,
)
from pyglmr.stats.summary_glm import LmSummary

NO_COVARIANCE = "the model was saved without its QR decomposition, so it has no standard errors"

_READERS = {"int": Entry.count, "float": Entry.any_number, "bool": Entry.flag, "str": Entry.text}


def describe_model(model: Model) -> Json:
    """All that predictions and summaries need. It holds no row, but for what the call spells."""
    call, frame, terms = model.call, model.frame, model.terms
    if R_CLASSES.get(call.function) != model.r_class[0]:
        raise Unsupported(f"a model of class {model.r_class[0]}")
    offset = find_offset(model)
    if offset is not None and not isinstance(offset, str):
        raise Unsupported(
            'an offset that holds values for the training rows: fit with offset="log(t)", or '
            "with offset(log(t)) in the formula"
        )
    inputs = list_inputs(terms, offset)
    require_storable(inputs, frame.learned, call.remembered)
    require_known_functions(inputs)
    names, overrides = unique_names(model.layout.names, "."), {}
    if isinstance(model, SavedModel):
        overrides = {name: one._asdict() for name, one in model.origin.overrides.items()}
    variables = (frame.factors.get(i) or frame.held[i] for i in _list_described(terms))
    return {
        "function": call.function,
        "formula": terms.formula.text,
        "offset": offset,
        "family": describe_family(model.family),
        "coefficients": {
            name: None if aliased else float(value)
            for name, value, aliased in zip(names, model.fit.beta, model.aliased, strict=True)
        },
        "overridden": overrides,
        "variables": {
            one.name: describe_variable(one, model.layout.contrasts.get(one.name))
            for one in variables
        },
        "learned": describe_learned(frame.learned, inputs, list_settings(model)),
        "call": _describe_call(model),
        "statistics": {} if overrides else _describe_statistics(model),
        "information": _describe_information(model.fit.cholesky),
    }


def _list_described(terms: Terms) -> list[int]:
    """Not the response, nor the `id` of `y ~ . - id`: predictions read neither."""
    return [*terms.predictors, *terms.offsets]


def _describe_call(model: Model) -> dict[str, str]:
    call, written = model.call, {}
    for name, value in call.arguments.items():
        if name in ("weights", "offset") and name not in model.frame.extras:
            continue
        if isinstance(value, Formula):
            written[name] = value.text
        elif isinstance(value, str | bool | int | float):
            written[name] = str(value)
        else:
            written[name] = call.source(name) or name
    return written


def _describe_statistics(model: Model) -> Json:
    def read(attribute: str) -> Any:
        return if_saved(lambda: getattr(model, attribute))

    found = model.origin.statistics if isinstance(model, SavedModel) else Statistics()
    found = replace(
        found,
        rows=model.census.rows or None,
        used=read("observation_count"),
        omitted=model.omitted_count,
        deviance=read("deviance"),
        dispersion=read("dispersion"),
        log_likelihood=read("log_likelihood"),
        r_likelihood=model.r_likelihood,
        epsilon=model.settings.epsilon,
        maxit=model.settings.maxit,
    )
    if isinstance(model, Glm):
        ending = {"converged": read("converged"), "boundary": read("boundary")}
        found = replace(
            found, null_deviance=read("null_deviance"), iterations=read("iter"), **ending
        )
    elif found.explained is None:
        found = replace(found, explained=if_saved(lambda: LmSummary(model, 1, True).explained))
    if model.call.function == "glm.nb":
        theta = {"theta": read("theta"), "se_theta": read("se_theta")}
        found = replace(found, theta_warning=read("th_warn"), **theta)
    plain = {
        key: np.asarray(held).item() for key, held in asdict(found).items() if held is not None
    }
    return {key: write_number(one) if isinstance(one, float) else one for key, one in plain.items()}


def _describe_information(cholesky: Cholesky) -> Json:
    """The triangle gives the errors to more digits than the covariance would."""
    described: Json = {}
    if (root := if_saved(lambda: cholesky.root)) is not None:
        described["root"] = [row[i:].tolist() for i, row in enumerate(root)]
    if cholesky.aliases is not None:
        described["aliases"] = cholesky.aliases.tolist()
    return described


def rebuild_model(description: Entry) -> SavedModel:
    """The model that `describe_model` described. It evaluates nothing."""
    function = description["function"].choice(R_CLASSES)
    offset = description["offset"].text() if description["offset"] else None
    with description["formula"].blamed():
        terms = expand(Formula(description["formula"].text()))
        require_known_functions(list_inputs(terms, None))
    with description["offset"].blamed():
        require_known_functions(inputs := list_inputs(terms, offset))
    held, columns = _read_variables(description["variables"], terms)
    learned, settings = read_learned(description["learned"], inputs)
    family = _read_family(description["family"], function)
    statistics = _read_statistics(description["statistics"])
    sources = {name: one.text() for name, one in description["call"].fields().items()}
    sources.pop("offset", None)
    if offset is not None:
        sources["offset"] = offset
    with description["call"].blamed():
        call = build_call(function, sources, terms.formula, family, columns, statistics)
    overrides = {
        name: Override(one["fitted"].number(), one["reason"].text())
        for name, one in description["overridden"].fields().items()
    }
    frame = RowlessFrame(terms, held, [n for n in ("weights", "offset") if n in sources], learned)
    frame.checks_types = True
    estimates = _read_estimates(description, columns, OVERRIDDEN if overrides else NO_COVARIANCE)
    call = replace(call, remembered=settings)
    return assemble_model(call, frame, columns, family, estimates, Origin(statistics, overrides))


def _read_variables(entry: Entry, terms: Terms) -> tuple[dict[int, Variable], Layout]:
    held = {i: Variable.of(name, np.empty(0)) for i, name in enumerate(terms.names)}
    contrasts = {}
    for i in _list_described(terms):
        held[i], chosen = read_variable(terms.names[i], entry[terms.names[i]])
        if chosen is not None:
            contrasts[terms.names[i].strip("`")] = chosen
        elif not held[i].type.startswith("n") and i in terms.predictors[terms.predictors[0] == 0 :]:
            entry[terms.names[i]]["contrasts"].refuse("is missing")
    with entry.blamed():
        return held, lay_out(terms, held, contrasts)


def _read_family(entry: Entry, function: str) -> Family:
    allowed = {"lm": ["gaussian"], "glm.nb": ["negative_binomial"]}.get(function, FAMILIES)
    name, arguments = entry["name"].choice(allowed), {}
    for key in FAMILIES[name]:
        is_text = key == "variance" or (key == "link" and isinstance(entry[key].value, str))
        arguments[key] = entry[key].text() if is_text else entry[key].number()
    with entry.blamed():
        return build_family(function, name, **arguments)


def _read_statistics(entry: Entry) -> Statistics:
    given = entry.fields()
    readers = {one.name: _READERS[str(one.type).split()[0]] for one in fields(Statistics)}
    for name in given.keys() - readers.keys():
        given[name].refuse("is not a statistic")
    values: Json = {name: readers[name](one) for name, one in given.items()}
    return Statistics(**values)


def _read_estimates(description: Entry, columns: Layout, lack: str) -> tuple[Array, Cholesky]:
    entry, names = description["coefficients"], unique_names(columns.names, ".")
    given = entry.fields()
    for name in given.keys() - set(names):
        given[name].refuse("is not a column that the formula and the variables give")
    for name in set(names) - given.keys():
        entry[name].refuse("is missing")
    kept = np.array([bool(given[name]) for name in names], bool)
    beta = np.array([given[name].number() if given[name] else 0.0 for name in names])
    information, rank, aliases = description["information"], int(kept.sum()), None
    if information["aliases"]:
        aliases = information["aliases"].matrix(rank, len(names) - rank)
    if not information["root"]:
        return beta, UnknownCholesky(kept, aliases, lack)
    root = np.zeros((rank, rank), order="F")
    for i, row in enumerate(information["root"].items(rank)):
        root[i, i:] = row.numbers(rank - i)
        if not root[i, i]:
            row.refuse("cannot start with zero")
    return beta, Cholesky(root, None if kept.all() else kept, aliases)
