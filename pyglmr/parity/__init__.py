"""Record an R script, run its Python twin, and compare the two. See docs/verify.md.

pytest imports this package in every project where pyglmr is installed, so it loads on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyglmr.parity.cases import Case, find_cases, record
    from pyglmr.parity.outcomes import Comparison, Verdict
    from pyglmr.parity.verification import assert_parity, verify

__all__ = ["Case", "Comparison", "Verdict", "assert_parity", "find_cases", "record", "verify"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    homes = ("outcomes", "cases", "verification")
    modules = (importlib.import_module(f"{__name__}.{home}") for home in homes)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
