"""From a formula to its terms, its model frame and its design matrix."""

import sys
from types import ModuleType

from pyglmr.core import index


class _Callable(ModuleType):
    """`r.formula` names both this folder and R's function, so the folder answers the call."""

    def __call__(self, x: object) -> object:
        return index.load_public("as_formula")(x)  # type: ignore[operator]


sys.modules[__name__].__class__ = _Callable
