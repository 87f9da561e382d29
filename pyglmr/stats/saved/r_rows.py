"""The rows of a fit that R saved, from its data or its model frame, if they give R's results."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.io.read_rds import read_classes, read_quietly, read_vector
from pyglmr.base.io.saved_code import read_parts
from pyglmr.core.conditions import PyglmrError, Unsupported, collect_warnings
from pyglmr.core.vector import Array, row_numbers
from pyglmr.fitting import rowwise
from pyglmr.fitting.families import gaussian
from pyglmr.fitting.irls import irls
from pyglmr.fitting.likelihood import take_census
from pyglmr.fitting.problem import Block, Point
from pyglmr.fitting.response import build_block
from pyglmr.fitting.safeguards import Outcome
from pyglmr.fitting.solve import solve
from pyglmr.formula.data import Table
from pyglmr.formula.model_frame import ModelFrame, model_frame
from pyglmr.formula.scope import Scope, seal_scopes
from pyglmr.formula.variables import Variable
from pyglmr.stats.model.classes import Glm
from pyglmr.stats.saved.model import SavedModel
from pyglmr.stats.saved.r_fields import mark_omitted, read_numbers
from pyglmr.stats.saved.r_terms import Parts, list_columns
from pyglmr.stats.saved.rowless import UnknownCholesky
from pyglmr.stats.saved.scorable import require_known_functions
from pyglmr.syntax import parse_expression

# Rows that are the fit's own give its linear predictors and its deviance but for rounding.
_AGREEMENT = 1e-7
# Each step squares the gap between two sets of working weights, which starts near 1e-4.
_MOST_STEPS = 8


def attach_rows(model: SavedModel, parts: Parts, fields: Mapping[str, Any]) -> SavedModel:
    """The model with its rows, or as it is if the file has none that agree with the fit."""
    numbers = read_numbers(fields)
    # R gave the warnings about these rows when it fitted them.
    with collect_warnings(), np.errstate(all="ignore"):
        for frame in _find_frames(model, parts, fields):
            with suppress(PyglmrError):
                block = build_block(frame, model.layout.design(frame), model.family, lambda _: None)
                if _gives_fit(block, model, numbers):
                    return _join_rows(model, frame, block, numbers)
    return model


def _find_frames(
    model: SavedModel, parts: Parts, fields: Mapping[str, Any]
) -> Iterator[ModelFrame]:
    """The data come first, since a term such as `x - mean(x)` can learn from them alone."""
    table = Table(None)
    if "data" in parts and "data.frame" in read_classes(parts["data"]):
        with suppress(PyglmrError, Unsupported):
            table = Table(read_quietly(parts["data"]))
            yield _conform(_evaluate_on_data(model, table, fields.get("na.action")), model)
    with suppress(PyglmrError, Unsupported):
        if (frame := _read_model_frame(model, parts, table)) is not None:
            mark_omitted(frame, fields.get("na.action"))
            yield _conform(frame, model)


def _evaluate_on_data(model: SavedModel, table: Table, na_action: pd.Series | None) -> ModelFrame:
    spec, terms = model.call.spec, model.terms
    extras = {name: getattr(spec, name) for name in model.frame.extras}
    written = [code for code in (*extras.values(), spec.subset) if isinstance(code, str)]
    require_known_functions([*terms.variables, *map(parse_expression, written)])
    frames = {name: table.given for name, is_data in model.frame.learned.frames.items() if is_data}
    policy = "omit" if na_action is None else na_action.attrs.get("class", "omit")
    # What reading a file gives must not depend on the reader's own variables and functions.
    with seal_scopes():
        scope = Scope(model.call.remembered | frames)
        frame = model_frame(terms, table, scope, extras, spec.subset, policy)
    frame.learned.arguments |= {
        node: held for node, held in model.frame.learned.arguments.items() if held
    }
    return frame


def _read_model_frame(model: SavedModel, parts: Parts, table: Table) -> ModelFrame | None:
    terms, named = model.terms, read_parts(parts.get("model"))
    if not (columns := list_columns(parts, terms)):
        return None
    held = {i: Variable.of(terms.names[i], read_vector(node)) for i, node in enumerate(columns)}
    extras = {
        name: Variable.of(f"({name})", read_vector(named[f"({name})"]))
        for name in ("weights", "offset")
        if f"({name})" in named
    }
    labels, count = read_vector(parts["model"].attributes["row.names"]), held[0].height
    # R stores the row names 1 to n as NA and n.
    index = pd.Index(labels.data) if labels.na is None else row_numbers(count)
    if not count or {one.height for one in (*held.values(), *extras.values())} != {len(index)}:
        return None
    factors = {i: one for i, one in held.items() if one.vector.levels is not None}
    learned = model.frame.learned
    return ModelFrame(terms, table, held, extras, index, learned=learned, factors=factors)


def _conform(frame: ModelFrame, model: SavedModel) -> ModelFrame:
    """Give each factor R's order of its levels, which depends on the locale of R's session."""
    for i in model.terms.predictors:
        found, stated = frame.factors.get(i) or frame.held[i], model.frame.held[i]
        if stated.vector.levels is not None and found.vector.levels is not None:
            frame.factors[i] = found.with_levels(stated.vector.levels)
        elif found.type != stated.type:
            raise PyglmrError(f"{found.name} is not of the type that was fitted")
    return frame


def _gives_fit(block: Block, model: SavedModel, numbers: dict[str, Array]) -> bool:
    """Data may have been cut or changed since the fit, and so may its coefficients."""
    beta, stated = model.fit.beta, model.origin.statistics
    if stated.used not in (None, take_census(block).used):
        return False
    eta = numbers.get("linear.predictors" if isinstance(model, Glm) else "fitted.values")
    if eta is not None:
        slack = _AGREEMENT * (1 + np.abs(eta).max())
        if len(eta) != len(block.y) or not np.allclose(block.eta(beta), eta, 0, slack):
            return False
    if stated.deviance is None:
        return True
    slack = _AGREEMENT * (abs(stated.deviance) + 1e-10 * (block.y @ block.y) + 1e-3)
    return bool(abs(block.sums(beta, gram=False).deviance - stated.deviance) <= slack)


def _join_rows(
    model: SavedModel, frame: ModelFrame, block: Block, numbers: dict[str, Array]
) -> SavedModel:
    census, stated, fit = take_census(block), model.origin.statistics, model.fit
    deviance = block.sums(fit.beta, False).deviance if stated.deviance is None else stated.deviance
    point = Point(fit.beta, deviance, True)
    fit = replace(fit, point=point, lowest=point)
    if isinstance(model, Glm) and "weights" in numbers:
        fit.weights_at = _find_last_start(block, fit.beta, numbers["weights"])
    if isinstance(fit.cholesky, UnknownCholesky):
        whole = block.at(fit.weights_at)
        if not whole.valid:
            return model
        fit.cholesky = solve(block, whole, model.settings.tolerance)[0]
        if not np.array_equal(fit.cholesky.kept, model.fit.cholesky.kept):  # type: ignore[arg-type]
            return model
    statistics = replace(stated, rows=census.rows, used=census.used, deviance=deviance)
    call = model.call
    if frame.table.given is not None:
        call = call.with_arguments(data=frame.table.given)
    return model.with_attributes(
        call=call,
        frame=frame,
        problem=block,
        census=census,
        outcome=Outcome(fit, [], moving=isinstance(model, Glm)),
        origin=replace(model.origin, statistics=statistics),
    )


def _find_last_start(block: Block, beta: Array, weights: Array) -> Array | None:
    """The coefficients that give R's working `weights`: those before its last iteration.

    Leverages and their kin need them, and R does not keep them. Gauss and Newton's method finds
    them from the estimates, which are one small step away.
    """
    used = weights > 0

    def log_weights(eta: Array) -> Array:
        mu, slope = block.family.link_function.inverse(eta)
        return np.log(block.family.working(block.y, mu, slope, block.weights)[0] ** 2)

    def measure_gap(eta: Array) -> tuple[Array, float]:
        gaps = np.where(used, np.log(weights) - log_weights(eta), 0)
        return gaps, float(np.nan_to_num(np.abs(gaps).max(), nan=np.inf))

    gaps, largest = measure_gap(eta := block.eta(beta))
    for _ in range(_MOST_STEPS):
        if not 1e-12 < largest < np.inf:
            break
        reach = 1e-5 * (np.abs(eta) + 1e-3 * np.abs(eta).mean())
        slopes = (log_weights(eta + reach) - log_weights(eta - reach)) / (2 * reach)
        moving = used & np.isfinite(slopes) & (slopes != 0)
        if not moving.any():
            break
        targets, shares = np.where(moving, gaps / slopes, 0), np.where(moving, slopes**2, 0)
        nearer = beta + irls(Block(block.design, gaussian(), targets, shares)).beta
        new_gaps, smaller = measure_gap(eta := block.eta(nearer))
        if not smaller < largest:
            break
        beta, gaps, largest = nearer, new_gaps, smaller
    # A fit of one iteration has the weights of its starting values.
    at_start = np.allclose(rowwise.working_weights(block, None), weights, 1e-12, 0)
    return None if largest > 1e-12 and at_start else beta
