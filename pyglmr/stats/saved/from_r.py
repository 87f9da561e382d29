"""A `glm`, `lm` or `glm.nb` that R saved, with R's own estimates. Nothing in the file is run."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from pyglmr.base.io import serialization as tags
from pyglmr.base.io.read_rds import (
    SavedFit,
    read_classes,
    read_items,
    read_quietly,
    read_vector,
    restore_fit,
)
from pyglmr.base.io.saved_code import find_package, find_variable, read_code, read_parts
from pyglmr.base.io.serialization import SavedObject
from pyglmr.core.catalogue import argument_name, snake_case
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import pack
from pyglmr.core.vector import Array, row_numbers
from pyglmr.fitting.family import Family
from pyglmr.fitting.links import LINKS
from pyglmr.fitting.solve import Cholesky
from pyglmr.formula.notation import code
from pyglmr.stats.saved.description import NO_COVARIANCE
from pyglmr.stats.saved.model import R_CLASSES, Origin, SavedModel, Statistics, assemble_model
from pyglmr.stats.saved.parts import FAMILIES, build_call, build_family
from pyglmr.stats.saved.r_fields import ROW_FIELDS, attach_fields, read_numbers, to_row_labels
from pyglmr.stats.saved.r_rows import attach_rows
from pyglmr.stats.saved.r_terms import (
    Parts,
    list_frame_names,
    read_frame,
    read_settings,
    require_part,
)
from pyglmr.stats.saved.rowless import UnknownCholesky

# The model itself stands for these fields, which are code or are large.
_NOT_DATA = frozenset({"call", "formula", "terms", "family", "model", "data", "qr", "x"})


@restore_fit.register
def _restore_fit(saved: SavedFit) -> SavedModel:
    # The package butcher marks a fit that it has stripped with a class of its own.
    r_class = next(one for one in read_classes(saved.node) if not one.startswith("butchered_"))
    functions = [function for function, made in R_CLASSES.items() if made == r_class]
    if not functions:
        raise Unsupported(f"of class {r_class}")
    try:
        return _read_model(read_parts(saved.node), functions[0])
    except Unsupported as reason:
        raise Unsupported(f"a model with {reason}") from None
    except PyglmrError as error:
        raise PyglmrError(f"the model in '{saved.file}' cannot be read: {error}") from None


def _read_model(parts: Parts, function: str) -> SavedModel:
    fields, sources = _read_fields(parts), _read_call(parts.get("call"))
    for name in ("weights", "offset"):
        # The code of such an argument may have given NULL.
        if f"({name})" not in list_frame_names(parts):
            sources.pop(name, None)
    frame, columns = read_frame(parts, sources)
    estimates = _read_estimates(parts, columns.names)
    family = _read_family(parts, function, read_numbers(fields))
    statistics = _read_statistics(fields, function, family, estimates[1].rank)
    call = build_call(function, sources, frame.terms.formula, family, columns, statistics)
    call = replace(call, remembered=read_settings(parts, frame, call, statistics.rows or 2))
    model = assemble_model(call, frame, columns, family, estimates, Origin(statistics))
    if (likelihood := _read_likelihood(fields, model)) is not None:
        vars(model)["log_likelihood"] = likelihood
    model = attach_rows(model, parts, fields)
    if not model.has_rows and (qr := parts.get("qr")):
        with suppress(Unsupported):
            fields["qr"] = read_quietly(
                SavedObject(qr.type, qr.value, {"names": qr.attributes["names"]})
            )
    attach_fields(model, tuple(parts), fields)
    own = [name for name in fields if not hasattr(type(model), snake_case(name))]
    own = [name for name in own if snake_case(name) not in vars(model)]
    return model.with_attributes(
        **{snake_case(name): fields[name] for name in own},
        added=tuple(name for name in own if name != "anova"),
    )


def _read_fields(parts: Parts) -> dict[str, Any]:
    """The fields that hold data. Those with a value for each row share one set of labels."""
    fields: dict[str, Any] = {}
    index = None
    for name, node in parts.items():
        if name in ROW_FIELDS and node.type in (tags.LOGICAL, tags.INTEGER, tags.DOUBLE):
            vector, labels = read_items(node), node.attributes.get("names")
            if len(vector) and index is None:
                index = _read_row_labels(labels) if labels else row_numbers(len(vector))
            if index is not None and len(vector) not in (0, len(index)):
                raise PyglmrError(f"its '{name}' has {len(vector)} rows, and not {len(index)}")
            fields[name] = pack(replace(vector, index=index if labels and len(vector) else None))
        elif name not in _NOT_DATA and name not in ROW_FIELDS:
            with suppress(Unsupported):
                fields[name] = read_quietly(node)
    return fields


def _read_row_labels(node: SavedObject) -> pd.Index:
    # R keeps row numbers as integers until their text is asked for.
    if isinstance(node.value, SavedObject) and node.value.type == tags.INTEGER:
        return pd.Index(read_items(node.value).data)
    return to_row_labels(pd.Index(read_items(node).data))


def _read_call(node: SavedObject | None) -> dict[str, str]:
    """The code of each argument. One that holds its own value goes by the argument's name."""
    sources = {}
    for label, given in node.value[1:] if node and node.type == tags.CALL else ():
        if not label or given.type == tags.NULL:
            continue
        name = argument_name(label)
        sources[name] = name
        if given.type in tags.ATOMIC and len(read_items(given)) > 1:
            continue
        with suppress(Unsupported):
            sources[name] = code(read_code(given))
    return sources


