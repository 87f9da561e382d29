"""R's generalized linear models in Python, with R's numbers and R's text.

    import pyglmr as r

    m = r.glm("am ~ wt", family="binomial", data=r.data("mtcars"))
    print(r.summary(m))

A name's module is imported when the name is first used. See core/catalogue.py.
"""

import importlib

from pyglmr.core import index as _index

__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    if name == "formula":
        return importlib.import_module("pyglmr.formula")
    if name not in _index.public_names():
        raise AttributeError(f"module 'pyglmr' has no attribute {name!r}")
    globals()[name] = _index.load_public(name)
    return globals()[name]


def __dir__() -> "list[str]":
    return [*_index.public_names()]
