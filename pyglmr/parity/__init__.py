"""Record an R script, run its Python twin or port, and compare the two. See docs/verify.md.

pytest imports this package in every project where pyglmr is installed, so it loads on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyglmr.parity.cases import Case, find_cases, record
    from pyglmr.parity.foreign.adapters import Fit, HypothesisTest, adapter
    from pyglmr.parity.outcomes import Comparison, Verdict
    from pyglmr.parity.ports.assertion import assert_matches
    from pyglmr.parity.verification import assert_parity, verify

__all__ = [
    "Case",
    "Comparison",
    "Fit",
    "HypothesisTest",
    "Verdict",
    "adapter",
    "assert_matches",
    "assert_parity",
    "find_cases",
    "record",
    "verify",
]
_HOMES = ("outcomes", "foreign.adapters", "cases", "verification", "ports.assertion")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (importlib.import_module(f"{__name__}.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
