"""Terms, model frames, contrasts and design matrices."""

import sys
from types import ModuleType
from typing import Any

from pyglmr.formula.bases import bs, ns, poly
from pyglmr.formula.coding import (
    C,
    contr_helmert,
    contr_poly,
    contr_sum,
    contr_treatment,
    contrasts,
    set_contrasts,
)
from pyglmr.formula.crosstabs import xtabs
from pyglmr.formula.notation import Formula
from pyglmr.formula.public import all_vars, as_formula, model_matrix, reformulate, terms
from pyglmr.formula.public import model_frame_ as model_frame

__all__ = [
    "C",
    "all_vars",
    "as_formula",
    "bs",
    "contr_helmert",
    "contr_poly",
    "contr_sum",
    "contr_treatment",
    "contrasts",
    "model_frame",
    "model_matrix",
    "ns",
    "poly",
    "reformulate",
    "set_contrasts",
    "terms",
    "xtabs",
]


class _Callable(ModuleType):
    """`r.formula` names both this folder and R's function, so the folder answers the call."""

    def __call__(self, x: Any) -> Formula:
        return as_formula(x)


sys.modules[__name__].__class__ = _Callable
