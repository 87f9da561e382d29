"""The parts of a model as dictionaries of plain values, and back: what a pickle holds.

The keys are those of `pyglmr.stats.pickles.FORMAT`. They do not change when a class does.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pyglmr.core.departures import DEPARTURES
from pyglmr.fitting.irls import Control, Fit
from pyglmr.fitting.likelihood import Census
from pyglmr.fitting.problem import Block, Point, Problem
from pyglmr.fitting.safeguards import Outcome
from pyglmr.fitting.solve import Cholesky
from pyglmr.formula.columns import Layout, Part
from pyglmr.formula.contrasts import Coding
from pyglmr.formula.data import Table
from pyglmr.formula.learning import Example, Learned
from pyglmr.formula.model_frame import ModelFrame
from pyglmr.formula.notation import Formula
from pyglmr.formula.terms import expand
from pyglmr.formula.variables import Variable
from pyglmr.stats.model.classes import Model
from pyglmr.syntax import deparse, parse_expression

State = dict[str, Any]

_FRAME = ("index", "rows", "all_rows", "omitted", "omitted_count", "na_action")
_VARIABLES = ("held", "extras", "factors")
_VARIABLE = ("name", "vector", "text")
_LEARNED = ("arguments", "constants", "kinds", "anchors")
_LAYOUT = ("variables", "intercept", "widths", "contrasts")
_CODING = ("count", "suffixes", "picks", "matrix")
_ROWS = ("family", "y", "weights", "offset", "trials", "eta_start", "binary")
_POINT = ("beta", "deviance", "valid", "score", "gram")
_FIT = ("weights_at", "iterations", "converged", "boundary", "wavered", "warnings")
_OUTCOME = ("warnings", "diverged", "detail", "moving")
_CENSUS = ("rows", "used", "weight", "grouped", "fractional_trials", "fractional_weights")
_CONTROL = ("epsilon", "maxit", "trace", "rank_tolerance", "floor", "descend")


def read_attributes(value: object, names: tuple[str, ...]) -> State:
    return {name: getattr(value, name) for name in names}


def _pick(state: State, names: tuple[str, ...]) -> State:
    return {name: state[name] for name in names}


def save_frame(frame: ModelFrame) -> State:
    """The variables as they were computed: reading a pickle evaluates no formula."""
    state = read_attributes(frame, _FRAME)
    for group in _VARIABLES:
        held = getattr(frame, group)
        state[group] = {key: read_attributes(one, _VARIABLE) for key, one in held.items()}
    return state | {
        "formula": frame.terms.given.text,
        "dot": frame.terms.dot,
        "data": None if frame.table.given is None else frame.table.snapshot,
        "learned": _save_learned(frame.learned),
    }


def load_frame(state: State) -> ModelFrame:
    variables: State = {
        group: {key: Variable(**one) for key, one in state[group].items()} for group in _VARIABLES
    }
    return ModelFrame(
        terms=expand(Formula(state["formula"]), state["dot"]),
        table=Table(state["data"]),
        learned=_load_learned(state["learned"]),
        **variables,
        **_pick(state, _FRAME),
    )


def _save_learned(learned: Learned) -> State:
    state: State = {
        name: {deparse(node): value for node, value in getattr(learned, name).items()}
        for name in _LEARNED
    }
    examples = {deparse(node): tuple(one) for node, one in learned.examples.items()}
    return state | {"examples": examples, "frames": learned.frames}


def _load_learned(state: State) -> Learned:
    by_node: State = {
        name: {parse_expression(code): value for code, value in state[name].items()}
        for name in _LEARNED
    }
    examples = {parse_expression(code): Example(*one) for code, one in state["examples"].items()}
    return Learned(examples=examples, frames=state["frames"], **by_node)


def save_layout(layout: Layout) -> State:
    def save_part(part: Part) -> State:
        coding = part.coding and read_attributes(part.coding, _CODING)
        return {"position": part.position, "suffixes": part.suffixes, "coding": coding}

    parts = [list(map(save_part, term)) for term in layout.parts]
    return read_attributes(layout, _LAYOUT) | {"parts": parts}


def load_layout(state: State) -> Layout:
    def load_part(part: State) -> Part:
        return Part(part["position"], part["suffixes"], part["coding"] and Coding(**part["coding"]))

    parts = [list(map(load_part, term)) for term in state["parts"]]
    return Layout(parts=parts, **_pick(state, _LAYOUT))


def save_irls(model: Model, in_memory: bool) -> State:
    """The rows less their design, and where the iterations ended."""
    outcome, fit = model.outcome, model.outcome.fit
    return {
        # Dask's task graph has no stable form, so such a fit keeps its problem as it is.
        "rows": read_attributes(model.problem, _ROWS) if in_memory else model.problem,
        "fit": read_attributes(fit, _FIT),
        "point": read_attributes(fit.point, _POINT),
        "lowest": read_attributes(fit.lowest, _POINT),
        "cholesky": read_attributes(fit.cholesky, ("root", "kept", "aliases")),
        "outcome": read_attributes(outcome, _OUTCOME),
        "departure": outcome.departure and outcome.departure.name,
        "census": read_attributes(model.census, _CENSUS),
        "control": read_attributes(model.settings, _CONTROL),
    }


def load_irls(state: State, frame: ModelFrame, layout: Layout) -> State:
    """The fields that a `Model` adds to those of any fitted model."""
    rows = state["rows"]
    problem: Problem = Block(layout.design(frame), **rows) if isinstance(rows, Mapping) else rows
    fit = Fit(
        point=Point(**state["point"]),
        lowest=Point(**state["lowest"]),
        cholesky=Cholesky(**state["cholesky"]),
        **state["fit"],
    )
    departure = state["departure"] and DEPARTURES[state["departure"]]
    return {
        "problem": problem,
        "outcome": Outcome(fit=fit, departure=departure, **state["outcome"]),
        "census": Census(**state["census"]),
        "settings": Control(**state["control"]),
    }
