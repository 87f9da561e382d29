"""`update`: a model fitted again, or a formula changed."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from pyglmr.core.argument_types import FormulaLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, suggestion
from pyglmr.core.values import is_frame
from pyglmr.formula.notation import home_of, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import update_formula
from pyglmr.stats.generics import FittedModel, ModelLike
from pyglmr.stats.model.edited import EditedModel


@mirrors("stats", "update.formula", in_formula=True)
@mirrors(
    "stats",
    "update",
    in_formula=True,
    in_data=("weights", "subset", "offset", "etastart", "mustart"),
)
def update(
    object: ModelLike | FormulaLike,
    formula: FormulaLike | None = None,
    *,
    formula_: FormulaLike | None = None,
    **changes: Any,
) -> Any:
    """Fit a model again, with a changed formula or other arguments.

    As in R, the data are those that the same variable holds now.

    Parameters
    ----------
    object
        A fitted model, or a formula to change.
    formula, formula_
        The new formula, in which `.` stands for what was there, as in ". ~ . + x". `formula_` is
        R's `formula.`.
    **changes
        New values for arguments of the function that made the model. None removes one.

    Returns
    -------
    FittedModel or Formula
        The new model, or the changed formula.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.coef(r.update(m, ". ~ . + hp")).round(3).to_dict()
    {'(Intercept)': 18.866, 'wt': -8.083, 'hp': 0.036}
    """
    formula = formula_ if formula is None else formula
    if isinstance(object, EditedModel):
        object.refuse("update")
    if not isinstance(object, FittedModel):
        if changes:
            raise Unsupported(f"update of a formula has no argument '{next(iter(changes))}'")
        changed = update_formula(to_formula(object), to_formula(formula))
        return replace(changed, home=home_of(object))
    old, site = object.call, CallSite("object", "formula")
    known = old.spec.list_parameters()
    if strays := changes.keys() - known:
        name = min(strays)
        raise Unsupported(f"{old.function} has no argument '{name}'{suggestion(name, known)}")
    home = home_of(formula)
    scope = Scope(home and home.passed, fallback=old.remembered)
    arguments: dict[str, Any] = {}
    if (source := old.source("data")) and is_frame(current := scope.current(source)):
        arguments["data"] = current
    if formula is not None:
        arguments["formula"] = update_formula(object.terms.formula, to_formula(formula))
    sites = old.later_sites | dict.fromkeys(changes, site)
    call = replace(old.with_arguments(**arguments | changes), later_sites=sites, table=None)
    return call.fit(scope)
