"""The variables of a formula such as "score ~ group", for the tests and curves that take one."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from pyglmr.core.nested import get_mark
from pyglmr.core.vector import Vector
from pyglmr.formula.data import Table
from pyglmr.formula.model_frame import model_frame
from pyglmr.formula.notation import Formula, home_of, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import expand


def is_formula(value: Any) -> bool:
    return isinstance(value, Formula) or (isinstance(value, str) and "~" in value)


def variables(formula: Any, data: Any, subset: Any) -> dict[str, Vector]:
    """Each variable by name, the response first, on the rows of `subset`, complete or not."""
    table = Table(data)
    terms = expand(to_formula(formula), None if data is None else table.names)
    frame = model_frame(
        terms, table, Scope(home=home_of(formula)), None, subset, "pass", drop_unused_levels=False
    )
    found = {name: frame.variable(at).vector for at, name in enumerate(terms.names)}
    # As in R, the response carries the rows' labels, and a column that has names keeps them.
    for name in {*terms.names[: terms.response], *(get_mark(data, "named") or ())} & found.keys():
        found[name] = replace(found[name], index=frame.index, column=None)
    return found
