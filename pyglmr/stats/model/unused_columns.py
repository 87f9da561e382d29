"""What a pickled model leaves out: every column of the data that it did not use."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.caller import CallSite
from pyglmr.core.lists import List
from pyglmr.core.nested import matrix_members
from pyglmr.core.values import collect_lazy, is_frame
from pyglmr.core.vector import Vector
from pyglmr.formula.data import Table
from pyglmr.formula.model_frame import ModelFrame
from pyglmr.formula.notation import symbols
from pyglmr.formula.variables import Variable
from pyglmr.stats.model.call import ModelCall, recorded_site
from pyglmr.syntax import Call, Constant, Node, Symbol, parse_expression, walk

_CODE_ARGUMENTS = ("weights", "subset", "offset", "etastart", "mustart")


def drop_unused_columns(call: ModelCall, frame: ModelFrame) -> tuple[ModelCall, ModelFrame]:
    """The same call and frame, on data that hold only the columns which the fit read."""
    terms, table = frame.terms, frame.table
    # `y ~ . - id` has `id` among its variables, but in no term.
    used = {*range(terms.response), *terms.predictors, *terms.offsets}
    written = [getattr(call.spec, name) for name in _CODE_ARGUMENTS]
    nodes = [terms.variables[i] for i in used]
    nodes += [parse_expression(code) for code in written if isinstance(code, str)]
    names, whole = _find_names_read(nodes)
    remembered = {
        name: value if name in whole else _keep_columns(value, names)
        for name, value in call.remembered.items()
        if name in names or name.endswith("()")
    }
    if table.given is not None:
        table = Table(_keep_columns(table.snapshot, names))
        call = call.with_arguments(data=_keep_columns(call.spec.data, names))
    held = {i: one if i in used else _keep_missingness(one) for i, one in frame.held.items()}
    learned = frame.learned
    parts = {part for node in nodes for part in walk(node)}
    kept = {
        name: {node: value for node, value in getattr(learned, name).items() if node in parts}
        for name in ("arguments", "constants", "kinds", "anchors", "examples")
    }
    frame = replace(
        frame,
        table=table,
        held=held,
        factors={i: factor for i, factor in frame.factors.items() if i in used},
        infinite=[],
        learned=replace(learned, **kept),
    )
    call = replace(call, remembered=remembered, table=None)
    return _forget_quoted_data(call, names), frame


def _forget_quoted_data(call: ModelCall, names: set[str]) -> ModelCall:
    """The code that was written for `data` may itself spell out the values of other columns."""
    quoted = re.findall(r"[\"'](.*?)[\"']", call.source("data") or "")
    if names.issuperset(quoted):
        return call
    sites = {name: _forget_data(site) for name, site in call.later_sites.items()}
    return replace(call, site=_forget_data(call.site), later_sites=sites)


def _forget_data(site: CallSite) -> CallSite:
    return recorded_site({name: code for name, code in site.arguments.items() if name != "data"})


def _find_names_read(nodes: list[Node]) -> tuple[set[str], set[str]]:
    """Every name that may be a column, and the variables read whole, not only as in `d$x`."""
    names = {name for node in nodes for name in symbols(node)}
    parts = [part for node in nodes for part in walk(node)]
    owners = set()
    for part in parts:
        if isinstance(part, Call) and part.name in ("$", "[[") and len(part.operands) == 2:
            owner, member = part.operands
            if isinstance(member, Constant) and isinstance(member.value, str):
                names.add(member.value)
                owners.add(id(owner))
            elif part.name == "$":
                owners.add(id(owner))
    return names, {one.name for one in parts if isinstance(one, Symbol) and id(one) not in owners}


def _keep_columns(data: Any, names: Collection[str]) -> Any:
    if isinstance(data, List):
        return List({name: column for name, column in data.items() if name in names})
    if isinstance(data, Mapping):
        return {name: column for name, column in data.items() if name in names}
    if not is_frame(data):
        return data
    if isinstance(data, pd.DataFrame):
        members = {
            one for name, own in matrix_members(data).items() if name in names for one in own
        }
        return data.loc[:, [str(name) in names or name in members for name in data.columns]]
    data = collect_lazy(data)
    return data.select(name for name in data.columns if name in names)


def _keep_missingness(variable: Variable) -> Variable:
    missing = variable.by_row(variable.vector.missing)
    return Variable(variable.name, Vector(np.zeros(variable.height, bool), missing))