def _read_estimates(parts: Parts, names: list[str]) -> tuple[Array, Cholesky]:
    estimates = read_vector(require_part(parts, "coefficients"))
    given = [] if estimates.names is None else list(estimates.names)
    if given != names:
        strays = [name for name in (*given, *names) if name not in given or name not in names]
        where = f"as with '{strays[0]}'" if strays else "in their order"
        raise Unsupported(f"coefficients that do not match its terms, {where}")
    beta, qr = estimates.floats(), read_parts(parts.get("qr"))
    order = np.argsort(np.isnan(beta), kind="stable")
    rank = int(np.count_nonzero(~np.isnan(beta)))
    if "pivot" in qr and "rank" in parts:
        order, rank = read_items(qr["pivot"]).data - 1, int(read_items(parts["rank"]).data[0])
    if sorted(order) != list(range(len(names))) or sorted(order[:rank]) != list(order[:rank]):
        raise PyglmrError("its 'qr$pivot' is not an order of its columns")
    kept = np.isin(np.arange(len(names)), order[:rank])
    if not np.isfinite(beta[kept]).all():
        raise PyglmrError("its 'coefficients' are not all finite")
    beta = np.where(kept, beta, 0.0)
    triangle = _read_triangle([qr.get("qr"), parts.get("R")], rank, len(names))
    if triangle is None:
        return beta, UnknownCholesky(kept, None, NO_COVARIANCE)
    root = np.asfortranarray(triangle[:, :rank])
    if kept.all():
        return beta, Cholesky(root)
    aliases = solve_triangular(root, triangle[:, rank:]) if rank else triangle
    return beta, Cholesky(root, kept, aliases[:, np.argsort(order[rank:])])


def _read_triangle(candidates: list[SavedObject | None], rank: int, width: int) -> Array | None:
    """The first rows of the R of the last iteration's QR, whose columns are pivoted."""
    if not rank:
        return np.empty((0, width))
    for node in candidates:
        if node and node.type == tags.DOUBLE and "dim" in node.attributes and len(node.value):
            dim = tuple(read_items(node.attributes["dim"]).data)
            triangle = np.triu(np.reshape(node.value, dim, order="F")[:rank].astype(float))
            if triangle.shape == (rank, width):
                if not (np.isfinite(triangle).all() and triangle.diagonal().all()):
                    raise PyglmrError("its 'qr' is singular, or not finite")
                return triangle
    return None


