"""A model's call, family and columns, from the plain facts that a file holds."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from pyglmr.core import index
from pyglmr.core.conditions import PyglmrError, Unsupported, collect_warnings
from pyglmr.core.lists import List
from pyglmr.fitting.family import Family
from pyglmr.fitting.links import LINKS, Link, make_link, power
from pyglmr.formula.columns import Layout, layout
from pyglmr.formula.data import Table
from pyglmr.formula.model_frame import ModelFrame
from pyglmr.formula.notation import Formula
from pyglmr.formula.terms import Terms
from pyglmr.formula.variables import Variable
from pyglmr.stats.glm_control import glm_control
from pyglmr.stats.model.call import ModelCall, recorded_site
from pyglmr.stats.model.lookup import find_classes, name_maker
from pyglmr.stats.saved.model import R_CLASSES, Statistics
from pyglmr.syntax import Call

_BY_LINK = "gaussian binomial poisson Gamma inverse_gaussian quasibinomial quasipoisson"
# The functions that a file may name to make its family, and the arguments of each.
FAMILIES = {
    **dict.fromkeys(_BY_LINK.split(), ("link",)),
    "quasi": ("link", "variance"),
    "negative_binomial": ("link", "theta"),
    "tweedie": ("var_power", "link_power"),
}
_NA_ACTIONS = ("omit", "exclude", "fail", "pass")


def describe_family(family: Family) -> dict[str, Any]:
    """Its function's `name` and arguments. A link is a name, or the exponent of `power`."""
    arguments = family.arguments
    if (name := name_maker(family)) not in FAMILIES:
        raise Unsupported(f"a model of the family '{family.family}' cannot be saved: use pickle")
    if "link" in arguments:
        arguments["link"] = _describe_link(family.link_function)
    plain = {key: one if isinstance(one, str) else float(one) for key, one in arguments.items()}
    return {"name": name} | plain


def _describe_link(link: Link) -> str | float:
    if link.exponent is not None:
        return link.exponent
    if LINKS.get(link.name) is not link:
        raise Unsupported(f"a model with the link '{link.name}', your own, cannot be saved")
    return link.name


def build_family(function: str, name: str, **arguments: Any) -> Family:
    """The family that `describe_family` gave, for a model that `function` fitted."""
    if (link := arguments.get("link")) is not None:
        arguments["link"] = make_link(link) if isinstance(link, str) else power(link)
    make: Any = index.load_public(name)
    family = make(**arguments)
    if function == "glm.nb":
        # Theta stands for the dispersion, so no other is estimated.
        return replace(family, distribution=replace(family.distribution, dispersed=False))
    return family


def lay_out(terms: Terms, held: Mapping[int, Variable], contrasts: Mapping[str, Any]) -> Layout:
    """The columns of variables that have no rows. Text that R took for a factor stays one."""
    variables = {i: replace(variable, text=False) for i, variable in held.items()}
    with collect_warnings():
        return layout(ModelFrame(terms, Table(None), variables, {}, pd.RangeIndex(0)), contrasts)


class _CallInR(ModelCall):
    """Its arguments were written in R, so their code is shown without quotes."""

    def tree(self, as_r: bool = True) -> Call:
        return super().tree(as_r)


def build_call(
    function: str,
    sources: Mapping[str, str],
    formula: Formula,
    family: Family,
    columns: Layout,
    statistics: Statistics,
) -> ModelCall:
    """The call whose arguments were written as `sources`, from which `update` can fit again."""
    kind = find_classes(function, R_CLASSES[function])[0]
    sources = {name: code for name, code in sources.items() if name in kind.list_defaults()}
    values: dict[str, Any] = {}
    for name, code in sources.items():
        word = code.strip('"')
        if name in ("weights", "subset", "offset"):
            values[name] = code
        elif name in ("model", "x", "y", "singular_ok"):
            values[name] = word not in ("F", "FALSE", "False")
        elif name == "method" or (name == "na_action" and word.endswith(_NA_ACTIONS)):
            values[name] = word
        elif name in ("control", "epsilon", "maxit"):
            values["control"] = glm_control(statistics.epsilon, statistics.maxit)
        elif name == "contrasts":
            chosen = (columns.shown_contrasts() or List()).items()
            values[name] = {key: one for key, one in chosen if key in code or "(" not in code}
    if function == "glm":
        values["family"] = family
    elif function == "glm.nb":
        values |= {"link": family.link_function, "init_theta": statistics.theta}
    # The terms have `.` written out, and the call shows the formula as it was given.
    with suppress(PyglmrError):
        if (written := Formula(sources.get("formula", ""))).left == formula.left:
            formula = written
    given = tuple(dict.fromkeys(["formula", *sources]))
    return _CallInR(kind(formula=formula, **values), given, recorded_site(sources))
