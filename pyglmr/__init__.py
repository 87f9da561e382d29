"""R's generalized linear models in Python, with R's numbers and R's text.

    import pyglmr as r

    m = r.glm("am ~ wt", family="binomial", data=r.data("mtcars"))
    print(r.summary(m))

Each public name is listed in the `__all__` of its folder, which is loaded on first use.
"""

import builtins
import gc
import importlib
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyglmr.base.display import *  # noqa: F403
    from pyglmr.base.files import *  # noqa: F403
    from pyglmr.base.frames import *  # noqa: F403
    from pyglmr.base.language import *  # noqa: F403
    from pyglmr.base.random import *  # noqa: F403
    from pyglmr.base.tidy import *  # noqa: F403
    from pyglmr.base.vectors import *  # noqa: F403
    from pyglmr.core import *  # noqa: F403
    from pyglmr.evaluation import *  # noqa: F403
    from pyglmr.formula import *  # noqa: F403
    from pyglmr.models import *  # noqa: F403
    from pyglmr.plots import *  # noqa: F403
    from pyglmr.printing import *  # noqa: F403
    from pyglmr.selection import *  # noqa: F403

__version__ = "0.1.0"

LIBRARY = (
    "core",
    "printing",
    "base.vectors",
    "base.frames",
    "base.display",
    "base.random",
    "base.files",
    "base.language",
    "formula",
    "models",
    "selection",
    "evaluation",
    "plots",
    "base.tidy",
)


def imported(module: builtins.str) -> ModuleType:
    """Import out of sight of the garbage collector, which would take a fifth of the time."""
    if module in sys.modules or not gc.isenabled():
        return importlib.import_module(module)
    gc.disable()
    try:
        return importlib.import_module(module)
    finally:
        # This moves the new objects to the oldest generation, unless the program froze its own.
        if gc.get_freeze_count() < 1000:
            gc.freeze()
            gc.unfreeze()
        gc.enable()


def __getattr__(name: builtins.str) -> Any:
    if name == "formula":
        return imported("pyglmr.formula")
    if not name.startswith("_"):
        # Any value that the library gives may be printed.
        imported("pyglmr.printing")
        for folder in LIBRARY:
            module = imported(f"pyglmr.{folder}")
            if name in module.__all__:
                globals()[name] = getattr(module, name)
                return globals()[name]
    raise AttributeError(f"module 'pyglmr' has no attribute {name!r}")


def __dir__() -> builtins.list[builtins.str]:
    modules = [imported(f"pyglmr.{folder}") for folder in LIBRARY]
    return [name for module in modules for name in module.__all__]