def _read_family(parts: Parts, function: str, numbers: dict[str, Array]) -> Family:
    if function == "lm":
        return build_family(function, "gaussian", link="identity")
    held = read_parts(require_part(parts, "family"))
    r_name, link = (str(read_quietly(require_part(held, key))) for key in ("family", "link"))
    name = "negative_binomial" if r_name.startswith("Negative Binomial") else r_name
    name = "tweedie" if name == "Tweedie" else name.replace(".", "_")
    if name not in FAMILIES:
        raise Unsupported(f"the family '{r_name}', which pyglmr lacks")
    if link not in LINKS and not link.startswith("mu^"):
        raise Unsupported(f"the link '{link}', which pyglmr lacks")
    arguments = {key: _read_family_argument(key, held, parts, link) for key in FAMILIES[name]}
    try:
        family = build_family(function, name, **arguments)
    except PyglmrError as error:
        raise Unsupported(f"a family that pyglmr lacks ({error})") from None
    if not _is_same_link(family, held.get("linkinv"), numbers):
        raise Unsupported(f"a link that is named '{link}', but is not the one that R has")
    return family


def _read_family_argument(key: str, family: Parts, parts: Parts, link: str) -> str | float:
    """A family's name rounds its parameters, whose full values are beside its functions."""
    if key == "link" and link in LINKS:
        return link
    if key == "variance":
        return str(read_quietly(require_part(family, "varfun")))
    variable = {"link": "lambda", "theta": ".Theta"}.get(key, key.replace("_", "."))
    homes = (family[name].environment for name in ("linkinv", "variance") if name in family)
    found = [find_variable(home, variable) for home in homes]
    for node in (*found, parts.get(key)):
        if node and node.type in (tags.DOUBLE, tags.INTEGER) and len(node.value) == 1:
            return float(read_items(node).floats()[0])
    raise Unsupported(f"a family, of link '{link}', that was saved without its '{variable}'")


def _is_same_link(family: Family, inverse: SavedObject | None, numbers: dict[str, Array]) -> bool:
    """A user may have put a function of their own under the name of one of R's links."""
    if {"linear.predictors", "fitted.values"} <= numbers.keys():
        with np.errstate(all="ignore"):
            means = family.link_function.inverse(numbers["linear.predictors"])[0]
        return bool(np.allclose(means, numbers["fitted.values"], 1e-9, 1e-14, equal_nan=True))
    return inverse is None or find_package(inverse) in ("stats", "statmod")


def _read_statistics(
    fields: dict[str, Any], function: str, family: Family, rank: int
) -> Statistics:
    def read(name: str, kind: type = float, among: Any = fields) -> Any:
        value = among.get(name)
        return None if value is None or value is pd.NA else kind(np.asarray(value).item())

    numbers, freedom = read_numbers(fields), read("df.residual", int)
    used = None if freedom is None else freedom + rank
    control = dict(fields["control"].items()) if fields.get("control") else {}
    found = Statistics(
        rows=next(map(len, numbers.values()), used),
        used=used,
        omitted=np.size(fields.get("na.action", ())),
        deviance=read("deviance"),
        null_deviance=read("null.deviance"),
        r_likelihood=function != "lm",
        iterations=read("iter", int),
        converged=read("converged", bool),
        boundary=read("boundary", bool),
        epsilon=read("epsilon", float, control) or Statistics.epsilon,
        maxit=read("maxit", int, control) or Statistics.maxit,
        theta=read("theta"),
        se_theta=read("SE.theta"),
        theta_warning=read("th.warn", str),
        log_likelihood=None if read("twologlik") is None else read("twologlik") / 2,
    )
    squares = None
    if "residuals" in numbers and (function == "lm" or "weights" in numbers):
        weights = numbers.get("weights", np.ones_like(numbers["residuals"]))
        squares = float(weights[weights > 0] @ numbers["residuals"][weights > 0] ** 2)
    if function == "lm":
        found = replace(found, deviance=squares)
    elif (family.family, family.link) == ("gaussian", "identity") and squares is None:
        squares = found.deviance
    if squares is None or freedom is None or not family.distribution.dispersed:
        return found
    return replace(found, dispersion=squares / freedom if freedom else np.nan)


def _read_likelihood(fields: dict[str, Any], model: SavedModel) -> float | None:
    """R keeps a glm's AIC, and works out its likelihood from that."""
    aic = fields.get("aic")
    if model.call.function != "glm" or not isinstance(aic, float):
        return None
    return model.parameter_count - aic / 2
